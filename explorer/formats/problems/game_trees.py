"""Game trees as JSON or Python values: lists of children, objects of named children, and chance nodes."""

import json
from collections.abc import Mapping
from math import inf, nan
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from explorer.errors import InputError, shorten
from explorer.formats.text.left_out import leave_out_names
from explorer.formats.text.source import MAX_NESTING, TOO_DEEP, Source
from explorer.problems.games.explicit_tree import ExplicitTree
from explorer.problems.games.game import checked_chances

_KEYS = {"tree", "first", "name", "title", "description", "comment"}
"""An object with any other is a graph, in which "tree" may be a node."""


class _Nodes(NamedTuple):
    """Siblings, or a whole tree level by level."""

    items: list[Any]
    names: list[str]
    chances: list[float]

    def extend(self, more: "_Nodes") -> None:
        self.items.extend(more.items)
        self.names.extend(more.names)
        self.chances.extend(more.chances)


def _is_chance_node(document: Mapping[Any, Any]) -> bool:
    """And not a graph whose only listed node is called "chance": that has names where this has probabilities."""
    pairs = document.get("chance")
    if len(document) > 1 or not pairs or not isinstance(pairs, list | tuple):
        return False
    return all(isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[0], Real) for pair in pairs)


def is_game_tree(document: Any) -> bool:
    if not isinstance(document, Mapping):
        return isinstance(document, list)
    return ("tree" in document and document.keys() <= _KEYS) or _is_chance_node(document)


def _leaf(item: Any) -> float:
    """NaN marks what is not a number. JSON has no infinity, so it is written as we print it."""
    if isinstance(item, str):
        return {"inf": inf, "-inf": -inf}.get(item, nan)
    return float(item) if type(item) is float or (type(item) is int and abs(item) < 10**300) else nan


def _outcomes(item: Mapping[Any, Any]) -> _Nodes:
    pairs = item["chance"]
    is_listed = isinstance(pairs, list | tuple) and all(isinstance(p, list | tuple) and len(p) == 2 for p in pairs)
    if len(item) > 1 or not is_listed:
        raise InputError('is a chance node, and so must be {"chance": [[probability, node], ...]} and nothing more')
    chances = checked_chances([chance for chance, _ in pairs], "is a chance node that")
    return _Nodes([outcome for _, outcome in pairs], [""] * len(pairs), chances)


def _children(item: Any, is_root: bool) -> _Nodes:
    """An error's message says what the node is, and lacks its name."""
    if not len(item):
        raise InputError(f"is an empty {'object' if isinstance(item, Mapping) else 'list'}")
    if not isinstance(item, Mapping):
        return _Nodes(list(item), [""] * len(item), [nan] * len(item))
    if "chance" in item:
        return _outcomes(item)
    names = [str(name).strip() for name in item]
    for name in names:
        if not name or "." in name or (is_root and name == "root"):
            raise InputError(f'has a child named "{shorten(name)}"; a name cannot be empty or "root", or hold a dot')
    if len(set(names)) < len(names):
        raise InputError("has two children of one name")
    return _Nodes(list(item.values()), names, [nan] * len(item))


def read_game_tree(name: str, document: Any, source: Source | None = None) -> ExplicitTree:
    """`source` is its file, if it has one."""
    root, first = document, "max"
    if isinstance(document, Mapping) and "tree" in document:
        if source:
            leave_out_names(source, "key", [key for key in document if key not in ("tree", "first")])
        root, first = document["tree"], str(document.get("first", "max")).lower()
        if first not in ("max", "min"):
            raise InputError(f'{name}: "first" must be "max" or "min", not "{shorten(first)}"')
    nodes, children, values = _Nodes([root], [""], [nan]), list[int](), list[float]()
    next_level, depth = 1, 0
    for index, item in enumerate(nodes.items):
        if index == next_level:
            next_level, depth = len(nodes.items), depth + 1
        if depth > MAX_NESTING:
            raise InputError(f"{name}: {TOO_DEEP}")
        try:
            if isinstance(item, list | tuple | dict):
                family = _children(item, index == 0)
                nodes.extend(family)
                children.append(len(family.items))
                values.append(0.0)
            elif (value := _leaf(item)) != value:
                raise InputError(f"is {shorten(repr(item))}, which is not a number")
            else:
                children.append(0)
                values.append(value)
        except InputError as fault:
            children += [0] * (len(nodes.items) - index)
            so_far = _tree(name, nodes, children, [0.0] * len(children), first)
            raise InputError(f"{name}: the node {shorten(so_far.text(index))} {fault}") from None
    return _tree(name, nodes, children, values, first)


def _tree(name: str, nodes: _Nodes, children: list[int], values: list[float], first: str) -> ExplicitTree:
    extras: dict[str, Any] = {}
    if any(nodes.names):
        extras["names"] = np.frombuffer(json.dumps(nodes.names).encode(), np.uint8)
    if not np.isnan(nodes.chances).all():
        extras["chances"] = np.array(nodes.chances)
    return ExplicitTree(name, children, values, first, **extras)
