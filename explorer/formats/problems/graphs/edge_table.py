"""A graph as a table with a row for each edge."""

from collections import defaultdict
from itertools import count, dropwhile
from typing import Any

import numpy as np

from explorer.errors import shorten
from explorer.formats.problems.attributes.directions import Convention, orient
from explorer.formats.problems.attributes.node_names import renumbered, respellings
from explorer.formats.problems.attributes.weights import UNIT, choose_weight, undressed
from explorer.formats.problems.graphs.matrix import Matrix
from explorer.formats.text.numbers import parse_numbers
from explorer.formats.text.sheet import Row, Sheet, is_comment, is_title
from explorer.formats.text.source import Source
from explorer.formats.text.tables import Table, folded, is_number
from explorer.problems.graphs.network import Network

_SOURCE = ("source", "from", "src", "origin", "start", "tail", "u", "node1", "fromnode", "sourcenode", "startnode")
_TARGET = ("target", "to", "dst", "destination", "dest", "end", "head", "v", "node2", "tonode", "targetnode", "endnode")
_ENDS = {"source": _SOURCE, "target": _TARGET}
_PLACES = ("", "city", "town", "station", "place", "location", "airport", "stop", "state", "vertex", "node", "point")


def _phrases(leading: str, trailing: str) -> list[str]:
    """Folded headings such as `From City`, `FromNodeId` and `City 1`."""
    before = [word + place + kind for word in leading.split() for place in _PLACES for kind in ("", "id", "name")]
    return before + [place + word for place in _PLACES[1:] for word in trailing.split()]


_LOOSELY = {
    "source": [*_phrases("from source origin start src departure", "1 a from"), "von", "de", "van", "origen", "départ"],
    "target": [
        *_phrases("to target destination end dst dest arrival", "2 b to"),
        *("nach", "ziel", "à", "vers", "naar", "destino", "arrivée"),
    ],
}


def heads_edges(matrix: Matrix) -> bool:
    """Is its top row the header of a table of edges? `Start` and `End` may be nodes too, and then have rows."""
    headings = {*map(folded, matrix.top_row)} - {*map(folded, matrix.row_names or ())}
    return all(headings & {*usual, *_LOOSELY[end]} for end, usual in _ENDS.items())


def _ends(source: Source, table: Table) -> tuple[list[str], Any, Any, dict[str, str]]:
    """The nodes, each edge's source and target among them, and the spellings that were merged."""
    numbered: dict[str, int] = defaultdict(count().__next__)
    columns = (map(numbered.__getitem__, table.cells(end)) for end in _ENDS)
    ends = np.array([np.fromiter(column, np.int32, len(table.rows)) for column in columns])
    names = list(numbered)
    if "" in names:
        row, end = np.argwhere(names.index("") == ends.T)[0].tolist()
        raise table.error(row, f"the {list(_ENDS)[end]} is missing")
    if merged := respellings(source, names):
        names, numbers = renumbered(names, merged)
        ends = numbers[ends]
    return names, ends[0], ends[1], merged


def _is_bare_pairs(sheet: Sheet, rows: list[Row]) -> bool:
    """Is it two columns of nodes, with no header? Then a name in its first row comes again, or is a number."""
    source = sheet.source
    if any(len(row.cells) != 2 for row in rows):
        return False
    (line, top), later = rows[0], {cell for row in rows[1:] for cell in row.cells}
    if all(map(str.isdecimal, top)) and source.layout is None:
        count = np.count_nonzero(sheet.filled[sheet.index(rows[0]) + 1 :])
        if top[1] == str(count) and all(cell.isdecimal() and float(cell) <= float(top[0]) for cell in later):
            doubt = "this could be an edge, or count the nodes and edges; if it counts them, put # before it, or else"
            raise source.ask(doubt, "layout", {"edges": "it is an edge"}, line)
    return source.layout == "edges" or not later.isdisjoint(top) or all(map(is_number, top))


def _plain_start(sheet: Sheet) -> Row | None:
    """The line of the first edge and the names of the columns, should the table have no header."""
    rows = [row for row in sheet.head if not is_comment(row.cells)]
    if not (rows := list(dropwhile(lambda row: is_title(row.cells), rows))):
        return None
    if len(rows[0].cells) == 3 and is_number(rows[0].cells[2]):
        return Row(rows[0].line, [*_ENDS, "cost"])
    return Row(rows[0].line, list(_ENDS)) if _is_bare_pairs(sheet, rows) else None


def read_edges(sheet: Sheet) -> Network:
    source, sure = sheet.source, [("source", "target"), ("from", "to")]
    table = Table(sheet, _ENDS, plain=_plain_start(sheet), sure=sure, loosely=_LOOSELY, keys=list(_ENDS))
    names, sources, targets, merged = _ends(source, table)
    others = table.others()
    weight, costs = choose_weight(source, others), np.ones(len(sources))
    if weight is not None:
        table.use([weight])
        cells = undressed(others[weight]) if source.weight else others[weight]
        costs = parse_numbers(cells, sheet.separator, source.decimal, "cost", table.error)
    if (bad := np.flatnonzero((costs < 0) | np.isinf(costs))).size:
        edge = f"{shorten(names[sources[bad[0]]])} → {shorten(names[targets[bad[0]]])}"
        fault = "negative" if costs[bad[0]] < 0 else "infinite"
        raise table.error(int(bad[0]), f"the edge {edge} has the {fault} cost {costs[bad[0]]:g}")
    network = Network(source.name, names, sources, targets, costs, cost_name=weight or UNIT, aliases=merged)
    table.use(orient(source, network, others, table.error, source.undirected, Convention()))
    return network
