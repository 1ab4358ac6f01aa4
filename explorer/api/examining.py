"""The steps that audits, weak spots and structure share: getting the graph to examine, and the values of h on it."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from explorer.analysis.graph.digraph import Costs
from explorer.analysis.graph.state_graph import StateGraph, require_paths
from explorer.api.frames import frame_of
from explorer.formats.loader import load_heuristic
from explorer.formats.settings import FOR_TABLES
from explorer.formats.text.output import drafted, suffix_of
from explorer.problems.domains import has_fixed_rules
from explorer.problems.instance import HeuristicChoice
from explorer.recording.auditing import evaluate, require_agreement, whole_space_plan
from explorer.recording.record import record_run
from explorer.store.records import find_record

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

    from explorer.api.run import Run

File = str | os.PathLike[str]


class Subject(NamedTuple):
    graph: StateGraph
    h: Costs | None
    """With `name`, None for the heuristic that the graph was recorded with."""
    name: str | None
    choice: HeuristicChoice | None


def is_whole(run: "Run") -> bool:
    return run.status == "complete" and run.has_trace


def whole_space(
    run: "Run", problem: object, heuristic: HeuristicChoice | None, budgets: dict[str, Any]
) -> tuple["Run", HeuristicChoice | None]:
    """Record all that the start can reach. Returns the new run, and the heuristic that is still to be applied to it."""
    store = run._store
    plan, other = whole_space_plan(store, run, problem or run._code.get("problem"), heuristic, budgets)
    whole = run.of(store, find_record(store, record_run(store, plan)))
    if not has_fixed_rules(run.kind) and run.has_trace and run.generated and whole.generated:
        require_agreement(run.state_graph, whole.state_graph)
    return whole, other


def subject(run: "Run", heuristic: object, complete: bool, problem: object, options: Mapping[str, Any]) -> Subject:
    """`options` holds the budgets for recording the whole space, and the settings for reading a table of h."""
    reading = {name: value for name, value in options.items() if name in FOR_TABLES}
    budgets = {name: value for name, value in options.items() if name not in FOR_TABLES}
    other, problem = load_heuristic(heuristic, reading), problem or run._code.get("problem")
    choice = other or (load_heuristic(run._code.get("heuristic")) if complete else None)
    if complete and not is_whole(run):
        run, other = whole_space(run, problem, choice, budgets)
    name, h = (None, None) if other is None else evaluate(run.state_graph, problem, other)
    return Subject(run.state_graph, h, name, choice)


def costs_frame(
    run: "Run", heuristic: object, complete: bool, problem: object, options: Mapping[str, Any]
) -> "pandas.DataFrame":
    frame_of({})  # before the long work, in case pandas is missing
    require_paths(run)
    graph, h, _, _ = subject(run, heuristic, complete, problem, options)
    h = graph.h if h is None else h
    return frame_of({"state": graph.all_texts, "h": h, "true_cost": graph.to_goal.cost, "settled": graph.settled})


def check_chart_name(path: File | None) -> None:
    """Before the long work."""
    if path is not None:
        suffix_of(path, (".svg", ".png", ".pdf"))


def save_chart(figure: "Figure", path: File) -> None:
    from explorer.render.pictures.charts import chart_bytes

    with drafted(path) as draft:
        draft.write_bytes(chart_bytes(figure, draft.suffix[1:].lower()))
