// @ts-check
// The exercise that is being written: its fields, which survive reload, and the spec that they give.
import { $, all, number } from "../../../viewer/static/page.js";
import { PageState } from "../../../viewer/static/state.js";
import { questionCard } from "./questions.js";

/**
 * @typedef {import("./questions.js").Question} Question
 * @typedef {{name: string, seed: string, students?: string[], count?: number | string, questions: Question[]}} Spec
 *
 * @typedef {object} Values
 * @property {string} name
 * @property {string} seed
 * @property {string} names
 * @property {string} count
 * @property {string} givenBy
 * @property {Question[]} questions
 * @property {boolean} isEdited Since it was blank, or was opened from a file.
 * @property {string} seedNote Where the seed came from. It goes when the seed changes.
 * @property {string} namesNote Likewise for the names.
 */

const TYPED = /** @type {const} */ (["name", "seed", "names", "count"]);
const DIGITS_OF_A_SAFE_SEED = 15;

/** @type {Record<string, import("./questions.js").Offer>} */
const offers = JSON.parse($("#exercises").dataset.offers ?? "");

/** @type {(id: string) => HTMLInputElement} */
const field = (id) => $(`#${id}`);

/** The largest that TOML holds have 63 bits, and the highest is set so that none is short. */
const randomSeed = () => String((crypto.getRandomValues(new BigUint64Array(1))[0] >> 1n) | (1n << 62n));

/** @type {(kind: string) => Question} */
const usualQuestion = (kind) => ({ kind, algorithms: Object.keys(offers[kind].algorithms).slice(0, 1) });

/** @returns {Values} */
function blank() {
  const questions = [usualQuestion(Object.keys(offers)[0])];
  const history = { isEdited: false, seedNote: "", namesNote: "" };
  return { name: "Exercise", seed: randomSeed(), names: "", count: "30", givenBy: "names", questions, ...history };
}

export class Draft {
  #state = new PageState({ draft: blank() });

  /** @param {() => void} onChange */
  constructor(onChange) {
    for (const id of TYPED) field(id).oninput = () => this.#edit({ [id]: field(id).value });
    for (const radio of this.#radios) radio.onchange = () => this.#edit({ givenBy: radio.value });
    $("#new-seed").onclick = () => this.#edit({ seed: randomSeed() });
    for (const button of all("[data-add]")) {
      button.onclick = () => {
        this.#edit({ questions: [...this.#state.values.questions, usualQuestion(button.dataset.add ?? "")] });
        $("#questions > :last-child input").focus();
      };
    }
    this.#state.set(this.#state.values); // or a reload would draw another seed
    /** @type {Question[] | undefined} */
    let shown;
    this.#state.watch((values) => {
      this.#showFields(values);
      if (values.questions !== shown) this.#showQuestions(values.questions);
      if (shown) onChange();
      shown = values.questions;
    });
  }

  /** @param {Partial<Values>} changes */
  #edit(changes) {
    const outdated = { ...("seed" in changes && { seedNote: "" }), ...("names" in changes && { namesNote: "" }) };
    this.#state.set({ ...outdated, ...changes, isEdited: true });
  }

  get isEdited() {
    return this.#state.values.isEdited;
  }

  /** @returns {HTMLInputElement[]} */
  get #radios() {
    return all("[name=given-by]");
  }

  get #students() {
    return this.#state.values.names.split("\n").filter((line) => line.trim());
  }

  /** @param {Values} values */
  #showFields(values) {
    for (const id of TYPED) if (field(id).value !== values[id]) field(id).value = values[id];
    for (const radio of this.#radios) {
      radio.checked = radio.value === values.givenBy;
      $(`#by-${radio.value}`).hidden = !radio.checked;
    }
    $("#listed").textContent = `(${number(this.#students.length)})`;
    $("#seed-note").textContent = values.seedNote;
    $("#class-note").textContent = values.namesNote;
    $("#guessable").hidden = values.seed.trim().length >= DIGITS_OF_A_SAFE_SEED;
    $("#secret").hidden = !$("#guessable").hidden;
    const isFull = values.questions.length >= Number($("#exercises").dataset.questions);
    for (const button of all("[data-add]")) button.toggleAttribute("disabled", isFull);
  }

  /** @param {Question[]} questions */
  #showQuestions(questions) {
    const cards = questions.map((question, i) =>
      questionCard(question, i + 1, offers[question.kind], {
        onChange: () => this.#edit({ questions }),
        onRemove: () => this.#edit({ questions: questions.toSpliced(i, 1) }),
      }),
    );
    $("#questions").replaceChildren(...cards);
  }

  /** @returns {Spec} It throws where the service would fill a gap in silence, or speak of it in TOML's terms. */
  get spec() {
    const { name, seed, count, givenBy, questions } = this.#state.values;
    const idle = questions.findIndex(({ algorithms }) => !algorithms.length);
    if (idle >= 0) throw new Error(`Question ${idle + 1}: tick at least one algorithm.`);
    if (!questions.length) throw new Error("Add a question first.");
    if (givenBy === "names" && !this.#students.length) throw new Error("List the class first, or give it by number.");
    const theClass = givenBy === "names" ? { students: this.#students } : { count };
    return { name, seed: seed.trim(), ...theClass, questions };
  }

  /**
   * Unfolds the rules of the question that an error is about, if it names one of them.
   * @param {string} fault
   */
  reveal(fault) {
    const card = all("#questions > *")[Number(fault.match(/^Question (\d+):/)?.[1]) - 1];
    if (!card) return;
    const [rules, words] = [$("details", card), fault.toLowerCase().split(/\W+/)];
    if (all("[data-key]", rules).some(({ dataset }) => words.includes(dataset.key ?? "")))
      rules.setAttribute("open", "");
  }

  /** @type {(spec: Spec, notes: {seedNote: string, namesNote: string}) => void} */
  open({ name, seed, students = [], count, questions }, notes) {
    const theClass = count ? { givenBy: "count", count: String(count) } : { givenBy: "names" };
    const whole = questions.map((question) => ({ ...usualQuestion(question.kind), ...question }));
    this.#state.set({
      name,
      seed,
      names: students.join("\n"),
      ...theClass,
      questions: whole,
      ...notes,
      isEdited: false,
    });
  }

  /** @type {(students: string[], namesNote: string) => void} */
  list(students, namesNote) {
    this.#edit({ names: students.join("\n"), namesNote });
  }

  clear() {
    this.#state.set(blank());
  }
}
