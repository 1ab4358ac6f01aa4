// The whole picture, small, in a corner. A click in it moves the view there.
// A tree that is too large to hold is shown by a sample of its steps, and a click goes to the nearest of those.
import { disc } from "../pictures/canvas.js";
import { overlap } from "../pictures/labels.js";

const MARGIN = 5;
const [INSET, CLEARANCE] = [6, 24]; // pixels from the canvas's edges, and from what it should not cover

export class Overview {
  /** The sample of a large tree, once it has come. */
  outline = null;
  #corner = 0;
  #isHeld = false;

  constructor(root, picture, camera, { onLook, onStep }) {
    Object.assign(this, { root, picture, camera });
    const point = (event) => {
      if (!event.buttons) return;
      root.setPointerCapture(event.pointerId);
      const { across, down, left, top } = this.#projection();
      if (this.#isSampled) onStep(this.#nearestStep(event.offsetX, event.offsetY));
      else onLook([(event.offsetX - left) / across, (event.offsetY - top) / down]);
    };
    root.onpointerdown = point;
    root.onpointermove = point;
    root.onpointerenter = root.onpointerleave = ({ type }) => {
      this.#isHeld = type === "pointerenter";
    };
  }

  get #isSampled() {
    return Boolean(this.outline && this.picture.showsSearch);
  }

  /** A map or a graph keeps its shape. A tree is stretched to fill the room. */
  #projection() {
    const bounds = this.#isSampled ? { x: 0, y: 0, width: 1, height: this.outline.deepest || 1 } : this.picture.bounds;
    const [width, height] = [this.root.offsetWidth, this.root.offsetHeight];
    const stretched = [(width - 2 * MARGIN) / bounds.width, (height - 2 * MARGIN) / bounds.height];
    const [across, down] = this.picture.steady ? stretched.map(() => Math.min(...stretched)) : stretched;
    const left = width / 2 - across * (bounds.x + bounds.width / 2);
    const top = height / 2 - down * (bounds.y + bounds.height / 2);
    return { across, down, left, top, at: (x, y) => [left + across * x, top + down * y] };
  }

  #nearestStep(x, y) {
    const [{ steps, across, depth }, { at }] = [this.outline, this.#projection()];
    const distances = steps.map((_, i) => at(across[i], depth[i])).map(([u, v]) => Math.hypot(u - x, v - y));
    return steps[distances.indexOf(Math.min(...distances))];
  }

  #drawSample(context, { at }, colour) {
    const { steps, across, depth } = this.outline;
    const reached = steps.findLastIndex((step) => step <= this.picture.step) + 1;
    for (const [shade, from, to] of [
      [colour.rule, reached, steps.length],
      [colour.accent, 0, reached],
    ]) {
      context.fillStyle = shade;
      for (let i = from; i < to; i++) context.fillRect(...at(across[i], depth[i]), 1.5, 1.5);
    }
    const spot = this.picture.current?.spot;
    if (!spot) return;
    disc(context, at(...spot), 4);
    context.fillStyle = colour.warm;
    context.fill();
  }

  /** The boxes that it could take. */
  get #corners() {
    const [{ offsetWidth: width, offsetHeight: height }, canvas] = [this.root, this.camera.size];
    const [xs, ys] = [canvas.width - width, canvas.height - height].map((spare) => [INSET, spare - INSET]);
    return ys.flatMap((y) => xs.map((x) => ({ x, y, width, height })));
  }

  /**
   * Moves to the corner that hides the fewest of the picture's `essentials`, and never the first of them, which is the
   * node in hand. It stays where it is if that is as good, and while the pointer is on it.
   */
  #chooseCorner() {
    const { scale, left, top } = this.camera.view;
    const [inHand, ...others] = (this.picture.essentials ?? this.picture.focus).map(({ x, y, width, height }) => ({
      x: left + scale * x - CLEARANCE,
      y: top + scale * y - CLEARANCE,
      width: scale * width + 2 * CLEARANCE,
      height: scale * height + 2 * CLEARANCE,
    }));
    const corners = this.#corners;
    if (this.#isHeld) return corners[this.#corner];
    const hidden = corners.map((corner) =>
      inHand && overlap(corner, inHand) ? Infinity : others.filter((box) => overlap(corner, box)).length,
    );
    const fewest = Math.min(...hidden);
    if (hidden[this.#corner] > fewest) this.#corner = hidden.indexOf(fewest);
    return fewest < Infinity ? corners[this.#corner] : null;
  }

  /** Shows or hides itself, and returns the box of the stage's canvas that it covers, if any. */
  place() {
    const isChain = !this.picture.steady && !this.picture.showsSearch;
    this.root.hidden = isChain || (!this.#isSampled && this.camera.seesAll);
    const box = this.root.hidden ? null : this.#chooseCorner();
    if (box) this.root.style.translate = `${box.x}px ${box.y}px`;
    else this.root.hidden = true;
    return box;
  }

  draw(context, { x, y, width, height }, colour) {
    const projection = this.#projection();
    context.save();
    context.translate(x, y);
    context.beginPath();
    context.roundRect(0, 0, width, height, 6);
    context.fillStyle = colour.paper;
    context.fill();
    context.clip();
    if (this.#isSampled) this.#drawSample(context, projection, colour);
    else this.#drawWhole(context, projection, colour);
    context.restore();
  }

  #drawWhole(context, projection, colour) {
    this.picture.sketch(context, projection, colour);
    const { x, y, width, height } = this.camera.seen;
    Object.assign(context, { strokeStyle: colour.ink, lineWidth: 1.5 });
    context.strokeRect(...projection.at(x, y), width * projection.across, height * projection.down);
  }
}
