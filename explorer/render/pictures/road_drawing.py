"""A run on roads as their map, with north up, coloured by the order of expansion."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from explorer.problems.backdrops import GraphBackdrop
from explorer.render.pictures.map_drawing import Points, mark_path, save_map
from explorer.render.pictures.palette import GREY
from explorer.store.records import read_path
from explorer.store.traces.reader import TraceReader

_MOST_VECTORS = 20_000  # past this many arcs, an SVG or PDF holds the map as pixels
_ARCS_AT_ONCE = 10_000  # matplotlib refuses a line of very many parts


def draw_roads(reader: TraceReader, roads: GraphBackdrop, path: Path) -> None:
    run, positions = reader.record, np.asarray(roads.positions)

    def places(texts: Iterable[str]) -> Points:
        return positions[[roads.numbers[text] for text in texts]]

    width, height = np.ptp(positions, axis=0)
    figure = Figure(figsize=(8, min(10, max(3, 6.6 * height / (width or 1e-9) + 1.2))), layout="constrained")
    axes, as_pixels = figure.subplots(), len(roads.costs) > _MOST_VECTORS
    gaps = np.full((len(roads.costs), 2), np.nan)
    strokes = np.stack([positions[roads.sources], positions[roads.targets], gaps], axis=1)
    for first in range(0, len(strokes), _ARCS_AT_ONCE):
        line = strokes[first : first + _ARCS_AT_ONCE].reshape(-1, 2)
        axes.plot(*line.T, color=GREY, linewidth=0.6, zorder=0, rasterized=as_pixels)
    expanded = places(reader.states(*reader.columns("expansions", "node")))
    count = max(2, len(expanded))
    dots = axes.scatter(
        expanded[:, 0],
        expanded[:, 1],
        s=np.clip(8000 / count, 1, 60),
        c=np.arange(len(expanded)) + 1,
        cmap="viridis",
        vmin=1,
        vmax=count,
        linewidths=0,
        rasterized=as_pixels,
    )
    figure.colorbar(dots, ax=axes, label="order of expansion", shrink=0.8, ticks=MaxNLocator(integer=True))
    mark_path(axes, places(read_path(reader.store, run.id)[0]), places([roads.start])[0], places(roads.goals))
    axes.set_aspect("equal")
    axes.set_axis_off()
    save_map(figure, axes, run, path)
