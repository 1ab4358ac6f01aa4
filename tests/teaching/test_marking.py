"""Grading under conventions, a whole class, the leaves of a game, and an answer pick by pick."""

import pytest

from explorer import Explorer
from explorer.recording.record import plan_for
from explorer.teaching.grade import judge_picks
from tests.support import arcs, expanded, random_problem

DIAMOND = arcs("S A 1, S C 1, A B 1, B C 1, B G 1, C G 1")
FORK = arcs("S B 1, S A 1, A G 1, B G 1")
TREE = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]


def test_an_illegal_answer_is_told_where_it_would_be_legal():
    found = Explorer.grade(DIAMOND, "S A B C G", "dfs")
    assert (found.legal, found.step) == (False, 4)
    assert {"--mark expansion", "--convention mit"} <= set(found.fits)
    assert "--mark expansion" in found.reason


def test_a_rule_for_ties_that_is_given_is_enforced():
    assert Explorer.grade(FORK, "S B A G", "ucs")
    found = Explorer.grade(FORK, "S B A G", "ucs", ties="alphabetical")
    assert (found.legal, found.step, found.allowed) == (False, 2, ["A"])
    assert "B ties with A" in found.reason
    assert "--ties fifo" in found.fits
    assert "--children first" in Explorer.grade(DIAMOND, "S A B C G", "dfs", convention="cs188").fits


def test_backtracking_takes_the_sibling_with_the_least_h():
    problem = arcs("S A 1, S B 1, A G 4, B G 6", h={"S": 2, "A": 3, "B": 5})
    assert "its sibling A has h = 3" in Explorer.grade(problem, "S B G", "hill-climbing", backtrack=True).reason


def test_either_of_two_loop_free_paths_to_a_state_may_go_first():
    problem = arcs("S A 1, S B 1, A C 1, B C 1, C A 0, C B 0, S G 9")
    for answer in ("S A B C B C A G", "S A B C A C B G"):
        assert Explorer.grade(problem, answer, "branch-bound")


@pytest.mark.parametrize("answer", ["3,12,8,2,14,5,2", "0.0 0.1 0.2 1.0 2.0 2.1 2.2", [3, 12, 8, 2, 14, 5, 2]])
def test_leaves_are_given_by_value_or_by_position(answer):
    assert Explorer.grade(TREE, answer)


@pytest.mark.parametrize(
    ("answer", "step", "words"),
    [
        ("3 12 8 2 4", 5, "The rest of 1 is cut off: it is worth at most 2, which is no more than α = 3"),
        ("0.0 0.1 0.2 1.0 1.1", 5, "1.1 is never read"),
        ("3 12 8 2 14 5", 7, "nothing cuts off 2.2"),
        ("3 12 8 2 14 5 2 9", 8, "has ended"),
    ],
)
def test_a_wrong_leaf_is_explained(answer, step, words):
    found = Explorer.grade(TREE, answer)
    assert (found.legal, found.step) == (False, step)
    assert words in found.reason


def test_leaves_by_name_and_another_cutoff():
    tree = {"tree": {"L": {"a": 4}, "R": {"b": 4, "c": 1}}}
    assert Explorer.grade(tree, "a, b")
    assert Explorer.grade(tree, "a, b, c").fits == ["--cutoff strict", "--convention cs188"]


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        *((name, {}) for name in ("astar", "bfs", "dfs", "ids", "beam", "hill-climbing")),
        ("dfs", {"mark": "expansion"}),
        ("ucs", {"convention": "cs188"}),
    ],
)
def test_what_is_allowed_next_is_exactly_what_is_legal(ex, algorithm, options):
    for problem in map(random_problem, range(5)):
        plan, picks = plan_for(problem, algorithm, None, options), []
        while not (turn := judge_picks(plan, picks)).finished and len(picks) < 8:
            legal = {name for name in problem.names() if judge_picks(plan, [*picks, name]).legal}
            assert set(turn.allowed) == legal
            picks.append(turn.allowed[-1])
        assert not turn.finished or Explorer.grade(problem, picks, algorithm, **options)
        assert judge_picks(plan, expanded(ex, ex.run(problem, algorithm, **options))).legal


def test_picks_of_leaves():
    plan = plan_for(TREE, None, None, {})
    assert judge_picks(plan, []).allowed == ["0.0"]
    wrong = judge_picks(plan, ["0.0", "0.1", "0.2", "1.0", "1.1"])
    assert (wrong.legal, wrong.step, wrong.allowed) == (False, 5, ["2.0"])
    assert judge_picks(plan, "3,12,8,2,14,5,2").finished


def test_a_class_is_marked_from_one_table(cli, write):
    table = 'Name,Answer\nAda,"S,D,E,F,G"\nBo,S,D,E,F,G\nCy,S A D\nDi,\nEd,S Q\n'
    marks = cli.json("grade", "eight-city", "--answers", write("class.csv", table), status=1)
    assert [(mark["name"], mark["legal"], mark["step"]) for mark in marks] == [
        ("Ada", True, None),
        ("Bo", True, None),
        ("Cy", False, 2),
        ("Di", False, None),
        ("Ed", False, None),
    ]
    assert "cannot be read" in marks[-1]["reason"]
    assert "2 of 5" in cli("grade", "eight-city", "--answers", "class.csv", status=1)
    assert "either" in cli("grade", "eight-city", status=2)
    assert Explorer.grade("eight-city", answers={"Ada": "S D E F G"})
