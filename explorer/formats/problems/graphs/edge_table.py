"""A graph as a table with a row for each edge."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count, dropwhile, pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from explorer.errors import shorten
from explorer.formats.problems.attributes.absent_edges import (
    Costs,
    ask_if_no_edge,
    costs_or_nan,
    drop_absent,
    lay_both_ways,
    reverse_pair,
)
from explorer.formats.problems.attributes.directions import Convention, orient
from explorer.formats.problems.attributes.node_names import renumbered, respellings
from explorer.formats.problems.attributes.weights import UNIT, Fields, choose_weight, undressed
from explorer.formats.problems.graphs.matrix import Matrix
from explorer.formats.text.ambiguity import AmbiguityError
from explorer.formats.text.numbers import is_number
from explorer.formats.text.sheet import Row, Sheet, is_comment, is_title
from explorer.formats.text.source import Source
from explorer.formats.text.tables import Table, refuse_settings
from explorer.problems.graphs.network import Network

_SOURCE = ("source", "from", "src", "origin", "start", "tail", "u", "node1", "fromnode", "sourcenode", "startnode")
_TARGET = ("target", "to", "dst", "destination", "dest", "end", "head", "v", "node2", "tonode", "targetnode", "endnode")
_ENDS = {"source": _SOURCE, "target": _TARGET}
_COUNT = re.compile(r"[0-9]{1,12}")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+")
_MOST_PARTS = 10  # a table with more gaps is grouped or double-spaced, and is not several tables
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
    return all(matrix.headings & {*usual, *_LOOSELY[end]} for end, usual in _ENDS.items())


def _ends(source: Source, table: Table) -> tuple[list[str], NDArray[np.int32], dict[str, str]]:
    """The nodes, the edges' sources and their targets among them, and the spellings that were merged."""
    numbered: dict[str, int] = defaultdict(count().__next__)
    columns = (map(numbered.__getitem__, table.cells(end)) for end in _ENDS)
    ends = np.array([list(column) for column in columns], np.int32)
    names = list(numbered)
    if "" in names:
        row, end = np.argwhere(names.index("") == ends.T)[0].tolist()
        raise table.error(row, f"the {list(_ENDS)[end]} is missing")
    if merged := respellings(source, names):
        names, numbers = renumbered(names, merged)
        ends = numbers[ends]
    return names, ends, merged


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


def _counts(rows: list[Row]) -> list[Row]:
    """The first rows, if they are shorter than the next and hold one or two whole numbers in all."""
    filled = [Row(line, list(filter(None, cells))) for line, cells in rows[:3]]
    width = max((len(cells) for _, cells in filled), default=0)
    short = list(takewhile(lambda row: len(row.cells) < width and all(map(_COUNT.fullmatch, row.cells)), filled))
    return short if sum(len(cells) for _, cells in short) <= 2 else []


def _plain_start(sheet: Sheet, rows: list[Row], is_counted: bool) -> Row | None:
    """The line of the first edge and the names of the columns, should the table have no header."""
    if not rows:
        return None
    line, cells = rows[0]
    if len(cells) >= 3 and is_number(cells[2]) and not any(cells[3:]):
        return Row(line, [*_ENDS, "cost"])
    return Row(line, list(_ENDS)) if (is_counted and len(cells) == 2) or _is_bare_pairs(sheet, rows) else None


def _require_counts_fit(table: Table, counts: list[Row], nodes: int) -> None:
    """The nodes come first. Some may have no edge, and so be in no row."""
    said, edges = [int(cell) for _, cells in counts for cell in cells], len(table.rows)
    counts_nodes_first = said[0] >= nodes and said[1:] in ([], [edges])
    if not (counts_nodes_first or said == [edges]):
        fault = f"this is no edge, and does not count the {nodes:,} nodes and {edges:,} edges that follow"
        raise table.source.error(fault, counts[0].line)
    table.sheet.use(counts)
    table.source.account.read_as.append(f"it begins with {'the counts of nodes and edges' if said[1:] else 'a count'}")


