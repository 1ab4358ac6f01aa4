// A small grid to paint on. A painting is {rows, start, goal}: a row has "#" for a wall, and a digit for a cell's cost.
// The goal is "x,y", or a list of such.
import { colours, freshContext, onRedraw, write } from "../../../viewer/static/pictures/canvas.js";

const [WALL, OPEN] = ["#", "1"];
const DEAREST = 9;
const MARKS = { start: "S", goal: "G" };

const cellOf = (text) => text.match(/-?\d+/g)?.map(Number) ?? [];
const cellsOf = (painting, end) => [painting[end] ?? []].flat().map(cellOf);
const placeOf = (painting, end, cell) => cellsOf(painting, end).map(String).indexOf(String(cell));
const markAt = (painting, cell) => Object.keys(MARKS).find((end) => placeOf(painting, end, cell) >= 0);

/** The cells from one to another, each sharing a side with the last, so that no move can slip between them. */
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

export class Painter {
  #canvas;
  #onChange;
  #painting = null;
  #earlier = [];

  /** `brush()` gives "start", "goal", "#" or a digit. `onChange` is given each new painting, and is to `show` it. */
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

  show({ rows, start, goal }) {
    this.#painting = { rows, start, goal };
    const shape = rows[0].length / rows.length;
    Object.assign(this.#canvas.style, { aspectRatio: shape, maxWidth: `${70 * shape}vh` });
    this.#draw();
  }

  undo() {
    if (this.canUndo) this.#onChange(this.#earlier.pop());
  }

  clear() {
    this.#earlier.push(this.#painting);
    this.#onChange({ ...this.#painting, rows: this.#painting.rows.map((row) => OPEN.repeat(row.length)) });
  }

  #cellAt({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const side = box.width / this.#painting.rows[0].length;
    return [Math.floor((clientX - box.left) / side), Math.floor((clientY - box.top) / side)];
  }

  #beginStroke(event, brush) {
    const before = this.#painting;
    let last = this.#cellAt(event);
    const tool = markAt(before, last) ?? (before.rows[last[1]]?.[last[0]] === brush ? OPEN : brush);
    const held = Math.max(0, placeOf(before, tool, last));
    const extend = (move) => {
      const cell = this.#cellAt(move);
      const painting = tool in MARKS ? this.#moved(tool, held, cell) : this.#painted(tool, cellsBetween(last, cell));
      last = cell;
      if (JSON.stringify(painting) === JSON.stringify(this.#painting)) return;
      if (this.#earlier.at(-1) !== before) this.#earlier.push(before);
      this.#onChange(painting);
    };
    this.#canvas.setPointerCapture(event.pointerId);
    this.#canvas.onpointermove = extend;
    extend(event);
  }

  /** The start and the goals stay off walls. Of several goals, the one at the place `held` moves. */
  #moved(end, held, [x, y]) {
    if ((this.#painting.rows[y]?.[x] ?? WALL) === WALL) return this.#painting;
    const cells = [this.#painting[end] ?? []].flat();
    cells[held] = `${x},${y}`;
    return { ...this.#painting, [end]: cells.length > 1 ? cells : cells[0] };
  }

  #painted(paint, cells) {
    const rows = this.#painting.rows.map((row) => [...row]);
    for (const [x, y] of cells) {
      if (rows[y]?.[x] && !(paint === WALL && markAt(this.#painting, [x, y]))) rows[y][x] = paint;
    }
    return { ...this.#painting, rows: rows.map((row) => row.join("")) };
  }

  #draw() {
    if (!this.#painting || !this.#canvas.clientWidth) return;
    const { rows } = this.#painting;
    const [context, colour, side] = [freshContext(this.#canvas), colours(), this.#canvas.clientWidth / rows[0].length];
    const fill = (x, y, style, opacity = 1) => {
      Object.assign(context, { fillStyle: style, globalAlpha: opacity });
      context.fillRect(x * side + 0.5, y * side + 0.5, side - 1, side - 1);
      context.globalAlpha = 1;
    };
    const label = (x, y, text, ink, weight) =>
      write(context, text, (x + 0.5) * side, (y + 0.55) * side, side * 0.65, ink, weight);
    for (const [y, row] of rows.entries()) {
      for (const [x, cell] of [...row].entries()) {
        fill(x, y, cell === WALL ? colour.wall : colour.panel);
        if (cell === WALL || cell === OPEN) continue;
        fill(x, y, colour.heavy, (0.7 * cell) / DEAREST);
        label(x, y, cell, colour.ink, 400);
      }
    }
    for (const [end, mark] of Object.entries(MARKS)) {
      for (const [x, y] of cellsOf(this.#painting, end)) {
        fill(x, y, colour.accent);
        label(x, y, mark, colour.paper, 700);
      }
    }
  }
}
