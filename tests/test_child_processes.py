import io
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from explorer import InputError
from explorer.child_processes import Child, Ended, OverBudget, Program
from explorer.formats.problems.planning import pddl
from explorer.store.sql import limited_query
from tests.store.processes import is_gone, until

GREEDY = """
import os, pathlib, time
held = b'x' * 2**26
pathlib.Path('new').write_text(f'{os.getppid()} {os.getpid()}')
os.rename('new', 'ids')
time.sleep(60)
"""
LAUNCHER = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {GREEDY!r}])"


def python(code):
    return [sys.executable, "-c", code]


def launched():
    """The launcher and the greedy process, once that has its memory."""
    until(Path("ids").exists)
    return [psutil.Process(int(pid)) for pid in Path("ids").read_text().split()]


def test_a_translator_behind_a_launcher_is_held_to_the_memory_limit_and_ended(monkeypatch):
    monkeypatch.setattr(pddl, "MOST_MEMORY", 2**26)
    monkeypatch.setattr(pddl, "MOST_SECONDS", 20)
    with closing(Child(python(LAUNCHER))) as child:
        launcher, real = launched()
        assert launcher.memory_info().rss < 2**26
        with pytest.raises(InputError, match=r"too large to ground: stopped after \d s and 0\.1 GB"):
            pddl._wait_for(child, "task")
    until(lambda: is_gone(real.pid))
    until(lambda: child.memory() == 0)


def test_a_process_that_was_seen_is_ended_although_its_launcher_went_first():
    with closing(Child(python(LAUNCHER))) as child:
        launcher, real = launched()
        assert child.memory() > 2**26
        launcher.kill()
        assert child.wait() != 0 and not is_gone(real.pid)
    until(lambda: is_gone(real.pid))


def test_a_program_runs_in_its_folder_and_leaves_its_status_and_what_it_printed():
    Path("there").mkdir()
    code = "import os, sys; print(os.path.basename(os.getcwd()), os.environ['WORD'], flush=True); sys.exit('no luck')"
    with closing(Child(python(code), Path("there"), {"WORD": "hello"})) as child:
        assert child.wait(seconds=30) == 1
    assert child.printed.splitlines() == ["there hello", "no luck"]


def test_each_thread_that_closes_a_child_has_what_it_printed(monkeypatch):
    """The thread that waits for an answer closes a child that has ended, while the one that ended it is still at it."""

    class SlowLog(io.FileIO):
        def seek(self, *place):
            time.sleep(0.05)
            return super().seek(*place)

    def last_words(delay):
        time.sleep(delay)
        child.close()
        return child.printed.strip()

    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: SlowLog("log", "w+"))
    child = Child(python("print('farewell')"))
    child.wait(seconds=30)
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(last_words, (0, 0.03, 0.07))) == ["farewell"] * 3


def test_a_program_that_never_reads_a_long_request_is_given_up_and_leaves_no_thread():
    before = set(threading.enumerate())
    with closing(Program(python("import time; time.sleep(60)"))) as program, pytest.raises(OverBudget):
        program.send(b"x" * 2**22)
        program.receive(0.05)
    until(lambda: set(threading.enumerate()) <= before)


def test_a_program_is_heard_before_its_end_is():
    with closing(Program(python("print(input()[::-1]); exit(3)"))) as program:
        program.send(b"stressed")
        assert program.receive(30).strip() == b"desserts"
        program.send(b"more")
        with pytest.raises(Ended) as end:
            program.receive(30)
    assert end.value.status == 3


def test_the_process_that_answers_a_query_loads_no_large_library(ex):
    ex.run("romania")
    code = (
        "import pathlib, sys; from explorer.store.sql.limited_query import _answer\n"
        f"print(_answer(pathlib.Path({str(ex.store.path)!r}), 'SELECT count(*) FROM expansions', {{}}, 1).rows)\n"
        "print({'sqlalchemy', 'numpy', 'psutil'} & sys.modules.keys())"
    )
    assert subprocess.check_output(python(code), text=True).splitlines() == ["[(5,)]", "set()"]


def test_one_process_answers_query_after_query_and_holds_nothing_of_the_store(ex, monkeypatch):
    monkeypatch.setattr(limited_query, "_LIGHT_SECONDS", 60)
    others = set(psutil.Process().children())

    def expansions():
        return queries.ask(ex.store.path, "SELECT count(*) FROM expansions", {}, 1).rows

    with closing(limited_query.Queries()) as queries:
        ex.run("romania", record="packed")
        assert expansions() == [(5,)]
        (kept,) = set(psutil.Process().children()) - others
        assert str(ex.store.path) not in {file.path for file in kept.open_files()}
        ex.run("romania")
        assert (expansions(), set(psutil.Process().children()) - others) == ([(10,)], {kept})
        kept.kill(), kept.wait()
        assert expansions() == [(10,)]
    assert set(psutil.Process().children()) <= others


def test_an_endless_query_ends_when_the_service_is_killed(ex):
    ex.run("romania")
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
    code = (
        "import pathlib; from explorer.store.sql.limited_query import Queries\n"
        f"Queries().ask(pathlib.Path({str(ex.store.path)!r}), {endless!r}, {{}}, 1)"
    )
    with subprocess.Popen(python(code)) as service:
        started = psutil.Process(service.pid)

        def querying():
            children = started.children(recursive=True)
            return [child for child in children if str(ex.store.path) in {file.path for file in child.open_files()}]

        try:
            until(querying)
            (query,) = querying()
        finally:
            service.kill()
    until(lambda: is_gone(query.pid))
