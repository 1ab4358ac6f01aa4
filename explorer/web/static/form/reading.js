// @ts-check
// Shows how the service read the problem, and puts its questions.
/** @import { Choice, Fault, Reading, Registry } from "./answers.js" */
/** @import { Draft } from "./draft.js" */
import { $, all, element } from "../../../viewer/static/page.js";
import { markFields } from "./fields.js";
import { lines } from "./values.js";

/** @typedef {{fields: Registry["fields"], onAnswer: (setting: string, value: string) => void}} Asking */

/**
 * It leads with what the answer means. The setting that it fills in comes after that, where it helps.
 * @type {(choice: Choice, setting: string, asking: Asking) => HTMLButtonElement}
 */
function answerButton({ value, reading, label }, setting, { fields, onAnswer }) {
  const filled = element("span", { className: "faint" }, ` (${fields[setting].title}: ${value})`);
  const words = label ? [label] : reading ? [reading, filled] : [value];
  return element("button", { type: "button", onclick: () => onAnswer(setting, value) }, ...words);
}

/**
 * An error's text, or its question with a button for each answer.
 * @type {(fault: Fault, asking: Asking) => (string | HTMLElement)[]}
 */
export function faultParts({ detail, question }, asking) {
  if (!question) return [detail];
  const buttons = question.choices.map((choice) => answerButton(choice, choice.option ?? question.option, asking));
  return [question.doubt, element("div", { className: "choices" }, ...buttons)];
}

/** @type {(reading: Reading, asking: Asking) => void} */
export function showReading({ facts = {}, usual = {}, fault }, asking) {
  const rows = Object.entries(facts).map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
  $("#reading tbody").replaceChildren(...rows);
  $("#doubt").hidden = !fault;
  $("#doubt").replaceChildren(...(fault ? faultParts(fault, asking) : []));
  markFields(fault?.fields);
  /** @type {(HTMLInputElement | HTMLTextAreaElement)[]} */
  const fields = all("#problem :is(input, textarea)[data-usual]");
  for (const field of fields) field.placeholder = [usual[field.name] ?? field.dataset.usual].flat().join("; ");
}

/** @type {(draft: Draft, reading: Reading) => string | null | undefined} */
function warningOn({ method, problem, registry: { origin } }, { note }) {
  if (!origin || method.heuristic !== origin.table) return ["", "given"].includes(method.heuristic) ? note : null;
  const goals = lines(origin.problems.stored.goal).join(", ");
  return lines(problem.goal).join(", ") === goals ? null : `This table was given for the goal ${goals}.`;
}

/**
 * Says what "the usual" heuristic comes to, or that an h was meant for another goal.
 * @type {(draft: Draft, reading: Reading) => void}
 */
export function showUsualHeuristic(draft, reading) {
  const ofProblem = reading.facts?.h
    ? "It is the table of h."
    : reading.heuristic && `The problem's own is ${reading.heuristic}.`;
  const usual = draft.algorithm?.heuristic ? `This algorithm's own is ${draft.algorithm.heuristic}.` : ofProblem;
  const usesH = draft.algorithm?.informed ?? true;
  const warning = warningOn(draft, reading);
  const text = warning ?? (draft.method.heuristic ? "" : usual);
  Object.assign($("#usual-heuristic"), { textContent: (usesH && text) || "", className: warning ? "fault" : "faint" });
}
