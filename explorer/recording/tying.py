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
from explorer.store.records import RunRecord, read_path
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


def tie(reader: TraceReader, instance: Instance) -> tuple[list[str], list[str]]:
    """Each node's state and the answer's path, as the problem spells them.

    A finished trace that starts where a new problem does is tied to it for good, and takes its spelling.
    """
    run, store = reader.record, reader.store
    written, path = reader.columns("nodes", "state")[0].tolist(), read_path(store, run.id)[0]
    if run.problem_key == instance.key():
        return written, path
    spelling = Spelling(instance)
    texts, path = spelling(written), spelling(path)
    if not spelling.fits:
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
    if run.record != "full" or not run.nodes:
        return f"Run {run.id} has {'a packed' if run.record == 'packed' else 'no'} trace, which cannot be tied."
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
