"""Graphviz's DOT language, with subgraphs and default attributes.

Graphviz's own reader opens the files that a graph names, ignores a second graph, and has no limit on edges.
"""

import re
from codecs import BOM_UTF8
from collections import ChainMap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

from explorer.errors import InputError, shorten
from explorer.formats.problems.attributes.attributed import AttributedGraph, Edge, build_network
from explorer.formats.text.left_out import leave_out_names
from explorer.formats.text.source import Source
from explorer.problems.graphs.network import Network

_MAX_DEPTH = 100
_EDGES_PER_BYTE = 10  # {a b …} -> {c d …} joins every pair, so a short file could ask for billions
_TOKEN = re.compile(
    r"""(?P<space>\s+|//[^\n]*|/\*.*?\*/|\#[^\n]*)
      | (?P<mark>->|--|[{}\[\];,=:+])
      | (?P<word>-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?!\w)|[\w\x80-\U0010ffff]+)
      | "(?P<quoted>(?:[^"\\]|\\.)*+)"
      | (?P<html><)""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_LOOKS = re.compile(
    r"\w*color|style|arrow\w+|dir|minlen|constraint|(head|tail)(port|_lp)|xlp|label(fontsize|distance|angle)|_\w*draw_"
    r"|font(name|size)"
)
_NODE_LOOKS = re.compile(_LOOKS.pattern + r"|shape|(pen)?width|height|fixedsize|peripheries|margin")
_LATIN_1 = re.compile(r"latin-?1|l1|iso[-_]?8859-1|iso-ir-100", re.IGNORECASE)


class _Token(NamedTuple):
    kind: str
    """`name`, `end`, a keyword or a mark."""
    text: str
    line: int


def _tokens(source: Source) -> Iterator[_Token]:
    text, at, line = source.text(), 0, 1
    while at < len(text):
        if not (match := _TOKEN.match(text, at)):
            raise source.error(f'cannot read "{shorten(text[at : at + 40].splitlines()[0], 20)}"', line)
        kind, end = match.lastgroup, match.end()
        if kind == "html":
            depth = 1
            for bracket in re.compile("[<>]").finditer(text, end):
                depth, end = depth + (1 if bracket[0] == "<" else -1), bracket.end()
                if not depth:
                    break
            yield _Token("name", text[at + 1 : end - 1], line)
        elif kind == "quoted":
            yield _Token("name", re.sub(r'\\(["\n])|(\\.)', lambda m: m[2] or m[1].strip(), match[kind]), line)
        elif kind != "space":
            yield _Token(
                match[0].lower() if kind == "mark" or match[0].lower() in _KEYWORDS else "name", match[0], line
            )
        at, line = end, line + text.count("\n", at, end)
    while True:
        yield _Token("end", "the end of the file", line)


@dataclass
class _Scope:
    """The graph or a subgraph. One that has a name keeps all this, and may be opened again."""

    defaults: dict[str, ChainMap[str, str]]
    """For `node` and `edge`. What the scope does not set itself, it sees as its parent has it now."""
    depth: int = 0
    members: dict[str, None] = field(default_factory=dict)
    subgraphs: dict[str, "_Scope"] = field(default_factory=dict)

    def subgraph(self, title: str | None) -> "_Scope":
        new = _Scope({kind: values.new_child() for kind, values in self.defaults.items()}, self.depth + 1)
        return new if title is None else self.subgraphs.setdefault(title, new)


class _Parser:
    def __init__(self, source: Source) -> None:
        self._source, self._tokens = source, _tokens(source)
        self._next = next(self._tokens)
        self.nodes: dict[str, dict[str, str]] = {}
        self._births: dict[str, int] = {}
        self.declared: set[str] = set()
        self.edges: list[Edge] = []
        self.settings: dict[str, str] = {}
        self._known: dict[tuple[str, str, str | None], int] = {}
        """Where in `edges` are those that a later statement may name again: by their ends, and their key if any."""
        self._pairs_left = self._most_pairs = 1_000_000 + _EDGES_PER_BYTE * len(source.data)
        self._strict = bool(self._accept("strict"))
        self.directed = self._expect("graph", "digraph").kind == "digraph"
        if self._next.kind == "name":
            self._name()
        self._block(_Scope({"node": ChainMap(), "edge": ChainMap()}))
        while self._accept(";"):
            pass
        if self._next.kind in ("strict", "graph", "digraph"):
            raise self._error("a second graph begins here; keep one in each file")
        self._expect("end")

    def _accept(self, *kinds: str) -> _Token | None:
        if self._next.kind not in kinds:
            return None
        taken, self._next = self._next, next(self._tokens)
        return taken

    def _error(self, message: str) -> InputError:
        return self._source.error(message, self._next.line)

    def _expect(self, *kinds: str) -> _Token:
        if (token := self._accept(*kinds)) is None:
            wanted = " or ".join("a name" if kind == "name" else kind for kind in kinds)
            raise self._error(f'expected {wanted}, but found "{shorten(self._next.text)}"')
        return token

    def _name(self) -> str:
        parts = [self._expect("name").text]
        while self._accept("+"):
            parts.append(self._expect("name").text)
        return "".join(parts)

    def _attributes(self) -> dict[str, str]:
        found = {}
        while self._accept("["):
            while not self._accept("]"):
                name = self._name()
                self._expect("=")
                found[name] = self._name()
                self._accept(",", ";")
        return found

    def _block(self, scope: _Scope) -> None:
        """The statements between braces."""
        if scope.depth > _MAX_DEPTH:
            raise self._error(f"nested too deeply; the limit is {_MAX_DEPTH} subgraphs")
        self._expect("{")
        while not self._accept("}"):
            if kind := self._accept("node", "edge"):
                scope.defaults[kind.kind].update(self._attributes())
            elif self._accept("graph"):
                self._set(scope, self._attributes())
            elif not self._accept(";"):
                self._statement(scope)

    def _set(self, scope: _Scope, settings: dict[str, str]) -> None:
        if not scope.depth:
            self.settings |= settings

    def _operand(self, scope: _Scope, first: str | None = None) -> Collection[str]:
        """The nodes of a subgraph, or of a list with commas."""
        if first is None and self._next.kind in ("subgraph", "{"):
            title = self._name() if self._accept("subgraph") and self._next.kind == "name" else None
            inner = scope.subgraph(title)
            if title is None or self._next.kind == "{":
                self._block(inner)
            scope.members |= inner.members
            return inner.members
        names: list[str] = []
        while not names or self._accept(","):
            name, first = self._name() if first is None else first, None
            while self._accept(":"):  # a port
                self._name()
            names.append(name)
            scope.members[name] = None
            if name not in self.nodes:
                self.nodes[name], self._births[name] = _flat(scope.defaults["node"]), len(self.nodes)
        return names

    def _statement(self, scope: _Scope) -> None:
        line, first = self._next.line, self._name() if self._next.kind == "name" else None
        if first is not None and self._accept("="):
            self._set(scope, {first: self._name()})
            return
        operands = [self._operand(scope, first)]
        while self._next.kind in ("->", "--"):
            self._expect("->" if self.directed else "--")
            operands.append(self._operand(scope))
        given = self._attributes()
        if len(operands) == 1:
            for name in operands[0] if first is not None else ():
                self.nodes[name] |= given
                self.declared.add(name)
            return
        key = given.pop("key", None)
        attributes, merging = _flat(scope.defaults["edge"]) | given, self._strict or key is not None
        for tails, heads in pairwise(operands):
            self._pairs_left -= len(tails) * len(heads)
            if self._pairs_left < 0:
                raise self._error(
                    f"the subgraphs ask for more than {self._most_pairs:,} edges, the limit for a file of this size"
                )
            for tail, head in product(tails, heads):
                if not (merging and self._is_second_way(tail, head, tails, heads)):
                    self._add(Edge(tail, head, attributes, line=line), key, given)

    def _is_second_way(self, tail: str, head: str, tails: Collection[str], heads: Collection[str]) -> bool:
        """`{a b} -- {a b}` gives one edge both ways round. Graphviz goes through a subgraph from its oldest node."""
        twice = not self.directed and isinstance(tails, dict) and head in tails and tail in heads
        return twice and self._births[head] < self._births[tail]

    def _add(self, edge: Edge, key: str | None, given: dict[str, str]) -> None:
        """An edge that is there already, by its key or in a strict graph, takes what is `given` and no defaults."""
        if key is None and not self._strict:
            self.edges.append(edge)
            return
        tail, head = edge[:2] if self.directed else sorted(edge[:2])
        if (index := self._known.get((tail, head, key))) is not None:
            self.edges[index] = self.edges[index]._replace(attributes={**self.edges[index].attributes, **given})
        elif not (self._strict and (tail, head, None) in self._known):
            self._known[tail, head, key] = len(self.edges)
            self._known.setdefault((tail, head, None), len(self.edges))
            self.edges.append(edge)


def _flat(defaults: ChainMap[str, str]) -> dict[str, str]:
    return {name: value for values in reversed(defaults.maps) for name, value in values.items()}


def _parsed(source: Source) -> _Parser:
    """In the `charset` that the graph declares, unless the user names an encoding."""
    if source.encoding or source.data.isascii() or b"charset" not in source.data:
        return _Parser(source)
    parser = _Parser(replace(source, data=source.data.removeprefix(BOM_UTF8), encoding="latin-1"))
    if not _LATIN_1.fullmatch(parser.settings.get("charset", "")):
        return _Parser(source)
    if source.data.decode(errors="ignore").encode() == source.data:
        readings = {"utf-8": "as it seems to be saved", "latin-1": "as it says"}
        raise source.ask("its charset is Latin-1, but it reads as UTF-8", "encoding", readings)
    return parser


def _drawn_edges(source: Source, parser: _Parser) -> Iterator[Edge]:
    """Those that show, pointing as their arrows do. An invisible edge only holds the layout in place."""
    is_look, invisible = cache(_LOOKS.fullmatch), []
    for tail, head, given, _, line in parser.edges:
        if "invis" in given.get("style", "") or given.get("color") in ("invis", "transparent", "none"):
            invisible.append(f"{tail} → {head}")
            continue
        direction = given.get("dir") or ("forward" if parser.directed else "none")
        two_way = direction in ("both", "none") or (source.undirected and parser.directed)
        attributes = {name: value for name, value in given.items() if value and not is_look(name)}
        yield Edge(*((head, tail) if direction == "back" else (tail, head)), attributes, two_way, line)
    leave_out_names(source, "invisible edge", invisible)


def read_dot(source: Source) -> Network:
    parser = _parsed(source)
    start, goal = (parser.settings.get(name) for name in ("start", "goal"))
    looks = {
        name for name in set().union(*parser.nodes.values()) if _NODE_LOOKS.fullmatch(name) and name != source.names
    }
    graph = AttributedGraph(
        {node: {name: given[name] for name in given if name not in looks} for node, given in parser.nodes.items()},
        list(_drawn_edges(source, parser)),
        start=start if start in parser.nodes else None,  # `start` is also a setting of Graphviz's layouts
        goals=[goal] if goal else [],
        declared=parser.declared,
        is_drawing=True,
    )
    return build_network(source, graph)
