// @ts-check
// Checks the traces of other code that a page links to, one after another, and says in each link what came of it.
import { all } from "../../../viewer/static/page.js";
import { Task } from "../../../viewer/static/task.js";
import { get } from "../requests.js";

/** @typedef {{verdict: string, cause: string, problem: string | null, assumed: string | null}} Check */

/** @type {(link: HTMLElement, check: Check) => void} */
function show(link, { verdict, cause, problem, assumed }) {
  if (verdict === "inconclusive") {
    link.textContent = problem ? "No fault found, in a partial check" : "No fault found, without its problem";
    return;
  }
  const kinds = JSON.parse(link.closest("[data-kinds]")?.getAttribute("data-kinds") ?? "{}");
  link.classList.add(verdict === "passed" ? "sound" : "faulty");
  link.textContent =
    verdict === "passed" ? "✓ No fault found" : `✕ Faulty${assumed ? " if it is A*" : ""}: ${kinds[cause]}`;
}

for (const link of all("a[data-check]")) {
  const checking = new Task({
    busy: link,
    fault: (error) => error && link.replaceChildren("This trace could not be checked"),
  });
  await checking.latest(
    (signal) => get(`/runs/${link.dataset.check}/check`, {}, signal),
    (check) => show(link, check),
  );
}
