"""Open, as a queue, a stack or a heap. Each has a compiled form and a form in plain Python."""

from collections import deque
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np

from explorer.costs import rank
from explorer.jit import kernel, uncompiled, widened
from explorer.jit.values import Integers
from explorer.search.structures.counters import Counters
from explorer.search.structures.rows import Rows, grow, new_array, new_record, record, record_type
from explorer.trace import Discipline


class Frontier(Protocol):
    def size(self) -> int: ...

    def add(self, node: int, key: float, tie: float, /) -> None:
        """Put a node on Open. Where priorities count, the least key goes first, and among equal keys the least tie."""

    def improve(self, node: int, key: float, tie: float, /) -> None:
        """A node on Open has a cheaper path. Where priorities count, it counts as newly added."""

    def holds(self, node: int, /) -> bool:
        """Is this node, which was once added, still on Open?"""

    def pop(self) -> int:
        """Take off the node whose turn it is."""

    def reserve(self, nodes: int, more: int) -> None:
        """Make room for `more` additions, of nodes numbered below `nodes`."""


class PriorityFrontier(Frontier, Protocol):
    def peek(self) -> int:
        """The node that `pop` would give."""

    def least_key(self) -> float: ...

    def remove(self, node: int, /) -> None: ...


@record
class _Ends:
    front: int
    back: int


@kernel
class Queue(NamedTuple):
    nodes: Integers
    ends: _Ends

    def size(self) -> int:
        return self.ends.back - self.ends.front

    def add(self, node: int, key: float, tie: float) -> None:
        self.nodes[self.ends.back] = node
        self.ends.back += 1

    def pop(self) -> int:
        self.ends.front += 1
        return widened(self.nodes[self.ends.front - 1])

    def improve(self, node: int, key: float, tie: float) -> None:
        """A better path does not change a node's turn."""

    def holds(self, node: int) -> bool:
        """Never asked: queues and stacks drop duplicates."""
        return False

    @uncompiled
    def reserve(self, nodes: int, more: int) -> None:
        grow(self.nodes, min(nodes, self.ends.back + more))


@kernel
class Stack(Queue):
    def pop(self) -> int:
        self.ends.back -= 1
        return widened(self.nodes[self.ends.back])


Entry = tuple[float, float, int]
"""(key, tie, stamp). The least entry goes first. A stamp is the time of entry, with the node in its lowest bits."""

_NODE_BITS = 31  # which leaves the clock four billion entries before it wraps
_NODE_MASK = (1 << _NODE_BITS) - 1
_ABSENT = -1


@record
class _Slot:
    key: float
    tie: float
    stamp: int


@record
class _Clock:
    count: int
    time: int


@kernel
def _before(a: Entry, b: Entry) -> bool:
    # Whether keys tie is easy for the processor to predict. Which entry is less is not, so that takes no branch.
    if a[0] != b[0]:
        return a[0] < b[0]
    return (a[1] < b[1]) | ((a[1] == b[1]) & (a[2] < b[2]))


@kernel
class Heap(NamedTuple):
    """A binary heap that knows where each node is, so that it never holds a stale entry.

    Its indexes are made unsigned, which spares the test for a negative one.
    """

    entries: Rows[_Slot]
    places: Integers
    used: _Clock
    time_sign: int

    def size(self) -> int:
        return self.used.count

    def holds(self, node: int) -> bool:
        return self.places[node] != _ABSENT

    def peek(self) -> int:
        return self.entries[0].stamp & _NODE_MASK

    def least_key(self) -> float:
        return self.entries[0].key

    def add(self, node: int, key: float, tie: float) -> None:
        self.used.count += 1
        self.rise(self.used.count - 1, self.new_entry(node, key, tie))

    def improve(self, node: int, key: float, tie: float) -> None:
        place, entry = widened(self.places[node]), self.new_entry(node, key, tie)
        self.rise(place if _before(entry, self.entry_at(place)) else self.sink_gap(place), entry)

    def pop(self) -> int:
        node = self.peek()
        self.vacate(0, node)
        return node

    def remove(self, node: int) -> None:
        self.vacate(widened(self.places[node]), node)

    def vacate(self, place: int, node: int) -> None:
        """The last entry fills the gap. It most likely belongs near a leaf, so the gap goes down first."""
        self.used.count -= 1
        if place < self.used.count:
            self.rise(self.sink_gap(place), self.entry_at(self.used.count))
        self.places[node] = _ABSENT

    def new_entry(self, node: int, key: float, tie: float) -> Entry:
        self.used.time += self.time_sign
        return rank(key), rank(tie), self.used.time << _NODE_BITS | node

    def entry_at(self, place: int) -> Entry:
        row = self.entries[np.uint64(place)]
        return row.key, row.tie, row.stamp

    def put(self, place: int, entry: Entry) -> None:
        row = self.entries[np.uint64(place)]
        row.key, row.tie, row.stamp = entry
        self.places[np.uint64(entry[2] & _NODE_MASK)] = place

    def sink_gap(self, place: int) -> int:
        """Fill a place from its better child, and so on down. Returns the leaf that is left empty."""
        child, size = 2 * place + 1, self.used.count
        while child < size:
            if child + 1 < size:
                child += _before(self.entry_at(child + 1), self.entry_at(child))
            self.put(place, self.entry_at(child))
            place, child = child, 2 * child + 1
        return place

    def rise(self, place: int, entry: Entry) -> None:
        while place and _before(entry, self.entry_at((place - 1) >> 1)):
            self.put(place, self.entry_at((place - 1) >> 1))
            place = (place - 1) >> 1
        self.put(place, entry)

    @uncompiled
    def reserve(self, nodes: int, more: int) -> None:
        grow(self.entries, min(nodes, self.used.count + more))
        grow(self.places, nodes)


