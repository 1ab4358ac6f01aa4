"""What sets the cells of a text apart: tabs, semicolons, bars, commas or spaces."""

import re

from explorer.formats.text.numbers import is_number

SPACES = " "
COMMENT = re.compile(r"\s*(?:#+|%+|//)\s*")
_MARKS = "\t;|,"
_SAMPLED = 100  # lines
_DRAWN = re.compile(r"\s*[#%][,;|\t].*|\s*[#%](?=.*[#%.])(?: +\S)+\s*")
_PROSE = re.compile(r"^[^;|\t]*(\w \w+, |, \w+ \w)[^;|\t]*$")
_QUOTED = re.compile(r'"[^"]*"')
_DECIMAL_COMMA = re.compile(r"(?<![^\s;|])[+-]?\d[\d.]*,\d+(?![^\s;|])")


def is_comment_line(line: str) -> bool:
    """`# u v w` is one, but `# . #` and `#;S;#` are rows of a grid."""
    return bool(COMMENT.match(line)) and not _DRAWN.fullmatch(line)


def first_lines(text: str) -> list[str]:
    """Those that are neither blank nor comments."""
    lines = text[:1_000_000].split("\n", 10 * _SAMPLED)[: 10 * _SAMPLED]
    return [line.strip(" ") for line in lines if line.strip() and not is_comment_line(line)][:_SAMPLED]


def _bare(line: str) -> str:
    """Without what is inside a cell. `1,5` alone on its line is two cells."""
    line = _QUOTED.sub("x", line)
    return line if _DECIMAL_COMMA.fullmatch(line) else _DECIMAL_COMMA.sub("0", line)


def _has_number(line: str, mark: str) -> bool:
    return any(map(is_number, line.split(mark)))


def separator_of(text: str) -> str:
    """The mark that most lines have. Notes have spaces too, so spaces count only where no mark makes a table."""
    lines = [_bare(line) for line in first_lines(text) if not line.isdecimal()] or [text[:1000].partition("\n")[0]]
    voters = [line for line in lines if not _PROSE.search(line[:200]) or _has_number(line, ",")] or lines
    mark = max(_MARKS, key=lambda mark: sum(mark in line for line in voters))
    if not any(mark in line for line in voters):
        mark = ","
    marked = [line for line in lines if mark in line]
    spaced = [line for line in lines if len(line.split()) > 1 and not any(one in line for one in _MARKS)]
    with_numbers = (_has_number(line, mark) for line in marked)
    if 2 * len(spaced) > len(lines) and sum(with_numbers) < 2 and marked[-2:] != lines[-2:]:
        return SPACES
    return mark
