"""A stored run comes back as a draft of the form, or runs again with another algorithm."""

import random
import time
from base64 import b64encode

import pytest

from explorer.recording.record import plan_for
from explorer.search.algorithms import ALGORITHMS
from explorer.search.conventions import COURSES
from explorer.search.options import OPTIONS
from explorer.web.form.reopening import plan_with, reopened
from tests.web.form_steps import registry_of

EDGES = "source,target,cost\nS,A,4\nS,B,1\nB,A,1\nA,G,5"
ESTIMATES = "node,h\nS,0\nA,0\nB,5\nG,0"


def test_the_form_has_every_algorithm_and_option_that_needs_no_code(http):
    page, registry = http.get("/new").text, registry_of(http, "/new")
    offered = {one["name"]: one for one in registry["algorithms"]}
    of_heuristics = [names for domain in registry["domains"].values() for names in domain["heuristic_options"].values()]
    assert set(ALGORITHMS) - set(offered) == {"best-first"}
    assert {name for name in OPTIONS if f'name="{name}"' not in page} == {"priority"}
    assert set().union(*(one["options"] for one in offered.values()), *of_heuristics) == set(OPTIONS) - {"priority"}


def test_another_algorithm_keeps_the_table_and_the_options_that_apply(http, ex, write):
    ex.run(write("g.csv", EDGES), "wastar", write("h.csv", ESTIMATES), start="S", goal="G", factor=3, ties="fifo")
    for before, algorithm in enumerate(("bfs", "astar"), 1):
        assert http.post(f"/api/runs/{before}/again", json={"algorithm": algorithm}).is_success
    http.post("/api/runs/1/again", json={"algorithm": "greedy"})
    http.service.jobs.close()
    first, _, third, fourth = map(ex.get, range(1, 5))
    assert (third.problem_key, third.heuristic_input) == (first.problem_key, first.heuristic_input)
    assert (fourth.options["ties"], "factor" in fourth.options) == ("fifo", False)


def again(http, ex, run, algorithm):
    made = http.post(f"/api/runs/{run.id}/again", json={"algorithm": algorithm}).json()
    assert made["algorithm"] == algorithm
    while (run := ex.get(made["id"])).status == "running":
        time.sleep(0.01)
    return run


def test_the_rules_of_a_convention_for_one_algorithm_are_not_carried_to_another(http, ex):
    assert again(http, ex, ex.run("romania", "bfs", convention="aima"), "astar").cost == 418


@pytest.mark.parametrize("convention", [None, *COURSES])
def test_another_algorithm_runs_as_if_it_had_been_asked_for_in_the_same_words(ex, convention):
    chance, names = random.Random(convention), ["bfs", "dfs", "ids", "greedy", "astar", "bidirectional"]
    for own in ({}, {"goal_test": "removal"}, {"goal_test": "generation"}, {"loop_free": False}):
        first = chance.choice(names[:2])
        asked = {"convention": convention, **own}
        run = ex.run("romania", first, **asked)
        for name in names:
            taken = {key: value for key, value in asked.items() if ALGORITHMS[name].takes(key)}
            assert plan_with(ex.store, run, name).options == plan_for("romania", name, None, taken).options
        assert run.verify().identical


def test_a_depth_is_carried_only_where_it_means_the_same(http, ex):
    assert again(http, ex, ex.run("romania", "dls", depth=1), "ids").status == "solved"
    assert again(http, ex, ex.run("tictactoe", depth=1), "minimax").options["depth"] == 1


def test_a_blind_search_does_not_leave_the_next_without_a_heuristic(http, ex):
    ex.run("romania", "bfs")
    assert http.post("/api/runs/1/again", json={"algorithm": "astar"}).json()["heuristic"] == "given"


def test_a_stored_problem_takes_another_start_and_nothing_about_its_file(http, ex):
    ex.run("romania")
    assert http.post("/api/reading", json={"run": 1, "start": "Sibiu"}).json()["usual"]["start"] == "Sibiu"
    refused = http.post("/api/runs", json={"run": 1, "decimal": "comma"})
    assert refused.json()["detail"] == "“Decimal mark” does not apply to the stored problem of run 1"


