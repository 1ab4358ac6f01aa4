import { shownApart } from "../figures.js";
import { bytes } from "../page.js";
import { shadesOf } from "../player/sentences.js";
import { boxedSize, disc, line, textWidth, write, writeBoxed } from "./canvas.js";
import { around, LabelRoom } from "./labels.js";
import { CLOSED, DROPPED, OPEN, Places, UNSEEN } from "./places.js";

const WATER = [0, 158, 115];
const TINTS = 8; // shades of heavy ground
const [RINGED_FROM, NUMBERED_FROM] = [8, 22]; // pixels a cell
const FEW_GOALS = 50; // more, at full size, would hide the map
const CALLOUT = 16;

const channels = (hex) =>
  (hex.length === 4 ? [...hex.slice(1)].map((digit) => digit + digit) : hex.match(/\w\w/g)).map((pair) =>
    parseInt(pair, 16),
  );
const mixed = (from, to, share) => from.map((value, i) => Math.round(value + share * (to[i] - value)));
const pixel = (rgb) => new Uint32Array(Uint8Array.of(...rgb, 255).buffer)[0];

/** The colour of a cell, at 256 × its ground + what it shows. Ground is 0 for a wall, 1 for water, then the tints. */
function palette(colour) {
  const [wall, panel, accent, open, rule, heavy] = ["wall", "panel", "accent", "open", "rule", "heavy"].map((name) =>
    channels(colour[name]),
  );
  return Uint32Array.from({ length: 256 * (2 + TINTS) }, (_, i) => {
    const [ground, show] = [i >> 8, i & 255];
    const heaviness = Math.max(0, ground - 2) / (TINTS - 1);
    if (show === UNSEEN)
      return pixel([wall, mixed(panel, WATER, 0.3)][ground] ?? mixed(panel, heavy, 0.75 * heaviness));
    if (show === OPEN) return pixel(open);
    const searched = show === DROPPED ? rule : mixed(accent, panel, 0.2 + (0.55 * (show - CLOSED)) / 255);
    return pixel(mixed(searched, heavy, 0.45 * heaviness));
  });
}

export class MapPicture extends Places {
  rowsNeeded = 24;
  #painted = null;

  constructor(scene, source) {
    super(scene, source);
    const { width, height, levels = [1] } = scene;
    this.count = width * height;
    this.bounds = { x: 0, y: 0, width, height };
    this.heaviness = scene.heaviness && bytes(scene.heaviness);
    const [least, most] = [levels[0], levels.at(-1)];
    const tints = levels.map((cost) => Math.ceil(((TINTS - 1) * (cost - least)) / (most - least || 1)));
    this.ground = bytes(scene.terrain).map((kind, cell) => [0, 2 + tints[this.heaviness?.[cell] ?? 0], 1][kind]);
    this.image = new ImageData(width, height);
    this.layer = new OffscreenCanvas(width, height);
    const show = shownApart(levels);
    this.costs = levels.map(show);
    const costs = most > least ? `${show(least)} to ${show(most)}, more where it is browner` : show(least);
    const { blue, amber } = shadesOf(scene);
    const earlier = scene.edges_in_view ? "Thin: earlier ones. " : "";
    const lines = scene.long_edge ? `Dashed: this step's ${scene.long_edge}s onto Open. ${earlier}Thick` : "Line";
    this.key = `Blue: ${blue}, stronger if earlier. Amber: ${amber}. ${lines}: the current path.${this.heaviness ? ` A cell costs ${costs}.` : ""}`;
  }

  readableScale(fitting) {
    return fitting;
  }

  pointOf(cell) {
    return [(cell % this.scene.width) + 0.5, Math.floor(cell / this.scene.width) + 0.5];
  }

  #paint(colour) {
    if (this.#painted?.paper !== colour.paper) this.palette = palette(colour);
    else if (this.#painted.step === this.step) return;
    this.#painted = { paper: colour.paper, step: this.step };
    const pixels = new Uint32Array(this.image.data.buffer);
    const { shows, ground, palette: shades } = this;
    for (let i = 0; i < pixels.length; i++) pixels[i] = shades[(ground[i] << 8) | shows[i]];
    this.layer.getContext("2d").putImageData(this.image, 0, 0);
  }

  #drawLayer(context, left, top, scale, colour) {
    this.#paint(colour);
    context.imageSmoothingEnabled = scale < 2;
    context.drawImage(this.layer, left, top, scale * this.scene.width, scale * this.scene.height);
  }

