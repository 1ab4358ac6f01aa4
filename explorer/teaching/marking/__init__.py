"""The two kinds of answer that `grade` marks."""

from dataclasses import dataclass
from typing import Protocol

from explorer.analysis.claims import Claim
from explorer.teaching.marking.claims import Ties


@dataclass(frozen=True)
class Misstep:
    index: int
    """Of the first illegal pick. It is the answer's length if the answer stops early."""
    reason: Claim
    allowed: list[str]


class Marker(Protocol):
    """Judges answers under one plan."""

    def accepts(self, answer: list[str]) -> bool: ...

    def fault(self, answer: list[str]) -> Misstep | None: ...

    def allowed_after(self, picks: list[str]) -> list[str]:
        """What may follow some legal picks."""

    def rules_behind(self, answer: list[str]) -> tuple[list[str], Ties]:
        """The rules for ties that give exactly this legal answer."""
