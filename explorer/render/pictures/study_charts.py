"""A report's charts. Series differ in marker and dashes as well as in colour."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, MaxNLocator, StrMethodFormatter

from explorer.analysis.study.pairs import solved_by_both
from explorer.analysis.study.standings import Summary
from explorer.analysis.study.statistics import Study
from explorer.render.document import visible
from explorer.render.findings.standings import best_known
from explorer.render.pictures.charts import add_legend, new_chart
from explorer.render.pictures.palette import BLUE, GREY, SERIES

_MARKERS, _DASHES = "osD^vPX<>", ("-", "--", "-.", ":")
_MOST_POINTS = 1500
_PLAIN_BELOW = 10_000
_LEGEND_INSIDE, _MOST_SERIES = 4, 18


def _look(study: Study, name: str) -> dict[str, Any]:
    index = study.names.index(name)
    picks = {"color": SERIES, "marker": _MARKERS, "linestyle": _DASHES}
    return {key: choices[index % len(choices)] for key, choices in picks.items()} | {
        "label": _label(name),
        "gid": "series" if index < _MOST_SERIES else None,  # only these are in the legend
        "markersize": 4.5,
    }


def _label(name: str) -> str:
    """Long names differ at either end, so it is the middle that goes."""
    return visible(name if len(name) <= 48 else f"{name[:20]}…{name[-27:]}")


def _finished(figure: Figure, axes: Any, legend_inside: int = _LEGEND_INSIDE) -> Figure:
    """With counts written as plain numbers, and a legend. A long one would cover the data, so it goes beside it."""
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() == "log" and max(axis.get_view_interval()) < _PLAIN_BELOW:
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axis.set_minor_formatter(LogFormatter())
    add_legend(axes)
    if (legend := axes.get_legend()) and len(legend.get_texts()) > legend_inside:
        legend.set_loc("upper left")
        legend.set_bbox_to_anchor((1, 1))
        figure.set_figwidth(figure.get_figwidth() + 2.2)
    return figure


def _thinned(count: int) -> Any:
    return np.unique(np.linspace(0, count - 1, min(count, _MOST_POINTS)).astype(int))


def ebf_chart(study: Study) -> Figure:
    figure, axes = new_chart("Effective branching factor by depth", "depth", "mean b*")
    for index, summary in enumerate(study.summaries):
        points = np.array([(row.depth, row.ebf[index]) for row in study.by_depth], float)
        axes.plot(*points.T, markevery=max(1, len(points) // 25), **_look(study, summary.name))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return _finished(figure, axes)


def pair_chart(study: Study) -> Figure:
    assert study.pair is not None
    shared = solved_by_both(study.rows, *study.pair)
    x, y = (np.array([max(1, row[name].run.generated) for row in shared]) for name in study.pair)
    figure, axes = new_chart("Nodes generated, instance by instance", _label(study.pair[0]), _label(study.pair[1]))
    axes.scatter(x, y, 16, BLUE, alpha=0.9 if len(x) < 50 else 0.35, linewidths=0, rasterized=len(x) > _MOST_POINTS)
    span = min(x.min(), y.min()) / 1.5, max(x.max(), y.max()) * 1.5
    axes.plot(span, span, color=GREY, linestyle="--", linewidth=1, label="equal work", gid="series")
    axes.set(xscale="log", yscale="log", xlim=span, ylim=span)
    return _finished(figure, axes)


def _effort_bars(study: Study) -> Figure:
    cells = [cell for cell in study.cells if cell.solved]
    figure, axes = new_chart("Work to solve the instance", "nodes generated", "", (6.4, 1.2 + 0.4 * len(cells)))
    bars = axes.barh(range(len(cells)), [max(1, cell.run.generated) for cell in cells], color=BLUE, log=True)
    axes.bar_label(bars, [f"{cell.run.generated:,}" for cell in cells], padding=4)
    axes.set_yticks(range(len(cells)), [_label(cell.configuration) for cell in cells], parse_math=False)
    axes.set(xlim=(1, 5 * max(1, *(cell.run.generated for cell in cells))), ylim=(len(cells) - 0.5, -0.5))
    return figure


def effort_chart(study: Study) -> Figure:
    if study.instances == 1:
        return _effort_bars(study)
    figure, axes = new_chart("Instances solved within a budget", "nodes generated", "instances solved")
    most = max((cell.run.generated for cell in study.cells if cell.solved), default=1)
    for summary in study.summaries:
        cells = (row[summary.name] for row in study.rows if summary.name in row)
        effort = np.sort([max(1, cell.run.generated) for cell in cells if cell.solved])
        if effort.size:
            kept = _thinned(len(effort))
            steps = np.r_[effort[0], effort[kept], 1.3 * max(1, most)], np.r_[0, kept + 1, len(effort)]
            axes.step(
                *steps, where="post", markevery=slice(1, -1, max(1, len(kept) // 10)), **_look(study, summary.name)
            )
    axes.set(xscale="log", ylim=(0, 1.05 * study.instances))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    return _finished(figure, axes)


def trade_off_chart(study: Study) -> Figure:
    mean = "mean " if len(study.common) > 1 else ""
    figure, axes = new_chart("Cost against effort", f"{mean}nodes generated", f"{mean}cost / {best_known(study)}")

    def place(summary: Summary) -> tuple[float, float]:
        return max(1, summary.mean("generated")), summary.mean("over_best")

    axes.plot(*np.array(list(map(place, study.front))).T, color=GREY, linewidth=1, drawstyle="steps-post")
    for summary in study.summaries:
        if summary.means["over_best"]:
            axes.plot(*place(summary), **_look(study, summary.name) | {"linestyle": "none", "markersize": 7})
    axes.set_xscale("log")
    return _finished(figure, axes)


def anytime_chart(study: Study) -> Figure:
    figure, axes = new_chart(
        "Cost against work", "expansions", "cost of the best solution" if study.instances == 1 else "mean quality"
    )
    for name, curve in study.anytime.items():
        steps, values = np.array(curve)[_thinned(len(curve))].T
        look = _look(study, name) | {"fillstyle": "none", "markersize": 7}  # searches often find the same solution
        axes.step(np.maximum(1, steps), values, where="post", markevery=max(1, len(steps) // 10), **look)
    axes.set_xscale("log")
    return _finished(figure, axes, legend_inside=0)


def layer_chart(study: Study) -> Figure:
    figure, axes = new_chart(f"Growth by f-layer on {_label(study.layers_of or '')}", "f", "expansions at or below f")
    for name, layers in study.layers.items():
        points = np.array([(layer.f, layer.total) for layer in layers])[_thinned(len(layers))]
        axes.plot(*points.T, markevery=max(1, len(points) // 25), **_look(study, name))
    axes.set_yscale("log")
    return _finished(figure, axes)
