"""A grid from what is typed in its cells: numbers, and the marks for walls, floor, the start and the goal."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from explorer.errors import InputError
from explorer.formats.problems.grids.legend import Legend
from explorer.formats.text.numbers import is_number, parse_numbers
from explorer.formats.text.source import READING, Source
from explorer.jit.values import Flags, Integers
from explorer.problems.grids.grid_map import GridMap

WALLS, FLOORS = frozenset("#%@Xx█▓■+-|*"), frozenset(" ._·o")
STARTS, _GOALS = frozenset("SAPsap"), frozenset("GBEgbe")
_MARKS = WALLS | FLOORS | STARTS | _GOALS
_DOT = "."
_NUMBER = re.compile(r"[+−-]?([.,]?\d[\d.,'’\s]*(e[+-]?\d+)?|inf(inity)?|∞)", re.I)
_MOST_OFFERED = 6


def is_mark(cell: str) -> bool:
    return cell in _MARKS


def spells_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def require_even_rows(source: Source, widths: Mapping[int, int]) -> None:
    """`widths` has the number of cells on each line."""
    ((usual, _),) = Counter(widths.values()).most_common(1)
    for line, width in widths.items():
        if width != usual:
            raise source.error(f"the row has {width:,} cells, but others have {usual:,}", line)


def leave_out_gaps(source: Source, gaps: Sequence[int], rows: int, could_be_rows: bool) -> None:
    """`gaps` numbers the empty lines among the rows. One after every row is only double spacing."""
    if not gaps:
        return
    if could_be_rows and not len(gaps) == rows - 1 > 1:
        raise source.error("an empty line could be a row of open ground; fill it, or delete it", gaps[0])
    more = f" and {len(gaps) - 1:,} more" if len(gaps) > 1 else ""
    source.account.left_out.append(f"the empty line {gaps[0]}{more}")


def _plain_ground(used: Collection[str], corner: Sequence[str], is_pacman: bool) -> tuple[set[str], set[str]]:
    """The walls and the floor among the symbols used, less those that other mazes use for the opposite."""
    walls, floor = set(WALLS.intersection(used)), set(FLOORS.intersection(used))
    if len(floor) > 1 and not is_pacman:  # whose o is a capsule
        floor -= {"o", "_"}
    if "|" in used and corner[1:] == ["-"]:  # lines from post to post, as in a micromouse maze
        floor.discard(corner[0])
        walls |= {"o"}.intersection(corner)
    if not floor and "|" not in used and not any(map(is_number, used)):
        walls.discard("-")
    return walls, floor


def _numbers(source: Source, symbols: Sequence[str], places: Integers, lines: Sequence[int], separator: str) -> Any:
    """NaN for a symbol that is none."""
    numeric = [place for place, symbol in enumerate(symbols) if spells_number(symbol)]

    def complain(index: int, fault: str) -> InputError:
        y, x = np.argwhere(places == numeric[index])[0].tolist()
        return source.error(f"at {x},{y}, {fault}", lines[y])

    values = np.full(len(symbols), np.nan)
    values[numeric] = parse_numbers([symbols[place] for place in numeric], separator, source.decimal, "cell", complain)
    return values


def from_symbols(
    source: Source, symbols: Sequence[str], places: Integers, lines: Sequence[int], separator: str = ","
) -> GridMap:
    """The cell (x, y) holds `symbols[places[y, x]]`, and was on the line `lines[y]`."""
    place_of = {symbol: place for place, symbol in enumerate(symbols)}

    def among(marks: Collection[str]) -> Flags:
        flags = np.zeros(len(symbols), bool)
        flags[[place_of[mark] for mark in marks if mark in place_of]] = True
        return flags

    def cells_of(marks: Collection[str]) -> dict[str, Integers]:
        used = [mark for mark in sorted(marks) if mark in place_of and not legend.walls[place_of[mark]]]
        cells = {mark: np.flatnonzero(places == place_of[mark]) for mark in used}
        in_order = sorted(used, key=lambda mark: cells[mark][0])
        return {mark: np.transpose(np.unravel_index(cells[mark], places.shape)[::-1]) for mark in in_order}

    is_pacman = "P" in place_of and ("%" in place_of or source.suffix == ".lay")
    walls, floor = _plain_ground(place_of, [symbols[place] for place in places[0, :2]], is_pacman)
    legend = Legend(source, _numbers(source, symbols, places, lines, separator), symbols, places, lines)
    for wall in sorted(walls):
        legend.know_walls(among([wall]), wall)
    legend.know_floor(among(floor))
    legend.know_ends(among(STARTS | _GOALS))
    legend.has_labels |= is_pacman  # whose digits are ghosts
    grid = legend.grid()
    grid.starts, grid.goals = (cells_of(marks.difference(source.floor)) for marks in (STARTS, _GOALS))
    is_one_dot = not grid.goals and np.count_nonzero(places == place_of.get(_DOT, -1)) == 1
    if is_pacman or is_one_dot:  # Pacman's dots are food, and a G is a ghost
        grid.goals = cells_of({_DOT}.difference(source.floor)) | grid.goals
    return grid


def _text(cell: Integers) -> str:
    return f"{cell[0]},{cell[1]}"


def _which(source: Source, end: str, marks: Mapping[str, Integers]) -> InputError:
    choices = {}
    for mark, cells in marks.items():
        if end == "goal" and len(cells) > 1:
            choices[mark] = f"the nearest of the {len(cells):,} cells so marked"
        else:
            choices |= {_text(cell): f"marked {mark}" for cell in cells[:_MOST_OFFERED]}
    return source.ask(f"more than one cell could be the {end}", end, choices)


def _chosen_marks(source: Source, end: str, marks: Mapping[str, Integers], given: object) -> list[str]:
    """Those that are given in place of a cell, or else the file's only one. Only a G is plain where it repeats."""
    if given is not None:
        names = given if isinstance(given, list | tuple) else [given]
        return list(map(str, names)) if all(isinstance(name, str) and name in marks for name in names) else []
    if sum(map(len, marks.values())) > 1 and list(marks) not in (["G"], ["g"]):
        raise _which(source, end, marks)
    return list(marks)


def marked_ends(source: Source, grid: GridMap, given: Mapping[str, Any]) -> dict[str, Any]:
    """As settings, the start and the goals that the file marks, where no cell is given for them.

    The account gains them, and the settings that the file was read with, which a grid's recipe does not hold.
    """
    ends = {}
    source.account.settings = {name: value for name in READING if (value := getattr(source, name))}
    for end, marks in (("start", grid.starts), ("goal", grid.goals)):
        if chosen := _chosen_marks(source, end, marks, given.get(end)):
            cells = [_text(cell) for mark in chosen for cell in marks[mark].tolist()]
            if end == "start" and len(cells) > 1:
                raise _which(source, end, marks)
            ends[end] = cells if len(cells) > 1 else cells[0]
            nearest = f"the nearest of {len(cells):,} cells " if len(cells) > 1 else ""
            names = " or ".join(f'"{mark}"' for mark in chosen)
            source.account.read_as.append(f"the {end} is {nearest}marked {names}")
        source.account.left_out += [f'the mark "{mark}", as open ground' for mark in marks if mark not in chosen]
    return ends
