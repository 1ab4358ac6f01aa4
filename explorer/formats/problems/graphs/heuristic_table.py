"""A heuristic as a table: a row for each node, with its h or with its estimates to every other node."""

import numpy as np

from explorer.errors import InputError, shorten
from explorer.formats.problems.graphs.matrix import Matrix, find_matrix, node_order
from explorer.formats.text.numbers import parse_numbers
from explorer.formats.text.sheet import Row, Sheet, is_comment, read_sheet
from explorer.formats.text.source import Source
from explorer.formats.text.tables import Table, folded, is_number, spread_values
from explorer.problems.graphs.pair_table import PairTable
from explorer.problems.instance import HeuristicTable

_NODE = ("node", "state", "name", "city", "id", "vertex")
_ESTIMATE = ("h", "heuristic", "h(n)", "estimate", "value")
_LEFT_OUT = ("", "-", "–", "—")


def _is_between_pairs(matrix: Matrix) -> bool:
    """A table of two nodes with the columns node, h and note is square too."""
    headings = {*map(folded, matrix.top_row)} - {*map(folded, matrix.row_names or ())}
    is_plain = len(matrix.top_row) == 2 and not (matrix.row_names and matrix.column_names)
    return matrix.is_evident and not is_plain and headings.isdisjoint(_ESTIMATE)


def _read_pairs(source: Source, matrix: Matrix) -> PairTable:
    """Half a table is mirrored, and a node is no distance from itself."""
    names, columns = node_order(source, matrix)
    cells = [cell for row in matrix.rows for cell in row.cells]
    filled = [index for index, cell in enumerate(cells) if cell not in _LEFT_OUT]

    def complain(index: int, fault: str) -> InputError:
        return source.error(fault, matrix.rows[filled[index] // len(names)].line)

    listed = np.full((len(names), len(names)), np.nan)
    listed.flat[filled] = parse_numbers([cells[at] for at in filled], matrix.separator, source.decimal, "h", complain)
    h = listed[:, np.argsort(columns)]
    h = np.where(np.isnan(h), h.T, h)
    np.fill_diagonal(h, np.nan_to_num(h.diagonal()))
    return PairTable(source.name, {}, names, h)


def _plain_start(sheet: Sheet) -> Row | None:
    """Two columns need no header that we know. A node that is lost with the rows above is missed by the graph."""
    pairs = (row for row in sheet.head if len(row.cells) > 1 and not any(row.cells[2:]) and not is_comment(row.cells))
    return next((Row(line, ["node", "h"]) for line, cells in pairs if cells[0] and is_number(cells[1])), None)


def read_heuristic_table(source: Source) -> HeuristicTable:
    with read_sheet(source, role="h") as sheet:
        return _read_table(sheet)


def _read_table(sheet: Sheet) -> HeuristicTable:
    source = sheet.source
    spread_values(sheet)
    names_columns = any(pair.startswith(("node=", "h=")) for pair in source.column)
    if not names_columns and (matrix := find_matrix(sheet)) and _is_between_pairs(matrix):
        sheet.use(matrix.sheet_rows)
        return _read_pairs(source, matrix)
    roles, sure = {"node": _NODE, "h": _ESTIMATE}, [["node"], ["name"], ["h"]]
    table = Table(sheet, roles, plain=_plain_start(sheet), sure=sure, keys=["node"])
    values: dict[str, float] = {}
    for row, (node, h) in enumerate(zip(table.cells("node"), table.numbers("h", "h").tolist(), strict=True)):
        if not node:
            raise table.error(row, "the node is missing")
        if values.setdefault(node, h) != h:
            raise table.error(row, f'"{shorten(node)}" already has the h {values[node]:g}')
    return HeuristicTable(source.name, values)
