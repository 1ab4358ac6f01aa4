// Two series over the whole run, side by side, with a cursor at the step. A click seeks.
import { same, shownApart } from "../figures.js";
import { colours, freshContext, line, onRedraw, textWidth, write } from "../pictures/canvas.js";

const [GAP, CAPTION] = [12, 36];

function range(low, high) {
  const show = shownApart([low, high]);
  return same(low, high) ? `always ${show(low)}` : `${show(low)} to ${show(high)}`;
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
      const level = (value) => CAPTION + 4 + (height - 8) * (same(low, high) ? 0.5 : (high - value) / (high - low));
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
      const fitting = (text, size, weight) => size * Math.min(1, width / textWidth(text, size, weight));
      write(context, title, left, 9, fitting(title, 13, 600), colour.ink, 600);
      write(context, caption, left, 26, fitting(caption, 12), colour.faint);
    });
  }
}
