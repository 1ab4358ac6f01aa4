"""The parts of an audit that need the problem itself: recording its whole space, and applying another heuristic."""

from functools import lru_cache
from math import inf
from typing import Any

import numpy as np

from explorer.analysis.graph.digraph import paired
from explorer.analysis.graph.state_graph import StateGraph, require_paths
from explorer.costs import all_cheaper
from explorer.errors import InputError, shorten
from explorer.formats.loader import load_heuristic
from explorer.formats.stored import stored_heuristic, stored_instance
from explorer.jit.values import for_python
from explorer.problems.instance import Instance
from explorer.problems.python.heuristics import Batching, takes_problem, values_of
from explorer.problems.python.usercode import UserFunction, checked_estimate, user_code
from explorer.problems.space import successors
from explorer.rerunning.verify import verify
from explorer.search.plan import Plan, make_plan
from explorer.store.file.database import Store
from explorer.store.records import RunRecord
from explorer.store.traces.opening import open_trace

_NOT_FOUND = object()


def _stands_for_own(given: Any, run: RunRecord) -> bool:
    """In a file a name means one function, while a program may have many of one name, as it has lambdas."""
    named = isinstance(given, UserFunction) and given.is_named(run.heuristic)
    return named and (given.origin is not None or given.digest == run.heuristic_source)


def _may_have_changed(run: RunRecord, instance: Instance, own: Any = None) -> bool:
    """Digests differ after any edit, and between versions of Python and of this package. The trace then decides."""
    other_function = isinstance(own, UserFunction) and own.digest != run.heuristic_source
    return other_function or (not instance.parses_states and instance.key() != run.problem_key)


def _require_repeat(store: Store, run: RunRecord, instance: Instance, heuristic: Any) -> None:
    if difference := verify(store, run, instance, heuristic, False, None).difference:
        raise InputError(
            f"this code does not repeat run {run.id}, whose heuristic was {run.heuristic}: {difference}. "
            "To audit it as it is now, make a new run"
        )


def _require_same_problem(store: Store, run: RunRecord, instance: Instance, heuristic: Any) -> None:
    """Without the run's own heuristic only its recorded moves can vouch for a problem, and a summary has none."""
    if run.record == "summary":
        _require_repeat(store, run, instance, heuristic)
    else:
        with instance.at_work(instance.fit("zero")), user_code():
            _find_states(instance, StateGraph(open_trace(store, run)))


def whole_space_plan(
    store: Store, run: RunRecord, problem: Any, heuristic: Any, budgets: dict[str, Any]
) -> tuple[Plan, Any]:
    """A plan to enumerate the run's problem with its heuristic, and the other heuristic still to apply."""
    require_paths(run)
    instance, other = stored_instance(store, run, problem), load_heuristic(heuristic)
    if run.heuristic_source is None or other is None or _stands_for_own(other, run):
        own = stored_heuristic(store, run, instance, other)
        other = other if run.heuristic_source is None else None
        if _may_have_changed(run, instance, own):
            _require_repeat(store, run, instance, own)
    else:
        own, other = other, None
        if _may_have_changed(run, instance):
            _require_same_problem(store, run, instance, own)
    plan = make_plan(instance, "enumerate", own, budgets)
    if isinstance(plan.heuristic.space, Batching):  # a search would ask for a few states at a time
        return make_plan(instance, "enumerate", "zero", budgets), other or own
    return plan, other


def _contradicted(graph: StateGraph, now: Any) -> Any:
    """The recorded arcs that do not fit their least costs now. A part-expanded state may have cheaper ones."""
    return all_cheaper(graph.costs, now) | (all_cheaper(now, graph.costs) & graph.fully_expanded[graph.sources])


