// A page's state. What a link should carry is kept in the address, and typed work in a draft, which lasts as long as
// the tab. Both survive reload and Back, whether or not the browser kept the page in its cache.
import { notify } from "./page.js";

const ADDRESS_PAUSE = 350; // milliseconds; browsers refuse more than about three changes of address a second

/** A value in the address has the type of its default: a number, a flag, a list of texts, or a text. */
function parsed(text, usual) {
  if (text === null) return usual;
  if (typeof usual === "number") return Number.isFinite(Number(text)) ? Number(text) : usual;
  if (typeof usual === "boolean") return text !== "false";
  return Array.isArray(usual) ? text.split(",").filter(Boolean) : text;
}

/** @type {() => NavigationTimingType | undefined} How the visitor came to this page. */
export const arrival = () => performance.getEntriesByType("navigation")[0]?.type;

/** For a page that tells what the store holds now. Back would show the browser's old copy, from either cache. */
export function reloadOnReturn() {
  if (arrival() === "back_forward") location.reload();
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

/**
 * @template {object} [InAddress={}]
 * @template {object} [InDraft={}]
 */
export class PageState {
  /** @type {InAddress & InDraft} Read these freely, and change them through `set`. */
  values;
  #address;
  #draft;
  #key;
  #watchers = [];
  #pause = null;

  /**
   * `address` and `draft` give each value's name and default. Pages with the same `key` share a draft.
   * @param {{address?: InAddress, draft?: InDraft, key?: string}} parts
   */
  constructor({ address = {}, draft = {}, key = location.pathname }) {
    this.#address = address;
    this.#draft = draft;
    this.#key = `draft ${key}`;
    this.#load();
    addEventListener("pagehide", () => this.#writeAddress());
    addEventListener("pageshow", (event) => {
      if (!event.persisted) return;
      this.#load();
      this.#tell(this.values);
    });
  }

  /**
   * Calls `show` now, after each `set`, and when the page comes back from the browser's cache.
   * @param {(values: InAddress & InDraft, changes: Partial<InAddress & InDraft>) => void} show
   */
  watch(show) {
    this.#watchers.push(show);
    show(this.values, this.values);
  }

  /** @param {Partial<InAddress & InDraft>} changes */
  set(changes) {
    this.values = { ...this.values, ...changes };
    const names = Object.keys(changes);
    if (names.some((name) => name in this.#address)) this.#saveAddress();
    if (names.some((name) => name in this.#draft)) this.#saveDraft();
    this.#tell(changes);
  }

  #tell(changes) {
    for (const show of this.#watchers) show(this.values, changes);
  }

  #load() {
    const query = new URLSearchParams(location.search);
    const inAddress = Object.entries(this.#address).map(([name, usual]) => [name, parsed(query.get(name), usual)]);
    this.values = { ...this.#draft, ...this.#savedDraft(), ...Object.fromEntries(inAddress) };
  }

  #savedDraft() {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key));
    } catch {
      return null; // storage is switched off, as in a sandboxed frame
    }
  }

  #saveDraft() {
    const draft = Object.fromEntries(Object.keys(this.#draft).map((name) => [name, this.values[name]]));
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(draft));
    } catch {
      notify("The browser has no room for this draft, so a reload would lose your latest changes.");
    }
  }

  #saveAddress() {
    if (this.#pause) return;
    const written = this.values;
    this.#writeAddress();
    this.#pause = setTimeout(() => {
      this.#pause = null;
      if (this.values !== written) this.#saveAddress();
    }, ADDRESS_PAUSE);
  }

  #writeAddress() {
    if (!["http:", "https:", "file:"].includes(location.protocol)) return; // a notebook's frame has no address
    const url = new URL(location);
    for (const [name, usual] of Object.entries(this.#address)) {
      if (String(this.values[name]) === String(usual)) url.searchParams.delete(name);
      else url.searchParams.set(name, this.values[name]);
    }
    if (url.href !== location.href) history.replaceState(null, "", url);
  }
}
