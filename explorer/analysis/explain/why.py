"""What became of one state in a run, and the reason."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from math import isnan
from typing import Any

import numpy as np

from explorer.analysis.claims import Claim
from explorer.analysis.explain import why_claims as said
from explorer.analysis.explain.why_claims import Remark, Settled
from explorer.analysis.finding import Finding
from explorer.analysis.replay.frames import Listed, listed_nodes
from explorer.analysis.replay.timeline import Timeline
from explorer.analysis.state_lookup import find_state, is_replay_name
from explorer.costs import cheaper, rank
from explorer.errors import InputError
from explorer.formats.stored import known_instance
from explorer.jit.values import for_python
from explorer.problems.domains import domain_of
from explorer.problems.space import successors
from explorer.problems.state_names import text_of
from explorer.store.records import read_path
from explorer.store.traces.reader import TraceReader
from explorer.trace import Discipline, Status

EVENTS_TOLD = 12
_AHEAD_SHOWN = 5
_ONTO_OPEN = ("start", "new", "improved", "reopened")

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
    """goal, expanded, reopened, waiting, dropped, pruned, evaluated or never reached."""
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
    parents = reader.states(row[3] for row in edges[: 50 * EVENTS_TOLD])
    made = {row[2] for row in edges if row[1] in ("new", "pruned")}
    expansions = reader.expansions_of(nodes, "step", "node", "g")
    first_g = {node: g for _, node, g in reversed(expansions)}  # other code may begin with any g
    found = [Happening(0, "start", node, g=first_g.get(node, 0.0)) for node in nodes if node not in made][:1]
    found += [Happening(step, "expanded", node, g=g) for step, node, g in expansions]
    found += [
        Happening(row[0], row[1], row[2], parents[i] if i < len(parents) else None, row[4])
        for i, row in enumerate(edges)
    ]
    found += [Happening(step, "dropped", node) for step, node in reader.drops_of(nodes, "step", "node")]
    return sorted(found, key=lambda event: event.step)


def _key(item: Listed) -> float:
    return item.f if item.priority is None else item.priority


def _turn_without_figures(rule: Discipline) -> Remark:
    """Why a node's turn comes, where Open is not sorted by one key."""
    if rule.siblings_by_h or rule.first_child:
        return Remark.LOWEST_SIBLING if rule.siblings_by_h else Remark.FIRST_SIBLING
    if rule.by_arrival:
        return Remark.NEWEST if rule.newest_first else Remark.OLDEST
    return Remark.WITHIN_BOUND if rule.lazy else Remark.KEPT_IN_LEVEL


