"""Neither waiting nor compiling counts toward a search's time or its budget."""

import os
import sqlite3
import threading
import time
from contextlib import closing, contextmanager

from explorer import stopwatch
from explorer.search import driver
from tests.store.processes import Count

SLOW_COMPILER = """
import os, time
from explorer.jit import compiler

def priority(g, h):
    return g + h

def slowly(*arguments, compile=compiler.compiled, done=[]):
    time.sleep(0 if done else 2.5)
    done.append(True)
    return compile(*arguments)

if os.getpid() != {caller}:
    compiler.compiled = slowly
"""


@contextmanager
def reading_for(seconds):
    with closing(sqlite3.connect("explorer.db", check_same_thread=False)) as outsider:
        outsider.executescript("BEGIN; SELECT count(*) FROM runs")
        (timer := threading.Timer(seconds, outsider.rollback)).start()
        yield
        timer.join()


def test_pauses_nest_and_belong_to_their_thread():
    def pause():
        with stopwatch.paused(), stopwatch.paused():
            time.sleep(0.1)

    began = stopwatch.now()
    pause()
    assert 0 <= stopwatch.now() - began < 0.05
    (other := threading.Thread(target=pause)).start()
    other.join()
    assert stopwatch.now() - began >= 0.1


def test_waiting_for_a_reader_is_not_counted(ex, monkeypatch):
    monkeypatch.setattr(driver, "_REPORT_SECONDS", 0)
    ex.run("romania")
    with reading_for(1.2):
        run = ex.run(Count(300), "bfs", max_seconds=0.8)
    assert (run.status, run.cost) == ("solved", 300)
    assert run.seconds < 0.8


def test_a_recorded_search_of_your_own_is_not_charged_for_a_reader(ex):
    ex.run("romania")
    with reading_for(1.5), ex.record("count", "bfs") as recorder:
        for n in range(13_000):
            recorder.expand(n)
            recorder.generate(n + 1, 1)
    assert recorder.run.seconds < 1.2


def test_compiling_in_the_middle_of_a_search_is_not_counted(ex, monkeypatch):
    from explorer.jit import compiler

    def slowly(function, *arguments, compile=compiler.compiled):
        if function.__name__ == "_rehash":
            calls.append(function)
        return compile(function, *arguments)

    calls = []
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: time.perf_counter() + 1000 * len(calls))
    monkeypatch.setattr(compiler, "compiled", slowly)
    run = ex.run("eight-puzzle-hardest", "astar", "misplaced", record="summary", max_seconds=500)
    assert (run.status, run.compiled, len(calls) > 1) == ("solved", True, True)


def test_a_suite_does_not_take_the_compiler_for_code_that_hung(ex, write):
    write("order.py", SLOW_COMPILER.format(caller=os.getpid()))
    suite = 'max-seconds = 0.2\n[[instances]]\nproblem = "romania"\n'
    ex.experiment(
        write("s.toml", suite + '[[configurations]]\nalgorithm = "best-first"\npriority = "order.py:priority"'), jobs=1
    )
    assert [(run.status, run.cost, run.seconds < 0.2) for run in ex.runs()] == [("solved", 418, True)]
