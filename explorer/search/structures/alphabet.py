"""Orders by name: of a node's successors, and of nodes that tie on Open.

Compiled code cannot spell a state. It looks up each state's place in the alphabet, which needs a list of all states.
"""

from functools import cache
from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from explorer.costs import rank
from explorer.errors import NotCompilableError
from explorer.jit import kernel
from explorer.jit.values import Integers
from explorer.problems.instance import Instance
from explorer.problems.space import NO_ACTION, NO_MOVE, Action, Space, State, successors
from explorer.search.structures.counters import UNLIMITED
from explorer.search.structures.frontiers import AroundHeap, PriorityFrontier
from explorer.search.structures.rows import Rows
from explorer.search.structures.state_tables import StateTable

_MOST_STATES = 1 << 22
_MOST_MOVES = 1 << 8  # each successor is found by a pass over all of them


@kernel
class Alphabet(NamedTuple):
    places: Integers
    stride: int

    def place_of(self, state: Any) -> int:
        return self.places[state[0] + self.stride * state[1]]


def alphabet_of(instance: Instance) -> Alphabet:
    if instance.dense is None or instance.dense[1] > _MOST_STATES:
        raise NotCompilableError(f"ties by name, which compile for graphs and grids of up to {_MOST_STATES:,} states")
    stride, size = instance.dense
    rows, columns = np.divmod(np.arange(size), stride or size)
    texts = instance.state_texts(np.column_stack([columns, rows]))
    places = np.empty(size, np.int64)
    places[sorted(range(size), key=texts.__getitem__)] = np.arange(size)
    return Alphabet(places, stride)


@kernel
class SortedSpace(NamedTuple):
    """A move's turn is its child's place in the alphabet, then its own place. A cursor is the least turn to come."""

    space: Space
    alphabet: Alphabet

    def moves(self, state: State, arrived_by: Action) -> int:
        return 1 if self.space.moves(state, NO_ACTION) else 0

    def follow(self, state: State, cursor: int) -> tuple[Action, State, float, int]:
        chosen = moves = self.space.moves(state, NO_ACTION)
        least, place, left = UNLIMITED, 0, 0
        while moves:
            _, child, cost, rest = self.space.follow(state, moves)
            if cost != NO_MOVE:
                place += 1
                turn = self.alphabet.place_of(child) * _MOST_MOVES + place
                left += turn >= cursor
                if cursor <= turn < least:
                    least, chosen = turn, moves
            moves = rest
        action, child, cost, _ = self.space.follow(state, chosen)
        return action, child, cost, least + 1 if left > 1 else 0

    def is_goal(self, state: State) -> bool:
        return self.space.is_goal(state)

    def heuristic(self, state: State) -> float:
        return self.space.heuristic(state)

    def heuristic_after(self, state: State, h: float, child: State) -> float:
        return self.space.heuristic_after(state, h, child)


class ListedSpace:
    """An uncompiled space whose cursor is a list of successors, for a subclass to put in another order."""

    def __init__(self, space: Space) -> None:
        self._space, self.is_goal, self.heuristic = space, space.is_goal, space.heuristic

    def moves(self, state: State, arrived_by: Action) -> list[Any]:
        return list(successors(self._space, state, arrived_by))

    def follow(self, state: State, moves: list[Any]) -> tuple[Any, ...]:
        return (*moves.pop(), moves)

    def heuristic_after(self, state: State, h: float, child: State) -> float:
        return self.heuristic(child)


class PythonSortedSpace(ListedSpace):
    def __init__(self, space: Space, instance: Instance) -> None:
        super().__init__(space)
        self._instance = instance

    def moves(self, state: State, arrived_by: Action) -> list[Any]:
        moves = super().moves(state, arrived_by)
        return sorted(moves, key=lambda move: self._instance.state_texts([move[1]]))[::-1]


def sorted_space(space: Space, instance: Instance, compiled: bool) -> Any:
    """The space, with each state's successors in alphabetical order."""
    if not compiled:
        return PythonSortedSpace(space, instance)
    if instance.needs_arrival:
        raise NotCompilableError("ties by name, among moves that depend on the move before")
    if instance.max_degree > _MOST_MOVES:
        raise NotCompilableError(f"ties by name, which compile for up to {_MOST_MOVES} moves from one state")
    return SortedSpace(space, alphabet_of(instance))


class _Alphabetical(NamedTuple):
    heap: PriorityFrontier
    states: StateTable
    alphabet: Alphabet


@kernel
class AlphabeticalHeap(_Alphabetical, AroundHeap):
    def add(self, node: int, key: float, tie: float) -> None:
        self.heap.add(node, key, float(self.alphabet.place_of(self.states.get(node))))

    def improve(self, node: int, key: float, tie: float) -> None:
        self.heap.improve(node, key, float(self.alphabet.place_of(self.states.get(node))))


class PythonNamedHeap:
    """Equal keys and ties go by the state's text, or else by the texts of the whole path; then the oldest is first."""

    def __init__(self, instance: Instance, states: StateTable, nodes: Rows[Any], whole_paths: bool) -> None:
        self._nodes, self._whole_paths = nodes, whole_paths
        self._text = cache(lambda node: instance.state_texts([states.get(node)])[0])
        self._paths: dict[int, tuple[tuple[int, float], tuple[str, ...]]] = {}
        self._entries: list[tuple[Any, ...]] = []
        self._live: dict[int, tuple[Any, ...]] = {}
        self._time = 0
        self.size, self.holds = self._live.__len__, self._live.__contains__

    def _path(self, node: int) -> tuple[str, ...]:
        """As it was when it was found, although a state on it may since have been reached another way."""
        row = self._nodes[node]
        if node not in self._paths or self._paths[node][0] != (row.parent, row.g):
            before = self._paths[row.parent][1] if row.parent in self._paths else ()
            self._paths[node] = (row.parent, row.g), (*before, self._text(node))
        return self._paths[node][1]

    def add(self, node: int, key: float, tie: float) -> None:
        self._time += 1
        name = self._path(node) if self._whole_paths else self._text(node)
        entry = self._live[node] = rank(key), rank(tie), name, self._time, node
        heappush(self._entries, entry)

    improve = add

    def pop(self) -> int:
        entry = heappop(self._entries)
        while self._live.get(entry[-1]) is not entry:
            entry = heappop(self._entries)
        return int(self._live.pop(entry[-1])[-1])

    def reserve(self, nodes: int, more: int) -> None:
        pass
