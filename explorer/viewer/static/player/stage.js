// One run's picture: it keeps up with the step, pans and zooms, and says which state was clicked.
import { $, all, number, onKey } from "../page.js";
import { AndOrPicture } from "../pictures/and-or-picture.js";
import { colours, freshContext, onRedraw } from "../pictures/canvas.js";
import { GraphPicture } from "../pictures/graph-picture.js";
import { MapPicture } from "../pictures/map-picture.js";
import { TreePicture } from "../pictures/tree-picture.js";
import { WalkPicture } from "../pictures/walk-picture.js";
import { showFault, Task } from "../task.js";
import { Camera } from "./camera.js";
import { Overview } from "./overview.js";

const PICTURES = { "and-or": AndOrPicture, map: MapPicture, graph: GraphPicture, tree: TreePicture, walk: WalkPicture };
const [PATIENCE, GLIDE] = [250, 220]; // milliseconds before the sign of loading, and for the move to the next step
const FRESH = 200; // milliseconds for which a frame will do in playback, where each picture needs a request of its own
const [ZOOM_STEP, PAN_STEP, CLICK_SLACK] = [1.4, 80, 4];

/** Says what is being loaded, if that takes long enough to notice. */
class LoadingSign {
  #timer = null;

  constructor(root) {
    this.sign = $(".loading", root);
  }

  get isWaiting() {
    return this.#timer !== null;
  }

  raise(text) {
    this.sign.textContent = text;
    this.#timer ??= setTimeout(() => this.sign.toggleAttribute("hidden", false), PATIENCE);
  }

  lower() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.sign.hidden = true;
  }
}

export class Stage {
  /** What the picture and its listeners last showed together: {step} or {move}. */
  shown = null;
  /** Its listeners. `onWant` gets a {step} or {move} that the viewer asked the stage for: by the overview, or again. */
  onFrame = () => {};
  onMove = () => {};
  onPick = () => {};
  onFault = () => {};
  onWant = ({ step, move }) => (move === undefined ? this.show(step) : this.showMove(move));

  #loading = new Task({ fault: (error) => this.#report(error) });
  #wanted = null;
  #loaded = null; // the frame and the picture's data for `shown`, and when they came
  #moves = null;
  #outline = null;
  #glide = null;
  #lastChange = 0;

  /**
   * `source` answers questions about the run. It waits for as many tries as it takes.
   * With `foresight`, a tree may keep room for the nodes of later steps.
   */
  static open(root, { source, foresight = false, ...listeners }) {
    const sign = new LoadingSign(root);
    const fault = (error, retry) => {
      sign.lower();
      showFault($(".fault", root), error, retry);
    };
    sign.raise("Loading the run…");
    return new Promise((opened) => {
      new Task({ fault }).latest(source.scene, (scene) =>
        opened(Object.assign(new Stage(root, source, { ...scene, foresight }), listeners)),
      );
    });
  }

  constructor(root, source, scene) {
    Object.assign(this, { root, source, scene, canvas: $("canvas", root), sign: new LoadingSign(root) });
    this.picture = new PICTURES[scene.picture](scene, source);
    this.camera = new Camera(this.canvas, this.picture);
    this.overview = new Overview($(".overview", root), this.picture, this.camera, {
      onLook: (point) => this.#look(() => this.camera.lookAt(point)),
      onStep: (step) => this.onWant({ step }),
    });
    $(".key", root).textContent = this.picture.key;
    this.#listenToButtons();
    this.#listenToPointer();
    onRedraw(this.canvas, () => this.#redraw());
  }

  /** The picture and the frame change together. Only while `playing` may the picture run ahead of a slow frame. */
  show(wantedStep, playing = false) {
    const step = Math.min(wantedStep, this.scene.steps);
    this.#wanted = { step, playing };
    if (this.shown?.step === step) return this.#keepShown();
    const mayRunAhead = playing && this.shown?.step !== undefined;
    const isAtHand = mayRunAhead && this.picture.holds(this.#loaded.data, step);
    if (isAtHand && this.sign.isWaiting) this.#paintStep(step, this.#loaded);
    this.sign.raise(`Loading step ${number(step)}…`);
    if (mayRunAhead && !isAtHand && performance.now() - this.#loaded.at < FRESH) {
      const paint = (data) => this.#paintStep(step, { ...this.#loaded, data });
      return this.#loading.next(() => this.picture.load(step), paint);
    }
    const ask = () => Promise.all([this.source.frame(step, this.picture.rowsNeeded), this.picture.load(step)]);
    this.#loading.next(ask, ([frame, data]) => this.#arrive(frame, data));
  }

  /** Shows the solution alone, after this many of its moves. */
  showMove(move) {
    this.#wanted = { move };
    if (this.shown?.move === move) return this.#keepShown();
    this.sign.raise("Loading the solution…");
    const ask = async () => this.#moves ?? (await this.source.solution()).map((item, i) => ({ ...item, move: i }));
    this.#loading.latest(ask, (moves) => {
      this.#moves = moves;
      this.shown = { move };
      this.#paintShown();
      this.onMove(moves, move, this);
    });
  }

  /** Tells the picture of the other runs' frames. In playback it is drawn again soon enough. */
  standBeside(frames) {
    if (!("framesBeside" in this.picture)) return;
    this.picture.framesBeside = frames;
    if (this.shown && !this.#wanted.playing && !this.#isGliding) this.#draw();
  }

  get #isGliding() {
    return this.#glide !== null && performance.now() - this.#glide.began < GLIDE;
  }

