"""A finding's sentences are printed from claims: small values whose figures a test can hold against brute force."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from enum import StrEnum
from itertools import pairwise
from typing import ClassVar

from explorer.analysis.phrasing import number
from explorer.costs import same

Show = Callable[[float], str]
"""Writes one of a sentence's figures."""

_MOST_DIGITS = 17  # enough to tell any two floats apart


class Known(StrEnum):
    EXACTLY = "exactly"
    AT_LEAST = "at least"
    AT_MOST = "at most"


@dataclass(frozen=True)
class Figure:
    """A number, and whether it is the true one or only a bound on it."""

    value: float
    known: Known = Known.EXACTLY

    def __str__(self) -> str:
        return number(self.value) if self.known == Known.EXACTLY else f"{self.known} {number(self.value)}"


def _digits_apart(figures: Iterable[float], least_digits: int, alike: Callable[[float, float], bool]) -> int:
    neighbours = [(a, b) for a, b in pairwise(sorted(x for x in figures if x == x)) if not alike(a, b)]

    def looks(value: float, digits: int) -> str:
        return number(value, digits).replace(",", "")

    enough = (d for d in range(least_digits, _MOST_DIGITS) if all(looks(a, d) != looks(b, d) for a, b in neighbours))
    return next(enough, _MOST_DIGITS)


def shown_apart(figures: Iterable[float], least_digits: int = 6, alike: Callable[[float, float], bool] = same) -> Show:
    """Writes the figures of one sentence with enough digits that those which differ do not look equal."""
    digits = _digits_apart(figures, least_digits, alike)
    return lambda value: number(value, digits)


def figures_in(value: object) -> Iterator[float]:
    """The floats that a claim holds, at any depth."""
    if isinstance(value, float):
        yield value
    elif isinstance(value, tuple | list) or is_dataclass(value):
        for part in value if isinstance(value, tuple | list) else vars(value).values():
            yield from figures_in(part)


class Claim(ABC):
    """A frozen dataclass that holds all that its sentence says, as it was at the moment that it describes.

    A plain float is exact, and a `Figure` may be a bound. Printing a claim reads nothing else.
    """

    least_digits: ClassVar[int] = 6

    @abstractmethod
    def words(self, show: Show) -> str: ...

    def alike(self, a: float, b: float) -> bool:
        """May these two of its figures look equal?"""
        return same(a, b)

    def __str__(self) -> str:
        return self.beside(())

    def beside(self, claims: Sequence[object]) -> str:
        """As one of these claims, with enough digits to tell its figures from theirs too."""
        least = _digits_apart(figures_in(list(claims)), self.least_digits, same)
        return self.words(shown_apart(figures_in(self), least, self.alike))
