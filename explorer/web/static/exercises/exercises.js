// @ts-check
// The teacher's page: what each button asks of the service, and where its answer goes.
import { $, all, element } from "../../../viewer/static/page.js";
import { post } from "../requests.js";
import { Draft } from "./draft.js";
import { Step, save, uploads } from "./steps.js";

/**
 * The service escapes all text in the HTML that it sends.
 * @typedef {import("./steps.js").SentFile} SentFile
 * @typedef {{spec: import("./draft.js").Spec, has_seed: boolean, class_list: string | null}} Opened
 * @typedef {{sheet: string, key: string}} Sample
 * @typedef {{summary: string, sheets: SentFile, keys: SentFile, answers: SentFile}} Made
 * @typedef {{name: string, report: string, scores: SentFile}} Marked
 */

const [specifying, listing, making, marking] = ["#specification", "#class", "#making", "#marking"].map(
  (section) => new Step($(section)),
);

/** How often the draft has changed, by which a result is known to be of an earlier one. */
let changes = 0;
const draft = new Draft(() => {
  changes += 1;
  for (const warning of all(".outdated")) warning.hidden = false;
});

/** @type {(id: string) => HTMLInputElement} */
const picker = (id) => $(`#${id}`);

/**
 * The picker is emptied, so that the same file can be chosen again once it is mended.
 * @type {(id: string, use: (file: File) => void) => void}
 */
function onChoice(id, use) {
  picker(id).onchange = () => {
    const [file] = picker(id).files ?? [];
    picker(id).value = "";
    if (file) use(file);
  };
}

function forgetClassList() {
  listing.forgetTable();
  $("#class .reading").onchange = null;
}

/** @type {(file: string, opened: Opened) => void} */
function open(file, { spec, has_seed, class_list }) {
  if (draft.isEdited && !confirm(`Replace the form's name, seed, class and questions by those of ${file}?`)) return;
  forgetClassList();
  draft.open(spec, {
    seedNote: has_seed ? "" : `This seed comes from ${file}: a file that gives none has the seed 0.`,
    namesNote: class_list ? `The exercise in this form takes its class from ${class_list}. Choose it here.` : "",
  });
}

/** @type {(error: Error) => never} */
function revealed(error) {
  draft.reveal(error.message);
  throw error;
}

$("#open-toml").onclick = () => picker("toml").click();
onChoice("toml", (file) =>
  specifying.take(
    async (signal) => post("/exercises/from-toml", (await uploads([file]))[0], signal),
    (opened) => open(file.name, opened),
  ),
);
$("#save-toml").onclick = () =>
  specifying.take((signal) => post("/exercises/toml", { spec: draft.spec }, signal).catch(revealed), save);
$("#afresh").onclick = () => {
  if (!confirm("Empty the form, and draw a new seed?")) return;
  forgetClassList();
  specifying.abandon();
  draft.clear();
};

/** @param {File} file */
function readClass(file) {
  listing.take(
    async (signal) =>
      post("/exercises/class-list", { file: (await uploads([file]))[0], ...listing.settingsToSend() }, signal),
    (/** @type {{students: string[], left_out: string[]}} */ { students, left_out }) => {
      const notes = [`The names are from ${file.name}.`, ...left_out.map((part) => `Left out ${part}.`)];
      draft.list(students, notes.join(" "));
    },
  );
  $("#class .reading").onchange = () => readClass(file);
}
onChoice("class-list", (file) => {
  forgetClassList();
  readClass(file);
});

/**
 * @template Result
 * @param {string} path
 * @param {HTMLElement} place
 * @param {(result: Result) => void} fill
 */
function make(path, place, fill) {
  const changesThen = changes;
  making.take(
    (signal) => making.follow(path, { spec: draft.spec }, signal).catch(revealed),
    (/** @type {Result} */ result) => {
      fill(result);
      place.hidden = false;
      $(".outdated", place).hidden = changes === changesThen;
      $("#making").scrollIntoView();
    },
  );
}

/**
 * A shadow tree keeps the sheet's style and the page's apart.
 * @type {(paper: HTMLElement, html: string) => void}
 */
function print(paper, html) {
  const style = element("link", { rel: "stylesheet", href: "/exercises/sheet.css" });
  (paper.shadowRoot ?? paper.attachShadow({ mode: "open" })).replaceChildren(
    style,
    element("body", { innerHTML: html }),
  );
}

$("#see-sample").onclick = () =>
  make("/exercises/sample", $("#sample"), (/** @type {Sample} */ { sheet, key }) => {
    print($("#sheet"), sheet);
    print($("#key"), key);
  });

$("#make").onclick = () =>
  make("/exercises", $("#made"), (/** @type {Made} */ made) => {
    $("#summary").innerHTML = made.summary;
    for (const name of /** @type {const} */ (["sheets", "keys", "answers"]))
      $(`[data-save=${name}]`).onclick = () => save(made[name]);
  });

/** @type {(signal: AbortSignal) => Promise<Marked>} */
async function marks(signal) {
  const chosen = ["keys", "answers"].flatMap((id) => [...(picker(id).files ?? [])]);
  if (chosen.length < 2) throw new Error("Choose both the keys and the answers.");
  const [keys, answers] = await uploads(chosen, "If the keys are large, unpack them and choose only exercise.json.");
  return marking.follow("/exercises/marks", { keys, answers, ...marking.settingsToSend() }, signal);
}

function forgetMarks() {
  marking.abandon();
  $("#marked").hidden = true;
}

picker("keys").onchange = forgetMarks;
picker("answers").onchange = () => {
  forgetMarks();
  marking.forgetTable();
};

$("#mark").onclick = () => {
  forgetMarks();
  marking.take(marks, ({ name, report, scores }) => {
    $("#marked-name").textContent = `Marks for ${name}`;
    $("#report").innerHTML = report;
    $("#save-scores").onclick = () => save(scores);
    $("#marked").hidden = false;
    $("#marking").scrollIntoView();
  });
};
