import re
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

from explorer.viewer.outline import Outline
from explorer.viewer.scenes import Scene
from tests.support import KORF_1, Arcs
from tests.web.browsers import forgive_failed_requests
from tests.web.canvas_texts import in_sight, open_recording, words


def at_step(page, step):
    expect(page.locator(".stage").first).to_have_attribute("data-step", str(step))


def scroll(page, name, share):
    page.locator(f"#{name} .rows").evaluate(f"rows => rows.scrollTop = {share} * rows.scrollHeight")


def test_lists_scroll_to_their_last_rows(page, ex):
    frame = ex.run("tiles", start="724506831").at(90)
    game = ex.run("connect4", start="4455", depth=3)
    page.goto("/runs/1?step=90")
    at_step(page, 90)
    for name, last in {"open": frame.open_nodes[-1], "closed": frame.closed_nodes[0]}.items():
        scroll(page, name, 1)
        expect(page.locator(f"#{name} button").last).to_have_text(last.name)
        expect(page.locator(f"#{name} button").last).to_be_in_viewport()
    page.goto(f"/runs/{game.id}?step=60")
    at_step(page, 60)
    scroll(page, "events", 1)
    expect(page.locator("#events tr").last.locator("td").nth(1)).to_have_text("1")


def test_the_overview_of_a_large_tree_leads_to_its_steps(page, ex):
    ex.run("eight-puzzle-hardest", max_generated=4000)
    page.goto("/runs/1")
    page.locator(".overview").click()
    expect(page.locator("#now")).to_contain_text("expand")


def test_an_outline_keeps_each_subtree_in_its_own_stretch(ex):
    tree = Scene(ex.run("tiles", start="724506831").reader)._tree
    outline = Outline(tree, tree.expanded)

    def below(key):
        return [key, *(under for child in tree.children(key) for under in below(child))]

    assert outline.depth.tolist() == tree.g.tolist()
    for key in tree.expanded:
        stretches = [outline.across[below(child)] for child in tree.children(key)]
        assert all(left.max() < right.min() for left, right in pairwise(stretches))


def test_the_last_step_says_how_the_search_ended(page, ex, write):
    endings = {
        "The goal Bucharest is first on Open, and is taken. The search ends, solved: cost 418": ex.run("romania"),
        "Open is empty. The search ends, unsolvable": ex.run(
            write("g.csv", "from,to\nS,A\nG,A\n"), start="S", goal="G"
        ),
        "The search ends, limit": ex.run("romania", max_generated=4),
        "have met": ex.run("romania", "bidirectional"),
        "The search ends, solved: value 1": ex.run("alpha-beta"),
    }
    for ending, run in endings.items():
        page.goto(f"/runs/{run.id}?step=999")
        expect(page.locator("#ending")).to_contain_text(ending)
    page.click("#back")
    expect(page.locator("#ending")).to_be_hidden()


def test_the_solution_plays_alone(page, ex):
    run = ex.run("eight-puzzle")
    open_recording(page, "/runs/1?step=2")
    page.click("#solution")
    page.select_option("#speed", "20")
    expect(page.locator("#now")).to_have_text(f"Move 4 of 4: {run.actions[-1]}, to the goal 123804765.")
    expect(page.locator("#moves button")).to_have_text(run.path)
    assert "move 4" in words(page)
    expect(page).to_have_url(re.compile("move=4"))
    page.click("#solution")
    at_step(page, 2)


def test_recorded_priorities_are_shown(page, ex):
    frame = ex.run("romania", "best-first", priority=lambda g, h: g + 3 * h).at(1)
    open_recording(page, "/runs/1?step=1")
    priorities = ["899", "1,105", "1,197"]  # 140 + 3 × 253, 118 + 3 × 329 and 75 + 3 × 374
    expect(page.locator("#open button")).to_have_text(frame.open)
    expect(page.locator("#open td:last-child")).to_have_text(priorities)
    assert set(priorities) <= set(words(page))


@pytest.mark.parametrize("browser", ["cached", "uncached"], indirect=True)
def test_the_step_survives_reload_and_back(page, ex):
    ex.run("romania")
    page.goto("/runs/1")
    at_step(page, 0)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    page.get_by_role("link", name="SQL").click()
    page.wait_for_selector("#query")
    page.evaluate("history.back()")
    expect(page.locator("#position")).to_have_text("3 of 5")
    page.reload()
    at_step(page, 3)


