"""Practice on a question that is drawn from a seed, on a read-only service with an empty store."""

import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from explorer.formats.loader import from_source
from explorer.formats.text.source import Source
from explorer.generating.series import seeded
from explorer.teaching.exercises import making
from explorer.teaching.exercises.question_kinds import KINDS
from explorer.teaching.exercises.spec import read_spec
from explorer.teaching.grade import judge_picks
from explorer.teaching.practice.generated import OFFERED, GeneratedQuestion
from tests.teaching.literal_student import GraphFigure, GridFigure, LiteralStudent, TilesFigure, leaves_read
from tests.web.test_practice import pick


@pytest.fixture
def http(serve):
    with serve(read_only=True) as client:
        yield client


def paths_to_leaves(tree, above=""):
    for name, below in tree.items():
        yield from paths_to_leaves(below, f"{above}{name}.") if isinstance(below, dict) else [(name, above + name)]


def solved_from_its_words(http, drawn):
    asked = http.get("/api/practice", params=drawn).json()
    words, kind = " ".join([asked["words"], *asked["rules"]]), drawn["kind"]
    if kind == "tree":
        tree = json.loads(asked["problem"])["tree"]
        return [dict(paths_to_leaves(tree))[leaf] for leaf in leaves_read(tree, words, max_is_first=True)]
    problem = from_source(Source("problem" + KINDS[kind].suffix, asked["problem"].encode()), {})
    figure = {"graph": GraphFigure, "grid": lambda grid: GridFigure(grid, words), "tiles": TilesFigure}[kind](problem)
    return [*LiteralStudent(figure, words, Random(0)).solve(), figure.goal]


def turn(http, drawn, picks, ended=False):
    return http.post("/api/practice", json={"question": drawn, "picks": picks, "ended": ended}).json()


def test_whoever_follows_the_words_of_any_question_makes_no_mistake(http, ex):
    for kind, algorithms in OFFERED.items():
        for algorithm in algorithms:
            drawn = {"kind": kind, "algorithm": algorithm, "seed": 1}
            picks = solved_from_its_words(http, drawn)
            judged = turn(http, drawn, picks, ended=True)
            assert (judged["picks"], judged["mistake"], judged["finished"]) == (picks, None, True), drawn
            assert turn(http, drawn, picks[1:], ended=True)["mistake"], drawn
    assert len(ex.runs()) == 0


def test_every_pick_that_is_accepted_is_a_choice():
    """A beam's ties are rare, so it gets more questions."""
    chance = Random(0)
    drawn = [(kind, algorithm, 1) for kind, algorithms in OFFERED.items() for algorithm in algorithms]
    for kind, algorithm, seed in [*drawn, ("graph", "beam", 2), ("grid", "beam", 6), ("tiles", "beam", 2)]:
        question, picks = GeneratedQuestion(kind, algorithm, seed), []
        while len(picks) < 8 and (legal := judge_picks(question.words.plans[algorithm], picks, False).allowed):
            offered = {choice.state for choice in question.practise(picks).standing.choices}
            assert set(legal) <= offered, (kind, algorithm, seed, picks)
            picks.append(chance.choice(legal))


def test_a_mistake_is_explained_by_the_figure_that_the_rules_name(http):
    drawn = {"kind": "graph", "algorithm": "ucs", "seed": 4}
    arcs = GraphFigure(GeneratedQuestion(**drawn).words.variant.problem).arcs
    (least, nearest), *_, (most, furthest) = sorted((cost, to) for at, to, cost in arcs if at == "S")
    told = turn(http, drawn, ["S", furthest])["mistake"]
    assert told == f"{furthest} has g = {most:g}, but {nearest} is on Open with g = {least:g}."


def test_nothing_that_is_sent_depends_on_the_steps_to_come(http):
    for kind in OFFERED:
        scenes = [http.get("/api/practice", params={"kind": kind, "seed": seed}).json()["scene"] for seed in range(6)]
        assert all(scene == scenes[0] for scene in scenes)

    drawn = {"kind": "graph", "algorithm": "bfs", "seed": 2}
    edges = GraphFigure(GeneratedQuestion(**drawn).words.variant.problem).arcs
    standing = turn(http, drawn, ["S"])["standing"]
    assert {node["state"] for node in standing["picture"]["tree"]} == {"S", *(to for at, to, _ in edges if at == "S")}
    assert not any(node["on_solution"] for node in standing["picture"]["tree"])


