"""The look that all charts share, and the audit's chart."""

import io
import os
import threading
import warnings
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from explorer.analysis.heuristics.audit import Audit
from explorer.costs import all_cheaper
from explorer.formats.text.output import drafted
from explorer.render.pictures.palette import BLUE, GREY, PALE, VERMILION

FONTS = {"svg.fonttype": "none", "pdf.fonttype": 42}
"""SVG keeps its text as text, so that a browser can show any script."""
_drawing = threading.Lock()  # matplotlib's settings and font cache are global


def new_chart(title: str, x: str, y: str, size: tuple[float, float] = (6.4, 4.2)) -> tuple[Figure, Any]:
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold", parse_math=False)
    axes.set_xlabel(x, parse_math=False)
    axes.set_ylabel(y, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color=PALE)
    axes.set_axisbelow(True)
    return figure, axes


def chart_bytes(figure: Figure, kind: str) -> bytes:
    buffer = io.BytesIO()
    with _drawing, rc_context(FONTS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(buffer, format=kind, dpi=160)
    figure.set_layout_engine(None)  # it is laid out now, which is half the work of saving it in a second format
    return buffer.getvalue()


def add_legend(axes: Any, **placing: Any) -> None:
    """Labels are users' text: one that starts with an underscore is kept, and dollar signs are not mathematics."""
    artists = [artist for artist in (*axes.lines, *axes.collections) if artist.get_gid() == "series"]
    if artists:
        legend = axes.legend(artists, [" "] * len(artists), frameon=False, fontsize=9, **placing)
        for text, artist in zip(legend.get_texts(), artists, strict=True):
            text.set(text=artist.get_label(), parse_math=False)


def audit_chart(audit: Audit) -> Figure:
    figure, axes = new_chart(
        f"{audit.heuristic} against the true cost",
        "h*" if audit.complete else "best recorded cost to a goal (at least h*)",
        "h",
        (5.2, 4.4),
    )
    true_cost, h, counts = np.array(audit.quality.scatter).reshape(-1, 3).T
    over = all_cheaper(true_cost, h)
    for marked, colour, marker, label in (
        (~over, BLUE, "o", "no overestimate" if audit.complete else "no overestimate seen"),
        (over, VERMILION, "^", "overestimates"),
    ):
        if marked.any():
            area = 8 + 70 * np.sqrt(counts[marked] / counts.max())
            axes.scatter(
                true_cost[marked],
                h[marked],
                area,
                colour,
                marker=marker,
                alpha=0.7,
                linewidths=0,
                label=label,
                gid="series",
            )
    axes.axline((0, 0), slope=1, color=GREY, linestyle="--", linewidth=1)
    add_legend(axes)
    return figure


def save_chart(figure: Figure, path: str | os.PathLike[str]) -> None:
    with drafted(path) as draft:
        draft.write_bytes(chart_bytes(figure, draft.suffix[1:].lower()))
