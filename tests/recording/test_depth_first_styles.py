"""Depth-first search is written in several ways, which differ in the path that they keep to a state."""

import pytest

from explorer import InputError
from tests.support import random_problem


def search(problem, rec, style, tells_g):
    """Returns the path that it took to the goal, with its cost."""
    stack, marked = [(["S"], 0)], {"S"} if style == "generation" else set()
    while stack:
        path, g = stack.pop()
        if style != "generation" and path[-1] in marked:
            continue
        if problem.is_goal(path[-1]):
            rec.goal(path[-1], g if tells_g else None)
            return path, g
        marked.add(path[-1])
        rec.expand(path[-1], g if tells_g else None)
        children = []
        for _, child, cost in problem.successors(path[-1]):
            rec.generate(child, cost=cost)
            if child not in marked:
                children.append(([*path, child], g + cost))
                marked |= {child} if style == "generation" else set()
        stack += children[::-1] if style == "recursion" else children
    return None, None


@pytest.mark.parametrize("style", ["generation", "pop", "recursion"])
@pytest.mark.parametrize("algorithm", ["dfs", "Depth-first search"])
def test_each_style_keeps_its_own_path_and_breaks_no_rule(ex, style, algorithm):
    for seed in range(60):
        problem = random_problem(seed, costs=[2**n for n in range(20)] if seed % 2 else [1])
        with ex.record(algorithm=algorithm) as rec:
            path, cost = search(problem, rec, style, tells_g=seed % 4 != 0)
        run = ex.get()
        assert (run.check().ok, "out-of-order" in run.check().unchecked) == (True, False), seed
        if path and seed % 2:
            assert (run.path, run.cost) == (path, cost), seed
        elif path:
            assert run.cost == run.length, seed


@pytest.mark.parametrize(("goal", "words"), [("G", "g = 2, but its path costs 9"), ("X", "never generated")])
def test_an_impossible_answer_is_a_fault(ex, goal, words):
    with ex.record() as rec:
        rec.expand("S", 0)
        rec.generate("G", 9)
        rec.goal(goal, 2)
    assert words in ex.get().check().violations[0].evidence


def test_grade_names_the_recursive_convention(ex):
    found = ex.grade("eight-city", "S,A,B,C,E,D,F,G", "dfs")
    assert (found.legal, "legal with a recursive search" in found.reason) == (False, True)
    assert "recursive" not in ex.grade("eight-city", "S,A,B,D", "dfs").reason


def test_a_tree_search_cannot_expand_a_state_that_it_said_it_dropped(ex):
    with pytest.raises(InputError, match="'A' leaves Open"), ex.record("mine", "dfs", tree=True) as rec:
        rec.expand("S")
        rec.generate("A", cost=1, outcome="pruned")
        rec.expand("A")
