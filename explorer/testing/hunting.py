"""`hunt` and `judge`: try cases, shrink the first that fails, explain it and store it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext
from itertools import count
from random import Random
from time import monotonic
from typing import Any

from explorer import progress
from explorer.analysis.hunt import Hunt
from explorer.analysis.phrasing import counted, number
from explorer.api import Explorer
from explorer.errors import InputError, StoreError
from explorer.formats.settings import SETTINGS
from explorer.render.findings.hunts import describe_hunt, pasteable_test
from explorer.render.printing import shown
from explorer.testing.cases.case import Case
from explorer.testing.cases.graphs import GraphCase
from explorer.testing.cases.grids import GridCase
from explorer.testing.cases.own import own_case
from explorer.testing.causes import Cause, likely_cause
from explorer.testing.judging import Judge, Judgement
from explorer.testing.options import HUNT_OPTIONS, Rules, checked_options
from explorer.testing.shrinking import Shrinker
from explorer.testing.solvers.functions import FunctionSolver
from explorer.testing.solvers.programs import CommandSolver, FileSolver
from explorer.testing.solvers.solver import Solver

SolverGiven = Callable[..., Any] | str | os.PathLike[str] | None
Command = str | Sequence[str] | None
Db = Explorer | str | os.PathLike[str] | None

_CASES: dict[str, type[Case]] = {"grid": GridCase, "graph": GraphCase}
_RAMP = 200  # cases over which the largest size grows, so that a common bug shows on a small one
_SHRINK_SECONDS, _OWN_SHRINK_SECONDS = 15, 90
_REMEMBERED = 20
_UNSTEADY = "it keeps something from one call to the next, such as a default argument or a global, or it is random"


def _solver(solver: SolverGiven, command: Command, kind: str) -> Solver:
    if command is not None and solver is None:
        return CommandSolver(command)
    if command is not None or solver is None:
        raise InputError("give either a solver, as a function or FILE.py:NAME, or --command")
    return (
        FileSolver(os.fspath(solver), kind) if isinstance(solver, str | os.PathLike) else FunctionSolver(solver, kind)
    )


class _Hunter:
    def __init__(self, solver: Solver, kind: str, options: dict[str, Any], own: Case | None) -> None:
        self.judge, self.options, self.own = Judge(solver, options["timeout"]), options, own
        self.rules = own.rules if own else Rules.among(options)
        self.random = Random(options["seed"])
        self.found = Hunt(True, solver.subject.name, kind, self.rules.stated(kind), tried=0)
        self.found.seed = None if own else options["seed"]
        self._passed: list[Case] = []
        self._too_slow: int | None = None

    def _generated(self) -> Iterator[Case]:
        for index in count():
            scale = min(1, index / _RAMP) * self.random.random() ** 1.5
            case = _CASES[self.found.kind].generated(self.random, self.rules, scale)
            if (self._too_slow is None or case.size < self._too_slow) and (not self.rules.solvable or case.best):
                yield case

    def _cases(self) -> Iterator[Case]:
        """The last has its start on its goal. A solver that fails there may well have a more telling fault too."""
        if self.own:
            progress.report(f"running the solver on {counted(self.own.size, self.own.unit)}")
            yield self.own
            return
        wanted, seconds, began = self.options["cases"], self.options["max_seconds"], monotonic()
        for case in self._generated():
            progress.report(f"hunting: {counted(self.found.tried, 'case')} right", self.found.tried / wanted)
            out_of_time = monotonic() - began > seconds
            if self.found.tried + 1 >= wanted or out_of_time:
                yield case.between(case.start, case.start) or case
                if out_of_time:
                    self.found.notes.append(
                        f"It stopped at --max-seconds {number(seconds)}, short of {wanted:,} cases."
                    )
                return
            yield case

    def failures(self) -> Iterator[Judgement]:
        for case in self._cases():
            judgement = self.judge(case)
            self.found.tried, self.found.largest = self.found.tried + 1, max(self.found.largest, case.size)
            if judgement.fault:
                yield judgement
            elif len(self._passed) < _REMEMBERED:
                self._passed.append(case)

    def shrunk(self, first: Judgement) -> Judgement | None:
        """None if the solver turns out to be slow, and not stuck."""
        seconds = self.options["shrink_seconds"]
        if seconds is None:
            seconds = _OWN_SHRINK_SECONDS if self.own else _SHRINK_SECONDS
        shrinker = Shrinker(self.judge, first, self.random, seconds)
        smallest, notes = shrinker.shrink(() if self.own else self._generated()), self.found.notes
        again = self.judge.afresh(smallest.case)
        if not again.is_like(first) and first.fault == "timeout":
            if self.own or self.options["timeout"]:
                notes.append("It does answer on smaller cases, so it may be slow and not stuck.")
                return first
            self._too_slow = max(smallest.case.size, 3)
            notes.append(
                f"It gave no answer in time on a case of {counted(first.case.size, first.case.unit)}, but looks slow "
                f"and not stuck, so later cases had fewer than {self._too_slow}. With --timeout, that is a fault."
            )
            return None
        if not shrinker.finished:
            notes.append(f"Shrinking stopped at --shrink-seconds {number(seconds)}; the case may go smaller.")
        if not again.is_like(first):
            self._blame(Cause(_UNSTEADY, "Given the same case again, it did not fail in the same way."))
            return smallest
        return again

    def _blame(self, cause: Cause | None) -> None:
        if cause:
            self.found.cause, self.found.evidence = cause

    def explain(self, failure: Judgement) -> None:
        if self.found.cause or failure.fault == "timeout":
            return
        if any(self.judge(case, hasty=True).fault not in (None, "timeout") for case in self._passed):
            self._blame(Cause(_UNSTEADY, "It now fails on a case that it answered rightly before."))
        else:
            self._blame(likely_cause(self.judge, failure, self._generated(), self.random))

    def report(self, failure: Judgement, first: Judgement) -> None:
        found, case = self.found, failure.case
        found.ok, found.fault, found.detail = False, failure.fault, failure.detail
        found.case, found.size, found.shrunk_from = case.arguments(), case.size, first.case.size
        found.path, found.cost = failure.path, failure.cost
        found.best_path, found.best_cost = case.best or (None, None)
        found._problem = case.loaded(f"{found.solver} fails")
        found.test = pasteable_test(found, self.judge.solver.subject, self.options["timeout"])

    def store(self, db: Db) -> None:
        try:
            with nullcontext(db) if isinstance(db, Explorer) else Explorer(db) as explorer:
                self.found.run, self.found.store = explorer.run(self.found.problem, "astar").id, explorer.store.name
        except (StoreError, OSError) as error:
            self.found.notes.append(f"The case was not stored: {error}")

    def finding(self) -> Hunt:
        return shown(self.found, lambda: describe_hunt(self.found))


def _prepared(given: Any, kind: str, keywords: dict[str, Any]) -> tuple[dict[str, Any], Case | None]:
    """The options of the hunt, and the user's own case if there is one."""
    heuristic = keywords.pop("heuristic", None)
    settings = {name: keywords.pop(name) for name in list(keywords) if name in SETTINGS and name not in HUNT_OPTIONS}
    options = checked_options(kind, keywords)
    if given is not None:
        return options, own_case(given, kind, options, heuristic, settings)
    if settings or heuristic is not None:
        raise InputError(f"--{next(iter(settings), 'heuristic')} is for the problem of --start-from, and none is given")
    return options, None


