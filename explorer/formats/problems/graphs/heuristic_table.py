"""A heuristic as a table or a list: each node with its h, or with its estimates to every other node."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from explorer.errors import InputError, shorten
from explorer.formats.problems.graphs.matrix import Matrix, find_matrix, is_entry, node_order
from explorer.formats.text.left_out import leave_out_all_but, leave_out_names, left_out_of
from explorer.formats.text.numbers import Complain, parse_numbers
from explorer.formats.text.separators import COMMENT, first_lines
from explorer.formats.text.sheet import Row, Sheet, is_comment, read_sheet
from explorer.formats.text.source import Source
from explorer.formats.text.tables import Table, names_columns, spread_values
from explorer.problems.account import Account
from explorer.problems.graphs.pair_table import PairTable
from explorer.problems.instance import HeuristicTable

NODE_HEADINGS = ("node", "state", "name", "city", "id", "vertex")
PLACE_HEADINGS = ("town", "station", "place", "location", "airport", "stop", "point")
_ESTIMATE = ("h", "heuristic", "h(n)", "estimate", "value")
_ENTRY = re.compile(r"([^:=→>]*[^:=→>-])(?::|=|→|->)\s*([+-]?[.,]?\d[\d.,]*(?:[eE][+-]?\d+)?|inf|∞)")
_LAST_CELL = re.compile(r"[,;\t|] ?[\d.]+$")
_LEFT_OUT = ("", "-", "–", "—")


def _is_between_pairs(matrix: Matrix) -> bool:
    """A table of two nodes with the columns node, h and note is square too."""
    is_plain = len(matrix.top_row) == 2 and not (matrix.row_names and matrix.column_names)
    return matrix.is_evident and not is_plain and matrix.headings.isdisjoint(_ESTIMATE)


def _read_pairs(source: Source, matrix: Matrix) -> PairTable:
    """Half a table is mirrored, and a node is no distance from itself."""
    names, columns = node_order(source, matrix)
    cells = [cell for row in matrix.rows for cell in row.cells]
    filled = [index for index, cell in enumerate(cells) if cell not in _LEFT_OUT]

    def complain(index: int, fault: str) -> InputError:
        return source.error(fault, matrix.rows[filled[index] // len(names)].line)

    listed = np.full((len(names), len(names)), np.nan)
    listed.flat[filled] = parse_numbers(
        [cells[at] for at in filled], matrix.sheet.separator, source.decimal, "h", complain
    )
    h = listed[:, np.argsort(columns)]
    h = np.where(np.isnan(h), h.T, h)
    np.fill_diagonal(h, np.nan_to_num(h.diagonal()))
    return PairTable(source.name, {}, names, h)


def _plain_start(sheet: Sheet) -> Row | None:
    """Two columns need no header that we know. A node that is lost with the rows above is missed by the graph."""
    rows = (row for row in sheet.head if len(row.cells) > 1 and not is_comment(row.cells))
    first = next((row for row in rows if all(row.cells[:2]) and is_entry(row.cells[1])), None)
    return Row(first.line, ["node", "h"]) if first and not any(first.cells[2:]) else None


def _by_node(source: Source, nodes: Sequence[str], estimates: Sequence[float], complain: Complain) -> HeuristicTable:
    values: dict[str, float] = {}
    for index, (node, h) in enumerate(zip(nodes, estimates, strict=True)):
        if not node:
            raise complain(index, "the node is missing")
        if values.setdefault(node, h) != h:
            raise complain(index, f'"{shorten(node)}" already has the h {values[node]:g}')
    return HeuristicTable(source.name, values)


def _read_sheet(sheet: Sheet) -> HeuristicTable:
    source = sheet.source
    spread_values(sheet)
    if not names_columns(source, "node", "h") and (matrix := find_matrix(sheet)) and _is_between_pairs(matrix):
        matrix.take()
        return _read_pairs(source, matrix)
    roles, sure = {"node": NODE_HEADINGS, "h": _ESTIMATE}, [["node"], ["name"], ["h"]]
    table = Table(sheet, roles, plain=_plain_start(sheet), sure=sure, loosely={"node": PLACE_HEADINGS}, keys=["node"])
    return _by_node(source, table.cells("node"), table.numbers("h", "h").tolist(), table.error)


def _entries(line: str) -> list[tuple[str, str]]:
    """Each node and its h in `P: 4`, `h(P) = 4` or `P: 4, Q: 3`. There are none unless the line is all such."""
    line = line.partition(" # ")[0].strip().strip("{},;")
    parts = [line] if len(re.findall("[:=→>]", line)) == 1 else re.split(r";|,(?!\d)|(?<=\d) (?=\w+ ?[:=])", line)
    matches = [match for part in parts if (match := _ENTRY.fullmatch(part.strip()))]
    if len(matches) < len(parts) or COMMENT.match(line) or line.startswith("Total:"):
        return []
    return [(re.sub(r"^h\((.*)\)$", r"\1", match[1].strip()).strip("\"'"), match[2]) for match in matches]


def _is_listed(source: Source) -> bool:
    """Notes such as `Year: 2026` above a table, or names such as `a:1` in it, do not make it a list."""
    lines = first_lines(source.text())
    delimited = sum(bool(_LAST_CELL.search(line)) and ": " not in line for line in lines)
    unmarked = sum(line[-1].isdigit() and not re.search("[:=→>]", line) for line in lines)
    return delimited < 2 and sum(bool(_entries(line)) for line in lines) > unmarked


def _read_list(source: Source) -> HeuristicTable:
    lines = enumerate(source.text().split("\n"), 1)
    numbers, nodes, cells = zip(*((number, *entry) for number, line in lines for entry in _entries(line)), strict=True)
    leave_out_all_but(source, set(numbers))

    def complain(index: int, fault: str) -> InputError:
        return source.error(fault, numbers[index])

    return _by_node(source, nodes, parse_numbers(cells, ",", source.decimal, "h", complain).tolist(), complain)


def _read_json(source: Source) -> HeuristicTable:
    document = source.json()
    if isinstance(document, dict) and isinstance(document.get("h"), dict):
        leave_out_names(source, "key", [key for key in document if key != "h"])
        document = document["h"]
    if not isinstance(document, dict) or not document or any(type(h) not in (int, float) for h in document.values()):
        raise source.error('expected a number for each node, as in {"P": 4, "Q": 3}')
    return HeuristicTable(source.name, document)


def read_heuristic_table(source: Source) -> HeuristicTable:
    source = replace(source, account=Account())
    has_columns = source.suffix == ".xlsx" or names_columns(source, "node", "h")
    if not has_columns and source.suffix == ".json":
        table = _read_json(source)
    elif not has_columns and _is_listed(source):
        table = _read_list(source)
    else:
        with read_sheet(source, role="h") as sheet:
            table = _read_sheet(sheet)
    return replace(table, left_out=left_out_of(source))


def refuse_settings_for_h(settings: Mapping[str, object], table: HeuristicTable | None) -> None:
    """Those that the run's table of h, if it has one, cannot have been meant by."""
    given = Source("", b"").read_as({name: settings.get(name) for name in ("column", "sheet")})
    if table is None and names_columns(given, "node", "h"):
        raise InputError("--column node= and --column h= are for a table of h, and none is given; name it with -H")
    if any(one.startswith("h=") for one in given.sheet) and not (table and table.name.lower().endswith(".xlsx")):
        raise InputError("--sheet h= is for a table of h in a workbook, and none is given; name it with -H")
