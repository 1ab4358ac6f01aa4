"""Reads a stage's canvas as a viewer would: every text that is drawn, with its box and size in pixels."""

import json
from itertools import combinations

RECORD = """
const canvases = CanvasRenderingContext2D.prototype;
const { fillText, clearRect } = canvases;
canvases.clearRect = function (...values) { this.canvas.texts = []; clearRect.apply(this, values); };
canvases.fillText = function (text, x, y) {
  const [{ a: scale, e, f }, ink] = [this.getTransform(), this.measureText(text)];
  const [across, down] = [e + scale * x, f + scale * y];
  if (text) this.canvas.texts?.push({
    text, size: scale * this.font.match(/([\\d.]+)px/)[1],
    left: across - scale * ink.actualBoundingBoxLeft, right: across + scale * ink.actualBoundingBoxRight,
    top: down - scale * ink.actualBoundingBoxAscent, bottom: down + scale * ink.actualBoundingBoxDescent,
  });
  fillText.call(this, text, x, y);
};
window.inSight = () => {
  const canvas = document.querySelector(".view > canvas");
  const [frame, corner] = [canvas, document.querySelector(".overview")].map((part) => part.getBoundingClientRect());
  const isHidden = (t) => t.left + frame.left < corner.right && t.right + frame.left > corner.left
    && t.top + frame.top < corner.bottom && t.bottom + frame.top > corner.top;
  const bottom = Math.min(frame.height, innerHeight - frame.top);
  const isInside = (t) => t.left >= 0 && t.top >= 0 && t.right <= frame.width && t.bottom <= bottom;
  return canvas.texts.filter((t) => isInside(t) && !isHidden(t));
};
"""

_VISIT = """async ([steps, look]) => {
  const [$, seen] = [(selector) => document.querySelector(selector), []];
  for (const step of steps) {
    Object.assign($("#scrubber"), { value: step }).dispatchEvent(new Event("input"));
    while ($(".stage").dataset.step != step) await new Promise((done) => setTimeout(done));
    seen.push(await window[look]());
  }
  return JSON.stringify(seen);
}"""


def open_recording(page, url):
    page.emulate_media(reduced_motion="reduce")
    page.add_init_script(f"if (!window.inSight) {{ {RECORD} }}")
    page.goto(url)
    page.wait_for_selector(".stage[data-step]")


def in_sight(page):
    return page.evaluate("inSight()")


def words(page):
    return [text["text"] for text in in_sight(page)]


def at_each(page, steps, look="inSight"):
    """What the page's function of that name gives at each step."""
    return json.loads(page.evaluate(_VISIT, [list(steps), look]))


def overlaps(texts):
    return [
        (a["text"], b["text"])
        for a, b in combinations(texts, 2)
        if a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
    ]
