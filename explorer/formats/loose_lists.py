"""Reads a list of known names that was typed loosely: `S-B-C-G`, `s b c g`, `SBCG` or `['S', 'B', 'C', 'G']`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

_BETWEEN = re.compile(r"""[\s,;→>\-–—\[\](){}'"]""")


class _Reading(NamedTuple):
    """Names that cover the beginning of a text."""

    last: str
    earlier: "_Reading | None"


def _in_order(reading: _Reading | None) -> list[str]:
    names = []
    while reading:
        names.append(reading.last)
        reading = reading.earlier
    return names[::-1]


def _fitting(text: str, names: Iterable[str], fold: Callable[[str], str]) -> Iterator[list[str]]:
    """Names run together only in a text with nothing between any of them, or a mistyped name would read as two."""
    text, by_spelling = fold(text), defaultdict(list)
    for name in filter(None, names):
        by_spelling[fold(name)].append(name)
    lengths = sorted(set(map(len, by_spelling)))
    runs_together = not _BETWEEN.search(text.strip("[](){}'\" "))
    reaching: dict[int, list[_Reading | None]] = defaultdict(list, {0: [None]})
    for at in range(len(text)):
        so_far = reaching.pop(at, [])[:2]  # a second reading is enough to show a doubt
        if _BETWEEN.match(text, at):
            reaching[at + 1] += so_far
        for end in (at + length for length in lengths if so_far and at + length <= len(text)):
            if runs_together or end == len(text) or _BETWEEN.match(text, end):
                reaching[end] += [_Reading(name, one) for name in by_spelling.get(text[at:end], ()) for one in so_far]
    return map(_in_order, filter(None, reaching[len(text)]))


def readings(text: str, names: Iterable[str]) -> list[list[str]]:
    """None, the only one, or two of several. Case is ignored only if nothing fits as it is typed."""
    names = list(names)
    return list(islice(_fitting(text, names, str), 2)) or list(islice(_fitting(text, names, str.casefold), 2))
