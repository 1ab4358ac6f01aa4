"""A graph as an adjacency matrix: a row for each node that edges leave, and a column for each that they reach."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.errors import InputError, shorten, unknown
from explorer.formats.problems.attributes.absent_edges import NO_MARK, Costs, ask_if_no_edge, costs_or_nan
from explorer.formats.problems.attributes.node_names import respellings
from explorer.formats.problems.attributes.weights import UNIT
from explorer.formats.text.left_out import leave_out_names
from explorer.formats.text.numbers import is_number
from explorer.formats.text.sheet import HEAD, Row, Sheet, body, is_title, without_margins
from explorer.formats.text.source import Source
from explorer.formats.text.tables import field_named, folded, is_labelled, refuse_settings
from explorer.problems.graphs.network import Network

_NO_EDGE = {"", "-", "–", "—", "inf", "+inf", "infinity", "∞"}
_TOTAL = "total"
_NINES = [10**digits - 1 for digits in range(3, 13)]
_NAMES = {"headings": "they name the nodes", "positions": "they are costs, and nodes are numbered from 0"}


def is_entry(cell: str) -> bool:
    return cell.lower() in _NO_EDGE or is_number(re.sub(r"(?<=\d)[\s'’](?=\d)", "", cell))


def _mostly(answers: Iterable[bool]) -> bool:
    """One bad cell should be reported as that, and not change what the table is taken for."""
    listed = list(answers)
    return 2 * sum(listed) > len(listed)


def _is_no_edge(cell: str) -> bool:
    return cell.lower() in _NO_EDGE or bool(re.fullmatch(r"[0.,]+([eE][+-]?\d+)?|-1([.,]0*)?", cell))


@dataclass
class Matrix:
    sheet: Sheet
    rows: list[Row]
    """Without their names, and all as long as there are rows."""
    row_names: list[str] | None
    column_names: list[str] | None
    top_row: list[str]
    sheet_rows: list[Row]
    """All that it was made from."""
    totals: list[str]
    """The heading of a last column of sums, if there is one. It is no part of the matrix."""

    def take(self) -> None:
        self.sheet.use(self.sheet_rows)
        leave_out_names(self.sheet.source, "column", self.totals)

    @property
    def headings(self) -> set[str]:
        """Those cells of its top row that name no row, folded."""
        return {*map(folded, self.top_row)} - {*map(folded, self.row_names or ())}

    @property
    def is_evident(self) -> bool:
        """A square of numbers may be something else. A matrix shows by its names, its diagonal or its symmetry."""
        marks = self.sheet.source.no_edge
        cells = [["" if cell in marks else cell for cell in row.cells] if marks else row.cells for row in self.rows]
        if len(cells) < 2 or not _mostly(is_entry(cell) for row in cells for cell in row):
            return False
        if self.row_names and self.column_names:
            return self._has_empty_diagonal or _mostly(map({*self.row_names}.__contains__, self.column_names))
        if self._has_empty_diagonal or self.row_names or self.column_names:
            return self._has_empty_diagonal
        only_flags = {cell for row in cells for cell in row} <= {"0", "1"}
        return only_flags or cells == list(map(list, zip(*cells, strict=True)))

    @property
    def _has_empty_diagonal(self) -> bool:
        diagonal = (row.cells[index] for index, row in enumerate(self.rows))
        return all(_is_no_edge(cell) or cell in self.sheet.source.no_edge for cell in diagonal)

    @property
    def could_be_edges(self) -> bool:
        """It has three full columns and no header, as a table of source, target and cost may."""
        width = len(self.rows) + bool(self.row_names)
        full = all(all(row.cells) and is_number(row.cells[-1]) for row in self.rows)
        is_header = self.column_names and not (self.top_row[0] and is_number(self.top_row[-1]))
        return width == 3 and full and not is_header


def _has_names(source: Source, rows: list[Row]) -> bool:
    """Do the first row and column of a square name the nodes? Numbers may, under a corner that is no entry."""
    top, side = rows[0].cells[1:], [row.cells[0] for row in rows[1:]]
    if source.names is not None:
        if source.names not in _NAMES:
            raise unknown(f"--names in {source.name}:", source.names, _NAMES)
        return source.names == "headings"
    corner = rows[0].cells[0]
    if not (is_entry(corner) and _mostly(map(is_entry, [corner, *top, *side]))):
        return True
    if corner or not all(map(is_number, top)) or sorted(top) != sorted(side):
        return False
    if not any(row.cells[index] for index, row in enumerate(rows)):
        raise source.ask("the first row and column could be names or costs", "names", _NAMES, rows[0].line)
    return True


def _notes_above(rows: list[Row]) -> int:
    """How many rows stand above one with an empty corner, whose cells are just the names of the rows below."""
    for at, (_, cells) in enumerate(rows[:HEAD]):
        names = sorted(filter(None, cells))
        if len(names) > 1 and not cells[0] and names == sorted("".join(row.cells[:1]) for row in rows[at + 1 :]):
            return 0 if any(map(is_entry, names)) else at
    return 0


def _without_notes(rows: list[Row]) -> list[Row]:
    """Less the last rows that hold totals, or text that names no column."""
    top, end = rows[0].cells, len(rows)

    def is_note(cells: list[str]) -> bool:
        is_text = is_title(cells) or (is_labelled(cells) and ":" in cells[0] and len(cells) < len(top))
        return cells[0].casefold() == _TOTAL or (is_text and cells[0] not in top and not is_entry(cells[0]))

    while end > 1 and is_note(rows[end - 1].cells):
        end -= 1
    return without_margins(rows[:end])


def find_matrix(sheet: Sheet) -> Matrix | None:
    """The table as a matrix, if it has the shape of one. The names of its rows, its columns or both may be left out."""
    source, height = sheet.source, np.count_nonzero(sheet.filled > 1)
    if height > 3 * sheet.widths.max() + HEAD or not (rows := body(sheet.rows(), is_number)):
        return None
    sheet_rows = _without_notes(rows[_notes_above(rows) :])
    rows, last = list(sheet_rows), len(sheet_rows[0].cells) - 1
    totals = [rows[0].cells[last]] if last > 0 and rows[0].cells[last].casefold() == _TOTAL else []
    if totals:
        rows = [Row(line, cells[:last] + cells[last + 1 :]) for line, cells in rows]
    if len(rows) > 2 and rows[0].cells == [str(len(rows) - 1)] == [str(len(rows[1].cells))]:
        del rows[0]  # it counts the nodes
    width = max(len(row.cells) for row in rows)
    if not sheet.is_compact(len(rows), width):
        return None
    if len(rows) == width and len(rows[0].cells) == width - 1 and not any(map(is_entry, rows[0].cells)):
        rows[0] = Row(rows[0].line, ["", *rows[0].cells])  # R writes no cell for the corner
    rows = [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    corner, *top = top_row = rows[0].cells
    side = {row.cells[0] for row in rows[1:]}
    if len(rows) != width and not corner and _mostly(name in side and not is_entry(name) for name in top):
        raise source.error(
            f"this matrix has {len(rows) - 1:,} rows but {width - 1:,} columns; each node needs one of each"
        )
    if abs(len(rows) - width) > 1:
        return None
    row_names = column_names = None
    if len(rows) > width:
        column_names = rows.pop(0).cells
    elif len(rows) == width > 1 and _has_names(source, rows):
        column_names = rows.pop(0).cells[1:]
    if len(rows) < width:
        row_names, rows = [row.cells[0] for row in rows], [Row(line, cells[1:]) for line, cells in rows]
    return Matrix(sheet, rows, row_names, column_names, top_row, sheet_rows, totals)


def node_order(source: Source, matrix: Matrix) -> tuple[list[str], list[int]]:
    """The nodes in the order of the rows, and the node of each column."""
    names = matrix.row_names or matrix.column_names or list(map(str, range(len(matrix.rows))))
    columns = matrix.column_names or names
    merged = respellings(source, list(dict.fromkeys(names + columns)), declared=set(names))
    columns = [merged.get(name, name) for name in columns]
    for listed in (names, columns):
        if "" in listed or len(set(listed)) < len(listed):
            raise source.error("each row and each column of a matrix needs a name of its own")
    numbers = {name: number for number, name in enumerate(names)}
    if strays := [name for name in columns if name not in numbers]:
        row = numbers[min(numbers.keys() - columns)]
        fault = f'the row "{shorten(names[row])}" has no column, and the column "{shorten(strays[0])}" has no row'
        raise source.error(fault, matrix.rows[row].line)
    return names, [numbers[name] for name in columns]


def _edges_among(source: Source, costs: Costs, is_loop: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A 0 is no edge, unless `--no-edge` says what is. On the diagonal it never is one."""
    has_zeros, most = (costs[~is_loop] == 0).any(), costs.max(initial=0)
    if not source.no_edge and most in _NINES and np.count_nonzero(costs == most) > 1:
        choices = {f"{most:.0f}": "it is no edge", "0" if has_zeros else NO_MARK: f"{most:.0f} is a cost"}
        raise source.ask(f"{most:.0f} could be a cost, or mean that there is no edge", "no_edge", choices)
    if has_zeros:
        source.account.read_as.append("0 is the cost of an edge" if source.no_edge else "0 is no edge")
    return ((costs > 0) | ((costs == 0) & ~is_loop & bool(source.no_edge))) & (costs < np.inf)


