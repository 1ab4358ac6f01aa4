// @ts-check
// Figures that are shown together, each with enough digits that those which differ do not look equal.
import { number, spelled } from "./page.js";

/** @typedef {number | string | null | undefined} Figure As JSON has it, in which infinity is a text. */
/** @typedef {(figure: Figure) => string} Show */

const [TOLERANCE, WIDEST_SLACK] = [2 ** -33, 0.25]; // as in costs.py
const MOST_EXTRA_DIGITS = 13;
const TYPED_DIGITS = 9;
const TYPED = new Intl.NumberFormat("en", { maximumSignificantDigits: TYPED_DIGITS });

/**
 * Whether two figures differ by no more than the noise of adding floats.
 * @param {number} a
 * @param {number} b
 */
export const same = (a, b) => Math.abs(a - b) <= Math.min(Math.max(Math.abs(a), Math.abs(b)) * TOLERANCE, WIDEST_SLACK);

/**
 * The place of the last of these sorted values that is at most `value`, or -1.
 * @param {Float64Array} sorted
 * @param {number} value
 */
function placeOf(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * Writes any of these figures. Only those that need more digits get them: among 100.24, 100.21 and 7.123456 the last
 * is still 7.123.
 * @param {Figure[]} figures
 * @returns {Show}
 */
export function shownApart(figures) {
  const sorted = Float64Array.from(figures.filter(Number.isFinite)).sort();
  const distinct = sorted.filter((value, i) => !i || !same(sorted[i - 1], value));
  return (figure) => {
    if (typeof figure !== "number" || Number.isInteger(figure)) return number(figure);
    const place = placeOf(distinct, figure);
    const value = same(distinct[place], figure) ? distinct[place] : figure;
    const neighbours = [...distinct.subarray(Math.max(0, place - 1), place + 2)].filter((other) => other !== value);
    /** @param {number} extra */
    const looksLikeAnother = (extra) => neighbours.some((other) => spelled(other, extra) === spelled(value, extra));
    let extra = 0;
    while (extra < MOST_EXTRA_DIGITS && looksLikeAnother(extra)) extra += 1;
    return spelled(value, extra);
  };
}

/**
 * As `show`, but a figure with no more digits than a person types keeps them all. For a sentence, which has the room,
 * and whose figures may be set against those of any other step.
 * @type {(show: Show) => Show}
 */
export const keepingTypedDigits = (show) => (figure) => {
  const isTyped =
    typeof figure === "number" && Number(figure.toPrecision(14)) === Number(figure.toPrecision(TYPED_DIGITS));
  return isTyped ? TYPED.format(figure) : show(figure);
};

const NAMES = /** @type {const} */ (["g", "h", "f", "priority", "value", "alpha", "beta", "bound"]);
const LISTS = /** @type {const} */ (["open_nodes", "generated", "quantities", "events"]);

/** @typedef {Partial<Record<typeof NAMES[number], Figure>>} Row */
/** @typedef {Row & {expanded?: Row | null} & Partial<Record<typeof LISTS[number], Row[]>>} Frame */

/**
 * @param {Row[]} rows
 * @returns {Figure[]}
 */
export const figuresOfRows = (rows) => rows.flatMap((row) => NAMES.map((name) => row[name]));

/**
 * All that a step's sentence, lists and picture may show side by side.
 * @param {Frame} frame
 */
export const figuresOfFrame = (frame) =>
  figuresOfRows([frame, frame.expanded ?? {}, ...LISTS.flatMap((name) => frame[name] ?? [])]);
