"""A student's own search, judged pick by pick."""

import random
import re

import networkx as nx
import pytest
from playwright.sync_api import expect

from explorer import load
from explorer.teaching.grade import judge_picks
from explorer.teaching.practice import plan_with_free_ties, practise
from explorer.teaching.practice.leaves import after_leaves
from explorer.viewer.scenes import Scene
from tests.support import Arcs, arcs

TIED = "S A 1, S B 1, A C 1, B D 1, C G 5, D G 1"


def choices(page):
    return page.locator("#choices strong")


def pick(page, *states):
    for state in states:
        expect(page.locator("#choices")).to_have_attribute("aria-busy", "false")
        page.locator(f'#choices button[value="{state}"]').click()


def play(run, chance):
    """Each turn of a search that takes a random legal pick, up to 25 of them."""
    scene, picks = Scene(run.reader), []
    plan = plan_with_free_ties(scene)
    while len(picks) < 25:
        turn, allowed = practise(scene, picks), judge_picks(plan, picks).allowed
        assert turn.mistake is None
        yield turn, allowed
        if not allowed:
            assert practise(scene, picks, ended=True).finished
            return
        picks = [*picks, chance.choice(allowed)]


def random_graph(chance):
    graph = nx.gnp_random_graph(7, 0.4, seed=chance.randrange(10**6), directed=True)
    nx.set_edge_attributes(graph, {edge: chance.randint(1, 2) for edge in graph.edges}, "weight")
    nx.set_node_attributes(graph, {node: chance.randint(0, 3) * (node != 6) for node in graph}, "h")
    return graph


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        *((name, {}) for name in ("astar", "greedy", "bfs", "dfs", "ids", "idastar", "hill-climbing", "branch-bound")),
        *((name, {"convention": course}) for name in ("dfs", "astar", "hill-climbing") for course in ("cs188", "mit")),
        *((name, {"goal_test": "generation"}) for name in ("bfs", "ucs")),
        ("beam", {"width": 2}),
        ("dls", {"depth": 2}),
    ],
)
def test_each_legal_pick_is_on_offer_and_the_order_tells_nothing(ex, algorithm, options):
    chance = random.Random(algorithm)
    for _ in range(4):
        run = ex.run(load(random_graph(chance), start=0, goal=6), algorithm, max_generated=500, **options)
        for turn, allowed in play(run, chance):
            offered = [choice.state for choice in turn.standing.choices if not choice.remark]
            assert offered == sorted(offered)
            assert set(allowed) <= {choice.state for choice in turn.standing.choices}


def test_each_tie_for_the_last_place_in_a_beam_is_on_offer(ex):
    scene = Scene(ex.run(arcs("S A 1, S B 1, S C 1, S D 1, A G 1").built_in(), "beam", width=2).reader)
    for picks, waiting in [("SA", "BCDG"), ("SD", "ABC"), ("SAC", "G")]:
        assert "".join(choice.state for choice in practise(scene, list(picks)).standing.choices) == waiting


def test_any_ties_lead_uniform_cost_search_to_the_true_cost(ex):
    chance = random.Random(1)
    for graph in [random_graph(chance) for _ in range(8)]:
        *_, (last, _) = play(ex.run(load(graph, start=0, goal=6), "ucs"), chance)
        assert last.standing.cost == nx.single_source_dijkstra_path_length(graph, 0).get(6)


@pytest.mark.parametrize(
    ("problem", "options"),
    [("tictactoe", {"start": "XO..X...O"}), ("connect4", {"depth": 2}), ("tictactoe", {"depth": 2, "symmetry": True})],
)
def test_a_games_next_leaf_is_offered_by_the_same_rule_as_the_wrong_ones(ex, problem, options):
    run = ex.run(problem, **options)
    scene = Scene(run.reader)
    for turn, allowed in play(run, random.Random(0)):
        unaided = after_leaves(scene, plan_with_free_ties(scene), turn.picks, due=[], finished=False).choices
        assert set(allowed) <= {choice.state for choice in unaided}
        assert turn.picks or len(unaided) > 2


