// @ts-check
/** @import { Copy, Fault, Fields, Reading, Registry } from "../form/answers.js" */
/** @import { Field } from "../form/fields.js" */
import { $, all } from "../../../viewer/static/page.js";
import { arrival, PageState } from "../../../viewer/static/state.js";
import { showFault, Task } from "../../../viewer/static/task.js";
import { Draft } from "../form/draft.js";
import { markFields, showDraft, textOf } from "../form/fields.js";
import { Files } from "../form/files.js";
import { Painter } from "../form/painter.js";
import { faultParts, showReading, showUsualHeuristic } from "../form/reading.js";
import { submit } from "../form/submitting.js";
import { firstValues, lines, usableValues } from "../form/values.js";
import { leaveFor, post } from "../requests.js";

const TYPING_PAUSE = 250; // milliseconds

const form = $("#new");
/** @type {Registry} */
const registry = JSON.parse(form.dataset.registry ?? "");
const key = `/new ${[registry.origin?.uuid, registry.trace?.uuid].join("")}`;
const first = firstValues(registry);
const state = new PageState({ draft: first, key });
/** A trace's algorithm is one choice, whichever stored run lends it a problem. */
const ofTrace =
  registry.trace && new PageState({ draft: { method: first.method }, key: `rules ${registry.trace.uuid}` });
state.set(usableValues({ ...state.values, ...ofTrace?.values }, first));
state.watch(({ method }) => ofTrace?.set({ method }));
const files = new Files(form, key, registry.limit, onFile);

/** @type {Reading} The latest. */
let reading = {};
/** @type {Reading} The latest of this problem that found its kind. A slip in typing does not take its choices away. */
let found = {};
let isBeingRead = false;
const draft = () => new Draft(registry, state.values, files, found);

/** @param {Fields} fields */
function replaceProblem(fields) {
  const { source, problems } = state.values;
  state.set({ problems: { ...problems, [source]: fields } });
}

/** @param {Fields} changes */
const changeProblem = (changes) => replaceProblem({ ...state.values.problems[state.values.source], ...changes });
/** @param {Fields} changes */
const changeMethod = (changes) => state.set({ method: { ...state.values.method, ...changes } });

/**
 * Another example or file: the start, the goal and the other settings were for the earlier one.
 * @param {Fields} fields
 */
function chooseProblem(fields) {
  found = {};
  replaceProblem(fields);
}

/** @param {string} name */
function onFile(name) {
  if (name === "file") chooseProblem({});
  else changeProblem({});
}

/** @param {string} source */
function openTab(source) {
  found = {};
  state.set({ source });
}

/** @type {(name: string, value: string) => void} */
function onAnswer(name, value) {
  const earlier = registry.fields[name].repeats ? lines(draft().problem[name]) : [];
  changeProblem({ [name]: [...new Set([...earlier, value])].join("\n") });
}
const asking = { fields: registry.fields, onAnswer };

form.oninput = (event) => {
  const field = /** @type {Field} */ (event.target);
  const [name, text] = [field.name, textOf(field)];
  if (field.type === "file") return;
  if (name === "source") openTab(text);
  else if (name === "brush" || name === "cost") state.set({ [name]: text });
  else if (name === "depth") changeMethod({ depth: text, depthFor: draft().method.algorithm });
  else if (field.closest("#method")) changeMethod({ [name]: text });
  else if (name === "estimates")
    changeProblem({ estimates: text, heuristic: "" }); // a copy's was for the old table
  else if (name !== "example") changeProblem({ [name]: text });
  else {
    files.remove("heuristic_table");
    chooseProblem({ example: text });
  }
};

function brush() {
  const { brush, cost } = state.values;
  return brush === "wall" ? "#" : brush === "cost" ? cost : brush;
}

const painter = new Painter($("#painter"), brush, changeProblem);
$("#clear").onclick = () => painter.clear();
$("#undo").onclick = () => painter.undo();
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
  const isTyping = document.activeElement?.matches("textarea, input:not([type=radio])");
  if (isUndo && !isTyping && state.values.source === "grid") painter.undo();
});

