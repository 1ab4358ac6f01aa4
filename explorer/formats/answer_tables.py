"""A class's answers, in a table as a form or a spreadsheet saves it."""

import re
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

from explorer.formats.loader import as_table
from explorer.formats.student_names import names_in, table_of_students
from explorer.formats.text.left_out import left_out_of
from explorer.formats.text.sheet import read_sheet
from explorer.formats.text.source import Source
from explorer.formats.text.tables import Table, spread_values

_NAME = ("name", "student", "studentname")
_ANSWER = ("answer", "response", "order")
_OPTIONAL = {"question": ("question", "part"), "algorithm": ("algorithm", "algo"), "answer": (*_ANSWER, "answers")}
_LAST_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]$")

PartFinder = Callable[[str], str | None]
"""Gives the heading of the part of an exercise that a text names."""


class Entry(NamedTuple):
    """One student's answer to one part."""

    line: int
    names: tuple[str, ...]
    """The ways in which its row spells the student. The first is the usual one."""
    part: str
    """As it is written."""
    answer: str | Sequence[Any]


class Entries(NamedTuple):
    entries: list[Entry]
    columns: list[str] | None = None
    """The parts that have one, if the table has a column for each part."""
    left_out: Sequence[str] = ()


def read_answers(
    path: str | PathLike[str], settings: Mapping[str, Any] | None = None
) -> tuple[list[tuple[str, str]], Sequence[str]]:
    """Each row's name and answer, and what was left out. An answer with bare commas runs on to the end of its row."""
    with read_sheet(as_table(Source.read(path), settings or {})) as sheet:
        table = Table(sheet, {"name": _NAME, "answer": _ANSWER}, runs_on="answer")
    return list(zip(table.cells("name"), table.cells("answer"), strict=True)), left_out_of(sheet.source)


def _cells(table: Table, role: str) -> list[str]:
    return table.cells(role) if table.has(role) else [""] * len(table.rows)


def _columns_of_parts(table: Table, find: PartFinder) -> dict[str, str]:
    """By part, its column's heading. That may end in a remark, as in `q1 astar (2 points)`, if no other fits whole."""
    columns = dict[str, str]()
    for reading in (str, lambda heading: _LAST_BRACKETS.sub("", heading)):
        taken = set(columns)
        for heading in table.others():
            part = find(reading(heading)) if re.search(r"\w", reading(heading)) else None
            if part is None or part in taken:
                continue
            if columns.setdefault(part, heading) != heading:
                raise table.source.error(f'the columns "{columns[part]}" and "{heading}" are both {part}; rename one')
    return columns


def read_entries(source: Source, settings: Mapping[str, Any], find: PartFinder, example: str) -> Entries:
    """From a row for each answer, or a column for each part. `example` is the heading of such a column."""
    with read_sheet(as_table(source, settings)) as sheet:
        spread_values(sheet)
        table = table_of_students(sheet, _OPTIONAL, runs_on="answer")
        named = names_in(table)
        columns = {} if table.has("question") and table.has("answer") else _columns_of_parts(table, find)
        table.use(columns.values())
        if columns:
            unread = [table.index(role) for role in ("question", "algorithm", "answer") if table.has(role)]
            sheet.unused_columns |= {index: table.headings[index] for index in unread}
    if not any(spellings[0] for _, spellings in named):
        heading = table.headings[table.index("name")]
        raise sheet.source.error(f'the column "{heading}" is empty; give the students\' with --column name=HEADING')
    lines, left_out = sheet.lines[table.rows].tolist(), left_out_of(sheet.source)
    if columns:
        cells = table.others()
        entries = [
            Entry(lines[row], spellings, part, cells[heading][row])
            for row, spellings in named
            for part, heading in columns.items()
        ]
        return Entries(entries, list(columns), left_out)
    if not table.has("answer"):
        raise sheet.source.error(
            f'no column holds answers; head one for each part, as "{example}", or use name,question,algorithm,answer'
        )
    questions, algorithms, answers = (_cells(table, role) for role in ("question", "algorithm", "answer"))
    entries = [
        Entry(lines[row], spellings, f"{questions[row]} {algorithms[row]}".strip(), answers[row])
        for row, spellings in named
    ]
    return Entries(entries, None, left_out)
