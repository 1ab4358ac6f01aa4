"""Graphs in JSON: our own format, which is networkx's node-link format with a start, goals and some short forms."""

from collections import Counter
from typing import Any

from explorer.errors import shorten
from explorer.formats.problems.attributes.attributed import AttributedGraph, Edge, build_network
from explorer.formats.problems.attributes.directions import KINDS, Convention, means_both_ways
from explorer.formats.problems.graphs.neighbours import edges_of, holds_neighbours
from explorer.formats.text.left_out import leave_out_names
from explorer.formats.text.source import Source
from explorer.formats.text.tables import refuse_settings
from explorer.formats.traces.posthoc import is_posthoc
from explorer.problems.graphs.network import Network

_NOT_ATTRIBUTES = ("source", "target", "from", "to")
_HOLDERS = ("attributes", "attrs", "attr", "data", "properties", "props", "metadata", "position", "pos")
_PARTS = ("edges", "links", "nodes")
_NEIGHBOURS = ("edges", "links", "graph", "adjacency", "neighbors", "neighbours", "successors")
_FACTS = ("start", "goal", "directed", "undirected")
_READ = (*_PARTS, *_FACTS, "goals", "h", "positions", "multigraph", "about")
_SYNONYMS = {"heuristic": "h", "heuristics": "h", "bidirectional": "undirected"}


def _lowered(item: dict[str, Any]) -> dict[str, Any]:
    """Keys that would become one stay as they are."""
    lowered = {_SYNONYMS.get(key.lower(), key.lower()): value for key, value in item.items()}
    if len(lowered) == len(item):
        return lowered
    plain = {key: _SYNONYMS.get(key.lower(), key.lower()) for key in item}
    uses = Counter(plain.values())
    return {plain[key] if uses[plain[key]] == 1 else key: value for key, value in item.items()}


def _flattened(item: dict[str, Any]) -> dict[str, Any]:
    """Many tools keep attributes in an object such as `data`. Those in others get longer names, as `font.weight`."""
    item = _lowered(item)
    for name in [name for name, part in item.items() if isinstance(part, dict)]:
        prefix = "" if name in _HOLDERS else f"{name}."
        item = {prefix + key: value for key, value in _lowered(item.pop(name)).items()} | item
    return item


def _is_directed(source: Source, document: dict[str, Any]) -> bool:
    said = {key: document[key] for key in ("directed", "undirected") if key in document}
    if odd := [key for key, value in said.items() if not isinstance(value, bool)]:
        raise source.error(f'"{odd[0]}" must be true or false')
    if len(said) == 2 and said["directed"] == said["undirected"]:
        raise source.error('"directed" and "undirected" contradict each other')
    return bool(said.get("directed", not said.get("undirected", means_both_ways(document.get("type")))))


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source

    def name(self, value: Any, what: str) -> str:
        """A list is a name too: it is how networkx writes a tuple."""
        if (
            value is None
            or isinstance(value, dict)
            or (isinstance(value, list) and any(isinstance(v, list | dict) for v in value))
        ):
            raise self.source.error(f"{what} needs a name, but has {shorten(repr(value))}")
        return str(tuple(value)) if isinstance(value, list) else str(value)

    def nodes(self, given: Any) -> dict[str, dict[str, Any]]:
        if isinstance(given, dict):
            given = [{"id": name, **(v if isinstance(v, dict) else {"h": v})} for name, v in given.items()]
        if not isinstance(given, list):
            raise self.source.error('"nodes" must be a list or an object')
        nodes = {}
        for number, item in enumerate(given, 1):
            node = _flattened(item) if isinstance(item, dict) else {"id": item}
            name = self.name(node.get("id", node.get("name")), f"node {number}")
            if name in nodes:
                raise self.source.error(f'two nodes are named "{shorten(name)}"')
            nodes[name] = node
        return nodes

    def edge(self, item: Any, number: int, two_way: bool) -> Edge:
        if isinstance(item, list) and len(item) in (2, 3):
            item = dict(zip(("source", "target", "cost"), item, strict=False))
        if not isinstance(item, dict):
            raise self.source.error(f"edge {number} is {shorten(repr(item))}, not [source, target, cost] or an object")
        item = _flattened(item)
        source = self.name(item.get("source", item.get("from")), f"the source of edge {number}")
        target = self.name(item.get("target", item.get("to")), f"the target of edge {number}")
        return Edge(source, target, {k: v for k, v in item.items() if k not in _NOT_ATTRIBUTES}, two_way)


def _in_order(places: list[int]) -> bool:
    return places == sorted(places)


