"""How much of the disk a recording may take, told before a visitor asks for it."""

from typing import NamedTuple

from explorer.api import Run
from explorer.problems.backdrops import GraphBackdrop
from explorer.problems.instance import Instance
from explorer.render.findings.commands import LARGE_RUN_BYTES
from explorer.search.algorithms import find_algorithm
from explorer.search.options import DEFAULT_BUDGETS
from explorer.store.models import TRACE_TABLES

_ROW_BYTES = 42
"""Beside a state's text. A row of small whole numbers takes about 33, and one of fractions about 45."""
_FIGURES = 3
"""Rows for each successor that a summary does not count, such as a game's events or annealing's temperatures."""
_PACKING = 8
"""Packing shrinks a large trace by more than this."""
_USUAL_TEXT = 40  # characters of a state, where the run kept none


class Extent(NamedTuple):
    """Upper bounds on a recording of the whole space."""

    states: int | None
    """In the space itself, if that is known."""
    edges: int
    """That will be recorded."""
    may_be_cut: bool
    bytes: int


def is_large(size: int) -> bool:
    return size >= LARGE_RUN_BYTES


def _as_rows(run: Run, nodes: int, other_rows: int) -> int:
    texts = run.path[-1:] or (run.reader.states([run.nodes - 1]) if run.has_trace and run.nodes else [])
    return (nodes + other_rows) * _ROW_BYTES + nodes * (len(texts[0].encode()) if texts else _USUAL_TEXT)


def bytes_unpacked(run: Run) -> int:
    return _as_rows(run, run.nodes, sum(len(run.reader.span(table)) for table in TRACE_TABLES) - run.nodes)


def encoding_for(summary: Run) -> str:
    """How its trace is kept when it is recorded again."""
    return "full" if summary.generated <= DEFAULT_BUDGETS["full"] else "packed"


def bytes_recorded_again(summary: Run) -> int:
    each = find_algorithm(summary.algorithm).rows_per_successor + _FIGURES
    as_rows = _as_rows(summary, summary.generated + 1, each * summary.generated + summary.expanded)
    return as_rows if encoding_for(summary) == "full" else as_rows // _PACKING


def whole_space_extent(run: Run, instance: Instance) -> Extent:
    budget, states = DEFAULT_BUDGETS["full"], instance.state_count
    most_edges = None if states is None else states * instance.max_degree
    if instance.drawn_over and isinstance(graph := instance.backdrop(), GraphBackdrop):
        most_edges = len(graph.costs)
    edges = budget if most_edges is None else min(budget, most_edges)
    nodes = min(states or budget, edges + 1)
    return Extent(states, edges, edges != most_edges, _as_rows(run, nodes, edges + nodes))
