// The menu in a replay's header that runs its problem with another algorithm.
import { $, all } from "../../../viewer/static/page.js";
import { Task } from "../../../viewer/static/task.js";
import { openRun, post } from "../requests.js";

const menu = $("#again");
const starting = new Task({ busy: menu });

if (menu) {
  for (const button of all("button", menu)) {
    const ask = () => post(`/runs/${menu.dataset.run}/again`, { algorithm: button.value });
    button.onclick = () => starting.once(() => ask().then(openRun));
  }
  addEventListener("click", (event) => menu.contains(event.target) || menu.removeAttribute("open"));
  addEventListener("keydown", (event) => event.key === "Escape" && menu.removeAttribute("open"));
}
