"""Opens an SQLite connection, to a file that may be read-only or on a network share."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from explorer import ctrl_c

BUSY_SECONDS = 0.5
"""How long one attempt waits for a lock. `waiting.patiently` makes as many as it takes."""
STEPS_BETWEEN_LOOKS = 100_000
"""How many of its own instructions SQLite runs before it lets Python notice a signal."""


class TidyConnection(sqlite3.Connection):
    """Its cursors end with its transaction. A half-read one keeps a lock, even after a plain rollback or close."""

    lent_on: Path | None = None
    """The store, if the connection serves a query that the user reads at their own pace."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._cursors: list[sqlite3.Cursor] = []

    def cursor(self) -> sqlite3.Cursor:  # type: ignore[override]
        self._cursors.append(cursor := super().cursor())
        return cursor

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        return self.cursor().execute(sql, parameters)

    def heed_ctrl_c(self) -> None:
        """Let a Ctrl-C that is held back stop a long statement of this transaction."""
        if ctrl_c.is_holding():
            self.set_progress_handler(ctrl_c.stops_callback, STEPS_BETWEEN_LOOKS)

    def _close_cursors(self) -> None:
        while self._cursors:
            self._cursors.pop().close()

    def rollback(self) -> None:
        self.set_progress_handler(None, 0)
        self._close_cursors()
        super().rollback()

    def close(self) -> None:
        self._close_cursors()
        super().close()


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def is_writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists())


def uri(path: PurePath, parameters: str) -> str:
    """Every separator is escaped, since SQLite refuses the `file://server/` that a Windows share would become."""
    return f"file:{quote(os.fsencode(path), safe='')}?{parameters}"


def _is_in_wal_mode(path: Path) -> bool:
    """SQLite cannot open such a file without locks. Reading the header ourselves would drop this process's locks."""
    try:
        with closing(sqlite3.connect(uri(path, "mode=ro&nolock=1"), uri=True)) as probe:
            probe.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorname == "SQLITE_CANTOPEN"
    return False


def location(path: Path, mode: str) -> str:
    if mode != "ro" and is_writable(path):
        return uri(path, f"mode={mode}")
    # Format 1 used a write-ahead log. With no log beside it nobody has the file open, and a reader must not start one.
    at_rest = not any(beside(path, suffix).exists() for suffix in ("-wal", "-journal"))
    return uri(path, "mode=ro&immutable=1" if at_rest and _is_in_wal_mode(path) else "mode=ro")


def connect(path: Path, mode: str = "rw") -> TidyConnection:
    """Readers ask for `rw` too: only such a connection can undo the half of a commit that a killed writer left."""
    return sqlite3.connect(
        location(path, mode),
        timeout=BUSY_SECONDS,
        uri=True,
        isolation_level=None,
        check_same_thread=False,
        factory=TidyConnection,
    )


def begin_reading(connection: TidyConnection) -> None:
    """Take the read lock now, so that no later statement of the transaction finds the file busy."""
    connection.execute("BEGIN")
    connection.execute("PRAGMA schema_version").fetchall()
    connection.heed_ctrl_c()
