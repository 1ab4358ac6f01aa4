// A search tree. One that can be read whole keeps still. A larger one is laid out afresh for each step, with the
// current path in one column, so that a node's parent and children are in view with it.
import { shadesOf } from "../player/sentences.js";
import { line, writeHaloed } from "./canvas.js";
import { Boxes, TEXT } from "./tree-boxes.js";
import { layOut } from "./tree-layout.js";

const [SMALLEST, FOLLOWING, LARGEST] = [12.5 / TEXT, 18 / TEXT, 24 / TEXT]; // scales, from the size of text
const LEVEL_GAP = 38;
const NEARBY_MOVES = 40;

/** Links branches into boxes, with parents before their children. */
function linked(branches) {
  const named = ([step, kind, value, cutoff, words]) => ({ step, kind, value, cutoff, words });
  const boxOf = (branch) => ({ ...branch, events: branch.events.map(named), children: [] });
  const byKey = new Map(branches.map((branch) => [branch.key, boxOf(branch)]));
  for (const box of byKey.values()) {
    box.above = byKey.get(box.parent);
    box.above?.children.push(box);
  }
  const boxes = [...byKey.values()].filter((box) => !box.above);
  for (const box of boxes) {
    box.depth = box.above ? box.above.depth + 1 : 0;
    for (const child of box.children) boxes.push(child);
  }
  return boxes;
}

/** From where a box stands to where it stood at the step before. A new box moves with its parent. */
function wayBack(box) {
  const moved = box.was === undefined ? box.above : box;
  return moved?.was === undefined ? 0 : moved.was - moved.x;
}

export class TreePicture {
  steady = false;
  rowsNeeded = 24;
  showsSearch = false;
  step = null;
  /** The box in hand. */
  current = null;
  #fetched = null;
  #tree = null;

  constructor(scene, source) {
    Object.assign(this, { scene, source, painter: new Boxes(scene) });
    const replies = scene.averages ? "Hexagon: chance." : "Round: MIN.";
    const roles = scene.wins_only ? "Square: OR. Round: AND." : `Square: MAX. ${replies}`;
    const key = scene.game
      ? `${roles} ${scene.written_out ? "Dashed: not read." : ""}`
      : `#n: expanded at step n. Amber: ${shadesOf(scene).amber}. Dashed: duplicate or pruned.`;
    this.key = `${key} ${scene.key ?? ""} Thick: the current path.`;
  }

