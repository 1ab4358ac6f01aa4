"""The parts of `check` that need the problem itself: tying a trace to it, and searching it for the best answer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from explorer.analysis.checks.answer import promised_factor
from explorer.analysis.checks.check import Check, check
from explorer.analysis.checks.ground import Best, Problem
from explorer.errors import InputError
from explorer.formats.loader import load
from explorer.formats.stored import known_instance
from explorer.formats.traces.spelling import Spelling
from explorer.problems.instance import Instance
from explorer.recording.declarations import declared, split_keywords
from explorer.search.driver import Driver
from explorer.search.plan import make_plan
from explorer.store.file.database import Store
from explorer.store.models import inputs
from explorer.store.records import RunRecord, as_tied, read_path
from explorer.store.traces.opening import open_trace
from explorer.store.traces.reader import TraceReader
from explorer.store.traces.writer import patch_rows, update_run
from explorer.trace import STOPPED, Status

# Our own search may do this much, or ten times the work of the trace if that is more.
_SUCCESSORS = 5_000_000
_SECONDS = 20
_OTHER_THAN_ASTAR = ("greedy", "ucs", "bfs", "dfs")


def _best_answer(instance: Instance, run: RunRecord) -> Best | None:
    """The cheapest path, or for a breadth-first search the shortest. None if the run's ending needs neither."""
    judged = run.status == Status.STUCK or promised_factor(run.discipline) is not None
    if run.status in STOPPED or not judged or not instance.has_goal:
        return None
    is_guided = instance.fit(instance.default_heuristic).admissible
    algorithm = "bfs" if run.discipline.by_arrival else "astar" if is_guided else "ucs"
    budgets = {"max_generated": max(_SUCCESSORS, 10 * run.generated), "max_seconds": max(_SECONDS, 10 * run.seconds)}
    plan = make_plan(instance, algorithm, None, {"record": "summary", **budgets})
    with instance.at_work(plan.heuristic):
        driver = Driver(plan)
        _, result = driver.run(lambda chunk, result: None)
    if result.status == Status.INTERRUPTED:
        raise KeyboardInterrupt
    if driver.error:
        raise driver.error
    return Best(result.status not in STOPPED, result.cost, result.path)


def _store_tie(reader: TraceReader, spelling: Spelling, respelled: list[tuple[str, int]], path: list[str]) -> None:
    run, content = reader.record, spelling.instance.content()

    def write(connection: Connection) -> None:
        if content:
            connection.execute(inputs.insert().prefix_with("OR IGNORE").values(content._asdict()))
        patch_rows(connection, run.id, {("nodes", "state"): respelled} if respelled else {})
        update_run(connection, run.id, spelling.tie({"recipe": run.recipe, "path": path}))

    reader.store.write(write)


def _held_against(reader: TraceReader, instance: Instance) -> Problem:
    """A finished trace that starts where a new problem does is tied to it for good, and takes its spelling."""
    run, store = reader.record, reader.store
    written, path = reader.columns("nodes", "state")[0].tolist(), read_path(store, run.id)[0]
    if run.problem_key == instance.key():
        return Problem(instance, written, path, _best_answer(instance, run))
    spelling = Spelling(instance)
    texts, path = spelling(written), spelling(path)
    if not spelling.fits:
        (start,) = instance.state_texts([instance.root])
        raise InputError(f"run {run.id} starts from {written[0]}, and {instance.name} from {start}; is it its problem?")
    if store.writable and run.record == "full" and run.status != Status.RUNNING:
        changes = [(text, node) for node, text in enumerate(texts) if text != written[node]]
        _store_tie(reader, spelling, changes, path)
    return Problem(instance, texts, path, _best_answer(instance, run))


def _as_declared(run: RunRecord, algorithm: str | None, options: dict[str, Any]) -> RunRecord:
    """Its nodes stay states or paths, as they were recorded; the check allows for either."""
    factor, name = options.pop("factor", None), algorithm or run.algorithm
    rule, stored = declared(name, factor, options)
    if rule is None:
        raise InputError(f'the rules of "{name}" are not known; give -a astar, ucs, greedy, bfs or dfs')
    if algorithm is None and factor is None and run.discipline.order_is_known:
        rule = replace(rule, h_weight=run.discipline.h_weight)
    return replace(run, algorithm=name, discipline=replace(rule, tree=run.discipline.tree), options=stored)


def _problem_of(store: Store, run: RunRecord, problem: Any, settings: Mapping[str, Any]) -> Instance | None:
    if problem is not None:
        return load(problem, **settings)
    return known_instance(store, as_tied(run)) if run.is_imported else None


def _checked(store: Store, run: RunRecord, instance: Instance | None) -> Check:
    reader = open_trace(store, run)
    if instance is None or run.is_game or not run.nodes:
        return check(reader)
    if instance.is_game:
        raise InputError(f"{instance.name} is a game, and `check` is for searches with an Open list")
    return check(reader, _held_against(reader, instance))


def check_run(store: Store, run: RunRecord, problem: Any, algorithm: str | None, keywords: Mapping[str, Any]) -> Check:
    settings, options = split_keywords(keywords)
    if not run.is_imported and (problem is not None or algorithm or settings or options):
        raise InputError(f"run {run.id} is a search of our own, whose problem and rules are known; use `verify`")
    if settings and problem is None:
        raise InputError(f"--{next(iter(settings))} is a setting of the problem; name that with --problem")
    judged = _as_declared(run, algorithm, options) if algorithm or options else run
    instance = _problem_of(store, run, problem, settings)
    found = _checked(store, judged, instance)
    if found.assumed and not found:
        fitting = (name for name in _OTHER_THAN_ASTAR if _checked(store, _as_declared(run, name, {}), instance))
        if other := next(fitting, None):
            found.notes.insert(0, f"No fault is found if it is {other}; say so with `check {run.id} -a {other}`.")
    return found
