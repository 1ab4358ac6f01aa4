"""Graphs as people type them, a line to a node, `P: Q,2 R,9`, or to an edge, `P -> Q 2` or `P Q {'weight': 2}`."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from explorer.errors import InputError, shorten
from explorer.formats.problems.attributes.attributed import AttributedGraph, Edge, build_network
from explorer.formats.problems.attributes.directions import Convention
from explorer.formats.problems.attributes.weights import UNIT
from explorer.formats.text.left_out import leave_out_all_but
from explorer.formats.text.numbers import is_number, parse_numbers
from explorer.formats.text.separators import COMMENT, first_lines
from explorer.formats.text.source import Source
from explorer.formats.text.tables import refuse_settings
from explorer.problems.graphs.network import Network

_HEAD = re.compile(r"([^:,;\t{<>→↔]*?[^:,;\t{<>→↔\s-]) ?(<->|↔|-+>|→|--|- |:)(.*)")
_TWO_WAY, _UNSAID = ("<->", "↔", "--"), "- "
_ATTRIBUTES = re.compile(r"(\S+) (\S+) (\{.*\})")
_PUNCTUATION = re.compile(r"[,;:=()\[\]{}\t|]|-+>|→")
_DASHED_CELLS = re.compile(r"\w+(?= .*(- +-|-$))[-\d. ]+")
_QUOTES = "\"'“”‘’"
_PAIRS = "cost"


class _Line(NamedTuple):
    number: int
    node: str
    arrow: str
    rest: str


def _head(line: str) -> re.Match[str] | None:
    return _HEAD.fullmatch(re.sub(" +", " ", line))


def looks_like_lists(source: Source) -> bool:
    """A name such as `a:1` or `a--b` in the first column of a table does not make it one."""

    def is_list(line: str) -> bool:
        if not (head := _head(line)):
            return bool(_ATTRIBUTES.fullmatch(line))
        return source.suffix not in (".csv", ".tsv") or (head[2] == ":" and head[3][:1] in ("", " "))

    sample = first_lines(source.text())
    is_matrix = any(_DASHED_CELLS.fullmatch(line) for line in sample)
    return 2 * sum(map(is_list, sample)) > len(sample) and not is_matrix


def _numbered(source: Source) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(source.text().replace("\u00a0", " ").split("\n"), 1):
        if line.strip() and not COMMENT.match(line):
            yield number, line.partition(" # ")[0].strip()


def _is_note(line: _Line, above: list[_Line]) -> bool:
    """`Source: the atlas` is, unless a line above has one of its words."""
    if line.arrow != ":" or line.node.casefold() not in ("source", "total", "note"):
        return False
    words = set(re.findall(r"[^\W\d]\w*", f"{line.node} {line.rest}")) | {line.rest}
    return all(words.isdisjoint([other.node, *re.findall(r"\w+", f"{other.node} {other.rest}")]) for other in above)


def _lines(source: Source) -> list[_Line]:
    """Where no line has a colon, a space stands for it, as in networkx's adjacency lists."""
    lines: list[_Line] = []
    has_heads = any(map(_head, first_lines(source.text())))
    for number, text in _numbered(source):
        if head := _head(text):
            lines.append(_Line(number, head[1].strip(_QUOTES), head[2], head[3].strip()))
        elif not has_heads:
            node, *rest = text.split()
            lines.append(_Line(number, node, ":", " ".join(rest)))
        elif lines or re.search(r"[,;\t]|\d$", text):  # else it is a title
            raise source.error(f'expected a line such as P: Q,2 R,9, but found "{shorten(text)}"', number)
    if len(lines) > 1 and _is_note(lines[-1], lines[:-1]):
        lines.pop()
    leave_out_all_but(source, {line.number for line in lines})
    return lines


def _words(line: _Line, nodes: Collection[str]) -> list[list[str]]:
    """The words between punctuation marks. A node's name is one word, whatever spaces it has."""
    parts = (part.strip().strip(_QUOTES) for part in _PUNCTUATION.split(line.rest))
    return [[part] if part in nodes else part.split() for part in parts if part and part != "-"]


