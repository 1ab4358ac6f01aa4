import { $ } from "../../../viewer/static/page.js";
import { PageState } from "../../../viewer/static/state.js";
import { showFault, Task } from "../../../viewer/static/task.js";
import { Draft, FIRST_DRAFT } from "../form/draft.js";
import { fieldValue, markFields, showDraft } from "../form/fields.js";
import { Files } from "../form/files.js";
import { Painter } from "../form/painter.js";
import { faultParts, showReading, showUsualHeuristic } from "../form/reading.js";
import { openRun, post } from "../requests.js";

const TYPING_PAUSE = 250; // milliseconds

const form = $("#new");
const registry = JSON.parse(form.dataset.registry);
const { origin } = registry;
const key = `/new ${origin?.uuid ?? ""}`;

function firstDraft() {
  if (!origin) return FIRST_DRAFT;
  const algorithm = new URLSearchParams(location.search).get("algorithm") ?? origin.method.algorithm;
  const problems = { ...FIRST_DRAFT.problems, ...origin.problems };
  const method = { ...origin.method, algorithm, depthFor: origin.method.algorithm };
  return { ...FIRST_DRAFT, source: origin.source, problems, method };
}

const state = new PageState({ draft: firstDraft(), key });
const files = new Files(form, key, registry.limit, onFile);
let reading = {};
let uploadedKind;
const draft = () => new Draft(registry, state.values, files, uploadedKind);

const replaceProblem = (source, fields) => state.set({ problems: { ...state.values.problems, [source]: fields } });

function changeProblem(changes) {
  const { source, problems } = state.values;
  replaceProblem(source, { ...problems[source], ...changes });
}

function reset() {
  files.remove("file", "companion", "heuristic_table");
  uploadedKind = undefined;
  state.set(firstDraft());
}

/** The start, the goal and the other settings were for the earlier file. */
function onFile(name) {
  if (name !== "file") return changeProblem({});
  uploadedKind = undefined;
  replaceProblem("upload", {});
}

function answer(name, value) {
  const repeats = "repeats" in form.elements[name].dataset;
  changeProblem({ [name]: repeats ? [...new Set([draft().problem[name] ?? [], value].flat())] : value });
}

form.oninput = ({ target: field }) => {
  if (field.type === "file") return;
  const change = { [field.name]: fieldValue(field) };
  if (field.name === "depth") change.depthFor = draft().method.algorithm;
  if (field.name in FIRST_DRAFT) state.set(change);
  else if (field.closest("#method")) state.set({ method: { ...state.values.method, ...change } });
  else if (field.name !== "example") changeProblem(change);
  else {
    files.remove("heuristic_table");
    replaceProblem("example", change);
  }
};

const brush = () => ({ wall: "#", cost: state.values.cost })[state.values.brush] ?? state.values.brush;
const painter = new Painter($("#painter"), brush, changeProblem);
$("#clear").onclick = () => painter.clear();
$("#undo").onclick = () => painter.undo();
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
  const isTyping = event.target.matches("textarea, input:not([type=radio])");
  if (isUndo && !isTyping && state.values.source === "grid") painter.undo();
});

function onRead(found) {
  reading = found;
  if (state.values.source === "upload" && found.kind) uploadedKind = found.kind;
  showDraft(draft());
  showReading(reading, answer);
  showUsualHeuristic(draft(), reading);
}

const reader = new Task({
  busy: $("#reading"),
  fault: (error) => error && onRead({ fault: error.body ?? { detail: error.message } }),
});

function read() {
  const awaitsFile = state.values.source === "upload" && !files.get("file");
  reader.latest(async (signal) => {
    await new Promise((resume) => setTimeout(resume, TYPING_PAUSE));
    signal.throwIfAborted();
    return awaitsFile ? {} : post("/reading", await draft().problemRequest(), signal);
  }, onRead);
}

const starter = new Task({
  busy: $("#search"),
  fault(error, retry) {
    if (error?.body?.question) $("#fault").replaceChildren(...faultParts(error.body, answer));
    else showFault($("#fault"), error, retry);
    if (error) markFields(error.body?.fields);
  },
});

async function start() {
  const now = draft();
  const request = await now.runRequest();
  const mayBeTrace = now.source === "upload" && registry.traces.includes(now.ending);
  if (!mayBeTrace || (await post("/reading", request)).kind !== "trace") return post("/runs", request);
  const query = new URLSearchParams(request.encoding ? { encoding: request.encoding } : {});
  return (await post(`/import?${query}`, request.file))[0];
}

form.onsubmit = (event) => {
  event.preventDefault();
  starter.once(() => start().then(openRun));
};
$("#reset").onclick = () => confirm("Drop all that you have typed and painted here?") && reset();

// A link to a run opens that run. Only reload and Back bring back what was then changed.
if (origin && performance.getEntriesByType("navigation")[0]?.type === "navigate") reset();

let heuristicRead;
state.watch((values, changes) => {
  const now = draft();
  for (const name of ["source", "brush", "cost"]) form.elements[name].value = values[name];
  form.elements.cost.hidden = values.brush !== "cost";
  showDraft(now);
  showUsualHeuristic(now, reading);
  painter.show(values.problems.grid);
  $("#undo").disabled = !painter.canUndo;
  $("#fault").replaceChildren();
  if ("source" in changes) onRead({});
  if ("source" in changes || "problems" in changes || now.method.heuristic !== heuristicRead) read();
  heuristicRead = now.method.heuristic;
});
