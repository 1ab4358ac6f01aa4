// @ts-check
// Where the names, costs and figures of a graph stand, in one view of it. A bare label is nearer its own node than any
// other, or it is left out. A name that cannot be spared is never left out: it gets a box, which points to its node.
import { boxedSize, textWidth } from "./canvas.js";
import { around, crosses, gapTo, LabelRoom } from "./labels.js";

/** @typedef {[number, number]} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{width: number, height: number, covered: Box | null}} View */
/**
 * @typedef {object} Projected
 * @property {Point[]} at Each node's point on the canvas.
 * @property {number[]} places The nodes that are in view, or nearly.
 * @property {boolean} labelled There is room for more than the names that cannot be spared.
 * @property {number} radius
 */
/**
 * @typedef {object} Label
 * @property {"name" | "figure" | "cost" | "callout" | "signpost"} kind
 * @property {string[]} lines
 * @property {number} size
 * @property {Point} centre
 * @property {number} [place]
 */

const [NAME, SMALL_NAME, COST, FIGURE] = [16, 13, 14, 15]; // sizes of text
export const LEADING = 2; // pixels between two lines
const [NEARER, CLEARLY_NEARER] = [5, 9]; // pixels by which a label must be, and should be, nearer its own node
const CLOSE = 15; // pixels from a node's centre; a label that is further off must be twice as far from any other
const REACH = 70; // pixels beyond a label's own size within which another node could be its rival
const SHARES = [0.5, 0.58, 0.42, 0.66, 0.34, 0.74, 0.26]; // where along an arc its cost may stand
const CALLOUT_REACHES = [1, 1.7, 2.6, 3.6];
const WORTH_A_NODE = 150; // pixels that a box will move to be clear of one more node
const ARROWS = "→↘↓↙←↖↑↗";
const SLIDES = [0, 1, -1, 2, -2, 3, -3, 4, -4, 6, -6, 8, -8].map((count) => 24 * count); // pixels along an edge

export class GraphLabels {
  /** @type {Label[]} */
  placed = [];
  /** @type {Set<number>} */
  #named = new Set();
  #room;
  #projected;
  #strokesAt;

  /**
   * @param {View} view
   * @param {Projected} projected
   * @param {(place: number) => Point[][]} strokesAt The arcs that meet a node, each as its points.
   */
  constructor(view, projected, strokesAt) {
    const { at, places, labelled, radius } = projected;
    this.view = view;
    this.#room = new LabelRoom(view);
    this.#projected = projected;
    this.#strokesAt = strokesAt;
    for (const place of labelled ? places : []) this.#room.block(at[place], 2 * radius + 2, 2 * radius + 2);
  }

