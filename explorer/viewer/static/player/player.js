// A whole replay: the picture, its controls, the sentence, the charts and the lists. The address says what it shows.
import { $, all, element, notify, onKey } from "../page.js";
import { PageState } from "../state.js";
import { Task } from "../task.js";
import { Lists } from "./lists.js";
import { Plot } from "./plot.js";
import { lineOf, stateText, tellMove, tellStep } from "./sentences.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";

const SEARCHING = -1; // in place of a move of the solution

export class Player {
  #state = new PageState({ address: { step: 0, move: SEARCHING, state: "" } });
  #asking = new Task();
  #showsSolution = null;

  /** `source` is a ServedSource or a FileSource. */
  static async open(root, source) {
    return new Player(root, source, await Stage.open($(".stage", root), { source, foresight: true }));
  }

  constructor(root, source, stage) {
    Object.assign(this, { root, source, stage, scene: stage.scene });
    const onPick = (state) => this.explain(state);
    Object.assign(stage, {
      onPick,
      onFrame: (frame) => this.#showFrame(frame),
      onMove: (moves, move) => this.#showMove(moves, move),
      onFault: () => this.#fallBack(),
      onWant: ({ step, move }) => (move === undefined ? this.seek(step) : this.#state.set({ move })),
    });
    this.transport = new Transport(root, (to) => this.#state.set({ [this.#showsSolution ? "move" : "step"]: to }));
    this.plot = new Plot($("#plot", root), this.scene.steps, (step) => this.seek(step));
    this.lists = new Lists($("#lists", root), this.scene, source, {
      onPick,
      onMove: (move) => this.transport.seek(move),
    });
    this.#listen();

    const wanted = this.#state.values.state;
    this.#state.set({ state: "" });
    this.#state.watch((values) => this.#show(values));
    if (wanted) this.find(wanted, -1);
  }

  /** Shows a step of the search. */
  seek(step) {
    this.transport.pause();
    this.#state.set({ step: Math.max(0, Math.min(this.scene.steps, step)), move: SEARCHING });
  }

  explain(state) {
    this.#asking.latest(
      () => this.source.why(state),
      (why) => this.#showWhy(why),
    );
  }

  /** Explains a state, and goes to the next step at which something happens to it. */
  find(state, after) {
    const ask = async () => {
      const why = await this.source.why(state);
      const hasNoSteps = ["never reached", "jumped over"].includes(why.verdict);
      return [why, hasNoSteps ? null : await this.source.next("state", after, state)];
    };
    this.#asking.latest(ask, ([why, step]) => {
      this.#showWhy(why);
      if (step !== null) this.seek(step);
    });
  }

  #jump(kind, name) {
    this.#asking.latest(
      () => this.source.next(kind, this.#step),
      (step) => (step === null ? notify(`No ${name} comes after this step.`) : this.seek(step)),
    );
  }

  get #step() {
    return this.#showsSolution ? 0 : this.transport.step;
  }

  #toggleSolution() {
    this.transport.pause();
    this.#state.set({ move: this.#showsSolution ? SEARCHING : 0 });
    if (this.#showsSolution) this.transport.play();
  }

  #listen() {
    const field = $("#state", this.root);
    const find = () => field.reportValidity() && this.find(field.value, this.#step);
    $("#find", this.root).onclick = find;
    // Enter is handled here, since a notebook's sandboxed frame submits no forms.
    field.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      find();
    };
    for (const button of all("[data-jump]", this.root))
      button.onclick = () => this.#jump(button.dataset.jump, button.textContent);
    Object.assign($("#solution", this.root), { hidden: !this.scene.moves, onclick: () => this.#toggleSolution() });
    const closeWhy = () => $("#why", this.root).toggleAttribute("hidden", true);
    $("#why .close", this.root).onclick = closeWhy;
    const buttons = all("[data-key]:not([hidden])", this.root).map((button) => [
      button.dataset.key,
      () => button.click(),
    ]);
    onKey({ ...Object.fromEntries(buttons), Escape: closeWhy });
  }

  /** Sets the controls to what the address says. */
  #place({ step, move }) {
    const showsSolution = move >= 0 && this.scene.moves > 0;
    if (showsSolution !== this.#showsSolution) {
      this.#showsSolution = showsSolution;
      this.transport.reach(showsSolution ? this.scene.moves : this.scene.steps);
      const offer = `Play the ${lineOf(this.scene)}`;
      $("#solution", this.root).textContent = showsSolution ? "Back to the search" : offer;
      this.root.classList.toggle("solving", showsSolution);
    }
    this.transport.place(showsSolution ? move : step);
  }

  #show(values) {
    this.#place(values);
    if (this.#showsSolution) this.stage.showMove(this.transport.step);
    else this.stage.show(this.transport.step, this.transport.playing);
  }

  /** After a failed request, the controls and the address go back to what the picture and the lists show. */
  #fallBack() {
    this.transport.pause();
    if (this.stage.shown) this.#state.set({ move: SEARCHING, ...this.stage.shown });
  }

  #tell(sentence, ending) {
    $(".telling", this.root).ariaLive = this.transport.playing ? "off" : "polite";
    $("#now", this.root).textContent = sentence;
    Object.assign($("#ending", this.root), { textContent: ending, hidden: !ending });
  }

  #showFrame(frame) {
    this.#tell(tellStep(this.scene, frame), frame.ending);
    this.lists.showFrame(frame);
    this.plot.point(frame.step);
    // The charts need the whole run, so they wait until there is a picture. If they fail, the next step asks again.
    this.profile ??= this.source.profile().then(
      (profile) => this.plot.fill(profile),
      () => {
        this.profile = null;
      },
    );
  }

  #showMove(moves, move) {
    this.#tell(tellMove(this.scene, moves, move), null);
    this.lists.showMove(moves, move);
  }

  #showWhy(why) {
    const panel = $("#why", this.root);
    $("h2", panel).textContent = `${stateText(why.state)}: ${why.verdict}`;
    $("ul", panel).replaceChildren(...why.explanation.map((sentence) => element("li", {}, sentence)));
    Object.assign(panel, { hidden: false, scrollTop: 0 });
  }
}
