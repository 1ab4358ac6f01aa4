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
    source, first, last = sheet.source, sheet.index(filled[0]), sheet.index(filled[-1])
    is_empty = sheet.filled == 0
    is_blank = is_empty & ((sheet.widths > 1) | (source.suffix == ".xlsx"))  # an empty line of text has no cells

    def blank_rows(indices: range) -> list[Row]:
        return [sheet.row(index) for index in takewhile(is_blank.__getitem__, indices)]

    if blank := [sheet.row(index) for index in range(first, last) if is_blank[index]]:
        source.account.read_as.append(f"a blank row, as on line {blank[0].line}, is open ground")
    within = sorted(filled + blank)
    gaps = sheet.lines[first:last][(is_empty & ~is_blank)[first:last]].tolist()
    leave_out_gaps(source, gaps, len(within), could_be_rows=True)
    above, below = blank_rows(range(first - 1, -1, -1)), blank_rows(range(last + 1, len(sheet)))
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
