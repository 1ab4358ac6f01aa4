"""The nodes of a recorded search that puts paths on Open, and so may have one state there many times."""

from collections.abc import Hashable, Sequence

from explorer.errors import InputError, shorten
from explorer.kinds import SearchKind
from explorer.kinds.questions import Entry


class TreePaths:
    def __init__(self, kind: SearchKind, g: Sequence[float]) -> None:
        """`g` is by node, and grows with the trace."""
        self._kind, self._g = kind, g
        self.prunes_loops = kind.prunes_loops
        self._waiting: dict[Hashable, list[int]] = {}
        self.last_taken: dict[Hashable, int] = {}
        self._closed = kind.spent_among(self.last_taken)

    def is_closed(self, state: Hashable) -> bool:
        return state in self._closed

    def made(self, state: Hashable, node: int) -> None:
        self._waiting.setdefault(state, []).append(node)

    def _turn(self, node: int) -> float:
        """Among the paths to one state, which share their h. Nodes are numbered as they arrive."""
        return float(self._kind.turn(Entry(since=node, depth=node, key=self._kind.f_weights[0] * self._g[node])))

    def take(self, state: Hashable, g: float | None) -> tuple[int, list[int]]:
        """The node that leaves Open: the one with this g, or else the one whose turn it is. Also those now stale."""
        waiting = self._waiting.get(state)
        if not waiting:
            if state not in self.last_taken:
                raise InputError(f"{shorten(repr(state))} leaves Open, but each path to it was recorded as dropped")
            return self.last_taken[state], []
        node = min(waiting, key=lambda node: (0.0 if g is None else abs(self._g[node] - g), self._turn(node)))
        waiting.remove(node)
        self.last_taken[state] = node
        return node, self._waiting.pop(state) if self.is_closed(state) else []