def test_a_goal_that_is_tested_when_generated_comes_next(ex):
    scene = Scene(ex.run(arcs("S A 1, S B 1, A G 1").built_in(), "bfs", goal_test="generation").reader)
    assert practise(scene, ["S", "A", "B"]).mistake == "B cannot come next: bfs goes on to G."
    assert practise(scene, ["S", "A", "G"]).finished


def test_a_leaf_whose_name_is_the_next_leafs_value_is_wrong(ex):
    scene = Scene(ex.run(load([1, 5])).reader)
    assert "The next leaf is 0, worth 1, and not 1" in practise(scene, ["1"]).mistake


@pytest.mark.parametrize("browser", ["cached", "uncached"], indirect=True)
def test_practice_follows_the_students_ties_explains_mistakes_and_survives_reload(page, ex):
    assert ex.run(arcs(TIED).built_in(), "ucs").at(2).state == "A"
    page.goto("/runs/1")
    page.get_by_role("link", name="Practise").click()
    pick(page, "S", "B")
    expect(choices(page)).to_have_text(["A", "D"])
    pick(page, "D")
    expect(page.locator("#mistake")).to_contain_text("D has f = 2 (g = 2, h = 0), but A is on Open with f = 1")
    page.reload()
    expect(choices(page)).to_have_text(["A", "D"])
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator("#scrubber")).to_be_visible()
    page.evaluate("setTimeout(() => history.back())")
    pick(page, "A", "D")
    expect(choices(page)).to_have_text(["C", "G"])
    page.click("#undo")
    pick(page, "C", "D", "G")
    expect(page.locator("#question")).to_have_text("✓ Finished, at a cost of 3, after 6 picks and 1 mistake.")
    page.click("#restart")
    expect(choices(page)).to_have_text(["S"])


def test_the_student_must_see_the_last_cutoff_too(page, ex):
    ex.run(load([[3, 12], [2, 4]]))
    page.goto("/runs/1/practice")
    pick(page, "0.0", "0.1")
    expect(choices(page)).to_have_text(["1.0", "1.1"])
    page.click("#ended")
    expect(page.locator("#mistake")).to_contain_text("nothing cuts off 1.0")
    pick(page, "1.0", "1.1")
    expect(page.locator("#mistake")).to_contain_text("1.1 is never read")
    page.click("#ended")
    expect(page.locator("#question")).to_have_text(re.compile("Finished, after 3 picks and 2 mistakes"))


def test_names_are_text_on_a_phone(page, ex):
    name = "<img src=x onerror=alert(1)>"
    ex.run(Arcs([("S", name, 1), (name, "G", 1)], {}).built_in())
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto("/runs/1/practice")
    pick(page, "S")
    expect(choices(page)).to_have_text([name])
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_read_only_service_judges_picks_and_says_what_cannot_be_practised(serve, ex):
    ex.run("romania"), ex.run("romania", "bidirectional")
    with serve(read_only=True) as http:
        turn = http.post("/api/practice", json={"run": 1, "picks": ["Arad", "Zerind"]}).json()
        assert turn["picks"] == ["Arad"] and "Sibiu is on Open with f = 393" in turn["mistake"]
        assert http.post("/api/practice", json={"run": 1, "picks": ["Paris"]}).status_code == 400
        assert "Practise" not in http.get("/runs/2").text
        assert "one Open list" in http.get("/runs/2/practice").text
    assert len(ex.runs()) == 2


def test_a_run_whose_options_hold_more_than_rules_can_be_practised(http, ex):
    ex.run("courier"), ex.run("romania", convention="aima")  # these store a heuristic's revision, and what was asked
    assert [http.get(f"/runs/{run}/practice").status_code for run in (1, 2)] == [200, 200]


def test_choices_that_nearly_tie_do_not_look_tied(page, ex):
    ex.run(arcs("S A 1.00002, S B 1.00001, A G 1, B G 1").built_in(), "ucs")
    page.goto("/runs/1/practice")
    page.click("#choices [value=S]")
    expect(page.locator("#choices .faint")).to_have_text(["g 1.00002", "g 1.00001"])
