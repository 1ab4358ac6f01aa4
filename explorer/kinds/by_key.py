"""Searches that sort Open by a figure: a weighted sum of g and h, or a key that the trace records."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from explorer.kinds.kind import SearchKind
from explorer.kinds.open_list import OpenList
from explorer.kinds.questions import Excuse, Figures, Fork, Occasion, OpenEntries, Proviso, Reason, Remark
from explorer.kinds.readers import Readers
from explorer.kinds.wording import Posed, repeats_in_words, sum_in_words, ties_in_words
from explorer.trace import Discipline


class _ByKey(OpenList):
    def sort_keys(self, entries: OpenEntries) -> dict[str, Figures]:
        keys, (h_sign, time_sign) = {"turn": self.turn(entries)}, self.rule.tie_signs
        if self.two_sided:
            keys["side"] = entries.side
        if self.sorted_by or h_sign:
            keys["tie"] = entries.recorded_tie if self.sorted_by else h_sign * entries.h
        if self.rule.by_name:
            keys["name"] = entries.alphabetical_places(whole_paths=self.rule.ties == "lexicographic")
        return keys | {"time": time_sign * entries.time}

    def shown_key(self, key: float) -> float:
        return key

    def deciding_f(self, f: float) -> float:
        return f

    def why_it_chose_otherwise(self, other: SearchKind, fork: Fork) -> str | None:
        if self.sorted_by and fork.both_are_ours and not fork.may_share_goals():
            return "goal"  # an anytime search goes on after it takes one
        return super().why_it_chose_otherwise(other, fork)

    def why_it_passed_a_goal(self, fork: Fork) -> str | None:
        return "tie" if self.sorted_by or fork.ties_by_f() else None

    def way_of_choosing(self, algorithm: str, options: Mapping[str, Any]) -> Hashable:
        weights = super().way_of_choosing(algorithm, options)
        shaping = sorted((name, value) for name, value in options.items() if name.startswith(("priority", "factor")))
        return (weights, algorithm, *shaping) if self.sorted_by else weights

    @property
    def details(self) -> tuple[str, ...]:
        shown = {"direction": self.two_sided, "path": self.rule.paths, "priority": self.sorted_by}
        return tuple(name for name, is_shown in shown.items() if is_shown)

    def legend(self, has_h: bool) -> list[str]:
        of_keys = [f"After @ stands what Open is sorted by: {self.sorted_by}."] if self.sorted_by else []
        return [*super().legend(has_h), *of_keys]


class BestFirst(_ByKey):
    name = "best-first"

    def __init__(self, rule: Discipline) -> None:
        super().__init__(rule)
        self.key_name = "priority" if self.sorted_by else "f"
        self.has_plain_open = not self.sorted_by and not self.two_sided
        self.goes_by_cost = self.has_plain_open and bool(rule.g_weight)
        self.promised_factor = max(1.0, rule.h_weight / rule.g_weight) if self.goes_by_cost else None

    def causes_of_work(self, options: Mapping[str, Any]) -> set[str]:
        """Only for a graph search by g + h or by g."""
        if not self.goes_by_cost or self.rule.h_weight not in (0, 1) or self.rule.tree:
            return set()
        reopens = self.uses_h and options.get("duplicates") == "reopen"
        return {"forced", "tied", "repeated", *(["overestimated"] if reopens else [])}

    def why_its_turn_came(self, node: Occasion) -> Reason:
        return node.against_its_rival()

    def grounds(self, has_h: bool, has_priority: bool) -> tuple[str, ...]:
        return ("g", "h", "priority") if has_priority else tuple(self._costs_shown(has_h))

    def faults(self, options: Mapping[str, Any], is_ours: bool) -> set[str]:
        """A search may declare that it tests for the goal early, or that it does not revise its paths."""
        rule, duplicates = self.rule, options.get("duplicates")
        revises = bool(rule.g_weight) and not rule.tree
        keeps_its_bound = not is_ours and rule.h_weight > rule.g_weight  # weighted A* need not reopen
        possible = {
            "out-of-order": True,
            "stale-priority": self.goes_by_cost,
            "inadmissible-h": self.goes_by_cost and self.uses_h,
            "early-goal": not self.two_sided and options.get("goal_test") != "generation",
            "missed-update": revises and duplicates != "drop",
            "missed-reopening": revises and duplicates in (None, "reopen") and not keeps_its_bound,
        }
        return super().faults(options, is_ours) | {fault for fault, can_be in possible.items() if can_be}

    @property
    def excuses(self) -> set[Excuse]:
        return {Excuse.REPEATS} if self.goes_by_cost else super().excuses

    def provisos(self, algorithm: str, options: Mapping[str, Any]) -> Iterator[Proviso]:
        waivers = {
            f"--duplicates {options.get('duplicates')}": options.get("duplicates", "reopen") != "reopen",
            "--goal-test generation": options.get("goal_test") == "generation",
        }
        if self.goes_by_cost and (waived := [waiver for waiver, is_declared in waivers.items() if is_declared]):
            yield Proviso(f"It declares {' and '.join(waived)}, which can cost it the best answer but is no fault.")

    def figures(self, has_h: bool) -> str:
        return super().figures(has_h and bool(self.rule.h_weight or self.two_sided))

    def _order_in_words(self, posed: Posed) -> list[str]:
        if self.sorted_by or self.two_sided:
            return []
        return [f"Expand the node on Open with the least {sum_in_words(self.rule)}.", ties_in_words(self.rule, posed)]

    def _repeats_in_words(self, posed: Posed) -> str:
        return repeats_in_words(self.rule, posed.options.get("duplicates", "drop"))


class FromBothEnds(BestFirst):
    name = "bidirectional"
    two_sided = True
    grows_from_the_start = False

    def ending(self, status: str) -> None:
        return None

    def goal_taken(self, path: list[str]) -> None:
        return None

    def legend(self, has_h: bool) -> list[str]:
        return [*super().legend(has_h), *self.remarks_on_lists]

    @property
    def remarks_on_lists(self) -> list[str]:
        return ["← marks the search from the goal."]

    def last_act(self, goal: str, on_generation: bool, was_first: bool) -> str:
        return "The searches from the start and from the goal have met."


class Beam(_ByKey):
    """Level by level, keeping the best few of each. Hill climbing keeps one, and never goes uphill."""

    name = "beam"
    free_choice = "levels"
    readers = Readers(answer="render.findings.walks:describe_best")

    def sort_keys(self, entries: OpenEntries) -> dict[str, Figures]:
        return {"level": entries.depth} | super().sort_keys(entries)

    def lost_for_good(self, given_up: list[int], depth: int, waiting: Iterable[int]) -> list[int]:
        """Until a level is full, any of them may tie for a place in it."""
        return [] if depth in waiting else given_up

    def why_its_turn_came(self, node: Occasion) -> Reason:
        return Remark.KEPT_IN_LEVEL if node.is_ours else None

    def why_dropped(self, node: Occasion) -> Reason:
        if not self.rule.downhill:
            return node.against_the_beam()
        return Remark.NOT_CLIMBED_OR_SIDEWAYS if "sideways" in node.options else Remark.NOT_CLIMBED

    def way_of_choosing(self, algorithm: str, options: Mapping[str, Any]) -> Hashable:
        return super().way_of_choosing(algorithm, options), self.rule.downhill, *map(options.get, ("width", "sideways"))

    def why_its_child_fared_otherwise(self, other: SearchKind, own: str, others: str) -> str | None:
        """A state that it forgot may come back, which is no reopening that the other run missed."""
        return "algorithm" if (own, others) == ("reopened", "duplicate") else None

    def _order_in_words(self, posed: Posed) -> list[str]:
        if self.rule.downhill:
            order = (
                "Go on to the successor with the least h, and forget the others. "
                "Give up if there is none, or if its h is higher than that of the node just expanded."
            )
            if (most := posed.options.get("sideways")) is not None:
                order += f" Give up, too, rather than make more than {most} moves in a row that leave h as it is."
        else:
            order = (
                f"Go level by level. Of all the successors of a level, keep the {posed.options['width']} with the "
                "least h, forget the others, and expand those kept in order of h."
            )
        return [order, ties_in_words(self.rule, posed)]

    def _repeats_in_words(self, posed: Posed) -> str:
        if self.rule.tree:
            return super()._repeats_in_words(posed)
        if self.rule.downhill:
            return "Discard a successor that has been expanded. A forgotten one may come back."
        return (
            "Discard a successor that has been kept before. A forgotten one may come back. "
            "Of two paths to a state in one level, the later replaces the earlier only if it is cheaper, "
            "and then counts as newly added."
        )


class Undeclared(_ByKey):
    """Someone else's search, which did not say how it sorts Open."""

    name = "unknown"
    rules_are_known = False
    caveats = ("The order of Open was not recorded, so it is shown by f.",)

    def faults(self, options: Mapping[str, Any], is_ours: bool) -> set[str]:
        return {"no-path"}
