"""A graph's nodes as a table of their own: their order, their positions, and those that have no edge."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.errors import shorten
from explorer.formats.problems.maps.geojson import place_names
from explorer.formats.text.numbers import parse_numbers
from explorer.formats.text.sheet import Row, read_sheet
from explorer.formats.text.source import Source
from explorer.formats.text.tables import Table
from explorer.problems.graphs.network import Network

PLANE, DEGREES, MILLIONTHS = ("x", "y"), ("lon", "lat"), ("lon_e6", "lat_e6")
"""The headings of the positions say what they are."""
_AXES = {
    "across": ("x", "lon", "longitude", "lone6"),
    "up": ("y", "lat", "latitude", "late6"),
}


class _Nodes(NamedTuple):
    names: Sequence[str]
    positions: NDArray[np.float64]
    """NaN where none is given."""
    heading: str
    """Of the first coordinate."""


def headings_of(network: Network) -> tuple[str, str]:
    return MILLIONTHS if network.per_degree != 1 else DEGREES if network.in_degrees or network.on_earth else PLANE


def _positions(table: Table) -> NDArray[np.float64]:
    positions = np.full((len(table.rows), 2), np.nan)
    axes = [table.cells(axis) if table.has(axis) else [""] * len(table.rows) for axis in _AXES]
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


def _read(source: Source) -> _Nodes:
    with read_sheet(source) as sheet:
        first = sheet.head[0]
        plain = Row(first.line, ["node", *PLANE][: len(first.cells)])
        table = Table(sheet, {"node": ("node", "name")}, optional=_AXES, plain=plain, keys=["node"])
        names, seen = table.cells("node"), set[str]()
        for row, name in enumerate(names):
            if not name or name in seen:
                raise table.error(row, f'"{shorten(name)}" is listed twice' if name else "the node is missing")
            seen.add(name)
        heading = table.headings[table.index("across")].lower() if table.has("across") else PLANE[0]
        return _Nodes(names, _positions(table), heading)


def with_nodes(network: Network, source: Source) -> Network:
    """The table's nodes come first, in its order. Any others follow, with no position."""
    listed = _read(source)
    names = list(dict.fromkeys([*listed.names, *network.names]))
    numbers = {name: number for number, name in enumerate(names)}
    renumbered = np.array([numbers[name] for name in network.names])
    network = replace(network, names=names, sources=renumbered[network.sources], targets=renumbered[network.targets])
    if np.isnan(listed.positions).all():
        return network
    positions = np.pad(listed.positions, ((0, len(names) - len(listed.names)), (0, 0)), constant_values=np.nan)
    if listed.heading == PLANE[0]:
        return replace(network, positions=positions)
    if listed.heading.endswith("6"):
        return replace(network, positions=positions, per_degree=1e6)
    are_named_by_place = bool((abs(positions) <= (360, 90)).all()) and names == place_names(positions)
    return replace(network, positions=positions, on_earth=are_named_by_place, in_degrees=not are_named_by_place)
