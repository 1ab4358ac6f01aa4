import random
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from explorer import Explorer, InputError
from explorer.store.format import REVISION
from explorer.store.models import TRACE_TABLES, metadata
from explorer.store.traces.bulk import Batch
from explorer.trace import OUTCOMES, Coded
from tests.support import assert_whole


def test_models_and_migrations_agree(ex):
    ex.run("romania")
    with ex.store.reading() as migrated, create_engine("sqlite://").connect() as modelled:
        context = MigrationContext.configure(migrated)
        assert (compare_metadata(context, metadata), context.get_current_revision()) == ([], REVISION)
        metadata.create_all(modelled)
        for table in metadata.tables:
            for pragma in ("table_info", "table_list"):
                query = f"PRAGMA {pragma}({table})"
                assert migrated.exec_driver_sql(query).all() == modelled.exec_driver_sql(query).all()


@pytest.mark.parametrize("seed", range(25))
def test_packed_inserts_and_column_reads_lose_nothing(ex, seed):
    rng, run = random.Random(seed), ex.run("romania")
    count = rng.choice([1, 2, 255, 256, 700])

    def column(*pools):
        pool = rng.choice(pools)
        return np.array([rng.choice(pool) for _ in range(count)])

    integers = [[0], [-5, 7, 9], [2**62, 0], [2**52, -(2**52), 1], range(10**9)]
    floats = [[1.0], [0.1, 2**0.5], [np.inf, 1.0, 2.0], [1e300, 1 / 3, 4.0], [2.0**60, 3.0, 5.0], [-1.0, 0.0, 8.0]]
    columns = {"seq": np.arange(100, 100 + count), **{name: column(*integers) for name in ("step", "src", "dst")}}
    columns |= {"cost": column(*floats), "g": column(*floats), "outcome": column([1], range(5))}
    columns["action"] = column(["?1", "'); --", "北京"]).tolist()
    with ex.store.writing() as connection:
        Batch("edges", columns | {"outcome": Coded(columns["outcome"], OUTCOMES)}).insert(connection, run.id)
    for name, read in zip(columns, run.reader.columns("edges", *columns, span=range(100, 100 + count)), strict=True):
        assert read.tolist() == list(columns[name])


def test_a_long_run_is_streamed_whole(ex):
    run = ex.run("tiles", "bfs", start="867254301", max_generated=200_000)
    assert run.compiled
    assert_whole(ex, run)


def test_a_summary_run_keeps_the_answer_and_no_rows(ex):
    run = ex.run("romania", record="summary")
    assert (run.path[-1], run.generated, ex.sql("SELECT count(*) AS n FROM edges")) == ("Bucharest", 15, [{"n": 0}])
    with pytest.raises(InputError, match="only a summary"):
        run.graph()


def test_a_finished_store_is_one_file_and_reading_makes_none():
    with Explorer("runs.db") as explorer:
        assert (explorer.runs(), list(Path().iterdir())) == ([], [])
        explorer.run("tiles", "bfs", start="867254301", max_generated=100_000)
    with Explorer("runs.db") as explorer:
        explorer.sql("SELECT * FROM runs")
    assert list(Path().iterdir()) == [Path("runs.db")]


def test_a_graph_is_stored_once_and_goes_with_its_last_run(ex):
    first, second, other = ex.run("romania"), ex.run("romania", "bfs", start="Iasi"), ex.run("eight-city")
    assert len(ex.sql("SELECT digest FROM inputs")) == 2
    assert ex.rm(first, second) == [1, 2]
    assert ex.sql("SELECT digest FROM inputs") == [{"digest": other.input}]
    assert not [table for table in TRACE_TABLES if ex.sql(f"SELECT 1 FROM {table} WHERE run_id < 3")]
    assert_whole(ex, other)
    ex.rm("last")
    assert ex.run("romania").id == 4


def test_rm_deletes_nothing_if_one_run_is_unknown(ex):
    ex.run("romania")
    with pytest.raises(InputError, match="no run 9"):
        ex.rm(1, 9)
    assert len(ex.runs()) == 1


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM runs",
        "DROP TABLE edges",
        "WITH x AS (SELECT 1) UPDATE runs SET cost = 0",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "PRAGMA journal_mode = DELETE",
        "CREATE TEMP TABLE t (x)",
        "SELECT 1; DELETE FROM runs",
        "SELEC 1",
        "",
    ],
)
def test_sql_only_reads(ex, query):
    ex.run("romania")
    with pytest.raises(InputError):
        ex.sql(query)
    assert ex.get(1).cost == 418
    assert not Path("other.db").exists()


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("pragma_table_list", "edges"),
        ("pragma_table_info('edges')", "src"),
        ("pragma_table_xinfo('edges')", "src"),
        ("pragma_index_list('runs')", "runs_running"),
        ("pragma_index_info('runs_running')", "id"),
        ("pragma_index_xinfo('runs_running')", "id"),
        ("(SELECT \"table\" AS name FROM pragma_foreign_key_list('edges'))", "runs"),
    ],
)
def test_sql_can_ask_about_the_schema(ex, source, name):
    ex.run("romania")
    assert {"name": name} in ex.sql(f"select name from {source}")


def test_sql_takes_parameters_and_keeps_columns_of_one_name(ex):
    ex.run("romania")
    query = "SELECT r.id, j.value AS id FROM runs AS r, json_each(r.path) AS j WHERE r.id = :id LIMIT 1"
    assert ex.sql(query, id=np.int64(1)) == [{"id": 1, "id_2": "Arad"}]


@pytest.mark.parametrize("journal", ["DELETE", "WAL", None])
def test_another_file_is_refused_and_left_untouched(cli, journal):
    path = Path("theirs.db")
    if journal:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(
                f"PRAGMA journal_mode = {journal}; CREATE TABLE runs (id); INSERT INTO runs VALUES (1)"
            )
    else:
        path.write_text("not a database at all\n")
    before = path.read_bytes()
    for command in (["run", "romania"], ["runs"], ["rm", 1], ["sql", "SELECT 1"], ["vacuum"]):
        assert "not a Search Explorer store" in cli(*command, "--db", path, status=2)
    assert (path.read_bytes(), list(Path().iterdir())) == (before, [path])


def test_the_solutions_of_a_summary_run_travel_and_go_with_it(ex):
    run = ex.run("romania", record="summary")
    found = {"seq": np.array([1, 2]), "step": np.array([3, 5]), "cost": np.array([450.0, 418.0])}
    with ex.store.writing() as connection:
        Batch("solutions", found | {"bound": np.array([np.inf, 1.0])}).insert(connection, run.id)
    ex.export(run, "sent.db")
    ex.rm(run)
    assert ex.sql("SELECT * FROM solutions") == []
    ex.import_file("sent.db")
    assert [tuple(row.values()) for row in ex.sql("SELECT * FROM solutions")] == [
        (2, 1, 3, 450, np.inf),
        (2, 2, 5, 418, 1),
    ]
