"""The cells of a CSV, TSV, spaced text or workbook, parsed once. A sheet names whatever its reader does not use."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import dropwhile, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.formats.text.left_out import leave_out_lines, leave_out_names
from explorer.formats.text.numbers import is_number
from explorer.formats.text.separators import COMMENT, SPACES, separator_of
from explorer.formats.text.source import Source
from explorer.formats.text.workbooks import Merged, read_workbook

HEAD = 50  # rows
_MOST_PADDING = 2_000_000  # cells
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_REMARK = re.compile(r" # .*[^\W\d]{2}.*")

Indices = NDArray[np.intp]


class Row(NamedTuple):
    line: int
    cells: list[str]


class _Cells(NamedTuple):
    """All rows end to end. A list for each of a million rows would take twice the time."""

    texts: NDArray[np.object_]
    starts: Indices
    """Of each row in `texts`, and then the end of the last. A row has at least one cell."""
    lines: Indices


def _joined(rows: Iterable[tuple[int, list[str]]]) -> _Cells:
    texts, starts, lines = list[str](), [0], []
    for line, cells in rows:
        texts += cells or [""]
        starts.append(len(texts))
        lines.append(line)
    return _Cells(np.fromiter(map(str.strip, texts), object, len(texts)), np.array(starts), np.array(lines, np.intp))


def _unquoted(text: str, separator: str) -> _Cells:
    """By one split."""
    codes = np.frombuffer(text.encode(errors="replace"), np.uint8)
    ends = np.flatnonzero((codes == ord("\n")) | (codes == ord(separator)))
    starts = np.append(0, np.flatnonzero(codes[ends] == ord("\n")) + 1)
    texts = text.replace("\n", separator).split(separator)
    may_have_spaces = not text.isascii() or any(space in text for space in " \t" if space != separator)
    cells = np.fromiter(map(str.strip, texts) if may_have_spaces else texts, object, len(ends))
    return _Cells(cells, starts, np.arange(1, len(starts)))


def _quoted_rows(source: Source, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines, done = io.StringIO(text).readlines(), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if reader.line_num > done + 1:  # a cell with line breaks, or a stray quote that has swallowed other rows
                next(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            yield done + 1, cells
            done = reader.line_num
    except csv.Error:
        raise source.error("a quote is left open, or a cell is far too long", done + 1) from None


def _is_drawn(line: str) -> bool:
    """`# . #` is a row of a grid, and `# u v w` a comment."""
    marks = line.split()
    return max(map(len, marks)) == 1 and not "".join(marks[1:]).isalnum()


def _words(line: str) -> list[str]:
    if "#" in line or "%" in line or "//" in line:
        if COMMENT.match(line) and not _is_drawn(line):
            return [line]
        line = _REMARK.sub("", line)
    return [quoted or word for quoted, word in _WORD.findall(line)] if '"' in line else line.split()


class Sheet:
    """Every row of a file, blank ones too, with its cells stripped of spaces."""

    def __init__(self, source: Source, separator: str, cells: _Cells, merged: Sequence[Merged] = ()) -> None:
        self.source, self.separator, self.merged = source, separator, merged
        self.unused_columns: dict[int, str] = {}
        """Their headings. A reader that knows the columns enters them here, and takes out each that it uses."""
        self._hold(cells)

    def _hold(self, cells: _Cells) -> None:
        self._texts, self._starts, self.lines = cells
        self.widths = np.diff(self._starts)
        self.filled = np.add.reduceat(self._texts.astype(bool), self._starts[:-1], dtype=np.intp)
        """How many cells of each row are not empty."""
        self._unused = self.filled > 0

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> Row:
        return Row(int(self.lines[index]), self._texts[self._starts[index] : self._starts[index + 1]].tolist())

    def rows(self) -> list[Row]:
        spans = zip(self.lines.tolist(), pairwise(self._starts.tolist()), strict=True)
        return [Row(line, self._texts[start:end].tolist()) for line, (start, end) in spans]

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank."""
        return [self.row(index) for index in np.flatnonzero(self.filled)[:HEAD]]

    def column(self, rows: Indices, index: int) -> list[str]:
        """A cell of each of these rows. Where a row is too short, it is empty."""
        cells = self._texts.take(self._starts[rows] + index, mode="clip")
        cells[self.widths[rows] <= index] = ""
        return list(cells.tolist())

    def is_compact(self, height: int, width: int) -> bool:
        """Would a rectangle of this size be in proportion to the file? One long row can make it vast."""
        return height * width <= _MOST_PADDING + 10 * len(self._texts)

    def require_compact(self, height: int, width: int) -> None:
        if not self.is_compact(height, width):
            widest = self.row(int(self.widths.argmax()))
            raise self.source.error(f"the row has {len(widest.cells):,} cells, far more than the others", widest.line)

    def spread(self, ranges: Sequence[Merged]) -> None:
        """Give every cell of these ranges the value of the range's first."""
        if not ranges:
            return
        rows = [row.cells for row in self.rows()]
        rows += [[] for _ in range(len(rows), max(merged.rows.stop for merged in ranges))]
        for down, across in ranges:
            for y in down:
                rows[y] += [""] * (across.stop - len(rows[y]))
                rows[y][across.start : across.stop] = [rows[down.start][across.start]] * len(across)
        self._hold(_joined(enumerate(rows, 1)))
        vars(self).pop("head", None)

    def index(self, row: Row) -> int:
        return int(self.lines.searchsorted(row.line))

    def use(self, rows: Iterable[Row] | Indices) -> None:
        self._unused[rows if isinstance(rows, np.ndarray) else list(map(self.index, rows))] = False

    def text_of(self, row: Row) -> str:
        separator = " " if self.separator == "\t" else self.separator
        return separator.join(row.cells).strip(separator)

    def name_the_unused(self) -> None:
        unused = map(self.row, np.flatnonzero(self._unused).tolist())
        leave_out_lines(self.source, ((row.line, self.text_of(row)) for row in unused))
        leave_out_names(self.source, "column", self.unused_columns.values())


