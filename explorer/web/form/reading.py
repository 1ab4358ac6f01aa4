"""How the form's problem was read, told before any search is stored."""

from dataclasses import dataclass, field

import numpy as np

from explorer.analysis.phrasing import counted, listed, number
from explorer.errors import InputError
from explorer.problems.and_or.graph import AndOrGraph
from explorer.problems.backdrops import GraphBackdrop, MapBackdrop
from explorer.problems.graphs.graph import Graph
from explorer.problems.grids.grid import Grid
from explorer.problems.instance import HeuristicTable, Instance
from explorer.recording.importing import holds_trace
from explorer.render.findings.runs import how_read
from explorer.search.plan import make_plan
from explorer.store.file.database import Store
from explorer.web.requests import ProblemRequest, query_settings
from explorer.web.wording import error_json

_SHOWN = 6


@dataclass
class Reading:
    """As much as could be read. `fault` is what stopped it, in the form of an error's answer."""

    kind: str | None = None
    facts: dict[str, str] = field(default_factory=dict)
    usual: dict[str, object] = field(default_factory=dict)
    """What the settings came to, where they were not given."""
    algorithm: str | None = None
    heuristic: str | None = None
    """These two are what a search would use, if none is named."""
    heuristics: tuple[str, ...] | None = None
    """Those that the problem has the data for."""
    note: str | None = None
    fault: dict[str, object] | None = None


def _graph_facts(graph: GraphBackdrop) -> dict[str, str]:
    arcs = zip(graph.sources[:_SHOWN], graph.targets[:_SHOWN], graph.costs[:_SHOWN].tolist(), strict=True)
    first = [f"{graph.names[tail]} → {graph.names[head]} costs {number(cost, 10)}" for tail, head, cost in arcs]
    names = listed(list(graph.names[: _SHOWN + 1]), _SHOWN + 1)
    facts = {
        counted(len(graph.names), "node"): f"{names}, …" if len(graph.names) > _SHOWN + 1 else names,
        counted(len(graph.costs), "arc"): "; ".join([*first, "…"] if len(graph.costs) > _SHOWN else first),
    }
    if graph.positions is not None:
        unplaced = [graph.names[node] for node in np.flatnonzero(np.isnan(graph.positions).any(axis=1)).tolist()]
        lack = f"none for {listed(unplaced, _SHOWN)}, so the picture is laid out afresh"
        facts["positions"] = lack if unplaced else "for every node"
    return facts


def _map_facts(grid: MapBackdrop) -> dict[str, str]:
    (height, width), is_open = grid.terrain.shape, grid.terrain != 0
    return {"grid": f"{width:,} wide and {height:,} high, with {counted(int((~is_open).sum()), 'wall')}"}


def _facts(instance: Instance) -> dict[str, str]:
    if instance.drawn_over:
        backdrop = instance.backdrop()
        facts = _map_facts(backdrop) if isinstance(backdrop, MapBackdrop) else _graph_facts(backdrop)
    elif isinstance(instance, AndOrGraph):
        facts = {counted(len(instance.network.names), "node"): listed(instance.network.names, _SHOWN + 1)}
    else:
        settings = query_settings(instance.kind)
        facts = {name: str(value) for name, value in instance.recipe().items() if name not in settings}
    left_out = instance.account.left_out if instance.account else []
    account = {"read as": how_read(instance.stored_recipe()), "left out": "; ".join(left_out)}
    return facts | {name: text for name, text in account.items() if text}


def _doubt_of_estimates(instance: Instance, usable: tuple[str, ...]) -> str | None:
    """A problem's own h was written for one goal."""
    if "given" not in usable:
        return None
    if instance.default_heuristic == "zero":
        return "The problem's own h estimates the way to its own goal, so with this goal the usual h is zero."
    if isinstance(instance, Graph) and (h := instance.network.h[instance.goal_numbers]).any():
        return f"The table has h = {number(float(h.max()))} at a goal, so it may be meant for another goal."
    return None


def usual_algorithm(instance: Instance) -> str:
    """That of a game depends on whether it has chance."""
    return make_plan(instance, None, None, {}).algorithm.name if instance.is_game else instance.family.usual_algorithm


def _read(reading: Reading, store: Store, request: ProblemRequest) -> None:
    if request.file and holds_trace(request.file.source().read_as(dict(request))):
        reading.kind, reading.facts = "trace", {"trace": "a search by other code, which is imported as it is"}
        return
    instance = request.instance(store, any_start=True)
    reading.kind, reading.facts = instance.kind, _facts(instance)
    reading.heuristics = instance.usable_heuristics
    reading.algorithm = usual_algorithm(instance)
    if isinstance(table := request.heuristic_for(store, instance), HeuristicTable):
        instance.fit(table)
        reading.facts["h"] = f"from {table.name}, for every node"
    elif not instance.is_game:  # whose usual evaluation depends on the options
        reading.heuristic, reading.note = instance.default_heuristic, _doubt_of_estimates(instance, reading.heuristics)
        if request.typed and request.typed.estimates.strip():
            instance.fit("given")  # which names a node that the table lacks
            reading.facts["h"] = "for every node"
    recipe = request.instance(store).recipe()  # which now needs its start
    reading.usual = {name: recipe[name] for name in query_settings(instance.kind) if recipe.get(name)}
    if isinstance(instance, Grid):  # whose recipe leaves out the usual order
        reading.usual["order"] = ",".join(instance.order)
    if instance.with_seed(1) is not instance:
        reading.usual["start"] = "drawn by the seed"


def reading_of(store: Store, request: ProblemRequest) -> Reading:
    reading = Reading()
    try:
        _read(reading, store, request)
    except InputError as error:
        reading.fault = error_json(error, store.path)
    return reading
