"""What a run's problem tells about a heuristic that the recorded graph cannot."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.analysis.graph.digraph import Costs, Digraph, Marks, least_arcs, paired
from explorer.analysis.graph.state_graph import StateGraph
from explorer.errors import InputError, UserCodeError
from explorer.formats.stored import stored_heuristic, stored_instance
from explorer.jit.values import for_python
from explorer.problems.backdrops import GraphBackdrop
from explorer.problems.domains import domain_of, has_fixed_rules
from explorer.problems.instance import HeuristicChoice, Instance
from explorer.problems.python.usercode import UserFunction, user_code


@dataclass(frozen=True)
class Proof:
    """That h is admissible and 0 at goals, from the problem itself. A run that is marked optimal rests on the same."""

    consistent: bool
    reason: str


class Rest(NamedTuple):
    """An explicit graph, of which the start reaches only a part."""

    names: list[str]
    arcs: Digraph
    is_goal: Marks
    unreached: Marks
    h: Costs
    """NaN at the states that were reached, and wherever it is not to be had."""


def _is_explicit(graph: StateGraph) -> bool:
    return has_fixed_rules(graph.run.kind) and domain_of(graph.run.kind).drawn_over is GraphBackdrop


def proof_of(graph: StateGraph, choice: HeuristicChoice | None) -> Proof | None:
    """For the run's own heuristic, or the one chosen. It runs no code of a user's."""
    store, run = graph.reader.store, graph.run
    if run.is_imported or isinstance(choice, UserFunction) or (choice is None and run.heuristic_source):
        return None
    if (choice or run.heuristic) == "zero":
        return Proof(True, "no cost is negative")
    if not has_fixed_rules(run.kind):
        return None
    instance = stored_instance(store, run)
    fitted = instance.fit(choice or stored_heuristic(store, run, instance))
    checked = f"h passed a check of every edge of {run.problem}"
    reason = checked if _is_explicit(graph) else f"{fitted.name} is built in, with a proof for this kind of problem"
    return Proof(fitted.consistent, reason) if fitted.admissible else None


def _values(graph: StateGraph, instance: Instance, choice: HeuristicChoice | None, texts: list[str]) -> Costs:
    """A user's function may be absent, or not defined where no search can go."""
    try:
        fitted = instance.fit(choice or stored_heuristic(graph.reader.store, graph.run, instance))
        with instance.at_work(fitted), user_code():
            return np.fromiter(map(for_python(fitted.space).heuristic, map(instance.state_of, texts)), float)
    except (InputError, UserCodeError):
        return np.full(len(texts), np.nan)


def rest_of(graph: StateGraph, choice: HeuristicChoice | None) -> Rest | None:
    """For a complete graph. None unless the problem lists states that its start cannot reach."""
    if not _is_explicit(graph):
        return None
    instance = stored_instance(graph.reader.store, graph.run)
    whole = instance.backdrop()
    if not isinstance(whole, GraphBackdrop) or len(whole.names) == graph.size:
        return None
    names = list(whole.names)
    arcs = least_arcs(len(names), paired(whole.sources, whole.targets), whole.costs)
    unreached, h = graph.numbers_of(names) < 0, np.full(len(names), np.nan)
    h[unreached] = _values(graph, instance, choice, [names[state] for state in np.flatnonzero(unreached)])
    return Rest(names, arcs, arcs.marking([whole.numbers[goal] for goal in whole.goals]), unreached, h)
