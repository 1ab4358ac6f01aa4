"""A signal to work that runs in other processes leaves no false result, no process and no folder."""

import os
import signal
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from explorer import InputError
from explorer.child_processes import Helper, kill
from explorer.experiments.isolation import Runner
from explorer.experiments.run import _jobs
from explorer.experiments.suite import read_suite
from explorer.store.sql import limited_query
from tests.store.processes import is_gone, posix, until
from tests.support import start_cli

pytestmark = posix

STUCK = """
import itertools, pathlib, subprocess, time

def stuck(wait):
    subprocess.Popen(["sleep", "100"])
    pathlib.Path({mark!r}).touch()
    wait()

def hog(tree=None):
    stuck(lambda: max(itertools.repeat(0)))  # which lets no other thread run

class Stuck:
    start = 0
    def __init__(self, successors): self.successors = successors
    def is_goal(self, n): return False

hogs, sleeps = Stuck(hog), Stuck(lambda n: stuck(lambda: time.sleep(100)))
"""


def task_of(configuration):
    (job,) = _jobs(read_suite({"instances": [{"problem": "romania"}], "configurations": [configuration]}))
    return job.task


def test_a_worker_that_is_still_starting_leaves_ctrl_c_to_its_caller(capfd):
    """A terminal sends it to every process of the group."""
    with closing(Runner()) as runner:
        os.kill(runner._worker.id, signal.SIGINT)
        (outcome,) = runner.run([task_of({"algorithm": "ucs"})])
    assert (outcome.result.status, outcome.result.cost) == ("solved", 418)
    assert "Traceback" not in capfd.readouterr().err


def test_so_does_the_watcher_of_a_program_and_the_program_gets_its_signals_as_usual():
    Path("solver.py").write_text(
        "import signal\n"
        "assert signal.getsignal(signal.SIGINT) is signal.default_int_handler\n"
        "assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])\n"
        "print('cost 418')"
    )
    task = task_of({"name": "solver", "command": ["solver.py"], "parse": {"cost": r"cost (\d+)"}})
    result, _ = task.program.run(lambda watcher: os.kill(watcher.id, signal.SIGINT))
    assert (result.status, result.cost) == ("solved", 418)


def test_a_query_that_is_still_starting_ends_at_ctrl_c_and_prints_nothing(ex, monkeypatch, capfd):
    ex.run("romania")
    monkeypatch.setattr(Helper, "send", lambda helper, message: os.kill(helper.id, signal.SIGINT))
    with pytest.raises(InputError, match="crashed its process"):
        limited_query.Queries().ask(ex.store.path, "SELECT 1", {}, 1)
    assert "Traceback" not in capfd.readouterr().err


def suite(*problems):
    instances = "".join(f'[[instances]]\nproblem = "{problem}"\n' for problem in problems)
    Path("s.toml").write_text(f'{instances}[[configurations]]\nalgorithm = "bfs"\n')
    return "experiment", "s.toml"


def suite_of_programs():
    Path("slow.py").write_text(f"import runpy; runpy.run_path({str(Path('a/game.py').resolve())!r})['hog']()")
    Path("s.toml").write_text(
        "".join(f'[[instances]]\nproblem = "romania"\nname = "{name}"\n' for name in "abc")
        + '[[configurations]]\nname = "slow"\ncommand = ["slow.py"]\nparse = { cost = "cost (.+)" }\n'
    )
    return "experiment", "s.toml", "--jobs", 1


ENDINGS = {
    "a search": (lambda: suite("a/game.py:hogs"), signal.SIGTERM),
    "a search, killed": (lambda: suite("a/game.py:sleeps"), getattr(signal, "SIGKILL", None)),
    "programs": (suite_of_programs, signal.SIGTERM),
    "a hunt": (lambda: ("hunt", "a/game.py:hog", "--kind", "game", "--timeout", 60), signal.SIGTERM),
    "a class": (
        lambda: ("hunt", "*/game.py:hog", "--kind", "game", "--timeout", 60, "--scores", "s.csv"),
        signal.SIGTERM,
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="its orphans are Linux's")
@pytest.mark.parametrize("ending", ENDINGS)
def test_nothing_is_left_by_a_signal_to_the_caller_alone(ending):
    command, number = ENDINGS[ending]
    scratch, mark = Path("scratch").resolve(), Path("stuck").resolve()
    scratch.mkdir(), Path("a").mkdir()
    Path("a/game.py").write_text(STUCK.format(mark=str(mark)))
    with start_cli(*command(), env=os.environ | {"TMPDIR": str(scratch)}, stdout=None, stderr=None) as caller:
        until(lambda: mark.exists() or caller.poll() is not None)
        started = psutil.Process(caller.pid).children(recursive=True)
        caller.send_signal(number)
    try:
        assert caller.returncode == -number and len(started) >= 2
        until(lambda: all(is_gone(process.pid) for process in started))
    finally:
        kill(started)
    assert not [*scratch.iterdir(), *Path().glob(".draft-*")]
