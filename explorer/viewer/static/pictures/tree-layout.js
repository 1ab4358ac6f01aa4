// Sets the x of each box of a tree. Each subtree is pushed against the outline of those to its left.

const GAP = 8;

/** An outline holds a subtree's left and right edge at each level, the deepest first, to be read plus `shift`. */
function joined(outline, next) {
  const common = Math.min(outline.lefts.length, next.lefts.length);
  const fromTop = (edges, level) => edges.length - 1 - level;
  const edge = (of, side, level) => of[side][fromTop(of[side], level)] + of.shift;
  let push = -Infinity;
  for (let level = 0; level < common; level++)
    push = Math.max(push, edge(outline, "rights", level) + GAP - edge(next, "lefts", level));
  next.shift += push;
  // The shorter is copied into the longer, which keeps the whole layout linear.
  const [kept, copied, side] =
    outline.lefts.length >= next.lefts.length ? [outline, next, "rights"] : [next, outline, "lefts"];
  for (let level = 0; level < common; level++)
    kept[side][fromTop(kept[side], level)] = edge(copied, side, level) - kept.shift;
  return [kept, push];
}

/** Gives each of a family its `offset` from the first, and returns their outline. */
function pack(family) {
  let outline = family[0]?.outline ?? { lefts: [], rights: [], shift: 0 };
  family.forEach((box, i) => {
    [outline, box.offset] = i ? joined(outline, box.outline) : [outline, 0];
  });
  return outline;
}

/**
 * `boxes` has parents before their children, each with `above`, `children`, `slot` (its width) and `depth`.
 * Only those that are `placed` take room. A box stands over its child `toward` if it has one, and else over the middle
 * of its children. Returns the leftmost and rightmost edge.
 */
export function layOut(boxes) {
  const placed = boxes.filter((box) => box.placed);
  for (const box of placed.toReversed()) {
    const family = box.children.filter((child) => child.placed);
    const outline = pack(family);
    const middle = box.toward?.offset ?? (family.at(-1)?.offset ?? 0) / 2;
    for (const child of family) child.offset -= middle;
    outline.shift -= middle;
    outline.lefts.push(-box.slot / 2 - outline.shift);
    outline.rights.push(box.slot / 2 - outline.shift);
    box.outline = outline;
  }
  pack(placed.filter((box) => !box.above));
  let [left, right] = [0, 1];
  for (const box of placed) {
    box.x = (box.above?.x ?? 0) + box.offset;
    [left, right] = [Math.min(left, box.x - box.slot / 2), Math.max(right, box.x + box.slot / 2)];
  }
  return [left, right];
}
