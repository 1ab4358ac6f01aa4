"""The clock by which a search is timed and budgeted. It stands still while its thread compiles or waits for a lock."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import perf_counter

Notice = Callable[[], AbstractContextManager[object]]


class _Clock(threading.local):
    excused = 0.0
    notice: Notice = nullcontext


_clock = _Clock()


def now() -> float:
    """Seconds. Only the difference of two readings on one thread means anything."""
    return perf_counter() - _clock.excused


def excused() -> float:
    """The seconds that this thread's clock has left out so far."""
    return _clock.excused


def excuse(seconds: float) -> None:
    """Leave out time that has already passed."""
    _clock.excused += seconds


@contextmanager
def paused() -> Iterator[None]:
    """Leave out the block's time. That is done as it ends, so an interrupt cannot leave the clock stopped."""
    reading = now()
    try:
        with _clock.notice():
            yield
    finally:
        excuse(now() - reading)


def announce_pauses(notice: Notice) -> None:
    """From now on, each pause of this thread takes place inside `notice()`. For a watchdog in another process."""
    _clock.notice = notice
