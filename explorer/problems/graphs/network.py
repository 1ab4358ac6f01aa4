"""An explicit weighted graph, held as arrays. One network serves many queries."""

import json
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np

from explorer.errors import InputError, shorten, unknown
from explorer.problems.instance import pack_arrays, unpack_arrays
from explorer.problems.landmarks.tables import Arcs, KeptTables, Tables, build_tables
from explorer.trace import Input


def _pairs(tails: Any, heads: Any) -> Any:
    return tails.astype(np.int64) << 32 | heads


def _among(wanted: Any, pairs: Any) -> Any:
    ordered = np.sort(pairs)
    return ordered[np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)] == wanted


@dataclass
class Network:
    """Directed arcs in the order given, which is the order of successors."""

    name: str
    names: list[str]
    sources: Any
    targets: Any
    costs: Any
    h: Any = None
    """By node; NaN where none is given."""
    positions: Any = None
    """(x, y) by node; NaN where none is given."""
    start: str | None = None
    goals: list[str] = field(default_factory=list)
    cost_name: str | None = None
    """The column or attribute that the costs came from, or `1` if every edge was given that cost."""
    undirected: bool = False
    """It was read with `--undirected`."""
    reading: dict[str, Any] = field(default_factory=dict)
    """The other settings that it was read with, such as `--encoding`."""
    assumed_one_way: bool = False
    """Every edge was read as one-way, and its file does not say whether the graph is directed."""
    aliases: dict[str, str] = field(default_factory=dict)
    """Other names by which nodes may be asked for, such as their ids."""
    per_degree: float = 1
    """How many units of `positions` make one degree, if they are longitudes and latitudes."""
    in_degrees: bool = False
    """Its file says that `positions` are longitudes and latitudes, in degrees."""
    on_earth: bool = False
    """Its nodes are named by their `positions`, which are longitudes and latitudes, and its costs are metres."""
    named_by_text: bool = True
    """False if the nodes were other objects than strings, which a store does not keep."""
    originals: Sequence[Any] | None = None
    """The nodes of the networkx graph that this was made from."""

    def __post_init__(self) -> None:
        self.sources, self.targets = np.asarray(self.sources, np.int32), np.asarray(self.targets, np.int32)
        self.costs = np.asarray(self.costs, np.float64)
        self._landmark_tables = KeptTables()
        if not self.names:
            raise InputError(f"{self.name} has no nodes")
        ends, count = np.concatenate([self.sources, self.targets]), len(self.names)
        sized = all(given is None or len(given) == count for given in (self.h, self.positions))
        if not (
            sized and len(self.sources) == len(self.targets) == len(self.costs) and ((ends >= 0) & (ends < count)).all()
        ):
            raise InputError(f"{self.name} is damaged: its edges do not fit its nodes")  # compiled code would not check
        if (bad := np.flatnonzero(~((self.costs >= 0) & (self.costs < np.inf)))).size:
            source, target = self.names[self.sources[bad[0]]], self.names[self.targets[bad[0]]]
            raise InputError(
                f"{self.name}: the edge {shorten(source)} → {shorten(target)} has the cost {self.costs[bad[0]]:g}; "
                "a cost must be a finite number and not negative"
            )

    def rename(self, names: Mapping[str, str], aliases: Mapping[str, str]) -> None:
        """Call it before any node is looked up."""
        self.names = [names.get(name, name) for name in self.names]
        self.aliases = {alias: names.get(name, name) for alias, name in self.aliases.items()} | dict(aliases)

    def has_reverse(self) -> Any:
        """For each arc, whether one leads back."""
        return _among(_pairs(self.targets, self.sources), _pairs(self.sources, self.targets))

    @cached_property
    def directions(self) -> str:
        """`one-way`, `two-way` or `mixed`, by whether no arc, every arc or some have a reverse. Loops do not count."""
        tails, heads = (ends[self.sources != self.targets] for ends in (self.sources, self.targets))
        two_way = _among(np.sort(_pairs(heads, tails)), _pairs(tails, heads))  # a search in order is far quicker
        return "one-way" if not two_way.any() else "two-way" if two_way.all() else "mixed"

    def turn_arcs(self, backward: Any) -> None:
        """Reverse the arcs that are marked. Call it before the network is searched."""
        self.sources, self.targets = np.where(backward, [self.targets, self.sources], [self.sources, self.targets])

    def add_reverse_arcs(self, two_way: Any = True) -> None:
        """Follow each arc (or each one marked) with its reverse. Call it before the network is searched."""
        keep = np.column_stack([np.ones(len(self.costs), bool), two_way & (self.sources != self.targets)]).ravel()
        ends = np.column_stack([self.sources, self.targets])
        self.sources, self.targets = ends.ravel()[keep], ends[:, ::-1].ravel()[keep]
        self.costs = self.costs.repeat(2)[keep]

    @cached_property
    def numbers(self) -> dict[Any, int]:
        by_name: dict[Any, int] = dict(zip(self.names, range(len(self.names)), strict=True))
        if self.aliases:
            by_name = {alias: by_name[name] for alias, name in self.aliases.items()} | by_name
        return by_name | {node: number for number, node in enumerate(self.originals or ())}

    def find(self, node: Any) -> int | None:
        text = str(node).strip()
        spellings = text, normalize("NFC", text), normalize("NFD", text)
        by_text = next((self.numbers[one] for one in spellings if one in self.numbers), None)
        with suppress(TypeError):  # something unhashable, which no node is
            return self.numbers.get(node, by_text)
        return by_text

    def number(self, node: Any, what: str) -> int:
        if (number := self.find(node)) is None:
            raise unknown(f"{what} in {self.name}:", node, self.names)
        return number

    def _adjacency(self, sources: Any, targets: Any) -> tuple[Any, Any, Any]:
        """A cursor for each node (first arc << 32 | arcs left), then the arcs' far ends and costs, by near end."""
        order = np.sort(sources.astype(np.int64) << 32 | np.arange(len(sources))) & 0xFFFFFFFF
        degrees = np.bincount(sources, minlength=len(self.names))
        return np.where(degrees, (degrees.cumsum() - degrees) << 32 | degrees, 0), targets[order], self.costs[order]

    @cached_property
    def outgoing(self) -> tuple[Any, Any, Any]:
        return self._adjacency(self.sources, self.targets)

    @cached_property
    def incoming(self) -> tuple[Any, Any, Any]:
        return self._adjacency(self.targets, self.sources)

    def landmark_tables(self, count: int) -> Tables:
        def build() -> Tables:
            arcs = Arcs(np.bincount(self.sources, minlength=len(self.names)), *self.outgoing[1:])
            return build_tables(self.name, arcs, count)

        return self._landmark_tables.get(count, build)

    @cached_property
    def zeros(self) -> Any:
        """The h of each node, in a search that has no heuristic."""
        return np.zeros(len(self.names))

    @cached_property
    def max_degree(self) -> int:
        return int(max(np.bincount(ends, minlength=1).max() for ends in (self.sources, self.targets)))

    @cached_property
    def uniform_cost(self) -> bool:
        return bool((self.costs == self.costs[:1]).all())

    @cached_property
    def fingerprint(self) -> int:
        """The same for the same arcs in any order."""
        encoded = [name.encode() for name in self.names]
        codes = np.array(list(map(zlib.crc32, encoded)), np.uint64) << 32
        codes |= np.array(list(map(zlib.adler32, encoded)), np.uint64)
        mixed = np.zeros(len(self.costs), np.uint64)
        for part in (codes[self.sources], codes[self.targets], self.costs.view(np.uint64)):
            mixed = (mixed ^ part ^ (part >> 31)) * np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> 29
        return int(mixed.sum())

    @cached_property
    def content(self) -> Input:
        labels = json.dumps(
            {
                "names": self.names,
                "start": self.start,
                "goals": self.goals,
                "cost_name": self.cost_name,
                "named_by_text": self.named_by_text,
                "undirected": self.undirected,
            }
            | ({"per_degree": self.per_degree} if self.per_degree != 1 else {})
            | ({"in_degrees": True} if self.in_degrees else {})
            | ({"on_earth": True} if self.on_earth else {})
        ).encode()
        arrays = {name: getattr(self, name) for name in ("sources", "targets", "costs", "h", "positions")}
        present = {name: array for name, array in arrays.items() if array is not None}
        return pack_arrays(labels=np.frombuffer(labels, np.uint8), **present)

    @classmethod
    def from_content(cls, name: str, content: bytes) -> "Network":
        arrays = unpack_arrays(content)
        return cls(name, **json.loads(arrays.pop("labels").tobytes()), **arrays)
