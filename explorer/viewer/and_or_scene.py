"""What the player shows of a run of AO*. A large graph is shown a stretch of steps at a time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, ClassVar, NamedTuple

import numpy as np

from explorer.analysis.and_or.claims import together
from explorer.analysis.and_or.history import START, History
from explorer.analysis.and_or.why import events_of, node_named
from explorer.analysis.claims import shown_apart
from explorer.analysis.replay.frames import steps_from
from explorer.errors import InputError, shorten, unknown
from explorer.render.findings.and_or import change_of, told_step
from explorer.render.pictures.and_or_parts import Part, widest_estimate
from explorer.render.pictures.figures.and_or_layout import NODE_HEIGHT, Placed
from explorer.viewer.outline import spaced_steps
from explorer.viewer.told_scene import Listing, Row, ToldScene

_WHOLE_GRAPH, _NODES_IN_A_STRETCH = 120, 50
_PROFILE_POINTS = 600


class Stretch(NamedTuple):
    first: int
    part: Part


class Change(NamedTuple):
    """How a step left a node."""

    step: int
    estimate: float
    mark: int
    is_solved: bool


class AndOrScene(ToldScene):
    history: History
    listings: ClassVar[dict[str, Listing]] = {
        "weighed": Listing("Alternatives", ("children", "cost", "estimate")),
        "revised": Listing("Revised", ("upward", "estimate", "mark", "")),
    }

    def _whole(self) -> Part | None:
        part = Part(_WHOLE_GRAPH)
        return part if part.open_problem(self.history.problem) else None

    def _in_stretches(self) -> Iterator[Stretch]:
        """Each has its steps' nodes, and the parent of its first."""
        history, part = self.history, Part(_NODES_IN_A_STRETCH)
        if history.names:
            part.open_node(history, START)
        yield Stretch(0, part)
        for step, node in enumerate(history.expanded, 1):
            if not part.open_node(history, node):
                part = Part(_NODES_IN_A_STRETCH)
                part.open_node(history, node)
                part.open_node(history, history.expanded[history.generated_at(node) - 1])
                yield Stretch(step, part)

    @property
    def _stretches(self) -> list[Stretch]:
        whole = self._once("whole", self._whole)
        return [Stretch(0, whole)] if whole else self._once("stretches", lambda: list(self._in_stretches()))

    def picture(self) -> dict[str, Any]:
        whole = self._once("whole", self._whole) is not None
        names = self.history.problem.reachable if whole else []
        return {"picture": "and-or", "whole": whole, "names": names, "node_height": NODE_HEIGHT}

    def _course(self, name: str, steps: range) -> list[Change]:
        """From when it was generated."""
        history = self.history
        if (node := history.nodes.get(name)) is None:
            return []
        first = max(steps.start, history.generated_at(node))
        revised = [step for step in history.steps_of_revision(node) if first < step < steps.stop]
        return [
            Change(step, history.estimate(step, node), history.mark(step, node), history.is_solved(step, node))
            for step in [first, *revised]
        ]

    def _costs(self, placed: Placed) -> list[float]:
        """Of the alternatives that are drawn."""
        history = self.history
        if not placed.fans:
            return []
        if self._once("whole", self._whole):
            return [one.cost for one in history.problem.network.of(placed.name)[: len(placed.fans)]]
        return [one.cost for one in history.alternatives(history.nodes[placed.name])[: len(placed.fans)]]

    def window(self, first: int) -> dict[str, Any]:
        steps_from(self.run, first, 1, self.last)
        if not self.run.nodes:
            raise InputError(f"run {self.run.id} recorded no nodes")
        history, stretches = self.history, self._stretches
        place = bisect_right(stretches, first, key=lambda stretch: stretch.first)
        steps = range(stretches[place - 1].first, stretches[place].first if stretches[place:] else self.last + 1)
        laid_out = stretches[place - 1].part.laid_out(lambda name: widest_estimate(history, name))
        changes = {placed.name: self._course(placed.name, steps) for placed in laid_out}
        costs = {placed.name: self._costs(placed) for placed in laid_out}
        show = shown_apart((one.estimate for own in changes.values() for one in own), 5)
        show_cost = shown_apart(chain.from_iterable(costs.values()), 4)

        def drawn(placed: Placed) -> dict[str, Any]:
            name = placed.name
            fans = [replace(fan, cost=show_cost(cost)) for fan, cost in zip(placed.fans, costs[name], strict=True)]
            return vars(placed) | {
                "fans": fans,
                "changes": [(one.step, show(one.estimate), one.mark, one.is_solved) for one in changes[name]],
                "expanded_at": history.expanded_at.get(history.nodes.get(name, -1)),
                "goal": name in history.problem.goals,
            }

        return {"first": steps.start, "last": steps[-1], "nodes": list(map(drawn, laid_out))}

    def pictures(self) -> Iterator[tuple[int, Any]]:
        return ((first, self.window(first)) for first, _ in self._stretches)

    def sentence(self, step: int) -> str:
        return told_step(self.history, step)

    def listed(self, step: int) -> dict[str, Sequence[Row]]:
        history = self.history
        alternatives = history.alternatives(history.expanded[step - 1]) if step else []
        weighed = [history.weighed(step, one) for one in alternatives]
        show = shown_apart(figure for one in weighed for figure in (one.cost, one.estimate))
        revisions = (history.revision(step, node) for node in history.revised(step))
        return {
            "weighed": [Row(one.to[0], [show(one.cost), show(one.estimate)], together(one.to)) for one in weighed],
            "revised": [
                Row(
                    one.state, [change_of(one), shorten(together(one.marked or []), 18), "solved" if one.solved else ""]
                )
                for one in revisions
            ],
        }

    def profile(self) -> dict[str, Any]:
        history, steps = self.history, spaced_steps(self.last, _PROFILE_POINTS)
        series = (
            [history.estimate(step, START) for step in steps.tolist()],
            history.solved.steps.searchsorted(steps + 1),
        )
        return {"steps": steps, "series": dict(zip(self.run.search_kind.plotted, series, strict=True))}

    def steps_of(self, state: str) -> list[int]:
        name, node = node_named(self.history, state)
        if node is None:
            raise InputError(f"run {self.run.id} never generated {shorten(name)}")
        return sorted({event.step for event in events_of(self.history, node)})

    def _moves_of_marks(self) -> list[int]:
        """A node's first mark is no move, nor is the loss of its last."""
        marks = self.history.marks
        is_move = marks.values > 0
        is_move[np.unique(marks.nodes, return_index=True)[1]] = False
        return np.unique(marks.steps[is_move]).tolist()

    def next_step(self, kind: str, after: int, state: str | None = None) -> int | None:
        if kind == "state":
            return super().next_step(kind, after, state)
        if kind != "switch":
            raise unknown("kind of jump", kind, ("switch", "state"))
        steps = self._once("moves", self._moves_of_marks)
        return next(iter(steps[bisect_right(steps, after) :][:1]), None)
