"""Where a table's maze ends, when its open ground is empty cells, as the rest of the sheet is."""

from dataclasses import replace
from itertools import takewhile

from explorer.formats.problems.grids.symbols import WALLS, leave_out_gaps
from explorer.formats.text.sheet import Row, Sheet, without_margins
from explorer.formats.text.source import Source

_MARGIN = "margin"


def _is_outlined(source: Source, rows: list[Row]) -> bool:
    """Walls make its corners and most of its edge, so the way is not meant to lead round the outside."""
    width, walls = max(len(row.cells) for row in rows), WALLS.union(source.wall)
    left = [bool(cells) and cells[0] in walls for _, cells in rows]
    right = [len(cells) == width and cells[-1] in walls for _, cells in rows]
    walled = sum(left + right) + sum(cell in walls for cell in rows[0].cells[1:] + rows[-1].cells[1:])
    return left[0] and left[-1] and right[0] and right[-1] and walled > width + len(rows)


def with_blank_rows(sheet: Sheet, filled: list[Row]) -> tuple[Source, list[Row]]:
    """The maze's rows, and the source less any answer about its margin."""
    source, everything, lines = sheet.source, sheet.rows(), {row.line for row in filled}

    def is_blank(row: Row) -> bool:
        """An empty line of text has no cells."""
        return not any(row.cells) and (len(row.cells) > 1 or source.suffix == ".xlsx")

    first, last = sheet.index(filled[0]), sheet.index(filled[-1])
    within = [row for row in everything[first : last + 1] if row.line in lines or is_blank(row)]
    gaps = [row.line for row in everything[first:last] if not any(row.cells) and not is_blank(row)]
    leave_out_gaps(source, gaps, len(within), could_be_rows=True)
    above, below = (list(takewhile(is_blank, side)) for side in (everything[:first][::-1], everything[last + 1 :]))
    bare, whole = without_margins(within), above[::-1] + within + below
    if whole == bare:
        return source, bare
    if _MARGIN in source.floor:
        source.account.read_as.append("the empty cells around the maze are open")
        return replace(source, floor=tuple(name for name in source.floor if name != _MARGIN)), whole
    if _MARGIN not in source.wall and not _is_outlined(source, bare):
        doubt = "the empty cells around the maze could be open ground or only a margin"
        raise source.ask(doubt, "wall", {_MARGIN: "leave them out"}, floor={_MARGIN: "they are part of the grid"})
    source.account.left_out.append("the empty cells around the maze")
    return replace(source, wall=tuple(name for name in source.wall if name != _MARGIN)), bare
