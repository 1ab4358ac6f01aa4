// Shows a search's progress until it ends, and then loads the page that was waiting for it.
import { $, number } from "../../../viewer/static/page.js";
import { showFault, Task } from "../../../viewer/static/task.js";
import { get, post } from "../requests.js";

const [USUAL_PAUSE, PAUSE_AFTER_FAULT] = [250, 1500]; // milliseconds
const id = $("#watch").dataset.run;

function show(run) {
  if (run.status !== "running") return location.reload();
  const work = `${number(run.expanded)} expanded and ${number(run.generated)} generated`;
  $("#counts").textContent = run.nodes ? `${work}, in ${run.seconds.toFixed(1)} s` : "Starting…";
  setTimeout(look, USUAL_PAUSE);
}

function fault(error) {
  showFault($("#watch .fault"), error);
  $("#watch progress").hidden = Boolean(error);
  if (error?.passing) setTimeout(look, PAUSE_AFTER_FAULT);
}

const looking = new Task({ fault });
const look = () => looking.latest((signal) => get(`/runs/${id}`, {}, signal), show);
look();

const cancelling = new Task({ busy: $("#cancel") });
$("#cancel")?.addEventListener("click", () => cancelling.once(() => post(`/runs/${id}/cancel`)));
