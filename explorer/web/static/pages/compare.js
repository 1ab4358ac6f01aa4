import { $, all } from "../../../viewer/static/page.js";
import { tellStep } from "../../../viewer/static/player/sentences.js";
import { Stage } from "../../../viewer/static/player/stage.js";
import { Transport } from "../../../viewer/static/player/transport.js";
import { PageState } from "../../../viewer/static/state.js";
import { ServedSource } from "../served-source.js";

function onFrame(frame, stage) {
  const [now, ending] = [".now", ".ending"].map((part) => $(part, stage.root.parentElement));
  now.textContent = tellStep(stage.scene, frame);
  Object.assign(ending, { textContent: frame.ending, hidden: !frame.ending });
}

const onPick = (state, stage) => location.assign(`/runs/${stage.root.dataset.run}?${new URLSearchParams({ state })}`);
const onFault = () => transport.pause();
const onWant = ({ step }) => transport.seek(step);

const open = (root) =>
  Stage.open(root, { source: new ServedSource(root.dataset.run), onFrame, onPick, onFault, onWant });
const stages = await Promise.all(all(".stage").map(open));
const state = new PageState({ address: { step: 0 } });
const transport = new Transport($(".transport"), (step) => state.set({ step }));
transport.reach(Math.max(...stages.map((stage) => stage.scene.steps)));
state.watch(({ step }) => {
  transport.place(step);
  for (const stage of stages) stage.show(transport.step, transport.playing);
});
$("#diverge")?.addEventListener("click", ({ target }) => transport.seek(Number(target.dataset.step)));
