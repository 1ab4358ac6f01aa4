// @ts-check
// The menus in a replay's header, one of which runs its problem with another algorithm.
import { all } from "../../../viewer/static/page.js";
import { Task } from "../../../viewer/static/task.js";
import { openRun, post } from "../requests.js";

for (const menu of all("details.menu")) {
  addEventListener("click", (event) => event.composedPath().includes(menu) || menu.removeAttribute("open"));
  addEventListener("keydown", (event) => event.key === "Escape" && menu.removeAttribute("open"));
}

for (const menu of all("#again")) {
  const starting = new Task({ busy: menu });
  for (const button of all("button", menu)) {
    const ask = () => post(`/runs/${menu.dataset.run}/again`, { algorithm: button.getAttribute("value") });
    button.onclick = () => starting.once(() => ask().then(openRun));
  }
}
