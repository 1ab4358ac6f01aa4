"""One sheet of an Excel workbook, as rows of text, with its merged ranges and its colours."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from explorer.errors import InputError, shorten, unknown
from explorer.formats.text.left_out import leave_out_names
from explorer.formats.text.source import Source

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell.read_only import ReadOnlyCell

MAX_UNPACKED = 2**28  # bytes; a sheet's million rows of three columns take 150 MB
MAX_CELLS = 20_000_000  # with the empty ones above and to the left of the last
_PROLOG = 2**16  # bytes

_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s[^<>]*?ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_TOO_WIDE = f"the sheet spans more than {MAX_CELLS:,} cells, the limit"

COLOUR = "colour-"
_WHITE = ("FFFFFF", "theme0", "indexed1", "indexed9")

_Row = tuple["ReadOnlyCell", ...]
Colours = dict[tuple[int, int], str]
"""By row and column, the name of each fill that is not white."""


class Merged(NamedTuple):
    """Cells that show as one, counted from 0. Only the first holds the value."""

    rows: range
    columns: range


def _require_safe_to_unpack(source: Source) -> None:
    """`zipfile` never gives more of a part than the size that is declared for it."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED:
            raise source.error(f"it unpacks to {size >> 20:,} MB, and the limit is {MAX_UNPACKED >> 20} MB")
        for part in archive.infolist():
            with archive.open(part) as content:
                if b"<!DOCTYPE" in content.read(_PROLOG):
                    raise source.error("it has a DOCTYPE declaration, which no workbook needs")


def _opened(source: Source, formulas: bool) -> "Workbook":
    from openpyxl import load_workbook  # it takes longer to import than a small search does

    return load_workbook(io.BytesIO(source.data), read_only=True, data_only=not formulas, keep_links=False)


def _rows(source: Source, book: "Workbook", title: str) -> Iterator[_Row]:
    sheet, cells = book[title], 0
    sheet.reset_dimensions()  # some programs state them wrongly
    for row in sheet.iter_rows():
        if (cells := cells + max(len(row), 1)) > MAX_CELLS:
            raise source.error(_TOO_WIDE)
        yield row


def _chosen_sheet(source: Source, book: "Workbook", role: str) -> str:
    titles, prefix = [sheet.title for sheet in book.worksheets], f"{role}=" if role else ""
    for_others = () if role else [one for one in source.sheet if one.startswith("h=") and one not in titles]
    chosen = [one.removeprefix(prefix) for one in source.sheet if one.startswith(prefix) and one not in for_others]
    if len(set(chosen)) > 1:
        raise source.error("only one sheet can hold the table, but --sheet names several")
    if chosen:
        if fitting := [title for title in titles if title.casefold() == chosen[0].casefold()]:
            return fitting[0]
        raise unknown(f"--sheet in {source.name}:", chosen[0], titles)
    in_use = [one for one in titles if any(cell.value is not None for row in _rows(source, book, one) for cell in row)]
    filled = [title for title in in_use if book[title].sheet_state == "visible"]
    leave_out_names(source, "hidden sheet", [title for title in in_use if title not in filled])
    if not filled:
        raise source.error("the workbook is empty")
    if len(filled) > 1:
        raise source.ask("the table could be on any of its sheets", "sheet", {prefix + one: "" for one in filled[:8]})
    return filled[0]


def _text(source: Source, value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text.replace(".", ",") if source.decimal in ("comma", ",") else text
    return "" if value is None else str(value)


def _merged(source: Source, book: "Workbook", title: str) -> list[Merged]:
    """openpyxl gives these only if it holds the whole workbook in memory, with an object for each merged cell."""
    from openpyxl.utils import range_boundaries

    with book[title]._get_source() as part:
        corners = [range_boundaries(found.decode()) for found in _MERGED.findall(part.read())]
    merged = [Merged(range(top - 1, bottom), range(left - 1, right)) for left, top, right, bottom in corners]
    merged = [one for one in merged if one.rows and one.columns and one.rows.start >= 0]
    width = max((one.columns.stop for one in merged), default=0)
    if max((one.rows.stop for one in merged), default=0) * width > MAX_CELLS:
        raise source.error(_TOO_WIDE)
    if sum(len(rows) * len(columns) for rows, columns in merged) > MAX_CELLS:
        raise source.error("its merged ranges overlap")
    return merged


def _colour(fill: Any) -> str:
    if not getattr(fill, "patternType", None):
        return ""
    colour = fill.fgColor
    name = colour.rgb[2:] if colour.type == "rgb" else f"{colour.type}{colour.value}"
    name += f"{colour.tint:+.2f}" if colour.tint else ""
    return "" if name in _WHITE else COLOUR + name


def _values(source: Source, book: "Workbook", title: str) -> tuple[list[list[str]], Colours]:
    rows, formulas, colours = [], list[tuple[int, int]](), Colours()
    fills = {number: colour for number, fill in enumerate(book._fills) if (colour := _colour(fill))}
    by_style = {number: fills[style.fillId] for number, style in enumerate(book._cell_styles) if style.fillId in fills}
    for y, row in enumerate(_rows(source, book, title)):
        for x, cell in enumerate(row if by_style else ()):
            if (style := getattr(cell, "_style_id", -1)) in by_style:
                colours[y, x] = by_style[style]
        rows.append([_text(source, cell.value) for cell in row])
        formulas += [(y, x) for x, cell in enumerate(row) if cell.data_type == "f"]
    results = list(_rows(source, _opened(source, formulas=False), title)) if formulas else []
    for y, x in formulas:
        if (cell := results[y][x]).value is None and cell.data_type == "n":
            raise source.error(
                f"the formula in {cell.coordinate} has no saved result; open the workbook in a spreadsheet and save it"
            )
        rows[y][x] = _text(source, cell.value)
    return rows or [[]], colours


def read_workbook(source: Source, role: str = "") -> tuple[list[list[str]], Colours, list[Merged]]:
    """The sheet is the only one in use, or the one named by `--sheet [ROLE=]NAME`."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            _require_safe_to_unpack(source)
            book = _opened(source, formulas=True)
            title = _chosen_sheet(source, book, role)
            return *_values(source, book, title), _merged(source, book, title)
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in zipfile, zlib, the XML parser or openpyxl
        raise source.error(f"not an .xlsx workbook that can be read ({shorten(error, 80)})") from None