@kernel
class AroundHeap:
    """The methods of a frontier that keeps its nodes in its field `heap`, and has its own `add` and `improve`."""

    heap: PriorityFrontier

    def size(self) -> int:
        return self.heap.size()

    def holds(self, node: int) -> bool:
        return self.heap.holds(node)

    def peek(self) -> int:
        return self.heap.peek()

    def least_key(self) -> float:
        return self.heap.least_key()

    def pop(self) -> int:
        return self.heap.pop()

    def remove(self, node: int) -> None:
        self.heap.remove(node)

    @uncompiled
    def reserve(self, nodes: int, more: int) -> None:
        self.heap.reserve(nodes, more)


class _Siblings(NamedTuple):
    heap: PriorityFrontier
    counters: Counters
    by_key: bool


@kernel
class SiblingStack(_Siblings, AroundHeap):
    """A stack of families. Within one the oldest goes first, or else the one with the least key."""

    def add(self, node: int, key: float, tie: float) -> None:
        self.heap.add(node, -float(self.counters.expanded), key if self.by_key else 0.0)

    def improve(self, node: int, key: float, tie: float) -> None:
        """A better path does not change a node's turn."""


class PythonQueue:
    """The uncompiled queue or stack."""

    def __init__(self, is_stack: bool) -> None:
        self._nodes = deque[int]()
        self.size, self.pop = self._nodes.__len__, self._nodes.pop if is_stack else self._nodes.popleft

    def add(self, node: int, key: float, tie: float) -> None:
        self._nodes.append(node)

    def improve(self, node: int, key: float, tie: float) -> None:
        pass

    def holds(self, node: int) -> bool:
        return False

    def reserve(self, nodes: int, more: int) -> None:
        pass


class PythonHeap:
    """The uncompiled heap. An improved or removed node leaves a stale entry behind, which is skipped.

    It keeps nothing but the entry for a node that is only ever added, as most are.
    """

    def __init__(self, time_sign: int) -> None:
        self._entries: list[tuple[float, float, int, int]] = []
        self._clock = count(time_sign, time_sign)
        self._live_time: dict[int, int] = {}
        """For a node that has left Open or moved on it: the time of its entry that counts, or 0 if none does."""
        self._stale = 0

    def size(self) -> int:
        return len(self._entries) - self._stale

    def holds(self, node: int) -> bool:
        return self._live_time.get(node) != 0

    def add(self, node: int, key: float, tie: float) -> None:
        time = next(self._clock)
        if node in self._live_time:
            self._live_time[node] = time
        # A whole number is its own rank.
        heappush(self._entries, (rank(key) if key % 1 else key, rank(tie) if tie % 1 else tie, time, node))

    def remove(self, node: int) -> None:
        self._live_time[node] = 0
        self._stale += 1

    def improve(self, node: int, key: float, tie: float) -> None:
        self.remove(node)
        self.add(node, key, tie)

    def peek(self) -> int:
        _, _, time, node = self._entries[0]
        while self._live_time.get(node, time) != time:
            heappop(self._entries)
            self._stale -= 1
            _, _, time, node = self._entries[0]
        return node

    def least_key(self) -> float:
        self.peek()
        return self._entries[0][0]

    def pop(self) -> int:
        if self._stale:
            self.peek()
        node = heappop(self._entries)[3]
        self._live_time[node] = 0
        return node

    def reserve(self, nodes: int, more: int) -> None:
        pass


def new_queue(is_stack: bool, compiled: bool, expected: int | None = None) -> Frontier:
    if not compiled:
        return PythonQueue(is_stack)
    return (Stack if is_stack else Queue)(new_array(np.int32, expected), new_record(_Ends, True))


def new_heap(discipline: Discipline, compiled: bool, expected: int | None = None) -> PriorityFrontier:
    time_sign = discipline.tie_signs[1]
    if not compiled:
        return PythonHeap(time_sign)
    entries = new_array(record_type(_Slot), expected)
    return Heap(entries, new_array(np.int32, expected), new_record(_Clock, True), time_sign)
