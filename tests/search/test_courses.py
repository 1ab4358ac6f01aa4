"""A course's convention gives the order that the course's own code does."""

import random

import pytest

from explorer import Explorer
from tests.claims.cases import random_graph
from tests.support import arcs, expanded

LAYOUT = "%%%%%%\n%    %\n% P  %\n%   .%\n%%%%%%\n"


def oldest_first_order(problem, f):
    """Best-first search as aima-python has it: a node that gets a lower f goes to the back, and none is reopened."""
    waiting, order = {"S": 0}, []
    while waiting and (state := min(waiting, key=lambda state: f(waiting[state], state))) != "G":
        g = waiting.pop(state)
        order.append(state)
        for _, child, cost in problem.successors(state):
            if child not in order and (child not in waiting or f(g + cost, child) < f(waiting[child], child)):
                waiting.pop(child, None)
                waiting[child] = g + cost
    return order


@pytest.mark.parametrize(("algorithm", "g_weight", "h_weight"), [("ucs", 1, 0), ("greedy", 0, 1), ("astar", 1, 1)])
def test_aima_takes_the_oldest_of_equal_nodes(ex, algorithm, g_weight, h_weight):
    rng = random.Random(algorithm)
    for problem in [arcs("S B 1, S A 1, A G 1, B G 1"), *(random_graph(rng) for _ in range(10))]:
        order = oldest_first_order(problem, lambda g, state, h=problem.heuristic: g_weight * g + h_weight * h(state))
        assert expanded(ex, ex.run(problem, algorithm, convention="aima")) == order


def test_a_run_keeps_its_rules_and_not_its_course_so_a_change_of_the_course_leaves_it_alone(ex):
    run = ex.run(arcs("S B 1, S A 1, A G 1, B G 1").built_in(), "ucs", convention="aima", ties="alphabetical")
    assert "convention" not in run.options
    assert run.path == ["S", "A", "G"]
    assert ex.get(run.id).verify().identical


def test_cs188_tries_north_south_east_west_in_a_pacman_layout(ex, write):
    run = ex.run(write("open.lay", LAYOUT), "bfs", convention="cs188")
    order = expanded(ex, run)
    assert order[:5] == ["2,2", "2,1", "2,3", "3,2", "1,2"]
    assert ex.get(run.id).verify().identical
    assert Explorer.grade("open.lay", order, "bfs", convention="cs188")
    assert "--convention cs188" in Explorer.grade("open.lay", order, "bfs").fits
    for options in ({}, {"convention": "aima"}, {"convention": "cs188", "order": "N,E,S,W"}):
        assert expanded(ex, ex.run("open.lay", "bfs", **options))[:3] == ["2,2", "2,1", "3,2"]
