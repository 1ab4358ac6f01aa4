"""Waits for a store that is in use. There is no time limit, so that a slow reader cannot make a recording fail."""

import logging
import sqlite3
import time
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy.exc import DBAPIError

from explorer import stopwatch
from explorer.store.file import termination

T = TypeVar("T")

NOTICE_SECONDS = 3
_NOTICE = (
    "Waiting for %s, which is in use. If a database browser or your own code has a query or a transaction open on it, "
    "close that."
)


def is_busy(error: BaseException) -> bool:
    """Is a lock held by someone else: SQLite's own, or the lock file at which our writers take turns?"""
    code = getattr(getattr(error, "orig", error), "sqlite_errorname", "")
    return code.startswith("SQLITE_BUSY") or (isinstance(error, TimeoutError) and hasattr(error, "lock_file"))


def patiently(attempt: Callable[[], T], name: str, pause: float = 0, give_up: Callable[[], bool] = bool) -> T:
    """Repeat `attempt` while it finds the store busy. Each is short, so that Ctrl-C is noticed."""
    began, told = time.monotonic(), False
    while True:
        reading = stopwatch.now()
        try:
            return attempt()
        except (DBAPIError, sqlite3.Error, TimeoutError) as error:
            if not is_busy(error) or give_up() or termination.under_way.is_set():
                raise
        if not told and time.monotonic() - began > NOTICE_SECONDS:
            logging.getLogger("explorer.store").warning(_NOTICE, name)
            told = True
        time.sleep(pause)
        stopwatch.excuse(stopwatch.now() - reading)