def read_matrix(matrix: Matrix) -> Network:
    source = matrix.sheet.source
    refuse_settings(source, "a matrix", "column", "direction")
    matrix.take()
    names, columns = node_order(source, matrix)
    cells = [cell for row in matrix.rows for cell in row.cells]
    unsaid = _NO_EDGE - {mark.lower() for mark in source.no_edge}
    filled = np.array([index for index, cell in enumerate(cells) if cell.lower() not in unsaid], np.int64)
    sources, targets = filled // len(names), np.array(columns)[filled % len(names)]

    def complain(index: int, fault: str) -> InputError:
        where = f'in the column "{shorten(names[targets[index]])}"'
        return source.error(f"{where}, {fault}", matrix.rows[sources[index]].line)

    costs = costs_or_nan(source, [cells[index] for index in filled], matrix.sheet.separator, complain)
    if (negative := np.flatnonzero(costs < 0)).size:
        cost = costs[negative[0]]
        raise ask_if_no_edge(complain(int(negative[0]), f"the cost {cost:g} is negative"), cost)
    edges = _edges_among(source, costs, sources == targets)
    network = Network(source.name, names, sources[edges], targets[edges], costs[edges])
    if source.weight is not None and field_named(source, "weight", [], UNIT) is None:
        network.costs, network.cost_name = np.ones(len(network.costs)), UNIT
    lacks_reverse = ~network.has_reverse()
    network.assumed_one_way = bool(lacks_reverse[network.sources != network.targets].all())
    if source.undirected:
        network.add_reverse_arcs(lacks_reverse)
    return network