def _row_of_nodes(table: Table, names: list[str], ends: NDArray[np.int32]) -> int | None:
    """A row that seems to give a node its place or its h, which would otherwise be taken for a neighbour."""
    sources, targets = ends
    if not table.has_header and not is_number(names[0]):
        dead_ends = np.flatnonzero(np.bincount(sources, minlength=len(names)) == 0).tolist()
        if fractions := [node for node in dead_ends if _FRACTION.fullmatch(names[node])]:
            return int(np.argmax(targets == fractions[0]))
    cuts = [0, *(np.flatnonzero(np.diff(table.rows) > 1) + 1).tolist(), len(sources)]  # at comments and blank rows
    for start, stop in pairwise(cuts if 2 < len(cuts) <= _MOST_PARTS else ()):
        listed, values = sources[start:stop], targets[start:stop]
        if np.bincount(listed).max() == 1 and all(is_number(names[value]) for value in values):
            elsewhere = np.unique(np.delete(ends, slice(start, stop), axis=1))
            if not any(is_number(names[node]) for node in elsewhere) or np.isin(elsewhere, listed).all():
                return start
    return None


def _costs(table: Table, fields: Fields, names: Sequence[str]) -> Costs:
    """A row for each of these columns. It has NaN where there is no edge."""
    source, height = table.source, len(table.rows)
    table.use(names)
    columns = [undressed(fields[name]) if source.weight else fields[name] for name in names]
    cells = columns[0] if len(columns) == 1 else list(chain.from_iterable(columns))
    costs = costs_or_nan(source, cells, table.sheet.separator, lambda at, fault: table.error(at % height, fault))
    return costs.reshape(-1, height)


def _price(table: Table, network: Network, costs: Costs) -> None:
    if (bad := np.flatnonzero((costs < 0) | np.isinf(costs))).size:
        row, cost = int(bad[0]), costs[bad[0]]
        edge = " → ".join(shorten(network.names[end[row]]) for end in (network.sources, network.targets))
        fault = f"the edge {edge} has the {'negative' if cost < 0 else 'infinite'} cost {cost:g}"
        raise ask_if_no_edge(table.error(row, fault), cost)
    network.costs = costs


def _edge_table(sheet: Sheet) -> tuple[Table, list[Row]]:
    """With the rows of counts above it, if it has those in place of a header."""
    rows = list(dropwhile(lambda row: is_title(row.cells), (row for row in sheet.head if not is_comment(row.cells))))
    counts, sure = _counts(rows), [("source", "target"), ("from", "to")]
    plain = _plain_start(sheet, rows[len(counts) :], bool(counts))
    table = Table(sheet, _ENDS, plain=plain, sure=sure, loosely=_LOOSELY, keys=list(_ENDS))
    return table, [] if table.has_header else counts


def read_edges(sheet: Sheet) -> Network:
    source = sheet.source
    refuse_settings(source, "a table of edges", "names")
    table, counts = _edge_table(sheet)
    names, ends, merged = _ends(source, table)
    if counts:
        _require_counts_fit(table, counts, len(names))
    if source.layout is None and (row := _row_of_nodes(table, names, ends)) is not None:
        doubt = "this could be an edge, or a node with its place or its h; remove any such rows, or else"
        raise AmbiguityError(str(table.error(row, doubt)), "layout", {"edges": "every row is an edge"})
    fields = table.others()
    weight = choose_weight(source, fields)
    network = Network(
        source.name, names, ends[0], ends[1], np.ones(len(table.rows)), cost_name=weight or UNIT, aliases=merged
    )
    pair = reverse_pair(source, fields, weight)
    if weight is not None and weight not in (pair or ()):
        _price(table, network, _costs(table, fields, [weight])[0])
    elif source.no_edge and pair is None:  # --weight 1 ignores the costs, but not the marks among them
        if (marked := choose_weight(replace(source, weight=None), fields)) is None:
            raise source.error("it has no column of costs, so --no-edge matches nothing")
        network.costs[np.isnan(_costs(table, fields, [marked])[0])] = np.nan
    if pair:
        lay_both_ways(source, network, pair, _costs(table, fields, pair), source.undirected)
    else:
        table.use(orient(source, network, fields, table.error, source.undirected, Convention()))
    drop_absent(source, network)
    return network
