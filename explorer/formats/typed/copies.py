"""Small problems written back as a person would type or paint them, unless that would change them."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from math import isfinite, isnan
from typing import NamedTuple

import numpy as np

from explorer.errors import InputError
from explorer.formats.typed.node_table import headings_of
from explorer.formats.typed.reading import Typed, from_typed
from explorer.jit.values import Floats
from explorer.problems.and_or.graph import AndOrGraph
from explorer.problems.and_or.network import Alternative
from explorer.problems.games.explicit_tree import ExplicitTree
from explorer.problems.graphs.graph import Graph
from explorer.problems.graphs.network import Network
from explorer.problems.grids.grid import Grid
from explorer.problems.grids.grid_map import LAND, WALL
from explorer.problems.instance import HeuristicTable, Instance, unpack_arrays

MOST_ITEMS = 2000
"""Arcs or nodes of a graph, links of an AND/OR graph, or nodes of a game tree."""
MOST_LEVELS = 100
LONGEST_SIDE = 64
PAINTED_COSTS = range(1, 10)
_READINGS: tuple[dict[str, str], ...] = ({}, {"layout": "edges", "lookalikes": "keep"})


class Copy(NamedTuple):
    typed: Typed
    settings: Mapping[str, object]
    """Those with which it must be read."""


def _no_copy(instance: Instance, reason: str) -> InputError:
    return InputError(f"{instance.name} cannot be edited here: {reason}")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _plain(number: float) -> float | int | str:
    """JSON has no infinity, so it is written as the readers take it."""
    return str(number) if not isfinite(number) else int(number) if number.is_integer() else number


def _table(*rows: Iterable[object]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue().rstrip("\n")


def _arcs(graph: Graph) -> list[tuple[str, str, float]]:
    network = graph.network
    columns = network.sources.tolist(), network.targets.tolist(), network.costs.tolist()
    return [(network.names[tail], network.names[head], cost) for tail, head, cost in zip(*columns, strict=True)]


def _without_reverses(arcs: Sequence[tuple[str, str, float]]) -> list[tuple[str, str, float]]:
    """The edges of a graph that was read as undirected, in which each arc but a loop is followed by its reverse."""
    edges, rest = [], iter(arcs)
    for tail, head, cost in rest:
        edges.append((tail, head, cost))
        if tail != head:
            next(rest, None)
    return edges


def _is_same(copy: Instance, graph: Graph, h: Floats | None) -> bool:
    if not isinstance(copy, Graph) or copy.network.names != graph.network.names or _arcs(copy) != _arcs(graph):
        return False
    same_h = _estimate_rows(copy.network, copy.network.h) == _estimate_rows(graph.network, h)
    return same_h and _node_rows(copy.network) == _node_rows(graph.network)


def _estimate_rows(network: Network, h: Floats | None) -> list[tuple[str, object]]:
    by_node = () if h is None else zip(network.names, map(float, h), strict=True)
    return [(node, _plain(value)) for node, value in by_node if not isnan(value)]


def _node_rows(network: Network) -> list[tuple[object, ...]]:
    positions = np.full((len(network.names), 2), np.nan) if network.positions is None else network.positions
    places = (("", "") if isnan(x + y) else (_plain(x), _plain(y)) for x, y in positions.tolist())
    return [("node", *headings_of(network)), *((name, *at) for name, at in zip(network.names, places, strict=True))]


def _graph(graph: Graph, table: HeuristicTable | None) -> Copy:
    """The plainest tables that read back as this graph. Its h is the graph's own, unless `table` is given."""
    network = graph.network
    if max(len(network.costs), len(network.names)) > MOST_ITEMS:
        raise _no_copy(graph, f"it has more than {MOST_ITEMS:,} arcs or nodes")
    if not len(network.costs):
        raise _no_copy(graph, "it has no edges")
    h = graph.estimates_in(table) if table else network.h
    rows = _estimate_rows(network, h)
    estimates = _table(("node", "h"), *rows) if rows else ""
    for reading, undirected, nodes in product(_READINGS, (True, False), ("", _table(*_node_rows(network)))):
        listed = _without_reverses(_arcs(graph)) if undirected else _arcs(graph)
        edges = _table(("source", "target", "cost"), *((tail, head, _plain(cost)) for tail, head, cost in listed))
        typed, settings = Typed("graph", edges, estimates, nodes), {"undirected": undirected or None, **reading}
        with suppress(InputError):
            if _is_same(from_typed(typed, settings, any_start=True), graph, h):
                return Copy(typed, settings)
    raise _no_copy(graph, "a table would not keep the names of its nodes as they are")