/** @param {Reading} latest */
function onRead(latest) {
  [reading, isBeingRead] = [latest, false];
  if (latest.kind) found = latest;
  showDraft(draft());
  showReading(reading, asking);
  showUsualHeuristic(draft(), reading);
}

/** @typedef {(Error & {body?: Fault}) | null} Failure */

const reader = new Task({
  busy: $("#reading"),
  fault: (/** @type {Failure} */ error) => error && onRead({ fault: error.body ?? { detail: error.message } }),
});

/** @type {(signal?: AbortSignal) => Promise<Reading>} */
async function askForReading(signal) {
  const { source } = state.values;
  const hasNoProblem = source === "unchanged" || (source === "upload" && !files.get("file"));
  return hasNoProblem ? {} : post("/reading", await draft().problemRequest(), signal);
}

function read() {
  isBeingRead = true;
  reader.latest(async (signal) => {
    await new Promise((resume) => setTimeout(resume, TYPING_PAUSE));
    signal.throwIfAborted();
    return askForReading(signal);
  }, onRead);
}

/** A button acts on what the problem is now, such as a trace, or a tree that has just been given chance. */
async function settledDraft() {
  if (isBeingRead) await reader.latest(askForReading, onRead);
  return draft();
}

const starter = new Task({
  busy: $("#search"),
  fault(/** @type {Failure} */ error, retry) {
    if (error?.body?.question) $("#fault").replaceChildren(...faultParts(error.body, asking));
    else showFault($("#fault"), error, retry);
    if (error) markFields(error.body?.fields);
  },
});

form.onsubmit = (event) => {
  event.preventDefault();
  const thenTie = event.submitter?.id === "import-and-tie";
  starter.once(async () => leaveFor(await submit(await settledDraft(), thenTie)));
};

/** The text of each tab as it was given to the visitor, which a copy may replace without asking. */
const unedited = { ...first.problems };

/** @param {Copy} copy */
function editCopy({ source, fields }) {
  const { problems } = state.values;
  const isEdited = ["text", "estimates", "nodes"].some((name) => problems[source][name] !== unedited[source][name]);
  if (isEdited && !confirm("Replace what you have typed or painted in that tab with this copy?")) return;
  unedited[source] = fields;
  found = {};
  state.set({ source, problems: { ...problems, [source]: fields } });
}

const copier = new Task({ busy: $("#copy"), fault: $("#copying .fault") });
$("#copy").onclick = () => copier.once(async () => post("/copy", await (await settledDraft()).copyRequest()), editCopy);

$("#reset").onclick = () => {
  if (!confirm("Drop all that you have typed and painted here?")) return;
  files.remove("file", "companion", "heuristic_table");
  found = {};
  $("#kept").hidden = true;
  state.set(first);
};

$("#kept").hidden = !registry.origin || JSON.stringify(state.values) === JSON.stringify(first);
const algorithm = new URLSearchParams(location.search).get("algorithm");
if (algorithm && arrival() === "navigate") changeMethod({ algorithm }); // a reload keeps a later choice

form.hidden = false; // until now, whatever was typed would have been lost
let heuristicRead = "";
state.watch((values, changes) => {
  const now = draft();
  /** @type {HTMLInputElement[]} */
  const radios = all("[type=radio]", form);
  for (const radio of radios) radio.checked = radio.value === (radio.name === "source" ? values.source : values.brush);
  Object.assign($("[name=cost]"), { value: values.cost, hidden: values.brush !== "cost" });
  showDraft(now);
  showUsualHeuristic(now, reading);
  painter.show(values.problems.grid);
  $("#undo").toggleAttribute("disabled", !painter.canUndo);
  for (const fault of all("#fault, #copying .fault")) fault.replaceChildren();
  if ("source" in changes) onRead({});
  if ("source" in changes || "problems" in changes || now.method.heuristic !== heuristicRead) read();
  heuristicRead = now.method.heuristic;
});
