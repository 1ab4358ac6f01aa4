// The whole picture, small, in a corner. A click in it moves the view there.
// A tree that is too large to hold is shown by a sample of its steps, and a click goes to the nearest of those.
import { disc } from "../pictures/canvas.js";

const MARGIN = 5;

export class Overview {
  /** The sample of a large tree, once it has come. */
  outline = null;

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

  /** Shows or hides itself, and returns the box of the stage's canvas that it covers, if any. */
  place() {
    const isChain = !this.picture.steady && !this.picture.showsSearch;
    this.root.hidden = isChain || (!this.#isSampled && this.camera.seesAll);
    if (this.root.hidden) return null;
    const { offsetLeft: x, offsetTop: y, offsetWidth: width, offsetHeight: height } = this.root;
    return { x, y, width, height };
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
