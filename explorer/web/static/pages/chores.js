// @ts-check
// The buttons that change what the store holds: recording a run, packing or deleting one, and giving space back.
import { $, all } from "../../../viewer/static/page.js";
import { showProgress, Task } from "../../../viewer/static/task.js";
import { get, leaveFor, post, request } from "../requests.js";

const PAUSE = 400; // milliseconds between looks at the progress

/** @type {(chore: Promise<unknown>) => Promise<void>} */
async function withProgress(chore) {
  const status = $("#chore");
  const watching = new Task({ fault: () => {} }); // the chore tells its own faults
  /** @type {(progress: {doing: string | null, fraction: number | null}) => void} */
  const show = ({ doing, fraction }) => showProgress(status, doing ?? "", fraction);
  const timer = setInterval(() => watching.once((signal) => get("/progress", {}, signal), show), PAUSE);
  try {
    await chore;
  } finally {
    clearInterval(timer);
    watching.cancel();
    status.hidden = true;
  }
}

/** @type {Record<string, (path: string, button: HTMLElement) => Promise<unknown>>} */
const ACTIONS = {
  async record(path, button) {
    const run = await post(path);
    const page = button.closest("[data-page]")?.getAttribute("data-page") ?? "";
    return leaveFor(`/runs/${run.id}${page}`);
  },
  async change(path) {
    await withProgress(post(path));
    location.reload();
  },
  async discard(path) {
    await withProgress(request("DELETE", path).then(() => post("/vacuum")));
    return leaveFor("/");
  },
};

for (const button of all("button[data-action]")) {
  const { action = "", path = "", question } = button.dataset;
  const task = new Task({ busy: button, fault: $("#chore-fault") });
  button.onclick = () =>
    task.once(async () => {
      if (!question || confirm(question)) await ACTIONS[action](path, button);
    });
}
