// Checks a trace of other code while its replay loads, and says in the header what came of it.
import { $ } from "../../../viewer/static/page.js";
import { Task } from "../../../viewer/static/task.js";
import { get } from "../requests.js";

const link = $("#checked");
const kinds = JSON.parse(link.dataset.kinds);

function show({ verdict, cause, problem, assumed }) {
  const premise = assumed ? " if it is A*" : "";
  if (verdict === "inconclusive") {
    link.textContent = problem ? "No fault found, in a partial check" : "No fault found, without its problem";
    return;
  }
  link.classList.add(verdict === "passed" ? "sound" : "faulty");
  link.textContent = verdict === "passed" ? "✓ No fault found" : `✕ Faulty${premise}: ${kinds[cause]}`;
}

function fault(error) {
  if (error) link.textContent = "This trace could not be checked";
}

new Task({ busy: link, fault }).latest((signal) => get(`/runs/${link.dataset.run}/check`, {}, signal), show);
