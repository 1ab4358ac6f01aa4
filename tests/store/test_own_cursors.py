"""A call that its own program's cursor blocks ends with an error that says so, and its run is not lost."""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from explorer import StoreError
from explorer.search import driver
from explorer.store.file import waiting
from explorer.store.file.own_cursors import holds_a_lock_on
from tests.store.processes import Count, runs_in_a_copy, until
from tests.support import assert_whole


@pytest.fixture
def own(ex, monkeypatch):
    monkeypatch.setattr(waiting, "OWN_CURSOR_SECONDS", 0)
    ex.run("romania")
    with closing(sqlite3.connect("explorer.db")) as connection:
        yield connection


def rescued(ex):
    (file,) = Path().glob("explorer-rescued-*")
    (run,) = ex.import_file(file)
    assert_whole(ex, run)
    assert runs_in_a_copy()[run.uuid] == "solved"
    return run


def test_a_run_inside_a_loop_over_a_cursor_is_kept(ex, own):
    with pytest.raises(StoreError, match=r"locked by this program itself.*fetchall.*kept in .*explorer-rescued-"):
        for _ in own.execute("SELECT * FROM edges"):
            ex.run("romania")
    assert rescued(ex).cost == 418


@pytest.mark.parametrize("record", ["full", "packed"])
def test_a_run_that_is_locked_out_half_way_is_kept_whole(ex, own, monkeypatch, record):
    class Peeking(Count):
        def is_goal(self, n):
            if n == 40 and not cursors:
                until(lambda: len(ex.runs()) == 2)
                cursors.append(own.execute("SELECT * FROM edges"))
            return n == self.goal

    cursors = []
    monkeypatch.setattr(driver, "_REPORT_SECONDS", 0)
    with pytest.raises(StoreError, match="kept in"):
        ex.run(Peeking(3000), "bfs", record=record)
    cursors[0].close()
    assert rescued(ex).cost == 3000


def test_an_open_transaction_is_named_too(ex, own):
    own.execute("UPDATE runs SET label = 'mine'")
    with pytest.raises(StoreError, match="open transaction"):
        ex.rm(1)
    own.commit()
    assert ex.rm(1) == [1]


def test_an_endless_select_does_not_hold_its_own_program_up(ex, own):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n CROSS JOIN runs"
    with ex.select(endless), pytest.raises(StoreError, match="locked by this program itself"):
        ex.rm(1)


def test_only_a_busy_connection_to_this_store_is_blamed(ex, own):
    path, cursors = ex.store.path, [own.execute("SELECT * FROM edges")]
    assert holds_a_lock_on(path)
    cursors[0].fetchall()
    with closing(sqlite3.connect("other.db")) as other, ex.store.reading():
        cursors.append(other.execute("VALUES (1), (2), (3)"))
        assert not holds_a_lock_on(path)
        cursors.pop().close()
    cursors.append(own.execute("SELECT * FROM edges"))
    answers = []
    (thread := threading.Thread(target=lambda: answers.append(holds_a_lock_on(path)))).start()
    thread.join()
    assert answers == [True]
