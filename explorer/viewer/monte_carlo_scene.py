"""The player's view of a Monte Carlo tree search. A step is an iteration."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from explorer.analysis.claims import shown_apart
from explorer.analysis.phrasing import chained, counted, number
from explorer.analysis.replay.frames import steps_from
from explorer.analysis.replay.monte_carlo import ROOT, Iteration, SampledTree
from explorer.analysis.replay.search_tree import Branch
from explorer.analysis.state_lookup import require_state
from explorer.render.findings.monte_carlo import move_text, tally_text
from explorer.store.traces.reader import Integers, TraceReader
from explorer.trace import CHANCE
from explorer.viewer.outline import spaced_steps
from explorer.viewer.told_scene import Listing, Row, ToldScene

_PROFILE_POINTS = 600
_MOST_SIBLINGS = 40


def _told(iteration: Iteration) -> str:
    selected, added, playout = iteration.selection, iteration.expansion, iteration.simulation
    result = f"the {'line is cut, with the estimate' if playout.cut else 'result is'} {number(playout.result, 4)}"
    phases = (
        f"follow {chained([move_text(one.move) for one in selected])}" if selected else "stay at the root",
        f"add the move {move_text(added.move)}" if added else "none, since the line ends there",
        f"after {counted(playout.moves, 'random move')} {result}" if playout.moves else result,
        f"{len(iteration.backup):,} nodes take it into their means",
    )
    return "Iteration {:,}. Selection: {}. Expansion: {}. Simulation: {}. Backup: {}.".format(iteration.step, *phases)


class MonteCarloScene(ToldScene):
    listings: ClassVar[dict[str, Listing]] = {
        "path": Listing("Path", ("leaf first", "move", "UCB", "visits", "mean")),
        "rivals": Listing("At the root", ("by visits", "move", "UCB", "visits", "mean")),
    }

    def __init__(self, reader: TraceReader, whole_tree: int) -> None:
        super().__init__(reader, whole_tree)
        self.last = self.run.expanded

    @property
    def _tree(self) -> SampledTree:
        return self.history

    @property
    def _in_hand(self) -> Integers:
        return self._tree.leaves

    def picture(self) -> dict[str, Any]:
        return {"picture": "tree", "whole": self.fits_whole}

    def describe(self) -> dict[str, Any]:
        """Even a tree that is written out is shown only as far as it has been sampled."""
        has_chance = CHANCE in self.reader.columns("nodes", "player")[0]
        key = f"{'Hexagon: chance. ' if has_chance else ''}Figures: mean × visits. Amber: one visit."
        return super().describe() | {
            "written_out": False,
            "folds": True,
            "key": key,
            "line": self.run.search_kind.line_name,
        }

    def sentence(self, step: int) -> str:
        return _told(self._tree.iteration(step)) if step else "Before the first iteration."

    def listed(self, step: int) -> dict[str, Sequence[Row]]:
        """A UCB is the one that the iteration weighed. Visits and means are as it left them."""
        tree = self._tree
        if not step:
            return {name: [] for name in self.listings}
        ucbs = {one.node: one.ucb for one in tree.iteration(step).selection}
        ucbs |= {one.node: one.ucb for one in tree.candidates(ROOT, step)}
        rivals = sorted(tree.children(ROOT, step), key=lambda node: -tree.standing(node, step).visits)
        lists = {"path": tree.path_of(step)[::-1], "rivals": rivals[:_MOST_SIBLINGS]}
        standings = {node: tree.standing(node, step) for nodes in lists.values() for node in nodes}
        show_ucb = shown_apart((ucb for ucb in ucbs.values() if ucb is not None), 4)
        show_mean = shown_apart((now.mean for now in standings.values()), 3)

        def row(node: int) -> Row:
            now, ucb = standings[node], ucbs.get(node)
            weighed = "–" if ucb is None else show_ucb(ucb)
            return Row(now.state, [move_text(now.move), weighed, f"{now.visits:,}", show_mean(now.mean)])

        return {name: list(map(row, nodes)) for name, nodes in lists.items()}

    def _branches(self, step: int) -> list[Branch]:
        """Of a large run: the path of the iteration, and the moves beside it."""
        steps_from(self.run, step, 1, self.last)
        if not self.run.nodes:
            return []
        tree, path = self._tree, self._tree.path_of(step)
        if self.fits_whole:
            return tree.branches(range(self.run.nodes), set(tree.most_visited_line))
        beside = (child for node in path for child in tree.children(node, step)[:_MOST_SIBLINGS])
        return tree.branches({*path, *beside})

    def _events(self, node: int, step: int) -> Iterator[tuple[int, str, float, None, str]]:
        """As a game's, with their words: each visit, or in a large run the latest."""
        steps, means = self._tree.visits_to(node), self._tree.means_of(node)
        for at in range(len(steps)) if self.fits_whole else range(steps.searchsorted(step, "right"))[-1:]:
            yield steps.item(at), "visited" if at else "added", means.item(at), None, tally_text(at + 1, means.item(at))

    def branches(self, step: int) -> list[dict[str, Any]]:
        return [branch | {"events": list(self._events(branch["node"], step))} for branch in super().branches(step)]

    def pictures(self) -> Iterator[tuple[int, Any]]:
        yield 0, self.branches(0)

    def profile(self) -> dict[str, Any]:
        steps, tree = spaced_steps(self.last, _PROFILE_POINTS), self._tree
        depths = np.array([len(tree.path_of(step)) - 1 for step in steps.tolist()])
        series = tree.means_of(ROOT)[steps - 1], depths
        return {"steps": steps, "series": dict(zip(self.run.search_kind.plotted, series, strict=True))}

    def steps_of(self, state: str) -> list[int]:
        visits = [self._tree.visits_to(node) for node in require_state(self.reader, state)]
        return list(np.unique(np.concatenate(visits)).tolist())
