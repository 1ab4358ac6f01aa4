import subprocess
import sys

import psutil
import pytest

from explorer import InputError, child_processes
from explorer.formats.problems.planning import pddl
from tests.store.processes import until

GREEDY = "import os, time; held = b'x' * 2**26; print(os.getpid(), flush=True); time.sleep(60)"
LAUNCHER = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {GREEDY!r}])"


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_translator_behind_a_launcher_is_held_to_the_memory_limit_and_ended(monkeypatch):
    monkeypatch.setattr(pddl, "MOST_MEMORY", 2**26)
    monkeypatch.setattr(pddl, "MOST_SECONDS", 20)
    with subprocess.Popen([sys.executable, "-c", LAUNCHER], stdout=subprocess.PIPE) as launcher:
        real = psutil.Process(int(launcher.stdout.readline()))
        try:
            assert psutil.Process(launcher.pid).memory_info().rss < 2**26
            with pytest.raises(InputError, match=r"too large to ground: stopped after \d s and 0\.1 GB"):
                pddl._wait_for(launcher, "task")
        finally:
            child_processes.kill(launcher)
    until(lambda: has_ended(real))
    assert child_processes.memory_of(launcher) == 0
