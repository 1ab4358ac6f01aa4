"""Other courses' conventions, against list-based searches."""

import random
from itertools import islice, product
from math import inf

import pytest

from explorer import Explorer, InputError, load
from explorer.search import driver
from explorer.trace import TIES
from tests import naive
from tests.support import Arcs, arcs, assert_whole, expanded, random_problem, run_in, trace

STEPS = 12
DIAMOND = arcs("S A 1, S C 1, A B 1, B C 1, B G 1, C G 1")
REPEATS = {"tree": {"tree": True}, "loop-free": {"loop_free": True}}


def combinations():
    """(the naive search's name and arguments, our algorithm and options)"""
    for name, repeats, ties in product(
        ("bfs", "dfs", "backtrack", "ucs", "greedy", "astar", "wastar", "beam", "hill-climbing"),
        ("tree", "loop-free", "expansion", "generation"),
        TIES,
    ):
        options = {"ties": ties} | REPEATS.get(repeats, {})
        if name in ("bfs", "dfs"):
            if ties in ("low-h", "alphabetical", "lexicographic"):
                marks = {} if repeats in REPEATS else {"mark": repeats}
                for children in ("last", "first")[: 1 + (name == "dfs")]:
                    yield (name, repeats, ties, children), name, options | marks | {"children": children}
        elif name == "backtrack" and repeats != "generation":
            yield (name, repeats, ties), "hill-climbing", options | {"backtrack": True}
        elif repeats in REPEATS:
            yield (name, repeats, ties), name, options
        elif repeats == "expansion" and name not in ("beam", "hill-climbing"):
            yield (name, repeats, ties), name, options | {"duplicates": "skip"}


COMBINATIONS = list(combinations())


def assert_replays_as(run, wanted, whole):
    steps = run.replay(1, len(wanted), 10_000).steps if wanted else []
    assert [(frame.state, frame.open, frame.closed) for frame in steps] == wanted
    assert run.expanded == len(wanted) or not whole


@pytest.mark.parametrize(("twin", "algorithm", "options"), COMBINATIONS, ids=["-".join(c[0]) for c in COMBINATIONS])
def test_the_trace_is_that_of_an_agenda_and_is_graded_and_checked_as_right(ex, twin, algorithm, options):
    rng = random.Random(str(twin))
    for seed in (rng.randrange(10**6) for _ in range(2)):
        problem = random_problem(seed, size=6)
        wanted = list(islice(naive.agenda_search(problem, *twin), STEPS + 1))
        whole = len(wanted) <= STEPS
        run = run_in(ex, "python", problem.built_in(), algorithm, "given", max_generated=150, **options)
        assert_replays_as(run, [(state, [p[-1] for p in paths], closed) for state, paths, closed in wanted], whole)
        assert run.check().ok
        if whole:
            assert run.path == next(iter(wanted[-1][1]), [])
            free = {name: value for name, value in options.items() if name not in ("ties", "children")}
            for given in (options, free):
                assert Explorer.grade(problem, expanded(ex, run), algorithm, "given", **given).legal
        if run.optimal:
            assert run.cost == problem.true_costs()["S"]


@pytest.mark.parametrize("ties", ["alphabetical", "lexicographic"])
@pytest.mark.parametrize("duplicates", ["reopen", "update", "drop"])
@pytest.mark.parametrize("algorithm", ["ucs", "greedy", "astar"])
def test_ties_by_name_in_a_graph_search(ex, algorithm, duplicates, ties):
    for seed in range(3):
        problem = random_problem(seed, costs=(0, 1, 1, 2))
        run = run_in(ex, "python", problem.built_in(), algorithm, "given", ties=ties, duplicates=duplicates)
        assert_replays_as(run, list(naive.list_search(problem, algorithm, ties, duplicates)), whole=True)
        assert Explorer.grade(problem, expanded(ex, run), algorithm, "given", ties=ties, duplicates=duplicates).legal


@pytest.mark.parametrize("tree", [False, True])
@pytest.mark.parametrize("ties", ["fifo", "alphabetical"])
def test_a_bounded_search_takes_siblings_by_name_and_may_loop(ex, ties, tree):
    for seed in range(6):
        problem = random_problem(seed, size=5)
        run = ex.run(problem, "dls", depth=3, ties=ties, tree=tree)
        assert expanded(ex, run) == [step[0] for step in naive.stack_search(problem, 3, False, ties != "fifo", tree)]
        assert Explorer.grade(problem, expanded(ex, run), "dls", depth=3, ties=ties, tree=tree).legal
        assert run.check().ok


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        ("dfs", {"mark": "expansion", "ties": "alphabetical"}),
        ("hill-climbing", {"backtrack": True, "ties": "alphabetical"}),
        ("dfs", {"tree": True, "ties": "alphabetical"}),
        ("astar", {"duplicates": "skip", "ties": "alphabetical"}),
        ("astar", {"tree": True, "ties": "alphabetical"}),
        ("beam", {"loop_free": True, "width": 30}),
        ("bfs", {"mark": "expansion"}),
    ],
)
def test_compiled_code_gives_the_same_trace_in_short_slices(ex, monkeypatch, algorithm, options):
    """A dense graph puts far more nodes on Open, and drops far more at once, than there are states or slice steps."""
    monkeypatch.setattr(driver, "_FIRST_SLICE", 3)
    monkeypatch.setattr(driver, "_RECORDED_SLICE", 7)
    rng, names = random.Random(1), ["S", *(f"n{i}" for i in range(24))]
    dense = [(a, b, rng.randint(1, 3)) for a in names for b in rng.sample(names, 20)]
    problem = Arcs(dense, {name: rng.randint(0, 2) for name in names}).built_in()
    runs = [run_in(ex, mode, problem, algorithm, max_generated=900, **options) for mode in ("python", "compiled")]
    assert trace(ex, runs[0]) == trace(ex, runs[1])
    assert_whole(ex, runs[1])