def _parsed(source: Source, role: str) -> Sheet:
    if source.suffix == ".xlsx":
        rows, merged = read_workbook(source, role)
        return Sheet(source, "\t", _joined(enumerate(rows, 1)), merged)
    text = source.text().removesuffix("\n")
    if (separator := separator_of(text)) == SPACES:
        return Sheet(source, separator, _joined(enumerate(map(_words, text.split("\n")), 1)))
    if '"' in text:
        return Sheet(source, separator, _joined(_quoted_rows(source, text + "\n", separator)))
    return Sheet(source, separator, _unquoted(text + "\n", separator))


@contextmanager
def read_sheet(source: Source, role: str = "") -> Iterator[Sheet]:
    """What the block has not used is then named in the source's account. `role` picks a workbook's sheet."""
    sheet = _parsed(source, role)
    if not sheet.head:
        raise source.error("the file is empty")
    yield sheet
    sheet.name_the_unused()


def is_title(cells: Sequence[str]) -> bool:
    return not any(cells[1:]) and not is_number(cells[0])


def is_comment(cells: Sequence[str]) -> bool:
    """A node may be called `#1` or `#a`, and a wall is drawn as `#`."""
    if not any(cells[1:]):
        return cells[0].startswith(("#", "%", "//"))
    return bool(re.match(r"(#+|%+|//) [^\W\d]", cells[0]))


def without_margins(rows: Sequence[Row]) -> list[Row]:
    """Less the columns at either side that are empty in all of them."""
    filled = [cells for _, cells in rows if any(cells)]
    left = min((next(at for at, cell in enumerate(cells) if cell) for cells in filled), default=0)
    right = max((len(cells) - next(at for at, cell in enumerate(cells[::-1]) if cell) for cells in filled), default=0)
    return [Row(line, cells[left:right]) for line, cells in rows]


def body(rows: Iterable[Row], is_cell: Callable[[str], bool]) -> list[Row]:
    """Less titles, comments, blank rows and margins. A row is no title or comment if its first cell `is_cell`."""
    rows = (row for row in rows if any(row.cells) and (is_cell(row.cells[0]) or not is_comment(row.cells)))
    return without_margins(list(dropwhile(lambda row: is_title(row.cells) and not is_cell(row.cells[0]), rows)))
