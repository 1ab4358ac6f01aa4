"""The names in a table with a row for each student or answer. A class list and marking read them alike."""

import re
from typing import NamedTuple

from explorer.errors import unknown
from explorer.formats.text.left_out import leave_out_lines
from explorer.formats.text.separators import is_comment_line
from explorer.formats.text.sheet import Sheet
from explorer.formats.text.source import Source
from explorer.formats.text.tables import Roles, Table, folded

_WHOLE = ("student", "students", "studentname", "fullname", "yourfullname")
_WHOLE_OR_PART = ("name", "names", "yourname", "whatisyourname", "name1", "name2")
"""Microsoft Forms has a column Name of its own, and numbers a question that is called the same."""
_FIRST = ("firstname", "givenname", "forename", "first")
_LAST = ("lastname", "surname", "familyname", "last")
_NO_STUDENT = "pointspossible"  # a row of Canvas's gradebook
_SEPARATOR = re.compile(r'[\t;|"]|,\S')


class Named(NamedTuple):
    row: int
    """Its place among the table's rows."""
    spellings: tuple[str, ...]
    """The first is the usual one. It is empty if the row has no name."""


def table_of_students(sheet: Sheet, optional: Roles | None = None, runs_on: str = "") -> Table:
    roles = {"name": (*_WHOLE, *_WHOLE_OR_PART)}
    return Table(sheet, roles, optional=optional, loosely={"name": _FIRST}, runs_on=runs_on)


def _beside(table: Table, headings: tuple[str, ...]) -> list[str]:
    """The cells of the first other column that has one of these headings. They are empty if there is none."""
    others = table.others()
    found = [heading for wanted in headings for heading in others if folded(heading) == wanted][:1]
    table.use(found)
    return others[found[0]] if found else [""] * len(table.rows)


def _mostly_holds(names: list[str], parts: list[str]) -> bool:
    def words(text: str) -> set[str]:
        return set(re.findall(r"\w+", text.casefold()))

    held = [words(part) < words(name) for name, part in zip(names, parts, strict=True) if name and part]
    return 2 * sum(held) >= len(held)


def _whole_first_and_last(table: Table) -> tuple[list[str], list[str], list[str]]:
    """Beside only Surname, or only First name, a column Name holds the other part or else the whole."""
    names, nothing = table.cells("name"), [""] * len(table.rows)
    chosen = [pair.removeprefix("name=") for pair in dict.fromkeys(table.source.column) if pair.startswith("name=")]
    if before_last := chosen[:-1]:
        if strays := [one for one in before_last if folded(one) not in map(folded, table.others())]:
            raise unknown(f"--column name in {table.source.name}:", strays[0], table.headings)
        given_names = zip(*(_beside(table, (folded(one),)) for one in before_last), strict=True)
        return nothing, list(map(" ".join, given_names)), names
    heading, firsts, lasts = folded(table.headings[table.index("name")]), _beside(table, _FIRST), _beside(table, _LAST)
    if heading in _FIRST:
        return nothing, names, lasts
    if heading in _WHOLE_OR_PART and not any(firsts) and not _mostly_holds(names, lasts):
        return nothing, names, lasts
    if heading in _WHOLE_OR_PART and not any(lasts) and not _mostly_holds(names, firsts):
        return nothing, firsts, names
    return names, firsts, lasts


def _spellings(whole: str, first: str, last: str, as_written: str) -> tuple[str, ...]:
    in_parts = (f"{first} {last}", f"{last}, {first}") if first and last else ()
    return tuple(filter(None, (whole, *in_parts, as_written))) or (first or last,)


def names_in(table: Table) -> list[Named]:
    """Columns that are each given as `name` are joined, in that order. A row that is no student's is left out."""
    rows = map(_spellings, *_whole_first_and_last(table), table.cells("name"))
    named = [Named(row, spellings) for row, spellings in enumerate(rows)]
    strays = [one for one in named if folded(one.spellings[0]) == _NO_STUDENT]
    lines = table.sheet.lines[table.rows]
    leave_out_lines(table.source, [(int(lines[row]), spellings[0]) for row, spellings in strays])
    return [one for one in named if one not in strays]


def bare_names(source: Source) -> list[str]:
    """The lines of a `.txt` file that has a name on each, and no heading. Any other file has none."""
    if source.suffix != ".txt" or source.column:
        return []
    lines = [line.strip() for line in source.text().split("\n") if line.strip() and not is_comment_line(line)]
    if not lines or any(map(_SEPARATOR.search, lines)):
        return []
    may_be_headings = map(folded, [*lines[0].split(","), *lines])
    return lines if {*_WHOLE, *_WHOLE_OR_PART, *_FIRST}.isdisjoint(may_be_headings) else []
