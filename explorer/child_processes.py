"""The one way to run another process: a `Child` is waited for, a `Program` answers lines, and a `Helper` is ours.

Each is watched and ended together with what it started, since the process that we start may be only a launcher, as
`npm run` is, or `sys.executable` in a virtual environment on Windows. Only a process whose parent ended before we
looked can get away. A suite's other programs are started by a `Helper`, in `experiments/programs/supervisor.py`.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any, cast

from explorer import ctrl_c, termination

if TYPE_CHECKING:  # a helper starts sooner without it
    import psutil

Command = Sequence[str] | str
"""A string is for Windows, where a program splits its own command line."""

_LOOK_SECONDS = 0.2
_EXIT_SECONDS = 1  # from closing its output to ending
_LONGEST_LINE = 1 << 27
_KEPT_BYTES = 1 << 20  # of the end of what it prints
_NO_MORE = object()


class OverBudget(Exception):
    """The child took too much time or memory, and has been ended."""

    def __init__(self, seconds: float, memory: int = 0) -> None:
        self.seconds, self.memory = seconds, memory


class Ended(Exception):
    """The child ended before it answered."""

    def __init__(self, status: int) -> None:
        self.status = status


def kill(processes: "Iterable[psutil.Process]") -> None:
    import psutil

    for process in processes:
        with suppress(psutil.Error):  # it has just ended
            process.kill()


def descendants() -> "list[psutil.Process]":
    import psutil

    return psutil.Process().children(recursive=True)


class Child:
    """Any program. Use it with `closing`. Raises `OSError` if it cannot be started.

    What it prints, other than answers, is in `printed` once it is closed. Without `quiet`, that goes where ours does.
    """

    _talks = False
    _windows_flags = 0

    def __init__(
        self,
        command: Command,
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
        quiet: bool = True,
    ) -> None:
        self.printed = ""
        self._log = tempfile.TemporaryFile() if quiet else None  # noqa: SIM115  `close` closes it
        self._seen: set[psutil.Process] = set()
        self._closing, self._guard = threading.Lock(), ExitStack()
        stdin, stdout = (subprocess.PIPE, subprocess.PIPE) if self._talks else (subprocess.DEVNULL, self._log)
        variables = os.environ | dict(environment or {})
        try:
            self._process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=stdout,
                stderr=self._log,
                cwd=folder,
                env=variables,
                creationflags=self._windows_flags,
            )
        except OSError:
            self._read_log()
            raise
        self._guard.enter_context(termination.guarded(self._kill))

    @property
    def id(self) -> int:
        return self._process.pid

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def _family(self) -> "set[psutil.Process]":
        """The child and its descendants, with those seen earlier, which may since have lost their parent."""
        import psutil

        if self.is_running:  # or else its id may be another's by now
            with suppress(psutil.Error):
                child = psutil.Process(self._process.pid)
                self._seen = self._seen | {child, *child.children(recursive=True)}
        return {process for process in self._seen if process.is_running()}

    def memory(self) -> int:
        """Resident bytes."""
        import psutil

        total = 0
        for process in self._family():
            with suppress(psutil.Error):  # it has just ended
                total += process.memory_info().rss
        return total

    def cpu_seconds_so_far(self) -> float:
        """Of those of the family that are still running."""
        import psutil

        total = 0.0
        for process in self._family():
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:2])
        return total

    def wait(self, seconds: float = inf, memory: float = inf, tell: Callable[[float, int], None] | None = None) -> int:
        """Its exit status. Raises `OverBudget`. Meanwhile `tell` is given its seconds and bytes so far."""

        began = time.monotonic()
        while True:
            with suppress(subprocess.TimeoutExpired):
                return self._process.wait(min(_LOOK_SECONDS, seconds))
            elapsed, held = time.monotonic() - began, self.memory()
            if elapsed > seconds or held > memory:
                self.close()
                raise OverBudget(elapsed, held)
            if tell:
                tell(elapsed, held)

    def _read_log(self) -> None:
        if self._log and not self._log.closed:
            with self._log as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - _KEPT_BYTES))
                self.printed = log.read().decode(errors="replace")

    def _kill(self) -> None:
        """It waits for nothing, since SIGTERM may come in the middle of `wait` or `close`."""
        family = self._family()
        self._process.kill()
        kill(family)

    def close(self) -> None:
        """From any thread, and more than once: one that waits for its answer also closes it when it ends."""
        with self._closing, self._guard:
            self._kill()
            self._process.wait()
            self._read_log()


class _Talker(Child):
    """A thread waits at its pipes, so that we can give up on it. The thread closes them when the child has ended."""

    _talks = True

    def __init__(self, command: Command, environment: Mapping[str, str] | None = None, quiet: bool = True) -> None:
        super().__init__(command, environment=environment, quiet=quiet)
        self._input, self._output = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._answers = SimpleQueue[Any]()
        threading.Thread(target=self._listen, name="child", daemon=True).start()

    def _read(self) -> Any:
        """The next answer. Raises if there are no more."""
        raise NotImplementedError

    def _listen(self) -> None:
        with suppress(Exception), self._input, self._output:
            while True:
                self._answers.put(self._read())
        self._answers.put(_NO_MORE)

    def _write(self, request: bytes) -> None:
        with suppress(OSError, ValueError):  # it has ended, but may have answered first
            self._input.write(request)
            self._input.flush()

    def receive(self, seconds: float = inf, go_on: Callable[[], bool] = lambda: False) -> Any:
        """Its next answer. Raises `OverBudget` or `Ended`, and is then closed. `go_on` may grant the seconds again."""
        while True:
            try:
                answer = self._answers.get(timeout=min(seconds, threading.TIMEOUT_MAX))
                break
            except Empty:
                if not go_on():
                    self.close()
                    raise OverBudget(seconds) from None
        if answer is _NO_MORE:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_EXIT_SECONDS)
            self.close()
            raise Ended(self._process.returncode)
        return answer


class Program(_Talker):
    """Someone else's program, which is asked a line and answers a line. It may never read, or never stop printing."""

    def __init__(self, command: Command) -> None:
        self._requests = SimpleQueue[bytes | None]()
        super().__init__(command)

    def send(self, line: bytes) -> None:
        self._requests.put(line + b"\n")

    def _read(self) -> bytes:
        if request := self._requests.get():
            self._write(request)
            if line := self._output.readline(_LONGEST_LINE):
                return line
        raise EOFError

    def close(self) -> None:
        super().close()
        self._requests.put(None)


