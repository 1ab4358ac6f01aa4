"""How things are timed: in turn, and the best of several rounds, since noise only ever adds time."""

import gc
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

DATA = Path(os.environ.get("EXPLORER_DATA") or Path(__file__).parents[2] / "shared" / "data")
ONCE = False


def require_data():
    if not DATA.is_dir():
        sys.exit(f"skipped: the public benchmark files are not in {DATA} (set EXPLORER_DATA)")


def turns(rounds):
    return range(1 if ONCE else rounds)


def timed(function):
    began = perf_counter()
    function()
    return perf_counter() - began


def best(contenders, rounds, before=lambda: None, collecting=False):
    """The least seconds that each function took. Unless `collecting`, the garbage collector is off."""
    seconds = dict.fromkeys(contenders, float("inf"))
    for _ in turns(rounds):
        for name, function in contenders.items():
            before()
            if collecting:
                gc.collect()
            else:
                gc.collect(1)  # only the last contender's garbage: a full pass over large inputs is slow
                gc.disable()
            seconds[name] = min(seconds[name], timed(function))
            gc.enable()
    return seconds


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def took(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(ratio):
    decimals = 2 if ratio < 2 else 1 if ratio < 20 else 0
    return f"{ratio:.{decimals}f}×"


def versus(theirs, ours):
    return f"{took(theirs)} ({times(theirs / ours)})"


def heading(*cells):
    return row(*cells) + "\n|" + "---|" * len(cells)


def row(*cells):
    return "| " + " | ".join(map(str, cells)) + " |"
