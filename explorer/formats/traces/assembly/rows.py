"""The rows of a recorded search that wait to be stored, and the corrections to those that no longer do."""

from collections.abc import Callable, Container, Hashable
from typing import Any

import numpy as np

from explorer.formats.traces.assembly.nodes import Nodes
from explorer.formats.traces.assembly.precision import Precision, single_rounding
from explorer.problems.state_names import text_of
from explorer.trace import OUTCOMES, Chunk, Coded, Patches


class Rows:
    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self.edges: list[tuple[int, int, int, object, float, float, int]] = []
        """step, src, dst, action, cost, g, outcome"""
        self.expansions: list[tuple[int, int, float, float]] = []
        """node, depth, g, f"""
        self.drops: list[tuple[int, int]] = []
        """step, node"""
        self.patches: Patches = {}
        self.taken_nodes = self._taken_edges = self._taken_steps = self._taken_drops = 0
        self._g, self._h, self._deepest = Precision(), Precision(), 0

    @property
    def edge_count(self) -> int:
        return self._taken_edges + len(self.edges)

    @property
    def steps(self) -> int:
        return self._taken_steps + len(self.expansions)

    @property
    def rounding(self) -> float:
        """How far a figure may be off, by the look of those taken so far."""
        return single_rounding(self._g, self._h, self._deepest)

    def correct_outcome(self, edge: int, outcome: int) -> None:
        self.patches.setdefault(("edges", "outcome"), []).append((OUTCOMES[outcome], edge))

    def correct_node(self, node: int, column: str, value: float) -> None:
        """A node that still waits needs none, since its row is made when it is taken."""
        if node < self.taken_nodes:
            self.patches.setdefault(("nodes", column), []).append((value, node))

    def _take_nodes(self, texts: Callable[[list[Hashable]], list[str]], goals: Container[Hashable]) -> dict[str, Any]:
        nodes, first = self._nodes, self.taken_nodes
        numbers, states, h = np.arange(first, len(nodes)), nodes.state[first:], np.array(nodes.h[first:])
        states_repeat = len(nodes.first_of) < len(nodes)
        self._h.note(h)
        columns = {
            "node": numbers,
            "state": texts(states),
            "state_id": np.array([nodes.first_of[state] for state in states]) if states_repeat else numbers,
            "h": h,
            "is_goal": np.array([state in goals for state in states]),
        }
        self.taken_nodes = len(nodes)
        return columns

    def _take_edges(self) -> dict[str, Any]:
        step, src, dst, actions, cost, g, outcome = zip(*self.edges, strict=True)
        columns: dict[str, Any] = {
            "seq": np.arange(self._taken_edges, self.edge_count),
            "step": np.array(step, int),
            "src": np.array(src, int),
            "dst": np.array(dst, int),
            "cost": np.array(cost, float),
            "g": np.array(g, float),
            "outcome": Coded(np.array(outcome, int), OUTCOMES),
            "action": [a if a is None or (type(a) is str and a.isascii()) else text_of(a) for a in actions],
        }
        self._g.note(columns["g"])
        self._taken_edges, self.edges = self.edge_count, []
        return columns

    def _take_expansions(self) -> dict[str, Any]:
        node, depth, g, f = np.array(self.expansions).T
        columns = {"step": np.arange(self._taken_steps, self.steps) + 1, "node": node, "depth": depth, "g": g, "f": f}
        self._deepest = max(self._deepest, int(depth.max()) + 1)
        self._taken_steps, self.expansions = self.steps, []
        return columns

    def _take_drops(self) -> dict[str, Any]:
        step, node = np.array(self.drops).T
        columns = {"seq": self._taken_drops + np.arange(len(step)), "step": step, "node": node}
        self._taken_drops, self.drops = self._taken_drops + len(step), []
        return columns

    def take(self, texts: Callable[[list[Hashable]], list[str]], goals: Container[Hashable]) -> Chunk:
        chunk: Chunk = {}
        if len(self._nodes) > self.taken_nodes:
            chunk["nodes"] = self._take_nodes(texts, goals)
        if self.edges:
            chunk["edges"] = self._take_edges()
        if self.expansions:
            chunk["expansions"] = self._take_expansions()
        if self.drops:
            chunk["drops"] = self._take_drops()
        return chunk
