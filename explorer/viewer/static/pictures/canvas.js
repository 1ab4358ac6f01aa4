// Drawing on a canvas, in the page's colours.

export function colours() {
  const style = getComputedStyle(document.documentElement);
  const names = [
    "paper",
    "panel",
    "ink",
    "faint",
    "rule",
    "accent",
    "warm",
    "good",
    "open",
    "open-fill",
    "closed-fill",
    "wall",
    "heavy",
  ];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

/** Clears a canvas at the screen's resolution, and returns its context in CSS pixels. */
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineCap: "round" });
}

export function onRedraw(canvas, draw) {
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

const font = (size, weight) => `${weight} ${size}px system-ui, sans-serif`;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");

export function textWidth(text, size, weight = 400) {
  ruler.font = font(size, weight);
  return ruler.measureText(text).width;
}

/** Writes with an edge of the paper's colour, so that lines behind the text do not run through it. */
export function writeHaloed(context, text, x, y, size, colour, weight, paper) {
  Object.assign(context, { font: font(size, weight), strokeStyle: paper, lineWidth: 5 });
  context.strokeText(text, x, y);
  write(context, text, x, y, size, colour, weight);
}

export const boxedSize = (text, size) => [textWidth(text, size, 600) + 14, size + 10];

/** Writes in a box of the paper's colour, whose edge has the colour `rim`. */
export function writeBoxed(context, text, [x, y], size, rim, colour) {
  const [width, height] = boxedSize(text, size);
  Object.assign(context, { strokeStyle: rim, lineWidth: 1.5, fillStyle: colour.paper });
  context.beginPath();
  context.roundRect(x - width / 2, y - height / 2, width, height, 6);
  context.fill();
  context.stroke();
  write(context, text, x, y + 1, size, colour.ink, 600);
}

export function disc(context, [x, y], radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

export function write(context, text, x, y, size, colour, weight = 400) {
  context.font = font(size, weight);
  context.fillStyle = colour;
  context.fillText(text, x, y);
}

export function line(context, points, colour, width, dashes = []) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.setLineDash(dashes);
  context.stroke();
  context.setLineDash([]);
}
