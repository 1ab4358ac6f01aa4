"""Estimates for sliding tiles. All that leave the blank out of the count are admissible and consistent."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from explorer.jit import kernel
from explorer.jit.values import Floats, Integers
from explorer.problems.space import Pair
from explorer.problems.tiles.layouts import Layout


@kernel
class TileSum(NamedTuple):
    """A sum of one figure for each tile, which depends only on the tile's cell."""

    by_tile_and_cell: Floats

    def total(self, layout: Layout, state: Pair) -> float:
        h = 0.0
        for cell in range(layout.cells):
            h += self.by_tile_and_cell[32 * layout.tile_at(state, cell) + cell]
        return h

    def total_after(self, layout: Layout, state: Pair, h: float, child: Pair) -> float:
        left, entered = layout.blank(child), layout.blank(state)
        row = 32 * layout.tile_at(state, left)
        return h + (self.by_tile_and_cell[row + entered] - self.by_tile_and_cell[row + left])


@kernel
class CountingBlank(TileSum):
    def total_after(self, layout: Layout, state: Pair, h: float, child: Pair) -> float:
        return self.total(layout, child)


def misplaced_with_blank(goal: Sequence[int], width: int) -> CountingBlank:
    """What some books count. It overestimates by one next to the goal."""
    table = tile_sum("misplaced", goal, width).by_tile_and_cell.copy()
    table[: len(goal)] = np.array(goal) != 0
    return CountingBlank(table)


@lru_cache(maxsize=64)
def tile_sum(name: str, goal: Sequence[int], width: int) -> TileSum:
    """`manhattan`, `misplaced` or `zero`."""
    table = np.zeros((32, 32))
    cells = np.arange(len(goal))
    for home, tile in enumerate(goal):
        distance = abs(cells // width - home // width) + abs(cells % width - home % width)
        if tile and name != "zero":
            table[tile, cells] = distance if name == "manhattan" else distance > 0
    return TileSum(table.ravel())


@kernel
class LinearConflict(NamedTuple):
    """Manhattan distance, plus two moves for each tile that must leave its row or column to let others pass.

    A line's code has a base-6 digit for each of its cells: 0 for a tile whose home is in another line, and otherwise
    1 + its home's place along the line.
    """

    manhattan: TileSum
    home_rows: Integers
    home_columns: Integers
    extra_moves: Integers
    width: int

    def conflict(self, layout: Layout, state: Pair, row: int, column: int) -> float:
        """The extra moves in one row and one column. A negative number names no line."""
        across = down = 0
        for cell in range(row * self.width, (row + 1) * self.width if row >= 0 else row * self.width):
            tile = layout.tile_at(state, cell)
            across = 6 * across + (self.home_columns[tile] + 1) * (self.home_rows[tile] == row)
        for cell in range(column if column >= 0 else layout.cells, layout.cells, self.width):
            tile = layout.tile_at(state, cell)
            down = 6 * down + (self.home_rows[tile] + 1) * (self.home_columns[tile] == column)
        return float(self.extra_moves[across] + self.extra_moves[down])

    def total(self, layout: Layout, state: Pair) -> float:
        h = self.manhattan.total(layout, state)
        for row in range(layout.cells // self.width):
            h += self.conflict(layout, state, row, -1)
        for column in range(self.width):
            h += self.conflict(layout, state, -1, column)
        return h

    def total_after(self, layout: Layout, state: Pair, h: float, child: Pair) -> float:
        """Only the moved tile's home row can change, if it moved up or down, or else only its home column."""
        tile = layout.tile_at(state, layout.blank(child))
        upright = abs(layout.blank(child) - layout.blank(state)) == self.width
        row, column = (self.home_rows[tile], -1) if upright else (-1, self.home_columns[tile])
        change = self.conflict(layout, child, row, column) - self.conflict(layout, state, row, column)
        return self.manhattan.total_after(layout, state, h, child) + change


@cache
def _extra_moves() -> Any:
    """By line code. The tiles that may stay are a longest rising run; counting reversed pairs would overestimate."""
    table = np.zeros(6**5, np.int64)
    for code, digits in enumerate(product(range(6), repeat=5)):
        places, ends = [digit for digit in digits if digit], []  # type: ignore[var-annotated]
        for place in places:
            at = bisect_left(ends, place)
            ends[at : at + 1] = [place]
        table[code] = 2 * (len(places) - len(ends))
    return table


def linear_conflict(goal: Sequence[int], width: int) -> LinearConflict:
    rows, columns = np.divmod(np.argsort(goal), width)
    rows[0] = columns[0] = -1  # the blank is in no one's way
    return LinearConflict(tile_sum("manhattan", goal, width), rows, columns, _extra_moves(), width)
