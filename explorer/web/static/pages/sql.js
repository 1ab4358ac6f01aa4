// The query editor. The query and its parameters are a draft, and only the latest query's answer is shown.
import { $, all, element, number, shortened, tableParts } from "../../../viewer/static/page.js";
import { PageState } from "../../../viewer/static/state.js";
import { showFault, Task } from "../../../viewer/static/task.js";
import { request, saveAs } from "../requests.js";

/** A parameter, or else what may hide a colon: a string, a quoted name or a comment, even one not yet closed. */
const TOKENS = /'[^']*'?|"[^"]*"?|`[^`]*`?|\[[^\]]*\]?|--.*|\/\*[\s\S]*?(?:\*\/|$)|[:@$]([\p{L}_][\p{L}\p{N}_]*)/gu;

const [form, editor, saved] = [$("#sql"), $("#query"), $("#saved")];
const usual = JSON.parse(form.dataset.usual);
const state = new PageState({ draft: { query: editor.defaultValue, typed: {} } });
const asking = new Task({ busy: $("#rows"), fault });

const namesIn = (query) => [...new Set([...query.matchAll(TOKENS)].map((match) => match[1]).filter(Boolean))];
const typedFor = (name) => [state.values.typed, usual].find((values) => Object.hasOwn(values, name))?.[name] ?? "";

function body() {
  const { query } = state.values;
  const typed = Object.fromEntries(namesIn(query).map((name) => [name, String(typedFor(name))]));
  return { query, typed, limit: Number(form.dataset.most) };
}

function fieldFor(name) {
  const oninput = ({ target }) => state.set({ typed: { ...state.values.typed, [name]: target.value } });
  const title = "A number binds as a number. Put it in single quotes to bind it as text.";
  const input = element("input", { oninput, title });
  input.dataset.name = name;
  return element("label", {}, `:${name} `, input);
}

function showDraft({ query }) {
  const [names, fields] = [namesIn(query), () => all("#parameters input")];
  if (String(names) !== String(fields().map((field) => field.dataset.name))) {
    $("#parameters").replaceChildren(...names.map(fieldFor));
  }
  for (const field of fields()) field.value = typedFor(field.dataset.name);
  if (editor.value !== query) editor.value = query;
  const place = all("option", saved).findIndex((option) => option.value === query);
  saved.selectedIndex = Math.max(0, place);
}

/** `warning` says what the answer lacks. */
function tell(text, warning) {
  $("#note").textContent = text;
  $("#warning").textContent = warning ?? "";
}

function fault(error, retry) {
  if (!error) return;
  $("#rows").replaceChildren();
  tell("");
  showFault($("#warning"), error, retry);
}

function showRows({ columns, rows, note }) {
  const cells = rows.map((row) => columns.map((name) => shortened(String(row[name] ?? ""), 200)));
  const numeric = columns.map((name) => rows.some((row) => ["number", "bigint"].includes(typeof row[name])));
  $("#rows").replaceChildren(...tableParts(columns, cells, (i) => numeric[i]));
  tell(`${number(rows.length)} row${rows.length === 1 ? "" : "s"}.`, note);
}

/** SQLite's integers may have more digits than a JavaScript number keeps. */
async function fetchRows(signal) {
  const text = await (await request("POST", "/sql", body(), signal)).text();
  const isLong = (value, source = "") => typeof value === "number" && /^-?\d{16,}$/.test(source);
  return JSON.parse(text, (_, value, context) => (isLong(value, context?.source) ? BigInt(context.source) : value));
}

async function fetchFile(signal) {
  const response = await request("POST", "/sql.csv", body(), signal);
  return [await response.blob(), response.headers];
}

function saveFile([content, headers]) {
  saveAs(content, "query.csv");
  const remarks = ["X-Truncated", "X-Summary-Runs"].map((name) => headers.get(name));
  tell("Downloaded.", remarks.filter(Boolean).join(" "));
}

function ask(fetchAnswer, show) {
  tell("Running…");
  asking.latest(fetchAnswer, show);
}

form.onsubmit = (event) => {
  event.preventDefault();
  ask(fetchRows, showRows);
};
$("#download").onclick = () => ask(fetchFile, saveFile);
saved.onchange = () => {
  if (!saved.value) return;
  state.set({ query: saved.value });
  form.requestSubmit();
};
editor.oninput = () => state.set({ query: editor.value });
editor.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
state.watch(showDraft);
