"""Lists of lists as a grid. They could as well be a game tree, so it takes a grid's setting to say which."""

from collections.abc import Sequence

import numpy as np

from explorer.errors import shorten
from explorer.formats.problems.grids.values import from_array
from explorer.formats.text.source import Source
from explorer.problems.grids.grid_map import GridMap

_CELLS = (int, float, np.number, np.bool_)
_AS_A_GRID = "with a grid's settings it is read as a grid, but"


def from_lists(source: Source, rows: Sequence[object]) -> GridMap:
    """`rows[y][x]` is a cell."""
    cells: list[Sequence[object]] = []
    for y, row in enumerate(rows):
        if not isinstance(row, list | tuple | np.ndarray):
            raise source.error(f"{_AS_A_GRID} the row at y = {y} is {shorten(repr(row), 40)}, not a list of numbers")
        cells.append(list(row))
        if len(row) != len(cells[0]):
            raise source.error(
                f"{_AS_A_GRID} the row at y = {y} has {len(row):,} cells, and the first {len(cells[0]):,}"
            )
        if not all(issubclass(kind, _CELLS) for kind in set(map(type, row))):
            x = next(x for x, cell in enumerate(row) if not isinstance(cell, _CELLS))
            raise source.error(f"{_AS_A_GRID} the cell {x},{y} is {shorten(repr(row[x]), 40)}, not a number")
    return from_array(source, np.array(cells))


def read_nested_lists(source: Source) -> GridMap:
    return from_lists(source, source.json())