def _grid(grid: Grid) -> str:
    terrain, weights = grid.grid.terrain, grid.grid.weights
    if max(terrain.shape) > LONGEST_SIDE:
        raise _no_copy(grid, f"it is more than {LONGEST_SIDE} cells wide or high")
    costs = np.ones(terrain.shape) if weights is None else weights
    used = set(costs[terrain == LAND].tolist())
    if not np.isin(terrain, (WALL, LAND)).all() or not used <= set(PAINTED_COSTS):
        raise _no_copy(grid, "the painter has only walls, and cells with whole costs from 1 to 9")
    if len(used) == 1 and used != {1}:
        raise _no_copy(grid, "all its open cells have one cost, which in a painting counts as 1")
    return "\n".join(map("".join, np.where(terrain == WALL, "#", costs.astype(int).astype(str))))


def _tree(tree: ExplicitTree) -> str:
    if len(tree.children) > MOST_ITEMS or len(tree.levels) > MOST_LEVELS:
        raise _no_copy(tree, f"it has more than {MOST_ITEMS:,} nodes, or {MOST_LEVELS} levels or more")
    arrays = unpack_arrays(tree.content().content)
    names = json.loads(bytes(arrays["names"])) if "names" in arrays else None
    chances = arrays.get("chances")

    def written(node: int) -> object:
        children = range(tree.first_child[node], tree.first_child[node] + tree.children[node])
        if not children:
            return _plain(float(tree.values[node]))
        if chances is not None and not isnan(chances[children[0]]):
            return {"chance": [[float(chances[child]), written(child)] for child in children]}
        if names and names[children[0]]:
            return {names[child]: written(child) for child in children}
        return [written(child) for child in children]

    root = written(0)
    if tree.min_first:
        return _json({"first": "min", "tree": root})
    return _json(root if isinstance(root, list) else {"tree": root})


def _and_or(graph: AndOrGraph) -> str:
    """With a line for each node. The start and the goals are settings."""
    network = graph.network
    if len(network.links.child) > MOST_ITEMS:
        raise _no_copy(graph, f"it has more than {MOST_ITEMS:,} links")

    def written(one: Alternative) -> object:
        return one.to if one.cost == len(one.to) else {"to": one.to, "cost": _plain(float(one.cost))}

    lines = [f"  {_json(node)}: {_json(list(map(written, own)))}" for node, own in network.alternatives.items()]
    h = {node: _plain(float(value)) for node, value in network.h.items()}
    return '{"and-or": {\n' + ",\n".join(lines) + f'\n}}, "h": {_json(h)}}}'


def typed_copy(instance: Instance, table: HeuristicTable | None = None) -> Copy:
    """All but its start, its goals and its rules for moves. Raises `InputError` to say why there is none."""
    if isinstance(instance, Graph):
        return _graph(instance, table)
    if isinstance(instance, Grid):
        return Copy(Typed("grid", _grid(instance)), {})
    if isinstance(instance, ExplicitTree):
        return Copy(Typed("tree", _tree(instance)), {})
    if isinstance(instance, AndOrGraph):
        return Copy(Typed("and-or", _and_or(instance)), {})
    raise _no_copy(instance, "it is no graph, grid or game tree")
