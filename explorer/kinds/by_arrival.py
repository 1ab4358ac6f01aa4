"""Searches in which a node's turn depends on when it was generated."""

from collections.abc import Mapping
from typing import Any

from explorer.kinds.open_list import OpenList
from explorer.kinds.questions import Entries, Figures, Fork, Obstacle, Occasion, OpenEntries, Reason, Remark


class _ByArrival(OpenList):
    goes_by_arrival = True
    has_plain_open = True
    measure = "moves"

    def faults(self, options: Mapping[str, Any], is_ours: bool) -> set[str]:
        return super().faults(options, is_ours) | {"out-of-order"}

    def why_it_passed_a_goal(self, fork: Fork) -> str | None:
        return "tie" if fork.ties_by_arrival() else None

    def figures(self, has_h: bool) -> str:
        return super().figures(has_h) if has_h else ""


class Queue(_ByArrival):
    name = "queue"
    promised_factor = 1.0

    def turn(self, entries: Entries) -> Figures:
        return entries.depth

    def why_its_turn_came(self, node: Occasion) -> Reason:
        return Remark.OLDEST if node.is_ours else None


class Stack(_ByArrival):
    """The newest family goes first. Within it, the last child does, or the first, or the one with the least h."""

    name = "stack"
    why_not_yet = Obstacle.OLDER
    newest_first = True

    def turn(self, entries: Entries) -> Figures:
        return -entries.since

    def turn_among_equals(self, entries: Entries) -> Figures:
        return entries.h if self.rule.siblings_by_h else 0.0

    def sort_keys(self, entries: OpenEntries) -> dict[str, Figures]:
        if self.rule.siblings_by_h:
            time = self.rule.tie_signs[1] * entries.time
            return {"turn": self.turn(entries), "tie": self.turn_among_equals(entries), "time": time}
        if self.rule.first_child:
            return {"turn": self.turn(entries), "time": entries.time}
        return {"time": -entries.time}

    def why_its_turn_came(self, node: Occasion) -> Reason:
        if not node.is_ours:
            return None
        if self.rule.siblings_by_h:
            return Remark.LOWEST_SIBLING
        return Remark.FIRST_SIBLING if self.rule.first_child else Remark.NEWEST


class DepthFirst(OpenList):
    """To a bound. It makes its children one by one, but is taught as putting them on Open together."""

    name = "depth-first"
    makes_all_successors = False
    newest_first = True

    def turn(self, entries: Entries) -> Figures:
        return -entries.since

    def sort_keys(self, entries: OpenEntries) -> dict[str, Figures]:
        return {"turn": self.turn(entries), "time": entries.time}

    def why_its_turn_came(self, node: Occasion) -> Reason:
        return Remark.WITHIN_BOUND if node.is_ours else None

    def deciding_f(self, f: float) -> float | None:
        return None if self.bound_on == "depth" else f

    def why_it_passed_a_goal(self, fork: Fork) -> str | None:
        if fork.both_are_ours:
            return "bound"
        return "tie" if fork.ties_by_f() else None

    def figures(self, has_h: bool) -> str:
        return super().figures(has_h) if has_h or self.bound_on != "depth" else ""
