"""GeoJSON's lines as roads (RFC 7946). They meet where they share a point, and a road costs its length in metres."""

import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from operator import iadd
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from explorer.errors import InputError, shorten
from explorer.formats.problems.attributes.directions import Convention, is_about_direction, orient
from explorer.formats.text.left_out import leave_out_names, quoted
from explorer.formats.text.source import Source
from explorer.problems.graphs.earth import haversine
from explorer.problems.graphs.network import Network

MAX_POINTS = 10_000_000
_READ_AT_ONCE, _NAMED_AT_ONCE = 256, 8192  # lines and points; the work on so many stays in the processor's cache
_LINES = ("LineString", "MultiLineString")
_NO_LINES = ("Point", "MultiPoint", "Polygon", "MultiPolygon")
_TYPES = ("FeatureCollection", "Feature", "GeometryCollection", *_LINES, *_NO_LINES)
_MEMBERS = {"type", "features", "geometry", "geometries", "coordinates", "properties", "id", "bbox", "crs"}
_IN_DEGREES = re.compile(r"(CRS84h?|CRS83|\D(4326|4979|4258|4269))$", re.I)
_REPROJECT = "convert it with `ogr2ogr -t_srs EPSG:4326`"
_ONE_WAY_UNSAID = {"junction": "roundabout", "highway": "motorway"}
"""OpenStreetMap takes these to be one-way, unless `oneway` says otherwise."""
_WORDS = {"-1": "reverse", "alternating": "no"}
_LETTERS = {"B": "no", "F": "yes", "T": "reverse"}
"""As in Geofabrik's extracts, which also have the property `fclass`. Elsewhere F and T stand for false and true."""

Json = dict[str, Any]
Points = NDArray[np.float64]


def is_geojson(document: object) -> bool:
    return isinstance(document, dict) and document.get("type") in _TYPES


@dataclass
class _Lines:
    """Every line of a file, with the number and the properties of its feature, and a tally of what else there is."""

    source: Source
    points: list[list[Any]] = field(default_factory=list)
    features: list[int] = field(default_factory=list)
    properties: list[Json] = field(default_factory=list)
    others: Counter[str] = field(default_factory=Counter)
    members: set[str] = field(default_factory=set)

    def fault(self, feature: int, message: str) -> InputError:
        return self.source.error(f"feature {feature:,}: {message}")

    def complain(self, line: int, message: str) -> InputError:
        return self.fault(self.features[line], message)

    def _list(self, owner: Json, member: str, feature: int) -> list[Any]:
        if not isinstance(owner.get(member), list):
            raise self.fault(feature, f'a {owner["type"]} must have a list of "{member}"')
        return owner[member]

    def add(self, item: Any, feature: int, properties: Json) -> None:
        if not is_geojson(item):
            found = f'the type "{shorten(item.get("type"), 40)}"' if isinstance(item, dict) else shorten(item, 40)
            raise self.fault(feature, f"expected a Feature or a geometry such as LineString, and found {found}")
        self.members.update(item)
        if item.get("crs") and not _IN_DEGREES.search(system := _name_of(item["crs"])):
            raise self.source.error(f'it is in "{shorten(system)}", not in longitudes and latitudes; {_REPROJECT}')
        kind = item["type"]
        if kind == "FeatureCollection":
            for number, member in enumerate(self._list(item, "features", feature), 1):
                self.add(member, number, {})
        elif kind == "Feature":
            self._add_feature(item, feature)
        elif kind == "GeometryCollection":
            for member in self._list(item, "geometries", feature):
                self.add(member, feature, properties)
        elif kind in _LINES:
            listed = self._list(item, "coordinates", feature)
            self._add_lines([listed] if kind == "LineString" else listed, feature, properties)
        else:
            self.others[kind] += 1

    def _add_feature(self, item: Json, feature: int) -> None:
        if not isinstance(properties := item.get("properties") or {}, dict):
            raise self.fault(feature, 'its "properties" must be an object')
        if item.get("geometry") is None:
            self.others["empty feature"] += 1
        else:
            self.add(item["geometry"], feature, properties)

    def _add_lines(self, lines: list[Any], feature: int, properties: Json) -> None:
        for line in lines or [[]]:
            if line == []:
                self.others["empty line"] += 1
                continue
            if not isinstance(line, list) or len(line) < 2:
                raise self.fault(feature, "a line must be a list of two points or more")
            self.points.append(line)
            self.features.append(feature)
            self.properties.append(properties)


def _name_of(system: object) -> str:
    """GeoJSON of 2008 could name its coordinate system."""
    said = system.get("properties") if isinstance(system, dict) else None
    return str(said.get("name", f"EPSG:{said.get('code')}") if isinstance(said, dict) else system)


def _is_point(point: object) -> bool:
    is_listed = isinstance(point, list) and len(point) > 1 and all(type(number) in (int, float) for number in point)
    return is_listed and abs(point[0]) <= 360 and abs(point[1]) <= 90  # type: ignore[index]


def _bad_points(lines: _Lines) -> Iterator[InputError]:
    for line, points in enumerate(lines.points):
        for point in points:
            if not _is_point(point):
                advice = f"; if it is in metres or feet, {_REPROJECT}"
                yield lines.complain(line, f"{shorten(point, 60)} is not [longitude, latitude]{advice}")


def _pairs_in(lines: list[list[Any]]) -> tuple[Points, bool]:
    """The first two numbers of each point, and whether some point has more."""
    points = list(chain.from_iterable(lines))
    sizes = set(map(len, points))
    numbers: list[Any] = reduce(iadd, points if sizes == {2} else (point[:2] for point in points), [])
    pairs = np.frombuffer(array("d", numbers)).reshape(len(points), 2)
    could_be_truth = np.flatnonzero((pairs == 0) | (pairs == 1)).tolist()
    if not (abs(pairs) <= (360, 90)).all() or any(isinstance(numbers[at], bool) for at in could_be_truth):
        raise ValueError
    return pairs, max(sizes) > 2


