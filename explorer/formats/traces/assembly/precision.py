"""Notices that a recorded program computes in 32-bit floats, whose sums are off in the seventh digit."""

import numpy as np
from numpy.typing import NDArray

_HALF_A_UNIT = 2.0**-24  # in the last place, relative to the number
_LAST_BITS = 0xFF


class Precision:
    """Of one kind of figure. They are 32-bit if all fit in that, and some fraction needs its last bits."""

    def __init__(self) -> None:
        self._all_fit, self._some_are_full = True, False
        self.largest = 0.0

    def note(self, figures: NDArray[np.float64]) -> None:
        figures = figures[np.isfinite(figures)]
        self.largest = max(self.largest, float(abs(figures).max(initial=0)))
        with np.errstate(over="ignore"):
            narrow = figures.astype(np.float32)
        self._all_fit &= bool((narrow == figures).all())
        if self._all_fit:
            self._some_are_full |= bool((narrow[narrow % 1 != 0].view(np.uint32) & _LAST_BITS).any())

    @property
    def is_single(self) -> bool:
        return self._all_fit and self._some_are_full


def single_rounding(g: Precision, h: Precision, depth: int) -> float:
    """How far a figure may be off. Each move of a path rounds its g once more."""
    if not (g.is_single or h.is_single):
        return 0.0
    return _HALF_A_UNIT * (g.largest + h.largest + g.is_single * depth * g.largest / 2)
