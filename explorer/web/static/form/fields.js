// @ts-check
// Shows a draft in the form's fields, and reads one field back.
/** @import { Fields } from "./answers.js" */
/** @import { Draft } from "./draft.js" */
import { $, all, element } from "../../../viewer/static/page.js";
import { isGiven } from "./values.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const MOST_ROWS = 8; // of a field that grows with its lines

/** @type {(field: Field) => string} */
export function textOf(field) {
  if (field.type !== "checkbox") return field.value;
  return field.matches(":checked") ? "true" : "";
}

/**
 * A field that already says the same is left alone, so as not to disturb typing.
 * @param {Field} field
 * @param {string | undefined} text
 */
function write(field, text = "") {
  if (field instanceof HTMLInputElement && field.type === "checkbox") field.checked = text === "true";
  else if (field.value !== text) field.value = text;
  if (field instanceof HTMLTextAreaElement && "repeats" in field.dataset) {
    field.rows = Math.min(text.split("\n").length, MOST_ROWS);
  }
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[][]} choices Each is a value and its text.
 * @param {string} chosen
 */
function offer(select, choices, chosen) {
  if (String([...select.options].map(({ value }) => value)) !== String(choices.map(([value]) => value))) {
    select.replaceChildren(...choices.map(([value, textContent]) => element("option", { value, textContent })));
  }
  write(select, chosen);
}

/** @type {(section: HTMLElement, names: string[], values: Fields) => void} */
function showOnly(section, names, values) {
  for (const label of all("[data-field]", section)) {
    const field = /** @type {Field} */ ($("[name]", label));
    label.hidden = !names.includes(field.name);
    write(field, values[field.name]);
    if (!label.hidden && isGiven(values[field.name])) label.closest("details")?.setAttribute("open", "");
  }
  for (const group of all("details:has([data-field])", section)) group.hidden = !$("label:not([hidden])", group);
}

/** @param {Draft} draft */
function showProblem(draft) {
  const section = $("#problem");
  section.dataset.source = draft.source;
  for (const tab of all("[data-tab]")) tab.hidden = tab.dataset.tab !== draft.source;
  /** @type {Field[]} */
  const ofTab = all("[data-tab]:not([hidden]) :is(#example, textarea)");
  for (const field of ofTab) write(field, draft.problem[field.name]);
  showOnly(section, draft.settings, draft.problem);
  $("#copying").hidden = !draft.canBeCopied;
  $("[data-file=heuristic_table]").hidden = !draft.takesTableFile;
  $("[data-file=companion]").hidden = !draft.companion;
  $("[data-file=companion] span").textContent = draft.companion ?? "";
  $("[name=companion]").toggleAttribute("multiple", Boolean(draft.format?.namesFiles));
}

/** @param {Draft} draft */
function showMethod(draft) {
  const { method, registry } = draft;
  const imports = draft.kind === "trace" && !registry.trace;
  const usual = ["", registry.trace ? "as the trace has it" : "the usual"];
  const algorithms = draft.algorithms.map(({ name, summary }) => [name, `${name}: ${summary}`]);
  const heuristics = draft.heuristicsWith(method.heuristic).map((name) => [name, name]);
  offer($("[name=algorithm]"), draft.domain && !registry.trace ? algorithms : [usual, ...algorithms], method.algorithm);
  offer($("[name=heuristic]"), [usual, ...heuristics], method.heuristic);
  showOnly($("#method"), imports ? [] : draft.options, method);
  for (const option of all("#method > .fields option[data-usual]:not([data-usual=''])")) {
    const unset = registry.trace ? "not stated" : `usual: ${option.dataset.usual}`;
    option.textContent = method.convention ? "by the convention" : unset;
  }
  if (registry.trace) $("[name=factor]").setAttribute("placeholder", "1, unless h is weighted");
  $("#algorithm").hidden = imports;
  $("#heuristic").hidden = imports || Boolean(registry.trace);
  $("#import-and-tie").hidden = !imports;
  $("#search").textContent = registry.trace ? "Save and check" : imports ? "Import" : "Search";
}

/** @param {Draft} draft */
export function showDraft(draft) {
  showProblem(draft);
  showMethod(draft);
}

/**
 * Marks the fields that an error names, and brings them into view.
 * @param {string[]} names
 */
export function markFields(names = []) {
  /** @type {Field[]} */
  const fields = all("#new [name]");
  for (const field of fields) {
    const isNamed = names.includes(field.name);
    field.setAttribute("aria-invalid", String(isNamed));
    if (isNamed) field.closest("details")?.setAttribute("open", "");
  }
}
