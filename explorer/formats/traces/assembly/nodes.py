"""The nodes of a recorded search, each with the path that it now has."""

from collections.abc import Hashable
from math import isnan
from typing import NamedTuple

from explorer.errors import InputError, shorten

NO_PARENT = -1


def not_hashable(state: object) -> InputError:
    return InputError(f"the state {shorten(repr(state))} is not hashable; use a tuple in place of a list")


class Arrival(NamedTuple):
    """The end of one path to a node."""

    g: float
    parent: int
    action: object
    depth: int


class Nodes:
    """A list for each field, by node, since a million small objects would keep the garbage collector busy."""

    def __init__(self) -> None:
        self.first_of: dict[Hashable, int] = {}
        self.state: list[Hashable] = []
        self.h: list[float] = []
        """NaN until it is told."""
        self.g: list[float] = []
        self.parent: list[int] = []
        self.action: list[object] = []
        self.depth: list[int] = []
        self.expanded_at: list[int] = []
        """Its latest step, or 0."""
        self.expanded_g: list[float] = []
        """Its g at that step."""
        self.reopened: set[int] = set()
        """Those that are back on Open."""

    def __len__(self) -> int:
        return len(self.state)

    def add(self, state: Hashable, g: float, h: float, parent: int, action: object, depth: int) -> int:
        self.first_of.setdefault(state, node := len(self.state))
        self.state.append(state)
        self.h.append(h)
        self.g.append(g)
        self.parent.append(parent)
        self.action.append(action)
        self.depth.append(depth)
        self.expanded_at.append(0)
        self.expanded_g.append(g)
        return node

    def find(self, state: Hashable) -> int | None:
        try:
            return self.first_of.get(state)
        except TypeError:
            raise not_hashable(state) from None

    def arrival(self, node: int) -> Arrival:
        return Arrival(self.g[node], self.parent[node], self.action[node], self.depth[node])

    def reroute(self, node: int, arrival: Arrival) -> None:
        self.g[node], self.parent[node], self.action[node], self.depth[node] = arrival

    def is_closed(self, node: int) -> bool:
        return self.expanded_at[node] > 0 and node not in self.reopened

    @property
    def have_estimates(self) -> bool:
        return not all(map(isnan, self.h))

    def path_to(self, node: int) -> list[int]:
        """A faulty program's parents may form a circle, and the path then stops short of repeating itself."""
        backwards: dict[int, None] = {}
        while node != NO_PARENT and node not in backwards:
            backwards[node] = None
            node = self.parent[node]
        return list(reversed(backwards))

    def closes_loop(self, node: int) -> bool:
        state = self.state[node]
        return self.first_of[state] != node and any(self.state[above] == state for above in self.path_to(node)[:-1])
