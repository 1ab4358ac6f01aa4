"""Which format a file is in, and how an older one is read without being upgraded."""

import sqlite3
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.errors import StoreError
from explorer.store.file.connection import TidyConnection, connect
from explorer.store.format import APPLICATION_ID, REVISION

if TYPE_CHECKING:
    from sqlalchemy import Table

_STORED_REVISION = "SELECT max(version_num) FROM alembic_version"


def _tables() -> "Mapping[str, Table]":
    from explorer.store.models import metadata  # a query of a current store does not wait for SQLAlchemy

    return metadata.tables


def revision_of(connection: sqlite3.Connection, name: str) -> str | None:
    """The schema's version, or None if the database is empty. Raises if it is not a store that we can read."""
    owner, tables, changes = connection.execute(
        "SELECT application_id, (SELECT count(*) FROM sqlite_schema), schema_version "
        "FROM pragma_application_id, pragma_schema_version"
    ).fetchone()
    if (owner, tables, changes) == (0, 0, 0):
        return None
    if owner != APPLICATION_ID:
        raise StoreError(f"{name} is not a Search Explorer store: it is another program's database")
    # A view in a table's place would be a stranger's SQL for us to run.
    views = {view.lower() for (view,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'view'")}
    if views & {*_tables(), "alembic_version"}:
        raise StoreError(f"{name} is corrupt: a view stands in place of one of its tables")
    revision = str(connection.execute(_STORED_REVISION).fetchone()[0])
    if not (revision.isdecimal() and len(revision) == len(REVISION) and revision <= REVISION):
        raise StoreError(
            f"{name} was written by a newer Search Explorer (format {revision}; this one reads up to "
            f"{REVISION}); upgrade search-explorer to open it"
        )
    return revision


def stand_in(connection: sqlite3.Connection, table: "Table", schema: str = "main") -> str | None:
    """A query that gives a table as the models describe it, or None if the file has the table so.

    A column that the file lacks is null, and a table that it lacks is empty, as they are after an upgrade.
    """
    present = {name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?, ?)", (table.name, schema))}
    if present.issuperset(table.c.keys()):
        return None
    columns = ", ".join(f'"{c.name}"' if c.name in present else f'NULL AS "{c.name}"' for c in table.c)
    return f"SELECT {columns} " + (f"FROM {schema}.{table.name}" if present else "WHERE 0")


def connect_as_current(path: Path, mode: str = "rw", temp_store: str = "DEFAULT") -> TidyConnection:
    """A connection for reading, on which temporary views supply what an older format lacks."""
    with ExitStack() as on_failure:
        connection = connect(path, mode)
        on_failure.callback(connection.close)
        connection.execute(f"PRAGMA temp_store = {temp_store}")  # a later change would drop the views
        if connection.execute(_STORED_REVISION).fetchone() != (REVISION,):
            for table in _tables().values():
                if query := stand_in(connection, table):
                    connection.execute(f"CREATE TEMP VIEW {table.name} AS {query}")
        on_failure.pop_all()
    return connection
