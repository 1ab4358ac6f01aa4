import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from explorer import Explorer, StoreError
from tests.store.processes import posix, until, without_privilege
from tests.support import KORF_1, assert_whole, start_cli, trace

pytestmark = pytest.mark.durable

HARD = ["run", "tiles", "--start", KORF_1["start"], "--goal", KORF_1["goal"]]


@pytest.fixture
def finished(ex):
    """A finished run, which must be unharmed at the end."""
    run = ex.run("romania")
    before = trace(ex, run)
    yield run
    assert trace(ex, ex.get(run)) == before
    with ex.store.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA quick_check").all() == [("ok",)]


@pytest.fixture(params=["full", "packed"])
def record(request):
    return request.param


def recording(ex, runs):
    until(lambda: len(ex.runs()) >= runs)


def test_a_kill_at_any_moment_leaves_a_valid_prefix(ex, finished, record):
    rng = random.Random(0)
    for runs in range(2, 5):
        with start_cli(*HARD, "--record", record) as process:
            recording(ex, runs)
            assert ex.get(runs).status == "running"
            time.sleep(rng.random() / 4)
            process.kill()
        assert ex.get(runs).status == "interrupted"
        assert_whole(ex, ex.get(runs))
    assert ex.get(2).verify().identical
    assert ex.sql("SELECT id FROM runs WHERE status = 'running'") == []


def test_a_kill_while_the_store_is_being_created_does_no_harm(cli):
    for attempt in range(3):
        with start_cli("run", "romania", "--db", f"{attempt}.db") as process:
            while not Path(f"{attempt}.db").exists() and process.poll() is None:
                time.sleep(0.001)
            time.sleep(0.006 * attempt)
            process.kill()
        assert cli.json("run", "romania", "--db", f"{attempt}.db")["cost"] == 418


STUCK = """
import time
class Stuck:
    start = 0
    def is_goal(self, n): return False
    def successors(self, n):
        time.sleep(0.1 if n < 6 else 999)
        yield "up", n + 1, 1
"""


@posix
@pytest.mark.parametrize(
    "arguments",
    [
        HARD,
        [*HARD, "--record", "packed"],
        [*HARD, "-a", "idastar", "-H", "zero", "--record", "summary"],
        ["run", "stuck.py:Stuck"],
    ],
)
def test_ctrl_c_stops_a_search_and_keeps_its_trace(ex, finished, write, arguments):
    write("stuck.py", STUCK)
    with start_cli(*arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        recording(ex, 2)
        time.sleep(0.5 * ("stuck" in arguments[1]))
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=20)
    assert (process.returncode, ex.get(2).status) == (130, "interrupted")
    assert errors.endswith("interrupted; the trace so far is run 2\n")
    if ex.get(2).has_trace:
        assert_whole(ex, ex.get(2))


@posix
def test_a_full_disk_is_a_clear_error(ex, finished, record):
    import resource

    ex.run("tiles", max_generated=50_000, **KORF_1).verify()  # so that the compile cache need not grow
    ex.close()
    limit = Path("explorer.db").stat().st_size + 4_000_000
    with start_cli(
        *HARD, "--record", record, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    ) as process:
        _, errors = process.communicate()
    assert (process.returncode, "disk" in errors, "Traceback" in errors) == (2, True, False)
    assert ex.get(3).status in ("failed", "interrupted")
    assert_whole(ex, ex.get(3))


