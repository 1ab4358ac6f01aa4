"""What gives a node its place on Open, and the frontier that writes those places into the trace."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

import numpy as np

from explorer.errors import InputError, shorten
from explorer.jit import kernel, uncompiled
from explorer.jit.twins import Twins
from explorer.jit.values import Floats
from explorer.problems.python.usercode import as_number
from explorer.search.structures.counters import Counters
from explorer.search.structures.frontiers import AroundHeap, PriorityFrontier
from explorer.search.structures.trace_buffers import Trace
from explorer.trace import Discipline

Priority = Callable[[float, float], float | tuple[float, float]]
"""A function of g and h. The least goes first; a pair's second number breaks ties."""

_NO_CALL = -1.0  # in place of g


class Order(Protocol):
    def place(self, g: float, h: float, /) -> tuple[float, float]:
        """A node's key and tie."""


@kernel
class WeightedSum(NamedTuple):
    """f, with ties broken by h. A weight of zero ignores even an infinite h."""

    g_weight: float
    h_weight: float
    h_sign: float

    def place(self, g: float, h: float) -> tuple[float, float]:
        g_weight, h_weight, h_sign = self
        return g_weight * g + h_weight * h if h_weight else g_weight * g, h_sign * h if h_sign else 0.0

    @uncompiled
    def as_python(self) -> Order:
        """A* with its usual ties is spared the multiplications, and the numbers that they would leave on Open."""
        return _PlainSum() if self == (1, 1, 1) else self


class _PlainSum:
    def place(self, g: float, h: float) -> tuple[float, float]:
        return g + h, h


def weighted_sum(discipline: Discipline) -> WeightedSum:
    return WeightedSum(float(discipline.g_weight), float(discipline.h_weight), discipline.tie_signs[0])


def gives_pairs(function: Priority) -> bool:
    """By one call. Code that was compiled on a wrong guess is refused, and then runs uncompiled."""
    with suppress(Exception):
        return isinstance(function(1.0, 2.0), tuple)
    return False


class ByFunction:
    """Any function of g and h."""

    is_users = True

    def __init__(self, function: Priority, discipline: Discipline) -> None:
        self._function, self._h_sign = function, discipline.tie_signs[0]
        self._twin: Priority = Twins(function).of(function)
        self._asked = np.full(2, _NO_CALL)

    def place(self, g: float, h: float) -> tuple[float, float]:
        given = self._twin(g, h)
        parts = given if isinstance(given, tuple) else (given, self._h_sign * h if self._h_sign else 0.0)
        numbers = list(map(as_number, parts))
        if len(numbers) != 2 or any(number != number for number in numbers):
            raise InputError(
                f"the priority of g = {g:g} and h = {h:g} is {shorten(repr(given))}, not a number or a pair of them"
            )
        return numbers[0], numbers[1]

    def repeat_failed_call(self) -> str | None:
        """If machine code raised in a call of the function, make it as Python, and say what that gave."""
        g, h = self._asked.tolist()
        return None if g == _NO_CALL else f"for g = {g:g} and h = {h:g}, the priority gave {self.place(g, h)[0]:g}"

    def as_machine(self) -> Order:
        function: Any = self._function

        def with_own_tie(g: float, h: float, usual_tie: float) -> tuple[float, float]:
            key, tie = function(g, h)
            return float(key), float(tie)

        def with_usual_tie(g: float, h: float, usual_tie: float) -> tuple[float, float]:
            return float(function(g, h)), usual_tie

        key_and_tie = with_own_tie if gives_pairs(function) else with_usual_tie

        @kernel
        class CompiledFunction(NamedTuple):
            h_sign: float
            asked: Floats

            def place(self, g: float, h: float) -> tuple[float, float]:
                self.asked[0], self.asked[1] = g, h
                key, tie = key_and_tie(g, h, self.h_sign * h if self.h_sign else 0.0)
                if key != key or tie != tie:
                    raise ValueError("the priority is not a number")
                self.asked[0] = _NO_CALL
                return key, tie

        return CompiledFunction(self._h_sign, self._asked)


class _Noted(NamedTuple):
    heap: PriorityFrontier
    trace: Trace
    counters: Counters


@kernel
class NotedHeap(_Noted, AroundHeap):
    """A heap that notes each place that it gives, so that readers of the trace need not know the algorithm."""

    def add(self, node: int, key: float, tie: float) -> None:
        self.heap.add(node, key, tie)
        self.trace.note_priority((self.counters.expanded, node, key, tie))

    def improve(self, node: int, key: float, tie: float) -> None:
        self.heap.improve(node, key, tie)
        self.trace.note_priority((self.counters.expanded, node, key, tie))
