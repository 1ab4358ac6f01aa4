"""Runs tasks in a child process, so that one that crashes or hangs takes no other with it."""

import os
import pickle
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, Queue
from typing import IO, Any

from explorer import child_processes
from explorer.experiments.task import Outcome, Stretch, Task
from explorer.locations import python_command
from explorer.trace import Result, Status


def _listen(stream: IO[bytes], messages: Queue[tuple[str, Any]]) -> None:
    with suppress(Exception), stream:
        while True:
            messages.put(pickle.load(stream))
    messages.put(("died", None))


class Runner:
    def __init__(self) -> None:
        self.closed = False
        self._start()

    def _start(self) -> None:
        environment = {"OPENBLAS_NUM_THREADS": "1"} | dict(os.environ)
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            python_command("explorer.experiments.worker"), stdin=pipe, stdout=pipe, env=environment
        )
        self._messages: Queue[tuple[str, Any]] = Queue()
        self._data_files: dict[str, str] = {}
        threading.Thread(target=_listen, args=(self._process.stdout, self._messages), daemon=True).start()

    def _stop(self) -> int:
        child_processes.kill(self._process)
        with suppress(OSError):
            self._process.stdin.close()  # type: ignore[union-attr]
        return self._process.wait()

    def close(self) -> None:
        self.closed = True
        self._stop()

    def _send(self, tasks: Sequence[Task]) -> None:
        with suppress(OSError, ValueError):  # it has died, which the next message will say
            pickle.dump(tasks, self._process.stdin, pickle.HIGHEST_PROTOCOL)  # type: ignore[arg-type]
            self._process.stdin.flush()  # type: ignore[union-attr]

    def _await(self, task: Task) -> tuple[Outcome, bool]:
        """The outcome, and whether the process lives. One that is lost leaves the rows that it had sent."""
        chunks, result, patience = list[Stretch](), Result(), None
        while True:
            try:
                kind, content = self._messages.get(timeout=patience)
            except Empty:
                self._stop()
                result.status, result.message = (
                    Status.LIMIT,
                    f"stopped: the Python code hung, not returning for {patience:g} s",
                )
                result.seconds += patience or 0
                return Outcome(task.number, chunks, result, self._data_files), False
            if kind == "died":
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(1)
                result.status, result.message = Status.FAILED, f"the process crashed, with the exit code {self._stop()}"
                return Outcome(task.number, chunks, result, self._data_files), False
            if kind == "patience":
                patience = content
                continue
            if kind == "read":
                self._data_files = self._data_files | content  # earlier outcomes keep theirs
                continue
            if kind == "again":
                chunks, result = [], Result()
                continue
            chunk, result = content
            chunks += [chunk] if chunk else []
            if kind == "done":
                return Outcome(task.number, chunks, result, self._data_files), True

    def run(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        self._send(tasks)
        for done, task in enumerate(tasks, 1):
            outcome, lives = self._await(task)
            if self.closed:
                return
            yield outcome
            if not lives:
                self._start()
                self._send(tasks[done:])
