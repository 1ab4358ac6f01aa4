"""A graph's nodes as a table of their own: their order, their positions, and those that have no edge."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.errors import shorten
from explorer.formats.problems.attributes.node_names import respellings
from explorer.formats.problems.graphs.heuristic_table import NODE_HEADINGS, PLACE_HEADINGS
from explorer.formats.problems.maps.geojson import place_names
from explorer.formats.text.numbers import is_number, parse_numbers
from explorer.formats.text.sheet import Row, read_sheet
from explorer.formats.text.source import Source
from explorer.formats.text.tables import Table, folded
from explorer.problems.graphs.network import Network

PLANE, DEGREES, MILLIONTHS = ("x", "y"), ("lon", "lat"), ("lon_e6", "lat_e6")
"""The headings of the positions say what they are."""
_UNITS = {"x": PLANE, "lon": DEGREES, "lng": DEGREES, "long": DEGREES, "longitude": DEGREES, "lone6": MILLIONTHS}
"""By the folded heading of the first coordinate."""
_AXES = {"x": tuple(_UNITS), "y": ("y", "lat", "latitude", "late6")}


class _Nodes(NamedTuple):
    names: Sequence[str]
    positions: NDArray[np.float64]
    """NaN where none is given."""
    units: tuple[str, str]


def headings_of(network: Network) -> tuple[str, str]:
    return MILLIONTHS if network.per_degree != 1 else DEGREES if network.in_degrees or network.on_earth else PLANE


def _positions(table: Table) -> NDArray[np.float64]:
    positions = np.full((len(table.rows), 2), np.nan)
    if not any(map(table.has, _AXES)) and not table.others():
        return positions
    if not all(map(table.has, _AXES)):
        found = shorten(",".join(table.headings))
        raise table.source.error(f'expected the columns node,x,y or node,lon,lat, but found "{found}"')
    axes = [table.cells(axis) for axis in _AXES]
    placed = [row for row, pair in enumerate(zip(*axes, strict=True)) if any(pair)]
    positions[placed] = parse_numbers(
        [cells[row] for row in placed for cells in axes],
        table.sheet.separator,
        table.source.decimal,
        "coordinate",
        lambda at, fault: table.error(placed[at // 2], fault),
    ).reshape(-1, 2)
    if (far := np.flatnonzero((abs(positions) > 1e100).any(axis=1))).size:
        raise table.error(int(far[0]), "a coordinate is too large")
    return positions


def _names(table: Table, in_edges: Sequence[str]) -> list[str]:
    """A name that no edge has may be another spelling of one that the table lacks."""
    names = table.cells("node")
    listed, known = set(names), set(in_edges)
    lacking = dict.fromkeys(name for name in in_edges if name not in listed)
    strays = [name for name in dict.fromkeys(names) if name not in known]
    spelling = respellings(table.source, [*lacking, *strays], lacking, any_case=True)
    names, seen = [spelling.get(name, name) for name in names], set[str]()
    for row, name in enumerate(names):
        if not name or name in seen:
            raise table.error(row, f'"{shorten(name)}" is listed twice' if name else "the node is missing")
        seen.add(name)
    return names


def _units(table: Table) -> tuple[str, str]:
    """A row of units has joined the header, as in `x (m)`, and does not change what a heading means."""
    heading = table.headings[table.index("x")] if table.has("x") else ""
    return _UNITS.get(folded(heading.partition("(")[0]), PLANE)


def _read(source: Source, in_edges: Sequence[str]) -> _Nodes:
    with read_sheet(source) as sheet:
        first = sheet.head[0]
        is_header = any(first.cells[1:]) and not any(map(is_number, first.cells[1:]))
        table = Table(
            sheet,
            {"node": NODE_HEADINGS},
            plain=None if is_header else Row(first.line, ["node", *PLANE][: len(first.cells)]),
            optional=_AXES,
            sure=[["node"], ["name"]],
            loosely={"node": PLACE_HEADINGS},
            keys=["node"],
        )
        return _Nodes(_names(table, in_edges), _positions(table), _units(table))


def with_nodes(network: Network, source: Source) -> Network:
    """The table's nodes come first, in its order. Any others follow, with no position."""
    listed = _read(source, network.names)
    names = list(dict.fromkeys([*listed.names, *network.names]))
    numbers = {name: number for number, name in enumerate(names)}
    renumbered = np.array([numbers[name] for name in network.names])
    network = replace(network, names=names, sources=renumbered[network.sources], targets=renumbered[network.targets])
    if np.isnan(listed.positions).all():
        return network
    positions = np.pad(listed.positions, ((0, len(names) - len(listed.names)), (0, 0)), constant_values=np.nan)
    if listed.units == PLANE:
        return replace(network, positions=positions)
    if listed.units == MILLIONTHS:
        return replace(network, positions=positions, per_degree=1e6)
    are_named_by_place = bool((abs(positions) <= (360, 90)).all()) and names == place_names(positions)
    return replace(network, positions=positions, on_earth=are_named_by_place, in_degrees=not are_named_by_place)