class Helper(_Talker):
    """One of our modules, whose `main` is given a `Parent`. Messages go both ways, and are any values that pickle.

    A terminal's Ctrl-C goes to every process. `at_ctrl_c` holds from the helper's very start. By default it ignores
    one, or else its end would seem a crash.
    """

    def __init__(
        self,
        module: str,
        environment: Mapping[str, str] | None = None,
        quiet: bool = True,
        at_ctrl_c: signal.Handlers = signal.SIG_IGN,
    ) -> None:
        if sys.platform == "win32" and at_ctrl_c is signal.SIG_IGN:
            self._windows_flags = subprocess.CREATE_NEW_PROCESS_GROUP  # such a group gets no Ctrl-C
        start = (
            f"import signal, sys; sys.path.append({str(Path(__file__).parents[1])!r}); "
            f"from {__name__} import Parent; from {module} import main; main(Parent(signal.{at_ctrl_c.name}))"
        )
        command = [sys.executable, "-P", "-c", start]  # -P: not the current folder's code
        with ctrl_c.blocked():
            super().__init__(command, environment, quiet)

    def send(self, message: object) -> None:
        self._write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def _read(self) -> Any:
        return pickle.load(self._output)


class Parent:
    """A helper's end of the pipes. When its parent has gone, it ends with all that it started, even in mid-work."""

    def __init__(self, at_ctrl_c: signal.Handlers) -> None:
        ctrl_c.unblock(at_ctrl_c)
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # what a user's code prints is no message
        sys.stdout = sys.stderr
        self.when_gone: Callable[[], object] = lambda: kill(descendants())
        """What to do before it ends so."""
        self._messages, self._sending = SimpleQueue[Any](), threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        try:
            while self._input.peek():
                self._messages.put(pickle.load(self._input))
        except Exception:
            traceback.print_exc()
        finally:
            with suppress(Exception):
                self.when_gone()
            os._exit(1)

    def receive(self) -> Any:
        return self._messages.get()

    def send(self, message: object) -> None:
        """From any thread."""
        with self._sending:
            pickle.dump(message, self._output, pickle.HIGHEST_PROTOCOL)
            self._output.flush()