def test_a_node_that_will_be_cut_is_sent_just_as_one_that_will_be_read(http):
    drawn = {"kind": "tree", "algorithm": "alphabeta", "seed": 3}
    leaves = solved_from_its_words(http, drawn)
    for count in range(len(leaves) + 1):
        standing = turn(http, drawn, leaves[:count])["standing"]
        tree = standing["picture"]["tree"]
        assert len(standing["choices"]) == 16 - count and len(leaves) < 16
        assert [node["key"] for node in tree] == [node["node"] for node in tree] == list(range(31))
        assert len({(node["outcome"], node["made_at"], node["step"], node["on_solution"]) for node in tree}) == 1
        assert all(node["h"] for node in tree if node["is_goal"])
        told = [node for node in tree if node["events"]]
        assert [node["state"] for node in told if node["is_goal"]] == leaves[:count]
        assert all(event[0] <= standing["step"] for node in told for event in node["events"])


def test_no_question_of_practice_is_drawn_from_numbers_that_an_exercise_can_have(monkeypatch):
    """A generator is seeded with a whole number, a space and a text, and the first letters of that text differ."""
    drawn_from = []
    monkeypatch.setattr(making, "seeded", lambda seed, text: drawn_from.append(text) or seeded(seed, text))
    practised = [GeneratedQuestion(kind, None, 77).words.variant.text for kind in OFFERED]
    of_practice, drawn_from[:] = {text[0] for text in drawn_from}, []
    for kind, text in zip(OFFERED, practised, strict=True):
        lookalike = {"name": f"practice {kind} {OFFERED[kind][0]}", "kind": kind}
        spec = read_spec({"seed": 0, "students": ["77"], "questions": [lookalike]})
        assert making.Setter(spec.questions[0], 0).variant(spec.students[0]).text != text
    assert (of_practice, {text[0] for text in drawn_from}) == ({"p"}, {"["})


def test_a_question_is_chosen_only_by_kind_algorithm_and_seed(http):
    drawn = {"kind": "graph", "seed": 1}
    for more in ({"student": "Ann"}, {"nodes": 6}, {"seed": '1 ["'}, {"seed": 2**63}, {"seed": -1}):
        assert http.post("/api/practice", json={"question": drawn | more}).status_code == 422
        asked = http.get("/api/practice", params=drawn | more)
        assert asked.status_code == 422 if "seed" in more else asked.text == http.get("/api/practice?seed=1").text
    assert "choose from graph, grid, tiles, tree" in http.get("/practice?kind=maze").text
    assert "choose from alphabeta, minimax" in http.get("/practice?kind=tree&algorithm=astar").text
    for body in ({}, {"run": 1, "question": drawn}):
        assert http.post("/api/practice", json=body).json()["detail"] == "give either `run` or `question`"


def test_a_student_practises_at_once_shares_the_address_and_takes_another(page, http, ex, monkeypatch):
    seeds = iter(range(1, 100))
    monkeypatch.setattr("secrets.randbelow", lambda _: next(seeds))

    def drawn():
        return dict(re.findall(r"(\w+)=([\w-]+)", page.url))

    page.goto("/practice")
    first, picks = page.url, solved_from_its_words(http, drawn())
    expect(page.locator("#rules")).to_contain_text("Expand the node on Open with the least f = g + h")
    pick(page, *picks[:2])
    expect(page.locator("#question")).to_contain_text("Step 3")
    figure = page.inner_html("#posed")
    page.goto(first)
    assert page.inner_html("#posed") == figure
    pick(page, *picks[2:])
    expect(page.locator("#question")).to_contain_text(f"after {len(picks)} picks and 0 mistakes")
    page.get_by_role("link", name="Another like this").click()
    expect(page.locator("#question")).to_contain_text("Step 1")
    assert page.inner_html("#posed") != figure

    page.set_viewport_size({"width": 1024, "height": 500})
    rules, stage = (page.locator(part).bounding_box() for part in ("#rules", ".stage"))
    assert rules["y"] + rules["height"] <= stage["y"]

    page.set_viewport_size({"width": 380, "height": 700})
    page.get_by_role("link", name="tree").click()
    expect(page.locator("h1")).to_contain_text("Alpha-beta")
    leaves = solved_from_its_words(http, drawn())
    pick(page, leaves[1])
    expect(page.locator("#mistake")).to_contain_text(leaves[0])
    pick(page, *leaves[:2])
    expect(page.locator(".stage")).to_have_attribute("data-step", "3")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert len(ex.runs()) == 0
