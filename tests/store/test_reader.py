import re

import numpy as np
import pytest

from explorer.store.models import TRACE_TABLES
from explorer.store.traces import opening, reader
from explorer.store.traces.reader import WORDS, TraceReader
from explorer.trace import DUPLICATE, NEW, PRUNED
from tests.support import ROOT

RUNS = [
    ("romania", "astar", {}),
    ("romania", "ids", {}),
    ("romania", "beam", {"width": 2}),
    ("romania", "bidirectional", {}),
    ("reopening.csv", "astar", {"start": "S", "goal": "G", "heuristic": {"S": 0, "A": 4, "B": 0, "C": 0, "G": 0}}),
    ("tiles", "idastar", {"start": "413726058"}),
    ("tictactoe", "alphabeta", {"depth": 3}),
]


class ListReader(TraceReader):
    """An encoding with the three primitives alone, which holds its tables as Python lists."""

    def __init__(self, store, record):
        super().__init__(store, record)
        self.tables = {}
        with store.reading() as connection:
            for name, table in TRACE_TABLES.items():
                rows = connection.exec_driver_sql(f"SELECT * FROM {name} WHERE run_id = {record.id}")
                self.tables[name] = {row[1]: dict(zip(table.c.keys(), row, strict=True)) for row in rows}

    def _stored_span(self, table):
        return range(min(self.tables[table], default=0), max(self.tables[table], default=-1) + 1)

    def _read_page(self, table, names, span):
        def column(name):
            values = [value for (value,) in self.pick(table, span, name)]
            if name in WORDS:
                return np.array([WORDS[name].index(word) if word else 0 for word in values], np.int64)
            kind = TRACE_TABLES[table].c[name].type.python_type
            return np.array(values, {str: object, float: float}.get(kind, np.int64))

        return {name: column(name) for name in names}

    def pick(self, table, keys, *names):
        return [tuple(self.tables[table][key][name] for name in names) for key in keys]


@pytest.fixture(params=RUNS, ids=lambda run: run[1])
def run(request, ex, write, monkeypatch):
    monkeypatch.setattr(reader, "_SHORT_PAGE_ROWS", 7)
    write("reopening.csv", "from,to,cost\nS,A,1\nS,B,1\nA,C,1\nB,C,2\nC,G,3\n")
    problem, algorithm, options = request.param
    return ex.run(problem, algorithm, **options)


def answers(trace):
    nodes, states = [3, 0, 2], trace.states([2, 1])
    steps = range(trace.record.expanded + 2)
    return {
        "rows": [(list(trace.rows(table)), trace.span(table), trace.count_stored(table)) for table in TRACE_TABLES],
        "picked": trace.pick("nodes", [2, 0, 2], "state", "direction"),
        "nodes": [trace.nodes_of(states), trace.nodes_of(states[:1]), trace.nodes_of([]), trace.roots().tolist()],
        "loosely": trace.nodes_spelled_like(" ".join(states[0])),
        "history": [
            trace.edges_into(nodes, "seq", "outcome", "g"),
            trace.expansions_of(nodes, "step", "f"),
            trace.drops_of(nodes, "step"),
        ],
        "events": [trace.events_of(nodes), trace.events_of(nodes, 2), trace.events_of(range(99), 3, cutoffs_only=True)],
        "columns": [
            column.tolist()
            for column in (
                *trace.edges_with((NEW, PRUNED), "seq", "action", "g", until=3),
                *trace.edges_with((DUPLICATE,), "dst"),
                *trace.leaves("node", "value"),
                *trace.cutoffs("seq", "cutoff"),
            )
        ],
        "jumps": [(trace.next_reopening(s), trace.next_cutoff(s), trace.next_iteration(s)) for s in steps],
    }


def test_the_row_readers_shortcuts_answer_as_the_three_primitives_do(ex, run):
    assert answers(run.reader) == answers(ListReader(ex.store, run.reader.record))


def test_three_primitives_serve_every_analysis(ex, run, monkeypatch):
    def findings():
        again = ex.get(run.id)
        found = [again.replay(), again.why("S2"), again.verify(), ex.diff(run.id, run.id), ex.compare([run.id])[0].game]
        return repr(found if run.is_game else [*found, again.check(), again.audit(), again.branching()])

    from_rows = findings()
    monkeypatch.setitem(opening._READERS, "full", ListReader)
    assert findings() == from_rows


def test_a_runs_own_indexes_serve_the_questions_about_nodes(ex):
    run, statements = ex.run("tiles", "bfs", start="413726058"), []
    run.index()
    with ex.store.reading() as connection:
        raw = connection.connection.driver_connection
    raw.set_trace_callback(statements.append)
    run.reader.nodes_of(["413726058"]), run.reader.edges_into([4, 5], "g"), run.reader.expansions_of([4], "g")
    raw.set_trace_callback(None)
    queries = [statement for statement in statements if statement.startswith("SELECT") and "FROM runs" not in statement]
    plans = [str(raw.execute(f"EXPLAIN QUERY PLAN {query}").fetchall()) for query in queries]
    assert [f"INDEX run_{run.id}_" in plan for plan in plans] == [True] * 3


def test_readers_of_traces_hold_no_sql():
    patterns = (
        "analysis/**/*.py",
        "render/**/*.py",
        "viewer/*.py",
        "rerunning/verify.py",
        "**/*_export.py",
    )
    files = [path for pattern in patterns for path in (ROOT / "explorer").glob(pattern)]
    banned = re.compile(r"sqlalchemy|sqlite3|row_reader|\.reading\(|\.writing\(|\b(SELECT|WHERE|NOTNULL)\b")
    assert len(files) > 40
    assert [path.name for path in files if banned.search(path.read_text("utf-8"))] == []
