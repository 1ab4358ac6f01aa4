import random
from dataclasses import asdict
from math import comb, inf

import pytest

from explorer import InputError
from explorer.analysis.graph import digraph, solutions
from tests.analysis.brute_force import recorded, whole
from tests.support import Arcs, arcs


def random_space(seed):
    """Mostly short hops along a line, so that it has bottlenecks, ties, free cycles, traps and several goals."""
    rng = random.Random(seed)
    names = ["S", *(f"n{i}" for i in range(rng.randint(2, 9))), "G", "x", "y", "z"]
    costs = rng.choice([(1,), (0, 1), (0, 0, 1, 2), (1, 2, 3)])
    listed = [
        (name, names[min(max(place + hop, 0), len(names) - 1)], rng.choice(costs))
        for place, name in enumerate(names)
        for hop in [1] * (rng.random() < 0.95) + rng.choices([-2, -1, 0, 1, 2, 2, 3], k=rng.randint(0, 2))
    ]
    return Arcs(listed, {}, goals=("G", "y")[: 1 + (seed % 4 == 0)])


@pytest.mark.parametrize("seed", range(60))
def test_the_structure_of_a_whole_space_equals_brute_force(ex, seed):
    problem = random_space(seed)
    run, space = ex.run(problem, "enumerate"), whole(problem)
    found, components = asdict(run.structure()), space.components()
    dead = [state for state in space.states if space.true[state] == inf]
    traps = sorted((c for c in components if space.has_cycle(c) and c[0] in dead), key=len, reverse=True)
    generated = sum(source in space.states for source, _, _ in problem.arcs)
    cycle = found.pop("cycle")
    assert {claim["figure"]["known"] for claim in found.pop("claims")} == {"exactly"}
    assert bool(cycle) == any(map(space.has_cycle, components))
    assert not cycle or (cycle[0] == cycle[-1] and len(set(cycle)) == len(cycle) - 1 and space.length(cycle) < inf)
    assert found == {
        "run": run.id,
        "complete": True,
        "states": len(space.states),
        "edges": len(space.cost),
        "goals": len(space.goals),
        "beyond_start": 0,
        "components": len(components),
        "largest_component": max(map(len, components)),
        "dead_ends": len(dead),
        "dead_end_examples": dead[:5],
        "traps": len(traps),
        "largest_traps": [{"state": trap[0], "size": len(trap)} for trap in traps[:5]],
        "cost": None if "S" in dead else space.true["S"],
        "cost_exact": True,
        "optimal_paths": len(space.optimal()),
        "optimal_paths_exact": True,
        "bottlenecks": space.on_all(space.paths(space.goals)),
        "proved_bottlenecks": space.on_all(space.paths(space.goals)),
        "optimal_bottlenecks": space.on_all(space.optimal()),
        "proved_optimal_bottlenecks": space.on_all(space.optimal()),
        "generated": generated,
        "transpositions": generated - len(space.states) + 1,
        "expanded": len(space.states),
        "expanded_again": 0,
        "left_out": [],
    }


@pytest.mark.parametrize("seed", range(20))
def test_on_a_partial_graph_every_bound_holds(ex, seed):
    problem = random_space(seed)
    truth = whole(problem)
    for algorithm, options in [
        ("ucs", {}),
        ("dfs", {}),
        ("ids", {}),
        ("bidirectional", {}),
        ("enumerate", {"max_generated": seed}),
    ]:
        run = ex.run(problem, algorithm, **options)
        found, (part, times) = run.structure(), recorded(ex, run, problem)
        assert (found.components, found.optimal_paths) == (len(part.components()), len(part.optimal()))
        assert found.bottlenecks == part.on_all(part.paths(part.goals))
        assert set(found.proved_bottlenecks) <= set(truth.on_all(truth.paths(truth.goals)))
        assert all(truth.true.get(state, inf) == inf for state in found.dead_end_examples)
        if found.cost_exact:
            assert truth.true["S"] == (inf if found.cost is None else found.cost)
            assert found.optimal_paths <= len(truth.optimal())
        assert not found.optimal_paths_exact or found.optimal_paths == len(truth.optimal())
        if algorithm != "bidirectional":
            assert found.expanded_again == times.total() - len(times)


def test_a_partial_graph_says_what_is_only_a_bound(ex):
    run = ex.run(arcs("S A 1, A B 1, B G 1, A C 5, C G 1"), "ucs")
    found = run.structure()
    assert (found.complete, found.bottlenecks, found.proved_bottlenecks) == (False, ["A", "B"], ["A"])
    assert (found.optimal_paths, found.optimal_paths_exact) == (1, True)
    assert all(words in str(found) for words in ("at most 5 among these states", "at most A → B; proved: A"))
    assert run.structure(complete=True).bottlenecks == ["A"]


def test_both_roots_of_a_two_sided_search_are_no_transpositions(ex):
    found = ex.run(arcs("S A 1, A B 1, B G 1"), "bidirectional").structure()
    assert (found.states, found.transpositions) == (4, found.generated - 2)


def test_optimal_paths_are_counted_past_64_bits_and_through_rounding(cli, write):
    write("open.map", "type octile\nheight 40\nwidth 40\nmap\n" + ("." * 40 + "\n") * 40)
    for moves, goal, count in [(4, "39,39", comb(78, 39)), (8, "39,20", comb(39, 20))]:
        cli("run", "open.map", "-a", "enumerate", "--start", "0,0", "--goal", goal, "--moves", moves)
        assert cli.json("structure", "last")["optimal_paths"] == count
    assert "2.721e+22" in cli("structure", 1)


def test_a_count_that_was_given_up_is_a_lower_bound(ex, monkeypatch):
    clique = [(a, b, 0) for a in "SABCDE" for b in "ABCDEG"]
    run = ex.run(Arcs(clique), "enumerate")
    assert run.structure().optimal_paths == 326  # the arrangements of up to five of five states
    for limit in ("MOST_FREE_STEPS", "MOST_PATHS"):
        with monkeypatch.context() as patch:
            patch.setattr(solutions, limit, 20)
            found = run.structure()
        assert 0 < found.optimal_paths < 326
        assert not found.optimal_paths_exact
        assert f"at least {found.optimal_paths}" in str(found)


def test_what_is_too_large_is_left_out_and_said(ex, monkeypatch):
    monkeypatch.setattr(digraph, "MOST_FOR_STRONG", 1)
    monkeypatch.setattr(solutions, "MOST_FOR_STRONG", 1)
    found = ex.run(arcs("S A 1, A B 0, B A 0, B G 1"), "enumerate").structure()
    assert (found.components, found.traps, found.optimal_paths, found.bottlenecks) == (None, None, None, ["A", "B"])
    assert all(words in str(found) for words in ("traps were left out", "were not counted"))


def test_a_start_that_is_the_goal_and_a_game(ex):
    found = ex.run("romania", start="Bucharest").structure()
    assert (found.cost, found.optimal_paths, found.bottlenecks) == (0, 1, [])
    with pytest.raises(InputError, match="a game"):
        ex.run("tictactoe", depth=1).structure()


def test_a_large_cost_does_not_make_dearer_paths_optimal(ex):
    found = ex.run(arcs("S A 2000000000, A B 1.2, A C 0.5, C B 0.5, B G 1"), "enumerate").structure()
    assert (found.optimal_paths, found.optimal_paths_exact) == (1, True)
