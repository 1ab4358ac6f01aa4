"""A grid as a table, with a number or a mark in each cell."""

from collections import defaultdict
from itertools import chain, count, takewhile

import numpy as np

from explorer.formats.problems.grids.blank_floor import with_blank_rows
from explorer.formats.problems.grids.symbols import (
    FLOORS,
    from_symbols,
    is_mark,
    leave_out_gaps,
    require_even_rows,
    spells_number,
)
from explorer.formats.problems.grids.values import require_size
from explorer.formats.text.numbers import is_number
from explorer.formats.text.sheet import Row, Sheet, is_comment, without_margins
from explorer.formats.text.source import Source
from explorer.formats.text.tables import field_named
from explorer.formats.text.workbooks import COLOUR, Merged
from explorer.problems.grids.grid_map import GridMap

_NAMES = {"headings": "it numbers the columns", "positions": "it is a row of the grid"}
_CHANCE_RUN = 3  # cells; a longer first row of 0, 1, 2 and so on is hardly chance


def is_cell(text: str) -> bool:
    return not text or is_mark(text) or spells_number(text) or text.lower() == "nan" or text.startswith(COLOUR)


def _is_known(source: Source, text: str) -> bool:
    return is_cell(text) or text in source.wall or text in source.floor


def _is_text(source: Source, cells: list[str]) -> bool:
    """Most of what it holds is words, each of them once. A lone symbol may be a cell that needs asking about."""
    filled = list(filter(None, cells))
    strays = [cell for cell in filled if not _is_known(source, cell)]
    is_wordy = len(strays) > 1 or any(len(set(cell)) > 1 and not is_number(cell[0]) for cell in strays)
    return is_wordy and 2 * len(strays) > len(filled) and len(set(strays)) == len(strays)


def _counts(cells: list[str]) -> bool:
    return any(cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _without_headings(source: Source, rows: list[Row]) -> list[Row]:
    """Or titles. pandas and R write a heading over each column, and may number the rows too."""
    texts = list(takewhile(lambda row: _is_text(source, row.cells), rows))
    if not (body := rows[len(texts) :]):
        return []
    headings = [row for row in texts[-1:] if sum(map(bool, row.cells)) > 1]
    (line, top), *under = without_margins(headings + body)
    side = [cells[0] for _, cells in under if cells]
    if side and not top[0] and _counts(side) and (headings or _counts(top[1:])):
        source.account.left_out.append("the column that numbers the rows")
        return [Row(line, cells[1:]) for line, cells in under]
    if headings:
        return body
    if source.names is not None:
        return body[1:] if field_named(source, "names", ["headings"], "positions") else body
    if side and len(top) > _CHANCE_RUN and _counts(top):
        raise source.ask("the first row could be headings or cells", "names", _NAMES, line)
    return body


def _holds_cell(sheet: Sheet, merged: Merged) -> bool:
    """A title is often merged too."""
    top, left = merged.rows.start, merged.columns.start
    text = sheet.column(np.array([top]), left)[0] if top < len(sheet) else ""
    return bool(text) and _is_known(sheet.source, text)


def _filled_rows(sheet: Sheet) -> list[Row]:
    """Those of the grid. The sheet names the others."""
    source = sheet.source
    sheet.spread([merged for merged in sheet.merged if _holds_cell(sheet, merged)])
    rows = [row for row in sheet.rows() if any(row.cells)]
    rows = [row for row in rows if _is_known(source, row.cells[0]) or not is_comment(row.cells)]
    while rows and _is_text(source, rows[-1].cells):
        rows.pop()
    if not (rows := _without_headings(source, rows)):
        raise source.error("there are no rows of cells")
    sheet.use(rows)
    return rows


def _is_floor_blank(source: Source, rows: list[Row]) -> bool:
    """No cell is a cost, and either some are empty or only the walls are filled in."""
    used = set().union(*(row.cells for row in rows))
    if any(is_number(symbol) and symbol not in source.wall for symbol in used):
        return False
    is_ragged = len({len(row.cells) for row in rows}) > 1 and source.suffix == ".xlsx"
    return "" in used or is_ragged or used.isdisjoint(FLOORS.union(source.floor))


def read_grid_table(sheet: Sheet) -> GridMap:
    source, filled = sheet.source, _filled_rows(sheet)
    if any(sheet.row(y).cells[x] for y, x in sheet.colours):
        source.account.left_out.append("the colours of cells that are not empty")
    if sheet.colours and _is_floor_blank(source, without_margins(filled)):
        sheet.show_colours()  # they may be the walls
        filled = _filled_rows(sheet)
    rows = without_margins(filled)
    if is_floor_blank := _is_floor_blank(source, rows):
        source, rows = with_blank_rows(sheet, filled)
    else:
        inside = slice(sheet.index(rows[0]), sheet.index(rows[-1]))
        leave_out_gaps(source, sheet.lines[inside][sheet.filled[inside] == 0].tolist(), len(rows), could_be_rows=False)
        if rows[0] != filled[0]:
            source.account.left_out.append("the empty columns at the sides")
    width = max(len(row.cells) for row in rows)
    require_size(source, len(rows), width)
    sheet.require_compact(len(rows), width)
    if source.suffix != ".xlsx":  # whose rows end with their last filled cell
        require_even_rows(source, {line: len(cells) for line, cells in rows})
    numbers: dict[str, int] = defaultdict(count().__next__)
    padded = chain.from_iterable(cells + [""] * (width - len(cells)) for _, cells in rows)
    places = np.fromiter(map(numbers.__getitem__, padded), np.int32, len(rows) * width).reshape(-1, width)
    symbols = [symbol or " " for symbol in numbers] if is_floor_blank else list(numbers)
    return from_symbols(source, symbols, places, [row.line for row in rows], sheet.separator)
