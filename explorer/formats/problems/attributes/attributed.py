"""Builds a network from nodes and edges that carry attributes, as those of JSON, GraphML, DOT and networkx do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np

from explorer.errors import InputError, shorten
from explorer.formats.problems.attributes.absent_edges import (
    Costs,
    drop_absent,
    lay_both_ways,
    marked_absent,
    reverse_pair,
)
from explorer.formats.problems.attributes.directions import Convention, orient
from explorer.formats.problems.attributes.node_names import names_and_aliases, renumbered, respellings
from explorer.formats.problems.attributes.weights import UNIT, Fields, choose_weight, undressed
from explorer.formats.text.left_out import leave_out_names
from explorer.formats.text.source import Source
from explorer.problems.account import Account
from explorer.problems.graphs.network import Network
from explorer.problems.state_names import Names

_OF_NODES = ("id", "name", "label", "h", "pos", "position", "x", "y", "lon", "lat")
"""The attributes of nodes that are read."""
_MOST_VALUES = 20_000_000  # that edges lack. Each attribute is read as a column, which has a place for every edge


class Edge(NamedTuple):
    source: str
    target: str
    attributes: Mapping[Any, Any]
    two_way: bool = False
    line: int | None = None


@dataclass
class AttributedGraph:
    """A graph as its file has it, with nodes by id. Nodes that only edges mention need not be among `nodes`."""

    nodes: Mapping[str, Mapping[Any, Any]]
    edges: list[Edge]
    convention: Convention = field(default_factory=lambda: Convention(stated=True, trusted=()))
    start: str | None = None
    goals: Sequence[str] = ()
    declared: Collection[str] | None = None
    """The nodes that the file lists in their own right, if not all of `nodes`."""
    ids_are_serial: bool = False
    """The ids are ones that a program made up, such as n0 and n1."""
    is_drawing: bool = False
    """The attributes are Graphviz's, where `weight` is 1 by default and `len` is for layout."""


def _number(value: Any) -> float:
    try:
        return nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return nan


def _position(attributes: Mapping[Any, Any]) -> tuple[float, float]:
    pair = attributes.get("pos", attributes.get("position"))
    if isinstance(pair, str):
        pair = pair.rstrip("!").split(",")
    if not isinstance(pair, list | tuple | np.ndarray) or len(pair) < 2:
        pair = attributes.get("x", attributes.get("lon")), attributes.get("y", attributes.get("lat"))
    x, y = _number(pair[0]), _number(pair[1])
    return (x, y) if abs(x) < inf and abs(y) < inf else (nan, nan)


def _fields(edges: list[Edge]) -> dict[str, list[Any]]:
    keys = dict.fromkeys(key for edge in edges for key in edge.attributes)
    if len(keys) * len(edges) > _MOST_VALUES + 20 * sum(len(edge.attributes) for edge in edges):
        raise InputError(f"the edges have {len(keys):,} different attributes, and most of them lack most of those")
    return {str(key): [edge.attributes.get(key) for edge in edges] for key in keys}


def _numbers(source: Source, graph: AttributedGraph, fields: Fields, name: str, least: float = 0) -> Costs:
    values = undressed(fields[name]) if source.weight else fields[name]
    if graph.is_drawing and name == "weight":
        values = [1 if value is None else value for value in values]
    costs = np.array(list(map(_number, values)))
    is_valid = (costs >= least) & (costs < inf)
    if source.no_edge:
        is_absent = marked_absent(source, ["null" if value is None else str(value) for value in values])
        costs[is_absent], is_valid[is_absent] = nan, True
    if (bad := np.flatnonzero(~is_valid)).size:
        edge, value = graph.edges[bad[0]], fields[name][bad[0]]
        has = f"has no {name}, though others do"
        if value is not None:
            has = f'has the {name} "{shorten(value)}"; a cost must be a finite number and not negative'
        raise source.error(f"the edge {shorten(edge.source)} → {shorten(edge.target)} {has}", edge.line)
    return costs


