"""How long work tells whoever is watching. Nobody is, unless a front end says so."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from explorer import ctrl_c

Watcher = Callable[[str, float | None], None]
"""Takes what is being done and, when it is known, the fraction finished."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_FIRST_LOG_SECONDS, _LOG_SECONDS = 2, 5


class Log:
    """A watcher that writes a line every few seconds."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write, self._due = write, time.monotonic() + _FIRST_LOG_SECONDS

    def __call__(self, text: str, fraction: float | None) -> None:
        if time.monotonic() > self._due:
            self._due = time.monotonic() + _LOG_SECONDS
            self._write(text if fraction is None else f"{text} ({fraction:.0%})")


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def logged_if_unwatched() -> AbstractContextManager[None]:
    """For work that is long enough to need a sign of life in a script too."""
    return watching(_watcher.get() or Log(lambda line: print(line, file=sys.stderr)))


def report(text: str, fraction: float | None = None) -> None:
    """Work that holds Ctrl-C back can be stopped here."""
    ctrl_c.checkpoint()
    if watcher := _watcher.get():
        watcher(text, fraction)
