"""Additive pattern databases for sliding tiles, on boards up to 4×4.

A database holds, for every placing of a few tiles, the fewest moves of those tiles that bring them home, when moving
any other tile is free. Disjoint groups add up. The board is split into groups in two or three ways, and the largest
sum is the estimate, which is admissible and never below Manhattan distance.

On small boards the blank's cell is part of the index, which makes the estimate consistent too. On larger ones that
would take sixteen times the memory, so an entry is the least over the blank's cells.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from explorer import progress
from explorer.drafts import keep_in_cache
from explorer.errors import InputError
from explorer.jit import kernel
from explorer.jit.values import Integers
from explorer.locations import cache_folder
from explorer.problems.space import Pair
from explorer.problems.tiles.layouts import Layout

_GROUPS = 3  # in each split; the unused ones are empty
_UNREACHED = 255
MOST_CELLS = 16
CONSISTENT_UP_TO = 9  # cells
_BLOCK = 1 << 15  # placings at a time, so that the working arrays stay in the processor's cache


@kernel
class PatternDatabases(NamedTuple):
    """A group's index has four bits for the cell of each of its tiles. A split's three indexes share one word."""

    distances: Integers
    """All the databases, end to end."""
    words: Integers
    """By split, tile and cell: what that tile in that cell adds to the split's word."""
    groups: Integers
    """By split and group: its shift in the word, its mask, and where its database starts."""

    def total(self, layout: Layout, state: Pair) -> float:
        best = 0
        for split in range(len(self.groups) // (3 * _GROUPS)):
            word = moves = 0
            for cell in range(layout.cells):
                word |= self.words[256 * split + 16 * layout.tile_at(state, cell) + cell]
            for at in range(3 * _GROUPS * split, 3 * _GROUPS * (split + 1), 3):
                moves += self.distances[self.groups[at + 2] + ((word >> self.groups[at]) & self.groups[at + 1])]
            best = max(best, moves)
        return float(best)

    def total_after(self, layout: Layout, state: Pair, h: float, child: Pair) -> float:
        return self.total(layout, child)


def _splits(width: int, height: int, blank: int) -> list[list[tuple[int, ...]]]:
    """Ways to split the goal's cells into groups: by rows and by columns, or on a 4×4 board into 3, 6 and 6."""
    rows = np.arange(width * height).reshape(height, width)
    if rows.size < 16:
        count = max(2, -(-(rows.size - 1) // 6))
        splits = [np.array_split(lines[lines != blank], count) for lines in (rows, rows.T)]
    else:
        # The blank's line and the two halves of the rest; and the blank's corner, with the rest bent around it.
        lined = [(lines, (lines == blank).any(axis=1)) for lines in (rows, rows.T)]
        splits = [[lines[own], *np.hsplit(lines[~own], 2)] for lines, own in lined]
        turned = rows[:: 1 if blank < 8 else -1, :: 1 if blank % 4 < 2 else -1]
        splits.append([turned[:2, :2], turned[:3, 2:], np.append(turned[2:, :2], turned[3, 2:])])
    groups = [[tuple(sorted(set(part.ravel().tolist()) - {blank})) for part in parts] for parts in splits]
    return [parts + [()] * (_GROUPS - len(parts)) for parts in groups]


class _Board:
    """Sets of cells as bit masks."""

    def __init__(self, width: int, height: int) -> None:
        y, x = np.divmod(np.arange(16), width)
        self.width, self.all = width, (1 << width * height) - 1
        allowed = ((-1, x > 0), (1, x < width - 1), (-width, y > 0), (width, y < height - 1))
        self.steps = [
            (step, np.where(can, 1 << (np.arange(16) + step).clip(0), 0).astype(np.int32)) for step, can in allowed
        ]
        self._not_first, self._not_last = (int((1 << np.flatnonzero(can)).sum()) for _, can in allowed[:2])

    def flood(self, seeds: Any, free: Any) -> Any:
        """The free cells that the blank can reach from the seeds."""
        while True:
            sideways = (seeds & self._not_first) >> 1 | (seeds & self._not_last) << 1
            grown = (seeds | sideways | seeds >> self.width | seeds << self.width) & free
            if (grown == seeds).all():
                return grown
            seeds = grown


def _digits(width: int, height: int, homes: Sequence[int]) -> int:
    return len(homes) + (width * height <= CONSISTENT_UP_TO)


def _build(width: int, height: int, homes: Sequence[int], blank: int, label: str) -> Any:
    """Breadth-first from the goal. Each placing carries the set of cells where the blank can be."""
    board, placings = _Board(width, height), 16 ** len(homes)
    moves = np.full(16 ** _digits(width, height, homes), _UNREACHED, np.uint8)
    seen, arriving = np.zeros(placings, np.uint16), np.zeros(placings, np.uint16)
    arriving[sum(cell << 4 * place for place, cell in enumerate(homes))] = 1 << blank
    done, total = 0, np.prod(width * height - np.arange(len(homes)))
    for distance in range(_UNREACHED):
        if not (level := np.flatnonzero((arriving & ~seen) != 0).astype(np.int32)).size:
            break
        seeds = (arriving[level] & ~seen[level]).astype(np.int32)
        for start in range(0, len(level), _BLOCK):
            block = level[start : start + _BLOCK]
            places = [block >> 4 * place & 15 for place in range(len(homes))]
            blanks = board.flood(seeds[start : start + _BLOCK], board.all & ~sum(1 << cell for cell in places))
            if len(moves) > placings:
                for gap in range(width * height):
                    moves[gap * placings + block[blanks >> gap & 1 == 1]] = distance
            else:
                moves[fresh := block[seen[block] == 0]] = distance
                done += len(fresh)
            seen[block] |= blanks.astype(np.uint16)
            for place, cell in enumerate(places):
                for step, target in board.steps:
                    can = np.flatnonzero((target.take(cell) & blanks) != 0)
                    arriving[block[can] + (step << 4 * place)] |= (1 << cell[can]).astype(np.uint16)
        if total > _BLOCK:
            progress.report(label, done / total)
    return moves


def _database(width: int, height: int, homes: Sequence[int], blank: int, label: str) -> Any:
    path = cache_folder() / "patterns" / f"v1-{height}x{width}-blank{blank}-{'-'.join(map(str, homes))}.npz"
    with suppress(Exception), np.load(path) as saved:  # the archive's checksum catches damage
        if (moves := saved["moves"]).shape == (16 ** _digits(width, height, homes),) and moves.dtype == np.uint8:
            return moves
    moves = _build(width, height, homes, blank, label)
    np.savez(archive := BytesIO(), moves=moves)
    keep_in_cache(path, archive.getvalue())
    return moves


@lru_cache(maxsize=2)
def pattern_databases(goal: Sequence[int], width: int) -> PatternDatabases:
    if len(goal) > MOST_CELLS:
        raise InputError(
            f"pdb is for boards of up to {MOST_CELLS} cells, and this one has {len(goal)}; use linear-conflict"
        )
    height, blank = len(goal) // width, goal.index(0)
    splits = _splits(width, height, blank)
    words, groups, databases = np.zeros((len(splits), 16, 16), np.int64), list[int](), list[Any]()
    for split, parts in enumerate(splits):
        shift = 0
        for homes in parts:
            groups += [shift, 16 ** _digits(width, height, homes) - 1, sum(map(len, databases))]
            label = f"building pattern database {len(databases) + 1} of {len(splits) * _GROUPS}, once"
            databases.append(_database(width, height, homes, blank, label))
            for home in (*homes, blank)[: _digits(width, height, homes)]:
                words[split, goal[home]] |= np.arange(16) << shift
                shift += 4
    return PatternDatabases(np.concatenate(databases), words.ravel(), np.array(groups, np.int64))
