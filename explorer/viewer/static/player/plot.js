// Two series over the whole run, side by side, with a cursor at the step. A click seeks.
import { number } from "../page.js";
import { colours, freshContext, line, onRedraw, write } from "../pictures/canvas.js";

const [GAP, CAPTION] = [12, 36];

/** With as many digits as it takes to tell the ends apart. */
function range(low, high) {
  if (low === high) return `always ${number(low)}`;
  const precise = (digits) => (value) => value.toLocaleString("en", { maximumSignificantDigits: digits });
  const spell = [number, ...[6, 9, 12, 17].map(precise)].find((candidate) => candidate(low) !== candidate(high));
  return `${spell(low)} to ${spell(high)}`;
}

export class Plot {
  #step = 0;
  #series = [];

  constructor(canvas, last, seek) {
    Object.assign(this, { canvas, last });
    const point = (event) => {
      if (event.buttons) seek(Math.round(((event.offsetX % (this.#width + GAP)) / this.#width) * last));
    };
    canvas.onpointerdown = point;
    canvas.onpointermove = point;
    onRedraw(canvas, () => this.#draw());
  }

  get #width() {
    return (this.canvas.clientWidth - GAP) / 2;
  }

  fill(profile) {
    this.#series = Object.entries(profile.series).map(([name, values]) => {
      const points = profile.steps.map((step, i) => [step, values[i]]).filter(([, value]) => typeof value === "number");
      const [low, high] = [Math.min, Math.max].map((pick) => pick(...points.map(([, value]) => value)));
      const title = name === "Open" ? "size of Open" : name;
      return { title, points, low, high, caption: points.length ? range(low, high) : "" };
    });
    this.#draw();
  }

  point(step) {
    this.#step = step;
    this.#draw();
  }

  #draw() {
    const [width, height] = [this.#width, this.canvas.clientHeight - CAPTION];
    const [context, colour] = [freshContext(this.canvas), colours()];
    context.textAlign = "left";
    this.#series.forEach(({ title, points, low, high, caption }, column) => {
      const left = column * (width + GAP);
      const across = (step) => left + 2 + ((width - 4) * step) / Math.max(1, this.last);
      const level = (value) => CAPTION + 4 + (height - 8) * (high > low ? (high - value) / (high - low) : 0.5);
      context.fillStyle = colour.panel;
      context.fillRect(left, CAPTION, width, height);
      line(
        context,
        points.map(([step, value]) => [across(step), level(value)]),
        colour.accent,
        2,
      );
      line(
        context,
        [CAPTION, CAPTION + height].map((y) => [across(this.#step), y]),
        colour.warm,
        2,
      );
      write(context, title, left, 9, 13, colour.ink, 600);
      write(context, caption, left, 26, 12, colour.faint);
    });
  }
}