def _gives_positions(source: Source, document: dict[str, Any], names: list[str], edges: list[Edge]) -> bool:
    """Are the ends of edges positions in the list of nodes, as in d3 and networkx 1.x, or ids?"""
    positions, ends = list(map(str, range(len(names)))), {end for edge in edges for end in edge[:2]}
    if strays := ends.difference(positions):
        if source.links == "positions":
            raise source.error(f'"{shorten(min(strays))}" is no position in the list of {len(names):,} nodes')
        return False
    if source.links is not None:
        return source.links == "positions"
    if not isinstance(document.get("nodes"), list) or all(names[int(end)] == end for end in ends):
        return False
    if ends.isdisjoint(names):
        return True
    if "edges" in document:  # no program that writes positions uses this key
        return False
    if "multigraph" in document and ends.issubset(names):
        # networkx lists links in the order of their sources, whichever way it gives them.
        place = {name: position for position, name in enumerate(names)}
        sources = [edge.source for edge in edges]
        if _in_order([place[end] for end in sources]) and not _in_order(list(map(int, sources))):
            return False
    readings = {"ids": "as networkx 2 and later write them", "positions": "from 0, as in d3 and networkx 1"}
    raise source.ask("the ends of links could be the ids of nodes or their positions in the list", "links", readings)


def _split_off_neighbours(document: dict[str, Any]) -> tuple[dict[str, Any] | None, dict[str, Any]]:
    """The neighbours by node, if that is how it gives its edges, and what else it says."""
    lowered = _lowered(document)
    for key in _NEIGHBOURS:
        inner = lowered.get(key)
        if not isinstance(inner, dict) or not _lowered(inner).keys().isdisjoint(_PARTS):
            continue
        if holds_neighbours(inner) and (key in ("edges", "links") or lowered.keys().isdisjoint(("edges", "links"))):
            return inner, {name: part for name, part in lowered.items() if name != key}
    if not lowered.keys().isdisjoint((*_PARTS, "graph")):
        return None, lowered
    # A node may be called Start or H, but then it has neighbours.
    said = {key: part for key, part in document.items() if key.lower() in _FACTS and not isinstance(part, dict | list)}
    rest = {key: part for key, part in document.items() if key not in said}
    return (rest, _lowered(said)) if holds_neighbours(rest) else (None, lowered)


def _account_for_keys(source: Source, document: dict[str, Any], has_neighbours: bool) -> None:
    for one, other in (("edges", "links"), ("goals", "goal")):
        if one in document and document.get(other) and document[one] not in (document[other], [document[other]]):
            raise source.error(f'it has both "{one}" and "{other}", and they differ; keep one')
    if has_neighbours:
        refuse_settings(source, "each node's neighbours", "links")
    read = (*_READ, "type") if means_both_ways(document.get("type")) else _READ
    leave_out_names(source, "key", [key for key in document if key not in read])


def read_json_graph(source: Source, document: Any) -> Network:
    if is_posthoc(document) and not document.keys() & {"edges", "links"}:
        raise source.error("this is a trace, not a graph; to read it, use `import`")
    neighbours, document = _split_off_neighbours(document if isinstance(document, dict) else {})
    if isinstance(document.get("graph"), dict):
        document = _lowered(document.pop("graph")) | document
    _account_for_keys(source, document, has_neighbours=neighbours is not None)
    listed, directed = document.get("edges", document.get("links")), _is_directed(source, document)
    if neighbours is None and not isinstance(listed, list):
        raise source.error('expected a graph, with a list of "edges" or each node\'s neighbours, or a game tree')
    reader = _Reader(source)
    nodes = reader.nodes(document.get("nodes", []))
    two_way = source.undirected or not directed
    if neighbours is None:
        edges = [reader.edge(item, number, two_way) for number, item in enumerate(listed or (), 1)]
    else:
        nodes = {name: {} for name in neighbours} | nodes
        edges = edges_of(source, neighbours, lambda node: reader.name(node, "a neighbour"), two_way)
    declared = list(nodes)
    if neighbours is None and _gives_positions(source, document, declared, edges):
        edges = [edge._replace(source=declared[int(edge.source)], target=declared[int(edge.target)]) for edge in edges]
    known = {*nodes, *(end for edge in edges for end in edge[:2])}
    for key, attribute in (("h", "h"), ("positions", "pos")):
        if not isinstance(table := document.get(key, {}), dict):
            raise source.error(f'"{key}" must be an object, by node')
        for name, value in table.items():
            if name not in known:
                raise source.error(f'"{key}" names the unknown node "{shorten(name)}"')
            nodes.setdefault(name, {})[attribute] = value
    start, goals = document.get("start"), document.get("goals", document.get("goal", []))
    start = None if start is None else reader.name(start, "the start")
    goals = [reader.name(goal, "a goal") for goal in (goals if isinstance(goals, list) else [goals])]
    # In a street map that says whether it is directed, `oneway` may only describe the street.
    stated = not directed or not document.keys().isdisjoint(("directed", "undirected"))
    convention = Convention(stated, KINDS - ({"oneway"} if "directed" in document else set()))
    return build_network(source, AttributedGraph(nodes, edges, convention, start, goals, set(declared)))
