"""A stored run, or a copy of any problem, as a draft of the form; and a run as a request for another algorithm."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from explorer.errors import InputError
from explorer.formats.stored import stored_heuristic, stored_instance
from explorer.formats.typed.copies import typed_copy
from explorer.formats.typed.reading import NAMES
from explorer.problems.domains import domain_of
from explorer.problems.graphs.graph import Graph
from explorer.problems.instance import HeuristicChoice, HeuristicTable, Instance
from explorer.problems.tiles.puzzle import Tiles
from explorer.search.algorithm import Algorithm
from explorer.search.algorithms import ALGORITHMS, find_algorithm
from explorer.search.conventions import RULES
from explorer.search.options import FOR_EVERY_RUN, OPTIONS
from explorer.search.plan import Plan, make_plan
from explorer.store.file.database import Store
from explorer.store.records import RunRecord
from explorer.trace import AS_ASKED, BUDGETS
from explorer.web.form.offers import as_fields, offered_algorithms
from explorer.web.form.reading import usual_algorithm
from explorer.web.requests import NewRun, ProblemRequest, query_settings, why_not_again

_FORMER_NAMES = {"graph": "graph.csv", "grid": "painted.csv", "tree": "tree.json"}
"""What was typed or painted has these names in the runs of earlier releases."""


@dataclass
class Reopened:
    """`problems` has the fields of each tab that can show the run's problem, and `source` is the tab to open."""

    source: str = "stored"
    problems: dict[str, dict[str, str]] = field(default_factory=dict)
    method: dict[str, str] = field(default_factory=dict)
    lost: list[str] = field(default_factory=list)
    """A sentence on each part that the form cannot give back."""


def _chosen_options(run: RunRecord, instance: Instance) -> dict[str, Any]:
    """What the user asked for. Defaults, and a convention's rules, are different for another algorithm."""
    usual = {name: option.default for name, option in OPTIONS.items() if not option.opens_files}
    algorithm = ALGORITHMS.get(run.algorithm) or Algorithm(run.algorithm, "")
    usual |= {**algorithm.variations, "max_generated": algorithm.usual_budget(run.record)}
    usual["ordering"] = getattr(domain_of(run.kind), "default_ordering", None)
    chosen = {name: value for name, value in run.options.items() if name in usual and value != usual[name]}
    if chosen.get("depth") == instance.default_depth and run.has_trace and not chosen.keys() & BUDGETS:
        chosen.pop("depth", None)
    if as_asked := run.options.get(AS_ASKED):
        return {name: value for name, value in chosen.items() if name not in RULES} | dict(as_asked)
    return chosen


def _chosen_settings(store: Store, run: RunRecord) -> dict[str, Any]:
    """Less those that follow from the rest, such as a board's size, or a start that the seed drew.

    A problem with a file keeps them all, since it may take long to build.
    """
    settings = {name: run.recipe.get(name) for name in query_settings(run.kind)}
    if run.input is not None:
        return settings
    emptied: dict[str, None] = {}
    for name in settings:
        with suppress(InputError):  # it has no usual value
            without = NewRun(run=run.id, **emptied, **{name: None}).instance(store)
            if without.with_seed(run.options.get("seed") or 0).recipe().items() <= run.recipe.items():
                emptied[name] = None
    return settings | emptied


def _heuristic_of_copy(instance: Instance, has_table: bool) -> str | None:
    """A graph's usual heuristic, where its tables would not tell it, or would cease to once a point is moved."""
    if not isinstance(instance, Graph):
        return None
    if instance.network.on_earth:
        return "given" if has_table else "haversine"
    is_for_other_goal = not has_table and instance.network.h is not None and instance.default_heuristic == "zero"
    return "zero" if is_for_other_goal else None


def editable(instance: Instance, choice: HeuristicChoice | None) -> dict[str, str]:
    """The fields that show the whole problem in the tab for its kind. Raises `InputError` if it does not fit there."""
    table = choice if isinstance(choice, HeuristicTable) else None
    typed, reading = typed_copy(instance, table)
    recipe = instance.recipe()
    query = {name: recipe.get(name) for name in query_settings(instance.kind)}
    texts = {"text": typed.text, "estimates": typed.estimates, "nodes": typed.nodes}
    return as_fields({**query, **reading, **texts, "heuristic": _heuristic_of_copy(instance, table is not None)})


def copy_of(store: Store, request: ProblemRequest) -> dict[str, object]:
    """A request's problem as the fields of a tab."""
    instance = request.instance(store, any_start=True)
    return {"source": instance.kind, "fields": editable(instance, request.heuristic_for(store, instance))}


def reopened(store: Store, run: RunRecord) -> Reopened:
    """What is usual is left unchosen, so that it follows a change of the problem."""
    instance = stored_instance(store, run)
    settings = as_fields(_chosen_settings(store, run))
    draft = Reopened(problems={"stored": settings})
    draft.method = as_fields(_chosen_options(run, instance) | {"label": run.label})
    if isinstance(instance, Tiles):
        draft.source, draft.problems["tiles"] = "tiles", settings
    elif run.problem in (NAMES.get(run.kind), _FORMER_NAMES.get(run.kind)):
        table = stored_heuristic(store, run, instance) if run.heuristic_input else None
        with suppress(InputError):  # it is too large, and stays on the tab of the stored run
            draft.source, draft.problems[run.kind] = run.kind, editable(instance, table)

    if all(one.name != run.algorithm for one in offered_algorithms()):
        draft.lost.append(f"Its algorithm, {run.algorithm}, needs Python code, which the service never loads.")
    elif run.algorithm != usual_algorithm(instance):
        draft.method["algorithm"] = run.algorithm
    if run.heuristic_source:
        draft.lost.append(f"Its heuristic, {run.heuristic}, is Python code, which a store never holds.")
    elif not _has_usual_heuristic(run, instance):
        draft.method["heuristic"] = run.heuristic  # a typed graph has no such table, and takes the one on its screen
    return draft


def _has_usual_heuristic(run: RunRecord, instance: Instance) -> bool:
    """Then the next run names none, so that it follows a change of algorithm, goal or moves."""
    try:
        return run.heuristic == make_plan(instance, run.algorithm, None, _chosen_options(run, instance)).heuristic.name
    except InputError:  # its algorithm needs Python code
        return False


def other_algorithms(run: RunRecord) -> list[Algorithm]:
    """None for a run that the service cannot repeat as it was."""
    if why_not_again(run) or run.heuristic_source:
        return []
    others = [one for one in offered_algorithms() if one.family == run.family and one.name != run.algorithm]
    return [one for one in others if not one.only_on_grids or (run.kind, run.recipe.get("moves")) == ("grid", 8)]


def plan_with(store: Store, run: RunRecord, name: str) -> Plan:
    """It keeps the chosen options that the algorithm takes. A table of h stays even if unused, for the next run."""
    algorithm = find_algorithm(name)
    if reason := why_not_again(run):
        raise InputError(reason)
    if run.heuristic_source:
        raise InputError(f"run {run.id} has Python code for its heuristic, which a store never holds")
    instance = stored_instance(store, run)
    chosen = _chosen_options(run, instance)
    options = {key: value for key, value in chosen.items() if algorithm.takes(key) or key in FOR_EVERY_RUN}
    if not run.is_game and "depth" not in algorithm.needs:  # the bound of dls would make ids give up there
        options.pop("depth", None)
    keeps_heuristic = run.heuristic_input or (algorithm.informed and not _has_usual_heuristic(run, instance))
    return make_plan(instance, name, stored_heuristic(store, run, instance) if keeps_heuristic else None, options)
