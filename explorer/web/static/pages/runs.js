// @ts-check
// The list of runs. Ticks are a draft, so they last from one page of the list, or one filter, to the next.
import { $, all, shortened } from "../../../viewer/static/page.js";
import { arrival, PageState, reloadOnReturn } from "../../../viewer/static/state.js";
import { Task } from "../../../viewer/static/task.js";
import { get, openRun, post, request } from "../requests.js";
import "./chores.js";

/** @typedef {{id: number, algorithm: string, problem: string, label: string | null}} Run */

const MOST_NAMED = 12; // runs in the question before they are deleted
const MOST_TICKED = 500; // as many as one request may name

/** @type {(cards: HTMLElement[]) => void} */
function offerExamples(cards) {
  const starting = new Task({ fault: $("#fault") });
  for (const card of cards) {
    card.onclick = () => starting.once(() => post("/runs", JSON.parse(card.dataset.example ?? "")).then(openRun));
  }
}

/** @type {(runs: Run[], spared: number[]) => string} */
function questionOn(runs, spared) {
  /** @type {(run: Run) => string} */
  const named = ({ id, algorithm, problem, label }) =>
    shortened(`Run ${id}: ${algorithm} on ${problem}${label ? ` (${label})` : ""}`, 80);
  return [
    `Delete ${runs.length === 1 ? "this run" : `these ${runs.length} runs`} for good?\n`,
    ...runs.slice(0, MOST_NAMED).map(named),
    ...(runs.length > MOST_NAMED ? [`… and ${runs.length - MOST_NAMED} more`] : []),
    ...(spared.length ? [`\nKept, since you ticked them for Compare: ${shortened(spared.join(", "), 80)}`] : []),
  ].join("\n");
}

/** @type {(boxes: HTMLInputElement[]) => void} */
function offerTicks(boxes) {
  /** @type {{ticked: number[], compared: number[]}} `compared` has the ticks that are left from Compare. */
  const draft = { ticked: [], compared: [] };
  const state = new PageState({ draft, key: `runs ${$("#filter").dataset.store}` });
  const acting = new Task({ busy: $("#filter"), fault: $("#fault") });
  /** @type {HTMLInputElement} */
  const everyBox = $("#all");

  /** @type {(runs: number[], isOn: boolean) => void} */
  function tick(runs, isOn) {
    const [others, compared] = [state.values.ticked, state.values.compared].map((ids) =>
      ids.filter((id) => !runs.includes(id)),
    );
    state.set({ ticked: [...others, ...(isOn ? runs : [])].sort((a, b) => a - b), compared });
  }

  /** @type {(values: typeof draft) => void} */
  function show({ ticked }) {
    for (const box of boxes) box.checked = ticked.includes(Number(box.value));
    const here = boxes.filter((box) => box.checked).length;
    Object.assign(everyBox, { checked: here > 0 && here === boxes.length, indeterminate: here % boxes.length > 0 });
    const elsewhere = ticked.length > here ? `, ${ticked.length - here} not listed here` : "";
    $("#ticked").textContent = ticked.length ? `${ticked.length} ticked${elsewhere}` : "";
    $("#untick").hidden = !ticked.length;
    $("#compare").toggleAttribute("disabled", ticked.length < 2);
    $("#delete")?.toggleAttribute("disabled", !ticked.length);
  }

  /** The ticked runs that the store still holds. The others lose their ticks. */
  async function tickedRuns() {
    const { ticked } = state.values;
    /** @type {Run[]} */
    const runs = await get("/runs", { runs: String(ticked), sort: "id", limit: MOST_TICKED });
    const gone = ticked.filter((id) => !runs.some((run) => run.id === id));
    tick(gone, false);
    return runs;
  }

  async function compare() {
    const ids = (await tickedRuns()).map(({ id }) => id);
    if (ids.length < 2) return location.reload();
    state.set({ compared: ids });
    location.assign(`/compare?runs=${ids}`);
  }

  async function remove() {
    const { ticked, compared } = state.values;
    const spared = ticked.length > compared.length ? compared : [];
    const doomed = (await tickedRuns()).filter(({ id }) => !spared.includes(id));
    if (doomed.length) {
      if (!confirm(questionOn(doomed, spared))) return;
      await request("DELETE", `/runs?runs=${doomed.map(({ id }) => id)}`);
    }
    state.set(draft);
    location.reload();
  }

  const listed = boxes.map((box) => Number(box.value));
  for (const box of boxes) box.onchange = () => tick([Number(box.value)], box.checked);
  everyBox.onchange = () => tick(listed, everyBox.checked);
  $("#untick").onclick = () => state.set(draft);
  $("#compare").onclick = () => acting.once(compare);
  $("#delete")?.addEventListener("click", () => acting.once(remove));
  /** @type {HTMLSelectElement} */
  const status = $("select[name=status]");
  status.onchange = () => status.form?.submit();
  // Ticks from an earlier visit would be deleted along with the new ones.
  if (!location.search && arrival() === "navigate") state.set(draft);
  state.watch(show);
}

if ($("#filter")) offerTicks(all("input[name=run]"));
else offerExamples(all("[data-example]"));
reloadOnReturn();
