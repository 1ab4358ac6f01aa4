"""What became of one state in a run, and the reason."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from explorer.analysis.claims import Claim
from explorer.analysis.explain import why_claims as said
from explorer.analysis.explain.why_cells import about_its_edge, jumped_over
from explorer.analysis.explain.why_claims import Settled
from explorer.analysis.explain.why_recursion import (
    Forgotten,
    StillKept,
    WithinLimit,
    forgotten,
    still_kept,
    within_limit,
)
from explorer.analysis.explain.why_turns import ByTurn, by_whose_turn
from explorer.analysis.finding import Finding
from explorer.analysis.replay.frames import Listed, listed_nodes
from explorer.analysis.replay.timeline import Timeline
from explorer.analysis.state_lookup import find_state, is_replay_name
from explorer.costs import cheaper
from explorer.errors import InputError
from explorer.formats.stored import known_instance
from explorer.jit.values import for_python
from explorer.kinds.questions import Ending, Reason, Remark
from explorer.problems.domains import domain_of
from explorer.problems.space import successors
from explorer.problems.state_names import text_of
from explorer.store.records import read_path
from explorer.store.traces.reader import TraceReader

EVENTS_TOLD = 12
_AHEAD_SHOWN = 5
_ONTO_OPEN = ("start", "new", "improved", "reopened")
_SETTLED_BY = {"turn": Settled.UNKNOWN, "side": Settled.FORWARD, "tie": Settled.BY_H, "name": Settled.BY_RULE}

Sentence = Claim | StrEnum


@dataclass(frozen=True)
class Happening:
    step: int
    event: str
    """start, expanded, dropped, or the outcome of an edge to the state."""
    node: int
    parent: str | None = None
    g: float | None = None


@dataclass(frozen=True)
class Why(Finding):
    run: int
    state: str
    verdict: str
    """goal, expanded, reopened, waiting, dropped, pruned, evaluated, jumped over or never reached; with no Open list,
    generated."""
    explanation: list[str]
    events: list[Happening] = field(default_factory=list)
    """The first few."""
    total_events: int = 0
    ahead: list[Listed] = field(default_factory=list)
    """The first few that stood before it on Open when it was first put there."""
    ahead_count: int = 0
    _claims: Sequence[Sentence] = field(default=(), repr=False, compare=False)
    """What the explanation was printed from."""


def happenings(reader: TraceReader, nodes: list[int]) -> list[Happening]:
    edges = reader.edges_into(nodes, "step", "outcome", "dst", "src", "g")
    # Only the edges that may be told need their parents' names: the first, and the first that are no duplicates.
    named = [
        *range(len(edges))[:EVENTS_TOLD],
        *[i for i, row in enumerate(edges) if row[1] != "duplicate"][:EVENTS_TOLD],
    ]
    parents = dict(zip(named, reader.states(edges[i][3] for i in named), strict=True))
    made = {row[2] for row in edges if row[1] in ("new", "pruned")} - {0}  # the first node is always a root
    expansions = reader.expansions_of(nodes, "step", "node", "g")
    first_g = {node: g for _, node, g in reversed(expansions)}  # other code may begin with any g
    found = [Happening(0, "start", node, g=first_g.get(node, 0.0)) for node in nodes if node not in made][:1]
    found += [Happening(step, "expanded", node, g=g) for step, node, g in expansions]
    found += [Happening(row[0], row[1], row[2], parents.get(i), row[4]) for i, row in enumerate(edges)]
    found += [Happening(step, "dropped", node) for step, node in reader.drops_of(nodes, "step", "node")]
    return sorted(found, key=lambda event: event.step)


def _key(item: Listed) -> float:
    return item.f if item.priority is None else item.priority


def _since(reason: Reason, lead: str = "") -> Reason:
    """A kind of search may answer in its own words, which can follow "since"."""
    if isinstance(reason, Claim | Remark):
        return reason
    return f"{lead}, since {reason}" if reason else lead or None


class _Before(NamedTuple):
    """What stands before a node on Open: the first few, and how many in all."""

    node: int
    first: list[Listed]
    number: int


class _Story:
    """Makes the claims about one state's events, which it must be given in their order."""

    def __init__(self, timeline: Timeline, state: str) -> None:
        self.timeline, self.run, self.kind, self.state = timeline, timeline.run, timeline.kind, state
        self.kept_g: dict[int, float] = {}

    def h(self, node: int) -> float:
        """By node, since each side of a search from both ends has its own. NaN if other code gave none."""
        return float(self.timeline.h(np.array([node]))[0])

    def f(self, event: Happening) -> float:
        return float(self.timeline.f(np.array([event.g]), np.array([self.h(event.node)]))[0])

    def _costs(self, event: Happening) -> said.Costs:
        g, h = float(event.g or 0), self.timeline.known_h(np.array([event.node]), event.step)
        if self.run.heuristic == "zero" or isnan(h.item()):
            return said.Costs(g)
        return said.Costs(g, h.item(), self.timeline.f(np.array([g]), h).item())

    def before(self, step: int, nodes: list[int]) -> _Before | None:
        """The first of these nodes on Open after a step."""
        if not self.kind.has_open:
            return None
        timeline, moment = self.timeline, self.timeline.at(step)
        queue = timeline.node[timeline.in_order(moment)]
        if not (places := np.flatnonzero(np.isin(queue, nodes))).size:
            return None
        place = int(places[0])
        first = listed_nodes(timeline, moment.step, queue[: min(place, _AHEAD_SHOWN)])
        return _Before(int(queue[place]), first, place)

    def _ahead(self, before: _Before) -> said.Ahead:
        waiting = tuple(said.Waiting(item.state, self.kind.shown_key(_key(item))) for item in before.first)
        return said.Ahead(before.number, waiting, self.timeline.keys_are_recorded)

    def _fate(self, event: Happening, occasion: "_Occasion") -> Reason:
        if event.event in ("start", "new"):
            return None
        if event.event == "pruned":
            return _since(self.kind.why_pruned(occasion) or Remark.DISCARDED, ", and pruned")
        return _since(self.kind.why_met_again(occasion, event.event), f', and noted as "{event.event}"')

    def tell(self, event: Happening, before: _Before | None) -> Claim:
        occasion = _Occasion(self, event)
        if event.event == "expanded":
            return said.Expanded(event.step, event.node, self._costs(event), _since(self.kind.why_chosen(occasion)))
        if event.event == "dropped":
            return said.Dropped(event.step, event.node, self.kind.why_dropped(occasion), self.kind.has_open)
        fate, costs = self._fate(event, occasion), self._costs(event)
        if event.event in _ONTO_OPEN:
            self.kept_g[event.node] = costs.g
        if event.event == "start":
            return said.Root(event.node, costs)
        return said.Generated(event.step, event.node, event.parent, costs, fate, before and self._ahead(before))

    def still_open(self, nodes: list[int], took_a_goal: bool) -> said.StillOpen | None:
        run = self.run
        if (before := self.before(run.expanded, nodes)) is None:
            return None
        (own,) = listed_nodes(self.timeline, run.expanded, np.array([before.node]))
        f_and_cost = (own.f, run.cost) if run.cost is not None and self.kind.goes_by_cost else None
        return said.StillOpen(before.node, run.status, took_a_goal, f_and_cost, self._ahead(before))


