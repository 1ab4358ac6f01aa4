"""The process in which an experiment's searches run: tasks come in on standard input, and messages go out.

A message is ("patience", seconds that the next may take, or None), ("chunk", (rows, counters)) or ("done", the same).
("again", None) takes back the chunks so far, and ("read", {name: fingerprint}) tells of a data file.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Any, BinaryIO

from explorer import stopwatch
from explorer.errors import ExplorerError
from explorer.experiments import data_files
from explorer.experiments.task import Stretch, Task
from explorer.jit import compiler
from explorer.search.driver import Driver
from explorer.search.plan import Plan
from explorer.trace import Chunk, Result, Status

HANG_SECONDS = 60
"""How long a user's code may go without returning, when the run has no `max_seconds`."""
_GRACE_SECONDS = 2


def _receive(stream: BinaryIO, tasks: SimpleQueue[Task]) -> None:
    try:
        while True:
            for task in pickle.load(stream):
                tasks.put(task)
    finally:
        os._exit(0)  # the caller has gone, so stop even in the middle of a search


def _stretch(plan: Plan, chunk: Chunk) -> Stretch:
    if plan.options.record != "packed":
        return chunk
    from explorer.store.traces.encodings import encoded  # other workers start sooner without the store's libraries

    return encoded(chunk, "packed")


class _Watchdog:
    """Tells the caller how long to wait for the next message. While the stopwatch is paused there is no limit."""

    def __init__(self, send: Callable[[str, Any], None]) -> None:
        self._send = send
        self._patience: float | None = None

    @contextmanager
    def allowing(self, seconds: float | None) -> Iterator[None]:
        before = self._patience
        self._allow(seconds)
        try:
            yield
        finally:
            self._allow(before)

    def _allow(self, seconds: float | None) -> None:
        if seconds != self._patience:
            self._patience = seconds
            self._send("patience", seconds)


def _patience(plan: Plan) -> float | None:
    """Only a user's code can hang."""
    if plan.compilable and not (plan.instance.holds_objects or plan.priority):
        return None
    budget = plan.options.max_seconds
    return HANG_SECONDS if budget is None else budget + _GRACE_SECONDS


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's to handle
    gc.set_threshold(200_000, 50, 100)
    incoming, outgoing, tasks = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), SimpleQueue[Task]()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a user's code prints must not mix with the messages
    sys.stdout = sys.stderr
    threading.Thread(target=_receive, args=(incoming, tasks), daemon=True).start()

    sending = threading.Lock()  # a user's own thread may read a file

    def send(kind: str, content: Any) -> None:
        with sending:
            pickle.dump((kind, content), outgoing, pickle.HIGHEST_PROTOCOL)
            outgoing.flush()

    def send_rows(kind: str, plan: Plan, chunk: Chunk, result: Result) -> None:
        send(kind, (_stretch(plan, chunk), result))

    watchdog = _Watchdog(send)
    stopwatch.announce_pauses(partial(watchdog.allowing, None))
    compiler.warm_up()
    data_files.watch(lambda name, fingerprint: send("read", {name: fingerprint}))
    while True:
        task = tasks.get()
        try:
            plan = task.plan(task.instance())
            with watchdog.allowing(_patience(plan)), plan.instance.at_work(plan.heuristic):
                # Compiled from the first task on, so that all the times of an experiment are alike.
                rest, result = Driver(plan, "compiled").run(
                    partial(send_rows, "chunk", plan), partial(send, "again", None)
                )
            send_rows("done", plan, rest, result)
        except ExplorerError as error:
            send("done", ({}, Result(Status.FAILED, message=str(error))))


if __name__ == "__main__":
    main()