  *#cellsInView({ scale, left, top, width, height }) {
    const span = (from, length, most) => [
      Math.max(0, Math.floor(-from / scale)),
      Math.min(most, (length - from) / scale),
    ];
    const [[west, east], [north, south]] = [span(left, width, this.scene.width), span(top, height, this.scene.height)];
    for (let y = north; y < south; y++) for (let x = west; x < east; x++) yield y * this.scene.width + x;
  }

  /**
   * The start, the goals, and a callout beside the cell in hand. Returns the room that they leave.
   * If the start or the first goal has no room for its letter, it gets a callout too.
   */
  #placeLabels(view, centre) {
    const room = new LabelRoom(view);
    const radius = Math.max(10, view.scale * 0.45);
    const { start, goals } = this.scene;
    const goalRadius = goals.length > FEW_GOALS ? Math.max(1.5, view.scale * 0.45) : radius;
    const marks = [
      { at: centre(start), text: "S", radius },
      ...goals.map((goal) => ({ at: centre(goal), text: "G", radius: goalRadius })),
    ];
    for (const mark of marks)
      mark.lettered = mark.radius === radius && room.take([mark.at], 1.4 * radius, 1.4 * radius);
    const inHand = { at: centre(this.current), text: this.#stateOf(...this.pointOf(this.current)), isInHand: true };
    const callouts = [inHand, ...marks.slice(0, 2).filter((mark) => !mark.lettered)].map((named) => {
      const size = boxedSize(named.text, CALLOUT);
      return { ...named, centre: room.take(around(named.at, radius + 6, ...size, [1, 1.7, 2.6]), ...size) };
    });
    return { room, marks, callouts: callouts.filter((callout) => callout.centre) };
  }

  #drawCells(context, view, centre, room, colour) {
    const numbered = this.scene.exact_levels && view.scale >= NUMBERED_FROM;
    Object.assign(context, { strokeStyle: "#1d2430", lineWidth: 1.5 });
    for (const cell of view.scale < RINGED_FROM ? [] : this.#cellsInView(view)) {
      const isOpen = this.shows[cell] === OPEN;
      if (isOpen) {
        disc(context, centre(cell), view.scale * (numbered ? 0.42 : 0.2));
        context.stroke();
      }
      if (!numbered || !this.ground[cell]) continue;
      const [cost, size] = [this.costs[this.heaviness[cell]], Math.min(18, view.scale * 0.55)];
      const width = textWidth(cost, size);
      if (width < view.scale && room.isFree(centre(cell), width, size))
        write(context, cost, ...centre(cell), size, isOpen ? "#1d2430" : colour.ink);
    }
  }

  draw(context, view, colour) {
    const { scale, left, top } = view;
    const centre = (cell) => {
      const [x, y] = this.pointOf(cell);
      return [left + scale * x, top + scale * y];
    };
    this.#drawLayer(context, left, top, scale, colour);
    const [route, thickness] = [this.route.map(centre), Math.max(2, Math.min(5, scale / 5))];
    for (const { ends, isNew } of this.lines()) {
      if (isNew) line(context, ends.map(centre), colour.ink, 2, [5, 5]);
      else line(context, ends.map(centre), colour.accent, Math.max(0.6, Math.min(1.5, scale / 16)));
    }
    line(context, route, colour.paper, thickness + 2.5);
    line(context, route, colour.warm, thickness);
    const { room, marks, callouts } = this.#placeLabels(view, centre);
    this.#drawCells(context, view, centre, room, colour);
    for (const { at, radius } of marks) {
      disc(context, at, radius);
      context.fillStyle = radius < marks[0].radius ? colour.warm : colour.ink; // a dot of ink would pass for a wall
      context.fill();
    }
    for (const { at, text, radius } of marks.filter((mark) => mark.lettered))
      write(context, text, at[0], at[1] + 1, radius * 1.3, colour.paper, 700);
    Object.assign(context, { strokeStyle: colour.warm, lineWidth: 3 });
    disc(context, centre(this.current), Math.max(6, scale * 0.5));
    context.stroke();
    for (const { text, centre: at, isInHand } of callouts)
      writeBoxed(context, text, at, CALLOUT, isInHand ? colour.warm : colour.ink, colour);
  }

  sketch(context, { left, top, across }, colour) {
    this.#drawLayer(context, left, top, across, colour);
  }

  /** A click that misses an open cell by a pixel or two still counts. */
  stateAt(x, y, scale) {
    const nearby = [0, -2, 2].flatMap((dx) => [0, -2, 2].map((dy) => this.#stateOf(x + dx / scale, y + dy / scale)));
    return nearby.find(Boolean);
  }

  #stateOf(x, y) {
    const [column, row] = [Math.floor(x), Math.floor(y)];
    const inside = x >= 0 && y >= 0 && x < this.scene.width && y < this.scene.height;
    return inside && this.ground[row * this.scene.width + column] ? `${column},${row}` : null;
  }
}
