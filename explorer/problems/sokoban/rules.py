"""The rules of Sokoban, as an `ArrayProblem`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from explorer.errors import InputError
from explorer.jit.values import Integers
from explorer.problems.protocols import ArrayProblem

MAX_SIDE = 250  # so that a square's number fits 16 bits
PLAYERS, BOXES, GOALS = "@+", "$*", ".*+"


class SokobanRules(ArrayProblem):
    """A state is the player's square, then the boxes' in rising order.

    Squares are numbered row by row, on the board with a wall added all round.
    """

    actions = 4

    def __init__(self, rows: Sequence[str]) -> None:
        self.width = max(map(len, rows)) + 2
        squares = np.array([list(f"#{row}".ljust(self.width, "#")) for row in ("", *rows, "")]).ravel()
        player, boxes, goals = (np.flatnonzero(np.isin(squares, list(marks))) for marks in (PLAYERS, BOXES, GOALS))
        if len(player) != 1:
            raise InputError(f"a level has one player, @ or +, and this has {len(player):,}")
        if len(boxes) != len(goals):
            raise InputError(f"each box needs a goal, but their numbers are {len(boxes):,} and {len(goals):,}")
        self.steps = np.array([-1, -self.width, 1, self.width])
        self.walls = squares == "#"
        self.barred = self.walls
        """The squares onto which no box is pushed."""
        self.pushes = self.pushes_to_a_goal(goals)
        self.start = np.array([*player, *boxes], np.uint16)

    def pushes_to_a_goal(self, goals: Integers) -> NDArray[np.float64]:
        """By square, for a box that is alone on the board: breadth-first, pulling it away from the goals."""
        pushes, waiting = np.full(len(self.walls), np.inf), list(goals)
        pushes[goals] = 0
        for square in waiting:
            for step in self.steps:
                if not (self.walls[square + step] or self.walls[square + 2 * step]) and pushes[square + step] == np.inf:
                    pushes[square + step] = pushes[square] + 1
                    waiting.append(square + step)
        return pushes

    def box_at(self, state: Integers, square: int) -> int:
        """Its index in the state, or 0 if there is none."""
        found = 0
        for box in range(1, len(state)):
            if state[box] == square:
                found = box
        return found

    def apply(self, state: Integers, action: int, child: Integers) -> float:
        step = self.steps[action]
        child[0] = square = state[0] + step
        if self.walls[square]:
            return -1
        box = self.box_at(state, square)
        if box:
            if self.barred[square + step] or self.box_at(state, square + step):
                return -1
            child[box] = square + step
            for place in range(2, len(child)):  # back into order, so that boxes are not told apart
                at = place
                while at > 1 and child[at - 1] > child[at]:
                    child[at - 1], child[at] = child[at], child[at - 1]
                    at -= 1
        return 1

    def is_goal(self, state: Integers) -> bool:
        return self.heuristic(state) == 0

    def heuristic(self, state: Integers) -> float:
        """It is consistent, since a step moves one box at most, and by one push."""
        total = 0.0
        for box in range(1, len(state)):
            total += self.pushes[state[box]]
        return total

    def action_text(self, action: int) -> str:
        return "LURD"[action]