def hunt(
    solver: SolverGiven = None,
    kind: str = "grid",
    *,
    command: Command = None,
    start_from: Any = None,
    db: Db = None,
    **options: Any,
) -> Hunt:
    """Look for a case on which a solver is wrong, and shrink it. The finding is true if there was none.

    A `grid` solver is called as `solver(cells, start, goal)`, and a `graph` solver as `solver(edges, start, goal, h)`.
    It returns a path or None. In place of a function, give `FILE.py:NAME`, or a program as `command`.

    `start_from` is a case of your own to shrink: the solver's arguments as a tuple, or anything that `load` takes or
    returns. Options, and the settings of `load`, have their command-line names.

    Raises `InputError` for a bad request. Whatever the solver does wrong is a finding.
    """
    options, own = _prepared(start_from, kind, options)
    with closing(_solver(solver, command, kind)) as called, progress.logged_if_unwatched() if own else nullcontext():
        hunter = _Hunter(called, kind, options, own)
        for first in hunter.failures():
            if failure := hunter.shrunk(first):
                hunter.report(failure, first)
                hunter.explain(failure)
                break
    if not hunter.found and options["store"]:
        hunter.store(db)
    return hunter.finding()


def judge(
    solver: SolverGiven = None, kind: str = "grid", *, case: Any, command: Command = None, **options: Any
) -> Hunt:
    """As `hunt` with `start_from=case`, but the solver is called once, and nothing is shrunk or stored."""
    options, own = _prepared(case, kind, options)
    if own is None:
        raise InputError("judge needs a case")
    with closing(_solver(solver, command, kind)) as called:
        hunter = _Hunter(called, kind, options, own)
        for failure in hunter.failures():
            hunter.report(failure, failure)
    return hunter.finding()
