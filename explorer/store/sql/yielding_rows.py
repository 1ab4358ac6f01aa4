"""A query's rows, read as they are asked for, that give way to a writer.

An open cursor holds the store's read lock, and its reader may be a pager or a loop that records runs. So when a writer
comes, a thread moves the remaining rows to a temporary file and lets go of the store.
"""

import marshal
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from explorer import ctrl_c
from explorer.errors import StoreError
from explorer.store.file import locks
from explorer.store.file.connection import beside

_Page = list[tuple[Any, ...]]

_MOST_ROWS, _PAGE_BYTES = 1024, 2**16
_WATCH_SECONDS = 0.02


class YieldingRows:
    def __init__(self, cursor: sqlite3.Cursor, path: Path) -> None:
        self._cursor, self._path, self._written = cursor, path, self._last_write(path)
        self._page_rows = 1
        self._released = False
        self._files = ExitStack()
        self._set_aside: IO[bytes] | None = None
        self._error: Exception | None = None
        self._turn, self._closed = threading.Lock(), threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="query-watcher", daemon=True)
        self._watcher.start()

    @staticmethod
    def _last_write(path: Path) -> int | None:
        """In WAL mode the file may change under a reader, and does no harm."""
        return None if beside(path, "-wal").exists() else path.stat().st_mtime_ns

    def _let_go(self) -> None:
        if not self._released:
            self._cursor.connection.set_authorizer(None)
            self._cursor.connection.rollback()
            self._released = True

    def _fetch(self) -> _Page:
        """The next rows from the cursor: many if they are small, and few if they are large."""
        if self._released:
            return []
        rows = self._cursor.fetchmany(self._page_rows)
        if self._last_write(self._path) != self._written:
            raise StoreError(
                f"{self._path.name} changed under a query, whose lock was lost when this process opened the file "
                "in some other way; run the query again"
            )
        if len(rows) < self._page_rows:
            self._let_go()
        else:
            row_bytes = len(marshal.dumps(rows[-1]))
            self._page_rows = max(1, min(2 * self._page_rows, _MOST_ROWS, _PAGE_BYTES // row_bytes))
        return rows

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS) and not self._released:
            if beside(self._path, locks.WRITING).exists():
                with self._turn:
                    self._set_rest_aside()
                return

    def _set_rest_aside(self) -> None:
        try:
            self._set_aside = self._files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            while (rows := self._fetch()) and not self._closed.is_set():
                page = marshal.dumps(rows)
                self._set_aside.write(len(page).to_bytes(8) + page)
            self._set_aside.seek(0)
        except Exception as error:
            self._error = error
            self._let_go()

    def _next_page(self) -> _Page:
        with self._turn:
            if self._error:
                raise self._error
            if self._set_aside is None:
                return self._fetch()
            size = int.from_bytes(self._set_aside.read(8))
            return marshal.loads(self._set_aside.read(size)) if size else []

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        while rows := self._next_page():
            yield from rows

    def close(self) -> None:
        with ctrl_c.held(), self._files:
            self._closed.set()
            self._cursor.connection.interrupt()
            self._watcher.join()
            self._let_go()
