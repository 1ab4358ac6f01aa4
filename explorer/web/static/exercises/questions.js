// @ts-check
// The fields of one question. It holds only the keys that were filled in, as a TOML table would.
// Numbers stay as they were typed, for the service to read.
import { all, element } from "../../../viewer/static/page.js";

/**
 * @typedef {string | number | boolean | (string | number)[]} Value
 * @typedef {{kind: string, algorithms: string[], require?: string[], [key: string]: Value | undefined}} Question
 *
 * @typedef {object} Field
 * @property {string} key
 * @property {"text" | "whole" | "number" | "flag" | "range"} type
 * @property {Value | null} usual
 * @property {Record<string, Value>} usual_with By algorithm, where one changes the default.
 * @property {string} hint
 * @property {string[]} choices
 * @property {string[]} [takers] The algorithms that it has an effect on.
 *
 * @typedef {object} Offer
 * @property {Record<string, string>} algorithms Their titles. The first is the default.
 * @property {Record<string, string>} requirements Their meanings.
 * @property {Field[]} fields
 * @property {Field[]} rules
 *
 * @typedef {(value: Value | undefined) => void} Setter
 */

/** @type {(field: Field, value: Value | undefined, set: Setter) => HTMLElement} */
function menu({ type, choices, usual }, value, set) {
  /** @type {[string, Value | undefined][]} */
  const offered = [[usual === false ? "no" : "not set", undefined]];
  if (type === "flag") offered.push(["yes", true]);
  if (type === "flag" && usual !== false) offered.push(["no", false]);
  for (const choice of choices) offered.push([choice, choice]);
  const options = offered.map(([text, meant]) => element("option", { selected: meant === value }, text));
  const select = element("select", { onchange: () => set(offered[select.selectedIndex][1]) }, ...options);
  return select;
}

/** @type {(field: Field, value: Value | undefined, set: Setter) => HTMLElement} */
function range({ key }, value, set) {
  const given = Array.isArray(value) ? value.map(String) : ["", ""];
  function oninput() {
    const typed = ends.map((end) => end.value.trim());
    set(typed.some(Boolean) ? typed : undefined);
  }
  /** @type {HTMLInputElement[]} */
  const ends = ["least", "most"].map((end, i) =>
    element("input", { value: given[i], oninput, ariaLabel: `${key}, ${end}`, inputMode: "numeric" }),
  );
  return element("span", { className: "range" }, ends[0], "to", ends[1]);
}

/** @type {(field: Field, value: Value | undefined, set: Setter) => HTMLElement} */
function box({ type }, value, set) {
  const input = element("input", {
    value: String(value ?? ""),
    inputMode: type === "whole" ? "numeric" : type === "number" ? "decimal" : "text",
    oninput: () => set(input.value.trim() || undefined),
  });
  return input;
}

/** @type {(field: Field, value: Value | undefined, set: Setter) => HTMLElement} */
function labelled(field, value, set) {
  const control = field.type === "flag" || field.choices.length ? menu : field.type === "range" ? range : box;
  const hint = element("span", { className: "faint" }, field.hint);
  const label = element("label", {}, field.key, control(field, value, set), hint);
  label.dataset.key = field.key;
  return label;
}

/** @type {(label: HTMLElement, field: Field, algorithms: string[]) => void} */
function showUsual(label, { usual, usual_with }, algorithms) {
  const values = [algorithms.map((name) => usual_with[name]).find(Boolean) ?? usual].flat();
  for (const [i, input] of all("input", label).entries()) input.setAttribute("placeholder", String(values[i] ?? ""));
}

/**
 * The list keeps the order of ticking, which for algorithms is that of the sheet.
 * @type {(legend: string, offered: [string, (Node | string)[]][], chosen: string[], set: Setter) => HTMLElement}
 */
function ticks(legend, offered, chosen, set) {
  const ticked = new Set(chosen);
  const labels = offered.map(([value, words]) => {
    const onchange = () => {
      if (!ticked.delete(value)) ticked.add(value);
      set([...ticked]);
    };
    const input = element("input", { type: "checkbox", value, checked: ticked.has(value), onchange });
    return element("label", { className: "tick" }, input, element("span", {}, ...words));
  });
  return element("fieldset", {}, element("legend", {}, legend), element("div", { className: "ticks" }, ...labels));
}

/**
 * @param {Question} question It is changed in place.
 * @param {number} number
 * @param {Offer} offer
 * @param {{onChange: () => void, onRemove: () => void}} listeners
 */
export function questionCard(question, number, offer, { onChange, onRemove }) {
  /** @type {(key: string) => Setter} */
  const setter = (key) => (value) => {
    question[key] = value;
    showRulesThatApply();
    showDefaults();
    onChange();
  };
  /** @param {Field} field */
  const fieldFor = (field) => labelled(field, question[field.key], setter(field.key));
  const rules = offer.rules.map(fieldFor);
  const summary = element("summary");
  function showRulesThatApply() {
    offer.rules.forEach(({ key, takers = [] }, i) => {
      rules[i].hidden = question[key] === undefined && !takers.some((name) => question.algorithms.includes(name));
    });
    const keys = rules.filter((rule) => !rule.hidden).map((rule) => rule.dataset.key);
    summary.textContent = `Convention and rules: ${keys.join(", ")}`;
  }
  showRulesThatApply();

  /** @type {Field[]} */
  const fields = [
    { key: "name", type: "text", usual: `q${number}`, usual_with: {}, hint: "", choices: [] },
    ...offer.fields,
  ];
  const labels = fields.map(fieldFor);
  function showDefaults() {
    for (const [i, field] of fields.entries()) showUsual(labels[i], field, question.algorithms);
  }
  showDefaults();

  /** @type {[string, (Node | string)[]][]} */
  const algorithms = Object.entries(offer.algorithms).map(([name, title]) => [name, [title]]);
  /** @type {[string, (Node | string)[]][]} */
  const requirements = Object.entries(offer.requirements).map(([name, meaning]) => [
    name,
    [`${name} `, element("span", { className: "faint" }, meaning)],
  ]);
  return element(
    "section",
    { className: "panel", ariaLabel: `Question ${number}` },
    element(
      "div",
      { className: "toolbar" },
      element("h3", {}, `Question ${number}: ${question.kind}`),
      element("span", { className: "gap" }),
      element("button", { type: "button", onclick: onRemove }, "Remove"),
    ),
    element("div", { className: "grid" }, ...labels),
    ticks("Algorithms, in the order that you tick them", algorithms, question.algorithms, setter("algorithms")),
    ticks("Required of every student's problem", requirements, question.require ?? [], setter("require")),
    element(
      "details",
      { open: offer.rules.some(({ key }) => question[key] !== undefined) },
      summary,
      element("p", { className: "faint" }, "With no convention and no rule for ties, any legal tie gets full marks."),
      element("div", { className: "grid" }, ...rules),
    ),
  );
}