def _coordinates(lines: _Lines) -> Points:
    """A row for each point of each line. One place has one form: 180° west is east, and no zero has a sign."""
    try:
        parts = [_pairs_in(lines.points[at : at + _READ_AT_ONCE]) for at in range(0, len(lines.points), _READ_AT_ONCE)]
    except (TypeError, KeyError, OverflowError, ValueError):
        raise next(_bad_points(lines)) from None
    if any(has_heights for _, has_heights in parts):
        lines.source.account.left_out.append("the points' heights")
    coordinates = np.concatenate([pairs for pairs, _ in parts]) + 0.0
    longitudes = coordinates[:, 0]
    longitudes[longitudes <= -180] += 360
    longitudes[longitudes > 180] -= 360
    return coordinates


def _distinct(coordinates: Points) -> tuple[Points, NDArray[np.intp]]:
    """The places in order, and each point's among them. Three sorts of plain numbers are quicker than one of pairs."""
    (lons, across), (lats, up) = (np.unique(axis, return_inverse=True) for axis in coordinates.T)
    crossings, nodes = np.unique(across * len(lats) + up, return_inverse=True)
    across, up = np.divmod(crossings, len(lats))
    return np.column_stack([lons[across], lats[up]]), nodes


def _one_way_marks(lines: _Lines, heading: str, keys: Collection[str]) -> tuple[list[object], list[str]]:
    """Each line's `oneway`, with OpenStreetMap's codes put into words, and the other properties that implied one."""
    marks, implying = [said.get(heading) for said in lines.properties], []
    words = _LETTERS if "B" in marks or "fclass" in keys else _WORDS
    marks = [words.get(str(mark), mark) for mark in marks]
    for key in (key for key in _ONE_WAY_UNSAID if key in keys):
        for line, said in enumerate(lines.properties):
            if said.get(key) == _ONE_WAY_UNSAID[key] and marks[line] in (None, ""):
                marks[line] = "yes"
                implying.append(key)
    return marks, implying


def _ways(source: Source, lines: _Lines) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each line, whether it may be followed as it is drawn, and whether against that."""
    keys = dict.fromkeys(chain.from_iterable(lines.properties))
    asked = [key for key in keys if is_about_direction(key) or key.casefold() == str(source.direction).casefold()]
    one_way = next((key for key in keys if key.casefold() == "oneway"), "oneway")
    fields = {key: [said.get(key) for said in lines.properties] for key in asked if key != one_way}
    marks, implying = _one_way_marks(lines, one_way, keys)
    if one_way in keys or implying:
        fields[one_way] = marks
    count = len(lines.points)  # each line stands as one edge, from an even node to the next
    edges = Network(source.name, [""] * 2 * count, np.arange(count) * 2, np.arange(count) * 2 + 1, np.zeros(count))
    heeded = orient(source, edges, fields, lines.complain, True, Convention(stated=True))
    if one_way in heeded:
        heeded = [key for key in (*heeded, *implying) if key in keys]
    if heeded:
        source.account.read_as.append(f"directions from {quoted('property', heeded, 'properties')}")
    leave_out_names(source, "property", [key for key in keys if key not in heeded], "properties")
    leaves = np.bincount(edges.sources, minlength=2 * count) > 0
    return leaves[::2], leaves[1::2]


def place_names(places: Points) -> list[str]:
    """Each as `lon,lat`, with the fewest digits that give it exactly. JSON's encoder is far quicker than `repr`."""
    names: list[str] = []
    for first in range(0, len(places), _NAMED_AT_ONCE):
        listed = msgspec.json.encode(places[first : first + _NAMED_AT_ONCE].ravel().tolist())
        text = np.frombuffer(listed, np.uint8)[1:-1].copy()
        text[np.flatnonzero(text == ord(","))[1::2]] = ord("\n")
        names += text.tobytes().decode().split("\n")
    return names


def _give_account(source: Source, lines: _Lines) -> None:
    source.account.read_as.append("lines meet where they share a point; a road costs its length in metres, on a sphere")
    source.account.left_out += [f"{count:,} {kind}{'' if count == 1 else 's'}" for kind, count in lines.others.items()]
    leave_out_names(source, "member", sorted(lines.members - _MEMBERS))


def from_geojson(source: Source, document: object) -> Network:
    lines = _Lines(source)
    lines.add(document, 1, {})
    if not lines.points:
        raise source.error("it has no LineString or MultiLineString, and so no roads")
    lengths = np.fromiter(map(len, lines.points), np.int64)
    if lengths.sum() > MAX_POINTS:
        raise source.error(f"its lines have {lengths.sum():,} points, past the limit of {MAX_POINTS:,}")
    _give_account(source, lines)
    coordinates = _coordinates(lines)
    places, nodes = _distinct(coordinates)
    line_of = np.arange(len(lengths)).repeat(lengths)
    firsts = np.flatnonzero((line_of[:-1] == line_of[1:]) & (nodes[:-1] != nodes[1:]))
    ends = np.column_stack([nodes[firsts], nodes[firsts + 1]])
    metres = haversine(coordinates[:-1], coordinates[1:])[firsts]
    is_open = np.column_stack(_ways(source, lines)).take(line_of[firsts], axis=0).ravel()
    arcs = ends.ravel()[is_open], ends[:, ::-1].ravel()[is_open], metres.repeat(2)[is_open]
    return Network(source.name, place_names(places), *arcs, positions=places, on_earth=True)


def read_geojson(source: Source) -> Network:
    return from_geojson(source, source.json())
