"""Runs a stranger's SQL in a process of its own. One long function call ignores SQLite's interrupts, but not a kill."""

import signal
import sqlite3
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from explorer.child_processes import Ended, Helper, OverBudget, Parent
from explorer.errors import ExplorerError, InputError, SummaryRunsWarning
from explorer.store.sql.query import Limits, select

SECONDS, ROWS, BYTES, MEMORY = 10, 10_000, 8 * 2**20, 512 * 2**20
UNPACKED_ROWS = 3_000_000
_LIGHT_SECONDS = 1
"""A query that took longer may have left its process large, and that is not kept."""


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    cut: str | None
    """Says which limit cut the rows short."""
    unseen: list[SummaryRunsWarning]


def _answer(path: Path, query: str, parameters: dict[str, Any], most: int) -> Answer:
    sqlite3.connect(":memory:").execute(f"PRAGMA hard_heap_limit = {MEMORY}")
    told: list[SummaryRunsWarning] = []
    with select(path, query, parameters, told.append, Limits(BYTES, UNPACKED_ROWS)) as (columns, found):
        rows, size, labels = list[Any](), 0, sum(map(len, columns))
        for row in found:
            size += labels + sum(
                len(value.encode() if isinstance(value, str) else value) if isinstance(value, str | bytes) else 8
                for value in row
            )
            if len(rows) == most or size > BYTES:
                limit = f"{most:,} rows" if len(rows) == most else f"{BYTES >> 20} MB"
                return Answer(columns, rows, f"Cut to the first {len(rows):,} rows by the limit of {limit}.", told)
            rows.append(row)
        return Answer(columns, rows, None, told)


def main(parent: Parent) -> None:
    while True:
        try:
            parent.send(_answer(*parent.receive()))
        except ExplorerError as error:
            parent.send(error)
        except MemoryError:
            parent.send(InputError(f"the query needs more than the limit of {MEMORY >> 20} MB of memory"))


class Queries:
    """Use it with `closing`. Starting a process takes far longer than most queries, so one is kept for the next."""

    def __init__(self) -> None:
        self._idle: Helper | None = None
        self._is_closed, self._turn = False, threading.Lock()

    def _take(self) -> Helper:
        with self._turn:
            helper, self._idle = self._idle, None
        if helper and helper.is_running:
            return helper
        if helper:
            helper.close()
        return Helper(__name__, quiet=False, at_ctrl_c=signal.SIG_DFL)  # it ends with the service

    def _keep(self, helper: Helper) -> bool:
        with self._turn:
            if self._idle is None and not self._is_closed:
                self._idle = helper
            return self._idle is helper

    def ask(self, path: Path, query: str, parameters: dict[str, Any], most: int) -> Answer:
        with ExitStack() as ending:
            helper, began = ending.enter_context(closing(self._take())), time.monotonic()
            helper.send((path, query, parameters, min(most, ROWS)))
            try:
                reply: Answer | ExplorerError = helper.receive(SECONDS)
            except OverBudget:
                raise InputError(f"the query was stopped at the time limit of {SECONDS} seconds") from None
            except Ended:
                raise InputError("the query crashed its process, and was stopped") from None
            if isinstance(reply, ExplorerError):
                raise reply
            if time.monotonic() - began < _LIGHT_SECONDS and self._keep(helper):
                ending.pop_all()
            return reply

    def close(self) -> None:
        with self._turn:
            helper, self._idle, self._is_closed = self._idle, None, True
        if helper:
            helper.close()
