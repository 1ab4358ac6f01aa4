// The list of runs. Ticks are a draft, so they last from one page of the list, or one filter, to the next.
import { $, all } from "../../../viewer/static/page.js";
import { PageState, reloadOnReturn } from "../../../viewer/static/state.js";
import { Task } from "../../../viewer/static/task.js";
import { post, request } from "../requests.js";

function offerExamples(cards) {
  const starting = new Task({ fault: $("#fault") });
  const open = (run) => {
    for (const card of cards) card.disabled = true;
    location.assign(`/runs/${run.id}`);
  };
  for (const card of cards) {
    card.onclick = () => starting.once(() => post("/runs", JSON.parse(card.dataset.example)), open);
  }
}

function offerTicks(boxes) {
  const state = new PageState({ draft: { ticked: [] }, key: `runs ${$("#filter").dataset.store}` });
  const deleting = new Task({ busy: $("#delete"), fault: $("#fault") });
  const listed = boxes.map((box) => Number(box.value));

  function tick(runs, isOn) {
    const others = state.values.ticked.filter((run) => !runs.includes(run));
    state.set({ ticked: [...others, ...(isOn ? runs : [])].sort((a, b) => a - b) });
  }

  function show({ ticked }) {
    for (const box of boxes) box.checked = ticked.includes(Number(box.value));
    const here = boxes.filter((box) => box.checked).length;
    Object.assign($("#all"), { checked: here > 0 && here === boxes.length, indeterminate: here % boxes.length > 0 });
    const elsewhere = ticked.length > here ? `, ${ticked.length - here} not listed here` : "";
    $("#ticked").textContent = ticked.length ? `${ticked.length} ticked${elsewhere}` : "";
    $("#untick").hidden = !ticked.length;
    $("#compare").disabled = ticked.length < 2;
    $("#delete")?.toggleAttribute("disabled", !ticked.length);
  }

  function remove() {
    const { ticked } = state.values;
    if (!confirm(`Delete run ${ticked.join(", ")} for good?`)) return;
    const listAgain = () => {
      tick(ticked, false);
      location.reload();
    };
    deleting.once(() => request("DELETE", `/runs?runs=${ticked}`), listAgain);
  }

  for (const box of boxes) box.onchange = () => tick([Number(box.value)], box.checked);
  $("#all").onchange = ({ target }) => tick(listed, target.checked);
  $("#untick").onclick = () => state.set({ ticked: [] });
  $("#compare").onclick = () => location.assign(`/compare?runs=${state.values.ticked}`);
  $("#delete")?.addEventListener("click", remove);
  $("select[name=status]").onchange = ({ target }) => target.form.submit();
  // Ticks from an earlier visit would be deleted along with the new ones.
  const isNewVisit = !location.search && performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (isNewVisit) state.set({ ticked: [] });
  state.watch(show);
}

if ($("#filter")) offerTicks(all("input[name=run]"));
else offerExamples(all("[data-example]"));
reloadOnReturn();
