// What every page's script needs. Text reaches the page only as text nodes, never as markup.

/** @type {<T extends Element = HTMLElement>(selector: string, root?: ParentNode) => T} */
export const $ = (selector, root = document) => root.querySelector(selector);
/** @type {<T extends Element = HTMLElement>(selector: string, root?: ParentNode) => T[]} */
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

let hiding;
export function notify(text) {
  Object.assign($("#notice"), { textContent: text, hidden: false });
  clearTimeout(hiding);
  hiding = setTimeout(() => $("#notice").toggleAttribute("hidden", true), 5000);
}

/** JSON has no infinity, so the service sends it as text. */
export const real = (value) => (value === "inf" ? Infinity : value === "-inf" ? -Infinity : value);

const formats = []; // by the number of extra digits

/** With four digits, or from 1,000 up with one decimal, and with `extra` more. */
export function spelled(figure, extra) {
  formats[extra] ??= {
    large: new Intl.NumberFormat("en", { maximumFractionDigits: 1 + extra }),
    small: new Intl.NumberFormat("en", { maximumSignificantDigits: 4 + extra }),
  };
  return formats[extra][Math.abs(figure) >= 1000 ? "large" : "small"].format(figure);
}

/** A figure that stands alone. For several, see figures.js. */
export const number = (value) => (value == null ? "–" : spelled(real(value), 0));

export function bytes(base64) {
  const text = atob(base64);
  const array = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) array[i] = text.charCodeAt(i);
  return array;
}

/** Calls `actions[key](event)`, unless the key belongs to a field, a control, a dialog or the browser. */
export function onKey(actions) {
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=range]), select, textarea, dialog, dialog *");
    const pressing = event.key === " " && event.target.matches("button, summary, a[href]");
    const scrolling = ["Home", "End", " "].includes(event.key) && event.target.matches(".rows");
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (typing || pressing || scrolling || modified || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

export const shortened = (text, most) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

/** A table's head and body. A cell is a node or a text; `numeric` says which columns to align right. */
export function tableParts(headings, rows, numeric) {
  const row = (tag, cells) =>
    element("tr", {}, ...cells.map((cell, i) => element(tag, { align: numeric(i) ? "right" : "left" }, cell)));
  return [element("thead", {}, row("th", headings)), element("tbody", {}, ...rows.map((cells) => row("td", cells)))];
}
