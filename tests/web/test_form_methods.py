"""Each kind of search and of file can be started from the form, by its fields alone."""

import json

import pytest
from playwright.sync_api import expect

from tests.formats.maps.samples import collection, feature, metres
from tests.web.form_steps import field, search, tab

METHODS = [
    ("queens", {"size": "6", "restarts": "20", "sideways": "5", "seed": "3"}),
    ("queens", {"size": "5", "algorithm": "annealing", "steps": "1,000", "temperature": "2", "cooling": "0,99"}),
    ("romania", {"algorithm": "rbfs", "heuristic": "landmarks", "landmarks": "3"}),
    ("tictactoe", {"algorithm": "mcts", "heuristic": "zero", "depth": "9", "iterations": "50", "exploration": "1.5"}),
    ("rooms", {"algorithm": "jps"}),
    ("rooms", {"algorithm": "theta"}),
    ("courier", {"algorithm": "greedy", "lazy": "true", "preferred": "true"}),
    ("courier", {"algorithm": "astar", "heuristic": "lmcut"}),
]


def set_fields(page, fields):
    for name, text in fields.items():
        if name in ("algorithm", "heuristic"):
            field(page, name).select_option(text)
        elif text == "true":
            field(page, name).check()
        else:
            field(page, name).fill(text)


def fresh_form(page):
    page.goto("/new")
    page.evaluate("sessionStorage.clear()")
    page.reload()


def test_each_method_runs_as_it_would_from_python(page, ex):
    numbers = {"1,000": 1000, "0,99": 0.99}
    for example, fields in METHODS:
        fresh_form(page)
        page.select_option("#example", example)
        set_fields(page, fields)
        run = search(page, ex)
        names = {name: fields[name] for name in ("algorithm", "heuristic") if name in fields}
        options = {name: numbers.get(text) or json.loads(text) for name, text in fields.items() if name not in names}
        twin = ex.run(example, names.get("algorithm", "hill-climbing"), names.get("heuristic"), **options)
        assert (run.method, run.options, run.expanded) == (twin.method, twin.options, twin.expanded)


def test_an_and_or_graph_can_be_typed_and_reopened(page, ex):
    page.goto("/new")
    tab(page, "AND/OR")
    page.fill("#alternatives", page.input_value("#alternatives").replace('["C", "D"]', '{"to": ["C", "D"], "cost": 9}'))
    run = search(page, ex)
    assert (run.problem, run.algorithm, run.cost) == ("typed AND/OR graph", "aostar", 1 + 2)
    page.get_by_role("link", name="Change it and run again").click()
    expect(page.locator("#alternatives")).to_be_visible()
    assert search(page, ex).problem_key == run.problem_key


def test_roads_levels_and_files_with_a_question_are_searched_from_an_upload(page, ex, write):
    roads, level = collection(feature([[8, 50], [8.01, 50]])), "#####\n#@$.#\n#####\n"
    for name, text, fields, answer, cost in (
        ("r.geojson", roads, {"start": "8,50.0001", "goal": "8.01,50"}, None, metres((8, 50), (8.01, 50))),
        ("two.xsb", f"{level}\n######\n#@$ .#\n######\n", {}, "2", 2),
        ("m.csv", ",P,Q,R\nP,0,2,-1\nQ,2,0,3\nR,-1,3,0", {"start": "P", "goal": "R"}, "no edge", 5),
        ("m.txt", "S.?.G\n.....\n", {}, "it is open", 4),
    ):
        page.goto("/new")
        tab(page, "Upload")
        page.set_input_files("#file", write(name, text))
        if answer:
            page.locator("#doubt button", has_text=answer).click()
        set_fields(page, fields)
        assert search(page, ex).cost == pytest.approx(cost)
