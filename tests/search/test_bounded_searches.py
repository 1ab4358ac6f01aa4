"""best-first, focal, arastar, mm and weighted idastar."""

from math import inf

import networkx as nx
import pytest

from explorer import InputError, UserCodeError, load
from explorer.recording.record import plan_for
from explorer.search.driver import Driver
from explorer.search.loops.search import Search
from tests import naive
from tests.support import arcs, expanded, random_problem, rows, run_in, trace

SEEDS = range(40)


def lopsided(g, h):
    return max(g, 2 * h)


def paired(g, h):
    return g + h, -g


def problem_for(seed):
    """Large enough that the bounds are put to use. Both estimates are admissible, and seldom consistent."""
    problem = random_problem(seed, size=25, costs=(0, 1, 2, 3, 5, 8, 13))
    away = nx.single_source_dijkstra_path_length(problem.networkx(), "S")
    back = {name: away.get(name, 9) * (place % 3) // 2 for place, name in enumerate(problem.names())}
    problem.heuristic_back = back.__getitem__
    return problem


CONFIGURATIONS = [
    ("best-first", {"priority": lopsided}),
    ("best-first", {"priority": paired, "ties": "lifo"}),
    ("focal", {"factor": 1.5}),
    ("arastar", {"factor": 3}),
    ("mm", {}),
]


@pytest.mark.parametrize("algorithm", ["focal", "idastar"])
@pytest.mark.parametrize("factor", [1, 1.3, 3])
def test_the_cost_is_within_the_factor_under_an_inconsistent_heuristic(ex, algorithm, factor):
    for seed in SEEDS:
        problem = problem_for(seed) if algorithm == "focal" else random_problem(seed)
        best, run = problem.true_costs()["S"], ex.run(problem, algorithm, factor=factor, record="summary")
        assert (run.status == "unsolvable") if best == inf else best <= run.cost <= factor * best
        assert not run.optimal


@pytest.mark.parametrize("built_in", [False, True])
def test_each_anytime_solution_keeps_its_bound_and_the_last_is_optimal(ex, built_in):
    improved = 0
    for seed in range(120):
        problem = problem_for(seed)
        best = problem.true_costs()["S"]
        run = ex.run(problem.built_in() if built_in else problem, "arastar", factor=5, factor_step=2, record="summary")
        found = rows(ex, run, "solutions")
        assert (run.cost, bool(found)) == ((None, False) if best == inf else (best, True))
        assert all(best <= row["cost"] <= row["bound"] * best + 1e-9 and row["bound"] <= 5 for row in found)
        for column in ("cost", "bound"):
            assert [row[column] for row in found] == sorted((row[column] for row in found), reverse=True)
        assert [row["bound"] for row in found[-1:]] in ([], [1])
        improved += len({row["cost"] for row in found}) > 1
    assert improved >= 3


def test_a_stopped_anytime_search_keeps_its_best_solution_and_claims_no_more(ex):
    puzzle = load("tiles", start="867254301")
    whole = ex.run(puzzle, "arastar", factor=3)
    assert (whole.cost, whole.optimal) == (31, True)
    run = ex.run(puzzle, "arastar", factor=3, max_generated=whole.generated // 2)
    last = rows(ex, run, "solutions")[-1]
    assert (run.status, run.optimal, run.cost, len(run.path)) == ("limit", False, last["cost"], last["cost"] + 1)
    assert 31 <= run.cost <= last["bound"] * 31
    assert run.verify().identical and whole.verify().identical


def test_mm_is_optimal_and_expands_nothing_beyond_the_middle(ex):
    for seed in range(120):
        problem = problem_for(seed)
        best, run = problem.true_costs()["S"], ex.run(problem, "mm")
        assert run.cost == (None if best == inf else best)
        assert all(row["g"] <= best / 2 for row in rows(ex, run, "expansions"))
        assert not run.optimal


def test_mm_on_built_in_domains_is_proved_optimal_and_leaves_the_audit_sound(ex):
    for problem, best in ((load("tiles", start="867254301"), 31), (load("rooms"), ex.run("rooms", "ucs").cost)):
        run, blind = ex.run(problem, "mm"), ex.run(problem, "bidirectional")
        assert (run.cost, run.optimal) == (pytest.approx(best), True)
        assert run.expanded < blind.expanded
        audit = run.audit()
        assert "refuted" not in (audit.admissible, audit.consistent, audit.zero_at_goals)


@pytest.mark.parametrize(("algorithm", "options"), CONFIGURATIONS)
def test_the_head_of_open_in_a_replay_is_what_is_expanded_next(ex, algorithm, options):
    for seed in SEEDS:
        run = ex.run(problem_for(seed), algorithm, **options)
        frames = run.replay(0, None, None).steps
        assert [frame.open[0] for frame in frames[:-1]] == expanded(ex, run)
        assert run.check().ok


@pytest.mark.parametrize("priority", [lopsided, paired])
def test_best_first_replays_as_a_list_sorted_by_the_priority(ex, priority):
    for seed in SEEDS:
        problem = problem_for(seed)
        frames = ex.run(problem, "best-first", priority=priority, ties="fifo").replay(1, None, None).steps
        expected = naive.list_search(problem, "best-first", "fifo", priority=priority)
        assert [(frame.state, frame.open, frame.closed) for frame in frames] == list(expected)


def test_focal_lists_the_nodes_in_focus_by_h_and_the_rest_and_the_reopened_by_f(ex):
    for seed in SEEDS:
        taken = set()
        for frame in ex.run(problem_for(seed), "focal", factor=1.5).replay(0, None, None).steps:
            most = 1.5 * min((node.f for node in frame.open_nodes), default=0)
            taken.add(frame.state if frame.step else None)
            turns = [
                (node.h if node.f <= most and node.state not in taken else inf, node.f) for node in frame.open_nodes
            ]
            assert turns == sorted(turns)


@pytest.mark.parametrize(("algorithm", "options"), [*CONFIGURATIONS[1:], ("idastar", {"factor": 1.5})])
def test_compiled_and_uncompiled_traces_are_equal(ex, algorithm, options):
    problems = [random_problem(seed, size=12).built_in() for seed in range(15)]
    for problem in problems:
        both = [trace(ex, run_in(ex, mode, problem, algorithm, **options)) for mode in ("python", "compiled")]
        assert both[0] == both[1]


def test_a_priority_that_fails_or_cannot_be_compiled_is_explained(ex, write, cli):
    write(
        "p.py", "import decimal\ndef ratio(g, h):\n    return g / h\ndef slow(g, h):\n    return decimal.Decimal(g)\n"
    )
    problem = arcs("S A 1, A G 1", h={"S": 2, "A": 1}).built_in()
    with pytest.raises(UserCodeError, match=r"p\.py line 3, in ratio: ZeroDivisionError"):
        run_in(ex, "compiled", problem, "best-first", priority="p.py:ratio")
    with pytest.raises(InputError, match="not a number or a pair"):
        ex.run(problem, "best-first", priority=lambda g, h: "soon")
    assert "needs a function of (g, h)" in cli("run", "romania", "-a", "best-first", status=2)
    run = cli.json("run", "eight-puzzle-hardest", "-a", "best-first", "--priority", "p.py:slow", "--record", "summary")
    assert (run["cost"], run["compiled"], run["optimal"]) == (31, False, False)
    assert "p.py line 5" in run["message"]


def test_a_run_with_a_priority_is_verified_with_that_function(ex, write, cli):
    write("p.py", "def mine(g, h):\n    return g + 2 * h\ndef other(g, h):\n    return g\n")
    cli("run", "romania", "-a", "best-first", "--priority", "p.py:mine")
    assert "--priority p.py:mine" in cli("verify", 1, status=2)
    assert cli.json("verify", 1, "--priority", "p.py:mine")["identical"]
    assert not cli.json("verify", 1, "--priority", "p.py:other", status=1)["identical"]
    assert ex.run("romania", "best-first", priority=lopsided).verify().identical


def test_an_anytime_search_compiles_nothing_on_its_own_clock(monkeypatch):
    driver = Driver(plan_for("romania", "arastar", None, {"factor": 3}), "python")
    monkeypatch.setattr(Search, "runnable", lambda *_: pytest.fail("compiled after the search began"))
    assert driver.run(lambda *_: None)[1].cost == 418
