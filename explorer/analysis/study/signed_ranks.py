"""Wilcoxon's signed-rank test. SciPy's has no exact p with ties, and what it gives instead depends on its version."""

from collections.abc import Sequence
from math import erfc, exp, log, pi, sinh, sqrt
from typing import NamedTuple

import numpy as np

from explorer.analysis.graph.digraph import Numbers

EXACT_UP_TO = 400  # differences; the work grows with their cube


class Significance(NamedTuple):
    p: float
    exact: bool


def _whole_ranks(sizes: Numbers) -> Numbers:
    """Equal sizes share their mean rank. All are then scaled to the least whole numbers."""
    _, group, counts = np.unique(sizes, return_inverse=True, return_counts=True)
    doubled = 2 * counts.cumsum() - counts + 1
    return (doubled // np.gcd.reduce(doubled))[group]


def _exact_tail(ranks: Numbers, most: int) -> float:
    """The share of all subsets of the ranks that sum to `most` or less."""
    subsets, reached = np.zeros(most + 1), 0
    subsets[0] = 1
    for rank in np.sort(ranks[ranks <= most]).tolist():
        reached = min(reached + rank, most)
        subsets[rank : reached + 1] += subsets[: reached + 1 - rank]
    return float(subsets.sum()) / 2 ** len(ranks)


def _saddlepoint_tail(ranks: Numbers, most: int) -> float:
    """The same share, by Lugannani and Rice's formula for whole numbers. It holds far into the tails."""
    from scipy.optimize import brentq

    halves = ranks / 2
    distance = halves.sum() - most - 0.5
    if distance <= 0:
        return 0.5
    tilt = brentq(lambda t: halves @ np.tanh(t * halves) - distance, 0, 50, xtol=1e-300, maxiter=500)
    x = tilt * halves
    log_cosh = np.where(x < 1, np.log1p(2 * np.sinh(x.clip(max=1) / 2) ** 2), np.logaddexp(x, -x) - log(2))
    w = sqrt(2 * (tilt * distance - log_cosh.sum()))
    u = 2 * sinh(tilt / 2) * sqrt(halves**2 @ (1 - np.tanh(x) ** 2))
    return erfc(w / sqrt(2)) / 2 + exp(-w * w / 2) / sqrt(2 * pi) * (1 / u - 1 / w)


def signed_rank_test(differences: Sequence[int]) -> Significance:
    """Two-sided: the share of all ways to sign the differences that are as one-sided as these. Zeros are left out.

    >>> round(signed_rank_test([2] * 11 + [-2] * 3).p, 4)
    0.0574
    """
    gaps = np.array([gap for gap in differences if gap])
    ranks, exact = _whole_ranks(abs(gaps)), len(gaps) <= EXACT_UP_TO
    lesser = int(min(ranks[gaps > 0].sum(), ranks[gaps < 0].sum()))
    tail = _exact_tail if exact else _saddlepoint_tail
    return Significance(min(1.0, max(0.0, 2 * tail(ranks, lesser))), exact)