  #arrive(frame, data) {
    const { step, playing } = this.#wanted;
    const isAhead = playing && this.picture.step > frame.step && step >= this.picture.step;
    this.#loaded = { frame, data, at: performance.now() };
    this.shown = { step: frame.step };
    if (!isAhead) this.#paintShown();
    if (step !== frame.step) this.sign.raise(`Loading step ${number(step)}…`);
    this.onFrame(frame, this);
    if (this.scene.picture === "tree" && !this.scene.whole) this.#fetchOutline();
  }

  /** If it fails, the next step asks again. */
  #fetchOutline() {
    this.#outline ??= this.source.outline().then(
      (outline) => {
        this.overview.outline = outline;
        this.#draw();
      },
      () => {
        this.#outline = null;
      },
    );
  }

  #keepShown() {
    this.#loading.cancel();
    this.sign.lower();
    if (this.shown.step !== undefined && this.picture.step !== this.shown.step) this.#paintShown();
  }

  #report(error) {
    const wanted = this.#wanted;
    this.sign.lower();
    showFault($(".fault", this.root), error, () => this.onWant(wanted));
    if (!error) return;
    this.#loading.cancel();
    if (this.shown) this.#keepShown();
    this.onFault(error, this);
  }

  #paintShown() {
    const { step, move } = this.shown;
    if (move === undefined) return this.#paintStep(step, this.#loaded);
    this.picture.showMove(this.#moves, move);
    delete this.root.dataset.step;
    this.root.dataset.move = move;
    this.#moveOn(true);
  }

  #paintStep(step, { frame, data }) {
    const isNeighbour = this.picture.showsSearch && Math.abs(step - this.picture.step) === 1;
    this.picture.show(step, data, frame);
    delete this.root.dataset.move;
    this.root.dataset.step = step;
    this.#moveOn(isNeighbour);
  }

  /** Glides to the new view, unless the steps come too fast for that or the viewer wants no motion. */
  #moveOn(mayGlide) {
    const [now, from] = [performance.now(), this.camera.view];
    const isCalm =
      this.#lastChange && now - this.#lastChange > GLIDE && !matchMedia("(prefers-reduced-motion)").matches;
    this.#lastChange = now;
    this.picture.arrange(this.camera.room);
    this.camera.aim();
    this.#glide = mayGlide && isCalm ? { from, began: now } : null;
    this.#draw();
  }

  #redraw() {
    if (!this.shown) return;
    this.picture.arrange(this.camera.room);
    this.#look(() => this.camera.aim());
  }

  #look(change) {
    if (!this.shown) return;
    change();
    this.#glide = null;
    this.#draw();
  }

  #draw() {
    const [glide, colour] = [this.#glide, colours()];
    const elapsed = glide ? Math.min(1, (performance.now() - glide.began) / GLIDE) : 1;
    const progress = 1 - (1 - elapsed) ** 3;
    const view = { ...this.camera.view };
    for (const name of glide ? Object.keys(view) : []) view[name] += (1 - progress) * (glide.from[name] - view[name]);
    const [context, covered] = [freshContext(this.canvas), this.overview.place()];
    context.save();
    this.picture.draw(context, { ...view, ...this.camera.size, progress, covered }, colour);
    context.restore();
    if (covered) this.overview.draw(context, covered, colour);
    $("[data-view=follow]", this.root).ariaPressed = this.camera.following;
    if (elapsed < 1) requestAnimationFrame(() => glide === this.#glide && this.#draw());
  }

  #listenToButtons() {
    const { camera } = this;
    const look = (change) => () => this.#look(change);
    const views = {
      in: look(() => camera.zoom(ZOOM_STEP)),
      out: look(() => camera.zoom(1 / ZOOM_STEP)),
      fit: look(() => camera.fit()),
      follow: look(() => camera.follow()),
    };
    for (const button of all("[data-view]", this.root)) button.onclick = views[button.dataset.view];
    const pan = (across, down) => look(() => camera.pan(across * PAN_STEP, down * PAN_STEP));
    onKey({
      ...{ "+": views.in, "=": views.in, "-": views.out, 0: views.fit, v: views.follow },
      ...{ w: pan(0, 1), a: pan(1, 0), s: pan(0, -1), d: pan(-1, 0) },
    });
  }

  #listenToPointer() {
    const { canvas, camera } = this;
    let grip = null;
    // In another page's frame, the wheel and a swipe up or down are for scrolling that page.
    const isFramed = window.top !== window;
    canvas.classList.toggle("framed", isFramed);
    const wheel = (event) => {
      if (isFramed && !event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const factor = Math.exp(-Math.sign(event.deltaY) * Math.min(0.25, Math.abs(event.deltaY) / 200));
      this.#look(() => camera.zoom(factor, [event.offsetX, event.offsetY]));
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
    canvas.onpointerdown = (event) => {
      grip = { x: event.offsetX, y: event.offsetY, moved: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!grip) return;
      const [dx, dy] = [event.offsetX - grip.x, event.offsetY - grip.y];
      if (!grip.moved && Math.hypot(dx, dy) <= CLICK_SLACK) return;
      grip = { x: event.offsetX, y: event.offsetY, moved: true };
      this.#look(() => camera.pan(dx, dy));
    };
    canvas.onpointerup = (event) => {
      const isClick = grip && !grip.moved && this.shown;
      const state = isClick
        ? this.picture.stateAt(...camera.pointAt(event.offsetX, event.offsetY), camera.view.scale)
        : null;
      grip = null;
      if (state != null) this.onPick(state, this);
    };
    canvas.onpointercancel = () => {
      grip = null;
    };
  }
}