def _has_costs(source: Source, lines: list[_Line], nodes: Collection[str]) -> bool:
    """Where nodes are numbers too, a cost shows by the mark that ties it to its node, as in `2,5 3,9`."""
    words = [[word for part in _words(line, nodes) for word in part] for line in lines]
    if not any(map(is_number, nodes)):
        return any(is_number(word) for some in words for word in some)
    if source.weight is not None and source.weight.lower() == _PAIRS:
        return True
    if any(re.search(r"\w ?[(:=]", line.rest) for line in lines):
        return True
    marks = [[mark.strip() for mark in re.findall(r"(?<=\w)[^\w.]+(?=\w)", line.rest)] for line in lines]
    if any(len(some) > 1 and some[0] != some[1] for some in marks):
        return True
    if source.weight == UNIT or source.suffix == ".adjlist" or any(len(some) % 2 for some in words) or not any(words):
        return False
    readings = {_PAIRS: "every second number is a cost", UNIT: "they are all neighbours"}
    raise source.ask("the numbers after a node could be neighbours, or neighbours and costs", "weight", readings)


def _plain_neighbours(line: _Line, nodes: Collection[str]) -> list[str]:
    parts = _words(line, nodes)
    if len(parts) == 1 or all(word in nodes for part in parts for word in part):
        return [word for part in parts for word in part]
    return [" ".join(part) for part in parts]


def _priced_neighbours(source: Source, line: _Line, nodes: Collection[str]) -> Iterator[tuple[str, str]]:
    name = ""
    for part in _words(line, nodes):
        for place, word in enumerate(part):
            if name and is_number(word):
                yield name, word
                name = ""
            elif name and (place == 0 or name in nodes):
                raise source.error(f'"{shorten(name)}" has no cost, though others do', line.number)
            elif not name and is_number(word) and not is_number(line.node) and word not in nodes:
                raise source.error(f"the cost {shorten(word)} follows no node; use decimal points", line.number)
            else:
                name = f"{name} {word}".lstrip()
    if name:
        raise source.error(f'"{shorten(name)}" has no cost, though others do', line.number)


def _listed_graph(source: Source) -> AttributedGraph:
    lines = _lines(source)
    nodes: dict[str, dict[str, object]] = {line.node: {} for line in lines}
    if dashed := next((line for line in lines if line.arrow == _UNSAID and not source.undirected), None):
        raise source.error("a dash does not say which way an edge goes; write ->, or give --undirected", dashed.number)
    said: list[dict[str, float]]
    if _has_costs(source, lines, nodes):
        priced = [(line, *pair) for line in lines for pair in _priced_neighbours(source, line, nodes)]
        ends = [(line, name) for line, name, _ in priced]

        def complain(index: int, fault: str) -> InputError:
            return source.error(fault, ends[index][0].number)

        costs = parse_numbers([cost for *_, cost in priced], ",", "point", "cost", complain)
        said = [{"cost": cost} for cost in costs.tolist()]
    else:
        ends = [(line, name) for line in lines for name in _plain_neighbours(line, nodes)]
        said = [{}] * len(ends)
    edges = [
        Edge(line.node, name, attributes, source.undirected or line.arrow in _TWO_WAY, line.number)
        for (line, name), attributes in zip(ends, said, strict=True)
    ]
    return AttributedGraph(nodes, edges, Convention(stated=any(line.arrow != ":" for line in lines)), declared=())


def _attributed_edge(source: Source, number: int, line: str) -> Edge:
    try:
        if (match := _ATTRIBUTES.fullmatch(line)) and isinstance(attributes := ast.literal_eval(match[3]), dict):
            return Edge(match[1], match[2], attributes, source.undirected, number)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        pass
    raise source.error(f"expected an edge such as P Q {{'weight': 2}}, but found \"{shorten(line)}\"", number)


def read_lists(source: Source) -> Network:
    refuse_settings(source, "lists of neighbours", "column")
    if any(_ATTRIBUTES.fullmatch(line) and not _head(line) for line in first_lines(source.text())):
        edges = [_attributed_edge(source, *line) for line in _numbered(source)]
        leave_out_all_but(source, {edge.line or 0 for edge in edges})
        return build_network(source, AttributedGraph({}, edges, Convention()))
    return build_network(source, _listed_graph(source))
