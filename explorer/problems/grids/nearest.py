"""For every cell, the distance to the nearest of some goals as if there were no walls.

The least of several consistent heuristics is consistent. A table of it takes time in proportion to the cells, however
many goals there are.
"""

from itertools import pairwise
from math import inf

import numpy as np

from explorer.jit.values import Flags, Floats


def _from_the_left(is_goal: Flags) -> Floats:
    columns = np.arange(is_goal.shape[1], dtype=float)
    return columns - np.maximum.accumulate(np.where(is_goal, columns, -inf), axis=1)


def by_steps(is_goal: Flags, diagonal: float) -> Floats:
    """A straight step has the length 1. A shortest way may run along its goal's row first, and then only down or up."""
    if is_goal.shape[0] > is_goal.shape[1]:  # few long rows are quicker than many short ones
        return by_steps(is_goal.T.copy(), diagonal).T
    distances = np.minimum(_from_the_left(is_goal), _from_the_left(is_goal[:, ::-1])[:, ::-1])
    for rows in (distances, distances[::-1]):
        for before, row in pairwise(rows):
            np.minimum(row, before + 1, out=row)
            np.minimum(row[1:], before[:-1] + diagonal, out=row[1:])
            np.minimum(row[:-1], before[1:] + diagonal, out=row[:-1])
    return distances


def by_straight_line(is_goal: Flags) -> Floats:
    from scipy.ndimage import distance_transform_edt

    return distance_transform_edt(~is_goal)
