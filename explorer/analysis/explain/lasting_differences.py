"""Differences between two runs that no order of successors and no tie can explain.

Once two runs have taken different turns, their rows cannot be paired. Each is then checked against the moves that the
other logged, as `check` does against a problem.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.analysis.checks import moves, order, paths_kept
from explorer.analysis.checks.claims import Discrepancy, Evidence
from explorer.analysis.checks.ground import Ground, as_logged
from explorer.analysis.checks.history import History
from explorer.analysis.checks.violations import Told, Violation, Violations
from explorer.store.traces.reader import TraceReader

_OF_THE_PROBLEM = {"wrong-cost": "cost", "missing-successor": "successors", "inadmissible-h": "heuristic"}
_OF_THE_SEARCH = {
    "wrong-g": "cost",
    "missed-update": "missed-update",
    "missed-reopening": "missed-reopening",
    "stale-priority": "algorithm",
    "out-of-order": "algorithm",
    "early-goal": "early-goal-test",
}


def _seen_by(other: History, history: History) -> Ground:
    logged = as_logged(other)
    return replace(
        logged,
        of_node=logged.numbers_of(history.texts),
        listed=np.zeros(logged.arcs.size, bool),
        name=f"run {other.run.id}",
        slack=max(history.slack, other.slack),
    )


def _compare_h(history: History, other: History, ground: Ground, found: Violations) -> None:
    theirs = np.full(ground.arcs.size, np.nan)
    theirs[other.state_id] = other.h
    theirs = theirs[ground.of_node]

    def tell(node: int) -> Told:
        state = history.text(node)
        return state, Evidence(Discrepancy.H_OF_ANOTHER_RUN, state, history.h[node], theirs[node], where=ground.name)

    found.add("inadmissible-h", np.flatnonzero(ground.less(theirs, history.h)), history.met_at, tell)


def _faults(history: History, other: History, h_matters: bool) -> list[Violation]:
    found, ground = Violations(), _seen_by(other, history)
    moves.check_moves(history, ground, found)
    moves.check_successors(history, ground, found)
    if h_matters:
        _compare_h(history, other, ground, found)
    paths_kept.check_sums(history, found)
    paths_kept.check_duplicates(history, found)
    order.check_order(history, found)
    return found.in_order()[1]


def lasting_differences(first: TraceReader, second: TraceReader, h_matters: bool) -> Iterator[Violation]:
    """Each has a cause of `diff` as its kind, and the step of the run that it names. A fault of both is none."""
    a, b = History(first), History(second)
    faults = _faults(a, b, h_matters), _faults(b, a, h_matters)
    for history, own, others in ((a, *faults), (b, *faults[::-1])):
        shared = {fault.kind for fault in others}
        causes = _OF_THE_PROBLEM | {kind: cause for kind, cause in _OF_THE_SEARCH.items() if kind not in shared}
        for fault in own:
            if fault.kind in causes:
                yield replace(fault, kind=causes[fault.kind], evidence=f"In run {history.run.id}: {fault.evidence}")
