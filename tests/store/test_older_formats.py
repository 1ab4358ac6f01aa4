import gzip
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from explorer import Explorer
from explorer.formats.stored import stored_instance
from explorer.store.models import metadata
from explorer.store.sql.limited_query import Queries
from tests.store.processes import posix, runs_in_a_copy, without_privilege
from tests.support import rows

pytestmark = pytest.mark.filterwarnings("ignore::explorer.SummaryRunsWarning")
FORMAT_1 = Path(__file__).with_name("format-0001.db")


def everything(query):
    readable = {name: "hex(content)" if name == "inputs" else "*" for name in metadata.tables}
    return {name: query(f"SELECT {columns} FROM {name}") for name, columns in readable.items()}


def journal_mode(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA journal_mode").fetchone()[0]


@posix
@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o755), (0o644, 0o555)])
def test_a_store_that_cannot_be_written_reads_as_its_upgrade_would(user, file_mode, folder_mode):
    Path("shelf").mkdir()
    kept = Path(shutil.copyfile(FORMAT_1, "shelf/old.db"))
    kept.chmod(file_mode)
    Path("shelf").chmod(folder_mode)
    reader = user(kept, without_privilege())
    with Explorer(shutil.copyfile(FORMAT_1, "upgraded.db")) as upgraded:
        assert everything(lambda query: reader.ask("sql", query)) == everything(upgraded.sql)
        assert reader.ask("list") == {run.uuid: run.status for run in upgraded.runs()}
    assert reader.ask("verify") == [True] * 9
    assert (os.listdir("shelf"), kept.read_bytes()) == (["old.db"], FORMAT_1.read_bytes())
    if os.geteuid() == 0:  # as its owner might
        with Explorer(kept) as owner:
            owner.run("romania")
        assert reader.ask("get", 11) == "solved"


def test_the_service_queries_an_older_store_too():
    old = Path(shutil.copyfile(FORMAT_1, "old.db")).resolve()
    with closing(Queries()) as queries:
        counts = queries.ask(old, "SELECT count(label), (SELECT count(*) FROM solutions) FROM runs", {}, 1)
    assert counts.rows == [(0, 0)]


def test_importing_a_store_leaves_it_as_it_was(ex):
    Path("theirs").mkdir()
    theirs = Path(shutil.copyfile(FORMAT_1, "theirs/old.db"))
    assert len(ex.import_file(theirs)) == 10
    assert (os.listdir("theirs"), theirs.read_bytes()) == (["old.db"], FORMAT_1.read_bytes())
    with Explorer(theirs) as upgraded:
        assert everything(ex.sql) | {"experiments": []} == everything(upgraded.sql) | {"experiments": []}


def test_importing_a_store_does_not_even_mark_its_dead_runs(ex):
    with Explorer("theirs.db") as theirs:
        theirs.run("romania")
        with theirs.store.writing() as connection:
            connection.exec_driver_sql("UPDATE runs SET status = 'running'")
    before = Path("theirs.db").read_bytes()
    assert [run.status for run in ex.import_file("theirs.db")] == ["interrupted"]
    assert Path("theirs.db").read_bytes() == before


def test_a_log_left_by_an_earlier_release_is_folded_in(ex):
    with closing(sqlite3.connect(shutil.copyfile(FORMAT_1, "live.db"))) as live:
        live.executescript("UPDATE runs SET problem = 'only in the log'")
        for suffix in ("", "-wal"):
            shutil.copyfile(f"live.db{suffix}", f"left.db{suffix}")
    assert {run.problem for run in ex.import_file("left.db")} == {"only in the log"}
    with Explorer("left.db") as left:
        assert left.get(1).problem == "only in the log"
        assert (journal_mode("left.db"), list(Path().glob("left.db?*"))) == ("delete", [])


def test_wal_mode_is_left_as_soon_as_no_other_program_has_the_store_open():
    shutil.copyfile(FORMAT_1, "explorer.db")
    browser = sqlite3.connect("explorer.db")
    browser.execute("SELECT * FROM runs").fetchall()
    with Explorer() as explorer:
        assert explorer.run("romania").uuid in runs_in_a_copy()
        browser.close()
        explorer.run("romania")
        assert (journal_mode("explorer.db"), len(runs_in_a_copy())) == ("delete", 12)


def test_packed_runs_of_format_2_still_spell_their_states():
    """A packed run keeps states as words, so each domain's layout of them is part of the format."""
    with Explorer(shutil.copyfile(FORMAT_1.with_name("format-0002.db"), "two.db")) as stored:
        runs = stored.runs()
        assert {run.kind for run in runs} == {"tiles", "grid", "graph", "tictactoe", "grundy", "planning"}
        assert all(run.record == "packed" and run.verify() for run in runs)


def test_focal_and_arastar_runs_of_an_earlier_release_verify_although_todays_differ():
    Path("old.db").write_bytes(gzip.decompress(Path(__file__).with_name("former-loops.db.gz").read_bytes()))
    with Explorer("old.db") as old:
        for run in old.runs():
            assert run.verify().identical and run.check().ok
            instance = stored_instance(old.store, run, None)
            table = {"S": 4, "A": 4, "B": 1, "C": 5, "D": 2, "G": 0}
            today = old.run(instance, run.algorithm, table, factor=run.options["factor"])
            assert rows(old, today, "priorities") != rows(old, run, "priorities")
            assert today.verify().identical and today.check().ok
