// The lists beside the picture: Open and Closed, a step's successors, a game's events, or the moves of the solution.
import { figuresOfFrame } from "../figures.js";
import { element, number } from "../page.js";
import { LongList } from "./long-list.js";
import { claim, figuresOf, lineOf, nameOf, stateText } from "./sentences.js";

const LONG_NAME = 15; // characters; beyond it, Open and Closed each need the full width

/** `of` gives a list's size in a frame, and its first rows. */
const LISTS = {
  open: { title: "Open", order: "next first", of: (frame) => [frame.open_size, frame.open_nodes] },
  closed: {
    title: "Closed",
    order: "newest",
    of: (frame) => [frame.closed_size, frame.closed_nodes.toReversed()],
  },
  generated: {
    title: "Generated",
    order: "if not pruned",
    of: (frame) => [frame.generated_size, frame.generated],
  },
  quantities: { of: (frame) => [frame.quantities_size, frame.quantities] },
  events: { of: (frame) => [frame.step, frame.events.toReversed()] },
};

export class Lists {
  #stacked = false;

  constructor(root, scene, source, { onPick, onMove }) {
    Object.assign(this, { root, scene, source });
    const button = (textContent, title, onclick) => element("button", { type: "button", textContent, title, onclick });
    const link = (item) => button(this.#name(item), item.path?.join("-") ?? item.state, () => onPick(item.state));
    this.ofSearch = scene.lists.map((id) => {
      if (scene.listings) return new LongList({ id, ...scene.listings[id], cells: (row) => [link(row), ...row.cells] });
      if (id === "quantities") return this.#quantities(link);
      return id === "events" ? this.#events(link) : this.#nodes(id, link);
    });
    this.moves = new LongList({
      id: "moves",
      title: lineOf(scene).replace(/^./, (first) => first.toUpperCase()),
      headings: ["state", "move"],
      cells: ({ state, move }) => [button(stateText(state), state, () => onMove(move)), number(move)],
    });
    root.append(...[...this.ofSearch, this.moves].map((list) => list.root));
    this.#choose(this.ofSearch);
  }

  #name(item) {
    if (item.cells) return stateText(item.label ?? item.state);
    const name = item.path && !this.scene.boards ? item.path.join("-") : nameOf(this.scene, item);
    if (item.helpful) return `* ${name}`;
    return item.direction === "backward" ? `← ${name}` : name;
  }

  #events(link) {
    const bounds = this.scene.prunes && !this.scene.wins_only ? { α: "alpha", β: "beta" } : {};
    const cells = (event, show) => [
      link(event),
      number(event.step),
      claim(this.scene, event, show) + (event.cutoff ? " ✂" : ""),
      ...Object.values(bounds).map((name) => show(event[name])),
    ];
    const headings = ["newest first", "event", "value", ...Object.keys(bounds)];
    return new LongList({ id: "events", title: "Events", headings, cells });
  }

  #quantities(link) {
    const cells = ({ of, name, value }, show) => [link(of), name, show(value)];
    return new LongList({
      id: "quantities",
      title: "Worked out",
      headings: ["at this step", "figure", "value"],
      cells,
    });
  }

  #nodes(id, link) {
    const figures = id === "closed" ? [] : figuresOf(this.scene);
    const cells = (item, show) => [link(item), ...figures.map((name) => show(item[name]))];
    const { title, order } = LISTS[id];
    const list = new LongList({ id, title, headings: [order, ...figures], cells });
    if (id === "open" && this.scene.sorted_by) list.root.title = `Open is sorted by ${this.scene.sorted_by}.`;
    return list;
  }

  #choose(shown) {
    for (const list of [...this.ofSearch, this.moves]) list.root.hidden = !shown.includes(list);
  }

  showFrame(frame) {
    const { listed } = frame;
    const contents = this.scene.lists.map((id) => (listed ? [listed[id].size, listed[id].rows] : LISTS[id].of(frame)));
    const figures = figuresOf(this.scene).length;
    const [[, leading]] = contents;
    const isWide = Boolean(listed) || this.scene.lists.includes("quantities");
    this.#stacked ||= isWide || figures > 3 || leading.some((item) => this.#name(item).length > LONG_NAME);
    this.root.classList.toggle("stacked", this.#stacked);
    this.#choose(this.ofSearch);
    const beside = figuresOfFrame(frame);
    this.ofSearch.forEach((list, i) => {
      const [size, first] = contents[i];
      const fetch = (offset, limit) => this.source.rows(list.root.id, frame.step, offset, limit);
      list.show({ size, first, fetch, beside });
    });
  }

  showMove(moves, current) {
    this.#choose([this.moves]);
    this.moves.show({ size: moves.length, first: moves, current });
  }
}
