// Asking for something, with its sign of loading and its error. A stale answer never replaces a later one.
import { $, element, notify } from "./page.js";

/**
 * One thing that a page asks for, again and again. `ask(signal)` fetches and changes nothing on the page;
 * `show(answer)` changes the page. The methods differ in what they do while an earlier request is under way.
 */
export class Task {
  #busy;
  #fault;
  #underWay = null;
  #waiting = null;

  /**
   * `busy` is an element that gets aria-busy while a request is under way. `fault` is the element that shows an
   * error, or a function that is given the error, and null once it is over. Without it, errors are notices.
   * @param {{busy?: Element, fault?: Element | ((error: any, retry?: () => void) => void)}} places
   */
  constructor({ busy, fault } = {}) {
    this.#busy = busy;
    this.#fault = fault;
  }

  /**
   * Abandons the earlier request. For questions, such as a query.
   * @template Answer
   * @param {(signal: AbortSignal) => Promise<Answer>} ask
   * @param {(answer: Answer) => void} [show]
   */
  async latest(ask, show = () => {}) {
    this.cancel();
    const turn = new AbortController();
    this.#setUnderWay(turn);
    try {
      const answer = await ask(turn.signal);
      if (turn.signal.aborted) return;
      this.#report(null);
      show(answer);
    } catch (error) {
      if (!turn.signal.aborted) this.#report(error, () => this.latest(ask, show));
    }
    if (turn.signal.aborted) return;
    const next = this.#waiting;
    this.#setUnderWay(null);
    if (next) this.latest(...next);
  }

  /**
   * Does nothing while the earlier request is under way. For changes, so that a double click makes one.
   * @template Answer
   * @param {(signal: AbortSignal) => Promise<Answer>} ask
   * @param {(answer: Answer) => void} [show]
   */
  async once(ask, show) {
    if (!this.#underWay) await this.latest(ask, show);
  }

  /** Lets the earlier request finish, and then makes only the newest. For a stream of them, as in playback. */
  next(ask, show) {
    if (this.#underWay) this.#waiting = [ask, show];
    else this.latest(ask, show);
  }

  cancel() {
    this.#underWay?.abort();
    this.#waiting = null;
    this.#setUnderWay(null);
  }

  #setUnderWay(turn) {
    this.#underWay = turn;
    this.#busy?.setAttribute("aria-busy", Boolean(turn));
  }

  #report(error, retry) {
    if (typeof this.#fault === "function") this.#fault(error, retry);
    else if (this.#fault) showFault(this.#fault, error, retry);
    else if (error) notify(error.message);
  }
}

/** Writes an error into an element, with a button to try again if that might help. Null empties it. */
export function showFault(place, error, retry) {
  const again = () => element("button", { type: "button", onclick: retry }, "Try again");
  place.replaceChildren(...(error ? [error.message] : []), ...(error?.passing && retry ? [" ", again()] : []));
}

/**
 * Shows an element that holds a bar and a text. With no `fraction`, the bar says only that work goes on.
 * @type {(place: HTMLElement, text: string, fraction: number | null) => void}
 */
export function showProgress(place, text, fraction) {
  const bar = $("progress", place);
  if (fraction === null) bar.removeAttribute("value");
  else bar.value = fraction;
  $("span", place).textContent = text;
  place.hidden = false;
}
