"""A trace that is imported is judged as one that is recorded, and an export keeps what a check needs."""

import json

import pytest

from explorer import InputError
from tests.support import arcs

GREEDY_ON_ROMANIA = [
    ("Arad", 366, [("Zerind", 75, 374), ("Sibiu", 140, 253), ("Timisoara", 118, 329)]),
    ("Sibiu", 253, [("Fagaras", 99, 176), ("Oradea", 151, 380), ("Rimnicu Vilcea", 80, 193)]),
    ("Fagaras", 176, [("Bucharest", 211, 0)]),
]


@pytest.fixture
def imported(ex, write):
    def imported(expansions, goal="Bucharest", path=None, **heading):
        events = [{"event": "run", **heading}] if heading else []
        for state, h, children in expansions:
            events.append({"event": "expand", "state": state, "h": h})
            events += [{"event": "generate", "state": s, "cost": cost, "h": h} for s, cost, h in children]
        events.append({"event": "goal", "state": goal, "path": path})
        return ex.import_file(write("trace.jsonl", "\n".join(map(json.dumps, events))))[0]

    return imported


def copied(ex, run, name):
    ex.export(run, name)
    return ex.import_file(name)[0]


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        (("Fagaras", 176, [("Bucharest", 21, 0)]), "wrong-cost"),
        (("Oradea", 380, [("Bucharest", 400, 0)]), "illegal-move"),
    ],
)
def test_a_trace_that_names_an_example_is_held_against_it(ex, imported, last, cause):
    run = imported([*GREEDY_ON_ROMANIA[:2], last], problem="romania", algorithm="astar")
    for one in (run, copied(ex, run, "copy.jsonl")):
        assert (one.check().problem, one.check().cause) == ("romania", cause)


def test_a_trace_is_not_tied_to_a_file_or_to_an_example_that_starts_elsewhere(ex, imported, write):
    write("roads.json", '{"edges": [["Arad", "Bucharest", 1]], "start": "Arad", "goal": "Bucharest"}')
    assert imported(GREEDY_ON_ROMANIA, problem="roads.json").check().problem is None
    assert imported(GREEDY_ON_ROMANIA[1:], problem="romania").check().problem is None
    assert copied(ex, ex.run("romania", goal="Craiova"), "copy.jsonl").check().ok


def test_a_check_without_the_problem_is_no_pass(cli, imported):
    run = imported([("Arad", 366, [("Bucharest", 400, 0)])], problem="my map", algorithm="astar")
    assert cli("check", run.id).startswith("Inconclusive: no fault was found in run 1, but it was not held against")
    assert cli.json("check", run.id)["verdict"] == "inconclusive"
    assert imported(GREEDY_ON_ROMANIA, problem="romania", algorithm="mine").check().verdict == "inconclusive"
    assert imported(GREEDY_ON_ROMANIA, problem="romania", algorithm="greedy").check().verdict == "passed"


def test_without_the_problem_a_low_cost_is_not_blamed_on_h_alone(imported):
    found = imported([("Arad", 366, [("Bucharest", 4, 0)])], algorithm="astar").check()
    assert "the trace's own moves and costs, which may be the fault" in found.violations[0].evidence


def test_a_check_says_that_it_assumed_astar_and_what_else_fits(imported):
    run = imported(GREEDY_ON_ROMANIA)
    assert (run.check().assumed, run.check().verdict) == ("astar", "faulty")
    assert "A* was assumed" in str(run.check())
    assert "`check 1 -a greedy`" in str(run.check())
    assert (run.check(algorithm="greedy").ok, run.check(algorithm="greedy").assumed) == (True, None)


def test_an_export_keeps_the_fault_of_a_returned_path(ex, imported, write):
    run = imported(GREEDY_ON_ROMANIA, path=["Arad", "Bucharest"], algorithm="greedy")
    found = copied(ex, run, "copy.jsonl").check()
    assert (found.cause, found.violations) == ("wrong-path", run.check().violations)
    assert "not recorded" not in str(found)
    with open("copy.jsonl") as file:
        write("bad.jsonl", file.read().replace('"answer_node": ', '"answer_node": 9'))
    with pytest.raises(InputError, match="answer_node"):
        ex.import_file("bad.jsonl")


def test_an_export_keeps_the_rules_that_a_search_gave_up(ex):
    found = copied(ex, ex.run("inconsistent", duplicates="update"), "copy.jsonl").check()
    assert found.ok
    assert "not recorded" not in str(found)


@pytest.mark.parametrize("suffix", ["json", "yaml"])
@pytest.mark.parametrize(
    ("problem", "algorithm", "options"),
    [
        *(("romania", name, {}) for name in ("mm", "bidirectional", "greedy", "arastar", "enumerate")),
        ("romania", "astar", {"max_generated": 5}),
        (arcs("S G 1").built_in(), "mm", {}),
    ],
)
def test_a_run_comes_back_from_posthoc_with_its_own_ending(ex, problem, algorithm, options, suffix):
    run = ex.run(problem, algorithm, **options)
    back = copied(ex, run, f"copy.trace.{suffix}")
    assert (back.status, back.cost, back.path) == (run.status, run.cost, run.path)
    assert back.check().ok