  /**
   * The other nodes that a label of this size could stand near.
   * @param {number} place
   * @param {number} width
   * @param {number} height
   */
  #neighbours(place, width, height) {
    const { at, places } = this.#projected;
    const [[x, y], across, down] = [at[place], width + REACH, height + REACH];
    const isNear = (/** @type {number} */ other) =>
      Math.abs(at[other][0] - x) < across && Math.abs(at[other][1] - y) < down;
    return places.filter((other) => other !== place && isNear(other)).map((other) => at[other]);
  }

  /**
   * The free spots beside a node that are nearer to it than to any other, each with how bad it is.
   * @param {number} place
   * @param {string[]} lines
   * @param {number} size
   */
  #spots(place, lines, size) {
    const own = this.#projected.at[place];
    const width = Math.max(...lines.map((text) => textWidth(text, size, 600))) + 4;
    const height = lines.length * (size + LEADING) + 1;
    const neighbours = this.#neighbours(place, width, height);
    const pieces = this.#strokesAt(place).flatMap((points) => points.slice(1).map((to, i) => [points[i], to]));
    const centres = around(own, this.#projected.radius + 4, width, height);
    return centres.flatMap((centre) => {
      if (!this.#room.isFree(centre, width, height)) return [];
      const gap = gapTo(own, centre, width, height);
      /** @param {number} lead */
      const hasRival = (lead) => neighbours.some((other) => gapTo(other, centre, width, height) < gap + lead);
      const isFar = gap > CLOSE;
      if (hasRival(isFar ? gap : NEARER)) return [];
      const leansAway = neighbours.some((other) => gapTo(other, centre, 0, 0) < gapTo(own, centre, 0, 0));
      const isCrossed = pieces.some(([from, to]) => crosses(from, to, centre, width, height));
      const drawback = (hasRival(CLEARLY_NEARER) ? 4 : 0) + (leansAway ? 3 : 0) + (isCrossed ? 2 : 0) + (isFar ? 3 : 0);
      return [{ lines, centre, width, height, drawback }];
    });
  }

  /**
   * Takes the best spot for any of the `forms` of a label, the earlier of equals. Returns whether there was one.
   * @param {number} place
   * @param {string[][]} forms
   * @param {number} size
   * @param {Label["kind"]} kind
   */
  #beside(place, forms, size, kind) {
    const [best] = forms.flatMap((lines) => this.#spots(place, lines, size)).sort((a, b) => a.drawback - b.drawback);
    if (!best) return false;
    this.#room.block(best.centre, best.width, best.height);
    this.placed.push({ kind, place, size, lines: best.lines, centre: best.centre });
    return true;
  }

  /**
   * A boxed name, near the first of its centres and clear of nodes. If none is free, it lies over other things.
   * @param {Omit<Label, "centre">} label
   * @param {(width: number, height: number) => Point[]} centresFor
   */
  #boxed(label, centresFor) {
    const { at, places, labelled } = this.#projected;
    const [width, height] = boxedSize(label.lines[0], label.size);
    /** @type {(value: number, side: number, room: number) => number} */
    const within = (value, side, room) => Math.max(side / 2 + 2, Math.min(room - side / 2 - 2, value));
    const centres = centresFor(width, height).map(
      ([x, y]) => /** @type {Point} */ ([within(x, width, this.view.width), within(y, height, this.view.height)]),
    );
    const crowd = (/** @type {Point} */ centre) =>
      labelled ? places.filter((place) => gapTo(at[place], centre, width, height) < 2 * CLOSE).length : 0;
    const drawback = (/** @type {Point} */ centre) => crowd(centre) + gapTo(centres[0], centre, 0, 0) / WORTH_A_NODE;
    this.placed.push({ ...label, centre: this.#room.take(centres, width, height, drawback) ?? centres[0] });
  }

  /**
   * At the edge of the view, on the way to a node beyond it.
   * @param {number} place
   * @param {string} text
   */
  #signpost(place, text) {
    const [x, y] = this.#projected.at[place];
    const [midX, midY] = [this.view.width / 2, this.view.height / 2];
    const arrow = ARROWS.at(Math.round((4 * Math.atan2(y - midY, x - midX)) / Math.PI));
    const [across, down] = [Math.abs(x - midX) / midX, Math.abs(y - midY) / midY];
    const [edgeX, edgeY] = [midX + (x - midX) / Math.max(across, down), midY + (y - midY) / Math.max(across, down)];
    this.#boxed({ kind: "signpost", place, size: SMALL_NAME, lines: [`${arrow} ${text}`] }, () =>
      SLIDES.map((slide) => (across > down ? [edgeX, edgeY + slide] : [edgeX + slide, edgeY])),
    );
  }

  /** @param {number} place */
  isInSight(place) {
    const [[x, y], { width, height, covered }] = [this.#projected.at[place], this.view];
    const holds = (/** @type {Box} */ box) =>
      x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
    return holds({ x: 0, y: 0, width, height }) && !(covered && holds(covered));
  }

  /** @param {number} place */
  isNamed(place) {
    return this.#named.has(place);
  }

  /**
   * If there is room, at least in small letters. `words` has the name, and perhaps its role, which may go on a second line.
   * @param {number} place
   * @param {string[]} words
   */
  name(place, words) {
    const forms = [[words.join(" ")], ...(words.length > 1 ? [words] : [])];
    if (this.isNamed(place) || !this.isInSight(place)) return;
    if ([NAME, SMALL_NAME].some((size) => this.#beside(place, forms, size, "name"))) this.#named.add(place);
  }

  /**
   * Whether or not there is room, and wherever the node is.
   * @param {number} place
   * @param {string[]} words
   */
  insistOn(place, words) {
    this.name(place, words);
    if (this.isNamed(place)) return;
    this.#named.add(place);
    const [{ at, radius }, text] = [this.#projected, words.join(" ")];
    if (!this.isInSight(place)) return this.#signpost(place, text);
    this.#boxed({ kind: "callout", place, size: NAME, lines: [text] }, (width, height) =>
      around(at[place], radius + 10, width, height, CALLOUT_REACHES),
    );
  }

  /**
   * @param {(share: number) => Point} course
   * @param {string} text
   */
  cost(course, text) {
    const centre = this.#room.take(SHARES.map(course), textWidth(text, COST) + 4, COST + 2);
    if (centre) this.placed.push({ kind: "cost", lines: [text], size: COST, centre });
  }

  /**
   * @param {number} place
   * @param {string} text
   */
  figure(place, text) {
    if (this.isInSight(place)) this.#beside(place, [[text]], FIGURE, "figure");
  }
}
