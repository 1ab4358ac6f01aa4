// @ts-check
// One step of the teacher's work: its request, its progress, its error, and the files that go up and come down.
import { $, all, bytes, element } from "../../../viewer/static/page.js";
import { showProgress, Task } from "../../../viewer/static/task.js";
import { encodedWithin, request, saveAs } from "../requests.js";

/**
 * @typedef {{name: string, base64: string}} SentFile
 * @typedef {{doubt: string, option: string, choices: {value: string, reading: string, option?: string}[]}} Doubt
 * @typedef {{detail: string, question?: Doubt, fields?: string[]}} Fault
 * @typedef {HTMLInputElement | HTMLTextAreaElement} Setting
 */

/** @param {SentFile} file */
export const save = ({ name, base64 }) => saveAs(new Blob([bytes(base64)]), name);

/**
 * @param {File[]} files Those of one request.
 * @param {string} remedy What to do if they are too large.
 */
export const uploads = (files, remedy = "") => encodedWithin(Number($("#exercises").dataset.upload), files, remedy);

/**
 * The data of each event in a stream.
 * @param {Response} response
 */
async function* eventsOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    const [ending, ...later] = read.value.split("\n");
    const lines = [unfinished + ending, ...later];
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) yield JSON.parse(line.slice("data: ".length));
  }
}

export class Step {
  #section;
  #working;
  #task;
  #hasSentSettings = false;

  /** @param {HTMLElement} section */
  constructor(section) {
    this.#section = section;
    this.#working = $(".working", section);
    this.#task = new Task({ busy: section, fault: (error, retry) => this.#showFault(error, retry) });
    $("button", this.#working).onclick = () => this.abandon();
  }

  /** Ends its request, and takes its error or question away. */
  abandon() {
    this.#task.cancel();
    this.#showFault(null);
  }

  /** How one table was read says nothing of the next. What was typed before any was read is meant for this one. */
  forgetTable() {
    this.abandon();
    if (this.#hasSentSettings) for (const field of this.#settings) field.value = "";
    this.#hasSentSettings = false;
  }

  /**
   * It abandons what this step was doing.
   * @template Answer
   * @param {(signal: AbortSignal) => Promise<Answer>} ask
   * @param {(answer: Answer) => void} show
   */
  take(ask, show) {
    this.#showFault(null);
    this.#task.latest(ask, show);
  }

  /**
   * A request for long work, which shows its progress.
   * @template Answer
   * @param {string} path
   * @param {object} body
   * @param {AbortSignal} signal
   * @returns {Promise<Answer>}
   */
  async follow(path, body, signal) {
    this.#showProgress("starting", null);
    for await (const event of eventsOf(await request("POST", `${path}?progress=true`, body, signal))) {
      if (event.result) return event.result;
      if (event.fault) throw Object.assign(new Error(event.fault.detail), { body: event.fault });
      this.#showProgress(event.doing, event.fraction);
    }
    throw new Error("The service stopped before it had finished.");
  }

  /** @returns {Setting[]} */
  get #settings() {
    return all(".reading [name]", this.#section);
  }

  /** How this step's table is to be read. */
  settingsToSend() {
    const filled = this.#settings.filter(({ value }) => value.trim());
    this.#hasSentSettings = true;
    return Object.fromEntries(
      filled.map(({ name, value }) => [name, name === "column" ? value.trim().split(/\s*\n\s*/) : value.trim()]),
    );
  }

  /** @type {(doing: string, fraction: number | null) => void} */
  #showProgress(doing, fraction) {
    showProgress(this.#working, `${doing}…`, fraction);
  }

  /** @type {(option: string, value: string) => void} */
  #settle(option, value) {
    /** @type {Setting} */
    const field = $(`.reading [name=${option}]`, this.#section);
    field.value = option === "column" ? `${field.value}\n${value}`.trim() : value;
  }

  /** @type {(error: (Error & {body?: Fault}) | null, retry?: () => void) => void} */
  #showFault(error, retry) {
    const [place, doubt] = [$("[role=alert]", this.#section), error?.body?.question];
    this.#working.hidden = true;
    if (error?.body?.fields) this.#section.querySelector(".reading")?.setAttribute("open", "");
    if (!doubt) return place.replaceChildren(error?.message ?? "");
    const buttons = doubt.choices.map(({ value, reading, option = doubt.option }) => {
      const onclick = () => {
        this.#settle(option, value);
        retry?.();
      };
      return element("button", { type: "button", onclick }, reading ? `${reading} (${value})` : value);
    });
    place.replaceChildren(doubt.doubt, element("div", { className: "toolbar" }, ...buttons));
  }
}
