"""A grid as a table, with a number or a mark in each cell."""

from collections import defaultdict
from itertools import count

import numpy as np

from explorer.formats.problems.grids.symbols import from_symbols, is_mark, require_even_rows
from explorer.formats.problems.grids.values import require_size
from explorer.formats.text.sheet import Row, Sheet, body
from explorer.formats.text.source import Source
from explorer.formats.text.tables import field_named, is_number
from explorer.problems.grids.grid_map import GridMap

_NAMES = {"headings": "it numbers the columns", "positions": "it is a row of the grid"}
_CHANCE_RUN = 3  # cells; a longer first row of 0, 1, 2 and so on is hardly chance


def is_cell(text: str) -> bool:
    return not text or is_mark(text) or is_number(text) or text.lower() in ("inf", "nan")


def _counts(cells: list[str]) -> bool:
    return any(cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _without_headings(source: Source, rows: list[Row]) -> list[Row]:
    """pandas and R write a heading over each column, and may number the rows too."""
    top, side = rows[0].cells, [row.cells[0] for row in rows[1:]]
    if side and not top[0] and _counts(side) and (_counts(top[1:]) or not any(map(is_cell, top[1:]))):
        return [Row(line, cells[1:]) for line, cells in rows[1:]]
    if source.names is not None:
        return rows[field_named(source, "names", ["headings"], "positions") is not None :]
    if side and len(top) > _CHANCE_RUN and _counts(top):
        raise source.ask("the first row could be headings or cells", "names", _NAMES, rows[0].line)
    return rows[1:] if side and len(top) > 1 and sum(map(is_cell, top)) * 2 < len(top) else rows


def read_grid_table(sheet: Sheet) -> GridMap:
    source, rows = sheet.source, body(sheet.rows(), is_cell)
    sheet.use(rows)
    if not rows or not (rows := _without_headings(source, rows)):
        raise source.error("there are no rows")
    width = max(len(row.cells) for row in rows)
    require_size(source, len(rows), width)
    sheet.require_compact(len(rows), width)
    if source.suffix != ".xlsx":  # whose rows end with their last filled cell
        require_even_rows(source, {line: len(cells) for line, cells in rows})
    numbers: dict[str, int] = defaultdict(count().__next__)
    places = np.array([[numbers[cell] for cell in cells + [""] * (width - len(cells))] for _, cells in rows], np.int32)
    symbols = list(numbers)
    if not any(is_number(symbol) and symbol not in source.wall for symbol in symbols):
        symbols = [symbol or " " for symbol in symbols]  # only the walls are filled in
    return from_symbols(source, symbols, places, [row.line for row in rows], sheet.separator)