@pytest.mark.parametrize("problem", ["rooms", "eight-puzzle"])
def test_after_a_failed_request_everything_shows_one_step(page, ex, problem):
    ex.run(problem)
    page.goto("/runs/1?step=1")
    at_step(page, 1)
    page.route("**/frame?*", lambda route: route.abort())
    page.select_option("#speed", "100")
    page.click("#play")
    expect(page.locator(".stage .fault")).to_contain_text("does not answer")
    at_step(page, 1)
    expect(page.locator("#position")).to_contain_text("1 of")
    expect(page.locator("#now")).to_contain_text("Step 1:")
    page.unroute("**/frame?*")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#now")).not_to_contain_text("Step 1:")
    expect(page.locator(".stage .fault")).to_be_hidden()
    forgive_failed_requests(page)


def test_a_slow_step_shows_a_sign_and_no_unexplored_map(page, ex):
    ex.run("rooms")
    held = []
    page.route("**/window?*", lambda route: held.append(route))
    page.goto("/runs/1?step=200")
    expect(page.locator(".loading")).to_have_text("Loading step 200…")
    expect(page.locator(".loading")).to_be_visible()
    blank = "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.every(v => !v)"
    assert page.locator(".view > canvas").evaluate(blank)
    held[0].continue_()
    at_step(page, 200)
    expect(page.locator(".loading")).to_be_hidden()


def test_a_watched_run_outlasts_a_lost_connection(page, http):
    http.post(
        "/api/runs",
        json={"problem": "tiles", "algorithm": "idastar", "record": "summary", "heuristic": "zero", **KORF_1},
    )
    page.route("**/api/runs/1?*", lambda route: route.abort())
    page.goto("/runs/1")
    expect(page.locator("#watch .fault")).to_contain_text("does not answer")
    http.post("/api/runs/1/cancel")
    page.unroute("**/api/runs/1?*")
    expect(page.locator("header")).to_contain_text("interrupted")
    forgive_failed_requests(page)


def test_the_chart_of_an_f_that_never_changes_is_flat(page, ex, http):
    run = ex.run(np.ones((40, 60)), start=(0, 0), goal=(59, 37))
    assert len({frame.expanded.f for frame in run.replay().steps}) > 1  # by rounding alone
    open_recording(page, "/runs/1")
    page.wait_for_function("() => document.querySelector('#plot').texts.length")
    assert "always 74.33" in page.evaluate("document.querySelector('#plot').texts.map(({text}) => text)")


def test_long_states_keep_to_one_line_and_their_own_list(page, ex):
    ex.run(
        Arcs([("S" * 70, f"{n}11,9{'6' * 60}", 1) for n in range(3)] + [("S" * 70, "G", 9)], start="S" * 70).built_in()
    )
    page.goto("/runs/1?step=1")
    at_step(page, 1)
    for name in ("open", "closed"):
        section, button = (page.locator(part).first.bounding_box() for part in (f"#{name}", f"#{name} button"))
        assert button["height"] < 26
        assert button["x"] + button["width"] <= section["x"] + section["width"]


def test_on_a_phone_the_answer_to_a_tap_is_in_sight(page, ex):
    ex.run("eight-puzzle")
    page.set_viewport_size({"width": 380, "height": 700})
    open_recording(page, "/runs/1")
    name = next(text for text in in_sight(page) if text["text"] == "S0")
    page.locator(".view > canvas").click(position={"x": name["left"], "y": name["bottom"]})
    expect(page.locator("#why h2")).to_contain_text("283104765")
    expect(page.locator("#why")).to_be_in_viewport(ratio=0.99)


def test_games_are_compared_and_explained_by_their_events(page, ex, write):
    tree = write("t.json", "[[3,12,8],[2,4,6],[14,5,2]]")
    pruning, _ = ex.run(tree, "alphabeta"), ex.run(tree, "minimax")
    page.goto("/compare?runs=1,2")
    at_step(page, 0)
    page.click("#diverge")
    expect(page.locator(".now")).to_have_text(["Event 10: MAX root is worth ≥3.", "Event 10: leaf 1.1 is worth 4."])
    assert pruning.why("1.0").explanation == ["It was generated from 1.", "Event 8: it is a leaf worth 2."]


def test_a_cells_expansion_is_explained_before_its_duplicates(page, ex):
    ex.run(np.ones((6, 6)), "ucs", start=(0, 0), goal=(5, 5))
    page.goto("/runs/1?state=2,2")
    expect(page.locator("#why h2")).to_have_text("2,2: expanded")
    told = page.locator("#why li").all_inner_texts()
    are_duplicates = ["duplicate" in sentence for sentence in told]
    assert "expanded" in told[1]
    assert are_duplicates == sorted(are_duplicates)
    assert sum(are_duplicates) == 7  # from all its neighbours but the first


