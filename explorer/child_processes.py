"""Watches and ends a child together with all that it started.

The process that we start may be only a launcher, as `sys.executable` is in a virtual environment on Windows.
"""

import subprocess
from contextlib import suppress

import psutil


def _descendants(child: subprocess.Popen[bytes]) -> list[psutil.Process]:
    if child.poll() is None:  # or else its id may be another's by now
        with suppress(psutil.Error):
            return list(psutil.Process(child.pid).children(recursive=True))
    return []


def memory_of(child: subprocess.Popen[bytes]) -> int:
    """Resident bytes."""
    total = 0
    for pid in (child.pid, *(process.pid for process in _descendants(child))):
        with suppress(psutil.Error):  # it has just ended
            total += psutil.Process(pid).memory_info().rss
    return total


def kill(child: subprocess.Popen[bytes]) -> None:
    descendants = _descendants(child)
    child.kill()
    for process in descendants:
        with suppress(psutil.Error):
            process.kill()
