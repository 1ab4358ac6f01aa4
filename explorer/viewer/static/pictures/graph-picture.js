import { figuresOfFrame, shownApart } from "../figures.js";
import { real, shortened } from "../page.js";
import { shadesOf } from "../player/sentences.js";
import { arcsOf, arrowhead, courseOf, pointsOf } from "./arcs.js";
import { disc, line, writeBoxed, writeHaloed } from "./canvas.js";
import { GraphLabels, LEADING } from "./graph-labels.js";
import { CLOSED, DROPPED, OPEN, Places } from "./places.js";

const [LABELLED_FROM, READABLE_FROM] = [40, 80]; // pixels between neighbours
const RADIUS = 9;
const MOST_LABELLED = 500; // nodes in view
const MOST_RETRIED = 60; // nodes in view
const MOST_GOALS_NAMED = 20; // in a view that is too dense to name every node

export class GraphPicture extends Places {
  rowsNeeded = 200;
  margins = [56, 30];
  /** The frames of other runs that are on the page, whose figures must not look like this one's. */
  framesBeside = [];

  constructor(scene, source) {
    super(scene, source);
    this.count = scene.names.length;
    this.points = scene.positions.map(([x, y]) => [x, -y]);
    const [xs, ys] = [0, 1].map((axis) => this.points.map((point) => point[axis]).sort((a, b) => a - b));
    const least = 0.01 * Math.max(xs.at(-1) - xs[0], ys.at(-1) - ys[0]) || 1;
    this.bounds = { x: xs[0], y: ys[0], width: xs.at(-1) - xs[0] || least, height: ys.at(-1) - ys[0] || least };
    this.arcs = arcsOf(scene);
    this.leaving = this.points.map(() => []);
    for (const arc of this.arcs) for (const end of new Set([arc.a, arc.b])) this.leaving[end].push(arc);
    const lengths = this.arcs.map(({ a, b }) => Math.hypot(...this.#between(a, b))).filter(Boolean);
    this.spacing = lengths.sort((a, b) => a - b)[lengths.length >> 1] ?? this.bounds.width;
    this.figure = scene.sorted_by ? "priority" : scene.figures;
    if (this.arcs.some(({ a, b }) => a === b)) this.margins = [70, 60];
    const ifNew = scene.lists.includes("open") ? "" : " if it is new";
    const beside = this.figure ? `, beside its ${this.figure}${ifNew}` : "";
    const grey = scene.drops ? " Grey: dropped." : "";
    const { blue, amber } = shadesOf(scene);
    this.key = `Blue: ${blue}. Amber diamond: ${amber}${beside}.${grey} Thick line: the current path.`;
  }

  #between(a, b) {
    return [0, 1].map((axis) => this.points[b][axis] - this.points[a][axis]);
  }

  /** The direction in which a node has the fewest neighbours. */
  #outward(place) {
    const others = this.leaving[place].map(({ a, b }) => (a === place ? b : a)).filter((other) => other !== place);
    const angles = others.map((other) => Math.atan2(...this.#between(place, other).reverse())).sort((a, b) => a - b);
    const gaps = angles.map((angle, i) => (angles[i + 1] ?? angles[0] + 2 * Math.PI) - angle);
    const widest = gaps.indexOf(Math.max(...gaps));
    return angles.length ? angles[widest] + gaps[widest] / 2 : -Math.PI / 2;
  }

  readableScale(fitting) {
    return Math.max(fitting, READABLE_FROM / this.spacing);
  }

  pointOf(place) {
    return this.points[place];
  }

  #name(place) {
    const role = place === this.scene.start ? ["(start)"] : this.scene.goals.includes(place) ? ["(goal)"] : [];
    return [shortened(this.scene.names[place], 24), ...role];
  }

  /** Where everything lies on the canvas, and which of it is in view. */
  #project(view) {
    const at = this.points.map(([x, y]) => [view.left + view.scale * x, view.top + view.scale * y]);
    // A bit for each side that a point lies beyond. An arc whose ends share one is out of view.
    const outside = ([x, y]) =>
      (x < -50) | ((x > view.width + 50) << 1) | ((y < -50) << 2) | ((y > view.height + 50) << 3);
    const sides = at.map(outside);
    const places = [...at.keys()].filter((place) => !sides[place]);
    const labelled = view.scale * this.spacing >= LABELLED_FROM && places.length <= MOST_LABELLED;
    const radius = labelled ? RADIUS : Math.min(RADIUS, Math.max(1.5, (view.scale * this.spacing) / 7));
    const shapes = new Map();
    const shapeOf = (arc) => {
      const course = courseOf(arc, at, radius, arc.a === arc.b ? this.#outward(arc.a) : 0);
      return { ...arc, course, points: pointsOf(arc, course) };
    };
    for (const arc of this.arcs) if (!(sides[arc.a] & sides[arc.b])) shapes.set(arc, shapeOf(arc));
    const costed = labelled ? [...shapes.values()] : [];
    const show = shownApart(costed.map(({ cost }) => cost));
    const costs = costed.map(({ cost, course }) => [course, show(cost)]);
    return { at, places, labelled, radius, shapes, costs };
  }

  #drawArcs(context, { shapes, labelled, radius }, colour) {
    Object.assign(context, { strokeStyle: colour.faint, lineWidth: labelled ? 1.3 : 0.7, globalAlpha: 0.7 });
    context.beginPath();
    for (const { points, twoWay } of shapes.values()) {
      for (const stroke of labelled && !twoWay ? [points, arrowhead(points, radius + 3)] : [points]) {
        context.moveTo(...stroke[0]);
        for (const point of stroke) context.lineTo(...point);
      }
    }
    context.stroke();
    context.globalAlpha = 1;
  }

