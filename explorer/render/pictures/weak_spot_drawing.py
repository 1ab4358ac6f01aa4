"""A heuristic's weak spots: on the map where there is one, and otherwise as bars."""

import numpy as np
from matplotlib import patheffects
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from explorer.analysis.graph.state_graph import StateGraph
from explorer.analysis.heuristics.weak_spots import WeakSpots
from explorer.analysis.phrasing import counted
from explorer.errors import shorten
from explorer.formats.stored import known_map
from explorer.problems.backdrops import MapBackdrop
from explorer.render.findings.structures import kind_of
from explorer.render.pictures.charts import add_legend, new_chart
from explorer.render.pictures.palette import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, SKY, VERMILION

_COLOURS = (VERMILION, ORANGE, PURPLE, GREEN, BLUE, SKY)
_MOST_BARS = 20


def _tint(colour: str, strength: float) -> np.ndarray:
    return 1 - strength * (1 - np.array(to_rgb(colour)))


def _on_map(found: WeakSpots, graph: StateGraph, backdrop: MapBackdrop) -> Figure:
    height, width = backdrop.terrain.shape
    size = 9, min(9, max(3, 5.4 * height / width + 1))
    figure, axes = new_chart(f"Where {found.heuristic} misleads the search", "x", "y", size)
    figure.set_layout_engine("compressed", w_pad=0.15)
    axes.grid(False)
    picture = np.where(backdrop.terrain[..., None] == 0, to_rgb(INK), 1.0)
    halo = [patheffects.withStroke(linewidth=3, foreground="white")]
    for rank, spot in enumerate(found.spots, 1):
        x, y = backdrop.cells_of(graph.texts(spot._numbers)).T
        colour = _COLOURS[rank - 1] if rank <= len(_COLOURS) else GREY
        picture[y, x] = _tint(colour, 0.45)
        if rank <= len(_COLOURS):
            way = backdrop.cells_of(spot.way_out or [spot.state])
            label = f"{rank}. {kind_of(spot)}: {counted(spot.expansions, 'expansion')}"
            axes.plot(*way.T, color=colour, linewidth=2, path_effects=halo, label=label, gid="series")
            axes.text(*way[0], str(rank), ha="center", va="center", fontweight="bold", color=INK, path_effects=halo)
    for texts, marker, label in (([backdrop.start], "o", "start"), (backdrop.goals, "*", "goal")):
        if texts:
            axes.plot(*backdrop.cells_of(texts).T, marker, color=INK, mec="white", ms=11, label=label, gid="series")
    axes.imshow(picture, interpolation="nearest")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    add_legend(axes, loc="upper left", bbox_to_anchor=(1.02, 1), title="Lines show the way out", alignment="left")
    return figure


def _as_bars(found: WeakSpots) -> Figure:
    spots = found.spots[:_MOST_BARS]
    title = f"Where {found.heuristic} misleads the search"
    wasted = "that a perfect h would save" if found.complete else "off the best recorded solution"
    figure, axes = new_chart(title, f"expansions {wasted}", "", (7, 1.4 + 0.3 * len(spots)))
    axes.barh(range(len(spots)), [spot.expansions for spot in spots], color=VERMILION)
    axes.set_yticks(
        range(len(spots)), [f"{kind_of(spot)} at {shorten(spot.state, 24)}" for spot in spots], parse_math=False
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
    return figure


def weak_spot_chart(found: WeakSpots, graph: StateGraph) -> Figure:
    """`graph` is that of the run `found.run`."""
    backdrop = known_map(graph.reader.store, graph.run)
    return _on_map(found, graph, backdrop) if backdrop else _as_bars(found)
