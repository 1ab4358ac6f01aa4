"""Reads the `runs` table."""

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from sqlalchemy import ColumnElement, Row, bindparam, func, select

from explorer.errors import InputError, NotFoundError, StoreError, shorten
from explorer.kinds import SearchKind, kind_of
from explorer.kinds.families import Family
from explorer.store.file import locks
from explorer.store.file.database import Store
from explorer.store.models import inputs, runs
from explorer.trace import AS_REPORTED, HEURISTIC_REVISION, Discipline, Status


@dataclass(frozen=True, repr=False)
class RunRecord:
    """A row of `runs`, less its path and its answer; `models.py` describes the columns."""

    id: int
    uuid: str
    created: str
    version: str
    problem: str
    kind: str
    problem_key: str
    algorithm: str
    heuristic: str
    record: str
    status: str
    cost: float | None
    length: int | None
    expanded: int
    generated: int
    reopened: int
    nodes: int
    seconds: float
    compiled: bool
    optimal: bool
    guarantee: str | None
    message: str | None
    value: float | None
    exact: bool | None
    best_move: str | None
    leaves: int | None
    cutoffs: int | None
    deepest: int | None
    experiment: str | None
    instance: str | None
    configuration: str | None
    task: str | None
    expected: float | None
    mismatch: bool | None
    input: str | None
    heuristic_input: str | None
    heuristic_source: str | None
    label: str | None
    trace_bytes: int | None
    cpu_seconds: float | None
    peak_bytes: int | None
    instance_group: str | None
    recipe: dict[str, Any]
    options: dict[str, Any]
    discipline: Discipline

    @classmethod
    def holding(cls, fields: dict[str, Any]) -> Self:
        """It keeps this very dict. A frozen class's own constructor takes ten times as long."""
        record = object.__new__(cls)
        object.__setattr__(record, "__dict__", fields)
        return record

    @property
    def search_kind(self) -> SearchKind:
        """Answers for its algorithm, as `kind` names its problem's domain."""
        return kind_of(self.discipline)

    @property
    def family(self) -> Family:
        return self.search_kind.family

    @property
    def seeks_a_path(self) -> bool:
        return self.family is Family.PATHS

    @property
    def is_enumeration(self) -> bool:
        """It set out to record all that its start can reach."""
        return not self.search_kind.seeks_a_goal

    @property
    def is_game(self) -> bool:
        return self.discipline.is_game

    def __conform__(self, protocol: object) -> int:
        """How `sqlite3` binds a run that is given as a query's parameter."""
        return self.id

    @property
    def has_trace(self) -> bool:
        return self.record in ("full", "packed")

    @property
    def is_imported(self) -> bool:
        """Recorded from someone else's search code, so that nothing about it is vouched for."""
        return self.kind == "trace"

    @property
    def is_reported(self) -> bool:
        """Made by another program that a suite ran. Its answer and its counters are what it printed, unverified."""
        return AS_REPORTED in self.options

    def count(self, counter: str) -> int | None:
        """Such as `generated`. None if another program did not print it, although the column then holds 0."""
        is_known = not self.is_reported or counter in self.options[AS_REPORTED]["printed"]
        return getattr(self, counter) if is_known else None

    @property
    def may_have_several_roots(self) -> bool:
        return self.is_imported or not self.search_kind.grows_from_the_start

    @property
    def rounding(self) -> float:
        """How far an imported run's figures may be off, for having been printed with few digits."""
        return float(self.recipe.get("rounding", 0))

    @property
    def heuristic_code(self) -> str:
        """What tells two heuristics of one name apart: a function's digest, or a built-in one's revision."""
        return self.heuristic_source or str(self.options.get(HEURISTIC_REVISION, ""))

    @property
    def method(self) -> str:
        return self.algorithm if self.heuristic == "zero" else f"{self.algorithm} ({self.heuristic})"

    def __repr__(self) -> str:
        return f"<run {self.id}: {self.method} on {self.problem}, {self.status}>"


def record_fields(run: RunRecord) -> dict[str, Any]:
    """The fields that make up a `RunRecord`, for building a subclass from one."""
    return {name: getattr(run, name) for name in RunRecord.__dataclass_fields__}


@lru_cache
def _settings(options: str, discipline: str, algorithm: str) -> dict[str, Any]:
    return {"options": json.loads(options), "discipline": Discipline.stored(json.loads(discipline), algorithm)}


def record_of_row(row: dict[str, Any]) -> RunRecord:
    """Of a run that was just inserted. Reading it back would take as long as a short search."""
    fields = row | _settings(row["options"], row["discipline"], row["algorithm"])
    fields.update(status=str(row["status"]), recipe=json.loads(row["recipe"]), options=fields["options"].copy())
    del fields["path"], fields["actions"], fields["answer"]
    return RunRecord.holding(fields)


_RECORDS = select(*(runs.c[name] for name in RunRecord.__dataclass_fields__))
_BY_ID = _RECORDS.where(runs.c.id == bindparam("id"))
DIED = "the process that was recording it ended"


