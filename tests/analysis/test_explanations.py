import random
from itertools import combinations
from pathlib import Path

import networkx as nx
import pytest

from explorer import InputError, Problem, load
from tests.support import Arcs, arcs, expanded, random_problem, trace

REOPENING = arcs("S A 4, S B 1, B A 1, A G 5", h={"B": 5})


def pairwise_conflict(board):
    total = sum(abs(tile // 3 - cell // 3) + abs(tile % 3 - cell % 3) for cell, tile in enumerate(board) if tile)
    for (i, a), (j, b) in combinations(enumerate(board), 2):
        if a > b > 0 and (i // 3 == j // 3 == a // 3 == b // 3 or i % 3 == j % 3 == a % 3 == b % 3):
            total += 2
    return total


def test_linear_conflict_by_pairs_is_caught_on_exactly_7_states(ex):
    run = ex.run("tiles", start="270543816", goal="012345678", record="summary")
    audit = run.audit(pairwise_conflict, complete=True)
    assert (audit.states, audit.admissible, audit.overestimates) == (181_440, "refuted", 7)
    assert ("270543816", 28, 26) in [(found.state, found.h, found.true_cost) for found in audit.counterexamples]
    assert (audit.dominance.relation, audit.dominance.proved) == ("dominates", True)


def test_quality(ex):
    problem = arcs("S A 1, S B 1, S X 1, A C 2, B C 4, C G 2", h={"S": 2, "A": 1, "B": 3, "C": 3, "X": 9})
    audit = ex.run(problem).audit(complete=True, states=["A"])
    found = audit.quality
    assert found.mean_ratio == pytest.approx((2 / 5 + 1 / 4 + 3 / 6 + 3 / 2) / 4)
    assert found.safe_factor == pytest.approx(2 / 3)
    assert [states.examples for states in (found.dead_ends, found.local_minima, found.plateaus)] == [
        ["X"],
        ["A"],
        ["B"],
    ]
    assert sorted(found.scatter) == [(0, 0, 1), (2, 3, 1), (4, 1, 1), (5, 2, 1), (6, 3, 1)]
    assert (audit.true_costs[0].g_star, audit.true_costs[0].h_star, audit.true_costs[0].path) == (1, 4, list("SACG"))


def test_f_star_is_constant_along_an_optimal_path(ex):
    run = ex.run("eight-city", "enumerate")
    assert [run.true_costs(state).f_star for state in "SDEFG"] == [13] * 5


def test_another_heuristic_on_a_stored_graph(cli, ex, write):
    run = ex.run(REOPENING, "enumerate")
    assert run.audit({"S": 0, "A": 5, "B": 0, "G": 0}.get).dominance.relation == "crosses"
    cli("run", "eight-puzzle")
    found = cli.json("audit", "last", "-H", "misplaced", "--plot", "h.svg")
    assert (found["heuristic"], found["dominance"]["relation"], found["dominance"]["proved"]) == (
        "misplaced",
        "is dominated by",
        False,
    )
    assert Path("h.svg").stat().st_size > 1000


def test_a_complete_audit_that_runs_out_proves_nothing(cli):
    cli("run", "eight-puzzle")
    found = cli.json("audit", 1, "--complete", "--max-generated", 500)
    assert (found["admissible"], found["complete"], found["run"]) == ("unknown", False, 2)


def test_compare_splits_the_work_and_keeps_problems_apart(ex):
    runs = [
        ex.run("romania"),
        ex.run("romania", "greedy"),
        ex.run("martelli"),
        ex.run("rooms", goal="6,6", moves=4, ties="fifo"),
    ]
    astar, greedy, martelli, ties = ex.compare(runs)
    assert (greedy.cost_ratio, martelli.cost_ratio, martelli.overlap) == (450 / 418, None, [])
    assert [(other.run, other.shared, other.jaccard) for other in astar.overlap] == [(2, 3, 3 / 5)]
    assert (astar.work.below, astar.work.dominant, ties.work.tied, ties.work.dominant) == (5, "heuristic", 24, "ties")
    assert (martelli.work.repeated, martelli.work.dominant, martelli.work.c_star_proved) == (
        120,
        "re-expansions",
        False,
    )
    assert "3 different problems" in str(ex.compare(runs))


DIAMOND = "S A 1, S B 1, A G 2, B G 2"


@pytest.mark.parametrize(
    ("first", "second", "cause", "step", "changed"),
    [
        ((arcs(DIAMOND), {"ties": "fifo"}), (arcs(DIAMOND), {"ties": "lifo"}), "tie", 2, False),
        (
            (arcs("S G 1, S A 1, A G 5"), {"ties": "fifo"}),
            (arcs("S G 1, S A 1, A G 5"), {"ties": "lifo"}),
            "tie",
            2,
            False,
        ),
        ((arcs(DIAMOND), {}), (arcs("S B 1, S A 1, A G 2, B G 2"), {}), "successor-order", 1, False),
        ((arcs(DIAMOND), {}), (arcs(DIAMOND, h={"A": 1}), {}), "heuristic", 1, False),
        ((arcs(DIAMOND), {}), (arcs("S A 1, S B 1, A G 1, B G 2"), {}), "cost", 2, True),
        ((REOPENING, {}), (REOPENING, {"duplicates": "update"}), "missed-reopening", 3, True),
        (
            (arcs("S G 9, S A 1, A G 1"), {}),
            (arcs("S G 9, S A 1, A G 1"), {"duplicates": "drop"}),
            "missed-update",
            2,
            True,
        ),
        (
            (arcs("S G 9, S A 1, A G 1"), {}),
            (arcs("S G 9, S A 1, A G 1"), {"goal_test": "generation"}),
            "early-goal-test",
            1,
            True,
        ),
        (
            (arcs("S A 1, S G 9, A G 1"), {}),
            (arcs("S A 1, S G 9, A G 1"), {"goal_test": "generation"}),
            "early-goal-test",
            2,
            True,
        ),
        ((arcs(DIAMOND), {}), (arcs("S A 1, A G 2"), {}), "successors", 1, False),
        (("romania", {}), ("romania", {"algorithm": "bfs"}), "algorithm", 2, True),
        (("romania", {}), ("romania", {"max_generated": 4}), "stopped", 2, True),
        (("romania", {}), ("romania", {"start": "Iasi"}), "start", 1, True),
        (
            ("romania", {"algorithm": "dls", "depth": 1}),
            ("romania", {"algorithm": "dls", "depth": 2}),
            "bound",
            2,
            False,
        ),
        (("alpha-beta", {}), ("alpha-beta", {"ordering": "best"}), "successor-order", 1, False),
        (("alpha-beta", {}), ("alpha-beta", {"algorithm": "minimax"}), "algorithm", 5, False),
    ],
)
def test_diff_names_the_planted_cause(ex, first, second, cause, step, changed):
    a, b = (ex.run(problem, **options) for problem, options in (first, second))
    for found in (ex.diff(a, b), ex.diff(b, a)):
        assert (found.identical, found.cause, found.step, found.result_changed) == (False, cause, step, changed)
        assert f"part at step {step}" in str(found)


@pytest.mark.parametrize("seed", range(60))
def test_diff_and_why_have_an_answer_for_any_runs(ex, seed):
    rng, problem = random.Random(seed), random_problem(seed).built_in()
    algorithms = rng.choices(
        ["astar", "astar", "bfs", "dfs", "ids", "idastar", "beam", "hill-climbing", "branch-bound", "bidirectional"],
        k=2,
    )
    a, b = (
        ex.run(problem, name, ties=rng.choice(["fifo", "lifo"]), max_generated=rng.choice([5, 500]))
        for name in algorithms
    )
    found = ex.diff(a, b)
    assert ex.diff(a, a).identical
    assert not found.identical or expanded(ex, a) == expanded(ex, b)
    assert found.identical or (trace(ex, a) != trace(ex, b) and str(found))
    for state in problem.network.names:
        told = a.why(state)
        assert (told.verdict == "never reached") == (state not in a.graph())
        assert told.verdict in ("expanded", "reopened", "goal") or state not in expanded(ex, a)


@pytest.mark.parametrize(
    ("problem", "options", "state", "verdict", "words"),
    [
        (
            "romania",
            {},
            "Fagaras",
            "expanded",
            "generated from Sibiu with g = 239, h = 176, f = 415. 1 node stood ahead of it on Open: Rimnicu Vilcea",
        ),
        ("romania", {}, "Zerind", "waiting", "its f of 449 is above the solution's cost of 418"),
        ("romania", {}, "Bucharest", "goal", "replaced g = 450"),
        ("romania", {}, "Lugoj", "never reached", "within one move of it, at Timisoara"),
        ("inconsistent", {}, "A", "reopened", "it had left Open with g = 4"),
        ("inconsistent", {"duplicates": "update"}, "A", "expanded", "although it beats g = 4"),
        ("romania", {"algorithm": "idastar"}, "Zerind", "pruned", "its f of 449 was over the bound 366 of iteration 1"),
        ("romania", {"algorithm": "beam", "width": 1}, "Zerind", "dropped", "the beam had room for 1"),
        ("eight-puzzle", {}, "2 8 3 0 1 4 7 6 5", "waiting", "283014765"),
        ("eight-puzzle", {}, "S0", "expanded", "It is the start"),
        (
            "alpha-beta",
            {},
            "0.1.2.0",
            "never reached",
            "0.1, which leads to it, is worth at least 3, which is no less than β = 0",
        ),
        ("alpha-beta", {}, "0.0.1", "expanded", "α cutoff"),
    ],
)
def test_why(ex, problem, options, state, verdict, words):
    told = ex.run(problem, **options).why(state)
    assert told.verdict == verdict
    assert words in str(told)


def test_why_refuses_a_name_that_the_problem_lacks(ex):
    with pytest.raises(InputError, match='did you mean "Sibiu"'):
        ex.run("romania").why("Sibu")
    assert ex.run(Arcs([("S", (1, 2), 1)])).why("(1,2)").verdict == "expanded"


@pytest.mark.parametrize(
    ("problem", "first", "second", "cause"),
    [
        ("tictactoe", {"depth": 2}, {"depth": 2, "symmetry": True}, "successors"),
        ("tictactoe", {"depth": 2}, {"depth": 3}, "bound"),
        ("connect4", {"depth": 4}, {"depth": 4, "table": True}, "algorithm"),
        ("romania", {"algorithm": "bfs"}, {"algorithm": "enumerate"}, "algorithm"),
        ("romania", {"algorithm": "ucs"}, {"algorithm": "ucs", "heuristic": "given"}, None),
    ],
)
def test_diff_blames_the_option_that_differs(ex, problem, first, second, cause):
    assert ex.diff(ex.run(problem, **first), ex.run(problem, **second)).cause == cause


def test_why_claims_only_what_the_run_shows(ex):
    assert "unreachable" not in str(
        ex.run(arcs("S A 1, A B 1, B C 1, C D 1, X G 1").built_in(), "bidirectional").why("D")
    )
    assert ex.run("connect4", "minimax", depth=3, table=True).why("543").verdict == "evaluated"
    assert "symmetry merged" in str(ex.run("tictactoe", "minimax", depth=2, symmetry=True).why("..X......"))


def test_a_heuristic_gets_a_networkx_graphs_own_nodes_or_is_refused(ex):
    graph = nx.DiGraph([(1, 2, {"weight": 1}), (2, 3, {"weight": 1}), (1, 3, {"weight": 5})])
    run = ex.run(graph, heuristic=lambda node: {2: 100}.get(node, 0), start=1, goal=3)
    assert (run.audit(complete=True).admissible, run.verify().identical) == ("refuted", True)
    with pytest.raises(InputError, match="own nodes"):
        ex.get(run).audit(lambda node: 0)
    assert ex.grade(nx.grid_2d_graph(2, 1), [(0, 0), (1, 0)], "bfs", start=(0, 0), goal=(1, 0)).legal


def test_python_problems_are_told_apart_by_their_data_but_not_by_their_counters(ex):
    prices = {"G": 1}

    class Priced(Problem):
        start, calls = "S", 0

        def successors(self, state):
            self.calls += 1
            return [("buy", "G", prices["G"])]

        def is_goal(self, state):
            return state == "G"

    problem = Priced()
    runs = [ex.run(problem), ex.run(problem, "bfs")]
    assert runs[0].verify().identical
    prices["G"] = 50
    assert [run.group for run in ex.compare(runs, ex.run(Priced()))] == [1, 1, 2]


def test_why_tells_an_and_or_search_in_its_own_terms(ex):
    run = ex.run(load([[3, 5], [2, 9]]), "and-or")
    assert "it is a leaf, and solvable" in str(run.why("0.0"))
    assert "root, which leads to it, is solvable, so no other move was tried" in " ".join(run.why("1").explanation)


def test_why_claims_nothing_false_of_ties_and_unmade_children(ex, write):
    graph = load(write("g.csv", "S,G,1\nS,A,1"), start="S", goal="G")
    told = " ".join(ex.run(graph, "dls", depth=50).why("A").explanation)
    assert "within one move of it, at S" in told and "no expanded state" not in told
    beam = ex.run(graph, "beam", {"S": 0, "G": 0, "A": 0}, width=1)
    assert "whose h was no more than its 0" in " ".join(beam.why("A").explanation)


@pytest.mark.parametrize(
    ("edges", "first", "second"),
    [
        ("S,A,1\nG,S,1", "astar", "hill-climbing"),
        ("S,G,2\nS,A,1", "greedy", "bidirectional"),
        ("S,G,1\nS,A,1", "dls", "bfs"),
    ],
)
def test_diff_blames_no_goal_or_bound_for_another_algorithm(ex, write, edges, first, second):
    graph = load(write("g.csv", edges), start="S", goal="G")
    runs = ex.run(graph, first, **{"depth": 50} if first == "dls" else {}), ex.run(graph, second)
    assert ex.diff(*runs).cause == "algorithm"