  /** Boxes, each with the step from which it is seen, and the box that each step is about. */
  #build(branches) {
    const [boxes, inHand] = [linked(branches), new Map()];
    const height = this.painter.measure(boxes);
    for (const box of boxes.toReversed()) {
      const steps = this.scene.game ? box.events.map(({ step }) => step) : box.step ? [box.step] : [];
      for (const step of steps.concat(box.again ?? [])) if (!inHand.has(step)) inHand.set(step, box);
      const first = box.children.reduce((least, child) => Math.min(least, child.appears), steps[0] ?? Infinity);
      box.appears = !box.above ? 0 : this.scene.game ? first : box.made_at;
      box.y = box.depth * (height + LEVEL_GAP);
    }
    const familyWidth = (box) => box.children.reduce((sum, child) => sum + child.slot + 8, 0);
    return { boxes, inHand, height, widestFamily: boxes.reduce((most, box) => Math.max(most, familyWidth(box)), 1) };
  }

  /** A whole tree is fetched again only for another iteration, which shows as a step that none of its nodes has. */
  holds(tree, step) {
    if (this.scene.growing) return false; // a student's own tree, which a pick that is undone changes
    return this.scene.whole && Boolean(tree) && (this.scene.game || tree.inHand.has(Math.max(1, step)));
  }

  async load(step) {
    if (!this.holds(this.#fetched, step)) this.#fetched = this.#build(await this.source.tree(step));
    return this.#fetched;
  }

  show(step, tree) {
    Object.assign(this, { step, showsSearch: true, current: tree.inHand.get(step) ?? tree.boxes[0] });
    this.#tree = tree;
    const isSolved = step === this.scene.steps && tree.boxes.some((box) => box.on_solution);
    for (const box of tree.boxes)
      Object.assign(box, { seen: box.appears <= step, marked: isSolved && box.on_solution });
    for (let box = this.current; box; box = box.above)
      Object.assign(box, { seen: true, marked: isSolved ? box.marked : step > 0 });
  }

  /** The solution is a tree with one path. */
  showMove(moves, move) {
    const first = Math.max(0, move - NEARBY_MOVES);
    const chain = moves
      .slice(first, move + NEARBY_MOVES)
      .map((item) => ({ ...item, key: item.move, parent: item.move - 1, events: [] }));
    this.#tree = this.#build(chain);
    for (const box of this.#tree.boxes) Object.assign(box, { seen: true, marked: box.move <= move });
    Object.assign(this, { step: null, showsSearch: false, current: this.#tree.boxes[move - first] });
  }

  #layOut(isPlaced) {
    const { boxes, height } = this.#tree;
    let lowest = 0;
    for (const box of boxes) {
      Object.assign(box, { was: box.placed ? box.x : undefined, placed: isPlaced(box) });
      if (box.placed) lowest = Math.max(lowest, box.y);
    }
    const [left, right] = layOut(boxes);
    return { x: left, y: 0, width: right - left, height: lowest + height || 1 };
  }

  /** The room that is kept for nodes to come would tell a student which moves of a game are searched. */
  get #mayPlaceAll() {
    const { whole, game, written_out, foresight } = this.scene;
    return whole && (foresight || written_out || !game);
  }

  arrange(room) {
    const tree = this.#tree;
    for (const box of tree.boxes) box.toward = null;
    tree.wholeBounds ??= this.#layOut(() => true);
    const wholeScale = Math.min(room.width / tree.wholeBounds.width, room.height / tree.wholeBounds.height);
    this.isStill = (this.#mayPlaceAll || !this.showsSearch) && wholeScale >= SMALLEST;
    if (!this.isStill) {
      const latest = this.scene.game ? this.current?.children.findLast((child) => child.seen) : null;
      for (let box = latest ?? this.current; box?.above; box = box.above) box.above.toward = box;
    }
    // A tree that `folds` shows only the moves beside the marked path, unless it can be read whole.
    const isUnfolded = (box) => !this.scene.folds || !box.above || box.above.marked;
    this.bounds = this.#layOut((box) => this.isStill || (box.seen && isUnfolded(box)) || this.scene.written_out);
    const threeLevels = 3 * tree.height + 2 * LEVEL_GAP;
    const roomy = Math.min(
      FOLLOWING,
      room.height / threeLevels,
      this.#mayPlaceAll ? room.width / tree.widestFamily : Infinity,
    );
    this.scale = this.isStill ? Math.min(LARGEST, wholeScale) : Math.max(1, roomy);
  }

  readableScale() {
    return this.scale;
  }

  /** Boxes that the overview should not cover: the current one, and then its family. */
  get essentials() {
    const { current } = this;
    const family = current ? [current, current.above, ...current.children].filter((box) => box?.placed) : [];
    return family.map(({ x, y, width }) => ({ x: x - width / 2, y, width, height: this.#tree.height }));
  }

  /** Boxes to have in view, the most complete first: the current one with the levels above and below it. */
  get focus() {
    if (!this.current) return [];
    const { x, y, width, depth, above, children } = this.current;
    const [height, level] = [this.#tree.height, this.#tree.height + LEVEL_GAP];
    const levels = (up, down) => ({ x: x - width / 2, y: y - up * level, width, height: height + (up + down) * level });
    if (this.scene.folds && this.showsSearch) return Array.from({ length: depth + 1 }, (_, i) => levels(depth - i, 0));
    const hasChildren = children.some((child) => child.placed);
    const toTheLeaves = this.scene.written_out ? [{ ...levels(0, 0), y: 0, height: this.bounds.height }] : [];
    return [
      ...toTheLeaves,
      above ? levels(1, 1) : levels(0, 2),
      hasChildren ? levels(0, 1) : levels(1, 0),
      levels(0, 0),
    ];
  }

  get #drawn() {
    return this.#tree.boxes.filter((box) => (box.seen && box.placed) || this.scene.written_out);
  }

  /** Straight in a still tree. Otherwise a parent may be far off, and square corners keep the lines apart. */
  #edge(box, xOf) {
    const [fromX, fromY, toX] = [xOf(box.above), box.above.y + this.#tree.height, xOf(box)];
    const corners = this.isStill ? [] : [fromX, toX].map((x) => [x, fromY + 10]);
    return [[fromX, fromY], ...corners, [toX, box.y]];
  }

  draw(context, view, colour) {
    const { scale, left, top, progress } = view;
    const { height } = this.#tree;
    context.transform(scale, 0, 0, scale, left, top);
    const xOf = (box) => box.x + (1 - progress) * wayBack(box);
    const isAcross = (from, to) => left + scale * to > 0 && left + scale * from < view.width;
    const atLevel = this.#drawn.filter(
      ({ y }) => top + scale * (y + height) > 0 && top + scale * (y - LEVEL_GAP) < view.height,
    );
    const edges = atLevel.filter((box) => box.above && isAcross(...[xOf(box), xOf(box.above)].sort((a, b) => a - b)));
    for (const box of edges.sort((a, b) => a.marked - b.marked)) {
      line(
        context,
        this.#edge(box, xOf),
        box.marked ? colour.warm : colour.faint,
        box.marked ? 3.5 : 1,
        box.seen ? [] : [4, 4],
      );
    }
    const isLegible = scale * TEXT >= 5;
    for (const box of atLevel.filter((one) => isAcross(xOf(one) - one.slot / 2, xOf(one) + one.slot / 2))) {
      const look = { x: xOf(box), y: box.y, height, step: this.step, isCurrent: box === this.current, isLegible };
      this.painter.draw(context, box, look, colour);
      if (isLegible && box.above)
        writeHaloed(context, box.edgeLabel, look.x, box.y - 12, TEXT, colour.faint, 400, colour.paper);
    }
  }

  sketch(context, { at }, colour) {
    const middle = (box) => at(box.x, box.y + this.#tree.height / 2);
    const drawn = this.#drawn.filter((box) => box.above);
    for (const [boxes, shade, width] of [
      [drawn, colour.accent, 0.6],
      [drawn.filter((box) => box.marked), colour.warm, 2],
    ]) {
      context.beginPath();
      for (const box of boxes) {
        context.moveTo(...middle(box.above));
        context.lineTo(...middle(box));
      }
      Object.assign(context, { strokeStyle: shade, lineWidth: width });
      context.stroke();
    }
  }

  stateAt(x, y) {
    return this.#drawn.find(
      (box) => Math.abs(x - box.x) <= box.width / 2 && y >= box.y && y <= box.y + this.#tree.height,
    )?.state;
  }
}
