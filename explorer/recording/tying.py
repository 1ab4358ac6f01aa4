"""Ties a stored trace to a problem, or to an algorithm, that is named only afterwards."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from explorer.errors import InputError
from explorer.formats.traces.spelling import Spelling
from explorer.kinds.families import Family
from explorer.problems.instance import Instance
from explorer.recording.declarations import as_declared
from explorer.store.file.database import Store
from explorer.store.records import RunRecord, as_tied, read_path
from explorer.store.traces.opening import open_trace
from explorer.store.traces.reader import TraceReader
from explorer.store.traces.run_rows import insert_inputs
from explorer.store.traces.writer import patch_rows, update_run
from explorer.trace import Status


def _store_tie(reader: TraceReader, spelling: Spelling, respelled: list[tuple[str, int]], path: list[str]) -> None:
    run, content = reader.record, spelling.instance.content()

    def write(connection: Connection) -> None:
        if content:
            insert_inputs(connection, [content])
        patch_rows(connection, run.id, {("nodes", "state"): respelled} if respelled else {})
        update_run(connection, run.id, spelling.tie({"recipe": run.recipe, "path": path}))

    reader.store.write(write)


def _holds_as_it_is(run: RunRecord, instance: Instance) -> bool:
    """A key leaves out what does not change the problem: its name, its positions, and the order of its moves."""
    tied, content = as_tied(run), instance.content()
    if (tied.kind, tied.problem, tied.input) != (instance.kind, instance.name, content and content.digest):
        return False
    return instance.variant(tied.recipe) == instance.variant(instance.recipe())


def tie(reader: TraceReader, instance: Instance) -> tuple[list[str], list[str]]:
    """Each node's state and the answer's path, as the problem spells them.

    A finished trace that starts where a new problem does is tied to it for good, and takes its spelling.
    """
    run, store = reader.record, reader.store
    written, path = reader.columns("nodes", "state")[0].tolist(), read_path(store, run.id)[0]
    is_its_problem = run.problem_key == instance.key()
    if is_its_problem and _holds_as_it_is(run, instance):
        return written, path
    spelling = Spelling(instance)
    texts, path = spelling(written), spelling(path)
    if not (spelling.fits or is_its_problem):
        (start,) = instance.state_texts([instance.root])
        raise InputError(f"run {run.id} starts from {written[0]}, and {instance.name} from {start}; is it its problem?")
    if store.writable and run.record == "full" and run.status != Status.RUNNING:
        changes = [(text, node) for node, text in enumerate(texts) if text != written[node]]
        _store_tie(reader, spelling, changes, path)
    return texts, path


def why_not_tied(run: RunRecord) -> str | None:
    """Why a run cannot be given a problem or an algorithm for good, if it cannot."""
    if not run.is_imported:
        return f"Run {run.id} is a search of our own, whose problem and algorithm are known."
    if not run.seeks_a_path:
        return f"Run {run.id} searched {run.family.noun}, and only a search for a path is held against its problem."
    if run.record == "packed":
        return f"Run {run.id} has a packed trace, which cannot be tied. Unpack it first, on the run's own page."
    if run.record != "full" or not run.nodes:
        return f"Run {run.id} has no trace, and so cannot be tied."
    return f"Run {run.id} is still being recorded." if run.status == Status.RUNNING else None


def describe_trace(
    store: Store, run: RunRecord, instance: Instance | None, algorithm: str | None, options: Mapping[str, Any]
) -> None:
    """Stores what a trace is a search of, and by which rules. If either is refused, neither is stored."""
    if reason := why_not_tied(run):
        raise InputError(reason)
    if instance and instance.family is not Family.PATHS:
        raise InputError(f"{instance.name} is {instance.family.noun}, and run {run.id} is a search for a path")
    if (algorithm or options) and (reason := run.search_kind.why_not_other_rules()):
        raise InputError(f"run {run.id} is a trace of {run.algorithm}, and {reason}")
    declared = as_declared(run, algorithm, dict(options)) if algorithm or options else None
    if instance:
        tie(open_trace(store, run), instance)
    if declared:
        rules = {"algorithm": declared.algorithm, "discipline": vars(declared.discipline), "options": declared.options}
        store.write(lambda connection: update_run(connection, run.id, rules))
