"""An uploaded trace is given its problem and its algorithm, at once or later."""

import json

import pytest
from playwright.sync_api import expect

from explorer import load
from explorer.formats.stored import known_backdrop
from tests.web.browsers import forgive_failed_requests
from tests.web.form_steps import field, registry_of, tab, upload

EDGES = "source,target,cost\nS,A,1\nS,B,5\nA,G,1\nB,G,1"
H = {"S": 2, "A": 1, "B": 0, "G": 0}


def lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


def greedy_trace(cost_to_b=5):
    """It names no algorithm, and as A* it would be faulty: B has f = 5, and A has f = 2."""
    steps = [("expand", "S", 0), ("generate", "A", 1), ("generate", "B", cost_to_b), ("expand", "B", cost_to_b)]
    steps += [(event, "G", cost_to_b + 1) for event in ("generate", "expand", "goal")]
    return lines(*({"event": event, "state": state, "g": g, "h": H[state]} for event, state, g in steps))


def test_a_trace_is_given_its_problem_and_algorithm_as_it_is_imported(page, ex, write):
    upload(page, write("mine.jsonl", greedy_trace()))
    page.get_by_role("button", name="Import, and name its problem").click()
    expect(page.locator("#trace")).to_contain_text("starts from S")
    page.click("#search")
    expect(page.locator("#fault")).to_contain_text("run 1 starts from S, and romania from Arad")
    forgive_failed_requests(page)
    tab(page, "Graph")
    page.fill("#edges", "S,X,1\nX,G,1")  # the sample's table of h is for other nodes
    expect(page.locator("#reading")).to_contain_text("S → X")
    expect(page.locator("#doubt")).to_be_hidden()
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
    expect(field(page, "algorithm")).to_have_value("greedy")
    field(page, "ties").select_option("fifo")
    page.select_option("[name=from]", "2")
    page.get_by_role("button", name="Take it").click()
    expect(page.locator("[name=source]:checked")).to_have_value("stored")
    expect(field(page, "ties")).to_have_value("fifo")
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


def tie_to_graph(http, edges, start, nodes=""):
    return http.post(
        "/api/runs/1/tie", json={"typed": {"kind": "graph", "text": edges, "nodes": nodes}, "start": start}
    )


def test_tying_again_takes_new_positions_and_a_new_name_for_the_same_arcs(http, ex, write):
    ex.import_file(write("mine.jsonl", greedy_trace()))
    scenes = set()
    for height in (1, 7):
        tie_to_graph(http, EDGES, "S", f"S,0,0\nA,1,0\nB,0,1\nG,1,{height}")
        assert known_backdrop(ex.store, ex.get(1)).positions[-1].tolist() == [1, height]
        scenes.add(http.get("/api/runs/1/scene").text)
    assert len(scenes) == 2
    for name in ("roads.csv", "lanes.csv"):
        http.post("/api/runs/1/tie", json={"file": {"name": name, "text": EDGES}, "start": "S"})
        assert ex.get(1).problem == name


@pytest.mark.parametrize("problem", ["romania", "rooms", "tiles"])
def test_checking_a_tied_trace_writes_nothing(ex, write, monkeypatch, problem):
    instance = load(problem, start="123456708") if problem == "tiles" else load(problem)
    (start,) = instance.state_texts([instance.root])
    ex.import_file(write("mine.jsonl", lines({"event": "expand", "state": start, "g": 0})))
    ex.get(1).check(instance)
    monkeypatch.setattr("explorer.recording.tying._store_tie", lambda *_: pytest.fail("it was tied again"))
    assert ex.get(1).check().problem


def test_a_trace_that_took_a_grids_spelling_can_return_to_its_own_graph(http, ex, write):
    steps = [("expand", "(0, 0)", 0), ("generate", "(1, 0)", 1)]
    ex.import_file(write("mine.jsonl", lines(*({"event": event, "state": state, "g": g} for event, state, g in steps))))
    http.post("/api/runs/1/tie", json={"typed": {"kind": "grid", "text": "11\n11"}, "start": "0,0"})
    assert list(ex.get(1).reader.states([0, 1])) == ["0,0", "1,0"]
    assert tie_to_graph(http, 'source,target,cost\n"(0, 0)","(1, 0)",1', "(0, 0)").is_success
    assert list(ex.get(1).reader.states([0, 1])) == ["(0, 0)", "(1, 0)"]


def test_the_form_opens_with_what_was_declared_of_a_trace(http, ex, write):
    ex.import_file(write("mine.jsonl", greedy_trace()))
    assert registry_of(http, "/new?trace=1")["trace"]["method"] == {}
    for declared in (
        {"algorithm": "astar", "factor": "2.0"},
        {"algorithm": "astar", "factor": "1.5", "ties": "fifo"},
        {"algorithm": "greedy"},
        {"algorithm": "ucs", "ties": "low-h"},
        {"algorithm": "bfs", "goal_test": "generation"},
    ):
        assert http.post("/api/runs/1/tie", json=declared).is_success
        assert registry_of(http, "/new?trace=1")["trace"]["method"] == declared


def test_a_packed_trace_is_told_where_to_unpack_it(http, ex, write):
    ex.import_file(write("mine.jsonl", greedy_trace()))
    ex.pack(1)
    assert "Unpack it first" in http.get("/new?trace=1").text
