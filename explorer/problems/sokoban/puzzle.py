"""A Sokoban level as a domain. A state is written as the player's x,y and then each box's: `@1,1 $2,1 $4,3`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from math import comb
from typing import Any, NamedTuple, Self

import numpy as np

from explorer.errors import InputError, shorten
from explorer.problems.arrays.problem import ArrayInstance
from explorer.problems.instance import Heuristic, Instance, Method, Recipe
from explorer.problems.sokoban.rules import GOALS, SokobanRules
from explorer.problems.space import States
from explorer.problems.wide_states import vectors, wide_state
from explorer.trace import Coded

_SQUARE = r"(\d{1,3}),(\d{1,3})"
_EMPTIED = str.maketrans("@+$*", " . .")

Square = tuple[int, int]


class Position(NamedTuple):
    """A state as a user's function gets it."""

    player: Square
    boxes: frozenset[Square]


def _squares_in(text: str) -> list[Square]:
    return [(int(x), int(y)) for x, y in re.findall(_SQUARE, text)]


def _marked(rows: Sequence[str], marks: str) -> frozenset[Square]:
    return frozenset((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in marks)


def _within_reach(rows: Sequence[str], player: Square, walls: frozenset[Square]) -> set[Square]:
    """Where the player could walk if there were no boxes."""
    reached, waiting = {player}, [player]
    for x, y in waiting:
        for square in {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} - walls - reached:
            if not (0 <= square[1] < len(rows) and 0 <= square[0] < len(rows[square[1]])):
                raise InputError(f"walls do not enclose the level: the player could walk off it at {x},{y}")
            reached.add(square)
            waiting.append(square)
    return reached


class Sokoban(Instance[bytes]):
    kind = "sokoban"
    heuristics = ("pushes",)
    typed_state = r"@\d+,\d+(?: \$\d+,\d+)*"
    state_items = np.uint16
    max_degree = 4
    uniform_cost = True

    def __init__(self, name: str, rows: Sequence[str]) -> None:
        self.name, self._rows, self._rules = name, list(rows), SokobanRules(rows)
        self.walls, self.goals = _marked(rows, "#"), _marked(rows, GOALS)
        self.start = self.user_state(self.root)
        floor = _within_reach(rows, self.start.player, self.walls)
        self.state_count = min(len(floor) * comb(len(floor), len(self.start.boxes & floor)), 2**62)

    @property
    def root(self) -> bytes:
        return wide_state(self._rules.start, np.uint16)

    @property
    def default_heuristic(self) -> str:
        return "pushes"

    def built_in(self, name: str) -> Heuristic:
        fitted = ArrayInstance(self._rules).fit("given" if name == "pushes" else name)
        return replace(fitted, name=name, admissible=True, consistent=True)

    def recipe(self) -> dict[str, Any]:
        return {"board": "|".join(self._rows).replace(" ", "-")}

    @classmethod
    def restore(cls, name: str, recipe: Recipe, content: bytes | None) -> Self:
        return cls(name, recipe["board"].replace("-", " ").split("|"))

    @classmethod
    def method_at_scale(cls, recipe: Recipe) -> Method:
        return Method("greedy", "pushes", {})

    @classmethod
    def board_of(cls, recipe: Recipe, text: str) -> list[list[str]]:
        rows = recipe["board"].replace("-", " ").translate(_EMPTIED).split("|")
        board = [list(row.ljust(max(map(len, rows)))) for row in rows]
        for place, (x, y) in enumerate(_squares_in(text)):
            on_floor, on_goal = "$*" if place else "@+"
            board[y][x] = on_goal if board[y][x] == "." else on_floor
        return board

    def _square(self, number: int) -> Square:
        return number % self._rules.width - 1, number // self._rules.width - 1

    def _numbers(self, states: States) -> Any:
        return vectors(states, np.uint16)[:, : len(self._rules.start)]

    @cached_property
    def _spellings(self) -> Any:
        return np.array(["{},{}".format(*self._square(number)) for number in range(len(self._rules.walls))], object)

    def state_texts(self, states: States) -> list[str]:
        rows: Iterable[list[str]] = self._spellings[self._numbers(states)].tolist()
        return ["@" + " $".join(row) for row in rows]

    def action_texts(self, actions: Any) -> Coded:
        return Coded(actions, "LURD")

    def user_state(self, state: bytes) -> Position:
        player, *boxes = map(self._square, self._numbers([state])[0].tolist())
        return Position(player, frozenset(boxes))

    def state_of(self, text: str) -> bytes:
        squares, rows = _squares_in(text), self._rows
        on_floor = {(x, y) for x, y in squares if y < len(rows) and x < len(rows[y])} - self.walls
        is_written_so = re.fullmatch(rf"\s*@?{_SQUARE}(\s+\$?{_SQUARE})*\s*", text)
        if not (is_written_so and len(squares) == len(on_floor) == len(self._rules.start)):
            start = shorten(self.state_texts([self.root])[0])
            raise InputError(f'"{shorten(text)}" is not a state of {self.name}; its start is written {start}')
        player, *boxes = ((y + 1) * self._rules.width + x + 1 for x, y in squares)
        return wide_state([player, *sorted(boxes)], np.uint16)
