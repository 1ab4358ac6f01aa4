"""The students of an exercise."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from unicodedata import category, normalize

from explorer.analysis.phrasing import listed
from explorer.errors import InputError, shorten
from explorer.formats.student_names import bare_names, names_in, table_of_students
from explorer.formats.text.left_out import left_out_of
from explorer.formats.text.sheet import read_sheet
from explorer.formats.text.source import Source
from explorer.teaching.exercises.model import Student

MOST_STUDENTS = 5000
_LONGEST_NAME = 100


def tidy_name(name: str, whose: str = "a student's") -> str:
    """The same however a program stores its accents and spaces, since a student's problems are drawn from it."""
    name = normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= _LONGEST_NAME or any(category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError(
            f"{whose} name must have from 1 to {_LONGEST_NAME} printable characters, but is {shorten(repr(name))}"
        )
    return name


def folded_name(name: str) -> str:
    """Without case, spaces and characters that do not show; and a number without the zeros that a spreadsheet drops."""
    letters = normalize("NFKC", name).casefold().replace("’", "'")
    shown = "".join(letter for letter in letters if not letter.isspace() and category(letter) != "Cf")
    return shown.lstrip("0") or "0" if shown.isdecimal() else shown


def named(names: Iterable[str]) -> list[Student]:
    """Names that marking could not tell apart are an error."""
    alike = defaultdict[str, list[str]](list)
    for name in map(tidy_name, names):
        alike[folded_name(name)].append(name)
    if repeated := [" = ".join(f'"{name}"' for name in dict.fromkeys(same)) for same in alike.values() if same[1:]]:
        raise InputError(f"more than one student is named {listed(repeated)}; tell them apart, as with a number")
    if not 0 < len(alike) <= MOST_STUDENTS:
        raise InputError(f"there are {len(alike):,} students, and there must be from 1 to {MOST_STUDENTS:,}")
    return [Student(name) for (name,) in alike.values()]


def numbered(count: int) -> list[Student]:
    return [Student(f"Student {number}", is_numbered=True) for number in range(1, count + 1)]


def read_class(source: Source) -> tuple[list[Student], Sequence[str]]:
    """From a table, or a text with a name on each line. Also what was left out."""
    if names := bare_names(source):
        return named(names), ()
    with read_sheet(source, has_phrases=True) as sheet:
        rows = names_in(table := table_of_students(sheet))
        if nameless := [row for row, spellings in rows if not spellings[0]]:
            raise table.error(nameless[0], "this row has no name; give it one, or delete the row")
    return named(spellings[0] for _, spellings in rows), left_out_of(source)
