"""The claims of audits, structure and reports. Each gives one figure of the whole problem, or a bound on it."""

from dataclasses import dataclass
from enum import StrEnum

from explorer.analysis.claims import Claim, Figure, Known, Show


def at_least(value: float, exact: bool = False) -> Figure:
    return Figure(value, Known.EXACTLY if exact else Known.AT_LEAST)


def at_most(value: float, exact: bool = False) -> Figure:
    return Figure(value, Known.EXACTLY if exact else Known.AT_MOST)


@dataclass(frozen=True)
class Measure(Claim):
    kind: StrEnum
    figure: Figure
    states: tuple[str, ...] = ()
    """Some of those that are counted. With an upper bound, all that may be."""
    about: tuple[str, ...] = ()
    """In a report, the configurations that are measured."""

    @property
    def value(self) -> float:
        return self.figure.value

    @property
    def exact(self) -> bool:
        return self.figure.known == Known.EXACTLY

    def words(self, show: Show) -> str:
        return show(self.value) if self.exact else f"{self.figure.known} {show(self.value)}"


class Measures(list[Measure]):
    """What cannot be claimed is absent."""

    def every(self, kind: StrEnum) -> list[Measure]:
        return [claim for claim in self if claim.kind == kind]

    def find(self, kind: StrEnum, *about: str) -> Measure | None:
        return next((claim for claim in self.every(kind) if claim.about == about), None)

    def of(self, kind: StrEnum, *about: str) -> Measure:
        if (claim := self.find(kind, *about)) is None:
            raise KeyError(kind, *about)
        return claim