def _record(row: Any) -> RunRecord:
    return RunRecord(*row[:-1], Discipline.stored(row[-1], row.algorithm))  # type: ignore[call-arg]


def mark_stopped(store: Store, uuids: Iterable[str], status: Status, message: str | None) -> None:
    """This does not wait for a busy store: a run left `running` reads as interrupted once its lock is free."""
    unfinished = runs.update().where(runs.c.uuid.in_(uuids), runs.c.status == Status.RUNNING)
    with suppress(StoreError):
        store.write(lambda c: c.execute(unfinished, {"status": status, "message": message}), give_up=lambda: True)


def mark_dead_runs(store: Store) -> set[int]:
    """Find the runs whose recorders died, and store that they were interrupted if the store allows it."""
    with store.reading() as connection:
        running = connection.exec_driver_sql("SELECT id, uuid FROM runs WHERE status = 'running'").all()
    dead = {run_id: uuid for run_id, uuid in running if not locks.is_held(store.path, locks.recording(uuid))}
    if dead and store.writable:
        mark_stopped(store, dead.values(), Status.INTERRUPTED, DIED)
    return set(dead)


def _read(store: Store, query: Any, **parameters: Any) -> list[RunRecord]:
    def fetch() -> list[RunRecord]:
        with store.reading() as connection:
            try:
                return [_record(row) for row in connection.execute(query, parameters)]
            except (ValueError, TypeError) as error:
                raise StoreError(f"{store.name} is corrupt: a run's settings cannot be read") from error

    records = fetch()
    if any(record.status == Status.RUNNING for record in records) and (dead := mark_dead_runs(store)):
        stopped = {"status": Status.INTERRUPTED.value, "message": DIED}
        return [replace(r, **stopped) if r.status == Status.RUNNING and r.id in dead else r for r in fetch()]  # type: ignore[arg-type]
    return records


def find_record(store: Store, reference: int | str) -> RunRecord:
    """The run with this id, or the newest for `last`."""
    text = str(reference).strip().lower()
    if text == "last":
        found = _read(store, _RECORDS.order_by(runs.c.id.desc()).limit(1))
    elif text.isdecimal() and len(text) < 19:
        found = _read(store, _BY_ID, id=int(text))
    else:
        raise InputError(f'"{shorten(reference)}" is not a run; give its number, or `last`')
    if not found:
        raise NotFoundError(f"{store.name} has no runs" if text == "last" else f"{store.name} has no run {text}")
    return found[0]


def list_records(
    store: Store, *conditions: ColumnElement[bool], order: Any = runs.c.id, limit: int | None = None, offset: int = 0
) -> list[RunRecord]:
    if not store.exists():
        return []
    return _read(store, _RECORDS.where(*conditions).order_by(order, runs.c.id).limit(limit).offset(offset))


def count_records(store: Store, *conditions: ColumnElement[bool]) -> int:
    if not store.exists():
        return 0
    with store.reading() as connection:
        return connection.execute(select(func.count()).select_from(runs).where(*conditions)).scalar_one()


def _read_columns(store: Store, run_id: int, *names: str) -> Row[Any]:
    with store.reading() as connection:
        row = connection.execute(select(*runs.c[names]).where(runs.c.id == run_id)).first()
    if row is None:
        raise NotFoundError(f"{store.name} has no run {run_id}")
    return row


def read_path(store: Store, run_id: int) -> tuple[list[str], list[str]]:
    """The states and the actions of a run's solution."""
    row = _read_columns(store, run_id, "path", "actions")
    return row.path, row.actions


def read_shortfall(store: Store, run: RunRecord) -> str | None:
    """What a run that found no goal gives instead, in words."""
    return None if run.cost is not None else run.search_kind.short_of_a_goal(lambda: read_answer(store, run.id))


def read_answer(store: Store, run_id: int) -> dict[str, Any]:
    """What a run's search gave besides a path. Most give nothing."""
    return _read_columns(store, run_id, "answer").answer or {}


def read_answers(store: Store, run_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    """By run. One that has none is left out."""
    wanted = set(run_ids)
    query = select(runs.c.id, runs.c.answer).where(runs.c.id.between(min(wanted), max(wanted)))
    with store.reading() as connection:
        return {run_id: answer for run_id, answer in connection.execute(query) if answer and run_id in wanted}


def read_input(store: Store, digest: str) -> bytes:
    with store.reading() as connection:
        content = connection.scalar(select(inputs.c.content).where(inputs.c.digest == digest))
    if content is None:
        raise StoreError(f"{store.name} is corrupt: the input {digest} of a run is missing")
    return bytes(content)


def as_tied(run: RunRecord) -> RunRecord:
    """A trace of other code that is tied to a problem, with that problem's kind and recipe. Any other run as it is."""
    tie = run.recipe.get("tied_to") if run.is_imported else None
    return run if tie is None else RunRecord(**record_fields(run) | {"kind": tie["kind"], "recipe": tie["recipe"]})
