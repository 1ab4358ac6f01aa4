"""A solver in a process of its own, which is asked a line and answers a line."""

import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from time import perf_counter

from explorer import child_processes
from explorer.analysis.hunt import Subject
from explorer.errors import InputError, shorten
from explorer.locations import python_command
from explorer.problems.python.usercode import split_reference
from explorer.testing.cases.case import Case
from explorer.testing.solvers.lines import pack, unpack
from explorer.testing.solvers.solver import Answer, Solver
from explorer.testing.solvers.watched import Hung, WatchedThread

_LONGEST_LINE = 1 << 27
_LAST_WORDS = 1500  # bytes of standard error that a crash shows
_IMPORT_SECONDS = 120
_SILENT = "It has not answered once. It must answer each line as it comes, end the answer with a newline, and flush."


class _Process:
    def __init__(self, command: Sequence[str] | str) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  `end` closes it
        self._thread = WatchedThread()
        try:
            self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors)
        except OSError as error:
            self._errors.close()
            raise InputError(f"cannot start {shorten(error.filename or command)}: {error.strerror}") from None

    def exchange(self, line: bytes, seconds: float) -> bytes:
        """Empty if the process has ended. Raises `Hung`."""

        def write_and_read() -> bytes:
            assert self._child.stdin and self._child.stdout
            with suppress(OSError, ValueError):  # it has ended, but may have answered first
                self._child.stdin.write(line + b"\n")
                self._child.stdin.flush()
            with suppress(OSError, ValueError):
                return self._child.stdout.readline(_LONGEST_LINE)
            return b""

        return self._thread.call(write_and_read, seconds)

    def end(self, patience: float = 0) -> tuple[int, str]:
        """Its exit status and the end of its standard error. What it started ends too, as under `npm run`."""
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(patience)
        child_processes.kill(self._child)
        status = self._child.wait()
        with suppress(Hung):  # closing waits for a read, which a process that got away could hold up
            self._thread.call(self._close_pipes, 1)
        self._thread.close()
        with self._errors as errors:
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - _LAST_WORDS))
            return status, errors.read().decode(errors="replace").strip()

    def _close_pipes(self) -> None:
        for pipe in filter(None, (self._child.stdin, self._child.stdout)):
            with suppress(OSError):
                pipe.close()


def _crash(status: int, last_words: str) -> Answer:
    how = f"was ended by signal {-status}" if status < 0 else f"ended with the exit status {status}"
    return Answer(fault="crash", detail=f"The process {how}.\n{last_words}".strip(), signature=str(status))


class _ProcessSolver(Solver):
    _process: _Process | None = None
    _first_call_seconds: float | None = None
    """Each new process needs this long again, to start or compile."""

    def _end(self, patience: float = 0) -> tuple[int, str]:
        process, self._process = self._process, None
        return process.end(patience) if process else (0, "")

    def close(self) -> None:
        self._end()


class CommandSolver(_ProcessSolver):
    warm_up = 10

    def __init__(self, command: str | Sequence[str]) -> None:
        text = command if isinstance(command, str) else shlex.join(map(str, command))
        try:
            words = shlex.split(text)
        except ValueError as error:
            raise InputError(f"--command {shorten(text)}: {error}") from None
        if not words:
            raise InputError("--command is empty")
        self._command = command if os.name == "nt" else words
        self.subject = Subject(text, command=True)

    def ask(self, case: Case, seconds: float) -> Answer:
        fresh, began = self._process is None, perf_counter()
        self._process = self._process or _Process(self._command)
        try:
            line = self._process.exchange(
                json.dumps(case.request()).encode(), seconds + 2 * fresh * (self._first_call_seconds or 0)
            )
        except Hung:
            self._end()
            return Answer(fault="timeout", detail=_SILENT if self._first_call_seconds is None else "")
        if not line:
            status, last_words = self._end(patience=1)
            # A program may answer one case and exit.
            return self.ask(case, seconds) if status == 0 and not fresh else _crash(status, last_words)
        if self._first_call_seconds is None:
            self._first_call_seconds = perf_counter() - began
        try:
            return Answer(json.loads(line))
        except (ValueError, RecursionError):
            self._end()
            printed = shorten(line.decode(errors="replace").strip())
            detail = f'It printed "{printed}", which is not JSON. Anything but the answer belongs on standard error.'
            return Answer(fault="crash", detail=detail, signature="not JSON")


class FileSolver(_ProcessSolver):
    """`FILE.py:NAME`. In its own process, it can be stopped even inside compiled code, and may end that process."""

    def __init__(self, reference: str, kind: str) -> None:
        self.subject = Subject(split_reference(reference)[1], reference=reference)
        self._opening = reference, kind
        self._start()

    def _start(self) -> _Process:
        self._process = process = _Process(python_command("explorer.testing.solvers.file_host"))
        try:
            line = process.exchange(pack(self._opening), _IMPORT_SECONDS)
            refusal = unpack(line) if line else f"{self._opening[0]}: {_crash(*self._end(patience=1)).detail}"
        except Hung:
            refusal = f"{self._opening[0]}: the file was still being imported after {_IMPORT_SECONDS} s"
        except BaseException:
            self._end()
            raise
        if refusal:
            self._end()
            raise InputError(str(refusal))
        return process

    def ask(self, case: Case, seconds: float) -> Answer:
        if self._process is None:
            seconds += 2 * (self._first_call_seconds or 0)
        process, began = self._process or self._start(), perf_counter()
        try:  # the host keeps the time itself if it can, since it can say where the solver was
            line = process.exchange(pack((case.arguments(), seconds)), 1.5 * seconds + 0.5)
        except Hung:
            self._end()
            return Answer(fault="timeout")
        answer = unpack(line) if line else _crash(*self._end(patience=1))
        if self._first_call_seconds is None and answer.fault != "timeout":
            self._first_call_seconds = perf_counter() - began
        return answer
