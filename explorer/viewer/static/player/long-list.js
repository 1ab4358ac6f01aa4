// A list of any length that scrolls in full. Only the rows in sight are fetched and made.
import { figuresOfRows, shownApart } from "../figures.js";
import { element, number, tableParts } from "../page.js";
import { Task } from "../task.js";

const ROW = 26; // pixels, as in player.css
const TALLEST = 5e6; // pixels; browsers cannot scroll much further, so a longer list moves faster than its bar

export class LongList {
  #list = { size: 0, first: [] };
  #fetching = new Task();
  #firstWritten = 0; // the place in the list of the table's first row

  /** `cells(item, show)` gives a row. Its first cell is a name, which is cut to the room that the figures leave. */
  constructor({ id, title, headings, cells }) {
    Object.assign(this, { headings, cells });
    this.count = element("span", { className: "faint" });
    this.table = element("table", { className: "data" });
    this.room = element("div", {}, this.table);
    this.scroller = element("div", { className: "rows", tabIndex: 0, ariaLabel: title }, this.room);
    this.root = element("section", { id }, element("h2", {}, `${title} `, this.count), this.scroller);
    this.scroller.onscroll = () => this.#fill();
    new ResizeObserver(() => {
      this.height = this.scroller.clientHeight;
      if (this.#focused !== undefined) this.#scrollTo(this.#focused);
      this.#fill();
    }).observe(this.scroller);
    this.height = 0;
  }

  /**
   * `first` holds the first items, and `fetch(offset, limit)` gives others. `current` is a row to mark and show.
   * `beside` has the figures that are on the page with it.
   */
  show({ size, first, fetch, current, beside = [] }) {
    this.#list = { size, first, fetch, current, beside };
    this.count.textContent = number(size);
    this.room.style.height = `${this.#roomHeight}px`;
    if (current !== undefined) this.#scrollTo(current);
    this.#fill();
  }

  #scrollTo(place) {
    const lastOffset = Math.max(1, this.#list.size - this.#inSight);
    this.scroller.scrollTop = ((place - (this.#inSight >> 1)) / lastOffset) * (this.#roomHeight - this.height);
  }

  /** The place in the list of the row that has the keyboard's focus. A page around this one may have it instead. */
  get #focused() {
    const row = document.activeElement?.closest("tr");
    return this.table.contains(row) && document.hasFocus() ? this.#firstWritten + row.sectionRowIndex : undefined;
  }

  get #inSight() {
    return Math.max(1, Math.floor(this.height / ROW) - 1);
  }

  get #roomHeight() {
    return Math.min(TALLEST, (this.#list.size + 1) * ROW);
  }

  #fill() {
    const { size, first, fetch } = this.#list;
    const inSight = this.#inSight;
    const share = Math.min(1, this.scroller.scrollTop / Math.max(1, this.#roomHeight - this.height));
    const offset = Math.round(share * Math.max(0, size - inSight));
    const count = Math.min(inSight, size - offset);
    if (offset + count <= first.length) {
      this.#fetching.cancel();
      this.#write(offset, first.slice(offset, offset + count));
      return;
    }
    // Rows of another step would mislead, so they are dimmed until this step's have come.
    const list = this.#list;
    this.table.classList.add("stale");
    this.#fetching.next(
      () => fetch(offset, count),
      (items) => list === this.#list && this.#write(offset, items),
    );
  }

  #write(offset, items) {
    const focused = this.#focused;
    const show = shownApart([...(this.#list.beside ?? []), ...figuresOfRows(items)]);
    const cells = items.map((item) => this.cells(item, show));
    this.table.replaceChildren(...tableParts(this.headings, cells, (column) => column > 0));
    this.#firstWritten = offset;
    const { rows } = this.table.tBodies[0];
    rows[this.#list.current - offset]?.setAttribute("aria-current", "step");
    if (focused !== undefined)
      (rows[focused - offset]?.querySelector("button") ?? this.scroller).focus({ preventScroll: true });
    this.table.classList.remove("stale");
  }
}
