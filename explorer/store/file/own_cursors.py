"""Finds out whether this program is itself in the way, with an SQLite connection that it opened on the store."""

import gc
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from explorer.store.file.connection import TidyConnection


def _is_unfinished(cursor: sqlite3.Cursor) -> bool:
    """A cursor refers to its statement until the last row is read. `sqlite3` has no direct way to ask."""
    return any(type(part).__name__ == "Statement" for part in gc.get_referents(cursor))


def _busy_connection(thing: sqlite3.Connection | sqlite3.Cursor) -> sqlite3.Connection | None:
    if isinstance(thing, sqlite3.Cursor):
        return thing.connection if _is_unfinished(thing) else None
    try:
        return thing if thing.in_transaction else None
    except sqlite3.ProgrammingError:  # it is closed
        return None


def _may_be_on(connection: sqlite3.Connection, path: Path) -> bool:
    if isinstance(connection, TidyConnection):
        return connection.lent_on == path
    try:
        with closing(sqlite3.Cursor(connection)) as cursor:
            files = [file for _, _, file in cursor.execute("PRAGMA database_list").fetchall()]
    except sqlite3.Error:  # only the thread that opened it may ask, and only until it is closed
        return True
    return any(file and Path(os.fsdecode(file)).resolve() == path for file in files)


def holds_a_lock_on(path: Path) -> bool:
    """This looks at every object of the program, so ask seldom."""
    things = (thing for thing in gc.get_objects() if issubclass(type(thing), (sqlite3.Connection, sqlite3.Cursor)))
    return any(_may_be_on(connection, path) for connection in filter(None, map(_busy_connection, things)))
