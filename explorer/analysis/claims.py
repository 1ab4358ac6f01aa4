"""A finding's sentences are printed from claims: small values whose figures a test can hold against brute force."""

from dataclasses import dataclass
from enum import StrEnum

from explorer.analysis.phrasing import number
from explorer.costs import cheaper


class Known(StrEnum):
    EXACTLY = "exactly"
    AT_LEAST = "at least"
    AT_MOST = "at most"


@dataclass(frozen=True)
class Figure:
    """A number, and whether it is the true one or only a bound on it."""

    value: float
    known: Known = Known.EXACTLY

    def holds_for(self, truth: float) -> bool:
        too_low, too_high = cheaper(self.value, truth), cheaper(truth, self.value)
        return not (too_low and self.known != Known.AT_LEAST) and not (too_high and self.known != Known.AT_MOST)

    def __str__(self) -> str:
        return number(self.value) if self.known == Known.EXACTLY else f"{self.known} {number(self.value)}"
