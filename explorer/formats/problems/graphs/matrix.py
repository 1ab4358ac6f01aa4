"""A graph as an adjacency matrix: a row for each node that edges leave, and a column for each that they reach."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from explorer.errors import InputError, shorten, unknown
from explorer.formats.problems.attributes.node_names import respellings
from explorer.formats.problems.attributes.weights import UNIT
from explorer.formats.text.numbers import parse_numbers
from explorer.formats.text.sheet import HEAD, Row, Sheet, body
from explorer.formats.text.source import Source
from explorer.formats.text.tables import field_named, is_number
from explorer.problems.graphs.network import Network

_NO_EDGE = {"", "-", "–", "—", "inf", "+inf", "infinity", "∞"}
_NAMES = {"headings": "they name the nodes", "positions": "they are costs, and nodes are numbered from 0"}


def _is_entry(cell: str) -> bool:
    return cell.lower() in _NO_EDGE or is_number(re.sub(r"(?<=\d)[\s'’](?=\d)", "", cell))


def _mostly(answers: Iterable[bool]) -> bool:
    """One bad cell should be reported as that, and not change what the table is taken for."""
    listed = list(answers)
    return 2 * sum(listed) > len(listed)


def _is_no_edge(cell: str) -> bool:
    return cell.lower() in _NO_EDGE or bool(re.fullmatch(r"[0.,]+([eE][+-]?\d+)?", cell))


@dataclass
class Matrix:
    separator: str
    rows: list[Row]
    """Without their names, and all as long as there are rows."""
    row_names: list[str] | None
    column_names: list[str] | None
    top_row: list[str]
    sheet_rows: list[Row]
    """All that it was made from."""

    @property
    def diagonal(self) -> list[str]:
        return [row.cells[index] for index, row in enumerate(self.rows)]

    @property
    def is_evident(self) -> bool:
        """A square of numbers may be something else. A matrix shows by its names, its diagonal or its symmetry."""
        cells = [row.cells for row in self.rows]
        if len(cells) < 2 or not _mostly(_is_entry(cell) for row in cells for cell in row):
            return False
        if self.row_names and self.column_names:
            return self._has_empty_diagonal or _mostly(map({*self.row_names}.__contains__, self.column_names))
        if self._has_empty_diagonal or self.row_names or self.column_names:
            return self._has_empty_diagonal
        only_flags = {cell for row in cells for cell in row} <= {"0", "1"}
        return only_flags or cells == list(map(list, zip(*cells, strict=True)))

    @property
    def _has_empty_diagonal(self) -> bool:
        return all(map(_is_no_edge, self.diagonal))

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
    if not (_is_entry(corner) and _mostly(map(_is_entry, [corner, *top, *side]))):
        return True
    if corner or not all(map(is_number, top)) or sorted(top) != sorted(side):
        return False
    if not any(row.cells[index] for index, row in enumerate(rows)):
        raise source.ask("the first row and column could be names or costs", "names", _NAMES, rows[0].line)
    return True


def find_matrix(sheet: Sheet) -> Matrix | None:
    """The table as a matrix, if it has the shape of one. The names of its rows, its columns or both may be left out."""
    source, separator, height = sheet.source, sheet.separator, np.count_nonzero(sheet.filled > 1)
    if height > 3 * sheet.widths.max() + HEAD or not (rows := body(sheet.rows(), is_number)):
        return None
    width = max(len(row.cells) for row in rows)
    if not sheet.is_compact(len(rows), width):
        return None
    sheet_rows = list(rows)
    if len(rows) == width and len(rows[0].cells) == width - 1 and not any(map(_is_entry, rows[0].cells)):
        rows[0] = Row(rows[0].line, ["", *rows[0].cells])  # R writes no cell for the corner
    rows = [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    corner, *top = rows[0].cells
    side = {row.cells[0] for row in rows[1:]}
    if len(rows) != width and not corner and _mostly(name in side and not _is_entry(name) for name in top):
        raise source.error(
            f"this matrix has {len(rows) - 1:,} rows but {width - 1:,} columns; each node needs one of each"
        )
    if abs(len(rows) - width) > 1:
        return None
    top_row, both = rows[0].cells, len(rows) == width > 1 and _has_names(source, rows)
    column_names = rows.pop(0).cells[both:] if both or len(rows) > width else None
    if not both and len(rows) == width:
        return Matrix(separator, rows, None, column_names, top_row, sheet_rows)
    row_names = [row.cells[0] for row in rows]
    return Matrix(
        separator, [Row(line, cells[1:]) for line, cells in rows], row_names, column_names, top_row, sheet_rows
    )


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


def read_matrix(sheet: Sheet, matrix: Matrix) -> Network:
    source = sheet.source
    sheet.use(matrix.sheet_rows)
    names, columns = node_order(source, matrix)
    cells = [cell for row in matrix.rows for cell in row.cells]
    filled = np.array([index for index, cell in enumerate(cells) if cell.lower() not in _NO_EDGE], np.int64)
    sources, targets = filled // len(names), np.array(columns)[filled % len(names)]

    def complain(index: int, fault: str) -> InputError:
        where = f'in the column "{shorten(names[targets[index]])}"'
        return source.error(f"{where}, {fault}", matrix.rows[sources[index]].line)

    costs = parse_numbers([cells[index] for index in filled], matrix.separator, source.decimal, "cost", complain)
    if (negative := np.flatnonzero(costs < 0)).size:
        raise complain(int(negative[0]), f"the cost {costs[negative[0]]:g} is negative; leave it blank for no edge")
    edges = (costs > 0) & (costs < np.inf)
    network = Network(source.name, names, sources[edges], targets[edges], costs[edges])
    if source.weight is not None and field_named(source, "weight", [], UNIT) is None:
        network.costs, network.cost_name = np.ones(len(network.costs)), UNIT
    lacks_reverse = ~network.has_reverse()
    network.assumed_one_way = bool(lacks_reverse[network.sources != network.targets].all())
    if source.undirected:
        network.add_reverse_arcs(lacks_reverse)
    return network
