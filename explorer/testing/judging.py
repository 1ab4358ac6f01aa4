"""Puts a case to a solver, and judges the answer against our own search."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from itertools import groupby, pairwise
from time import perf_counter
from typing import Any

from explorer.analysis.hunt import Fault, Node
from explorer.analysis.phrasing import number
from explorer.costs import cheaper
from explorer.errors import shorten
from explorer.testing.cases.case import Case, NodePath
from explorer.testing.solvers.solver import Solver

_USUAL_SECONDS = 1.0
_BULK_PER_SECOND = 10_000  # a slow Python search still manages this many cells, or nodes and edges
_HASTY_SECONDS, _HASTY_FACTOR = 0.05, 30


@dataclass(frozen=True)
class Judgement:
    """A case, and how the solver did on it."""

    case: Case
    fault: Fault | None = None
    detail: str = ""
    path: list[Node] | None = None
    cost: float | None = None
    signature: str = ""

    def is_like(self, other: "Judgement") -> bool:
        return (self.fault, self.signature) == (other.fault, other.signature)


def _read_path(case: Case, returned: Any) -> list[Node]:
    """Raises `TypeError` or the like if it is no path."""
    if isinstance(returned, str | bytes | Mapping | Set):
        raise TypeError
    return [case.read_node(item) for item in returned]


def _illegal_step(case: Case, path: NodePath) -> str | None:
    for here, there in pairwise(path):
        if there not in case.successors(here):
            why = "goes nowhere" if here == there else case.why_illegal(here, there)
            return f"The step from {here} to {there} {why}."
    return None


def _is_solution(case: Case, path: NodePath) -> bool:
    return path[0] == case.start and path[-1] == case.goal and not _illegal_step(case, path)


def _why_no_solution(case: Case, path: list[Node]) -> str:
    mended = {
        "The path is backwards: it runs from the goal to the start.": path[::-1],
        "The path leaves out the start.": [case.start, *path],
        "The path leaves out the goal.": [*path, case.goal],
        "The path is backwards, and leaves out the start.": [case.start, *path[::-1]],
        "The path names a place twice in a row.": [node for node, _ in groupby(path)],
    }
    if case.kind == "grid":
        mended["The points are (y, x), and should be (x, y)."] = [point[::-1] for point in path]
    if slip := next((slip for slip, other in mended.items() if _is_solution(case, other)), None):
        return slip
    if path[0] != case.start:
        return f"The path begins at {path[0]}, not at the start."
    return _illegal_step(case, path) or f"The path ends at {path[-1]}, not at the goal."


def judged(case: Case, returned: Any) -> Judgement:
    """An empty path says, like None, that there is none."""
    try:
        path = None if returned is None else _read_path(case, returned)
    except (TypeError, ValueError, OverflowError):
        wanted = "points (x, y)" if case.kind == "grid" else "nodes"
        detail = f"It returned {shorten(repr(returned))}, which is neither a list of {wanted} nor None."
        return Judgement(case, "illegal-move", detail, signature="no path at all")
    if not path:
        return Judgement(case, "no-path", "It found no path, but there is one.") if case.best else Judgement(case)
    if not _is_solution(case, path):
        return Judgement(case, "illegal-move", _why_no_solution(case, path), path)
    cost = sum((case.successors(here)[there] for here, there in pairwise(path)), 0.0)
    assert case.best, "a legal path reaches the goal, so our search finds one"
    if not cheaper(case.rules.factor * case.best.cost, cost):
        return Judgement(case, path=path, cost=cost)
    bound = "the best costs" if case.rules.factor == 1 else f"that is over {number(case.rules.factor)} times the best,"
    return Judgement(
        case, "not-optimal", f"Its path costs {number(cost)}, and {bound} {number(case.best.cost)}.", path, cost
    )


class Judge:
    def __init__(self, solver: Solver, timeout: float | None) -> None:
        self.solver, self._timeout = solver, timeout
        self._cold, self._has_hung = True, False
        self._answers, self._answer_seconds = 0, 0.0

    def _patience(self, case: Case, hasty: bool) -> float:
        large = case.bulk // _BULK_PER_SECOND
        full = self._timeout or _USUAL_SECONDS + large
        if self._cold:
            return max(full, min(full, _USUAL_SECONDS) * self.solver.warm_up)
        if not (hasty and self._has_hung):
            return full
        usual = self._answer_seconds / max(self._answers, 1)
        return min(full, max(_HASTY_SECONDS + case.bulk / _BULK_PER_SECOND / 2, _HASTY_FACTOR * usual))

    def __call__(self, case: Case, hasty: bool = False) -> Judgement:
        """With `hasty`, a solver that has hung before is given up once it is far slower than usual."""
        seconds, began = self._patience(case, hasty), perf_counter()
        answer = self.solver.ask(case, seconds)
        if not (self._cold or answer.fault):
            self._answers, self._answer_seconds = self._answers + 1, self._answer_seconds + perf_counter() - began
        self._cold = False
        if answer.fault == "timeout":
            self._has_hung = True
            return Judgement(case, "timeout", f"It gave no answer in {number(seconds, 3)} s. {answer.detail}".strip())
        if answer.fault:
            return Judgement(case, answer.fault, answer.detail, signature=answer.signature)
        return judged(case, answer.returned)

    def afresh(self, case: Case) -> Judgement:
        """In a new process, if the solver has its own."""
        self.solver.close()
        return self(case)
