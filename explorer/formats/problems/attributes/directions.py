"""Which way each edge runs: as its file says, unless a column or an attribute says otherwise of that edge."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.errors import shorten
from explorer.formats.text.ambiguity import AmbiguityError
from explorer.formats.text.numbers import Complain
from explorer.formats.text.source import Source
from explorer.formats.text.tables import field_named, folded
from explorer.problems.graphs.network import Network

NO_COLUMN = "none"
_UNSAID, _FORWARD, _BACKWARD, _BOTH = range(4)

_HEADINGS = {
    "twoway": "undirected|bidirection(al)?|(two|2)way|both(ways|directions)|symmetric(al)?",
    "oneway": "(one|1)way",
    "directed": "directed|isdirect|unidirectional",
    "direction": "dir|directions?|directionality|(edge)?type",
}
"""The kinds of heading that speak of direction. The first three ask for a yes or a no."""
KINDS = frozenset(_HEADINGS)
_YES = ["true", "yes", "y", "t", "1", "1.0", "x", "✓", "✔", "ja", "oui", "si", "sí", "wahr", "vrai"]
_NO = ["false", "no", "n", "f", "0", "0.0", "nein", "non", "falsch", "faux"]
_TELLING = {
    **dict.fromkeys(["both", "bothways", "twoway", "2way", "bidirectional", "undirected", "<>", "↔", "⇄"], _BOTH),
    **dict.fromkeys(["oneway", "1way", "unidirectional"], _FORWARD),
}
"""Words that can hardly mean anything else, folded."""
_WORDS = {
    **_TELLING,
    **dict.fromkeys(["two", "bi", "mutual"], _BOTH),
    **dict.fromkeys(["directed", "forward", "forwards", "one", ">", "→"], _FORWARD),
    **dict.fromkeys(["back", "backward", "backwards", "reverse", "reversed", "<", "←"], _BACKWARD),
}


def _kind(heading: str, exactly: bool = True) -> str | None:
    """With `exactly` off, a heading need only hold the words of a yes-or-no kind, as `One way for cars` does."""
    for kind, words in _HEADINGS.items():
        if re.fullmatch(f"(is)?({words})(street|road)?", folded(heading)):
            return kind
        if not exactly and kind != "direction" and re.search(words, folded(heading)):
            return kind
    return None


def is_about_direction(heading: str) -> bool:
    return _kind(heading) is not None


def means_both_ways(word: object) -> bool:
    return _WORDS.get(folded(str(word))) == _BOTH


def _may_mark(heading: str, values: Sequence[Any]) -> bool:
    """A quick test, which spares a column of a million different numbers the slower reading."""
    return is_about_direction(heading) or not re.fullmatch(r"[\d\s.,:+-]{64,}", "".join(set(map(str, values))))


class _Marks:
    """What one column or attribute says of each edge."""

    def __init__(self, name: str, values: Iterable[Any]) -> None:
        self.name, self.kind = name, _kind(name, exactly=False)
        self.texts = ["" if value is None else str(value) for value in values]
        meanings = dict(_WORDS)
        if self.kind not in (None, "direction"):
            yes, no = (_BOTH, _FORWARD) if self.kind == "twoway" else (_FORWARD, _BOTH)
            meanings |= dict.fromkeys(_YES, yes) | dict.fromkeys(_NO, no)
        self._words = {text: re.sub(r"(?<=\D)[\s_-]+|^-+(?=>)", "", text.strip().lower()) for text in set(self.texts)}
        self._ways = {text: meanings.get(word, _UNSAID) for text, word in self._words.items()}
        self.odd = {text for text, word in self._words.items() if word and self._ways[text] == _UNSAID}

    @property
    def look_like_directions(self) -> bool:
        return any(self._ways.values()) and (not self.odd or not _TELLING.keys().isdisjoint(self._words.values()))

    @property
    def in_code(self) -> bool:
        """A `direction` of 1 or 2, say, which each maker of maps defines in their own way."""
        coded = {self._words[text] for text in self.odd} <= {*_YES, *_NO, "2", "-1", "b", "ft", "tf"} - {"n", "x", "y"}
        return bool(self.odd) and coded and self.kind == "direction" and "type" not in folded(self.name)

    def ways(self) -> Any:
        return np.fromiter(map(self._ways.__getitem__, self.texts), np.int8, len(self.texts))


@dataclass(frozen=True)
class Convention:
    """What a file says of all its edges."""

    stated: bool = False
    """It says whether the graph is directed."""
    trusted: Collection[str] = KINDS
    """The kinds of heading that are believed unasked."""


class _Orienter:
    def __init__(self, source: Source, network: Network, convention: Convention, complain: Complain) -> None:
        self._source, self._network, self._convention, self._complain = source, network, convention, complain
        self.heeded: list[str] = []

    def _applied(self, marks: _Marks, ways: Any, by_contrast: bool) -> Any:
        """`by_contrast` takes it that where only one-way edges are marked, the rest go both ways."""
        said = marks.ways()
        if self._source.undirected and (said == _FORWARD).all():
            return ways  # the column sets no edge apart, so it is what --undirected was given to overrule
        if by_contrast and said.any() and not (said == _BOTH).any():
            said[said == _UNSAID] = _BOTH
        if marks.kind == "oneway":  # street maps often list both directions, and mark each as not one-way
            said[(said == _BOTH) & self._network.has_reverse()] = _UNSAID
        return np.where(said == _UNSAID, ways, said)

    def _ask(self, marks: _Marks, row: int, doubt: str, choices: Mapping[str, str]) -> AmbiguityError:
        said = f'{shorten(marks.name)} is "{shorten(marks.texts[row].strip())}", {doubt}'
        return AmbiguityError(str(self._complain(row, said)), "direction", choices)

    def _require_understood(self, marks: _Marks) -> None:
        if marks.odd:
            row = next(row for row, text in enumerate(marks.texts) if text in marks.odd)
            known = "neither yes nor no" if marks.kind not in (None, "direction") else "not both, forward or back"
            raise self._ask(marks, row, f"which is {known}, so it must be changed or ignored", {NO_COLUMN: "ignore it"})

    def as_told(self, marks: _Marks, ways: Any) -> Any:
        if not marks.look_like_directions:
            self._require_understood(marks)
        self.heeded.append(marks.name)
        return self._applied(marks, ways, by_contrast=True)

    def unasked(self, fields: Sequence[_Marks], ways: Any) -> Any:
        doubted = []
        for marks in fields:
            kind = _kind(marks.name)
            trusted = kind in self._convention.trusted
            if trusted and (kind != "direction" or marks.in_code):
                self._require_understood(marks)
            believed = trusted and not marks.odd
            if believed:
                self.heeded.append(marks.name)
                ways = self._applied(marks, ways, by_contrast=False)
            if marks.look_like_directions and not (believed and self._convention.stated):
                doubted.append(marks)
        for marks in doubted:
            if (self._applied(marks, ways, by_contrast=True) != ways).any():
                said = marks.ways()
                reading = "edges go as it says" + ", and both ways where it is silent" * (not (said == _BOTH).any())
                doubt = "which could say which way edges go"
                raise self._ask(marks, int(said.nonzero()[0][0]), doubt, {marks.name: reading, NO_COLUMN: "ignore it"})
        return ways


def orient(
    source: Source,
    network: Network,
    fields: Mapping[str, Sequence[Any]],
    complain: Complain,
    two_way: Any,
    convention: Convention,
) -> list[str]:
    """Turns a network's edges into arcs, and gives the fields that had a say. Where none has, `two_way` holds."""
    orienter = _Orienter(source, network, convention, complain)
    ways = np.where(np.full(len(network.costs), two_way, bool), _BOTH, _FORWARD)
    if source.direction is None:
        others = (name for name in fields if name != network.cost_name and _may_mark(name, fields[name]))
        ways = orienter.unasked([_Marks(name, fields[name]) for name in others], ways)
    elif (name := field_named(source, "direction", list(fields), NO_COLUMN)) is not None:
        ways = orienter.as_told(_Marks(name, fields[name]), ways)
    network.assumed_one_way = not convention.stated and bool((ways == _FORWARD).all())
    network.turn_arcs(ways == _BACKWARD)
    if (ways == _BOTH).any():
        network.add_reverse_arcs(ways == _BOTH)
    return orienter.heeded
