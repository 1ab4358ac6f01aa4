"""Where a run's nodes lie on its map or graph, for the problems that can be drawn whole."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from explorer.formats.stored import known_backdrop
from explorer.problems.backdrops import GraphBackdrop, MapBackdrop
from explorer.store.records import read_path
from explorer.store.traces.reader import Floats, Integers, TraceReader

_LARGEST_MAP = 2048 * 2048
_LEVELS = 256
_LARGEST_PLACED, _LARGEST_LAID_OUT = 40_000, 300  # arcs of a graph that has positions, and of one that has none


@dataclass
class Places:
    reader: TraceReader
    count: int
    locate: Callable[[Iterable[str]], Integers]
    """From states' texts to places."""
    backdrop: dict[str, Any]
    _by_node: Integers | None = None

    def of(self, nodes: Integers) -> Integers:
        needed, all_nodes = nodes.max(initial=0) + 1, self.reader.record.nodes
        if self._by_node is None and needed <= all_nodes // 8:  # an early step need not wait for every node's place
            (texts,) = self.reader.columns("nodes", "state", span=range(needed))
            return self.locate(texts)[nodes]
        if self._by_node is None:
            self._by_node = self.locate(*self.reader.columns("nodes", "state"))
        return self._by_node[nodes]


def _positions(network: GraphBackdrop) -> Floats | None:
    if (
        network.positions is not None
        and not np.isnan(network.positions).any()
        and np.ptp(network.positions, axis=0).any()
    ):
        return network.positions if len(network.costs) <= _LARGEST_PLACED else None
    if max(len(network.costs), len(network.names)) > _LARGEST_LAID_OUT:
        return None
    graph = nx.empty_graph(len(network.names))
    graph.add_edges_from(zip(network.sources.tolist(), network.targets.tolist(), strict=True))
    layout = nx.kamada_kawai_layout(graph) if nx.is_connected(graph) else nx.spring_layout(graph, seed=0)
    return np.array([layout[node] for node in graph])


def _heaviness(weights: NDArray[np.number], is_open: NDArray[np.bool_]) -> dict[str, Any]:
    """Each cell's cost as a byte: its place among `levels`. Where there are too many costs, it is the nearest above."""
    costs = np.unique(weights[is_open]).astype(float)
    levels = costs[np.unique(np.linspace(0, len(costs) - 1, _LEVELS).round().astype(np.int64))]
    heaviness = np.searchsorted(levels, weights.ravel()).astype(np.uint8)
    return {"heaviness": heaviness, "levels": levels, "exact_levels": len(levels) == len(costs)}


def _on_map(reader: TraceReader, backdrop: MapBackdrop) -> Places | None:
    terrain = backdrop.terrain
    if terrain.size > _LARGEST_MAP:
        return None
    height, width = terrain.shape
    picture = {"picture": "map", "width": width, "height": height, "terrain": terrain.ravel()}
    if backdrop.weights is not None:
        picture |= _heaviness(backdrop.weights, terrain > 0)
    return Places(reader, terrain.size, lambda texts: backdrop.cells_of(texts) @ (1, width), picture)


def _on_graph(reader: TraceReader, graph: GraphBackdrop) -> Places | None:
    if (positions := _positions(graph)) is None:
        return None
    arcs = {"sources": graph.sources, "targets": graph.targets, "costs": graph.costs}
    picture = {"picture": "graph", "names": graph.names, "positions": positions, **arcs}
    return Places(
        reader, len(graph.names), lambda texts: np.array([graph.numbers[t] for t in texts], np.int64), picture
    )


def places_of(reader: TraceReader) -> Places | None:
    if (backdrop := known_backdrop(reader.store, reader.record)) is None:
        return None
    places = _on_map(reader, backdrop) if isinstance(backdrop, MapBackdrop) else _on_graph(reader, backdrop)
    if places is not None:
        places.backdrop |= {
            "start": places.locate([backdrop.start])[0],
            "goals": places.locate(backdrop.goals),
            "solution": places.locate(read_path(reader.store, reader.record.id)[0]),
        }
    return places
