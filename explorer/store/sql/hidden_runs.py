"""Which of the runs that a query asks about have no rows for it to read."""

import re
import sqlite3
from collections.abc import Iterator, Mapping
from itertools import accumulate

from explorer.errors import HiddenRunsWarning, PackedRunsWarning, SummaryRunsWarning
from explorer.store.format import ALWAYS_ROWS, TRACE_TABLE_NAMES

_WARNINGS = {kind.record: kind for kind in (PackedRunsWarning, SummaryRunsWarning)}
_OPENS, _WALKS = ("OpenRead", "ReopenIdx"), ("Rewind", "Last", "Count")
_TOKEN = re.compile(r"--[^\n]*|/\*.*?\*/|('(?:[^']|'')*'|\"[^\"]*\"|[:@$]?[\w.]+|[=<>!]+|\S)", re.DOTALL)
_RUN_COLUMN = re.compile(r'(\w+\.)?"?(run_)?id"?', re.IGNORECASE)
_COMPARISONS = {"=", "==", "is", "in", "<", "<=", ">", ">=", "<>", "!=", "not", "between"}
_ARITHMETIC = set("+-*/%&|(")

Parameters = Mapping[str, object]


def _reading(connection: sqlite3.Connection, query: str, parameters: Parameters) -> tuple[bool, bool]:
    """Whether it reads a trace table, and whether it walks one from end to end.

    This is taken from the query's program, since an authorizer is not told of a table that is only joined with USING.
    """
    try:
        program = connection.execute(f"EXPLAIN {query}", parameters).fetchall()
    except sqlite3.OperationalError:  # the query is itself an EXPLAIN
        return False, False
    trees = connection.execute("SELECT rootpage, tbl_name, type FROM main.sqlite_schema").fetchall()
    kinds = {root: kind for root, table, kind in trees if table in TRACE_TABLE_NAMES and table not in ALWAYS_ROWS}
    opened = {cursor: kinds[root] for _, step, cursor, root, *_ in program if step in _OPENS and root in kinds}
    walks = any(step in _WALKS and opened.get(cursor) == "table" for _, step, cursor, *_ in program)
    return bool(opened), walks


def _conditions_on_runs(query: str) -> Iterator[str | None]:
    """Each comparison of a run's id with a value, such as `IN ( 1 , 2 )`. None stands for one that is more involved."""
    tokens = [*filter(None, _TOKEN.findall(query)), "", ""]
    for at, token in enumerate(tokens):
        if _RUN_COLUMN.fullmatch(token) and tokens[at + 1].lower() in _COMPARISONS:
            rest = tokens[at + 2 :]
            depths = accumulate((part == "(") - (part == ")") for part in rest)
            end = next((count for count, depth in enumerate(depths, 1) if depth <= 0), 0)
            if not _RUN_COLUMN.fullmatch(rest[0]):  # or else it is a join
                yield None if _ARITHMETIC & set(rest[end : end + 1]) else " ".join([tokens[at + 1], *rest[:end]])


def _named_runs(connection: sqlite3.Connection, query: str, parameters: Parameters) -> set[int] | None:
    """None if the query may be about any run."""
    conditions = list(_conditions_on_runs(query))
    if not conditions or None in conditions:
        return None
    either = " OR ".join(f"named {condition}" for condition in conditions)
    try:
        found = connection.execute(f"SELECT named FROM (SELECT id AS named FROM runs) WHERE {either}", parameters)
        return {run for (run,) in found}
    except sqlite3.OperationalError:  # a value means nothing outside the query
        return None


def hidden_runs(connection: sqlite3.Connection, query: str, parameters: Parameters) -> list[HiddenRunsWarning]:
    reads, walks = _reading(connection, query, parameters)
    if not reads:
        return []
    hidden = connection.execute("SELECT id, record FROM runs WHERE record != 'full' ORDER BY id").fetchall()
    named = None if walks or not hidden else _named_runs(connection, query, parameters)
    asked = [(run, record) for run, record in hidden if named is None or run in named]
    by_record = {record: [run for run, kept in asked if kept == record] for record in _WARNINGS}
    return [_WARNINGS[record](runs) for record, runs in by_record.items() if runs]