class _Story:
    """Makes the claims about one state's events, which it must be given in their order."""

    def __init__(self, timeline: Timeline, state: str) -> None:
        self.timeline, self.run, self.rule, self.state = timeline, timeline.run, timeline.discipline, state
        self._kept_g: dict[int, float] = {}

    def _h(self, node: int) -> float:
        """By node, since each side of a search from both ends has its own. NaN if other code gave none."""
        return float(self.timeline.h(np.array([node]))[0])

    def _f(self, event: Happening) -> float:
        return float(self.timeline.f(np.array([event.g]), np.array([self._h(event.node)]))[0])

    def _costs(self, event: Happening) -> said.Costs:
        g, h = float(event.g or 0), self._h(event.node)
        return said.Costs(g) if self.run.heuristic == "zero" or isnan(h) else said.Costs(g, h, self._f(event))

    def before(self, step: int, nodes: list[int]) -> tuple[int, list[Listed], int] | None:
        """The first of these nodes on Open after a step, the first few that stand before it, and how many do."""
        timeline, moment = self.timeline, self.timeline.at(step)
        queue = timeline.node[timeline.in_order(moment)]
        if not (places := np.flatnonzero(np.isin(queue, nodes))).size:
            return None
        place = int(places[0])
        return int(queue[place]), listed_nodes(timeline, moment.step, queue[: min(place, _AHEAD_SHOWN)]), place

    def _ahead(self, first: list[Listed], count: int) -> said.Ahead:
        by_key = not (self.rule.by_arrival or self.rule.lazy)
        waiting = tuple(said.Waiting(item.state, _key(item) if by_key else None) for item in first)
        return said.Ahead(count, waiting, self.rule.recorded)

    def _names_differ(self, own: Listed, rival: Listed, step: int) -> bool:
        if self.rule.ties == "alphabetical":
            return own.state != rival.state
        entries = self.timeline.entry_at(np.array([own.node, rival.node]), step).tolist()
        ours, theirs = (self.timeline.reader.states(self.timeline.path(entry)) for entry in entries)
        return ours != theirs

    def _tie_breaker(self, own: Listed, rival: Listed, step: int) -> Settled:
        """A rule settles nothing where what it goes by is equal too. Then time does."""
        if self.run.is_imported or rank(own.f) != rank(rival.f):
            return Settled.UNKNOWN
        if own.direction != rival.direction:
            return Settled.FORWARD
        if self.rule.by_name and self._names_differ(own, rival, step):
            return Settled.BY_RULE
        h_sign, time_sign = self.rule.tie_signs
        if h_sign and self.run.heuristic != "zero":
            return Settled.BY_H if rank(own.h) != rank(rival.h) else Settled.OLDER_AT_EQUAL_H
        return Settled.OLDER if time_sign > 0 else Settled.NEWER

    def _chosen(self, event: Happening) -> said.Compared | said.Tied | Remark | None:
        rule, timeline, step = self.rule, self.timeline, event.step - 1
        if self.run.is_imported and timeline.leaves[timeline.taken[step]] < event.step:
            return Remark.AGAIN
        if not rule.by_priority:
            return _turn_without_figures(rule) if rule.order_is_known and not self.run.is_imported else None
        first = listed_nodes(timeline, step, timeline.node[timeline.in_order(timeline.at(step), 2)])
        if (rival := next((item for item in first if item.node != event.node), None)) is None:
            return Remark.ALONE
        (own,), slack = listed_nodes(timeline, step, np.array([event.node])), 3 * self.run.rounding
        key = self._f(event) if own.priority is None else own.priority
        if cheaper(key + slack, _key(rival)) or cheaper(_key(rival) + slack, key):
            return said.Compared(key, rival.state, _key(rival), rule.recorded)
        if rule.recorded:
            return said.Tied(rival.state, priority=key)
        return said.Tied(rival.state, self._tie_breaker(own, rival, step), rule.ties, rival.h)

    def _pruned(self, event: Happening) -> said.OverBound | Remark:
        timeline, on_f = self.timeline, self.rule.bound_on == "f"
        path = timeline.reader.states(timeline.path_expanded(event.step))
        if self.state in path and not self.rule.loops and not (on_f and domain_of(self.run.kind).few_cycles):
            return Remark.ON_OWN_PATH
        if not len(timeline.bounds):
            return Remark.DISCARDED
        iteration, value = timeline.iteration(event.step), self._f(event) if on_f else float(len(path))
        return said.OverBound(self.rule.bound_on, value, float(timeline.bounds[iteration - 1]), iteration)

    def _fate(self, event: Happening) -> said.Revised | said.Duplicate | said.OverBound | Remark | None:
        if event.event == "pruned":
            return self._pruned(event)
        if event.event == "duplicate" and self.rule.marks_late:
            return Remark.WAS_EXPANDED
        if event.event == "new" or (kept := self._kept_g.get(event.node)) is None:
            return None
        if event.event == "duplicate":
            return said.Duplicate(kept, cheaper(event.g or 0.0, kept), surely_dropped=not self.run.is_imported)
        return said.Revised(kept, reopened=event.event == "reopened")

    def _drop_reason(self, node: int) -> said.BeamFull | Remark:
        if self.rule.marks_late:
            return Remark.SUPERSEDED
        return Remark.NOT_CLIMBED if self.rule.downhill else said.BeamFull(self.run.options.get("width"), self._h(node))

    def tell(self, event: Happening, with_ahead: bool) -> Claim:
        if event.event == "expanded":
            return said.Expanded(event.step, event.node, self._costs(event), self._chosen(event))
        if event.event == "dropped":
            return said.Dropped(event.step, event.node, self._drop_reason(event.node))
        fate, costs = self._fate(event), self._costs(event)
        if event.event in _ONTO_OPEN:
            self._kept_g[event.node] = costs.g
        if event.event == "start":
            return said.Root(event.node, costs)
        before = self.before(event.step, [event.node]) if with_ahead else None
        return said.Generated(event.step, event.node, event.parent, costs, fate, before and self._ahead(*before[1:]))

    def still_open(self, nodes: list[int], took_a_goal: bool) -> said.StillOpen | None:
        run = self.run
        if (before := self.before(run.expanded, nodes)) is None:
            return None
        node, first, count = before
        (own,) = listed_nodes(self.timeline, run.expanded, np.array([node]))
        f_and_cost = (own.f, run.cost) if run.cost is not None and self.rule.by_cost_from_start else None
        return said.StillOpen(node, run.status, took_a_goal, f_and_cost, self._ahead(first, count))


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
    exhaustive = run.expanded and not run.is_imported and not run.discipline.two_sided
    if run.status in ("complete", "unsolvable") and exhaustive:
        return [*told, Remark.UNREACHABLE]
    if (before := _states_before(reader, state)) is not None:
        if near := list(dict.fromkeys(text for _, text in reader.nodes_of(before))):
            told.append(said.OneMoveAway(near))
        else:
            told.append(Remark.NONE_BEFORE if before else Remark.NO_MOVE_LEADS_THERE)
    return [*told, said.Ended(run.status, run.expanded)]


