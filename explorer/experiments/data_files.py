"""The files that a user's code reads as it searches, so that an experiment can tell when a result is out of date."""

import hashlib
import os
import sys
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from explorer import stopwatch
from explorer.locations import LIBRARIES, is_ours
from explorer.trace import digest_of

_LISTINGS = ("os.listdir", "os.scandir")
_EVENTS = frozenset({"open", "sqlite3.connect", *_LISTINGS})


def fingerprint(name: str) -> str:
    """Of a file's content or a folder's names. What is missing has one too, since it may appear."""
    try:
        if os.path.isdir(name):
            return digest_of(repr(sorted(set(os.listdir(name)) - {"__pycache__"})).encode())
        if os.path.isfile(name):  # and not a pipe or a device
            with open(name, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except (OSError, ValueError):
        pass
    return "none"


def _is_for_user(frame: FrameType | None) -> bool:
    """The user's code made this call, through libraries at most. An import is not a reading of data."""
    while frame is not None:
        file = frame.f_code.co_filename
        if is_ours(file) or file.startswith("<frozen importlib"):
            return False
        if not file.startswith((*LIBRARIES, "<frozen")):
            return True
        frame = frame.f_back
    return False


def _names(event: str, arguments: tuple[Any, ...]) -> list[str]:
    given = "." if arguments[0] is None else arguments[0]
    only_writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC)
    if only_writes or not isinstance(given, str | bytes | os.PathLike):
        return []
    name = os.fsdecode(given)
    if event == "sqlite3.connect":
        name = name.removeprefix("file:").partition("?")[0]
        return [name, f"{name}-wal"]
    return [] if name.startswith(LIBRARIES) else [name]


def watch(report: Callable[[str, str], None]) -> None:
    """From now on in this process, report each file's name and fingerprint just before a user's code first reads it."""
    known: set[str] = set()

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and _is_for_user(sys._getframe().f_back):
            for name in set(_names(event, arguments)) - known:
                known.add(name)
                with stopwatch.paused():
                    report(name, fingerprint(name))

    sys.addaudithook(on_event)


def with_data_files(recipe: Mapping[str, Any], files: Mapping[str, str], code: Collection[Path]) -> dict[str, Any]:
    """A whole path may have been made from the code's own, and then means nothing for a copy of that code."""
    readers = sorted(map(str, code)) if any(map(os.path.isabs, files)) else []
    read = {"data_files": sorted(files.items()), "read_by": readers}
    return {**recipe, "account": recipe.get("account", {}) | read}


def unchanged(code: Collection[Path]) -> Callable[[Mapping[str, Any]], bool]:
    """A test of a stored recipe, for a suite that names these Python files. It reads each data file once."""
    now, here = cache(fingerprint), set(map(str, code))

    def is_current(recipe: Mapping[str, Any]) -> bool:
        account = recipe.get("account", {})
        same_files = all(now(name) == then for name, then in account.get("data_files", ()))
        return same_files and here.issuperset(account.get("read_by", ()))

    return is_current
