"""What a class sees on a projector of 1280×720."""

import shlex

import numpy as np
import pytest

from explorer.analysis.replay.search_tree import search_tree
from explorer.formats.registry import examples
from explorer.problems.domains import domain_of
from explorer.render.pictures.boards import board_of, changes_in
from tests.web.canvas_texts import at_each, in_sight, open_recording, overlaps, words

MOST_STEPS = 12


def names_of_current(run, step):
    """The texts by which the picture may name the node of a step."""
    told = run.at(step, 1)
    if run.solution:
        return {told.state}
    node = told if run.is_game else told.expanded
    if run.is_game and told.kind == "leaf" and domain_of(run.kind).written_out:
        return {f"{told.value:g}"}
    name = f"S{node.node}" if board_of(run, node.state) else node.state
    if not run.is_game and step > 1 and (changes := changes_in(run, branches := search_tree(run.reader, 999).branches)):
        name = next(f"S{one.node} {changes[one.key]}" for one in branches if one.step == step)
    elif len(name) > 32:
        name = f"S{node.node} {name[:31]}…"
    return {name, f"{name} #{step}", f"{name} (start)", f"{name} (goal)"}


def assert_legible(page, run, most_steps):
    open_recording(page, f"/runs/{run.id}")
    last = int(page.get_attribute("#scrubber", "max"))
    steps = np.unique(np.linspace(1, last, min(last, most_steps)).astype(int)).tolist()
    for step, texts in zip(steps, at_each(page, steps), strict=True):
        assert names_of_current(run, step) & {text["text"] for text in texts}, (run, step)
        assert min(text["size"] for text in texts) >= 12, (run, step)
        assert overlaps(texts) == [], (run, step)


def record_examples(ex, cli):
    for command in [*(example.command for example in examples().values()), "run tiles --start 724506831"]:
        cli(*shlex.split(command), "--db", ex.store.path)
        yield ex.get("last")


def test_every_example_shows_its_current_node_in_text_of_12_pixels_that_nothing_covers(page, ex, cli):
    for run in record_examples(ex, cli):
        assert_legible(page, run, MOST_STEPS)


def test_romania_shows_every_name_and_cost(page, ex, http):
    ex.run("romania")
    scene = http.get("/api/runs/1/scene").json()
    roads = sorted(cost for a, b, cost in zip(scene["sources"], scene["targets"], scene["costs"], strict=True) if a < b)
    open_recording(page, "/runs/1?step=4")
    on_open = [447, 449, 417, 450, 526, 671]
    assert sorted(int(word) for word in words(page) if word.isdecimal()) == sorted(roads + on_open)
    assert {word.partition(" (")[0] for word in words(page) if not word.isdecimal()} == set(scene["names"])


def test_parallel_arcs_and_loops_each_show_their_cost(page, ex, write):
    ex.run(write("g.csv", "from,to,cost\nS,A,11\nS,A,12\nA,S,13\nA,A,14\nA,A,15\nA,G,16\n"), start="S", goal="G")
    open_recording(page, "/runs/1")
    assert {"11", "12", "13", "14", "15", "16"} <= set(words(page))
    assert overlaps(in_sight(page)) == []


def test_a_games_nodes_are_named(page, ex, write):
    ex.run(write("t.json", "[[3,12,8],[2,4,6],[14,5,2]]"))
    open_recording(page, "/runs/1?step=9")
    assert {"root", "0", "1", "2", "≤2 ✂α"} <= set(words(page))


def test_weighted_cells_show_their_costs(page, ex):
    ex.run(np.array([[1, 7, 9], [1, 3, 1]]), start=(0, 0), goal=(2, 1), moves=4)
    open_recording(page, "/runs/1")
    assert {"9", "3"} <= set(words(page))
    assert "costs 1 to 9" in page.inner_text(".key")


@pytest.mark.parametrize("way", ["keys", "overview"])
def test_the_view_can_leave_the_step_and_follow_it_again(page, ex, way):
    run = ex.run("tiles", start="724506831")
    open_recording(page, "/runs/1?step=80")
    current = names_of_current(run, 80)
    if way == "overview":
        page.locator(".overview").click(position={"x": 8, "y": 8})
    for key in "wwww" if way == "keys" else "":
        page.keyboard.press(key)
    assert not current & set(words(page))
    assert page.get_attribute("[data-view=follow]", "aria-pressed") == "false"
    page.get_by_role("button", name="Follow").click()
    assert current & set(words(page))


def test_equal_chances_show_their_probabilities_beside_the_leaves_names(page, ex, write):
    ex.run(write("t.json", '{"tree": {"A": {"x": 2, "y": 4}, "B": {"u": 1, "v": 3, "w": 8}}}'), "expectimax")
    open_recording(page, "/runs/1")
    assert {"x p=0.5", "y p=0.5", "u p=0.333"} <= {word[:9] for word in words(page)}
