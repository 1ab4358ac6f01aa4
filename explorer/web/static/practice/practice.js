// @ts-check
// The student picks each node or leaf. The service judges all the picks each time, so the page keeps only those.
import { keepingTypedDigits, shownApart } from "../../../viewer/static/figures.js";
import { $, element, number, shortened } from "../../../viewer/static/page.js";
import { Stage } from "../../../viewer/static/player/stage.js";
import { PageState } from "../../../viewer/static/state.js";
import { Task } from "../../../viewer/static/task.js";
import { get, post } from "../requests.js";
import { ServedSource } from "../served-source.js";
import { OwnSource } from "./own-source.js";

/**
 * @typedef {{state: string, board: string[][] | null, figures: Record<string, number | string>, remark: string}} Choice
 * @typedef {import("./own-source.js").Picture} Picture
 * @typedef {{choices: Choice[], step: number, picture: Picture | null, bound: string | null, cost: number | null}} Standing
 * @typedef {{picks: string[], mistake: string | null, finished: boolean, standing: Standing}} Turn
 */

const RECENT = 12; // picks that are listed
const { run, question: drawn = "", key, game } = $("#practice").dataset;
const subject = run ? { run: Number(run) } : { question: JSON.parse(drawn) };
/** @type {{picks: string[], ended: boolean, mistakes: number}} */
const UNBEGUN = { picks: [], ended: false, mistakes: 0 };
const state = new PageState({ draft: UNBEGUN, key: `practice ${key}` });
const judging = new Task({ busy: $("#choices"), fault: $("#fault") });
const source = pictureSource();
/** @type {Turn | null} */
let shown = null;

/** A game has no ties, so its stored run can show it. */
function pictureSource() {
  if (!run) return new OwnSource(async () => (await get("/practice", subject.question)).scene);
  const stored = new ServedSource(run);
  return game ? stored : new OwnSource(stored.scene);
}

const onWant = () => shown && stage.show(shown.standing.step);
/** @type {Stage} */
const stage = await Stage.open($(".stage"), { source, onPick: pick, onWant });

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {string} text */
const named = (text) => shortened(text, 80) || "(empty)";

/** @param {string[][]} rows */
function boardOf(rows) {
  /** @param {string[]} cells */
  const row = (cells) => element("span", {}, ...cells.map((cell) => element("span", {}, cell)));
  return element("span", { className: "board" }, ...rows.map(row));
}

/** @type {(choice: Choice, figure: (value: number | string) => string) => HTMLElement} */
function buttonFor({ state: text, board, figures, remark }, figure) {
  const facts = [...Object.entries(figures).map(([name, value]) => `${name} ${figure(value)}`), remark];
  // The second click of a double click would fall on whatever has taken this button's place.
  const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && pick(text);
  return element(
    "button",
    { type: "button", value: text, title: text, onclick },
    board ? boardOf(board) : element("strong", {}, named(text)),
    element("span", { className: "faint" }, facts.filter(Boolean).join(" · ")),
  );
}

/** @type {(turn: Turn, mistakes: number) => string} */
function question({ picks, finished, standing }, mistakes) {
  if (finished) {
    const found = standing.cost === null ? "" : `, at a cost of ${number(standing.cost)}`;
    return `✓ Finished${found}, after ${counted(picks.length, "pick")} and ${counted(mistakes, "mistake")}.`;
  }
  const asked = game ? "Which leaf is read next?" : "Which node is taken next? Any tie will do.";
  return `Step ${picks.length + 1}. ${asked} ${standing.bound ?? ""}`;
}

/** @type {(turn: Turn, isGuess: boolean) => void} */
function show(turn, isGuess) {
  const { picks, mistake, finished, standing } = turn;
  const hadFocus = $("#choices").contains(document.activeElement);
  shown = turn;
  state.set({ picks, ended: finished, mistakes: state.values.mistakes + (mistake && isGuess ? 1 : 0) });
  $("#question").textContent = question(turn, state.values.mistakes);
  Object.assign($("#mistake"), { textContent: mistake ? `✕ ${mistake}` : "", hidden: !mistake });
  const figure = keepingTypedDigits(shownApart(standing.choices.flatMap(({ figures }) => Object.values(figures))));
  $("#choices").replaceChildren(...(finished ? [] : standing.choices.map((choice) => buttonFor(choice, figure))));
  if (hadFocus) $("#choices").focus({ preventScroll: true });
  if (mistake) $("#mistake").scrollIntoView({ block: "nearest" });
  const recent = [...(picks.length > RECENT ? ["…"] : []), ...picks.slice(-RECENT).map(named)];
  $("#picks").textContent = picks.length ? `Your picks: ${recent.join(" → ")}` : "";
  $("#ended").toggleAttribute("disabled", finished);
  $("#undo").toggleAttribute("disabled", !picks.length);
  if (source instanceof OwnSource) source.picture = standing.picture;
  stage.show(standing.step);
}

/** @type {(picks: string[], ended: boolean, isGuess?: boolean) => void} */
function judge(picks, ended, isGuess = false) {
  judging[isGuess ? "once" : "latest"](
    (signal) => post("/practice", { ...subject, picks, ended }, signal),
    (turn) => show(turn, isGuess),
  );
}

/** @param {string} text */
function pick(text) {
  if (shown && !shown.finished) judge([...shown.picks, text], false, true);
}

$("#ended").onclick = () => judge(state.values.picks, true, true);
$("#undo").onclick = () => judge(state.values.picks.slice(0, -1), false);
$("#restart").onclick = () => state.set({ picks: [], ended: false, mistakes: 0 });
state.watch(({ picks, ended }) => {
  if (picks !== shown?.picks) judge(picks, ended);
});
