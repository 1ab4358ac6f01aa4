"""A loaded problem shows its start and goals as a user's function gets its states."""

import networkx as nx
import pytest

from explorer import load

TASK = (
    "begin_version\n3\nend_version\nbegin_metric\n0\nend_metric\n1\n"
    "begin_variable\nv\n-1\n2\nAtom at(home)\nAtom at(work)\nend_variable\n0\nbegin_state\n0\nend_state\n"
    "begin_goal\n1\n0 1\nend_goal\n1\nbegin_operator\ngo\n0\n1\n0 0 0 1\n1\nend_operator\n0\n"
)


def asked_first(ex, problem, algorithm="astar", **options):
    """The first state that a heuristic is asked about, and the problem that comes with it."""
    asked = []
    ex.run(problem, algorithm, heuristic=lambda state, problem: asked.append((state, problem)) or 0, **options)
    return asked[0]


@pytest.mark.parametrize(
    ("name", "settings", "start", "goals"),
    [
        ("roads.gr", {"start": "1", "goal": "3"}, "1", ["3"]),
        ("romania", {"goal": ["Iasi"]}, "Arad", ["Iasi"]),
        (nx.grid_2d_graph(2, 2), {"start": (0, 1), "goal": (1, 0)}, (0, 1), [(1, 0)]),
        ("tiles", {"start": "1203"}, (1, 2, 0, 3), [(1, 2, 3, 0)]),
        ("task.sas", {}, {"(at home)"}, {"(at work)"}),
    ],
)
def test_start_and_goals_are_in_the_form_that_a_heuristic_gets(ex, write, name, settings, start, goals):
    write("roads.gr", "p sp 3 2\na 1 2 5\na 2 3 1\n")
    write("task.sas", TASK)
    loaded = load(name, **settings)
    state, given = asked_first(ex, loaded)
    assert state == given.start == loaded.start == start
    assert given.goals == loaded.goals == goals


@pytest.mark.parametrize(
    ("name", "typed", "start"),
    [
        ("tictactoe", "O../.../...", "O........"),
        ("grundy", "5", (5,)),
        ("connect4", "4", (".......",) * 5 + ("...X...",)),
    ],
)
def test_a_games_start_is_a_position_as_an_evaluation_gets_it(ex, name, typed, start):
    state, given = asked_first(ex, load(name, start=typed), "minimax", depth=1)
    assert given.start == start
    assert type(state) is type(start)
