"""Focal search (Pearl and Kim's A*ε): of the nodes with f ≤ factor × the least f, the one with the least h.

It is the Open/Closed loop with a frontier of its own. A node that is reopened stays on Open, where the bound needs its
f, but is put off until no other node is in focus. Those are then taken by least f, as A* would take them, so with a
consistent h no node is expanded more than twice.
"""

from math import inf
from typing import NamedTuple

from explorer.costs import cheaper
from explorer.jit import kernel, uncompiled
from explorer.search.loops.nodes import Nodes
from explorer.search.loops.open_closed import OpenClosedSearch
from explorer.search.structures.counters import Counters
from explorer.search.structures.frontiers import Frontier, PriorityFrontier
from explorer.search.structures.rows import Numbers, grow, new_numbers, new_record, record

_OUTSIDE, _INSIDE, _PUT_OFF = range(3)


@record
class _Focus:
    most_f: float


@kernel
class FocalFrontier(NamedTuple):
    """Open is `inside`, by h and then f, followed by `put_off` and `outside` together, by f.

    The least f may fall as well as rise, when h is not consistent, so nodes cross over in both directions.
    """

    inside: PriorityFrontier
    outside: PriorityFrontier
    put_off: PriorityFrontier
    by_f: PriorityFrontier
    inside_by_greatest_f: PriorityFrontier
    place: Numbers
    """Which of the three holds each node. One that has been taken belongs in `place_again` from then on."""
    nodes: Nodes
    counters: Counters
    focus: _Focus
    factor: float
    place_again: int

    def size(self) -> int:
        return self.by_f.size()

    def holds(self, node: int) -> bool:
        return self.by_f.holds(node)

    def f(self, node: int) -> float:
        return self.nodes[node].g + self.nodes[node].h

    def in_focus(self, node: int) -> bool:
        return not cheaper(self.focus.most_f, self.f(node))

    def enter(self, node: int) -> None:
        if self.place[node] == _PUT_OFF:
            self.put_off.add(node, inf, self.f(node))
        elif self.in_focus(node):
            self.place[node] = _INSIDE
            self.inside.add(node, self.nodes[node].h, self.f(node))
            self.inside_by_greatest_f.add(node, -self.f(node), 0.0)
        else:
            self.place[node] = _OUTSIDE
            self.outside.add(node, inf, self.f(node))

    def leave(self, node: int) -> None:
        if self.place[node] == _PUT_OFF:
            self.put_off.remove(node)
        elif self.place[node] == _INSIDE:
            self.inside.remove(node)
            self.inside_by_greatest_f.remove(node)
        else:
            self.outside.remove(node)

    def add(self, node: int, key: float, tie: float) -> None:
        self.by_f.add(node, key, 0.0)
        self.enter(node)

    def improve(self, node: int, key: float, tie: float) -> None:
        self.by_f.improve(node, key, 0.0)
        self.leave(node)
        self.enter(node)

    def cross_over(self, node: int) -> None:
        self.leave(node)
        self.enter(node)
        self.counters.pause -= 1  # it is work, and fills the trace

    def refocus(self) -> None:
        least = self.f(self.by_f.peek())
        self.focus.most_f = max(least, self.factor * least)
        while self.outside.size() and self.in_focus(self.outside.peek()):
            self.cross_over(self.outside.peek())
        while self.inside.size() and not self.in_focus(self.inside_by_greatest_f.peek()):
            self.cross_over(self.inside_by_greatest_f.peek())

    def first(self) -> int:
        if self.inside.size():
            return self.inside.peek()
        # Sums that round alike sort as equal, so the least f may hide behind a node that is just out of focus.
        return self.put_off.peek() if self.put_off.size() else self.by_f.peek()

    def pop(self) -> int:
        self.refocus()
        node = self.first()
        self.leave(node)
        self.by_f.remove(node)
        if self.nodes[node].h < inf:  # otherwise its key is ∞ even in focus
            self.place[node] = self.place_again
        return node

    @uncompiled
    def reserve(self, nodes: int, more: int) -> None:
        for heap in (self.inside, self.outside, self.put_off, self.by_f, self.inside_by_greatest_f):
            heap.reserve(nodes, self.size() + more)
        grow(self.place, nodes)


class FocalSearch(OpenClosedSearch):
    has_one_open = False
    place_again = _PUT_OFF

    def new_frontier(self) -> Frontier:
        heaps = self.open_heap(), self.open_heap(), self.open_heap(), self.plain_heap(), self.plain_heap()
        focus = new_record(_Focus, self.compiled), self.plan.options.factor, self.place_again
        return FocalFrontier(*heaps, new_numbers(self.compiled), self.nodes, self.count, *focus)

    def trace_room(self, table: str, more: int) -> int:
        """The last refocusing of a slice may move all of Open."""
        return 2 * more + self.frontier.size() if table == "priorities" else more


class EagerFocalSearch(FocalSearch):
    """A reopened node takes its turn like any other. It is kept to verify the stored runs that were made so."""

    place_again = _OUTSIDE
