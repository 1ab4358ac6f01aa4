// What a node of a tree says, how much room that takes, and how it is drawn.
import { shownApart } from "../figures.js";
import { number, real, shortened } from "../page.js";
import { claim, cutName, LONGEST } from "../player/sentences.js";
import { line, textWidth, write } from "./canvas.js";

/** Every text in a box has this size. */
export const TEXT = 14;
const [LINE, PADDING] = [17, 5];
const CORNERS = { max: 1, min: 16 };

const cellOf = (board) => (board.length > 4 ? 17 : 20);

export class Boxes {
  #widths = new Map();

  constructor(scene) {
    this.scene = scene;
  }

  #width(text) {
    if (!this.#widths.has(text)) this.#widths.set(text, textWidth(text, TEXT, 700));
    return this.#widths.get(text);
  }

  /** A leaf of a written-out tree is named by the move above it, which keeps the widest row short. */
  #isBareLeaf({ is_goal, above }) {
    return this.scene.written_out && is_goal && above;
  }

  /** A board goes by its number, and so does a text that is cut, since many may begin alike. */
  #name(box) {
    if (box.board && box.move !== undefined) return box.move ? `move ${box.move}` : "start";
    if (box.board) return `S${box.node}`;
    if (this.#isBareLeaf(box)) return "";
    if (box.change) return `S${box.node} ${shortened(box.change, 2 * LONGEST)}`;
    const isCut = box.state.length > LONGEST && box.node >= 0 && !this.scene.written_out;
    return (isCut ? `S${box.node} ` : "") + (shortened(box.state, LONGEST) || "(empty)");
  }

  #claim(event, show) {
    const cut = event.cutoff && (this.scene.wins_only ? " ✂" : ` ✂${cutName(event.cutoff)}`);
    return claim(this.scene, event, show) + (cut ?? "");
  }

  /** The figures that explain a node's turn. A move of a solution has none, nor has a game. */
  #figures({ g, h, move }) {
    const { figures, weight, game } = this.scene;
    if (game || !figures || move !== undefined) return [];
    if (figures !== "f" || h == null) return [figures === "h" ? h : g];
    return [g, h, weight ? real(g) + weight * real(h) : g];
  }

  #costs(box, show) {
    const [first = "", h, f] = this.#figures(box).map(show);
    const { weight } = this.scene;
    return h ? `${first}+${weight === 1 ? "" : `${number(weight)}×`}${h}=${f}` : first;
  }

  /** A leaf of a written-out tree shows its value before it is read. */
  #unreadValue(box) {
    return this.scene.written_out && box.is_goal ? (box.events[0]?.value ?? box.h) : null;
  }

  #edgeLabel(box, show) {
    const saysMore = this.#isBareLeaf(box) || (this.scene.names_moves && box.action !== box.state);
    const move = saysMore ? shortened(box.action ?? "", box.change ? LONGEST : 14) : "";
    return typeof box.probability === "number" ? `${move} p=${show(box.probability)}`.trim() : move;
  }

  /** Gives each box its texts, and each event its `words`. Returns the widest that an event of a game could have. */
  #spell(boxes) {
    const values = boxes.flatMap((box) => [this.#unreadValue(box), ...box.events.map(({ value }) => value)]);
    const show = shownApart([...values, ...boxes.flatMap((box) => this.#figures(box))]);
    const showChance = shownApart(boxes.map((box) => box.probability));
    const possible = boxes.flatMap((box) => box.events.map(({ words }) => words));
    for (const box of boxes) {
      const value = this.#unreadValue(box);
      const figures = value == null ? this.#costs(box, show) : show(value);
      Object.assign(box, { name: this.#name(box), edgeLabel: this.#edgeLabel(box, showChance), figures });
      for (const event of box.events) event.words ??= this.#claim(event, show);
    }
    const bound = this.scene.prunes ? { kind: "lower", cutoff: "alpha" } : {};
    for (const value of this.scene.folds ? [] : new Set(values))
      if (value != null) possible.push(this.#claim({ ...bound, value }, show));
    const wider = (a, b) => (this.#width(b) > this.#width(a) ? b : a);
    return possible.filter(Boolean).reduce(wider, "");
  }

  /**
   * Gives each box its `width` and its `slot`, which has room for the label above it. Returns the height.
   * Every box has room for whatever could become of it, so that its width does not tell what will.
   */
  measure(boxes) {
    const widestClaim = this.#spell(boxes);
    const lastStep = this.scene.game ? 0 : boxes.reduce((last, box) => Math.max(last, box.step ?? 0), 0);
    let height = 0;
    for (const box of boxes) {
      const last = [box.figures, this.scene.written_out && box.is_goal ? "" : widestClaim];
      const heading = lastStep ? `${box.name} #${lastStep}` : box.name;
      const { board } = box;
      if (board) box.cell = Math.max(cellOf(board), ...board.flat().map((cell) => this.#width(cell) + 2));
      const boardWidth = board ? Math.max(...board.map((row) => row.length)) * box.cell : 0;
      const inner = Math.max(boardWidth, ...[heading, ...last].map((text) => this.#width(text)));
      box.width = Math.max(24, inner + (box.player && box.player !== "max" && !box.is_goal ? 18 : 10));
      box.slot = Math.max(box.width, this.#width(box.edgeLabel));
      const lines = 1 + last.some(Boolean);
      height = Math.max(height, 2 * PADDING + lines * LINE + (board ? board.length * cellOf(board) + 2 : 0));
    }
    return height;
  }

  #outline(context, { player, is_goal, width }, x, y, height) {
    context.beginPath();
    if (player !== "chance" || is_goal)
      return context.roundRect(x - width / 2, y, width, height, is_goal ? 5 : (CORNERS[player] ?? 7));
    const [side, bevel] = [width / 2, 9];
    const half = [
      [side - bevel, 0],
      [side, height / 2],
      [side - bevel, height],
    ];
    for (const [dx, dy] of [...half, ...half.map(([u, v]) => [-u, height - v])]) context.lineTo(x + dx, y + dy);
    context.closePath();
  }

  #drawBoard(context, { board, cell: width }, x, top, ink, colour) {
    const height = cellOf(board);
    board.forEach((row, down) => {
      row.forEach((cell, across) => {
        const [left, upper] = [x + width * (across - row.length / 2), top + height * down];
        context.fillStyle = cell ? colour.paper : colour.rule;
        context.fillRect(left + 0.75, upper + 0.75, width - 1.5, height - 1.5);
        if (cell) write(context, cell, left + width / 2, upper + height / 2 + 1, TEXT, ink, 600);
      });
    });
  }

  /** `look` has the box's place and `height`, the `step`, whether it `isCurrent`, and whether text `isLegible`. */
  draw(context, box, { x, y, height, step, isCurrent, isLegible }, colour) {
    const event = box.events.findLast((one) => one.step <= step);
    const isSettled = this.scene.game
      ? Boolean(event && (event.cutoff || ["leaf", "exact", "visited"].includes(event.kind)))
      : box.step && box.step <= step;
    const isFaint = !box.seen || (!this.scene.game && ["duplicate", "pruned"].includes(box.outcome));
    const ink = isFaint ? colour.faint : colour.ink;
    this.#outline(context, box, x, y, height);
    context.fillStyle =
      isSettled || box.move !== undefined ? colour["closed-fill"] : isFaint ? colour.paper : colour["open-fill"];
    Object.assign(context, {
      strokeStyle: box.marked || isCurrent ? colour.warm : colour.faint,
      lineWidth: isCurrent ? 4.5 : box.marked ? 2.5 : 1,
    });
    context.setLineDash(isFaint ? [4, 4] : []);
    context.fill();
    context.stroke();
    context.setLineDash([]);
    if (!isLegible) return;

    const order = isSettled && !this.scene.game ? ` #${box.step}` : "";
    write(
      context,
      box.name + order,
      x,
      y + PADDING + LINE / 2 + 1,
      TEXT,
      this.scene.game && !isCurrent ? colour.faint : ink,
      this.scene.game ? 400 : 600,
    );
    if (box.board) this.#drawBoard(context, box, x, y + PADDING + LINE + 1, ink, colour);
    const awaitsItsH = this.scene.lazy && box.above && !isSettled;
    const last = event?.words ?? (awaitsItsH ? "" : box.figures);
    const level = box.name ? y + height - PADDING - LINE / 2 : y + height / 2;
    write(context, last, x, level + 1, TEXT, event?.cutoff ? colour.warm : ink, event ? 700 : 400);
    // A game's position is often named by a number, which must not run into its value.
    if (this.scene.game && box.name && !box.board && last) {
      line(
        context,
        [-1, 1].map((side) => [x + side * (box.width / 2 - 4), y + height / 2]),
        colour.faint,
        0.5,
      );
    }
  }
}
