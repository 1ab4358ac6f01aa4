"""Tic-tac-toe. Cells are numbered 0 to 8 by rows, and X began unless O has more marks."""

import re
from functools import cache
from math import inf
from typing import Any, NamedTuple

import numpy as np

from explorer.errors import InputError, shorten
from explorer.jit import kernel
from explorer.jit.values import Flags, Integers
from explorer.problems.games.game import GameInstance, distinct_moves
from explorer.problems.instance import Heuristic, Recipe, ascii_rows, words
from explorer.problems.space import Pair
from explorer.trace import Coded

_SETS = np.arange(512)
_CELLS = _SETS[:, None] >> np.arange(9) & 1
_LINES = np.array([0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124])
_HAS_LINE = (_SETS[:, None] & _LINES == _LINES).any(axis=1)
_UNTOUCHED_LINES = (_SETS[:, None] & _LINES == 0).sum(axis=1)
_X_TO_MOVE = _CELLS.sum(axis=1) % 2 == 0
_FINITE_WIN = 100.0  # for a search that averages, where one infinity would swamp all else
_ORDERS = {"natural": range(9), "best": (4, 0, 2, 6, 8, 1, 3, 5, 7), "worst": (7, 5, 3, 1, 8, 6, 2, 0, 4)}
_TURNS = [np.rot90(np.arange(9).reshape(3, 3), turns) for turns in range(4)]
_IMAGES = np.concatenate([_CELLS @ (1 << cells.ravel()) for cells in _TURNS + [turn.T for turn in _TURNS]])


@kernel
class TicTacToeSpace(NamedTuple):
    """A state is (X's cells, O's cells). The tables are by set of cells."""

    cursors: Integers
    has_line: Flags
    untouched_lines: Integers
    x_to_move: Flags
    images: Integers
    x_is_max: bool
    win: float
    """What a win for X is worth to MAX."""
    line: float
    """What a line that is open to X is worth to MAX."""
    symmetry: bool

    def moves(self, state: Pair, arrived_by: int) -> int:
        moves = self.cursors[state[0] | state[1]]
        return distinct_moves(self, state, moves) if self.symmetry else moves

    def follow(self, state: Pair, moves: int) -> tuple[int, Pair, float, int]:
        (xs, os), cell = state, (moves & 15) - 1
        return cell, (xs | 1 << cell, os) if self.x_to_move[xs | os] else (xs, os | 1 << cell), 1.0, moves >> 4

    def canonical(self, state: Pair) -> int:
        least = 1 << 18
        for image in range(0, 8 * 512, 512):
            least = min(least, self.images[image + state[0]] << 9 | self.images[image + state[1]])
        return least

    def is_goal(self, state: Pair) -> bool:
        return self.has_line[state[0]] | self.has_line[state[1]] | (state[0] | state[1] == 511)

    def is_max(self, state: Pair) -> bool:
        return self.x_to_move[state[0] | state[1]] == self.x_is_max

    def worth(self, state: Pair) -> float:
        return self.win if self.has_line[state[0]] else -self.win if self.has_line[state[1]] else 0.0

    def heuristic(self, state: Pair) -> float:
        return self.line * (self.untouched_lines[state[1]] - self.untouched_lines[state[0]]) + 0.0  # never -0.0

    def value_range(self, state: Pair) -> tuple[float, float]:
        return -inf, inf


@cache
def _cursors(ordering: str) -> Any:
    cursors = np.zeros(512, np.int64)
    for cell in reversed(_ORDERS[ordering]):
        cursors = np.where(_CELLS[:, cell], cursors, cursors << 4 | cell + 1)
    return cursors


class TicTacToe(GameInstance[Pair]):
    kind = name = "tictactoe"
    heuristics = ("lines",)
    max_degree = 9

    def __init__(self, start: str = ".........") -> None:
        self._o_began = False
        xs, os = self.state_of(start)
        self._o_began = os.bit_count() > xs.bit_count()
        self.start = self.user_state((xs, os))

    @property
    def root(self) -> Pair:
        return self.state_of(self.start)

    def state_of(self, text: str) -> Pair:
        cells = re.sub("[-_]", ".", re.sub(r"[\s/|,]", "", str(text).upper()))
        if not re.fullmatch("[XO.]{9}", cells):
            raise InputError(f'position "{shorten(text)}" must have nine cells, each X, O or a dot, as in X...O....')
        xs, os = (sum(1 << cell for cell in range(9) if cells[cell] == mark) for mark in "XO")
        lead = xs.bit_count() - os.bit_count()
        if abs(lead) > 1:
            raise InputError(f"position {cells} is illegal: one side has as many marks as the other or one more")
        o_to_move = lead == 1 or (lead == 0 and self._o_began)
        if _HAS_LINE[os if o_to_move else xs]:
            raise InputError(f"position {cells} is illegal: a move was made after {'XO'[o_to_move]} had won")
        return xs, os

    @property
    def default_heuristic(self) -> str:
        return "lines" if self.arrangement.depth_bounded else "zero"

    def _space(self, evaluated: bool) -> TicTacToeSpace:
        """Beside an evaluation, a win must outweigh any estimate."""
        how, x_to_move = self.arrangement, _X_TO_MOVE ^ self._o_began
        xs, os = self.root
        x_is_max = bool(x_to_move[xs | os])
        sign, tables = 1.0 if x_is_max else -1.0, (_HAS_LINE, _UNTOUCHED_LINES, x_to_move, _IMAGES)
        win = sign * ((_FINITE_WIN if how.averages else inf) if evaluated and how.depth_bounded else 1.0)
        return TicTacToeSpace(_cursors(how.ordering), *tables, x_is_max, win, sign * evaluated, how.symmetry)

    def built_in(self, name: str) -> Heuristic:
        return Heuristic(name, self._space(name != "zero"))

    def space_for_function(self) -> Any:
        return self._space(evaluated=True)

    def recipe(self) -> dict[str, Any]:
        return {"start": self.start}

    @classmethod
    def board_of(cls, recipe: Recipe, text: str) -> list[list[str]]:
        return [[cell.strip(".") for cell in text[start : start + 3]] for start in (0, 3, 6)]

    @classmethod
    def earlier(cls, text: str) -> list[str]:
        lead = text.count("X") - text.count("O")
        movers = "X" if lead > 0 else "O" if lead else "XO"
        return [f"{text[:cell]}.{text[cell + 1 :]}" for cell in range(9) if text[cell] in movers]

    def state_texts(self, states: Any) -> list[str]:
        xs, os = words(states)
        return ascii_rows(np.frombuffer(b".XO", np.uint8)[_CELLS[xs] + 2 * _CELLS[os]])

    def action_texts(self, actions: Any) -> Coded:
        return Coded(actions, "012345678")

    def user_state(self, state: Pair) -> str:
        return "".join([".XO"[(state[0] >> cell & 1) + 2 * (state[1] >> cell & 1)] for cell in range(9)])
