"""Sokoban levels, as .xsb and .sok files have them: boards, with titles, notes and solutions in between."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from explorer.errors import InputError, shorten
from explorer.formats.text.left_out import leave_out_lines
from explorer.formats.text.source import Source
from explorer.problems.sokoban.puzzle import Sokoban
from explorer.problems.sokoban.rules import MAX_SIDE

_USUAL = str.maketrans("pPbB-_", "@+$*  ")
_ROWS = re.compile(r"[-_ \d(|]*[#*B][-_ #@+$*.pPbB\d()|]*")
"""One row or several, perhaps with run lengths. A row begins with a wall, or with a box on a goal."""
_EMPTY_ROW = re.compile(r" *\d*[-_][-_ ]*")
_WORD = re.compile(r"[^\W\d_]{3}")
_WALLED = re.compile(r".{0,2}#.*#")
_TITLE = re.compile(r"\s*title\s*:(.*)", re.I)
_MOST_OFFERED = 6
_MOST_SQUARES = MAX_SIDE * (MAX_SIDE + 1)


@dataclass
class _Level:
    title: str
    lines: dict[int, str] = field(default_factory=dict)


def _is_row(line: str) -> bool:
    return bool(_ROWS.fullmatch(line)) and ("#" in line or "*" in line)


def _is_damaged_row(line: str) -> bool:
    """It is no comment, and has either a wall at each end, or a board's marks and no words."""
    text = line.strip()[: 2 * MAX_SIDE]
    has_marks = sum(map(text.count, "#@$")) > 1
    return not text.startswith(";") and bool(_WALLED.fullmatch(text) or (has_marks and not _WORD.search(text)))


def _levels(lines: list[str]) -> list[_Level]:
    """A title is the line before a board, or a `Title:` among the notes that follow it."""
    levels, before = list[_Level](), ""
    last = next((line for line in reversed(lines) if _is_row(line) or _TITLE.match(line)), "")
    titles_follow = bool(_TITLE.match(last))
    for number, line in enumerate(lines, 1):
        goes_on = bool(levels) and number - 1 in levels[-1].lines
        next_is_row = number < len(lines) and (_is_row(lines[number]) or _EMPTY_ROW.fullmatch(lines[number]))
        is_alone = not (goes_on or next_is_row or "|" in line or "@" in line)  # a rule of stars, say, or the title #1
        if (_is_row(line) and not is_alone) or (goes_on and next_is_row and _EMPTY_ROW.fullmatch(line)):
            if not goes_on:
                levels.append(_Level(before))
            levels[-1].lines[number], before = line, ""
        elif (titled := _TITLE.match(line)) and levels and (titles_follow or (goes_on and not next_is_row)):
            levels[-1].title, before = titled[1].strip(), ""
        elif line:
            before = (titled[1] if titled else line).strip("; '\"")
    return levels


def is_level(source: Source) -> bool:
    """For a .txt file, which may as well hold a maze: some board in it has one player, and a box."""
    if b"$" not in source.data or not re.search(r"^[ \d(_-]*#[^\n$]*\$", source.text(), re.M):
        return False
    boards = ("".join(level.lines.values()) for level in _levels(source.text().split("\n")))
    return any("$" in board and board.count("@") + board.count("+") == 1 for board in boards)


def _chosen(source: Source, levels: list[_Level]) -> _Level:
    if not levels:
        raise source.error("it has no Sokoban level, with # for a wall, @ the player, $ a box and . a goal")
    if source.level is None:
        if len(levels) == 1:
            return levels[0]
        titles = {str(number): shorten(level.title, 30) for number, level in enumerate(levels[:_MOST_OFFERED], 1)}
        choices = {number: "" if title == number else title for number, title in titles.items()}
        raise source.ask(f"it has {len(levels):,} levels", "level", choices)
    numbered = {str(number): level for number, level in enumerate(levels, 1)}
    if source.level in numbered:
        return numbered[source.level]
    titled = [number for number, level in numbered.items() if level.title.casefold() == source.level.casefold()]
    if len(titled) > 1:
        raise source.ask("several levels have that title", "level", dict.fromkeys(titled[:_MOST_OFFERED], ""))
    if not titled:
        raise source.error(f'no level has the number or the title "{shorten(source.level)}"; it has {len(levels):,}')
    return numbered[titled[0]]


def _spelled_out(source: Source, line: str, number: int) -> str:
    """`3#2(-$)` is `###-$-$`."""
    groups, counts, size = [""], list[int](), 0
    for digits, mark in re.findall(r"(\d*)(\D|$)", line):
        count = int(digits[:9] or 1)
        if (digits and mark in ("", ")")) or not count or (mark == ")" and not counts):
            raise source.error("a run length must be a number from 1 before a square or (a group of them)", number)
        if mark == "(":
            groups.append("")
            counts.append(count)
            continue
        if mark == ")":
            mark, count = groups.pop(), counts.pop()
            size -= len(mark)
        if (size := size + len(mark) * count) > _MOST_SQUARES:
            raise _too_large(source, number)
        groups[-1] += mark * count
    if counts:
        raise source.error("a ( is not closed", number)
    return groups[0]


def _too_large(source: Source, line: int) -> InputError:
    return source.error(f"the level is past the limit of {MAX_SIDE} squares a side", line)


def _rows(source: Source, level: _Level) -> Iterator[str]:
    count = 0
    for number, line in level.lines.items():
        for row in _spelled_out(source, line, number).removesuffix("|").split("|"):
            if (count := count + 1) > MAX_SIDE or len(row) > MAX_SIDE:
                raise _too_large(source, number)
            yield row.translate(_USUAL).rstrip()


def _require_whole(source: Source, lines: list[str], level: _Level) -> None:
    """A row with a stray symbol would otherwise pass for a note, and cut its board short."""
    for number in (min(level.lines) - 1, max(level.lines) + 1):
        line = lines[number - 1] if 0 < number <= len(lines) else ""
        if _is_damaged_row(line):
            raise source.error(
                f'"{shorten(line, 40)}" is no row of a level, which has only # @ + $ * . and floor', number
            )


def _give_account(source: Source, lines: list[str], levels: list[_Level], level: _Level) -> None:
    if len(levels) > 1:
        title = f', "{shorten(level.title, 40)}"' if level.title else ""
        source.account.read_as.append(f"level {levels.index(level) + 1} of {len(levels):,}{title}")
        source.account.left_out.append(f"all but the board that begins on line {min(level.lines):,}")
    else:
        leave_out_lines(source, ((at, line) for at, line in enumerate(lines, 1) if line and at not in level.lines))


def level_rows(source: Source) -> list[str]:
    """The level that `--level` names, in the usual symbols."""
    lines = [line.rstrip() for line in source.text().split("\n")]
    levels = _levels(lines)
    up_to = len(levels) if source.level is None else levels.index(_chosen(source, levels)) + 1
    for level in levels[:up_to]:  # one that is cut in two would change the numbers of the rest
        _require_whole(source, lines, level)
    level = _chosen(source, levels)
    _give_account(source, lines, levels, level)
    return list(_rows(source, level))


def read_sokoban(source: Source) -> Sokoban:
    rows = level_rows(source)
    try:
        puzzle = Sokoban(source.name, rows)
    except InputError as error:
        raise source.error(str(error)) from None
    source.account.read_as.append("Sokoban: # blocks, and a step costs 1, whether or not it pushes a box")
    return puzzle
