"""Deleting runs, indexing them, and giving space back."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress

from sqlalchemy import Connection

from explorer import progress
from explorer.errors import InputError
from explorer.store.file.database import Store
from explorer.store.file.holding import sole_holder
from explorer.store.format import ALWAYS_ROWS
from explorer.store.models import TRACE_TABLES, blocks, counter_of
from explorer.store.records import RunRecord, find_record
from explorer.trace import Status

_ROWS_PER_DELETE = 200_000  # keeps the journal small, and other programs' waits short
_BLOCKS_PER_DELETE = 200
_INDEXED = {"nodes": ("state",), "edges": ("src", "dst"), "expansions": ("node",)}


def _indexes(run_id: int) -> Iterator[tuple[str, str, str]]:
    for table, columns in _INDEXED.items():
        for column in columns:
            yield f"run_{run_id:d}_{table}_{column}", table, column


def index_run(store: Store, run_id: int) -> list[str]:
    """Partial indexes on one run's rows. They cost other runs' writes next to nothing."""
    store.check_writable()
    if find_record(store, run_id).record == "packed":
        raise InputError(f"run {run_id} is packed, and an index needs its rows; `unpack {run_id}` makes them")
    for name, table, column in _indexes(run_id):
        progress.report(f"indexing {table}.{column}")
        with store.writing() as connection:
            connection.exec_driver_sql(
                f"CREATE INDEX IF NOT EXISTS {name} ON {table} (run_id, {column}) WHERE run_id = {run_id:d}"
            )
    with store.writing() as connection:
        connection.exec_driver_sql("ANALYZE")
    return [name for name, _, _ in _indexes(run_id)]


def drop_indexes(connection: Connection, run_id: int) -> None:
    for name, _, _ in _indexes(run_id):
        connection.exec_driver_sql(f"DROP INDEX IF EXISTS {name}")


def tables_of(record: str) -> list[str]:
    """The tables in which a run that was recorded this way has its trace."""
    if record == "full":
        return list(TRACE_TABLES)
    return [*ALWAYS_ROWS, blocks.name] if record == "packed" else list(ALWAYS_ROWS)


def _strays(connection: Connection, table: str) -> list[tuple[int, str | None]]:
    """The id and uuid of each run that should have no rows here but has; a deleted one has no uuid."""
    hop = f"SELECT min(run_id) FROM {table}"
    present = connection.exec_driver_sql(
        f"WITH RECURSIVE seen(id) AS ({hop} UNION ALL SELECT ({hop} WHERE run_id > id) FROM seen WHERE id NOTNULL) "
        "SELECT id, uuid, record FROM seen LEFT JOIN runs USING (id) WHERE id NOTNULL"
    )
    return [(run_id, uuid) for run_id, uuid, record in present if uuid is None or table not in tables_of(record)]


def _delete_some(connection: Connection, table: str, run_id: int) -> int:
    """Returns about how many rows' worth it deleted."""
    if table == blocks.name:
        first_few = f"SELECT rowid FROM blocks WHERE run_id = ? LIMIT {_BLOCKS_PER_DELETE}"
        count = connection.exec_driver_sql(f"DELETE FROM blocks WHERE rowid IN ({first_few})", (run_id,)).rowcount
        return count * (_ROWS_PER_DELETE // _BLOCKS_PER_DELETE)
    counter = counter_of(table)
    return connection.exec_driver_sql(
        f"DELETE FROM {table} WHERE run_id = ?1 AND {counter} < "
        f"(SELECT min({counter}) FROM {table} WHERE run_id = ?1) + {_ROWS_PER_DELETE}",
        (run_id,),
    ).rowcount


def _clear(store: Store, table: str, run_ids: list[int]) -> None:
    while run_ids:
        progress.report(f"deleting {table}")
        with store.writing() as connection:
            deleted = 0
            while run_ids and deleted < _ROWS_PER_DELETE:
                deleted += (count := _delete_some(connection, table, run_ids[-1]))
                if not count:
                    run_ids.pop()


def _strays_by_table(store: Store) -> dict[str, list[tuple[int, str | None]]]:
    with store.reading() as connection:
        return {table: _strays(connection, table) for table in (*TRACE_TABLES, blocks.name)}


def converting(store: Store, run_id: int, uuid: str) -> AbstractContextManager[None]:
    """Only whoever holds this may change a run's encoding, or delete what it has of the other."""
    return sole_holder(store, uuid, f"run {run_id} is being packed or unpacked by another process")


def clear_other_encoding(store: Store, run_id: int) -> None:
    """For a caller that is `converting` the run."""
    for table, strays in _strays_by_table(store).items():
        _clear(store, table, [stray for stray, _ in strays if stray == run_id])


def _sweep(store: Store) -> None:
    """Delete the traces of deleted runs, and what a `pack` or an `unpack` left when it was killed."""
    half_converted = dict[int, str]()
    for table, strays in _strays_by_table(store).items():
        _clear(store, table, [run_id for run_id, uuid in strays if uuid is None])
        half_converted |= {run_id: uuid for run_id, uuid in strays if uuid is not None}
    for run_id, uuid in half_converted.items():
        with suppress(InputError), converting(store, run_id, uuid):
            clear_other_encoding(store, run_id)


def delete_runs(store: Store, records: Sequence[RunRecord]) -> None:
    """The runs go first, all at once. Their rows follow in batches, which a later call finishes if this one dies."""
    if live := [record.id for record in records if record.status == Status.RUNNING]:
        raise InputError(f"run {live[0]} is still being recorded; stop it first")
    store.check_writable()
    with store.writing() as connection:
        for record in records:
            connection.exec_driver_sql("DELETE FROM runs WHERE id = ?", (record.id,))
            drop_indexes(connection, record.id)
        connection.exec_driver_sql(
            "DELETE FROM inputs WHERE digest NOT IN (SELECT input FROM runs WHERE input NOTNULL "
            "UNION SELECT heuristic_input FROM runs WHERE heuristic_input NOTNULL)"
        )
    _sweep(store)


def bytes_held(store: Store) -> tuple[int, int]:
    """The size of the file, and how much of that is free. `vacuum` gives back at least that."""
    if not store.exists():
        return 0, 0
    with store.reading() as connection:
        page, pages, free = (
            connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
            for name in ("page_size", "page_count", "freelist_count")
        )
    return page * pages, page * free


def vacuum(store: Store) -> int:
    """Shrink the file to fit its contents. Returns the bytes given back."""
    store.require()
    store.check_writable()
    _sweep(store)
    progress.report("rewriting the store")
    before = store.path.stat().st_size
    store.vacuum()
    return max(0, before - store.path.stat().st_size)
