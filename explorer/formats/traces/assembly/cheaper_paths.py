"""Whether a recorded search took up the cheaper paths that it found.

The events do not say. Each is taken up for now, and is undone if what happens later shows that the program did not.
"""

from collections.abc import Callable
from typing import NamedTuple

from explorer.costs import cheaper
from explorer.formats.traces.assembly.nodes import Arrival, Nodes
from explorer.formats.traces.assembly.rows import Rows
from explorer.trace import DUPLICATE, IMPROVED, REOPENED


class _Revision(NamedTuple):
    edge: int
    steps_before: int
    reopens: bool
    replaced: Arrival


class CheaperPaths:
    def __init__(self, nodes: Nodes, rows: Rows) -> None:
        self._nodes, self._rows = nodes, rows
        self.unconfirmed: dict[int, list[_Revision]] = {}
        """By node, the oldest first."""
        self.reopenings = 0
        self._seen_to_improve = False

    def take_up(self, node: int, arrival: Arrival, is_certain: bool) -> int:
        """For the edge that is about to be added. Returns its outcome."""
        nodes, rows = self._nodes, self._rows
        reopens = nodes.is_closed(node)
        if not is_certain:
            revision = _Revision(rows.edge_count, rows.steps, reopens, nodes.arrival(node))
            self.unconfirmed.setdefault(node, []).append(revision)
        nodes.reroute(node, arrival)
        if not reopens:
            return IMPROVED
        self.reopenings += 1
        nodes.reopened.add(node)
        return REOPENED

    def _undo(self, node: int, revisions: list[_Revision]) -> None:
        for revision in revisions:
            self.reopenings -= revision.reopens
            self._rows.correct_outcome(revision.edge, DUPLICATE)
        self._nodes.reroute(node, revisions[0].replaced)

    def confirm(self, node: int, g: float, rounding: float) -> None:
        """A node's g, when it leaves Open, tells which of its paths the program kept."""
        revisions = self.unconfirmed.pop(node)
        for place, revision in enumerate(revisions):
            kept_older_path = not cheaper(g + rounding, revision.replaced.g)
            if kept_older_path:
                if not revision.reopens and cheaper(self._nodes.g[node] + rounding, g):
                    self._undo(node, revisions[place:])
                return
        self._seen_to_improve |= not revisions[0].reopens

    def undo_passed_over(self, passed_over: Callable[[int, float, int], bool], orders_by_g: bool) -> None:
        """A node that got a cheaper path, but was passed over for a worse one and never expanded, did not take it.

        `passed_over(node, g, steps)` says whether, with that g, a worse node was chosen after so many steps.
        Greedy search does not order by g, so there only an expansion shows a reopening. A node on Open may instead
        have been passed over through another fault, which is assumed if it would have been so with its old path
        too, or if the program is seen to take other such paths.
        """
        nodes = self._nodes

        def first_g(node: int) -> float:
            return self.unconfirmed[node][0].replaced.g if node in self.unconfirmed else nodes.g[node]

        left_on_open = (node for node, step in enumerate(nodes.expanded_at) if not step)
        has_other_fault = self._seen_to_improve or any(
            passed_over(node, first_g(node), self._rows.steps) for node in left_on_open
        )
        for node, revisions in self.unconfirmed.items():
            was_passed = passed_over(node, nodes.g[node], revisions[-1].steps_before)
            ignored_on_open = was_passed and not has_other_fault
            ignored_on_closed = was_passed or not orders_by_g
            if ignored_on_closed if revisions[0].reopens else ignored_on_open:
                self._undo(node, revisions)
        self.unconfirmed.clear()