def _assemble(source: Source, graph: AttributedGraph, fields: Fields, weight: str | None) -> Network:
    """The nodes by id, with the edges as they are listed."""
    numbers = {node: number for number, node in enumerate(graph.nodes)}
    ends = np.array([numbers.setdefault(end, len(numbers)) for edge in graph.edges for end in edge[:2]], np.int32)
    merged = respellings(source, list(numbers), graph.nodes if graph.declared is None else graph.declared)
    ids, renumber = renumbered(list(numbers), merged)
    ends, costs = renumber[ends], np.ones(len(graph.edges))
    network = Network(source.name, ids, ends[::2], ends[1::2], costs, cost_name=weight or UNIT, aliases=merged)
    if weight is not None:
        network.costs = _numbers(source, graph, fields, weight)
    attributes = [graph.nodes.get(node, {}) for node in ids]
    if any("h" in given for given in attributes):
        network.h = np.array([_number(given.get("h")) for given in attributes])
    if not np.isnan(positions := np.array([_position(given) for given in attributes])).all():
        network.positions = positions
        network.in_degrees = np.array_equal(positions[:, 0], [_number(one.get("lon")) for one in attributes], True)
    return network


def build_network(source: Source, graph: AttributedGraph) -> Network:
    def complain(index: int, fault: str) -> InputError:
        edge = graph.edges[index]
        return source.error(f"on the edge {shorten(edge.source)} → {shorten(edge.target)}, {fault}", edge.line)

    fields = _fields(graph.edges)
    weight = choose_weight(source, fields, graph.is_drawing)
    pair = reverse_pair(source, fields, weight)
    if source.no_edge and (weight is None or pair):
        raise source.error("--no-edge needs one attribute that holds the costs")
    network = _assemble(source, graph, fields, None if weight in (pair or ()) else weight)
    nodes = {node: graph.nodes.get(node, {}) for node in network.names}
    names, aliases = names_and_aliases(source, nodes, graph.ids_are_serial)
    network.rename(names, aliases)
    try:
        "".join(network.names).encode()
    except UnicodeError:
        raise source.error("a node's name is not valid Unicode") from None

    def name_of(node: str, what: str) -> str:
        return network.names[network.number(names.get(node, node), what)]

    network.start = None if graph.start is None else name_of(graph.start, "start")
    network.goals = [name_of(goal, "goal") for goal in graph.goals]
    two_way = [edge.two_way for edge in graph.edges]
    if pair:
        network.cost_name, used = weight or UNIT, list(pair)
        lay_both_ways(
            source, network, pair, np.array([_numbers(source, graph, fields, one, -inf) for one in pair]), two_way
        )
    else:
        used = orient(source, network, fields, complain, two_way, graph.convention)
    drop_absent(source, network)
    leave_out_names(source, "edge attribute", [name for name in fields if name not in (weight, *used, "id", "key")])
    of_nodes = dict.fromkeys(chain.from_iterable(graph.nodes.values()))
    leave_out_names(source, "node attribute", [name for name in of_nodes if name not in (*_OF_NODES, source.names)])
    return network


def from_networkx(graph: Any, weight: str | None, undirected: bool, account: Account | None = None) -> Network:
    """Successors are in the graph's own order. Nodes keep their identity, so `1` and `"1"` stay apart."""
    name = Names()
    nodes = {name(node): attributes for node, attributes in graph.nodes(data=True)}
    edges = [
        Edge(name(node), name(neighbour), attributes)
        for node, neighbours in graph.adjacency()
        for neighbour, between in neighbours.items()
        for attributes in (between.values() if graph.is_multigraph() else [between])
    ]
    title = graph.name if isinstance(graph.name, str) and graph.name else "networkx graph"
    if not nodes:
        raise InputError(f"{title} has no nodes")
    source, fields = Source(title, b"", weight=weight, account=account or Account()), _fields(edges)
    network = _assemble(source, AttributedGraph(nodes, edges), fields, choose_weight(source, fields))
    leave_out_names(source, "edge attribute", [name for name in fields if name != network.cost_name])
    if undirected and graph.is_directed():
        network.add_reverse_arcs()
    network.originals, network.named_by_text = list(graph), all(type(node) is str for node in graph)
    return network
