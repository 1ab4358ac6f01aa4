// A run's steps in words.
import { figuresOfFrame, keepingTypedDigits, shownApart } from "../figures.js";
import { number, shortened } from "../page.js";

const LONGEST_IN_A_SENTENCE = 60;

export const stateText = (state) => shortened(state, LONGEST_IN_A_SENTENCE) || "(empty)";

/** In characters. A longer state goes by its number too, since many may begin alike. */
export const LONGEST = 32;

/** A board goes by its number, as in a printed replay. */
export function nameOf(scene, { node, state }) {
  if (scene.boards) return `S${node}`;
  return (state.length > LONGEST && node >= 0 ? `S${node} ` : "") + stateText(state);
}

const fullName = (scene, item) => nameOf(scene, item) + (scene.boards ? ` (${stateText(item.state)})` : "");

/** What a picture's key calls the nodes that were expanded, and those that were only generated. */
export const shadesOf = (scene) =>
  scene.lists.includes("open") ? { blue: "Closed", amber: "Open" } : { blue: "expanded", amber: "generated" };

/** What the moves of a run's answer are called. */
export const lineOf = (scene) => scene.line ?? "solution";

export const cutName = (cutoff) => (cutoff === "alpha" ? "α" : "β");

/** What a game's event says of a node's value. */
export function claim(scene, { kind, value }, show) {
  if (scene.wins_only) return value > 0 ? "solvable" : "unsolvable";
  return ({ lower: "≥", upper: "≤" }[kind] ?? "") + show(value);
}

/** The figures that explain a search's choices. */
export const figuresOf = (scene) => [
  ...(["f", "h"].includes(scene.figures) ? ["g", "h", "f"] : ["g"]),
  ...(scene.sorted_by ? ["priority"] : []),
];

const spelledFigures = (scene, item, show) =>
  figuresOf(scene)
    .map((name) => `${name}\u00a0=\u00a0${show(item[name])}`)
    .join(", ");

function tellEvent(scene, event, show) {
  const players = scene.wins_only ? { max: "OR node", min: "AND node" } : { max: "MAX", min: "MIN" };
  const role = event.kind === "leaf" ? "leaf" : (players[event.player] ?? "chance node");
  const verdict = `is ${scene.wins_only ? "" : "worth "}${claim(scene, event, show)}`;
  const cut = scene.wins_only
    ? ", so no other move is tried"
    : `, so ${cutName(event.cutoff)} cuts off its other moves`;
  return `Event ${number(event.step)}: ${role} ${fullName(scene, event)} ${verdict}${event.cutoff ? cut : ""}.`;
}

/** `shown` has this frame, and any other that is on the page with it. */
export function tellStep(scene, frame, shown = [frame]) {
  if (frame.sentence) return frame.sentence;
  if (!frame.step) return "Before the first step.";
  const show = keepingTypedDigits(shownApart(shown.flatMap(figuresOfFrame)));
  if (scene.game) return tellEvent(scene, frame.events.at(-1), show);
  const { expanded } = frame;
  const side = expanded.direction === "backward" ? " in the search from the goal" : "";
  const bound = frame.iteration ? ` Iteration ${frame.iteration}, bound ${show(frame.bound)}.` : "";
  return `Step ${number(frame.step)}: expand ${fullName(scene, expanded)}${side}, with ${spelledFigures(scene, expanded, show)}.${bound}`;
}

/** `moves` is the solution, whose first item is the start. */
export function tellMove(scene, moves, move) {
  const { state, action } = moves[move];
  if (!move) return `The ${lineOf(scene)} starts at ${stateText(state)}.`;
  const by = action === null || action === state ? "" : `${stateText(action)}, `;
  const arrival = move === scene.moves && !scene.game ? "the goal " : "";
  return `Move ${number(move)} of ${number(scene.moves)}: ${by}to ${arrival}${stateText(state)}.`;
}
