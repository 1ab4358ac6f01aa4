// @ts-check
// The form's files. They have a draft of their own, so that one too large to keep cannot cost the typed work.
import { $, all, bytes, notify } from "../../../viewer/static/page.js";
import { PageState } from "../../../viewer/static/state.js";
import { encoded, encodedWithin, namesOf, sizeOf } from "../requests.js";

/** @typedef {{name: string, base64: string}} Upload */
/** @typedef {{name: string, base64?: string}} Kept Only the name is kept of a large file. */

const KEPT_BYTES = 1_000_000; // a field; a tab's storage holds about 5 MB of text

/** @param {Kept[]} kept */
function asFileList(kept) {
  const list = new DataTransfer();
  for (const { name, base64 = "" } of kept) {
    list.items.add(new File([bytes(base64)], name));
  }
  return list.files;
}

export class Files {
  /** @type {Record<string, HTMLInputElement>} */
  #inputs;
  #limit;
  /** @type {PageState<{}, Record<string, Kept[] | null>>} */
  #state;

  /**
   * @param {HTMLElement} form
   * @param {string} key
   * @param {number} limit The size of the largest request.
   * @param {(name: string) => void} onChange It is given the name of a field whose file has changed.
   */
  constructor(form, key, limit, onChange) {
    /** @type {HTMLInputElement[]} */
    const inputs = all("[type=file]", form);
    this.#inputs = Object.fromEntries(inputs.map((input) => [input.name, input]));
    this.#limit = limit;
    const draft = Object.fromEntries(inputs.map(({ name }) => [name, null]));
    this.#state = new PageState({ draft, key: `${key} files` });
    for (const input of inputs) {
      const { name } = input;
      this.#restore(name);
      input.onchange = () => {
        this.#keep(name);
        onChange(name);
      };
      this.#removeButton(name).onclick = () => {
        this.remove(name);
        onChange(name);
      };
    }
  }

  /** @type {(name: string) => File | undefined} */
  get = (name) => this.#chosen(name)[0];

  /** @param {...string} names */
  remove(...names) {
    for (const name of names) {
      this.#inputs[name].value = "";
      this.#keep(name);
    }
  }

  /**
   * Each of a field's files, as the API takes it.
   * @param {string} name
   */
  async uploads(name) {
    return encodedWithin(this.#limit, this.#chosen(name));
  }

  /** @param {string} name */
  #chosen(name) {
    return [...(this.#inputs[name].files ?? [])];
  }

  /** @param {string} name */
  async #keep(name) {
    const chosen = this.#chosen(name);
    this.#showRemove(name);
    const fits = sizeOf(chosen) <= KEPT_BYTES;
    const kept = fits ? await Promise.all(chosen.map(encoded)) : chosen.map((file) => ({ name: file.name }));
    if (chosen[0] === this.get(name)) this.#state.set({ [name]: kept.length ? kept : null });
  }

  /** @param {string} name */
  #restore(name) {
    try {
      const kept = [this.#state.values[name] ?? []].flat();
      if (kept.every(({ base64 }) => base64 !== undefined)) this.#inputs[name].files = asFileList(kept);
      else notify(`${namesOf(kept)} was too large to keep in the draft; choose it again.`);
    } catch {
      notify("A file in the draft was damaged; choose it again.");
    }
    this.#showRemove(name);
  }

  /** @param {string} name */
  #removeButton(name) {
    return $(`[data-file=${name}] button`);
  }

  /** @param {string} name */
  #showRemove(name) {
    this.#removeButton(name).hidden = !this.get(name);
  }
}
