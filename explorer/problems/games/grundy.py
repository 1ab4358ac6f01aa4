"""Grundy's game: split one heap of coins into two unequal heaps. Whoever cannot move loses."""

import re
from math import inf
from typing import Any, NamedTuple

import numpy as np

from explorer.errors import InputError, shorten
from explorer.jit import kernel
from explorer.problems.games.game import GameInstance
from explorer.problems.instance import Heuristic, words
from explorer.problems.space import Pair

MAX_COINS = 60

# The heaps are a string of bits, read from the lowest: a 1 for each heap of one coin, a 0, a 1 for each of two, a 0 …


@kernel
def _place_of(heaps: int, size: int) -> int:
    place = 0
    while size > 1:
        size -= 1 - (heaps >> place & 1)
        place += 1
    return place


@kernel
def _with_heap(heaps: int, size: int) -> int:
    place = _place_of(heaps, size)
    return (heaps >> place << 1 | 1) << place | heaps & ((1 << place) - 1)


@kernel
def _without_heap(heaps: int, size: int) -> int:
    place = _place_of(heaps, size)
    return heaps >> (place + 1) << place | heaps & ((1 << place) - 1)


@kernel
def _first_split(heaps: int, below: int) -> int:
    """Taking one coin from the largest heap that is smaller than `below`."""
    size, largest = 1, 0
    while heaps and size < below:
        largest, size = (size, size) if heaps & 1 else (largest, size + 1)
        heaps >>= 1
    return largest << 6 | 1 if largest > 2 else 0


@kernel
class GrundySpace(NamedTuple):
    """A state is (the heaps, 0 if MAX is to move). An action, and a cursor, is a heap << 6 | its smaller part."""

    win: float

    def moves(self, state: Pair, arrived_by: int) -> int:
        return _first_split(state[0], MAX_COINS + 1)

    def follow(self, state: Pair, moves: int) -> tuple[int, Pair, float, int]:
        size, part = moves >> 6, moves & 63
        heaps = _with_heap(_with_heap(_without_heap(state[0], size), part), size - part)
        return moves, (heaps, 1 - state[1]), 1.0, moves + 1 if 2 * part + 2 < size else _first_split(state[0], size)

    def is_goal(self, state: Pair) -> bool:
        return not _first_split(state[0], MAX_COINS + 1)

    def is_max(self, state: Pair) -> bool:
        return state[1] == 0

    def worth(self, state: Pair) -> float:
        return self.win if state[1] else -self.win

    def heuristic(self, state: Pair) -> float:
        return 0.0

    def value_range(self, state: Pair) -> tuple[float, float]:
        return -inf, inf


def _sizes(heaps: int) -> tuple[int, ...]:
    runs = f"{heaps:b}"[::-1].split("0")
    return tuple(size for size in range(len(runs), 0, -1) for _ in runs[size - 1])


def _text(heaps: int) -> str:
    return ",".join(map(str, _sizes(heaps)))


class Grundy(GameInstance[Pair]):
    kind = name = "grundy"
    max_degree = MAX_COINS

    def __init__(self, start: Any = 7) -> None:
        self._root = self.state_of(",".join(map(str, np.ravel(start))))
        self.start = self.user_state(self._root)

    @property
    def root(self) -> Pair:
        return self._root

    def state_of(self, text: str) -> Pair:
        parts = re.split(r"[\s,+]+", text.strip())
        if not all(re.fullmatch("0*[1-9][0-9]{0,8}", part) for part in parts):
            raise InputError(f'position "{shorten(text)}" must be a number of coins, or several heaps, as in 7 or 5,2')
        if (coins := sum(map(int, parts))) > MAX_COINS:
            raise InputError(f"{coins:,} coins is past the limit of {MAX_COINS}")
        heaps = 0
        for part in parts:
            heaps = _with_heap(heaps, int(part))
        return heaps, 0

    def built_in(self, name: str) -> Heuristic:
        if self.arrangement.ordering != "natural":
            raise InputError("grundy cannot tell good moves from bad, so its only --ordering is natural")
        return Heuristic(name, GrundySpace(1.0))

    def recipe(self) -> dict[str, Any]:
        return {"start": _text(self.root[0])}

    def state_texts(self, states: Any) -> list[str]:
        distinct, which = np.unique(words(states)[0], return_inverse=True)
        return list(np.array([_text(heaps) for heaps in distinct.tolist()], object)[which])

    def action_texts(self, actions: Any) -> list[str]:
        return [
            f"{code >> 6}={(code >> 6) - (code & 63)}+{code & 63}" for code in np.asarray(actions, np.int64).tolist()
        ]

    def user_state(self, state: Pair) -> tuple[int, ...]:
        return _sizes(state[0])
