"""The nodes of a recorded search that puts paths on Open, and so may have one state there many times."""

from collections.abc import Hashable, Sequence

from explorer.trace import Discipline


class TreePaths:
    def __init__(self, rule: Discipline, g: Sequence[float]) -> None:
        """`g` is by node, and grows with the trace."""
        self._rule, self._g = rule, g
        self._waiting: dict[Hashable, list[int]] = {}
        self.last_taken: dict[Hashable, int] = {}

    def is_closed(self, state: Hashable) -> bool:
        return self._rule.marks_late and state in self.last_taken

    @property
    def prunes_loops(self) -> bool:
        return not (self._rule.loops or self._rule.marks_late)

    def made(self, state: Hashable, node: int) -> None:
        self._waiting.setdefault(state, []).append(node)

    def take(self, state: Hashable, g: float | None) -> tuple[int, list[int]]:
        """The node that leaves Open: the one with this g, or else the one whose turn it is. Also those now stale."""
        waiting = self._waiting.get(state)
        if not waiting:
            return self.last_taken[state], []
        in_turn = waiting[::-1] if self._rule.newest_first else waiting
        if g is not None:
            node = min(in_turn, key=lambda node: abs(self._g[node] - g))
        else:
            node = min(in_turn, key=self._g.__getitem__) if self._rule.by_cost_from_start else in_turn[0]
        waiting.remove(node)
        self.last_taken[state] = node
        return node, self._waiting.pop(state) if self._rule.marks_late else []
