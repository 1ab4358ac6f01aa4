"""Which of its paths a recorded depth-first search took to a state.

Some searches mark a state when they generate it, and keep its first path. Recursive ones, and those that mark a state
when they pop it, take the latest. The events are the same until the state is expanded.
"""

from explorer.costs import same
from explorer.formats.traces.assembly.nodes import Arrival

LaterPath = tuple[int, Arrival]
"""With the number of its last edge."""


class LaterPaths:
    def __init__(self, is_stack: bool) -> None:
        self._is_stack, self._takes_latest = is_stack, False
        self._offers: dict[int, list[LaterPath]] = {}
        self._made_at: dict[int, int] = {}  # the nodes on Open, oldest first

    def made(self, node: int, step: int) -> None:
        self._made_at[node] = step

    def offer(self, node: int, path: LaterPath) -> None:
        if node in self._made_at:
            self._offers.setdefault(node, []).append(path)

    def taken(self, node: int, kept_g: float, g: float | None) -> LaterPath | None:
        """For a node that leaves Open with this g: the later path that it came by, if it did."""
        made_at = self._made_at.pop(node, None)
        fitting = [(edge, path) for edge, path in self._offers.pop(node, ()) if g is None or same(path.g, g)]
        if made_at is None or not fitting:
            return None
        out_of_turn = self._is_stack and next(reversed(self._made_at.values()), 0) > made_at
        self._takes_latest |= out_of_turn or (g is not None and not same(g, kept_g))
        return fitting[-1] if self._takes_latest else None
