"""Classes with the interfaces of aima-python and of Berkeley's Pacman projects."""

from collections import namedtuple

import pytest


class Node:
    def __init__(self, state, parent=None, action=None, path_cost=0):
        self.state, self.parent, self.action, self.path_cost = state, parent, action, path_cost


class Walk:
    initial, goal = 0, 5

    def actions(self, n):
        return [1, 2] if n < 5 else []

    def result(self, n, step):
        return n + step

    def goal_test(self, n):
        return n == self.goal

    def value(self, n):
        raise NotImplementedError

    def h(self, node):
        assert isinstance(node, Node)
        if node.parent is None:
            assert node.state == self.initial
        else:
            assert (node.state, node.path_cost) == (node.parent.state + node.action, node.parent.path_cost + 1)
        return abs(self.goal - node.state) / 2


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "hill-climbing"])
def test_h_gets_the_problems_own_nodes(ex, algorithm):
    run = ex.run(Walk(), algorithm)
    assert (run.cost, run.heuristic) == (3, "given")
    assert run.verify().identical


def test_hill_climbing_climbs_value(ex):
    class Peak(Walk):
        goal = None

        def value(self, n):
            return [0, 1, 3, 7, 4, 2, 1][n]

    run = ex.run(Peak(), "hill-climbing")
    climbed = ex.sql(
        "select state from expansions e join nodes n on n.node = e.node and n.run_id = e.run_id order by step"
    )
    assert (run.heuristic, run.status, [row["state"] for row in climbed]) == ("value", "stuck", ["0", "2", "3"])


Position = namedtuple("Position", "to_move marks free")
LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]


class Noughts:
    initial = Position("X", {0: "X", 1: "O", 4: "X", 8: "O"}, [2, 3, 5, 6, 7])

    def actions(self, state):
        return state.free

    def result(self, state, cell):
        marks = state.marks | {cell: state.to_move}
        return Position("XO"[state.to_move == "X"], marks, [other for other in state.free if other != cell])

    def utility(self, state, player):
        owners = [{state.marks.get(cell) for cell in line} for line in LINES]
        return ({player} in owners) - ({"XO"[player == "X"]} in owners)

    def terminal_test(self, state):
        return not state.free or self.utility(state, "X") != 0

    def to_move(self, state):
        return state.to_move


@pytest.mark.parametrize("algorithm", ["minimax", "alphabeta"])
def test_a_game_with_unhashable_states_agrees_with_our_own(ex, algorithm):
    ours, theirs = ex.run("tictactoe", "minimax", start="XO..X...O"), ex.run(Noughts(), algorithm)
    assert (theirs.value, theirs.best_move) == (ours.value, ours.best_move) == (1, "3")
    assert theirs.verify().identical


def test_a_function_gets_the_games_own_states(ex):
    assert ex.run(Noughts(), "minimax", lambda state: len(state.marks) / 10, depth=1).value == 0.5


class Corners:
    """Visit both ends of a corridor. Its states hold a list, as students' often do."""

    def __init__(self):
        self._expanded = 0

    def getStartState(self):
        return 1, []

    def isGoalState(self, state):
        return len(state[1]) == 2

    def getSuccessors(self, state):
        self._expanded += 1
        x, seen = state
        steps = [(x + step, way) for step, way in ((1, "East"), (-1, "West")) if 0 <= x + step <= 4]
        return [((to, sorted({*seen, to} & {0, 4})), way, 2) for to, way in steps]


def test_a_berkeley_problem_runs_unchanged(ex):
    def ends_left(state, problem):
        assert isinstance(problem, Corners)
        return 2 - len(state[1])

    for heuristic in (None, ends_left):
        run = ex.run(Corners(), "astar", heuristic)
        assert (run.cost, run.path[-1], run.actions) == (10, "(4, [0, 4])", ["West", *["East"] * 4])
        assert run.verify().identical


def test_a_stochastic_game_throws_before_each_move(ex):
    Turn = namedtuple("Turn", "to_move gains chance")

    class KeepOrSwap:
        """Keep the die's number, or take 2."""

        initial = Turn("A", [], None)

        def chances(self, state):
            return [1, 6]

        def probability(self, throw):
            return 0.75 if throw == 1 else 0.25

        def outcome(self, state, throw):
            return state._replace(chance=throw)

        def actions(self, state):
            return [state.chance, 2]

        def result(self, state, gain):
            return Turn("B", [gain], None)

        def terminal_test(self, state):
            return bool(state.gains)

        def utility(self, state, player):
            return state.gains[0]

    assert ex.run(KeepOrSwap(), "minimax").value == 0.75 * 2 + 0.25 * 6


@pytest.mark.parametrize("error", ["KeyError", "AttributeError"])
@pytest.mark.parametrize(
    ("faulty", "rest"),
    [
        ("def getStartState(self):", "isGoalState = getSuccessors = len"),
        ("@property\n def start(self):", "successors = is_goal = len"),
        ("@property\n def initial(self):", "actions = result = goal_test = len"),
    ],
    ids=["Berkeley", "ours", "aima"],
)
def test_an_error_in_reading_the_start_shows_the_users_line(cli, write, faulty, rest, error):
    write("faulty.py", f"class Faulty:\n {rest}\n {faulty} raise {error}('no start')\n")
    told = cli("run", "faulty.py:Faulty", status=2)
    assert "faulty.py line" in told and f"{error}: " in told and "Traceback" not in told
