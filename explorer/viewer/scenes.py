"""What a viewer needs in order to play a run: a picture that fits its problem, served a window at a time."""

import threading
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from explorer.analysis.explain.why import Why, happenings, why
from explorer.analysis.explain.why_game import why_game
from explorer.analysis.replay.frames import frame, listed_nodes, steps_from
from explorer.analysis.replay.games import Argument, game_tree, read_events
from explorer.analysis.replay.search_tree import Branch, WholeTree, branches_of, search_tree
from explorer.analysis.replay.timeline import Timeline
from explorer.analysis.state_lookup import require_state
from explorer.costs import all_cheaper, cheaper
from explorer.errors import InputError, unknown
from explorer.problems.domains import domain_of
from explorer.render.findings.replays import shows_costs
from explorer.render.pictures.boards import board_of, changes_in
from explorer.store.records import read_path
from explorer.store.traces.reader import Floats, Integers, TraceReader
from explorer.trace import LEAF
from explorer.viewer.backdrops import Places, places_of
from explorer.viewer.endings import ending
from explorer.viewer.lists import list_changes
from explorer.viewer.outline import Outline, spaced_steps

T = TypeVar("T")

JUMPS = ("reopening", "cutoff", "layer", "iteration", "state")
WINDOW_STEPS = 20_000
UNSEEN, OPEN, DROPPED, CLOSED = range(4)
"""What a place shows. Closed ones run from CLOSED to 255, in the order of expansion."""

_OPENING_STEPS = 1000  # served from a prefix of the run, so that the first picture need not wait for the rest
_WHOLE_TREE = 3000  # generated nodes
_ANCESTORS, _SIBLINGS = 2, 24
_PROFILE_POINTS = 600


@dataclass(frozen=True)
class Window:
    first: int
    last: int
    base: Any
    """What each place shows after the step `first`."""
    steps: Any
    places: Any
    shows: Any
    """The changes after that, in order."""
    lines: dict[str, Integers] | None
    """Of a search by jumps or lines, the latest that put a node on Open: their `steps`, `sources` and `targets`."""


def _with_base64(fields: dict[str, Any]) -> dict[str, Any]:
    """Arrays of bytes as base64, which is how a map stays small."""
    return {
        k: b64encode(v.tobytes()).decode() if isinstance(v, np.ndarray) and v.dtype == np.uint8 else v
        for k, v in fields.items()
    }


def _without_noise(costs: Floats, rounding: float) -> Floats:
    """Costs that are all the same, but for rounding, as one value. A chart would stretch the noise to its height."""
    finite = np.isfinite(costs)
    if not finite.any() or cheaper(costs[finite].min() + rounding, costs[finite].max()):
        return costs
    return np.where(finite, costs[finite][0], costs)


