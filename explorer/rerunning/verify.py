"""Searches again from what the store kept of a run, and holds the two traces against each other."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.analysis.finding import Finding
from explorer.errors import InputError
from explorer.formats.stored import stored_heuristic, stored_instance
from explorer.problems.instance import HeuristicChoice, Instance
from explorer.recording.record import record_run
from explorer.search.algorithms import ALGORITHMS
from explorer.search.driver import Driver
from explorer.search.options import DEFAULT_BUDGETS
from explorer.search.plan import Plan, make_plan
from explorer.store.file.database import Store
from explorer.store.models import TRACE_TABLES, counter_of
from explorer.store.records import RunRecord, find_record, read_answer, read_path
from explorer.store.traces.opening import open_trace
from explorer.store.traces.reader import WORDS, MissingRowsError
from explorer.trace import DIGEST_ENDING, STOPPED, Chunk, Coded, Result

_ANSWER = ("status", "cost", "value", "expanded", "generated", "reopened", "nodes", "leaves", "cutoffs")


@dataclass(frozen=True)
class Verification(Finding):
    run: int
    identical: bool
    prefix: bool
    """The run had been stopped, so it was checked as far as it got."""
    rows: int
    """Rows compared; none for a `summary` run."""
    difference: str | None
    full_run: int | None = None

    def __bool__(self) -> bool:
        return self.identical

    def sentence(self) -> str:
        if self.identical:
            rows = f"all {self.rows:,} rows" if self.rows > 1 else "1 row"
            compared = rows if self.rows else "the counters and the solution"
            extent = " as far as it got" if self.prefix else ""
            told = f"Run {self.run} is verified{extent}: searching again gives {compared} unchanged."
        else:
            told = f"Run {self.run} does not repeat: {self.difference}."
        return told + (f" Its full trace is run {self.full_run}." if self.full_run else "")


def plan_again(run: RunRecord, instance: Instance, heuristic: HeuristicChoice, **changes: Any) -> Plan:
    if run.algorithm not in ALGORITHMS:
        raise InputError(
            f"run {run.id} was made by {run.algorithm}, which this process has not registered; "
            "from Python, import the file that defines it first"
        )
    unrepeated = ("max_seconds", "max_cpu_seconds", "max_memory", DIGEST_ENDING)
    options = {name: value for name, value in run.options.items() if not name.endswith(unrepeated)}
    if "priority" in options and changes["priority"] is None:
        raise InputError(
            f"run {run.id} used Python code, which a store never holds; name it with --priority {options['priority']}"
        )
    plan = make_plan(instance, run.algorithm, heuristic, options | {"label": run.label} | changes)
    return replace(plan, algorithm=plan.algorithm.as_it_made(run.discipline))


class _RowChecker:
    """A sink that holds each chunk against the stored rows."""

    def __init__(self, store: Store, run: RunRecord) -> None:
        self._reader, self._prefix = open_trace(store, run), run.status in STOPPED
        self.start_again()

    def start_again(self) -> None:
        self._left = {table: self._reader.count_stored(table) for table in TRACE_TABLES}
        self.rows = 0
        self.difference: str | None = None

    def _check(self, table: str, columns: dict[str, Any]) -> str | None:
        counters = columns[counter_of(table)]
        if len(counters) > self._left[table] and not self._prefix:
            return f"the store lacks some of the {table}"
        count = min(len(counters), self._left[table])
        try:
            stored = self._reader.columns(table, *columns, span=range(counters[0], counters[0] + count))
        except MissingRowsError:
            return f"the store lacks some of the {table}"
        self._left[table] -= count
        self.rows += count
        for (name, again), kept in zip(columns.items(), stored, strict=True):
            if isinstance(again, Coded):
                again = again.codes if name in WORDS else np.array(list(again.labels), object)[np.asarray(again.codes)]
            again = np.asarray(again, kept.dtype)[:count]
            both_nan = (again != again) & (kept != kept)
            if (differs := (again != kept) & ~both_nan).any():
                at = int(differs.argmax())
                was, now = (WORDS[name][column[at]] if name in WORDS else column[at] for column in (kept, again))
                return (
                    f"{table} {counter_of(table)} {counters[at]}: the stored {name} is {was}, and the search now "
                    f"gives {now}"
                )
        return None

    def __call__(self, chunk: Chunk, result: Result) -> None:
        for table, columns in chunk.items():
            self.difference = self.difference or self._check(table, columns)

    def finish(self) -> str | None:
        extra = [
            f"the store has {count:,} more {table} than the search gives"
            for table, count in self._left.items()
            if count
        ]
        return self.difference or next(iter(extra), None)


def _answer_difference(
    store: Store, run: RunRecord, again: RunRecord | Result, path: list[str], answer: dict[str, Any]
) -> str | None:
    if run.status in STOPPED:
        short = again.generated < run.generated or (run.record == "summary" and again.expanded > run.expanded)
        return "the search no longer gets as far as the stored run, in the same number of steps" if short else None
    for name in _ANSWER:
        if getattr(run, name) != getattr(again, name):
            return f"the stored {name} is {getattr(run, name)}, and the search now gives {getattr(again, name)}"
    if read_answer(store, run.id) not in (answer, {}):  # earlier releases stored none
        return "the search now gives another answer"
    return None if path == read_path(store, run.id)[0] else "the search now gives another path"


def plan_to_repeat(
    store: Store, run: RunRecord, record: str, problem: Any = None, heuristic: Any = None, priority: Any = None
) -> Plan:
    """The run's own search, as far as it got. `problem`, `heuristic` and `priority` are its Python code."""
    if run.status == "running":
        raise InputError(f"run {run.id} is still being recorded")
    instance = stored_instance(store, run, problem)
    choice = stored_heuristic(store, run, instance, heuristic)
    # One more successor than was stored brings out every row that came before it.
    budget = run.generated + (run.has_trace or run.status not in STOPPED)
    return plan_again(run, instance, choice, record=record, max_generated=budget, priority=priority)


def verify(
    store: Store, run: RunRecord, problem: Any, heuristic: Any, full: bool, most: int | None, priority: Any = None
) -> Verification:
    stopped = run.status in STOPPED
    if full and run.record == "summary":
        plan = plan_to_repeat(store, run, "full", problem, heuristic, priority)
        if run.generated > (most or DEFAULT_BUDGETS["full"]):
            raise InputError(
                f"run {run.id} generated {run.generated:,} nodes; to store them all, allow it with --max-generated"
            )
        again = find_record(store, record_run(store, plan))
        difference = _answer_difference(store, run, again, read_path(store, again.id)[0], read_answer(store, again.id))
        return Verification(run.id, difference is None, stopped, 0, difference, again.id)

    record = "full" if run.has_trace else "summary"  # rows are compared as text, however they are stored
    plan = plan_to_repeat(store, run, record, problem, heuristic, priority)
    checker = _RowChecker(store, run) if run.has_trace else None
    with plan.instance.at_work(plan.heuristic):
        driver = Driver(plan)
        rest, result = driver.run_unstored(checker, checker.start_again) if checker else driver.run_unstored()
    if driver.error and run.status != "failed":
        raise driver.error
    if checker:
        checker(rest, result)
    difference = (checker and checker.finish()) or _answer_difference(
        store, run, result, result.path, result.answer or {}
    )
    return Verification(run.id, difference is None, stopped, checker.rows if checker else 0, difference)
