"""An uploaded trace is given its problem and its algorithm, at once or later."""

import json

import pytest
from playwright.sync_api import expect

from explorer import load
from tests.web.form_steps import field, tab

EDGES = "source,target,cost\nS,A,1\nS,B,5\nA,G,1\nB,G,1"
H = {"S": 2, "A": 1, "B": 0, "G": 0}


def lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


def greedy_trace(cost_to_b=5):
    """It names no algorithm, and as A* it would be faulty: B has f = 5, and A has f = 2."""
    steps = [("expand", "S", 0), ("generate", "A", 1), ("generate", "B", cost_to_b), ("expand", "B", cost_to_b)]
    steps += [(event, "G", cost_to_b + 1) for event in ("generate", "expand", "goal")]
    return lines(*({"event": event, "state": state, "g": g, "h": H[state]} for event, state, g in steps))


def upload(page, file):
    page.goto("/new")
    tab(page, "Upload")
    page.set_input_files("#file", file)


def test_a_trace_is_given_its_problem_and_algorithm_as_it_is_imported(page, ex, write):
    upload(page, write("mine.jsonl", greedy_trace()))
    page.get_by_role("button", name="Import, and name its problem").click()
    expect(page.locator("#trace")).to_contain_text("starts from S")
    page.click("#search")
    expect(page.locator("#fault")).to_contain_text("run 1 starts from S, and romania from Arad")
    page.errors.clear()  # the browser logs a refusal
    tab(page, "Upload")
    page.set_input_files("#file", roads := write("roads.csv", EDGES))
    field(page, "start").fill("S")
    field(page, "goal").fill("G")
    field(page, "algorithm").select_option("greedy")
    page.click("#search")
    expect(page.locator("#verdict")).to_contain_text("breaks no invariant, and agrees with roads.csv")
    assert (ex.get(1).algorithm, ex.get(1).problem_key) == ("greedy", load(roads, start="S", goal="G").key())
    page.goto("/runs/1?step=1")
    expect(page.locator("#checked")).to_contain_text("No fault found")


def test_the_check_page_leads_to_naming_the_algorithm_and_a_stored_runs_problem(page, ex, write):
    ex.import_file(write("mine.jsonl", greedy_trace(cost_to_b=4)))
    ex.run(write("roads.csv", EDGES), start="S", goal="G"), ex.run("romania"), ex.run("tictactoe", depth=1)
    page.goto("/runs/1/check")
    expect(page.locator("#verdict")).to_contain_text("A* was assumed")
    page.click("#tie")
    tab(page, "Leave it as it is")
    field(page, "algorithm").select_option("greedy")
    page.click("#search")
    expect(page.locator("#verdict")).to_contain_text("Inconclusive")
    page.click("#tie")
    expect(page.locator("[name=from] option")).to_have_text(["run 3: romania from Arad", "run 2: roads.csv from S"])
    page.select_option("[name=from]", "2")
    page.get_by_role("button", name="Take it").click()
    expect(page.locator("[name=source]:checked")).to_have_value("stored")
    page.click("#search")
    expect(page.locator("#verdict")).to_contain_text("The first fault")
    assert (ex.get(1).algorithm, ex.get(1).check().cause) == ("greedy", "wrong-cost")


def test_a_file_of_two_traces_shows_both(page, write):
    headings = [lines({"event": "run", "algorithm": name}) for name in ("greedy", "astar")]
    upload(page, write("two.jsonl", "".join(heading + greedy_trace() for heading in headings)))
    page.click("#search")
    expect(page.locator("h1")).to_have_text("The file held 2 traces")
    expect(page.locator("#imported tr")).to_contain_text(["greedy", "astar"])
    page.get_by_role("link", name="Name its problem").last.click()
    expect(page.locator("h1")).to_contain_text("run 2")


@pytest.mark.parametrize(
    ("run", "body", "told"),
    [
        (1, {}, "name the trace's problem, its algorithm or both"),
        (1, {"problem": "romania", "algorithm": "greedy"}, "starts from S"),
        (1, {"typed": {"kind": "graph", "text": EDGES}, "start": "S", "algorithm": "mine"}, "are not known"),
        (1, {"problem": "tictactoe"}, "is a game"),
        (1, {"problem": "mine.py:Problem"}, "loads no Python"),
        (1, {"algorithm": "greedy", "heuristic": "zero"}, "takes no heuristic"),
        (2, {"algorithm": "greedy"}, "a search of our own"),
    ],
)
def test_a_refusal_stores_neither_the_problem_nor_the_algorithm(http, ex, write, run, body, told):
    ex.import_file(write("mine.jsonl", greedy_trace())), ex.run("romania")
    before = ex.get(run).details()
    assert told in http.post(f"/api/runs/{run}/tie", json=body).json()["detail"]
    assert ex.get(run).details() == before


@pytest.mark.parametrize(
    ("algorithm", "first"), [("astar", "A"), ("ucs", "A"), ("greedy", "B"), ("bfs", "A"), ("dfs", "B")]
)
def test_the_replay_sorts_open_by_the_algorithm_that_was_named(http, ex, write, algorithm, first):
    ex.import_file(write("mine.jsonl", greedy_trace()))
    http.get("/api/runs/1/frame?step=1")  # which the service keeps
    assert http.post("/api/runs/1/tie", json={"algorithm": algorithm}).is_success
    assert http.get("/api/runs/1/frame?step=1").json()["open"][0] == first
