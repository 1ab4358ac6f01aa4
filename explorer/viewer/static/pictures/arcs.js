// The shapes of a graph's arcs: one line for a two-way road, bows for parallel arcs, and rings for loops.

const BOW = 30; // pixels between parallel arcs
const PIECES = 16; // straight pieces in a curve

/**
 * Each has ends `a` and `b`, a `cost`, `twoWay`, and a `lane`: how far it bows to the left of a straight line, or
 * for a loop how many lie inside it. Two opposite arcs of one cost make one that is two-way.
 */
export function arcsOf({ sources, targets, costs }) {
  const byEnds = new Map();
  sources.forEach((a, i) => {
    const [b, cost] = [targets[i], costs[i]];
    const ends = `${Math.min(a, b)} ${Math.max(a, b)}`;
    if (!byEnds.has(ends)) byEnds.set(ends, []);
    const parallel = byEnds.get(ends);
    const opposite = a !== b && parallel.find((arc) => arc.a === b && arc.cost === cost && !arc.twoWay);
    if (opposite) opposite.twoWay = true;
    else parallel.push({ a, b, cost, twoWay: false });
  });
  return [...byEnds.values()].flatMap((parallel) =>
    parallel.map((arc, i) => ({
      ...arc,
      lane: arc.a === arc.b ? i : (i - (parallel.length - 1) / 2) * Math.sign(arc.b - arc.a),
    })),
  );
}

/** A function from a share of the way, 0 to 1, to a point. A loop lies toward the angle `outward`. */
export function courseOf({ a, b, lane }, at, radius, outward) {
  const [[x1, y1], [x2, y2]] = [at[a], at[b]];
  if (a === b) {
    const ring = radius * (1.5 + 1.2 * lane);
    const [x, y] = [x1 + ring * Math.cos(outward), y1 + ring * Math.sin(outward)];
    return (share) => [
      x - ring * Math.cos(outward + 2 * Math.PI * share),
      y - ring * Math.sin(outward + 2 * Math.PI * share),
    ];
  }
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  const bow = (lane * Math.min(BOW, length / 3)) / length;
  return (share) => {
    const aside = 4 * share * (1 - share) * bow;
    return [x1 + share * (x2 - x1) + aside * (y2 - y1), y1 + share * (y2 - y1) - aside * (x2 - x1)];
  };
}

export function pointsOf(arc, course) {
  const pieces = arc.lane || arc.a === arc.b ? PIECES : 1;
  return Array.from({ length: pieces + 1 }, (_, i) => course(i / pieces));
}

/** The three points of an arrowhead, `clearance` pixels before the end. */
export function arrowhead(points, clearance) {
  const [endX, endY] = points.at(-1);
  const [fromX, fromY] = points.findLast(([x, y]) => Math.hypot(x - endX, y - endY) > clearance + 4) ?? points[0];
  const angle = Math.atan2(endY - fromY, endX - fromX);
  const back = ([x, y], length, turn) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
  const tip = back([endX, endY], clearance, 0);
  return [back(tip, 11, -0.4), tip, back(tip, 11, 0.4)];
}
