"""A document is a list of blocks. Each finding is laid out once as a document, which then prints in any format."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def visible(text: str) -> str:
    """Control characters spelled out, so that a name cannot move a cursor or break a row."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


class Heading(str):
    """A section's title. A plain `str` in a document is a paragraph."""


class Link(str):
    """A table's cell that leads somewhere, in a format that has links."""

    address: str

    def __new__(cls, text: str, address: str) -> "Link":
        link = super().__new__(cls, text)
        link.address = address
        return link


@dataclass(frozen=True)
class Table:
    headings: list[str]
    """Empty for a list of labelled facts."""
    rows: list[list[str]]
    best: Collection[tuple[int, int]] = ()
    """The row and column of each cell to set in bold."""
    totals: bool = False
    """The last row adds up the others."""

    def cells(self, spell: Callable[[str], str], bold: str) -> list[list[str]]:
        """Its rows in some markup. `bold` has `{}` for a cell."""
        return [
            [
                bold.format(spell(cell)) if (row, column) in self.best else spell(cell)
                for column, cell in enumerate(cells)
            ]
            for row, cells in enumerate(self.rows)
        ]

    def is_numeric(self, column: int) -> bool:
        pattern = r"[-+≥≤=≈]?(\d+(,\d{3})*(\.\d+)?(e[-+]\d+)?|∞)( ?(%|×|ms|s))?( [\[(±].*)?|–|…|"
        return bool(self.headings) and all(re.fullmatch(pattern, row[column]) for row in self.rows)


@dataclass(frozen=True)
class Boards:
    """Sliding-tile or game boards, side by side, each under its caption."""

    boards: list[tuple[str, list[list[str]]]] = field(default_factory=list)


@dataclass(frozen=True)
class Code:
    text: str

    @property
    def lines(self) -> list[str]:
        return [visible(line) for line in self.text.expandtabs(4).strip("\n").split("\n")]


@dataclass(frozen=True)
class Chart:
    name: str
    caption: str
    draw: Callable[[], Any]
    """Makes the matplotlib figure."""
    file: str = ""
    """Where it was saved, for formats that cannot hold it."""


Block = str | Table | Boards | Code | Chart
Document = list[Block]


def cut_rows(rows: list[list[str]], most: int) -> list[list[str]]:
    if len(rows) <= most:
        return rows
    return [*rows[: most // 2], ["…"] * len(rows[0]), *rows[-(most // 2) :]]


def note_if_cut(most: int, total: int, nouns: str, remedy: str = "") -> Document:
    return [f"Cut to {most} of {total:,} {nouns}{remedy}."] if total > most else []