class Scene:
    def __init__(self, reader: TraceReader, whole_tree: int = _WHOLE_TREE) -> None:
        """A tree of up to `whole_tree` nodes is given whole."""
        self.reader, self.run, self._whole_tree = reader, reader.record, whole_tree
        self.last = len(reader.span("backups")) if self.run.is_game else self.run.expanded
        self._made: dict[str, Any] = {}
        self._turns: dict[str, threading.Lock] = {}

    def _once(self, name: str, make: Callable[[], T]) -> T:
        with self._turns.setdefault(name, threading.Lock()):
            if name not in self._made:
                self._made[name] = make()
        return self._made[name]

    def timeline(self, step: int | None = None) -> Timeline:
        def whole() -> Timeline:
            timeline = Timeline(self.reader)
            timeline.prepare()
            return timeline

        if step is not None and step <= _OPENING_STEPS < self.last and "timeline" not in self._made:
            return self._once("opening", lambda: Timeline(self.reader, _OPENING_STEPS))
        return self._once("timeline", whole)

    @property
    def places(self) -> Places | None:
        return self._once("places", lambda: places_of(self.reader))

    @property
    def _tree(self) -> Any:
        return self._once("tree", lambda: (Argument if self.run.is_game else WholeTree)(self.reader))

    @property
    def _in_hand(self) -> Integers:
        """Each step's branch of the tree."""
        return self._tree.event_keys if self.run.is_game else self._tree.expanded

    @property
    def outline(self) -> Outline:
        if not self.run.nodes:
            raise InputError(f"run {self.run.id} recorded no nodes")
        return self._once("outline", lambda: Outline(self._tree, self._in_hand))

    @property
    def _solution(self) -> tuple[list[str], list[str]]:
        return self._once("solution", lambda: read_path(self.reader.store, self.run.id))

    def picture(self) -> dict[str, Any]:
        return self.places.backdrop if self.places else {"picture": "tree", "whole": self.fits_whole}

    def describe(self) -> dict[str, Any]:
        """What holds at every step: which picture fits the run, its map or graph, and the figures worth showing."""
        run, domain = self.run, domain_of(self.run.kind)
        return _with_base64(self.picture()) | {
            "steps": self.last,
            "game": run.is_game,
            "kind": run.kind,
            "boards": any(board_of(run, start) for start in self.reader.states(range(run.nodes)[:1])),
            "written_out": domain.written_out,
            "names_moves": domain.names_moves,
            "drops": bool(self.reader.span("drops")),
            "figures": shows_costs(run),
            **run.search_kind.for_the_player,
            "moves": max(0, len(self._solution[0]) - 1),
        }

    def solution(self) -> list[dict[str, Any]]:
        """Each state from the start to the goal, with the action that leads to it."""
        path, actions = self._solution
        leading = dict(enumerate(actions, 1))
        return [
            {"state": state, "action": leading.get(move), "board": board_of(self.run, state)}
            for move, state in enumerate(path)
        ]

    def frame(self, step: int, limit: int) -> dict[str, Any]:
        """The lists after a step, with the path to the node in hand; for a game, the last few events."""
        steps_from(self.run, step, 1, self.last)
        if self.run.is_game:
            lists, fields = None, {"step": step, "events": self.rows("events", step, 0, limit)[::-1]}
        else:
            timeline, places = self.timeline(step), self.places
            trail = places.of(np.array(timeline.path_expanded(step))) if step and places else np.empty(0, np.int64)
            lists = frame(timeline, step, limit)
            fields = vars(lists) | {"trail": trail}
        return fields | {"ending": ending(self.run, self._solution[0], lists) if step == self.last else None}

    def rows(self, name: str, step: int, offset: int, limit: int) -> list[Any]:
        """A stretch of a list after a step. `open` has the next first; `closed` and a game's `events`, the newest."""
        steps_from(self.run, step, 1, self.last)
        if name not in (names := self.run.search_kind.lists):
            raise unknown("list", name, names)
        if name == "events":
            return read_events(self.reader, range(step, 0, -1)[offset : offset + limit])
        timeline = self.timeline(step)
        if name in ("generated", "quantities"):
            return list(getattr(frame(timeline, step, offset + limit), name)[offset:])
        moment = timeline.at(step)
        nodes = timeline.node[timeline.in_order(moment, offset + limit)] if name == "open" else moment.closed[::-1]
        return listed_nodes(timeline, step, nodes[offset : offset + limit], with_paths=name == "open")

    def why(self, state: str) -> Why:
        return why_game(self.reader, state) if self.run.is_game else why(self.timeline(), state)

    def _changes(self, timeline: Timeline) -> tuple[Any, Any, Any]:
        assert self.places is not None
        steps = np.arange(1, timeline.until + 1)
        drops = timeline.drop_steps <= timeline.until
        shades = CLOSED + (steps - 1) * (255 - CLOSED) // max(1, self.last - 1)
        when = np.concatenate([steps, timeline.step, timeline.drop_steps[drops]])
        shows = np.concatenate([shades, np.full(len(timeline.node), OPEN), np.full(drops.sum(), DROPPED)])
        nodes = np.concatenate([timeline.expanded, timeline.node, timeline.dropped[drops]])
        order = np.argsort(when, kind="stable")
        return when[order], self.places.of(nodes[order]), shows[order].astype(np.uint8)

    def window(self, first: int) -> dict[str, Any]:
        """It ends with its iteration, in a deepening search, since the next starts on a clean map."""
        steps_from(self.run, first, 1, self.last)
        if self.places is None:
            raise InputError(f"run {self.run.id} is drawn as a tree, and has no map")
        timeline = self.timeline(first + 1)
        when, places, shows = self._once(f"changes {timeline.until}", lambda: self._changes(timeline))
        restarts = timeline.first_steps[1:]
        begun, later = restarts[restarts <= first], restarts[restarts > first]
        last = min(first + WINDOW_STEPS, timeline.until, *(later[:1] - 1).tolist())
        start, middle, stop = np.searchsorted(when, [begun.max(initial=0), first + 1, last + 1])
        latest = np.full(self.places.count, -1)
        np.maximum.at(latest, places[start:middle], np.arange(start, middle))
        base = np.append(shows, np.uint8(UNSEEN))[latest]
        changes = when[middle:stop], places[middle:stop], shows[middle:stop]
        return _with_base64(vars(Window(first, last, base, *changes, self._lines(timeline, first, last))))

    def _lines(self, timeline: Timeline, first: int, last: int) -> dict[str, Integers] | None:
        if not (self.places and self.run.search_kind.long_edge):
            return None
        steps, sources, targets = timeline.links()
        earlier, stop = np.searchsorted(steps, [first, last + 1])
        shown = slice(max(0, earlier - self.run.search_kind.edges_in_view), stop)
        return {
            "steps": steps[shown],
            "sources": self.places.of(sources[shown]),
            "targets": self.places.of(targets[shown]),
        }

    @property
    def fits_whole(self) -> bool:
        return self.run.generated <= self._whole_tree

    def branches(self, step: int) -> list[dict[str, Any]]:
        """A small run's whole tree (its iteration's, if it deepens). Of a large run, the family of the node in hand."""
        outline = self.outline if step and not self.fits_whole else None
        changes = changes_in(self.run, branches := self._branches(step))
        return [
            vars(branch)
            | {
                "board": board_of(self.run, branch.state),
                "change": changes.get(branch.key),
                "spot": outline and (outline.across[branch.key], outline.depth[branch.key]),
            }
            for branch in branches
        ]

    def _branches(self, step: int) -> list[Branch]:
        steps_from(self.run, step, 1, self.last)
        if not self.run.nodes:
            return []
        if self.fits_whole and self.run.is_game:
            return game_tree(self.reader, 2 * self._whole_tree).branches
        if self.fits_whole:
            iteration = self.timeline().iteration(step) or None
            return search_tree(self.reader, 2 * self._whole_tree, iteration, whole=self._tree).branches
        if not step:
            ((state, h, goal, player),) = self.reader.pick("nodes", [0], "state", "h", "is_goal", "player")
            return [Branch(0, None, 0, state, "root", None, None, 0.0, h, bool(goal), player, 0, None, False)]
        tree = self._tree
        line = [int(self._in_hand[step - 1])]
        while len(line) <= _ANCESTORS and tree.parent[line[-1]] >= 0:
            line.append(int(tree.parent[line[-1]]))
        shown = {line[-1]: (-1, 0)}
        for key, below in zip(line, [None, *line], strict=False):
            shown |= dict.fromkeys([*tree.children(key)[:_SIBLINGS], *([] if below is None else [below])], (key, 0))
        branches = branches_of(tree, shown)
        if self.run.is_game:
            tree.add_events(branches)
        return list(branches.values())

    def pictures(self) -> Iterator[tuple[int, Any]]:
        """For a player in one file: each window or tree, with the first step that it serves."""
        if self.places is None:
            later = [] if self.run.is_game else self.timeline().first_steps[1:].tolist()
            yield from ((first, self.branches(first)) for first in [0, *later] if first <= self.last)
            return
        first = 0
        while first <= self.last:
            yield first, (window := self.window(first))
            first = window["last"] + 1

    def all_steps(self) -> dict[str, Any]:
        """What a player in one file makes its frames from."""
        if self.run.is_game:
            return {"events": self.rows("events", self.last, 0, self.last)[::-1]}
        places = self.places and self.places.of(self.timeline().expanded)
        return {"changes": list(list_changes(self.timeline())), "places": places}

    def line_to_leaf(self, count: int) -> tuple[int, list[str]]:
        """The event at which a game search has read this many leaves, and the positions from the root to there."""
        tree = self._tree
        step = int(np.flatnonzero(tree.kind == LEAF)[count - 1]) + 1 if count else 0
        line = [int(tree.event_keys[step - 1]) if step else 0]
        while tree.parent[line[-1]] >= 0:
            line.append(int(tree.parent[line[-1]]))
        return step, self.reader.states(tree.node[line[::-1]].tolist())

    def _series(self, name: str, steps: Integers) -> Any:
        if name == "Open":
            return self.timeline().open_sizes()[steps]
        if name == "h":
            return self.timeline().h(self.timeline().expanded[steps - 1])
        return _without_noise(self.timeline().column("expansions", name)[steps - 1], self.run.rounding)

    def profile(self) -> dict[str, Any]:
        """Two series over the run, thinned: f and the size of Open, or for a game the root's value and the depth."""
        steps = spaced_steps(self.last, _PROFILE_POINTS)
        if not self.run.is_game:
            return {
                "steps": steps,
                "series": {name: self._series(name, steps) for name in self.run.search_kind.plotted},
            }
        tree = self._tree
        at_root = np.flatnonzero(tree.event_keys == 0)
        values = np.append(np.nan, tree.value[at_root])[np.searchsorted(at_root, steps)]
        return {"steps": steps, "series": {"root value": values, "depth": tree.g[tree.event_keys[steps - 1]]}}

    def steps_of(self, state: str) -> list[int]:
        """The steps at which something happens to a state."""
        nodes = require_state(self.reader, state)
        return self.reader.events_of(nodes) if self.run.is_game else [e.step for e in happenings(self.reader, nodes)]

    def next_step(self, kind: str, after: int, state: str | None = None) -> int | None:
        """The first step after this one with an event of this kind. A state is looked for from the start again, too."""
        if kind not in JUMPS:
            raise unknown("kind of jump", kind, JUMPS)
        reader = self.reader
        if kind == "state":
            steps = self.steps_of(state or "")
            return next((step for step in steps if step > after), steps[0] if steps else None)
        if kind == "layer":
            highest = np.fmax.accumulate(self.timeline().column("expansions", "f"))
            rises = np.flatnonzero(all_cheaper(highest[:-1] + self.run.rounding, highest[1:])) + 2
            return next(iter(rises[rises > after][:1].tolist()), None)
        jumps = {"reopening": reader.next_reopening, "cutoff": reader.next_cutoff, "iteration": reader.next_iteration}
        return jumps[kind](min(after, self.last))


def scene_of(reader: TraceReader, whole_tree: int = _WHOLE_TREE) -> Scene:
    return reader.record.search_kind.readers.call("scene", reader, whole_tree)