def _in_the_end(story: _Story, nodes: list[int]) -> list[Sentence]:
    run, reader, state = story.run, story.timeline.reader, story.state
    path, took_a_goal = read_path(reader.store, run.id)[0], run.status == Status.SOLVED and not story.rule.two_sided
    told: list[Sentence] = []
    answer = run.recipe.get("answer_node")  # the path that other code returns may end anywhere
    if run.cost is not None and (path[-1:] == [state] if answer is None else answer in nodes):
        on_generation = took_a_goal and len(path) > 1 and run.options.get("goal_test") == "generation"
        told.append(said.IsGoal(run.cost, took_a_goal, on_generation))
    elif story.rule.two_sided and state in path and len(nodes) > 1:
        told.append(Remark.ON_BOTH_SIDES)
    elif still_open := story.still_open(nodes, took_a_goal):
        told.append(still_open)
    return [*told, Remark.ON_SOLUTION] if state in path[:-1] else told


def why(timeline: Timeline, state: Any) -> Why:
    reader, run = timeline.reader, timeline.run
    text, nodes = find_state(reader, state)
    if not nodes:
        claims = _unreached(reader, text)
        return Why(run.id, text, "never reached", list(map(str, claims)), _claims=claims)
    story, events = _Story(timeline, text), happenings(reader, nodes)
    first_events, entry = events[:EVENTS_TOLD], next((event for event in events if event.event in _ONTO_OPEN), None)
    ending = _in_the_end(story, nodes)
    goal = next((claim for claim in ending if isinstance(claim, said.IsGoal)), None)
    wait = None if goal and goal.on_generation else entry
    told = [story.tell(event, with_ahead=event is wait) for event in first_events]
    if run.discipline.two_sided:
        sides = reader.pick("nodes", [event.node for event in first_events], "direction")
        told = [said.OnSide(side, claim) for (side,), claim in zip(sides, told, strict=True)]
    kinds = Counter(event.event for event in events)
    if len(events) > len(told):
        told.append(said.MoreEvents(len(told), kinds))
    claims = [*told, *ending]

    reached = next((kind for kind in ("reopened", "expanded", "dropped") if kind in kinds), "waiting")
    verdict = "goal" if goal else reached if entry else "pruned"
    sentences = list(map(str, claims))
    if text != (asked := text_of(state)) and is_replay_name(asked):
        sentences.append(f"{asked} is the name that a replay gives it; the run has no state of that name.")
    _, ahead, ahead_count = (wait and story.before(wait.step, [wait.node])) or (0, [], 0)
    return Why(run.id, text, verdict, sentences, first_events, len(events), ahead, ahead_count, claims)
