"""Greedy searches that put off a node's h until they take it, or that favour a heuristic's helpful actions."""

from collections.abc import Mapping
from typing import Any, ClassVar

from explorer.kinds.by_key import BestFirst
from explorer.kinds.kind import SearchKind
from explorer.kinds.questions import Figures, Fork, Occasion, OpenEntries, Reason
from explorer.trace import Discipline

LATE_H, CREDIT = "h", "credit"
"""Their quantities: the h of a node that had none when it was generated, and the turns that helpful nodes are owed."""
HELPFUL, UNHELPFUL = 0.0, 1.0
"""A node's recorded tie, by the action that led to it."""
BOOST = 1000
"""The credit for a new least h."""
_OF_STARS = "* marks a helpful node. Those take turns with all of Open."


class _Greedy(BestFirst):
    """It leaves no choice, so two of its runs that generate the same nodes can part only by their heuristics."""

    between_two_answers = "heuristic"

    def __init__(self, rule: Discipline) -> None:
        super().__init__(rule)
        self.f_weights = (0.0, 1.0)

    def why_not(self, job: str) -> str | None:
        return "with --lazy or --preferred, a node's turn does not follow from its own h" if job == "grade" else None

    def deciding_f(self, f: float) -> None:  # type: ignore[override]
        return None

    def why_it_chose_otherwise(self, other: SearchKind, fork: Fork) -> str | None:
        return self.why_it_passed_a_goal(fork) if other.name == self.name else None

    def why_it_passed_a_goal(self, fork: Fork) -> str | None:
        return "heuristic" if fork.both_are_ours else None

    @property
    def jumps(self) -> dict[str, str]:
        return {}


class Lazy(_Greedy):
    name = "lazy"

    def why_left(self, node: Occasion) -> Reason:
        return "It was never evaluated: a node waits with its parent's h as its priority, and gets its own when taken."

    def legend(self, has_h: bool) -> list[str]:
        return ["A node has no h until it is taken.", *super().legend(has_h)]

    @property
    def remarks_on_lists(self) -> list[str]:
        return [
            "This search is lazy: a node has no h until it is taken, and waits with its parent's h as its priority."
        ]

    @property
    def for_the_player(self) -> dict[str, Any]:
        return super().for_the_player | {"lazy": True}


class Preferred(_Greedy):
    """All of Open takes turns with its helpful nodes, which go on while they have credit."""

    name = "preferred"
    caveats: ClassVar[tuple[str, ...]] = (
        f"Open is shown as it would be taken if nothing more happened. A new least h gives the helpful nodes {BOOST:,} "
        "more turns.",
    )

    def sort_keys(self, entries: OpenEntries) -> dict[str, Figures]:
        return {"turn": entries.places_by_turns()}

    def why_its_turn_came(self, node: Occasion) -> Reason:
        return node.by_whose_turn()

    def faults(self, options: Mapping[str, Any], is_ours: bool) -> set[str]:
        return super().faults(options, is_ours) - {"out-of-order"} | {"out-of-turn"}

    @property
    def details(self) -> tuple[str, ...]:
        return *super().details, "helpful"

    def legend(self, has_h: bool) -> list[str]:
        return [*super().legend(has_h), _OF_STARS]

    @property
    def remarks_on_lists(self) -> list[str]:
        return [*super().remarks_on_lists, _OF_STARS]

    @property
    def for_the_player(self) -> dict[str, Any]:
        return super().for_the_player | {"sorted_by": f"{self.sorted_by}, in turns with the helpful nodes, marked *"}


class LazyPreferred(Preferred, Lazy):
    name = "lazy-preferred"
