"""Reads a trace that is stored as rows.

Each shape of query is built and compiled once, and run on the driver's own cursor. A replay asks thousands of small
questions, and building a statement takes several times as long as SQLite needs to answer one.
"""

import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from sqlalchemy import (
    REAL,
    ColumnElement,
    Integer,
    Select,
    Table,
    Text,
    case,
    cast,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects import sqlite

from explorer.store.file.database import Store
from explorer.store.models import TRACE_TABLES, counter_of
from explorer.store.records import RunRecord
from explorer.store.traces.reader import WORDS, Filter, Page, RowValues, TraceReader, require_encoding

_RUN = "{run}"  # replaced by the run's id: SQLite uses a run's own partial indexes only if the id is written out
_FRACTION = -(2**62) - 1  # what a float that is not a whole number shows as, when its column is read as integers


class _Test(NamedTuple):
    """The shape of a filter on one column. Its values are bound under the column's name, except for a word's codes."""

    name: str
    form: Literal["range", "one", "many"] | tuple[int, ...]


_Tests: TypeAlias = tuple[_Test, ...]


def _split(only: Filter) -> tuple[_Tests, dict[str, int | str]]:
    """A filter's shape, and the values to bind."""
    tests, bound = list[_Test](), dict[str, int | str]()
    for name, values in only.items():
        if name in WORDS:
            tests.append(_Test(name, tuple(map(int, values))))
        elif isinstance(values, range):
            tests.append(_Test(name, "range"))
            bound |= {f"{name}_first": values.start, f"{name}_last": values.stop - 1}
        else:
            plain = [value if isinstance(value, str) else int(value) for value in values]
            tests.append(_Test(name, "one" if len(plain) == 1 else "many"))
            bound[name] = plain[0] if len(plain) == 1 else json.dumps(plain)
    return tuple(tests), bound


def _bound(name: str) -> ColumnElement[Any]:
    """A parameter for the driver to bind. Constants are written into the text."""
    return literal_column(f":{name}")


def _code(column: ColumnElement[str]) -> ColumnElement[int]:
    return case({word: code for code, word in enumerate(WORDS[column.name]) if code}, value=column, else_=0)


def _condition(table: Table, test: _Test) -> ColumnElement[bool]:
    column = table.c[test.name]
    if test.form == "range":
        return column.between(_bound(f"{test.name}_first"), _bound(f"{test.name}_last"))
    if test.form == "one":
        return column == _bound(test.name)
    if test.form == "many":
        return column.in_(select(func.json_each(_bound(test.name)).table_valued("value")))
    words = WORDS[test.name]
    if column.nullable and 0 in test.form:
        return _code(column).in_(test.form)
    others = [word for code, word in enumerate(words) if word and code not in test.form]
    if len(others) < len(test.form):  # the shorter list is the quicker
        return column.is_not(None) if not others else column.not_in(others)
    return column.in_([words[code] for code in test.form])


def _of_run(table: Table, *columns: ColumnElement[Any], tests: _Tests = ()) -> Select[Any]:
    conditions = (_condition(table, test) for test in tests)
    return select(*columns).select_from(table).where(table.c.run_id == literal_column(_RUN), *conditions)


def _values(table: Table, names: tuple[str, ...], tests: _Tests) -> Select[Any]:
    return _of_run(table, *(table.c[name] for name in names), tests=tests)


def _joined_integers(table: Table, names: tuple[str, ...], tests: _Tests) -> Select[Any]:
    """One string a column is several times quicker to fetch and parse than one tuple a row."""

    def as_integer(column: ColumnElement[Any]) -> ColumnElement[Any]:
        if isinstance(column.type, REAL):
            return case((column == cast(column, Integer), cast(column, Integer)), else_=_FRACTION)
        return _code(column) if column.name in WORDS else column

    return _of_run(table, *(func.group_concat(as_integer(table.c[name])) for name in names), tests=tests)


def _found(table: Table, names: tuple[str, ...], tests: _Tests, stops_early: bool) -> Select[Any]:
    """A bare counter invites a scan in its order. That suits a query that stops early, but passes over any index."""
    counter = table.c[counter_of(table.name)]
    place = counter if stops_early else counter + 0
    return _values(table, names, tests).where(place < _bound("stop")).order_by(place).limit(_bound("most"))


def _picked(table: Table, names: tuple[str, ...]) -> Select[Any]:
    """SQLite never reorders an outer join, so the rows come in the order of the keys."""
    keys = func.json_each(_bound("keys")).table_valued("value")
    matching = (table.c.run_id == literal_column(_RUN)) & (table.c[counter_of(table.name)] == keys.c.value)
    is_stored = func.coalesce(table.c.run_id, 0) != 0  # a plain test for NULL would make it an inner join again
    return select(*(table.c[name] for name in names)).select_from(keys.outerjoin(table, matching)).where(is_stored)


def _ends(table: Table) -> Select[Any]:
    counter = table.c[counter_of(table.name)]
    steps_before = table.c.first_step - 1 if "first_step" in table.c else table.c.step
    last = _of_run(table, func.max(counter)).where(steps_before <= _bound("expanded"))
    return select(_of_run(table, func.min(counter)).scalar_subquery(), last.scalar_subquery())


def _count(table: Table) -> Select[Any]:
    return _of_run(table, func.count())


def _spelled_like(nodes: Table) -> Select[Any]:
    return _of_run(nodes, nodes.c.node, nodes.c.state).where(func.replace(nodes.c.state, " ", "") == _bound("bare"))


@lru_cache(maxsize=1024)
def _sql(build: Callable[..., Select[Any]], table: str, *shape: Hashable) -> str:
    query = build(TRACE_TABLES[table], *shape)
    return str(query.compile(dialect=sqlite.dialect(), compile_kwargs={"literal_binds": True}))


class RowReader(TraceReader):
    def __init__(self, store: Store, record: RunRecord) -> None:
        super().__init__(store, record)
        self._fractional: set[tuple[str, str]] = set()
        """By table and name, the float columns that cannot be read as integers."""

    def _fetch(self, sql: str, **bound: int | str) -> list[RowValues]:
        with self.store.reading() as connection:
            require_encoding(connection, self.record)
            cursor = connection.connection.cursor()
            return list(cursor.execute(sql.replace(_RUN, f"{self.record.id:d}"), bound).fetchall())

    def _stored_span(self, table: str) -> range:
        ((first, last),) = self._fetch(_sql(_ends, table), expanded=self.record.expanded)
        return range(0) if last is None else range(first, last + 1)

    def count_stored(self, table: str) -> int:
        return int(self._fetch(_sql(_count, table))[0][0])

    def _read_page(self, table: str, names: Sequence[str], span: range) -> Page:
        return self._filtered_page(table, names, span, {})

    def _filtered_page(self, table: str, names: Sequence[str], span: range, only: Filter) -> Page:
        tests, bound = _split({counter_of(table): span, **only})
        types = {name: type(TRACE_TABLES[table].c[name].type) for name in names}
        numbers = [name for name in names if types[name] is not Text or name in WORDS]
        page: Page = {}
        if whole := tuple(name for name in numbers if (table, name) not in self._fractional):
            (texts,) = self._fetch(_sql(_joined_integers, table, whole, tests), **bound)
            for name, text in zip(whole, texts, strict=True):
                integers = np.fromstring(text or "", np.int64, sep=",")
                if types[name] is not REAL:
                    page[name] = integers
                elif (integers == _FRACTION).any():
                    self._fractional.add((table, name))
                else:
                    page[name] = integers.astype(np.float64)
        if rest := tuple(name for name in names if name not in page):
            rows = self._fetch(_sql(_values, table, rest, tests), **bound)
            for index, name in enumerate(rest):
                page[name] = np.array([row[index] for row in rows], object if types[name] is Text else float)
        return {name: page[name] for name in names}

    def pick(self, table: str, keys: Iterable[int], *names: str) -> list[RowValues]:
        if isinstance(keys, range) and keys.step == 1:
            tests, bound = _split({counter_of(table): keys})
            return self._fetch(_sql(_values, table, names, tests), **bound)
        wanted = [int(key) for key in keys]
        return self._fetch(_sql(_picked, table, names), keys=json.dumps(wanted)) if wanted else []

    def _find(self, table: str, names: Sequence[str], only: Filter, most: int | None = None) -> list[RowValues]:
        tests, bound = _split(only)
        sql = _sql(_found, table, tuple(names), tests, most is not None)
        return self._fetch(sql, **bound, stop=self.span(table).stop, most=-1 if most is None else most)

    def nodes_spelled_like(self, state: str) -> list[tuple[int, str]]:
        found = self._fetch(_sql(_spelled_like, "nodes"), bare=state.replace(" ", ""))
        return [(node, text) for node, text in found if node < self.record.nodes]