def test_six_writers_and_a_reader_share_a_new_store():
    program = (
        "from explorer import Explorer\nwith Explorer() as ex:\n"
        "  for record in ['full', 'packed'] * 4: ex.run('eight-puzzle', 'bfs', record=record)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(6)]
    while any(writer.poll() is None for writer in writers):
        with Explorer() as reader:
            for run in reader.runs()[-1:]:
                assert_whole(reader, run)
        time.sleep(0.02)
    with Explorer() as reader:
        assert ([writer.returncode for writer in writers], [run.expanded for run in reader.runs()]) == (
            [0] * 6,
            [len(reader.get().replay().steps)] * 48,
        )


@posix
def test_a_store_opens_from_a_read_only_folder(cli, record):
    Path("shelf").mkdir()
    cli("run", "romania", "--record", record, "--db", "shelf/runs.db")
    Path("shelf/runs.db").chmod(0o444)
    Path("shelf").chmod(0o555)

    def attempt(*arguments):
        return subprocess.run(
            [*without_privilege(), sys.executable, "-m", "explorer", *arguments, "--db", "shelf/runs.db"],
            capture_output=True,
            text=True,
        )

    assert "Rimnicu" in attempt("replay", "1").stdout
    assert "418" in attempt("sql", "SELECT cost FROM runs").stdout
    refused = attempt("run", "romania")
    assert (refused.returncode, "read-only" in refused.stderr, os.listdir("shelf")) == (2, True, ["runs.db"])


def test_a_store_from_a_newer_version_is_refused_untouched(cli):
    cli("run", "romania")
    with closing(sqlite3.connect("explorer.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '0999'")
    before = Path("explorer.db").read_bytes()
    for command in (["runs"], ["run", "romania"], ["rm", 1]):
        assert "newer Search Explorer" in cli(*command, status=2)
    assert Path("explorer.db").read_bytes() == before


def test_a_corrupt_store_gives_an_answer_or_a_clear_error(cli, record):
    cli("run", "eight-puzzle-revised", "-a", "bfs", "--record", record)
    whole, page, refusals = Path("explorer.db").read_bytes(), 16384, 0
    damaged = [whole[:at] + b"\xff" * page + whole[at + page :] for at in range(0, len(whole), page)]
    for content in [*damaged, whole[: len(whole) // 2]]:
        Path("bad.db").write_bytes(content)
        try:
            with Explorer("bad.db") as explorer:
                assert explorer.get(1).verify().identical
        except StoreError as error:
            assert "bad.db" in str(error)
            refusals += 1
    assert refusals > (5 if record == "full" else 4)


@pytest.mark.parametrize("arguments", [["sql", "SELECT * FROM edges", "--csv"], ["replay", "1", "--json"], ["runs"]])
def test_a_closed_pipe_ends_quietly(ex, arguments):
    ex.run("eight-puzzle", "bfs")
    with start_cli(*arguments) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_deleting_gives_the_space_back_on_request(cli):
    cli("run", "romania")
    small = Path("explorer.db").stat().st_size
    cli("run", "eight-puzzle-hardest")
    assert cli.json("rm", 2, "--vacuum")["freed"] > 500_000
    assert Path("explorer.db").stat().st_size <= small
    assert cli.json("verify", 1)["identical"]


KILLED_AT_A_COMMIT = """
import os, sys
from explorer import Explorer
from explorer.store.file import database
commit, left = database._commit, int(sys.argv[2])
def dying(connection):
    global left
    if not (left := left - 1):
        os._exit(9)
    commit(connection)
database._commit = dying
getattr(Explorer(), sys.argv[1])(2)
"""


@pytest.mark.parametrize("commits", [2, 4, 5])  # amid the new encoding, at the switch, and amid deleting the old
def test_a_kill_during_pack_or_unpack_leaves_the_run_whole(ex, finished, record, commits):
    before = trace(ex, ex.run("romania", record=record))
    command = "pack" if record == "full" else "unpack"
    assert subprocess.run([sys.executable, "-c", KILLED_AT_A_COMMIT, command, str(commits)]).returncode == 9
    assert (ex.get(2).record == record, trace(ex, ex.get(2))) == (commits < 5, before)
    ex.export(2, "copy.db")
    with Explorer("copy.db") as copy:
        assert trace(copy, copy.get(1)) == before
    ex.vacuum() if commits != 4 else getattr(ex, command)(2)
    with ex.store.reading() as connection:
        left = [connection.exec_driver_sql(f"SELECT 1 FROM {t} WHERE run_id = 2").first() for t in ("edges", "blocks")]
    assert [bool(row) for row in left] == [ex.get(2).record == "full", ex.get(2).record == "packed"]
    assert trace(ex, ex.get(2)) == before


def test_a_store_of_format_1_opens_whole_and_takes_new_runs():
    with Explorer(shutil.copy(Path(__file__).with_name("format-0001.db"), "old.db")) as explorer:
        runs = explorer.runs()
        assert [run.cost or run.value for run in runs] == [418, 4, 13, 418, 13, 1, 2, 4, 3, 418]
        for run in runs:
            assert run.is_imported or run.verify().identical
            assert run.record == "summary" or str(run.replay())
        assert explorer.run("romania").id == 11
        assert len(explorer.study(experiment="kept").cells) == 1
