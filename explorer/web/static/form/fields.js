// Shows a draft in the form's fields, and reads one field back.
import { $, all, element } from "../../../viewer/static/page.js";
import { isGiven } from "./draft.js";

const lines = (text) => text.split("\n").filter((line) => line.trim());

export function fieldValue(field) {
  if (field.type === "checkbox") return field.checked || "";
  return "repeats" in field.dataset ? lines(field.value) : field.value;
}

/** A field that already says the same is left alone, so as not to disturb typing. */
function write(field, value) {
  const text = [value ?? ""].flat().join("\n");
  if (field.type === "checkbox") field.checked = Boolean(value);
  else if ([fieldValue(field)].flat().join("\n") !== text) field.value = text;
  if ("repeats" in field.dataset) field.rows = field.value.split("\n").length;
}

function offer(select, choices) {
  if (String([...select.options].map(({ value }) => value)) === String(choices.map(([value]) => value))) return;
  select.replaceChildren(...choices.map(([value, textContent]) => element("option", { value, textContent })));
}

function showOnly(section, names, values) {
  for (const label of all("[data-field]", section)) {
    const name = label.dataset.field;
    label.hidden = !names.includes(name);
    write($("[name]", label), values[name]);
    if (!label.hidden && isGiven(values[name])) label.closest("details")?.setAttribute("open", "");
  }
}

function showProblem(draft) {
  const section = $("#problem");
  section.dataset.source = draft.source;
  for (const tab of all("[data-tab]")) tab.hidden = tab.dataset.tab !== draft.source;
  for (const field of all("[data-tab]:not([hidden]) :is(#example, textarea)")) write(field, draft.problem[field.name]);
  showOnly(section, draft.settings, draft.problem);
  $("#how-to-read").hidden = !$("#how-to-read label:not([hidden])");
  $("[data-file=heuristic_table]").hidden = !draft.takesTableFile;
  $("[data-file=companion]").hidden = !draft.companion;
  $("[data-file=companion] span").textContent = draft.companion ?? "";
  $("[name=companion]").multiple = Boolean(draft.format?.namesFiles);
}

function showMethod(draft) {
  const [algorithm, heuristic] = [$("[name=algorithm]"), $("[name=heuristic]")];
  const usual = ["", "the usual"];
  const algorithms = draft.algorithms.map(({ name, summary }) => [name, `${name}: ${summary}`]);
  offer(algorithm, draft.domain ? algorithms : [usual, ...algorithms]);
  offer(heuristic, [usual, ...draft.heuristics.map((name) => [name, name])]);
  write(algorithm, draft.method.algorithm);
  write(heuristic, draft.method.heuristic);
  showOnly($("#method"), draft.options, draft.method);
  for (const option of all("#method > .fields option[data-usual]:not([data-usual=''])")) {
    option.textContent = draft.method.convention ? "by the convention" : `usual: ${option.dataset.usual}`;
  }
  const imports = draft.kind === "trace";
  for (const part of all("#method > :is(label, .fields, details)")) part.hidden = imports;
  $("#search").textContent = imports ? "Import" : "Search";
}

export function showDraft(draft) {
  showProblem(draft);
  showMethod(draft);
}

/** Marks the fields that an error names, and brings them into view. */
export function markFields(names = []) {
  for (const field of all("#new [name]")) {
    const isNamed = names.includes(field.name);
    field.setAttribute("aria-invalid", isNamed);
    if (isNamed) field.closest("details")?.setAttribute("open", "");
  }
}