def require_agreement(part: StateGraph, whole: StateGraph) -> None:
    """No digest sees what Python code reads from a file or a database as it runs, but the recorded moves show it."""
    known_texts = set(whole.all_texts)
    # The number after a name that states share depends on the order in which they were met.
    plain = np.array([" #" not in text and f"{text} #2" not in known_texts for text in part.all_texts], bool)
    place = whole.numbers_of(part.all_texts)
    sources, targets = place[part.sources], place[part.targets]
    arcs = np.append(paired(whole.sources, whole.targets), 2**62)
    at = np.searchsorted(arcs, wanted := paired(sources, targets))
    now = np.where(arcs[at] == wanted, np.append(whole.costs, np.inf)[at], np.inf)
    known = plain[part.sources] & plain[part.targets] & (sources >= 0) & whole.fully_expanded[sources]
    if (changed := np.flatnonzero(_contradicted(part, now) & known)).size:
        edge = " → ".join(map(shorten, part.texts([part.sources[changed[0]], part.targets[changed[0]]])))
        raise InputError(
            f"the problem has changed since run {part.run.id}: the edge {edge} is gone or has another cost. "
            f"To audit it as it is now, audit run {whole.run.id}"
        )


def evaluate(graph: StateGraph, problem: Any, heuristic: Any) -> tuple[str, Any]:
    """Another heuristic's name, and its value for each state of a stored graph."""
    store, run, choice = graph.reader.store, graph.run, load_heuristic(heuristic)
    if run.is_imported:
        return _evaluate_by_text(graph, choice)
    instance = stored_instance(store, run, problem)
    assert choice is not None
    fitted = instance.fit(choice)
    space = for_python(fitted.space)
    with instance.at_work(fitted), user_code():
        if not instance.parses_states:
            _find_states(instance, graph)
        states = list(map(instance.state_of, graph.all_texts))
        if isinstance(space, Batching):
            space.learn(states)
        return fitted.name, np.fromiter(map(space.heuristic, states), float)


def _find_states(instance: Any, graph: StateGraph) -> None:
    """The store has only the text of a Python problem's states. Walking the recorded graph brings the states back."""
    wanted, space = set(graph.all_texts), instance.built_in("zero").space
    expanded = {text for text, done in zip(graph.all_texts, graph.expanded, strict=True) if done}
    ways = [
        (space, [instance.root]),
        *([instance.backward()] if graph.run.search_kind.two_sided else []),
    ]
    for way, waiting in ways:
        way = for_python(way)
        waiting, seen = list(waiting), set(waiting)
        for state in waiting:
            for _, child, _ in successors(way, state) if instance.text(state) in expanded else ():
                if child not in seen and instance.text(child) in wanted:
                    seen.add(child)
                    waiting.append(child)
    # States that print alike are numbered in the order met, which the walk may not repeat.
    if instance.names.shared and not _moves_as_recorded(instance, graph):
        raise InputError(
            f"some states of run {graph.run.id} print alike, and cannot be told apart from the store; "
            "add --complete, or give each state its own text"
        )
    if _may_have_changed(graph.run, instance) and not _moves_as_recorded(instance, graph):
        raise InputError(
            f"{instance.name} is not what run {graph.run.id} searched: its states, moves or goals have changed. "
            "To audit it as it is now, make a new run"
        )


def _moves_as_recorded(instance: Any, graph: StateGraph) -> bool:
    space, texts = for_python(instance.built_in("zero").space), graph.all_texts
    states = [instance.names.states.get(text, _NOT_FOUND) for text in texts]

    @lru_cache(1)  # arcs are in the order of their sources
    def least_costs(source: int) -> dict[Any, float]:
        return {child: cost for _, child, cost in sorted(successors(space, states[source]), key=lambda move: -move[2])}

    arcs = zip(graph.sources.tolist(), graph.targets.tolist(), strict=True)
    now = (least_costs(source).get(states[target], inf) for source, target in arcs)
    return not (
        any(state is _NOT_FOUND for state in states)
        or [bool(space.is_goal(state)) for state in states] != graph.is_goal.tolist()
        or _contradicted(graph, np.fromiter(now, float)).any()
    )


def _evaluate_by_text(graph: StateGraph, choice: Any) -> tuple[str, Any]:
    """An imported run has only names, so a function is called with the name, and a table is looked up by it."""
    if isinstance(choice, str):
        raise InputError(f"run {graph.run.id} was recorded by other code; give a node,h table or FILE.py:FUNCTION")
    lookup = choice.call if isinstance(choice, UserFunction) else choice.values.get
    if isinstance(choice, UserFunction) and takes_problem(lookup):
        raise InputError(f"run {graph.run.id} was recorded by other code, so there is no problem to give {choice.name}")
    with user_code():
        values = values_of(lookup, graph.all_texts)
    return choice.name, np.fromiter(map(checked_estimate, values, graph.all_texts), float)
