"""Runs a stranger's SQL in a process of its own. One long function call ignores SQLite's interrupts, but not a kill."""

import pickle
import sqlite3
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from explorer.errors import ExplorerError, HiddenRunsWarning, InputError
from explorer.locations import python_command
from explorer.store.sql.query import select

SECONDS, ROWS, BYTES, MEMORY = 10, 10_000, 8 * 2**20, 512 * 2**20


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    cut: str | None
    """Says which limit cut the rows short."""
    unseen: list[HiddenRunsWarning]


def _answer(path: Path, query: str, parameters: dict[str, Any], most: int) -> Answer:
    sqlite3.connect(":memory:").execute(f"PRAGMA hard_heap_limit = {MEMORY}")
    told: list[HiddenRunsWarning] = []
    with select(path, query, parameters, told.append, longest_value=BYTES) as (columns, found):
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


def main() -> None:
    try:
        reply: Any = _answer(*pickle.load(sys.stdin.buffer))
    except ExplorerError as error:
        reply = error
    except MemoryError:
        reply = InputError(f"the query needs more than the limit of {MEMORY >> 20} MB of memory")
    pickle.dump(reply, sys.stdout.buffer)


def ask(path: Path, query: str, parameters: dict[str, Any], most: int) -> Answer:
    request = pickle.dumps((path, query, parameters, min(most, ROWS)))
    try:
        finished = subprocess.run(python_command(__name__), input=request, capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(f"the query was stopped at the time limit of {SECONDS} seconds") from None
    if finished.returncode:
        raise InputError("the query crashed its process, and was stopped")
    if isinstance(reply := pickle.loads(finished.stdout), ExplorerError):
        raise reply
    return Answer(*reply)