  /** Of parallel arcs, the path is drawn along the cheapest. */
  #drawRoute(context, { at, shapes, labelled }, colour) {
    for (let i = 1; i < this.route.length; i++) {
      const [from, to] = [this.route[i - 1], this.route[i]];
      const joins = ({ a, b }) => (a === from && b === to) || (a === to && b === from);
      const against = (arc) => !arc.twoWay && arc.a !== from;
      const [arc] = this.leaving[from]
        .filter(joins)
        .sort((x, y) => against(x) - against(y) || real(x.cost) - real(y.cost));
      line(context, shapes.get(arc)?.points ?? [at[from], at[to]], colour.warm, labelled ? 6 : 3);
    }
  }

  #drawNode(context, place, [x, y], radius, colour) {
    const show = this.shows[place];
    if (show === OPEN) {
      context.beginPath();
      for (const [dx, dy] of [
        [0, -1],
        [1, 0],
        [0, 1],
        [-1, 0],
        [0, -1],
      ])
        context.lineTo(x + 1.3 * radius * dx, y + 1.3 * radius * dy);
    } else disc(context, [x, y], radius);
    context.fillStyle =
      show >= CLOSED ? colour.accent : ({ [OPEN]: colour.open, [DROPPED]: colour.rule }[show] ?? colour.paper);
    Object.assign(context, { strokeStyle: show ? colour.ink : colour.faint, lineWidth: radius < RADIUS ? 0.5 : 1.5 });
    context.fill();
    context.stroke();
  }

  /** The goal that was reached, or else the first. */
  get #goal() {
    const { goals, solution } = this.scene;
    return goals.includes(solution.at(-1)) ? solution.at(-1) : goals[0];
  }

  /** The places that are always named, beside the one in hand. */
  get #ends() {
    return [this.scene.start, this.#goal].filter((place) => place !== undefined);
  }

  /**
   * Costs go first, having the least choice. The order is the same at every step, so that labels stay where they are.
   * Only if that leaves no room for the start, the goal or the node in hand is it done again, with that one `first`.
   * In a small graph, any other names that found no room get one more try, `early`: before the costs.
   */
  #placeLabels(view, projected, first = [], early = []) {
    const { places, labelled, shapes } = projected;
    const strokesAt = (place) => this.leaving[place].map((arc) => shapes.get(arc)?.points ?? []);
    const labels = new GraphLabels(view, projected, strokesAt);
    const name = (place) => labels.name(place, this.#name(place));
    const unnamed = (some) => some.filter((place) => !labels.isNamed(place));
    const needed = [this.current, ...this.#ends];
    const needBoxes = needed.filter((place) => !labelled || !labels.isInSight(place));
    for (const place of [...first, ...needBoxes]) labels.insistOn(place, this.#name(place));
    early.forEach(name);

    for (const [course, text] of projected.costs) labels.cost(course, text);
    this.#ends.forEach(name);
    if (unnamed(this.#ends).length)
      return this.#placeLabels(view, projected, [...first, ...unnamed(this.#ends)], early);
    (labelled ? places : this.scene.goals.slice(0, MOST_GOALS_NAMED)).forEach(name);
    const leftOut =
      labelled && places.length <= MOST_RETRIED ? unnamed(places).filter((place) => labels.isInSight(place)) : [];
    if (leftOut.length && !early.length) return this.#placeLabels(view, projected, first, leftOut);
    if (!labels.isNamed(this.current)) return this.#placeLabels(view, projected, [this.current, ...first], early);
    if (labelled && this.frame) this.#placeFigures(labels, places);
    return labels.placed;
  }

  #placeFigures(labels, places) {
    const listed = this.frame.open_nodes ?? this.frame.generated ?? [];
    const waiting = new Map(listed.toReversed().map((node) => [node.state, node[this.figure]]));
    const show = shownApart([this.frame, ...this.framesBeside].flatMap(figuresOfFrame));
    for (const place of places.filter((node) => this.shows[node] === OPEN)) {
      const figure = waiting.get(this.scene.names[place]);
      if (figure !== undefined) labels.figure(place, show(figure));
    }
  }

  #drawLabel(context, { place, lines, size, kind, centre }, at, colour) {
    if (kind === "callout" || kind === "signpost") {
      const rim = place === this.current ? colour.warm : colour.faint;
      if (kind === "callout") line(context, [at[place], centre], rim, 2);
      return writeBoxed(context, lines[0], centre, size, rim, colour);
    }
    const isReached = kind === "name" && (this.shows[place] || this.route.includes(place) || place === this.current);
    const ink = kind === "figure" ? colour.warm : isReached ? colour.ink : colour.faint;
    lines.forEach((text, i) => {
      const y = centre[1] + (size + LEADING) * (i - (lines.length - 1) / 2);
      writeHaloed(context, text, centre[0], y, size, ink, kind === "figure" || isReached ? 600 : 400, colour.paper);
    });
  }

  /** Boxes that the overview should not cover: the node in hand, and then its neighbours, the start and the goal. */
  get essentials() {
    const neighbours = this.leaving[this.current].map(({ a, b }) => (a === this.current ? b : a));
    const places = [this.current, ...neighbours, ...this.#ends];
    return places.map((place) => ({ x: this.points[place][0], y: this.points[place][1], width: 0, height: 0 }));
  }

  draw(context, view, colour) {
    const projected = this.#project(view);
    const { at, places, radius } = projected;
    this.#drawArcs(context, projected, colour);
    this.#drawRoute(context, projected, colour);
    for (const place of places) this.#drawNode(context, place, at[place], radius, colour);
    disc(context, at[this.current], radius + 3);
    Object.assign(context, { strokeStyle: colour.warm, lineWidth: 3 });
    context.stroke();
    for (const label of this.#placeLabels(view, projected)) this.#drawLabel(context, label, at, colour);
  }

  sketch(context, { at }, colour) {
    this.points.forEach((point, place) => {
      const show = this.shows[place];
      context.fillStyle = show >= CLOSED ? colour.accent : show === OPEN ? colour.open : colour.faint;
      context.fillRect(...at(...point).map((value) => value - 1), 2.5, 2.5);
    });
    line(
      context,
      this.route.map((place) => at(...this.points[place])),
      colour.warm,
      2,
    );
  }

  stateAt(x, y, scale) {
    const distances = this.points.map(([u, v]) => Math.hypot(u - x, v - y));
    const nearest = distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
    return distances[nearest] * scale < 20 ? this.scene.names[nearest] : null;
  }
}
