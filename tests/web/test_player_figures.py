"""Figures that differ never look equal, and those that differ only by the noise of floats stay short."""

import json
import random
from decimal import Decimal

from playwright.sync_api import expect

from tests.support import arcs
from tests.web.canvas_texts import open_recording, words

ROADS = "from,to,cost\nS,A,100.24\nS,B,100.21\nS,C,0.1\nC,D,0.2\nS,E,0.3\nA,G,7.123456\nB,G,9\n"
_SHOWN = """async (groups) => {
  const { shownApart } = await import("/viewer/static/figures.js");
  return groups.map((figures) => figures.map(shownApart(figures)));
}"""


def test_figures_shown_together_keep_their_order_and_noise_stays_short(page):
    draw = random.Random(0)
    bases = [draw.choice([0.001, 1, -3.5, 999.9995, 1000, 123456]) for _ in range(200)]
    groups = [
        sorted({base * (1 + draw.randint(-9, 9) * 10.0 ** -draw.randint(1, 9)) for _ in range(6)}) for base in bases
    ]
    page.goto("/")
    noisy, *shown = page.evaluate(_SHOWN, [[0.1 + 0.2, 0.3, 100.24, 100.21, 7.123456, "inf", None], *groups])
    assert noisy == ["0.3", "0.3", "100.24", "100.21", "7.123", "∞", "–"]
    for texts in shown:
        read = [Decimal(text.replace(",", "")) for text in texts]
        assert read == sorted(set(read)), texts


def test_close_costs_differ_in_the_lists_the_picture_the_sentence_and_the_plot(page, ex, write):
    ex.run(write("g.csv", ROADS), "ucs", start="S", goal="G")
    open_recording(page, "/runs/1?step=2")
    expect(page.locator("#open td:last-child")).to_have_text(["0.3", "0.3", "100.21", "100.24"])
    assert [words(page).count(cost) for cost in ("100.21", "100.24", "7.123")] == [2, 2, 1]  # on an arc, and on Open
    open_recording(page, "/runs/1?step=5")
    expect(page.locator("#now")).to_have_text("Step 5: expand B, with g = 100.21.")

    ex.run(write("t.json", "[[100.23, 100.24], [100.21, 300]]"), "alphabeta")
    open_recording(page, "/runs/2?step=999")
    assert {"100.23", "100.24", "100.21", "≤100.21 ✂α"} <= set(words(page))
    expect(page.locator("#events td:nth-child(3)").first).to_have_text("100.23")
    expect(page.locator("#ending")).to_contain_text("value 100.23")

    ex.run(write("h.json", "[100.21, 100.24]"), "minimax")
    open_recording(page, "/runs/3")
    page.wait_for_function("() => document.querySelector('#plot').texts.some(({text}) => text == '100.21 to 100.24')")


def test_close_costs_of_two_compared_runs_differ(page, ex, write):
    for cost in (100.24, 100.21):
        ex.run(write(f"{cost}.csv", f"from,to,cost\nS,A,{cost}\nA,G,1\n"), "ucs", start="S", goal="G")
    open_recording(page, "/compare?runs=1,2&step=2")
    expect(page.locator(".now")).to_have_text([f"Step 2: expand A, with g = {g}." for g in (100.24, 100.21)])
    assert "101.24" in words(page)


def test_close_figures_differ_in_a_tree_and_in_an_and_or_graph(page, ex, write):
    spokes = "".join(f"X,n{i},1\n" for i in range(301))  # too many arcs to lay out, so the tree is drawn
    ex.run(write("g.csv", f"from,to,cost\nS,A,100.2412\nS,B,100.2409\nA,G,1\n{spokes}"), "ucs", start="S", goal="G")
    open_recording(page, "/runs/1?step=1")
    assert {"100.2412", "100.2409"} <= set(words(page))

    ways = [{"to": [goal], "cost": cost} for goal, cost in {"a": 100.24, "b": 100.21}.items()]
    ex.run(write("g.json", json.dumps({"start": "s", "goals": ["a", "b"], "and-or": {"s": ways}})))
    open_recording(page, "/runs/2?step=1")
    assert {"100.24", "100.21"} <= set(words(page))


def test_a_sentence_does_not_give_a_node_the_cost_of_one_that_has_left_open(page, ex):
    run = ex.run(arcs("S A 100.24, S B 100.21, S C 100.2101, A G 1").built_in(), "ucs")
    page.goto("/runs/1?step=3")
    expect(page.locator("#now")).to_have_text("Step 3: expand C, with g = 100.2101.")
    assert "expanded with g = 100.2101" in " ".join(run.why("C").explanation)
