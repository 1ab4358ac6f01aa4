"""CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import StringIO
from pathlib import Path
from typing import Any, TextIO

from explorer.formats.text.output import drafted


def safe_cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, str):
        risky = value.startswith(("\t", "\r")) or value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if risky else value
    return value.hex() if isinstance(value, bytes) else value


def write_csv(stream: TextIO, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(safe_cell, headings))
    writer.writerows(map(safe_cell, row) for row in rows)


def csv_text(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    table = StringIO()
    table.write("\N{BYTE ORDER MARK}")  # without which Excel takes the text for another encoding
    write_csv(table, headings, rows)
    return table.getvalue()


def has_headings(path: Path, headings: Sequence[str], exactly: bool = False) -> bool:
    """Is there a file that begins as `drafted_csv` would begin it? With `exactly`, that is for a whole line."""
    write_csv(line := StringIO(), headings, ())
    beginning = (line.getvalue() if exactly else ",".join(headings[:3])).encode("utf-8-sig")
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(beginning)) == beginning
    return False


@contextmanager
def drafted_csv(
    path: Path, headings: Sequence[str], rows: Iterable[Sequence[Any]], exactly: bool = False
) -> Iterator[None]:
    """With a byte-order mark, without which Excel takes the text for another encoding."""
    with drafted(path, lambda earlier: has_headings(earlier, headings, exactly)) as draft:
        with draft.open("w", encoding="utf-8-sig", newline="") as stream:
            write_csv(stream, headings, rows)
        yield