class _Occasion:
    """One event of a story, as its kind of search is asked about it."""

    def __init__(self, story: _Story, event: Happening) -> None:
        self._story, self._event, self._timeline, self._run = story, event, story.timeline, story.run
        self.step, self.state, self.g, self.h = event.step, story.state, event.g or 0.0, story.h(event.node)
        self.options: Mapping[str, Any] = story.run.options
        self.is_ours = not story.run.is_imported

    def was_taken_before(self) -> bool:
        return bool(self._timeline.leaves[self._timeline.taken[self.step - 1]] < self.step)

    def closes_a_loop(self) -> bool:
        return self.state in self._timeline.reader.states(self._timeline.path_expanded(self.step))

    def has_few_cycles(self) -> bool:
        return domain_of(self._run.kind).few_cycles

    def _tie_breaker(self, own: Listed, rival: Listed) -> Settled:
        """The first of Open's keys in which the two differ."""
        if not self.is_ours:
            return Settled.UNKNOWN
        entries = self._timeline.entry_at(np.array([own.node, rival.node]), self.step - 1)
        keys = self._timeline.sort_keys(entries, self.step - 1)
        deciding = next(name for name, (ours, theirs) in keys.items() if ours != theirs)
        if deciding != "time":
            return _SETTLED_BY[deciding]
        if entries[0] > entries[1]:
            return Settled.NEWER
        return Settled.OLDER_AT_EQUAL_H if "tie" in keys and self._run.heuristic != "zero" else Settled.OLDER

    def against_its_rival(self) -> said.Compared | said.Tied | Remark:
        timeline, step, node = self._timeline, self.step - 1, self._event.node
        first = listed_nodes(timeline, step, timeline.node[timeline.in_order(timeline.at(step), 2)])
        if (rival := next((item for item in first if item.node != node), None)) is None:
            return Remark.ALONE
        (own,), slack = listed_nodes(timeline, step, np.array([node])), 3 * self._run.rounding
        key = self._story.f(self._event) if own.priority is None else own.priority
        if cheaper(key + slack, _key(rival)) or cheaper(_key(rival) + slack, key):
            return said.Compared(key, rival.state, _key(rival), timeline.keys_are_recorded)
        if own.priority is not None:
            return said.Tied(rival.state, priority=key)
        return said.Tied(rival.state, self._tie_breaker(own, rival), timeline.kind.tie_rule, rival.h)

    def by_whose_turn(self) -> ByTurn | Remark:
        return by_whose_turn(self._timeline, self.step)

    def against_the_kept_path(self) -> said.Revised | said.Duplicate | None:
        if (kept := self._story.kept_g.get(self._event.node)) is None:
            return None
        if self._event.event == "duplicate":
            return said.Duplicate(kept, cheaper(self.g, kept), surely_dropped=self.is_ours)
        return said.Revised(kept, reopened=self._event.event == "reopened")

    def against_the_bound(self, measure: str) -> said.OverBound | None:
        timeline = self._timeline
        if not (iteration := timeline.iteration(self.step)):
            return None
        value = self._story.f(self._event) if measure == "f" else float(len(timeline.path_expanded(self.step)))
        return said.OverBound(measure, value, float(timeline.bounds[iteration - 1]), iteration)

    def against_the_beam(self) -> said.BeamFull:
        return said.BeamFull(self.options.get("width"), self.h)

    def against_its_limit(self) -> WithinLimit:
        return within_limit(self._timeline, self._event.node, self.step)

    def with_its_siblings(self) -> Forgotten | None:
        return forgotten(self._timeline, self._event.node)

    def as_it_is_kept(self) -> StillKept:
        return still_kept(self._timeline, self._event.node)


