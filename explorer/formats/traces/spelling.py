"""Spells the states of someone else's search as their problem does."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from explorer.errors import InputError
from explorer.problems.backdrops import MapBackdrop
from explorer.problems.graphs.graph import Graph
from explorer.problems.instance import Instance
from explorer.problems.state_names import Names, text_of


def _with_commas(state: Any) -> str:
    """`(1, 0)` is `1,0`, as a cell is, whatever the type of its numbers. So are a board's rows, run together."""
    if isinstance(state, tuple | list | np.ndarray):
        return ",".join([str(item) if type(item) is int else _with_commas(item) for item in state])
    return text_of(state).removeprefix("(").removesuffix(")").replace(", ", ",")


class Spelling:
    """The first state shows which way of writing the problem reads. A state that it lacks is left as written."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self._write: Callable[[Any], str] = text_of
        self._strays: set[str] = set()
        self.fits: bool | None = None
        """The first state was the problem's start. None until there is one."""

    @cached_property
    def _node_names(self) -> dict[str, str]:
        names = self.instance.network.names if isinstance(self.instance, Graph) else ()
        return {_with_commas(name): name for name in names}

    def _as_a_node(self, state: Any) -> str:
        """`1,0` is a graph's `(1, 0)`. A trace that was once tied to a grid has lost its own brackets."""
        return self._node_names.get(_with_commas(state), text_of(state))

    def _learn(self, first: Any) -> None:
        self.fits = False
        for write in (_with_commas, text_of, self._as_a_node):
            with suppress(InputError):
                if self.instance.state_of(write(first)) == self.instance.root:
                    self._write, self.fits = write, True
                    return

    def __call__(self, states: list[Any]) -> list[str]:
        if self.fits is None and states:
            self._learn(states[0])
        texts = list(map(self._write, states))
        if not (self.fits and self.instance.parses_states):
            return texts
        known: dict[int, Any] = {}
        for place, text in enumerate(texts):
            try:
                known[place] = self.instance.state_of(text)
            except InputError:
                self._strays.add(text)
        for place, text in zip(known, self.instance.state_texts(list(known.values())) if known else (), strict=True):
            texts[place] = text
        return texts

    @property
    def can_be_drawn(self) -> bool:
        """Every state so far has a place in the problem's picture. A wall has one, and a cell off the map has none."""
        if not self.fits or not self._strays:
            return bool(self.fits)
        backdrop = self.instance.backdrop() if self.instance.drawn_over is MapBackdrop else None
        if not isinstance(backdrop, MapBackdrop):
            return False
        if not all(text.count(",") == 1 and all(map(str.isdecimal, text.split(","))) for text in self._strays):
            return False
        return bool((backdrop.cells_of(self._strays) < backdrop.terrain.shape[::-1]).all())

    def tie(self, columns: dict[str, Any]) -> dict[str, Any]:
        """These columns of `runs`, for a trace of this problem. Its kind stays `trace`, which vouches for nothing."""
        instance, content = self.instance, self.instance.content()
        tied_to = {"kind": instance.kind, "recipe": instance.stored_recipe(), "drawn": self.can_be_drawn}
        return columns | {
            "problem": instance.name,
            "problem_key": instance.key(),
            "input": content and content.digest,
            "recipe": columns["recipe"] | {"tied_to": tied_to},
        }


class StateTexts:
    """Gives each distinct state of a trace its own text: from its label, or as `text` writes it, or as it prints."""

    def __init__(self, spelling: Spelling | None = None, text: Callable[[Any], str] | None = None) -> None:
        self.spelling, self._text, self._names = spelling, text, Names()
        self.labels: dict[Hashable, str] = {}

    def _label(self, state: Hashable) -> Hashable:
        label = self.labels.get(state)
        if label is None and self._text:
            label = self._text(state)
        return state if label is None else label

    def __call__(self, states: list[Any]) -> list[str]:
        labels: list[Any] = list(map(self._label, states)) if self.labels or self._text else states
        return list(map(self._names, states, self.spelling(labels) if self.spelling else labels))
