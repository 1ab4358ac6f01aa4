"""A local search in the player: on its map or graph, or else the current state beside the one that it tried."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from explorer.analysis.claims import Show, shown_apart
from explorer.analysis.explain.why_walk import told_step
from explorer.analysis.replay.frames import steps_from
from explorer.analysis.replay.walk import Trial, Walk
from explorer.errors import shorten
from explorer.render.findings.walks import best_words, trial_cells
from explorer.render.pictures.boards import board_of
from explorer.store.records import read_answer
from explorer.store.traces.reader import TraceReader
from explorer.trace import Status
from explorer.viewer.outline import spaced_steps
from explorer.viewer.told_scene import Listing, Row, ToldScene

_PAGE = 256  # steps that are read together
_LATEST = 8
_TRAIL = 100  # steps
_PROFILE_POINTS = 600


class WalkScene(ToldScene):
    history: Walk

    def __init__(self, reader: TraceReader, whole_tree: int) -> None:
        super().__init__(reader, whole_tree)
        self._page = lru_cache(4)(self._read_page)

    def _read_page(self, page: int) -> list[Trial]:
        return self.history.trials(range(self.last + 1)[page * _PAGE :][:_PAGE])

    def _trial(self, step: int) -> Trial:
        return self._page(step // _PAGE)[step % _PAGE]

    @property
    def listings(self) -> dict[str, Listing]:  # type: ignore[override]
        walk = self.history
        if walk.is_climbing:
            return {"neighbours": Listing("Neighbours", ("best first", walk.aim, "taken"))}
        return {"latest": Listing("Latest moves", ("tried", "step", walk.aim, "chance", "taken"))}

    def picture(self) -> dict[str, Any]:
        return self.places.backdrop if self.places else {"picture": "walk"}

    def sentence(self, step: int) -> str:
        return str(told_step(self.history, self._trial(step))) if step else "Before the first step."

    def _show(self, trials: Sequence[Trial]) -> Show:
        """For the figures of the states on which these stood, and of those that they tried."""
        aim = self.history.aim
        return shown_apart(aim.figure(h) for trial in trials for h in (trial.h, trial.tried_h) if h is not None)

    def _neighbours(self, step: int) -> list[Row]:
        walk, chosen = self.history, self.history.tried[step]
        nodes = sorted(walk.neighbours(step), key=lambda node: (node != chosen, walk.h_of_node[node]))
        fate = trial_cells(self._trial(step), walk.aim)["taken"]
        figures = walk.aim.figure(walk.h_of_node[nodes]).tolist()
        show = shown_apart([walk.aim.figure(self._trial(step).h), *figures])
        return [
            Row(state, [show(figure), fate if node == chosen else ""])
            for node, state, figure in zip(nodes, self.reader.states(nodes), figures, strict=True)
        ]

    def _latest(self, step: int) -> Iterator[Row]:
        aim = self.history.aim
        trials = list(map(self._trial, range(step, 0, -1)[:_LATEST]))
        show = self._show(trials)
        for trial in trials:
            if trial.tried is not None:
                cells = trial_cells(trial, aim)
                yield Row(
                    trial.tried, [cells["step"], show(aim.figure(trial.tried_h)), cells["chance"], cells["taken"]]
                )

    def listed(self, step: int) -> dict[str, Sequence[Row]]:
        rows = self._neighbours(step) if self.history.is_climbing else list(self._latest(step))
        return dict.fromkeys(self.listings, rows)

    def shown(self, step: int) -> dict[str, Any]:
        if not self.places:
            return {}
        walk = self.history
        began = walk.first_steps[walk.first_steps <= step].max(initial=1)
        trail = np.unique(walk.node[max(began, step - _TRAIL) : step + 1])
        trial = self._trial(step)
        tried = [] if trial.tried is None else [{"state": trial.tried, "h": trial.tried_h}]
        return {"trail": self.places.of(trail), "generated": tried}

    def last_words(self) -> str:
        words, answer = super().last_words(), read_answer(self.reader.store, self.run.id)
        if self.run.status != Status.SOLVED:
            return words + (f" Its best state is {best_words(answer, 60)}." if answer else "")
        return words + (f" That is since restart {answer['restarts']:,}." if answer.get("restarts") else "")

    def branches(self, step: int) -> list[dict[str, Any]]:
        """The current state, and the one that was tried."""
        steps_from(self.run, step, 1, self.last)
        if not self.run.nodes:
            return []
        trial, aim = self._trial(step), self.history.aim

        def panel(title: str, state: str, h: float | None) -> dict[str, Any]:
            figure = f"{aim} = {self._show([trial])(aim.figure(h))}"
            return {"title": title, "state": state, "figure": figure, "board": board_of(self.run, state)}

        here = panel(f"restart {trial.restart:,}" if trial.restart else "current", trial.state, trial.h)
        if trial.tried is None:
            return [here]
        cells = trial_cells(trial, aim)
        notes = [f"{name} {cells[name]}" for name in ("temperature", "chance") if cells[name]]
        move = {"move": shorten(cells["move"], 16), "taken": trial.taken, "notes": notes}
        return [here, panel("tried", trial.tried, trial.tried_h) | move]

    def pictures(self) -> Iterator[tuple[int, Any]]:
        return super().pictures() if self.places else ((step, self.branches(step)) for step in range(self.last + 1))

    def profile(self) -> dict[str, Any]:
        """Where each step leaves it. A step that begins a climb comes twice, first with the state that was drawn."""
        walk, names = self.history, (self.history.aim, self.run.search_kind.plotted[1])
        moved = spaced_steps(self.last, _PROFILE_POINTS)
        beginnings = np.append(moved[:1], walk.first_steps[1:])
        beginnings = beginnings[beginnings <= self.last]
        begun = beginnings[spaced_steps(len(beginnings), _PROFILE_POINTS) - 1]
        steps, h = np.append(begun, moved), walk.h_of_node[np.append(walk.node[begun], walk.after[moved])]
        best_h = np.minimum(h, walk.best_h[np.append(begun - 1, moved)]) if len(steps) else h
        second = walk.aim.figure(best_h) if walk.is_climbing else walk.figure("temperature")[steps]
        order = np.argsort(steps, kind="stable")
        series = walk.aim.figure(h)[order], second[order]
        return {"steps": steps[order], "series": dict(zip(names, series, strict=True))}
