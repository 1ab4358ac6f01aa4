// @ts-check
// A small grid to paint on.
/** @import { Fields } from "./answers.js" */
import { colours, freshContext, onRedraw, write } from "../../../viewer/static/pictures/canvas.js";
import { lines } from "./values.js";

/**
 * Three of the Grid tab's fields. `text` has a line for each row, with "#" for a wall and a digit for a cell's cost.
 * `start` and `goal` have a line "x,y" for each cell, or whatever has been typed so far.
 * @typedef {{text: string, start: string, goal: string}} Painting
 */
/** @typedef {[x: number, y: number]} Cell */
/** @typedef {"start" | "goal"} End */

const [WALL, OPEN] = ["#", "1"];
const DEAREST = 9;
const MARKS = { start: "S", goal: "G" };
/** @type {End[]} */
const ENDS = ["start", "goal"];

/** @type {(line: string) => Cell | null} */
function cellOf(line) {
  const numbers = line.match(/-?\d+/g)?.map(Number);
  return numbers?.length === 2 ? [numbers[0], numbers[1]] : null;
}

/** @type {(painting: Painting, end: End, cell: Cell) => number} The line of that end which names the cell, or -1. */
const placeOf = (painting, end, cell) => lines(painting[end]).findIndex((line) => `${cellOf(line)}` === `${cell}`);
/** @type {(painting: Painting, cell: Cell) => End | undefined} */
const markAt = (painting, cell) => ENDS.find((end) => placeOf(painting, end, cell) >= 0);
/** @type {(painting: Painting, cell: Cell) => string | undefined} */
const paintAt = (painting, [x, y]) => lines(painting.text)[y]?.[x];

/**
 * The cells from one to another, each sharing a side with the last, so that no move can slip between them.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Generator<Cell>}
 */
function* cellsBetween([x, y], [toX, toY]) {
  const [across, down] = [Math.abs(toX - x), Math.abs(toY - y)];
  let [i, j] = [0, 0];
  yield [x, y];
  while (i < across || j < down) {
    if ((i + 0.5) * down < (j + 0.5) * across) i++;
    else j++;
    yield [x + i * Math.sign(toX - x), y + j * Math.sign(toY - y)];
  }
}

/**
 * The start and the goals stay off walls. Of several goals, the one on the line `held` moves.
 * @type {(painting: Painting, end: End, held: number, cell: Cell) => Painting}
 */
function moved(painting, end, held, cell) {
  if ((paintAt(painting, cell) ?? WALL) === WALL) return painting;
  const cells = lines(painting[end]);
  cells[held] = cell.join(",");
  return { ...painting, [end]: cells.join("\n") };
}

/** @type {(painting: Painting, paint: string, cells: Iterable<Cell>) => Painting} */
function painted(painting, paint, cells) {
  const rows = lines(painting.text).map((row) => [...row]);
  for (const [x, y] of cells) {
    if (rows[y]?.[x] && !(paint === WALL && markAt(painting, [x, y]))) rows[y][x] = paint;
  }
  return { ...painting, text: rows.map((row) => row.join("")).join("\n") };
}

export class Painter {
  #canvas;
  #onChange;
  /** @type {Painting} */
  #painting = { text: OPEN, start: "", goal: "" };
  /** @type {Painting[]} */
  #earlier = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => string} brush It gives "start", "goal", "#" or a digit.
   * @param {(painting: Painting) => void} onChange It is given each new painting, and is to `show` it.
   */
  constructor(canvas, brush, onChange) {
    this.#canvas = canvas;
    this.#onChange = onChange;
    canvas.onpointerdown = (event) => event.button === 0 && this.#beginStroke(event, brush());
    canvas.onlostpointercapture = () => {
      canvas.onpointermove = null;
    };
    onRedraw(canvas, () => this.#draw());
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  /** @param {Fields} fields */
  show({ text, start = "", goal = "" }) {
    this.#painting = { text, start, goal };
    const shape = this.#width / lines(text).length;
    Object.assign(this.#canvas.style, { aspectRatio: shape, maxWidth: `${70 * shape}vh` });
    this.#draw();
  }

  undo() {
    const painting = this.#earlier.pop();
    if (painting) this.#onChange(painting);
  }

  clear() {
    this.#earlier.push(this.#painting);
    this.#onChange({ ...this.#painting, text: this.#painting.text.replaceAll(/./g, OPEN) });
  }

  get #width() {
    return lines(this.#painting.text)[0].length;
  }

  /**
   * @param {PointerEvent} event
   * @returns {Cell}
   */
  #cellAt({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const side = box.width / this.#width;
    return [Math.floor((clientX - box.left) / side), Math.floor((clientY - box.top) / side)];
  }

  /**
   * @param {PointerEvent} event
   * @param {string} brush
   */
  #beginStroke(event, brush) {
    const before = this.#painting;
    let last = this.#cellAt(event);
    const end = markAt(before, last) ?? ENDS.find((one) => one === brush);
    const held = end ? Math.max(0, placeOf(before, end, last)) : 0;
    const paint = paintAt(before, last) === brush ? OPEN : brush;
    /** @param {PointerEvent} move */
    const extend = (move) => {
      const [now, cell] = [this.#painting, this.#cellAt(move)];
      const next = end ? moved(now, end, held, cell) : painted(now, paint, cellsBetween(last, cell));
      last = cell;
      if (JSON.stringify(next) === JSON.stringify(now)) return;
      if (this.#earlier.at(-1) !== before) this.#earlier.push(before);
      this.#onChange(next);
    };
    this.#canvas.setPointerCapture(event.pointerId);
    this.#canvas.onpointermove = extend;
    extend(event);
  }

  #draw() {
    if (!this.#canvas.clientWidth) return;
    const [context, colour, side] = [freshContext(this.#canvas), colours(), this.#canvas.clientWidth / this.#width];
    /** @type {(cell: Cell, style: string, opacity?: number) => void} */
    const fill = ([x, y], style, opacity = 1) => {
      Object.assign(context, { fillStyle: style, globalAlpha: opacity });
      context.fillRect(x * side + 0.5, y * side + 0.5, side - 1, side - 1);
      context.globalAlpha = 1;
    };
    /** @type {(cell: Cell, text: string, ink: string, weight: number) => void} */
    const label = ([x, y], text, ink, weight) =>
      write(context, text, (x + 0.5) * side, (y + 0.55) * side, side * 0.65, ink, weight);
    for (const [y, row] of lines(this.#painting.text).entries()) {
      for (const [x, paint] of [...row].entries()) {
        fill([x, y], paint === WALL ? colour.wall : colour.panel);
        if (paint === WALL || paint === OPEN) continue;
        fill([x, y], colour.heavy, (0.7 * Number(paint)) / DEAREST);
        label([x, y], paint, colour.ink, 400);
      }
    }
    for (const end of ENDS) {
      for (const cell of lines(this.#painting[end]).map(cellOf)) {
        if (!cell) continue;
        fill(cell, colour.accent);
        label(cell, MARKS[end], colour.paper, 700);
      }
    }
  }
}