def _states_before(reader: TraceReader, state: str) -> list[str] | None:
    """None if the problem is not at hand, or cannot be searched backward."""
    if (instance := known_instance(reader.store, reader.record)) is None:
        return None
    try:
        backward = for_python(instance.backward()[0])
    except InputError:
        return None
    before = [earlier for _, earlier, _ in successors(backward, instance.state_of(state))]
    return instance.state_texts(before) if before else []


def _unreached(reader: TraceReader, state: str) -> list[Sentence]:
    run = reader.record
    if run.status == "unsolvable" and not run.expanded and run.message:
        return [said.NeverGenerated(state, run.status, run.message)]
    told: list[Sentence] = [said.NeverGenerated(state, run.status)]
    if run.expanded and not run.is_imported and run.search_kind.ending(run.status) == Ending.RAN_OUT:
        return [*told, Remark.UNREACHABLE]
    if (before := _states_before(reader, state)) is not None:
        if near := list(dict.fromkeys(text for _, text in reader.nodes_of(before))):
            told.append(said.OneMoveAway(near))
        else:
            told.append(Remark.NONE_BEFORE if before else Remark.NO_MOVE_LEADS_THERE)
    return [*told, said.Ended(run.status, run.expanded)]


def _in_the_end(story: _Story, nodes: list[int], sides: list[str]) -> list[Sentence]:
    run, reader, state = story.run, story.timeline.reader, story.state
    path = read_path(reader.store, run.id)[0]
    took_a_goal = story.kind.ending(run.status) == Ending.TOOK_A_GOAL
    told: list[Sentence] = []
    answer = run.recipe.get("answer_node")  # the path that other code returns may end anywhere
    if run.cost is not None and (path[-1:] == [state] if answer is None else answer in nodes):
        on_generation = took_a_goal and len(path) > 1 and run.options.get("goal_test") == "generation"
        told.append(said.IsGoal(run.cost, took_a_goal, on_generation))
    elif state in path and len(set(sides)) > 1:
        told.append(Remark.ON_BOTH_SIDES)
    elif still_open := story.still_open(nodes, took_a_goal):
        told.append(still_open)
    return [*told, Remark.ON_SOLUTION] if state in path[:-1] else told


