"""All that `why` can say of a position in a game search."""

from dataclasses import dataclass
from enum import StrEnum

from explorer.analysis.claims import Claim, Figure, Known, Show
from explorer.analysis.phrasing import counted

_DEPTH_BOUND = " within the depth bound"


class GameRemark(StrEnum):
    """The claims that need no figure."""

    ROOT = "It is the root."
    PRUNED = "It was pruned without a search: by the rules, no result from there could change the answer."
    ON_PRINCIPAL_VARIATION = "It lies on the principal variation."

    LEAF = "it was a leaf, at the game's end or the depth bound"
    SETTLED = "the rules settled it"
    STOPPED = "the run was stopped"
    RUNNING = "the run has not ended"
    MERGED = "symmetry merged that move with a mirror image"
    STOPPED_OR_MERGED = "the run was stopped, or symmetry merged that move with a mirror image"


@dataclass(frozen=True)
class Cutoff(Claim):
    """Why a node's other moves were left unread."""

    value: Figure
    limit: float
    """α if the value is an upper bound, and otherwise β."""
    strict: bool

    @classmethod
    def of(cls, cutoff: str | None, value: float, alpha: float, beta: float, strict: bool) -> "Cutoff":
        known, limit = (Known.AT_MOST, alpha) if cutoff == "alpha" else (Known.AT_LEAST, beta)
        return cls(Figure(float(value), known), float(limit), strict)

    @property
    def limit_name(self) -> str:
        return "α" if self.value.known == Known.AT_MOST else "β"

    def alike(self, a: float, b: float) -> bool:
        """A game search compares its values exactly."""
        return a == b

    def words(self, show: Show) -> str:
        beyond, not_within = ("less than", "no more than") if self.limit_name == "α" else ("more than", "no less than")
        limit = f"{beyond if self.strict else not_within} {self.limit_name} = {show(self.limit)}"
        return f"is worth {self.value.known} {show(self.value.value)}, which is {limit}"


@dataclass(frozen=True)
class Worth(Claim):
    value: Figure
    is_leaf: bool
    is_mean: bool
    bounded: bool
    """It may rest on estimates at the depth bound, and so is not the value of the whole game."""

    def words(self, show: Show) -> str:
        if self.is_leaf:
            return f"is a leaf worth {show(self.value.value)}"
        scope, mean = _DEPTH_BOUND if self.bounded else "", ", the mean over its chances" if self.is_mean else ""
        return f"is worth {self.value.known} {show(self.value.value)}{scope}{mean}"


@dataclass(frozen=True)
class Solvable(Claim):
    """Whether a win can be forced."""

    solvable: bool
    is_leaf: bool
    bounded: bool
    cut: bool

    def words(self, show: Show) -> str:
        verdict = "solvable" if self.solvable else f"unsolvable{_DEPTH_BOUND if self.bounded else ''}"
        leaf, rest = "a leaf, and " if self.is_leaf else "", ", so no other move was tried" if self.cut else ""
        return f"is {leaf}{verdict}{rest}"


@dataclass(frozen=True)
class Valued(Claim):
    event: int
    found: Worth | Solvable | Cutoff
    ancestor: str | None = None
    """The position that the event is about, if it is not the one that was asked for."""

    def words(self, show: Show) -> str:
        subject = "it" if self.ancestor is None else f"{self.ancestor}, which leads to it,"
        if isinstance(self.found, Cutoff):
            result = f"so its other moves were cut off ({self.found.limit_name} cutoff)"
            return f"Event {self.event}: {subject} {self.found}, {result}."
        return f"Event {self.event}: {subject} {self.found}."


@dataclass(frozen=True)
class ChildOf(Claim):
    parent: str

    def words(self, show: Show) -> str:
        return f"It was generated from {self.parent or 'the start'}."


@dataclass(frozen=True)
class ReachedAgain(Claim):
    times: int
    answered_by_table: int | None

    def words(self, show: Show) -> str:
        answered = "" if self.answered_by_table is None else f"; the table answered {self.answered_by_table:,} of them"
        return f"It was reached {self.times:,} times{answered}."


@dataclass(frozen=True)
class WentNoFurther(Claim):
    ancestor: str
    reason: GameRemark

    def words(self, show: Show) -> str:
        return f"The search reached {self.ancestor or 'the start'}, and went no further toward it: {self.reason}."


@dataclass(frozen=True)
class Effort(Claim):
    cutoffs: int
    deepest: int

    def words(self, show: Show) -> str:
        return f"The search made {counted(self.cutoffs, 'cutoff')} and reached depth {self.deepest}."