@pytest.mark.parametrize("repeats", REPEATS)
@pytest.mark.parametrize("algorithm", ["branch-bound", "dp", "focal", "arastar", "idastar", "ids"])
def test_a_tree_search_keeps_its_guarantee(ex, algorithm, repeats):
    for seed in range(4):
        problem = random_problem(seed, size=5, costs=(1,) if algorithm == "ids" else (1, 2, 3, 5))
        options = REPEATS[repeats] | {"ties": "alphabetical", "max_generated": 300}
        run = run_in(ex, "python", problem.built_in(), algorithm, "given", **options)
        best = problem.true_costs()["S"]
        assert run.status in (("limit", "unsolvable") if best == inf else ("solved",))
        assert best == inf or best <= run.cost <= best * (2 if algorithm == "focal" else 1)
        assert run.check().ok


def test_a_large_search_that_cannot_compile_its_ties_says_so(ex):
    run = ex.run("eight-puzzle-hardest", "bfs", ties="alphabetical", max_generated=32_000, record="summary")
    assert (run.compiled, "ties by name" in run.message) == (False, True)


def test_recursive_depth_first_search(ex):
    options = {"mark": "expansion", "children": "first"}
    assert ex.run(DIAMOND, "dfs", **options).path == list("SABCG")
    assert Explorer.grade(DIAMOND, "S A B C G", "dfs", **options).legal
    assert ex.run(DIAMOND, "dfs").path == list("SCG")
    twice = arcs("S A 1, S B 1, A C 1, B C 1, B G 1, C D 1")
    assert expanded(ex, ex.run(twice, "dfs", **options)) == list("SACDB")


def test_alphabetical_ties(ex):
    assert ex.run(arcs("S B 1, S A 1, A G 1, B G 1"), "ucs", ties="alphabetical").path == list("SAG")


def test_tree_search_comes_back_to_the_start(ex):
    run = ex.run(arcs("S A 2, A G 3", two_way=True), "astar", tree=True)
    assert (expanded(ex, run), run.path) == (list("SAS"), list("SAG"))


def test_hill_climbing_backtracks_or_says_where_it_stopped(ex):
    problem = arcs("S A 1, S B 1, A G 4, B G 6", h={"S": 2, "A": 3, "B": 5})
    assert ex.run(problem, "hill-climbing", backtrack=True).path == list("SAG")
    assert Explorer.grade(problem, "S A G", "hill-climbing").fits == ["--backtrack", "--convention mit"]
    stuck = ex.run(problem, "hill-climbing")
    assert (stuck.status, "stopped at S" in stuck.message) == ("stuck", True)


def test_an_extended_set_needs_a_consistent_heuristic(ex):
    run = ex.run("inconsistent", duplicates="skip")
    assert run.cost > ex.run("inconsistent").cost
    assert (run.optimal, "consistent" in run.guarantee) == (False, True)


@pytest.mark.parametrize("convention", ["aima", "cs188", "mit"])
@pytest.mark.parametrize("algorithm", ["bfs", "dfs", "ids", "ucs", "greedy", "astar", "hill-climbing", "beam"])
def test_a_course_is_stored_as_its_options_and_repeats(ex, convention, algorithm):
    run = run_in(ex, "python", "romania", algorithm, convention=convention)
    assert run.verify().identical
    assert run.check().ok
    assert f"--convention {convention}" in Explorer.grade("romania", expanded(ex, run), algorithm).fits


def test_options_that_are_given_override_a_course(ex):
    assert ex.run(DIAMOND, "dfs", convention="cs188").path == list("SCG")
    assert ex.run(DIAMOND, "dfs", convention="cs188", children="first").path == list("SABCG")
    assert ex.run(DIAMOND, "dfs", convention="mit").discipline.tree
    assert not ex.run(DIAMOND, "dfs", convention="mit", mark="generation").discipline.tree
    assert ex.run(DIAMOND, "hill-climbing", convention="mit", backtrack=False).discipline.downhill


def test_a_default_run_stores_none_of_the_conventions(ex):
    assert ex.run(DIAMOND, "dfs", ties="fifo").options.keys() == {"goal_test", "record", "max_generated"}
    with pytest.raises(InputError, match="does not take --tree"):
        ex.run(load("romania"), "bidirectional", tree=True)


def test_why_tells_of_a_path_to_an_expanded_state(ex):
    run = ex.run(arcs("S A 1, S B 1, S G 1, A B 1"), "dfs", mark="expansion", children="first")
    assert "its state had been expanded" in " ".join(run.why("B").explanation)
