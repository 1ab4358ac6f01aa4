// @ts-check
// All that the visitor has typed, painted and chosen: how it begins, and how it is taken back from the tab's storage.
/** @import { Fields, Registry } from "./answers.js" */

/**
 * @typedef {object} Values
 * @property {string} source The tab that is open.
 * @property {Record<string, Fields>} problems Each tab's own fields. A copy may also bring its usual `heuristic`.
 * @property {Fields} method Only what the visitor chose. It lasts from tab to tab.
 * @property {string} brush
 * @property {string} cost
 */

/** @param {number} y */
const wallRow = (y) => `${"1".repeat(16)}${y >= 4 && y <= 13 ? "#" : "1"}${"1".repeat(15)}`;

/** @type {Record<string, Fields>} */
const SAMPLES = {
  example: {},
  tiles: { start: "724506831" },
  grid: { text: Array.from({ length: 18 }, (_, y) => wallRow(y)).join("\n"), start: "4,9", goal: "27,8" },
  graph: {
    text: "source,target,cost\nS,A,4\nS,B,1\nB,A,1\nA,G,5",
    estimates: "node,h\nS,0\nA,0\nB,5\nG,0",
    start: "S",
    goal: "G",
  },
  upload: {},
};

/** @type {Record<string, Fields>} These hold no search for a path, and so no trace's problem. */
const OTHER_SAMPLES = {
  tree: { text: "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]" },
  "and-or": {
    text: '{"and-or": {\n  "A": [["B"], ["C", "D"]],\n  "B": [["E", "F"]]\n}, "h": {"B": 2}}',
    start: "A",
    goal: "C\nD\nE\nF",
  },
};

/** @param {string | undefined} text */
export const lines = (text = "") => text.split("\n").filter((line) => line.trim());

/** @param {string | undefined} text */
export const isGiven = (text) => Boolean(text?.trim());

/** @type {(registry: Registry) => Values} */
export function firstValues({ origin, trace }) {
  return {
    source: origin?.source ?? (trace?.isTied ? "unchanged" : "example"),
    problems: { ...SAMPLES, ...(trace ? { unchanged: {} } : OTHER_SAMPLES), ...origin?.problems },
    method: trace?.method ?? (origin ? { ...origin.method, depthFor: origin.algorithm } : {}),
    brush: "wall",
    cost: "5",
  };
}

/** @type {(value: unknown) => Record<string, unknown>} */
const asObject = (value) => (value && typeof value === "object" ? { ...value } : {});

/** @type {(saved: unknown) => Fields} */
function asFields(saved) {
  const texts = Object.entries(asObject(saved)).map(([name, value]) => {
    const parts = [value].flat().filter((part) => typeof part !== "object");
    return [name, parts.join("\n")];
  });
  return Object.fromEntries(texts);
}

/** @param {string} text */
const isPainting = (text) =>
  text.split("\n").every((row, _, rows) => /^[1-9#]+$/.test(row) && row.length === rows[0].length);

/**
 * Storage may hold what another release left there. Each part that cannot be used gives way to that of `first`.
 * @type {(stored: unknown, first: Values) => Values}
 */
export function usableValues(stored, first) {
  const saved = asObject(stored);
  /** @type {(name: "source" | "brush" | "cost", allowed: string[]) => string} */
  const oneOf = (name, allowed) => allowed.find((value) => value === saved[name]) ?? first[name];
  const problems = Object.entries(first.problems).map(([tab, sample]) => {
    const fields = asFields(asObject(saved.problems)[tab] ?? sample);
    const isWhole = !("text" in sample) || ("text" in fields && (tab !== "grid" || isPainting(fields.text)));
    return [tab, isWhole ? fields : sample];
  });
  return {
    source: oneOf("source", Object.keys(first.problems)),
    problems: Object.fromEntries(problems),
    method: asFields(saved.method),
    brush: oneOf("brush", ["wall", "cost", "start", "goal"]),
    cost: oneOf("cost", [..."23456789"]),
  };
}
