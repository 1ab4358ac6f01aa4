"""A maze in a text file, with a character for each cell."""

import re
from collections.abc import Collection
from itertools import dropwhile, islice, takewhile

import numpy as np

from explorer.formats.problems.grids.symbols import (
    FLOORS,
    STARTS,
    WALLS,
    from_symbols,
    is_mark,
    leave_out_gaps,
    require_even_rows,
)
from explorer.formats.problems.grids.values import require_size
from explorer.formats.text.left_out import leave_out_lines
from explorer.formats.text.source import Source
from explorer.problems.grids.grid_map import GridMap

_LOOKED_AT = 1000  # characters of a line
_SAMPLE = 200  # lines
_EDGE = re.compile(r"[,;\t]|^\w+ ?(--?|<?->) ?\w+\b(?![-+|])|^\w+ \| ")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_DRAWN = WALLS | FLOORS - {" ", "o"}

_Lines = dict[int, str]
"""By their numbers in the file."""


def _is_cell(symbol: str, named: Collection[str]) -> bool:
    return is_mark(symbol) or symbol.isdigit() or symbol in named


def _first_word(line: str, named: Collection[str]) -> int | None:
    """Where it begins. A run of one letter, or of marks alone, is no word."""
    for letters in _LETTERS.finditer(line[:_LOOKED_AT]):
        if len(set(letters[0])) > 1 and not all(_is_cell(one, named) for one in letters[0]):
            return letters.start()
    return None


def looks_like_maze(source: Source) -> bool:
    """Most lines are one run of cells, or mostly walls and floor. Those of a list of edges are neither."""
    named = source.wall + source.floor

    def is_drawn(line: str) -> bool:
        cells = "".join(line.split())
        ground = sum(one in WALLS or one in FLOORS for one in cells)
        has_few_strays = 4 * sum(not _is_cell(one, named) for one in cells) <= len(cells)
        is_row = has_few_strays and _first_word(line, named) is None and not _EDGE.search(line)
        return is_row and (cells == line or 3 * ground >= len(cells))

    lines = [line.strip()[:_LOOKED_AT] for line in source.text()[:200_000].split("\n")[:_SAMPLE] if line.strip()]
    drawn = list(filter(is_drawn, lines))
    used = set("".join(drawn))
    is_block_in_text = len(drawn) > 1 and len(set(map(len, drawn))) == 1 and bool(used & STARTS and used & WALLS)
    return 2 * len(drawn) > len(lines) or is_block_in_text


def _without_text(source: Source, lines: _Lines) -> _Lines:
    """Less the lines above and below that could be no row. A row with a stray in it stays, to be asked about."""
    named = source.wall + source.floor
    wordless = (line.rstrip() for line in lines.values() if line.strip() and _first_word(line, named) is None)
    sample = list(islice(wordless, _SAMPLE))
    drawn = [line for line in sample if not _DRAWN.isdisjoint(line)]
    width = max(map(len, drawn or sample), default=0)
    has_costs = not drawn or any(re.search(r"\d", line) for line in drawn)

    def is_text(number: int) -> bool:
        line = lines[number].rstrip()
        is_as_wide = len(line) == width
        if (word := _first_word(line, named)) is not None:
            runs_over = width > 0 and word >= width - 1 and all(_is_cell(one, named) for one in line[:width])
            return not (runs_over or (is_as_wide and (line.isupper() or not _DRAWN.isdisjoint(line))))
        if re.fullmatch(r"[ ,]*\d[\d ,]*", line):  # such as the maze's size
            return not has_costs and not (is_as_wide and line.strip().isdigit())
        return not is_as_wide and not any(_is_cell(one, named) for one in line)

    filled = [number for number, line in lines.items() if line.strip()]
    if not (rows := list(dropwhile(is_text, filled))):
        raise source.error("expected a maze, with # for a wall and a space or a dot for open ground")
    above, below = filled[: -len(rows)], list(takewhile(is_text, reversed(rows)))[::-1]
    leave_out_lines(source, ((number, lines[number]) for number in above + below))
    return {number: lines[number] for number in range(max(above, default=0) + 1, min(below, default=len(lines) + 1))}


def _has_visible_floor(lines: _Lines) -> bool:
    return any(re.search(r"[._·\d]", line) for line in lines.values())


def _trimmed(lines: _Lines) -> _Lines:
    """Without blank lines, indentation, trailing spaces, or a space after every cell."""
    filled = {number: line.rstrip() for number, line in lines.items() if line.strip()}
    indent = min(len(line) - len(line.lstrip()) for line in filled.values())
    filled = {number: line[indent:] for number, line in filled.items()}
    if all(not line[1::2].strip() for line in filled.values()) and _has_visible_floor(filled):
        return {number: line[::2] for number, line in filled.items()}
    return filled


def _rows(source: Source, lines: _Lines) -> _Lines:
    """Spaces around a maze are no part of it, unless its floor is spaces too and reaches its edge."""
    rows = _trimmed(lines)
    texts, inside = list(rows.values()), range(min(rows), max(rows))
    border = texts[0] + texts[-1] + "".join(row[0] + row[-1] for row in texts)
    is_even = len(set(map(len, texts))) == 1
    is_closed = is_even and " " not in border and (WALLS | {"o"}).issuperset(texts[0] + texts[-1])
    is_open = not is_closed and (not _has_visible_floor(rows) or any(" " in row for row in texts))
    if is_open:
        width = max(len(lines[number]) for number in rows)  # editors strip the spaces that end a row
        rows = {number: line for number, line in lines.items() if number in rows or len(line) == width}
        if any(len(row) < width for row in rows.values()):
            source.account.read_as.append("short rows end in open ground")
        rows = {number: row.ljust(width) for number, row in rows.items()}
    leave_out_gaps(source, [number for number in inside if number not in rows], len(rows), is_open)
    return rows


def read_maze(source: Source) -> GridMap:
    lines = _without_text(source, dict(enumerate(source.text().replace("\u00a0", " ").split("\n"), 1)))
    require_size(source, sum(map(bool, lines.values())), max(map(len, lines.values())))
    rows = _rows(source, lines)
    require_even_rows(source, {number: len(row) for number, row in rows.items()})
    codes = np.frombuffer("".join(rows.values()).encode("utf-32-le", "replace"), "<u4").reshape(len(rows), -1)
    is_used = np.zeros(codes.max() + 1, bool)
    is_used[codes] = True
    places = (is_used.cumsum(dtype=np.int32) - 1)[codes]
    grid = from_symbols(source, list(map(chr, np.flatnonzero(is_used))), places, list(rows))
    grid.moves = 4
    return grid
