"""A grid with several goals leads to the nearest."""

from math import hypot, inf, sqrt

import networkx as nx
import numpy as np
import pytest

from explorer import InputError, load
from explorer.testing import hunt
from tests.formats.test_weighted_grids import lattice, random_cells
from tests.support import run_in, trace

OPEN = np.ones((5, 9))
METRICS = {
    "manhattan": lambda across, down: across + down,
    "octile": lambda across, down: max(across, down) + (sqrt(2) - 1) * min(across, down),
    "euclidean": hypot,
}


def some_cells(cells, seed, count):
    return [(x, y) for y, x in np.random.default_rng(seed).permutation(np.argwhere(cells))[:count].tolist()]


@pytest.mark.parametrize("moves", [4, 8])
def test_the_nearest_goal_is_found_from_either_side(ex, moves):
    for seed in range(6):
        cells = random_cells(seed)
        goals = some_cells(cells, seed, 3)
        costs = nx.single_source_dijkstra_path_length(lattice(cells, moves, "never"), (0, 0))
        problem = load(cells, start=(0, 0), goal=goals, moves=moves, wall=0)
        for algorithm in ("astar", "bidirectional", "mm"):
            run = ex.run(problem, algorithm)
            assert (inf if run.cost is None else run.cost) == pytest.approx(min(costs.get(one, inf) for one in goals))
        assert run.verify().identical


def test_compiled_and_uncompiled_traces_are_equal(ex):
    cells = random_cells(1, (12, 14)) + 1
    problem = load(cells, start=(0, 0), goal=[(13, 2), (9, 9), (1, 11)])
    for heuristic in ("octile", "euclidean", "zero"):
        compiled, uncompiled = (run_in(ex, mode, problem, "astar", heuristic) for mode in ("compiled", "python"))
        assert trace(ex, compiled) == trace(ex, uncompiled)


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("shape", [(7, 12), (12, 7), (1, 9)])
def test_h_is_the_least_distance_to_any_goal(name, shape):
    for seed in range(5):
        goals = some_cells(np.ones(shape), seed, 2 + seed)
        space = load(np.ones(shape), start=(0, 0), goal=goals).fit(name).space
        for y, x in np.ndindex(shape):
            least = min(METRICS[name](abs(x - goal_x), abs(y - goal_y)) for goal_x, goal_y in goals)
            assert (space.heuristic((x, y)), space.is_goal((x, y))) == (pytest.approx(least), (x, y) in goals)


@pytest.mark.parametrize("goal", ["3,4", (3, 4), [3, 4], ["3", "4"], np.array([3, 4]), ["3,4"], ["3,4", (3, 4)]])
def test_one_goal_has_one_recipe_however_it_is_written(goal):
    problem = load(OPEN, start="0,0", goal=goal)
    assert (problem.recipe(), problem.goal) == ({"start": "0,0", "goal": "3,4", "moves": 8}, (3, 4))


def test_the_order_of_the_goals_is_no_part_of_the_problem():
    ways = ["8,0", "3,4"], [(3, 4), (8, 0)], {(8, 0), (3, 4)}, np.array([[8, 0], [3, 4]])
    problems = [load(OPEN, start="0,0", goal=goals) for goals in ways]
    assert len({problem.key() for problem in problems}) == 1
    assert problems[0].goals == [(3, 4), (8, 0)]
    with pytest.raises(AttributeError, match="has 2 goals"):
        _ = problems[0].goal


def test_the_command_line_takes_goal_twice(cli, write):
    write("line.txt", "......\n")
    shown = cli("run", "line.txt", "--start", "3,0", "--goal", "0,0", "--goal", "5,0")
    assert "goal 0,0 or 5,0" in shown
    assert "cost 2 in" in shown


def test_an_audit_counts_the_way_to_the_nearest_goal(ex):
    run = ex.run(OPEN, start="4,0", goal=["0,4", "8,2"])
    assert run.audit(complete=True)
    assert not run.audit(lambda cell: abs(cell[0] - 8), complete=True)  # right for one goal, and too high at the other


def test_a_hunt_asks_for_one_goal():
    with pytest.raises(InputError, match="a solver takes one goal, and array has 2"):
        hunt(lambda cells, start, goal: [], start_from=load(OPEN, start="0,0", goal=["0,4", "8,2"]))
