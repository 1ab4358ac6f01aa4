import { $, all } from "../../../viewer/static/page.js";
import { tellStep } from "../../../viewer/static/player/sentences.js";
import { Stage } from "../../../viewer/static/player/stage.js";
import { Transport } from "../../../viewer/static/player/transport.js";
import { PageState } from "../../../viewer/static/state.js";
import { ServedSource } from "../served-source.js";

const frames = new Map(); // the latest of each stage

/** Both sides are told again, since each needs enough digits to differ from the other. */
function onFrame(latest, changed) {
  frames.set(changed, latest);
  const shown = [...frames.values()];
  for (const [stage, frame] of frames) {
    const [now, ending] = [".now", ".ending"].map((part) => $(part, stage.root.parentElement));
    now.textContent = tellStep(stage.scene, frame, shown);
    Object.assign(ending, { textContent: frame.ending, hidden: !frame.ending });
    stage.standBeside(shown);
  }
}

const onPick = (state, stage) => location.assign(`/runs/${stage.root.dataset.run}?${new URLSearchParams({ state })}`);
const onFault = () => transport.pause();
const onWant = ({ step }) => transport.seek(step);

const open = (root) =>
  Stage.open(root, { source: new ServedSource(root.dataset.run), foresight: true, onFrame, onPick, onFault, onWant });
const stages = await Promise.all(all(".stage").map(open));
const state = new PageState({ address: { step: 0 } });
const transport = new Transport($(".transport"), (step) => state.set({ step }));
transport.reach(Math.max(...stages.map((stage) => stage.scene.steps)));
state.watch(({ step }) => {
  transport.place(step);
  for (const stage of stages) stage.show(transport.step, transport.playing);
});
for (const button of all("button[data-step]")) button.onclick = () => transport.seek(Number(button.dataset.step));
