// Finds room for labels, so that none covers another. One that finds no room is left out, until the viewer zooms in.

const CELL = 64; // pixels; boxes are filed by the cells that they touch
const DIRECTIONS = [
  [0, -1],
  [1, 0],
  [-1, 0],
  [0, 1],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];

const boxAt = ([x, y], width, height) => ({ x: x - width / 2, y: y - height / 2, width, height });
export const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/**
 * Centres for a label beside a disc, the best first: touching it, then slid along it, then further off.
 * @returns {[number, number][]}
 */
export function around([x, y], radius, width, height, reaches = [1, 1.7]) {
  return reaches.flatMap((reach) => {
    const [across, down] = [reach * radius + width / 2, reach * radius + height / 2];
    const beside = DIRECTIONS.map(([dx, dy]) => {
      const inward = dx && dy ? 0.25 * radius : 0;
      return [x + dx * (across - inward), y + dy * (down - inward)];
    });
    const slid = DIRECTIONS.slice(4).map(([dx, dy]) => [x + dx * Math.max(0, width / 2 - radius), y + dy * down]);
    const halfSlid = DIRECTIONS.slice(4).map(([dx, dy]) => [x + (dx * width) / 5, y + dy * down]);
    return [...beside, ...slid, ...halfSlid];
  });
}

/** Whether a straight line runs through a label. */
export function crosses([x1, y1], [x2, y2], [x, y], width, height) {
  const [dx, dy] = [x2 - x1, y2 - y1];
  if (Math.abs((x1 + x2) / 2 - x) > (Math.abs(dx) + width) / 2) return false;
  if (Math.abs((y1 + y2) / 2 - y) > (Math.abs(dy) + height) / 2) return false;
  return Math.abs(dx * (y - y1) - dy * (x - x1)) < (Math.abs(dx) * height + Math.abs(dy) * width) / 2;
}

/** From a point to the nearest edge of a label. */
export const gapTo = ([px, py], [x, y], width, height) =>
  Math.hypot(Math.max(0, Math.abs(px - x) - width / 2), Math.max(0, Math.abs(py - y) - height / 2));

export class LabelRoom {
  #filed = new Map();

  /** `covered` is a box of the canvas that something else lies over. */
  constructor({ width, height, covered }) {
    Object.assign(this, { width, height });
    if (covered) this.#file(covered);
  }

  *#cells({ x, y, width, height }) {
    for (let column = Math.floor(x / CELL); column * CELL <= x + width; column++) {
      for (let row = Math.floor(y / CELL); row * CELL <= y + height; row++) yield column * 4096 + row;
    }
  }

  #file(box) {
    for (const cell of this.#cells(box)) {
      if (this.#filed.has(cell)) this.#filed.get(cell).push(box);
      else this.#filed.set(cell, [box]);
    }
  }

  block(centre, width, height) {
    this.#file(boxAt(centre, width, height));
  }

  isFree(centre, width, height) {
    const box = boxAt(centre, width, height);
    if (box.x < 0 || box.y < 0 || box.x + width > this.width || box.y + height > this.height) return false;
    for (const cell of this.#cells(box)) if (this.#filed.get(cell)?.some((other) => overlap(box, other))) return false;
    return true;
  }

  /** Takes the free centre with the least `drawback`, the earlier of equals. Returns it, if there is one. */
  take(centres, width, height, drawback = (_centre) => 0) {
    const free = centres.filter((centre) => this.isFree(centre, width, height));
    const drawbacks = free.map(drawback);
    const chosen = free[drawbacks.indexOf(Math.min(...drawbacks))];
    if (chosen) this.block(chosen, width, height);
    return chosen;
  }
}
