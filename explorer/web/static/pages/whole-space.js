// Records the whole space, and opens this same page, with its heuristic, for the new run.
import { $ } from "../../../viewer/static/page.js";
import { reloadOnReturn } from "../../../viewer/static/state.js";
import { Task } from "../../../viewer/static/task.js";
import { post } from "../requests.js";

const button = $("#complete");

function open(run) {
  button.disabled = true;
  location.assign(`/runs/${run.id}/${location.pathname.split("/").at(-1)}${location.search}`);
}

if (button) {
  const recording = new Task({ busy: button, fault: button.nextElementSibling });
  button.onclick = () => recording.once(() => post(`/runs/${button.dataset.run}/complete`), open);
  reloadOnReturn();
}