def test_a_run_is_reopened_with_only_what_was_chosen(ex):
    def chosen(*problem, **options):
        draft = reopened(ex.store, ex.run(*problem, **options))
        return draft.problems["stored"], draft.method

    assert chosen("queens", "hill-climbing", size=6, seed=3)[0] == {"size": "6"}
    assert chosen("queens", "hill-climbing", start="0,0,0,0", seed=3)[0] == {"start": "0,0,0,0"}
    assert chosen("tiles", start="123456708") == ({"start": "123456708"}, {})
    assert chosen("tiles", start="123456708", order="DRUL")[0] == {"start": "123456708", "order": "DRUL"}
    assert [chosen("alpha-beta", name)[1].get("algorithm") for name in ("alphabeta", "minimax")] == [None, "minimax"]


def test_a_grid_shows_its_own_usual_order_of_moves(http):
    reading = http.post("/api/reading", json={"typed": {"kind": "grid", "text": "11\n11"}, "start": "0,0", "moves": 4})
    assert reading.json()["usual"]["order"] == "N,E,S,W"


def test_the_form_says_what_it_cannot_give_back(http, ex):
    ex.run("jugs", "bfs"), ex.run("romania", heuristic=lambda city: 0)
    assert "searched Python code, which a store never holds" in http.get("/new?from=1").text
    assert "is Python code, which a store never holds" in http.get("/new?from=2").text
    for run in (1, 2):
        assert "another algorithm" not in http.get(f"/runs/{run}").text
        assert "Python code" in http.post(f"/api/runs/{run}/again", json={"algorithm": "ucs"}).json()["detail"]
    assert http.get("/new?from=9").status_code == 404


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ({"file": {"name": "g.csv", "text": EDGES}}, "g.csv names no start: give “Start” and “Goal”"),
        ({"file": {"name": "g.txt", "text": "..\n.#\n#."}}, "give “Start” as x,y and “Goal” as x,y"),
        (
            {"file": {"name": "g.csv", "text": EDGES}, "start": "S", "goal": "G", "heuristic": "given"},
            "with “Table of h”",
        ),
        ({"file": {"name": "t.json", "text": "[[3, 12], [2 4]]"}}, "line 1: not valid JSON at column 14"),
        ({"file": {"name": "t.pddl", "text": "(define (problem p) (:domain d))"}}, "its domain with “Domain”"),
        ({"problem": "romania", "algorithm": "dls"}, "dls needs a depth bound: give “Depth”"),
        ({"problem": "romania", "max_seconds": "soon"}, "“Stop after this many seconds”: "),
        ({"problem": "romania", "max_generated": "5.000"}, '"5.000" could be 5000 or 5'),
        ({"problem": "romania", "max_generated": "2,5"}, '"2,5" is not a whole number'),
        ({"problem": "romania", "start": "--goal"}, 'romania.json: "--goal"'),
        ({"problem": "tiles"}, "give “Start”, such as 283104765"),
    ],
)
def test_errors_name_fields_and_not_flags(http, body, told):
    assert told in http.post("/api/runs", json=body).json()["detail"]


def test_no_answer_shows_a_folder_of_the_servers(http, ex):
    answers = [http.get("/runs/1")]
    ex.run("romania")
    answers += [http.get("/runs/7"), http.get("/api/runs/7"), http.get("/new?from=7")]
    for name, content in (("t.jsonl", b"{"), ("t.jsonl", b"\xff\xfe"), ("t.jsonl", b""), ("t.yaml", b": :")):
        answers.append(http.post("/api/import", json={"name": name, "base64": b64encode(content).decode()}))
    assert all(answer.is_client_error for answer in answers)
    assert [
        answer.text for answer in answers if ex.store.path.parent.name in answer.text or "/tmp" in answer.text
    ] == []
