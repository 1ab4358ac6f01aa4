"""What a search does with a second path to a state.

Graph search has one node for each state, and `revisit` says whether the new path replaces the old one. Tree search has
one for each path, and `branch_off` makes it.
"""

from math import inf
from typing import NamedTuple

from explorer.costs import cheaper_path
from explorer.jit import kernel
from explorer.problems.space import State
from explorer.search.loops.nodes import Node, Nodes
from explorer.search.structures.frontiers import Frontier
from explorer.search.structures.state_tables import StateTable
from explorer.trace import DUPLICATE, IMPROVED, NEW, PRUNED, REOPENED, Discipline

_FORGOTTEN = -1  # in place of a depth


class Repeats(NamedTuple):
    improves: bool = False
    """A cheaper path replaces that of a node on Open."""
    reopens: bool = False
    """It also brings a node back from Closed."""
    is_tree: bool = False
    loop_free: bool = False
    """A path that comes back to a state on it is pruned."""
    expands_once: bool = False
    """Once a state is expanded, all other paths to it are dropped."""


GRAPH_SEARCH = {"reopen": Repeats(improves=True, reopens=True), "update": Repeats(improves=True), "drop": Repeats()}
"""By `--duplicates`."""


def tree_search(discipline: Discipline) -> Repeats:
    if discipline.marks_late:
        return Repeats(is_tree=True, expands_once=True)
    return Repeats(is_tree=True, loop_free=not discipline.loops)


@kernel
def revisit(row: Node, g: float, depth: int, frontier: Frontier, node: int, reopens: bool) -> int:
    """Graph search: the outcome of reaching a known node again, at a g below its own and in `depth` moves."""
    if row.depth == _FORGOTTEN:
        return REOPENED
    if not cheaper_path(g, row.g, depth + row.depth):  # it differs only by rounding
        return DUPLICATE
    if frontier.holds(node):
        return IMPROVED
    return REOPENED if reopens else DUPLICATE


@kernel
def forget(row: Node) -> None:
    """Let a node that was dropped from Open come back, by any path."""
    row.g, row.depth = inf, _FORGOTTEN


@kernel
def branch_off(states: StateTable, nodes: Nodes, node: int, state: State, first: int, loop_free: bool) -> int:
    """Tree search: the outcome of a path from `node` to a known state. No node before `first` has that state."""
    while loop_free and node >= first:
        if states.has_at(node, state):
            return PRUNED
        node = nodes[node].parent
    return NEW
