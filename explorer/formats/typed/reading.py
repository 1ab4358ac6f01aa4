"""Reads what was typed or painted. Its kind is known, and its errors name the box that holds the fault."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from explorer.errors import InputError
from explorer.formats.loader import as_table, from_format, load_heuristic
from explorer.formats.problems.and_or import is_and_or, read_and_or
from explorer.formats.problems.game_trees import is_game_tree, read_game_tree
from explorer.formats.problems.grids.legend import what_blocks
from explorer.formats.registry import FILES, Format
from explorer.formats.text.left_out import left_out_of, quoted
from explorer.formats.text.source import Source
from explorer.formats.typed.node_table import with_nodes
from explorer.problems.account import Account
from explorer.problems.and_or.network import AndOrNetwork
from explorer.problems.games.explicit_tree import ExplicitTree
from explorer.problems.graphs.graph import Graph
from explorer.problems.instance import HeuristicTable, Instance

TypedKind = Literal["graph", "grid", "tree", "and-or"]
NAMES = {"graph": "typed graph", "grid": "painted grid", "tree": "typed game tree", "and-or": "typed AND/OR graph"}
"""By kind, what a run calls such a problem."""


class Typed(NamedTuple):
    kind: TypedKind
    text: str
    """A graph's edges; a grid's rows, with # for a wall and a digit for a cost; or JSON."""
    estimates: str = ""
    """A graph's own h, as a table."""
    nodes: str = ""
    """A graph's nodes, as a table."""


def read_tree(source: Source) -> ExplicitTree:
    """In a file, an object of names is a graph. Here it can only be the root's children."""
    document = source.json()
    if is_and_or(document):
        raise source.error("this is an AND/OR graph, not a game tree")
    return read_game_tree(source.name, document if is_game_tree(document) else {"tree": document}, source)


def read_alternatives(source: Source) -> AndOrNetwork:
    if not is_and_or(document := source.json()):
        raise source.error('expected each node\'s alternatives under "and-or", as in {"and-or": {"A": [["B", "C"]]}}')
    return read_and_or(source, document)


_JSON = {
    "tree": Format("a game tree", "typed.reading:read_tree", ()),
    "and-or": Format("an AND/OR graph", "typed.reading:read_alternatives", ("start", "goal")),
}


def _source(name: str, text: str) -> Source:
    try:
        return Source(name, text.encode())
    except UnicodeError:
        raise InputError(f"{name}: the text holds half a character") from None


def _graph(typed: Typed, settings: Mapping[str, Any], any_start: bool) -> Graph:
    if not typed.text.strip():
        raise InputError("Edges: there are none; type one on each line, such as S,A,4")
    reading = {name: value for name, value in settings.items() if name not in ("start", "goal")}
    edges = from_format(_source("Edges", typed.text), FILES[".csv"], reading, any_start=True)
    if not isinstance(edges, Graph):
        raise InputError("Edges: this is a grid, not a graph")
    network, account = replace(edges.network, name=NAMES["graph"]), edges.account or Account()
    if typed.nodes.strip():
        nodes = as_table(_source("Positions", typed.nodes), settings).read_as(
            {"lookalikes": settings.get("lookalikes")}
        )
        network = with_nodes(network, nodes)
        account.left_out += left_out_of(nodes)
        if lone := [name for name in network.names if name not in edges.network.numbers]:
            account.read_as.append(f"Positions adds {quoted('node', lone)}, with no edge")
    graph = Graph(network, settings.get("start", network.names[0] if any_start else None), settings.get("goal"))
    if typed.estimates.strip():
        table = load_heuristic(_source("Table of h", typed.estimates), settings)
        assert isinstance(table, HeuristicTable)
        account.left_out += table.left_out
        h = graph.estimates_in(table)
        graph = Graph(replace(network, h=h), settings.get("start", graph.start), settings.get("goal"))
    graph.account = account
    return graph


def _grid(typed: Typed, settings: Mapping[str, Any], _: bool) -> Instance:
    rows = typed.text.replace("#", "X").split()  # in a table, # would begin a comment
    table = _source(NAMES["grid"], "\n".join(map(",".join, rows)))
    grid = from_format(table, FILES[".csv"], {**settings, "layout": "grid", "names": "positions"})
    if grid.account:  # whoever paints a wall sees no symbol for it
        grid.account.read_as = [rule for rule in grid.account.read_as if rule != what_blocks(["X"])]
    return grid


def _json(typed: Typed, settings: Mapping[str, Any], _: bool) -> Instance:
    return from_format(_source(NAMES[typed.kind], typed.text), _JSON[typed.kind], settings)


_READERS = {"graph": _graph, "grid": _grid, "tree": _json, "and-or": _json}


def from_typed(typed: Typed, settings: Mapping[str, Any], any_start: bool = False) -> Instance:
    read = _READERS[typed.kind]
    if (typed.estimates or typed.nodes) and read is not _graph:
        raise InputError("only a graph has tables of h and of nodes")
    return read(typed, settings, any_start)
