"""What `check` can find, and which of its findings is the cause of the others."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from explorer.analysis.checks.claims import Evidence
from explorer.store.traces.reader import Integers

KINDS = {
    "wrong-start": "a start that is not the problem's",
    "illegal-move": "an illegal move",
    "wrong-cost": "a move with the wrong cost",
    "missing-successor": "a successor that was left out",
    "never-generated": "a state that was never generated",
    "wrong-g": "a g that does not match its path",
    "inadmissible-h": "an inadmissible h",
    "missed-update": "a cheaper path ignored (to a node on Open)",
    "missed-reopening": "a cheaper path ignored (a missed reopening)",
    "stale-priority": "a cheaper path that did not move its node up Open (no decrease-key)",
    "out-of-order": "a node expanded out of order",
    "repeated-expansion": "a node expanded more often than it was generated",
    "early-goal": "a goal taken too early",
    "gave-up": "giving up with nodes on Open",
    "wrong-path": "a returned path that is not the one found",
    "not-a-goal": "an answer that is not a goal",
    "no-path": "no answer, although there is a path",
    "not-optimal": "an answer that is not optimal",
}
"""Within one step, an earlier kind can cause a later one."""

_RANKS = {kind: rank for rank, kind in enumerate(KINDS)}
_EXAMPLES = 5  # of each kind

Told = tuple[str, Evidence | str]
"""A state, and the evidence against it. That is text only where it has no cost in it."""


@dataclass(frozen=True)
class Violation:
    kind: str
    step: int
    """The expansion at which it shows: 0 is before the first, and one past the last is the answer."""
    state: str
    evidence: str
    _claim: Evidence | str = field(default="", repr=False, compare=False)
    """What the evidence was printed from."""


def _precedence(fault: Violation) -> tuple[int, int, int]:
    """Wrong moves and figures come first and then a wrong h, since each misleads a search before it can be seen."""
    rank = _RANKS[fault.kind]
    return int(np.sign(rank - _RANKS["inadmissible-h"])), fault.step, rank


class Violations:
    """Counts every fault, and puts only the first few of each kind into words."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._examples: list[Violation] = []
        self.checked: set[str] = set()
        self.notes: list[str] = []
        self.unseen: list[str] = []
        """Why finding no fault would be no pass."""

    def add(self, kind: str, rows: Integers, steps: Integers, tell: Callable[[int], Told]) -> None:
        """`rows` are at fault, and may be none. `steps` is by row, and `tell` gives a row's state and evidence."""
        self.checked.add(kind)
        if len(rows):
            self._counts[kind] = self._counts.get(kind, 0) + len(rows)
            for row in rows[np.argsort(steps[rows], kind="stable")[:_EXAMPLES]].tolist():
                state, evidence = tell(row)
                self._examples.append(Violation(kind, int(steps[row]), state, str(evidence), evidence))

    def judge(self, kind: str, step: int, state: str, evidence: Evidence | str | None) -> None:
        """A test that can fail only once. It passed if there is no evidence."""
        self.add(kind, np.arange(int(evidence is not None)), np.array([step]), lambda _: (state, evidence or ""))

    def __contains__(self, kind: str) -> bool:
        return kind in self._counts

    def in_order(self) -> tuple[dict[str, int], list[Violation]]:
        """The counts and the examples, with the cause first."""
        by_kind: dict[str, list[Violation]] = {}
        for fault in sorted(self._examples, key=_precedence):
            by_kind.setdefault(fault.kind, []).append(fault)
        examples = [fault for faults in by_kind.values() for fault in faults[:_EXAMPLES]]
        return {kind: self._counts[kind] for kind in by_kind}, examples
