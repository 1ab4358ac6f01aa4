// Which part of a picture a canvas shows. The picture's point (x, y) is drawn at (left + scale × x, top + scale × y).

const MARGIN = 14;
const MIDDLE = 0.5; // the share of the canvas within which a steady picture lets its focus wander
const [SMALLEST, LARGEST] = [1e-5, 1e5]; // scales, as multiples of the one that shows everything

const centreOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

export class Camera {
  view = { scale: 1, left: 0, top: 0 };
  following = true;
  #chosenScale = null;

  constructor(canvas, picture) {
    Object.assign(this, { canvas, picture });
  }

  get size() {
    return { width: this.canvas.clientWidth, height: this.canvas.clientHeight };
  }

  /** The canvas, less the margin that the picture needs for its labels. */
  get room() {
    const [across, down] = this.picture.margins ?? [MARGIN, MARGIN];
    const { width, height } = this.size;
    return { width: Math.max(40, width - 2 * across), height: Math.max(40, height - 2 * down) };
  }

  /** What is in view, in the picture's units. */
  get seen() {
    const { scale, left, top } = this.view;
    const { width, height } = this.size;
    return { x: -left / scale, y: -top / scale, width: width / scale, height: height / scale };
  }

  get seesAll() {
    const [seen, all] = [this.seen, this.picture.bounds];
    const covers = (at, side) => seen[at] <= all[at] && all[at] + all[side] <= seen[at] + seen[side];
    return covers("x", "width") && covers("y", "height");
  }

  #scaleFor({ width, height }) {
    const { room } = this;
    return Math.min(room.width / width, room.height / height);
  }

  #centre([x, y], scale = this.view.scale) {
    const { width, height } = this.size;
    this.view = { scale, left: width / 2 - scale * x, top: height / 2 - scale * y };
  }

  #isInMiddle(box) {
    const [[x, y], [midX, midY]] = [centreOf(box), centreOf(this.seen)];
    return Math.abs(x - midX) < (MIDDLE * this.seen.width) / 2 && Math.abs(y - midY) < (MIDDLE * this.seen.height) / 2;
  }

  /** A wide picture is not left half out of view to centre its right edge. On the left, the overview needs the room. */
  #viewpoint(box, scale) {
    const [[x, y], { bounds, steady }, across] = [centreOf(box), this.picture, this.room.width / scale];
    return [!steady && bounds.width > across ? Math.min(x, bounds.x + bounds.width - across / 2) : x, y];
  }

  /** While following: shows everything if that can be read, and otherwise the most of the picture's focus that fits. */
  aim() {
    if (!this.following) return;
    const { bounds, focus, steady } = this.picture;
    const fitting = this.#scaleFor(bounds);
    const scale = this.#chosenScale ?? this.picture.readableScale(fitting);
    const box = focus.find((candidate) => this.#scaleFor(candidate) >= scale) ?? focus.at(-1);
    if (scale <= fitting || !box) this.#centre(centreOf(bounds), scale);
    else if (!(steady && scale === this.view.scale && this.#isInMiddle(box)))
      this.#centre(this.#viewpoint(box, scale), scale);
  }

  follow() {
    this.following = true;
    this.#chosenScale = null;
    this.aim();
  }

  fit() {
    this.following = false;
    const fitting = this.#scaleFor(this.picture.bounds);
    this.#centre(centreOf(this.picture.bounds), Math.min(fitting, this.picture.readableScale(fitting)));
  }

  /** About the middle, it goes on following at the new size. About a point, the viewer is looking there instead. */
  zoom(factor, point) {
    const { scale, left, top } = this.view;
    const [x, y] = point ?? [this.size.width / 2, this.size.height / 2];
    const fitting = this.#scaleFor(this.picture.bounds);
    this.#chosenScale = Math.max(SMALLEST * fitting, Math.min(LARGEST * fitting, scale * factor));
    const by = this.#chosenScale / scale;
    this.view = { scale: this.#chosenScale, left: x - (x - left) * by, top: y - (y - top) * by };
    this.following &&= !point;
  }

  pan(dx, dy) {
    this.following = false;
    this.view = { ...this.view, left: this.view.left + dx, top: this.view.top + dy };
  }

  lookAt(point) {
    this.following = false;
    this.#centre(point);
  }

  pointAt(x, y) {
    const { scale, left, top } = this.view;
    return [(x - left) / scale, (y - top) / scale];
  }
}
