"""What nodes are called: names that look like spellings of one another, and labels beside ids."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from explorer.errors import shorten
from explorer.formats.text.source import Source
from explorer.formats.text.tables import field_named

IDS = "id"
_LABELS = ("name", "label")
_UNSEEN = re.compile(r"[\u00ad\u200b-\u200f\u2060\ufeff]|\x1b\[[\d;]*m|</?(?:b|i|em|strong)>|&nbsp;|\*\*")
"""Characters without width, and the marks of colour and emphasis that pasted text brings along."""
_AROUND = re.compile(r"""\A[\s"“”]+|(?<=[^\W_])(?:[.,;:]|(?<=\d)\.0+)?[\s"“”]*\Z""")
_WITHIN = re.compile(r"[\u0300-\u036f]|(?<=[^\W\d_])[\s_.'’–-]++(?=[^\W\d_])|(?<=\s)\s+")
_IGNORED = dict.fromkeys(
    [*range(0x300, 0x370), *map(ord, "_.,;:'’–-\"“”"), *(code for code in range(0x3001) if chr(code).isspace())]
)
"""All that `_AROUND` and `_WITHIN` could remove, but for the zeros of a last `.0`."""


def _plain(name: str) -> str:
    """The same for `Bern`, `bern`, `Bern.` and `Ｂｅｒｎ`. Case and accents tell one-letter names apart."""
    if not (name.isascii() and name.isalnum()):
        name = _AROUND.sub("", _UNSEEN.sub("", unicodedata.normalize("NFKC", name))) or name
        if len(name) > 1:
            return _WITHIN.sub("", unicodedata.normalize("NFD", name)).casefold()
    return name.lower() if len(name) > 1 else name


def _with_likely_twins(names: Sequence[str]) -> list[str]:
    """Those that may be as `_plain` as another. A rougher key, made for all at once, rules out most at little cost."""
    text = "\0".join(names)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    text = unicodedata.normalize("NFD", _UNSEEN.sub("", text))
    keys = text.translate(_IGNORED).casefold().split("\0")
    if ".0" in text:
        keys = [key.rstrip("0") for key in keys]
    if len(keys) != len(names):  # a name holds the separator
        return list(names)
    uses = Counter(keys)
    return [name for name, key in zip(names, keys, strict=True) if uses[key] > 1]


def _quoted(name: str) -> str:
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shorten(name)) + '"'


def respellings(
    source: Source, names: Sequence[str], declared: Collection[str] = (), any_case: bool = False
) -> dict[str, str]:
    """The names to be merged, each with the spelling that it is merged into. Two `declared` nodes are always two.

    With `any_case`, even `g` and `G` look alike.
    """
    if len(declared) == len(names):
        return {}
    names = _with_likely_twins(names)
    composed = partial(unicodedata.normalize, "NFC")  # one text, which Unicode can encode in two ways
    plain = list(map(composed if source.lookalikes == "keep" else _plain, names))
    if any_case and source.lookalikes != "keep":
        plain = [key.casefold() for key in plain]
    if len(set(plain)) == len(names):
        return {}
    first: dict[str, str] = {}
    for key, name in sorted(zip(plain, names, strict=True), key=lambda pair: pair[1] not in declared):
        first.setdefault(key, name)
    merged = {
        name: first[key] for key, name in zip(plain, names, strict=True) if name != first[key] and name not in declared
    }
    doubtful = [(name, usual) for name, usual in merged.items() if composed(name) != composed(usual)]
    if doubtful and source.lookalikes is None:
        name, usual = doubtful[0]
        more = f", as could {len(doubtful) - 1:,} more such pairs" * (len(doubtful) > 1)
        raise source.ask(
            f"{_quoted(usual)} and {_quoted(name)} could be one node or two{more}",
            "lookalikes",
            {"merge": "one node", "keep": "two nodes"},
        )
    return merged


def renumbered(names: Sequence[str], spelling: Mapping[str, str]) -> tuple[list[str], Any]:
    """The names that are left once `spelling` has replaced some, and the new number of each old name."""
    numbers: dict[str, int] = {}
    renumber = [numbers.setdefault(spelling.get(name, name), len(numbers)) for name in names]
    return list(numbers), np.array(renumber, np.int32)


def _labels(nodes: Mapping[str, Mapping[Any, Any]], attribute: str) -> dict[str, str]:
    texts = {node: " ".join(str(given[attribute]).split()) for node, given in nodes.items() if attribute in given}
    return {node: text for node, text in texts.items() if text and nodes[node][attribute] is not None}


def _told_apart(labels: Mapping[str, str], ids: Collection[str]) -> dict[str, str]:
    """A name for every node. One without a label keeps its id, and a label that is shared gets the id after it."""
    uses = Counter(labels.get(node, node) for node in ids)
    return {
        node: node if node not in labels else labels[node] + f" ({node})" * (uses[labels[node]] > 1) for node in ids
    }


def names_and_aliases(
    source: Source, nodes: Mapping[str, Mapping[Any, Any]], ids_are_serial: bool
) -> tuple[dict[str, str], dict[str, str]]:
    """The new name of each node that is not called by its id, and other names by which a user may ask for nodes.

    A label is the name where ids are mere serial numbers. Whichever of the two is not the name is an alias.
    """
    attributes = [key for key in dict.fromkeys(key for given in nodes.values() for key in given) if type(key) is str]
    if source.names is not None:
        attribute = field_named(source, "names", [key for key in attributes if key != IDS], IDS)
    else:
        attribute = next((key for wanted in _LABELS for key in attributes if key.lower() == wanted), None)
    if attribute is None:
        return {}, {}
    labels = _labels(nodes, attribute)
    names, is_name = _told_apart(labels, nodes), source.names is not None or ids_are_serial
    if not is_name and len(set(labels.values())) < len(labels):
        return {}, {}  # labels that repeat describe nodes, and do not name them
    clash = next((node for node, name in names.items() if name != node and name in nodes), None)
    if clash is not None and source.names is None:
        raise source.ask(
            f"{_quoted(names[clash])} is the id of one node and the {attribute} of another",
            "names",
            {IDS: "nodes go by their ids", attribute: f"nodes go by their {attribute}"},
        )
    if len(set(names.values())) < len(names):
        raise source.error(f"the {attribute} of each node does not tell them apart; give --names {IDS}")
    return (names, names) if is_name else ({}, {name: node for node, name in names.items()})