def _why_left(story: _Story, events: list[Happening]) -> list[Sentence]:
    """Of the state's first node that was kept to the end, if there is one and its kind of search has a reason."""
    dropped = {event.node for event in events if event.event == "dropped"}
    kept = next((event for event in events if event.event == "new" and event.node not in dropped), None)
    reason = story.kind.why_left(_Occasion(story, kept)) if kept else None
    return [reason] if reason else []


def _worth_telling(events: list[Happening]) -> list[Happening]:
    """In their order. If not all can be told, duplicates are the first to be left out."""
    chosen = sorted(range(len(events)), key=lambda place: events[place].event == "duplicate")[:EVENTS_TOLD]
    return [events[place] for place in sorted(chosen)]


def why(timeline: Timeline, state: Any) -> Why:
    reader, run = timeline.reader, timeline.run
    text, nodes = find_state(reader, state)
    if not nodes:
        verdict, claims = jumped_over(timeline, text) or ("never reached", _unreached(reader, text))
        return Why(run.id, text, verdict, list(map(str, claims)), _claims=claims)
    story, events = _Story(timeline, text), happenings(reader, nodes)
    chosen, entry = _worth_telling(events), next((event for event in events if event.event in _ONTO_OPEN), None)
    sides = dict[int, str](reader.pick("nodes", nodes, "node", "direction") if story.kind.two_sided else ())
    ending = _in_the_end(story, nodes, list(sides.values()))
    goal = next((claim for claim in ending if isinstance(claim, said.IsGoal)), None)
    wait = None if goal and goal.on_generation else entry
    before = story.before(wait.step, [wait.node]) if wait else None
    told = [story.tell(event, before if event is wait else None) for event in chosen]
    if sides:
        told = [said.OnSide(sides[event.node], claim) for event, claim in zip(chosen, told, strict=True)]
    kinds = Counter(event.event for event in events)
    duplicates = [claim for event, claim in zip(chosen, told, strict=True) if event.event == "duplicate"]
    course = [claim for event, claim in zip(chosen, told, strict=True) if event.event != "duplicate"]
    cut = [said.MoreEvents(len(told), kinds)] if len(events) > len(told) else []

    still_kept = [] if goal or kinds["expanded"] else _why_left(story, events)
    fates = () if still_kept else ("reopened", "expanded", "dropped")
    reached = next(filter(kinds.get, fates), story.kind.unexpanded)
    verdict = "goal" if goal else reached if entry else "pruned"
    claims = [*course, *about_its_edge(timeline, text, nodes[0]), *ending, *still_kept, *duplicates, *cut]
    sentences = [claim.beside(claims) if isinstance(claim, Claim) else str(claim) for claim in claims]
    if text != (asked := text_of(state)) and is_replay_name(asked):
        sentences.append(f"{asked} is the name that a replay gives it; the run has no state of that name.")
    _, ahead, ahead_count = before or (0, [], 0)
    return Why(run.id, text, verdict, sentences, events[:EVENTS_TOLD], len(events), ahead, ahead_count, claims)