def test_an_expansion_is_told_however_many_duplicates_came_before(ex):
    hubs = [("S", f"n{i}", 1) for i in range(30)] + [(f"n{i}", "X", 5) for i in range(30)]
    told = ex.run(Arcs([*hubs, ("X", "G", 1)]).built_in(), "ucs").why("X").explanation
    assert told[1].startswith("Step 32: expanded")
    assert told[-1].startswith("Cut to 12 of 31 events")


def test_enter_on_a_row_keeps_the_focus_and_space_on_a_menu_or_link_does_not_play(page, ex):
    ex.run("rooms")
    page.goto("/runs/1?step=30")
    at_step(page, 30)
    name = page.locator("#open button").last.inner_text()  # which the answer pushes out of sight
    page.locator("#open button").last.press("Enter")
    expect(page.locator("#why h2")).to_contain_text(name)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    expect(page.locator("#open button:focus")).to_have_text(name)
    page.keyboard.press("ArrowRight")
    at_step(page, 31)
    expect(page.locator("#open button:focus")).to_have_count(1)

    for control in ("header a:visible", "header summary"):
        page.locator(control).first.press(" ")
        assert page.inner_text("#play") == "Play"
    expect(page.locator("header details[open]")).to_have_count(1)


def test_jump_goes_to_the_step_at_which_the_text_says_that_two_runs_part(page, ex):
    first = ex.run("romania")
    for other in (ex.run("romania", "ids"), ex.run("romania", "ucs"), ex.run("romania", max_generated=7)):
        page.goto(f"/compare?runs={first.id},{other.id}")
        at_step(page, 0)
        (step,) = re.findall(r"part at step (\d+)", page.inner_text("main"))
        page.get_by_role("button", name=f"Jump to step {step},").click()
        expect(page.locator("#position")).to_contain_text(f"{step} of")


_RECORD_BOXES = """const canvases = CanvasRenderingContext2D.prototype;
const { roundRect, clearRect } = canvases;
canvases.clearRect = function (...box) { this.canvas.boxes = []; clearRect.apply(this, box); };
canvases.roundRect = function (...box) {
  const { a, e, f } = this.getTransform();
  this.canvas.boxes.push([...box, a, e, f]);
  roundRect.apply(this, box);
};"""


def test_practice_is_drawn_the_same_whichever_nodes_will_be_cut(page, ex, write):
    page.add_init_script(f"{{ {_RECORD_BOXES} }}")
    trees = ["[[3,4,8],[2,5,6],[7,9,1]]", "[[1,4,8],[2,5,6],[7,9,3]]"]
    written_out = [ex.run(write(f"{i}.json", tree), "alphabeta") for i, tree in enumerate(trees)]
    unfolding = [ex.run("tictactoe", "alphabeta", start="XOXOX....", depth=2, heuristic=h) for h in ("zero", "lines")]
    for runs in (written_out, unfolding):
        drawn = []
        for run in runs:
            open_recording(page, f"/runs/{run.id}/practice")
            drawn.append(page.evaluate("document.querySelector('.view > canvas').boxes"))
        assert runs[0].leaves != runs[1].leaves
        assert drawn[0] == drawn[1] != []


def test_a_lazy_search_says_so_explains_its_stars_and_draws_no_h_before_it_is_known(page, ex):
    run = ex.run("courier", "greedy", heuristic="hff", lazy=True, preferred=True)
    open_recording(page, "/runs/1?step=1")
    expect(page.locator("#open button").first).to_contain_text("* ")
    expect(page.locator(".remarks")).to_contain_text(re.compile(r"is lazy.*\* marks a helpful node"))
    assert [word for word in words(page) if word.isdecimal()] == [f"{run.at(1).expanded.h:g}"]


def test_the_player_advises_no_flag(page, ex):
    stopped = ex.run("romania", max_generated=4)
    assert "--record" in stopped.message
    page.goto("/runs/1?step=99")
    expect(page.locator("#ending")).to_have_text(
        "The search ends, limit: stopped at its limit of 4 generated nodes; raise it, or record only a summary."
    )
    page.goto("about:blank")
    page.set_content(stopped.player().html)
    expect(page.locator("header .faint")).to_have_text(
        re.compile("^limit: stopped at its limit of 4 generated nodes[^-]*$")
    )
