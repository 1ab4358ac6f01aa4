"""Where two runs first part, and why."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from explorer.analysis.explain import diff_claims as said
from explorer.analysis.explain.lasting_differences import lasting_differences
from explorer.analysis.finding import Finding
from explorer.analysis.state_lookup import state_key, state_keys
from explorer.costs import all_cheaper, priority, same
from explorer.errors import InputError
from explorer.kinds.questions import Entry
from explorer.store.records import read_path
from explorer.store.traces.reader import PAGE_ROWS, TraceReader
from explorer.trace import BACKWARD, DUPLICATE, IMPROVED, OUTCOMES, PRUNED, REOPENED, STOPPED, Status

CAUSES = {
    "tie": "a tie broken differently",
    "successor-order": "successor order",
    "heuristic": "a different h",
    "cost": "a different cost",
    "missed-reopening": "a missed reopening",
    "missed-update": "a cheaper path to a node on Open, ignored",
    "early-goal-test": "an early goal test",
    "algorithm": "a different rule for what to expand",
    "bound": "a different bound",
    "successors": "different successors",
    "start": "a different start",
    "goal": "a different goal",
    "stopped": "one run being stopped",
    "unfinished": "a run that has not ended",
    "path": "the path that was returned",
    "seed": "a different seed",
    "unknown": "a cause that their traces do not show",
}
_MAY_BE_HARMLESS = ("tie", "successor-order", "successors")
"""The last is too where a program does not log the successors that it has no use for."""
_TRUE_OF_ANY_SEARCH = ("start", "stopped", "unfinished", "path")
_BUDGETS = {"record", "max_generated", "max_seconds", "max_memory"}


@dataclass(frozen=True)
class Difference(Finding):
    """True if the runs are identical."""

    runs: tuple[int, int]
    identical: bool
    step: int | None
    """The first step whose rows differ, or the first that matters if `harmless_step` is set."""
    cause: str | None
    """A key of `CAUSES`."""
    state: str | None
    evidence: str | None
    order_step: int | None
    """The first step at which they expand different states. It may be later than `step`, or never."""
    same_problem: bool
    result_changed: bool
    """The status, cost or value is not the same. A run that has not ended has no result to change."""
    path_changed: bool
    harmless_step: int | None = None
    """Where they first differ, if that is only in a tie or in the order or logging of successors."""
    event: int | None = None
    """Of two games, whose replays count events and not steps: the first that has another position or value."""
    _claim: said.Evidence | str | None = field(default=None, repr=False, compare=False)
    """What the evidence was printed from."""

    def __bool__(self) -> bool:
        return self.identical


class _Parting(NamedTuple):
    step: int
    cause: str
    state: str | None
    evidence: said.Evidence | str
    """Text if it is a finding of `check`."""


class _Edge(NamedTuple):
    step: int
    key: int
    state: str
    g: float
    h: float
    outcome: int


class _Side:
    """One run's rows, with each state as a number that means the same in the other run."""

    def __init__(self, reader: TraceReader) -> None:
        self.reader, self.run, self.kind = reader, reader.record, reader.record.search_kind
        self.rule = self.kind.way_of_choosing(self.run.algorithm, self.run.options)
        self.repeats = self.kind.way_with_repeats
        self.path = read_path(reader.store, self.run.id)[0]
        self.keys, (self.h,) = state_keys(reader), reader.columns("nodes", "h")
        if self.kind.two_sided:  # a state is another node on each side
            self.keys = self.keys ^ (reader.columns("nodes", "direction")[0] == BACKWARD)
        self.expanded, self.g, f = reader.columns("expansions", "node", "g", "f")
        self.f = np.where(np.isnan(f), self.g + np.nan_to_num(self.h[self.expanded]), f)
        if self.run.is_game:
            leaves, values = reader.leaves("node", "value")
            self.h[leaves] = values
        kinds = {"step": np.int32, "dst": np.int32, "g": np.float64, "outcome": np.int8}
        self.edges = {name: np.empty(self.run.generated, kind) for name, kind in kinds.items()}
        for number_, page in enumerate(reader.pages("edges", *kinds)):
            for name, column in page.items():
                self.edges[name][number_ * PAGE_ROWS :][: len(column)] = column
        self._logged = self.edges  # with the duplicates, also after `drop_duplicates`

    @property
    def cause_of_stop(self) -> str | None:
        return "unfinished" if self.run.status == Status.RUNNING else "stopped" if self.run.status in STOPPED else None

    @property
    def omits_duplicates(self) -> bool:
        return self.run.is_imported and not (self.edges["outcome"] == DUPLICATE).any()

    def drop_duplicates(self) -> None:
        kept = self.edges["outcome"] != DUPLICATE
        self.edges = {name: column[kept] for name, column in self.edges.items()}

    def state_at(self, step: int) -> str:
        return self.reader.states([self.expanded[step - 1]])[0]

    def expansion(self, step: int) -> said.Expansion:
        index = step - 1
        f = self.f.item(index) if self.kind.goes_by_f else None
        backward = self.reader.pick("expansions", [step], "direction")[0][0] == "backward"
        return said.Expansion(self.state_at(step), self.g.item(index), f, backward)

    def may_be_goal(self, state: str) -> bool:
        nodes = [node for node, _ in self.reader.nodes_of([state])]
        return not nodes or bool(self.reader.pick("nodes", nodes[:1], "is_goal")[0][0])

    def turn(self, state: str, step: int) -> tuple[float, float] | None:
        """Equal for the states that a queue or a stack may take in either order, just before a step."""
        if (edge := self.latest(state, step)) is None:
            return None
        depth = self.reader.pick("expansions", [edge.step], "depth")[0][0] + 1
        entry = Entry(since=edge.step, depth=depth, h=edge.h)
        return self.kind.turn(entry), self.kind.turn_among_equals(entry)

    def edge(self, index: int) -> _Edge | None:
        if index >= len(self.edges["step"]):
            return None
        step, node, g, outcome = (column.item(index) for column in self.edges.values())
        return _Edge(step, self.keys.item(node), self.reader.states([node])[0], g, self.h.item(node), outcome)

    def time(self, index: int) -> int:
        """The expansions made when an edge was; one more than all of them if there is no such edge."""
        steps = self.edges["step"]
        return int(steps[: index + 1].max()) if index < len(steps) else len(self.expanded) + 1

    def family(self, step: int) -> Any:
        return self.edges["dst"][self.edges["step"] == step]

    def offers(self, step: int) -> list[tuple[int, float]]:
        """A step's successors with their g, in an order that is the same for any run."""
        edges, made = self._logged, self._logged["step"] == step
        return sorted(zip(self.keys[edges["dst"][made]].tolist(), edges["g"][made].tolist(), strict=True))

    def children(self, step: int) -> list[str]:
        return self.reader.states(self._logged["dst"][self._logged["step"] == step])

    def latest(self, state: str, step: int) -> _Edge | None:
        """The last edge before a step that put a state on Open."""
        edges, ours = self.edges, self.keys == state_key(self.run.kind, state)
        found = np.flatnonzero(
            ours[edges["dst"]] & (edges["step"] < step) & ~np.isin(edges["outcome"], (DUPLICATE, PRUNED))
        )
        return self.edge(found[-1]) if found.size else None

    def stops_at_generation(self, step: int) -> bool:
        """Did it end during this step, on making a goal or for want of budget?"""
        last = self.reader.states(self.family(step)[-1:])
        early = self.run.options.get("goal_test") == "generation" or (self.run.is_imported and self.path[-1:] == last)
        return len(self.expanded) == step and ((early and bool(self.path)) or self.run.status in STOPPED)

    def lacks_any(self, keys: list[int], step: int) -> bool:
        """Is one of these surely no successor at a step? A search may have ended before it made them all."""
        may_be_below = not self.kind.makes_all_successors and (
            self.run.status in STOPPED or self.state_at(step) in self.path
        )
        if may_be_below or self.stops_at_generation(step):
            return False
        return bool(Counter(keys) - Counter(self.keys[self.family(step)].tolist()))


def _first(differs: Callable[[slice], Any], *lengths: int) -> int | None:
    """The first index at which two sequences differ, or at which only one of them goes on."""
    for start in range(0, min(lengths), PAGE_ROWS):
        if (found := differs(slice(start, min(start + PAGE_ROWS, *lengths)))).any():
            return start + int(found.argmax())
    return None if min(lengths) == max(lengths) else min(lengths)


class _Comparison:
    def __init__(self, a: _Side, b: _Side) -> None:
        self.a, self.b, self.runs = a, b, (a.run.id, b.run.id)
        if a.omits_duplicates or b.omits_duplicates:
            a.drop_duplicates()
            b.drop_duplicates()
        self.foreign = a.run.is_imported or b.run.is_imported
        self.same_rule = a.rule == b.rule or self.foreign
        self.same_problem = a.run.problem_key == b.run.problem_key
        alike = a.run.is_game or a.run.algorithm == b.run.algorithm
        self.other_depth = alike and a.run.options.get("depth") != b.run.options.get("depth")
        self.h_matters = self.same_rule and a.kind.uses_h and b.kind.uses_h and not self.other_depth
        self.rounding = min(filter(None, (a.run.rounding, b.run.rounding)), default=0.0)
        self.order_index = _first(
            lambda s: a.keys[a.expanded[s]] != b.keys[b.expanded[s]], len(a.expanded), len(b.expanded)
        )

    def unequal(self, x: Any, y: Any) -> Any:
        x, y = np.asarray(x), np.asarray(y)
        return all_cheaper(x + self.rounding, y) | all_cheaper(y + self.rounding, x)

    def _may_share_goals(self) -> bool:
        pairs = (self.a, self.b), (self.b, self.a)
        return self.same_problem or (
            not self.foreign and all(other.may_be_goal(one.path[-1]) for one, other in pairs if one.path)
        )

    def _goal_cause(self, ended: _Side, other: _Side, step: int, mid_step: bool) -> str:
        """Why one run takes its goal where the other goes on."""
        goal, kind = ended.path[-1], other.kind
        if not kind.seeks_a_goal:
            return "algorithm"
        if not (self.foreign or other.may_be_goal(goal)):
            return "goal"
        if mid_step or ended.run.options.get("goal_test") == "generation":
            return "early-goal-test"
        if other.state_at(step) == goal and not other.expansion(step).backward:
            return "algorithm" if self.same_problem or not self.foreign else "goal"
        if not self.same_rule:
            return "algorithm"
        if kind.bound_on and not self.foreign:
            return "bound"
        if kind.goes_by_arrival:
            is_tie = other.turn(goal, step) == other.turn(other.state_at(step), step)
        else:
            edge = ended.latest(goal, step)
            f = edge and priority(*kind.f_weights, edge.g, np.nan_to_num(edge.h))
            is_tie = bool(kind.sorted_by) or (edge is not None and not self.unequal(f, other.f[step - 1]))
        return "tie" if is_tie else "early-goal-test" if self.foreign else "algorithm"

    def _ending(self, ended: _Side, other: _Side, step: int, mid_step: bool) -> _Parting:
        goal, next_state = None, None if mid_step else other.state_at(step)
        if ended.cause_of_stop or not ended.path or ended.run.is_game or ended.kind.two_sided:
            cause = ended.cause_of_stop or ("bound" if self.other_depth else "algorithm")
        else:
            goal, cause = ended.path[-1], self._goal_cause(ended, other, step, mid_step)
        runs = ended.run.id, other.run.id
        evidence = said.OneEnds(runs, ended.run.status, goal, cause == "early-goal-test", next_state)
        return _Parting(step, cause, goal, evidence)

    def _is_tie(self, step: int) -> bool:
        a, b = self.a, self.b
        if a.kind.goes_by_arrival and b.kind.goes_by_arrival:
            return a.turn(a.state_at(step), step) == a.turn(b.state_at(step), step)
        return not self.unequal(a.f[step - 1], b.f[step - 1])

    def _choice(self, index: int) -> _Parting:
        a, b, step = self.a, self.b, index + 1
        if index == min(len(a.expanded), len(b.expanded)):
            return self._ending(*((a, b) if index == len(a.expanded) else (b, a)), step, mid_step=False)
        cause, better = "algorithm", a if a.f[index] < b.f[index] else b
        if a.run.is_game:
            cause = "bound" if self.other_depth else "algorithm"
        elif a.kind.sorted_by and not self.foreign and not self._may_share_goals():
            cause = "goal"  # an anytime search goes on after it takes one
        elif self.same_rule and a.kind.bound_on and b.kind.bound_on:
            cause = "bound" if a.repeats == b.repeats else "algorithm"
        elif self.same_rule and self._is_tie(step):
            cause = "tie"
        elif self.foreign and (edge := better.latest(better.state_at(step), step)) and edge.outcome == REOPENED:
            cause = "missed-reopening"
        return _Parting(
            step, cause, a.state_at(step), said.Expansions(self.runs, (a.expansion(step), b.expansion(step)))
        )

    def _fate_cause(self, x: _Edge, y: _Edge) -> str:
        a, b, outcomes = self.a, self.b, {x.outcome, y.outcome}
        if a.repeats != b.repeats or a.run.is_game:
            return "algorithm"
        if PRUNED in outcomes:
            return "bound" if self.foreign or (a.kind.bound_on and b.kind.bound_on) else "algorithm"
        returns_to_a_beam = any(e.outcome == REOPENED and s.kind.takes_whole_levels for s, e in ((a, x), (b, y)))
        if DUPLICATE not in outcomes or not outcomes & {IMPROVED, REOPENED} or returns_to_a_beam:
            return "algorithm"
        if self.rounding and (known := a.latest(x.state, x.step)) and not self.unequal(known.g, x.g):
            return "tie"  # cheaper only by a rounding error
        return "missed-reopening" if REOPENED in outcomes else "missed-update"

    def _same_child(self, x: _Edge, y: _Edge, step: int) -> _Parting:
        lead = self.runs, self.a.state_at(x.step), x.state
        if self.unequal(x.g, y.g):
            cause = "successor-order" if self.a.offers(x.step) == self.b.offers(x.step) else "cost"  # parallel moves
            return _Parting(step, cause, x.state, said.ChildFigure(*lead, "g", (x.g, y.g)))
        if self.h_matters and self.unequal(x.h, y.h):
            return _Parting(step, "heuristic", x.state, said.ChildFigure(*lead, "h", (x.h, y.h)))
        evidence = said.ChildFate(*lead, x.g, (OUTCOMES[x.outcome], OUTCOMES[y.outcome]))
        return _Parting(step, self._fate_cause(x, y), x.state, evidence)

    def _family_cause(self, ours: list[int], theirs: list[int], siblings: bool) -> str:
        """A search may not make all of a node's children, so order alone can change which it makes."""
        a, b = self.a, self.b
        if a.run.options.get("symmetry") != b.run.options.get("symmetry"):
            return "successors"
        lazy = not (a.kind.makes_all_successors and b.kind.makes_all_successors)
        same_moves = self.same_problem and (lazy or not self.foreign)
        makes_the_same = not lazy or (self.same_rule and a.repeats == b.repeats)
        if ours != theirs and (sorted(ours) == sorted(theirs) or (same_moves and siblings and makes_the_same)):
            return "successor-order"
        return "bound" if self.other_depth else "algorithm" if same_moves or ours == theirs else "successors"

    def _children(self, index: int, step: int) -> _Parting:
        a, b = self.a, self.b
        x, y = a.edge(index), b.edge(index)
        if x and y and x[:2] == y[:2]:
            return self._same_child(x, y, step)
        for ended, other, edge in ((a, b, x), (b, a, y)):
            if edge is None and ended.stops_at_generation(step):
                return self._ending(ended, other, step, mid_step=True)
            if (
                edge is None
                and not ended.kind.makes_all_successors
                and self.order_index in (None, last := len(ended.expanded))
            ):
                if ended.cause_of_stop:  # perhaps on its way back up, so in an earlier step's family
                    return self._ending(ended, other, last, mid_step=True)
                if ended.path and not ended.run.is_game and self.order_index == last:
                    return self._choice(last)
        at = max(edge.step for edge in (x, y) if edge and edge.step <= step)
        deeper = max(edge.step for edge in (x, y) if edge)
        both_expand = self.order_index is None or deeper <= self.order_index
        if not self.same_problem and both_expand and a.offers(at) == b.offers(at) and deeper > step:
            step = at = deeper  # one is on its way back up, from a node to which only the other gives a child
        ours, theirs, parent = a.keys[a.family(at)].tolist(), b.keys[b.family(at)].tolist(), a.state_at(at)
        for side, other, edge, others in ((a, b, x, theirs), (b, a, y, ours)):
            revises = edge and edge.step == at and edge.outcome in (IMPROVED, REOPENED) and not a.run.is_game
            if edge and revises and edge.key not in others and other.run.is_imported:  # which may not log what it drops
                cause = "missed-reopening" if edge.outcome == REOPENED else "missed-update"
                evidence = said.OnlyOneRevises((side.run.id, other.run.id), parent, edge.state, edge.g)
                return _Parting(step, cause, edge.state, evidence)
        cause = self._family_cause(ours, theirs, siblings=bool(x and y and x.step == y.step))
        two_problems = not (self.same_problem or self.foreign or a.run.is_game)
        if cause == "successors" and two_problems and not (a.lacks_any(theirs, at) or b.lacks_any(ours, at)):
            cause = "unknown"  # it may be the order alone
        if ours == theirs:
            return _Parting(
                step, cause, parent, said.NextChildren(self.runs, tuple(e.state if e else None for e in (x, y)))
            )
        if cause == "successors" and a.offers(at) == b.offers(at):  # the order of parallel moves made one a duplicate
            cause = "successor-order"
        return _Parting(step, cause, parent, said.Families(self.runs, parent, (a.children(at), b.children(at))))

    def _first_other_node(self) -> int | None:
        """Two tree searches of ours number their paths alike until they part, and may take two paths to one state."""
        a, b = self.a, self.b
        if self.foreign or not all(side.kind.nodes_are_paths and side.kind.makes_all_successors for side in (a, b)):
            return self.order_index
        return _first(lambda some: a.expanded[some] != b.expanded[some], len(a.expanded), len(b.expanded))

    def _edges_differ(self, some: slice) -> Any:
        a, b = self.a, self.b
        x, y = ({name: column[some] for name, column in side.edges.items()} for side in (a, b))
        differs = (x["step"] != y["step"]) | (x["outcome"] != y["outcome"]) | (a.keys[x["dst"]] != b.keys[y["dst"]])
        return differs | self.unequal(x["g"], y["g"]) | (self.h_matters & self.unequal(a.h[x["dst"]], b.h[y["dst"]]))

    def parting(self) -> _Parting | None:
        a, b = self.a, self.b
        for empty, other in ((a, b), (b, a)):
            if not len(empty.keys) and (len(other.keys) or empty.run.status == Status.RUNNING):
                evidence = said.OneIsEmpty((empty.run.id, other.run.id), empty.run.status)
                return _Parting(0, empty.cause_of_stop or "stopped", None, evidence)
        if not len(a.keys):
            return None
        start, other_start = a.reader.states([0])[0], b.reader.states([0])[0]
        if a.keys[0] != b.keys[0]:
            return _Parting(1, "start", start, said.Starts(self.runs, (start, other_start)))
        if a.kind.two_sided and b.kind.two_sided:
            ours, theirs = (sorted(side.reader.states(side.reader.roots()[1:])) for side in (a, b))
            if ours != theirs:
                return _Parting(1, "goal", None, said.BackwardStarts(self.runs, (ours, theirs)))
        if self.h_matters and self.unequal(a.h[0], b.h[0]):
            return _Parting(1, "heuristic", start, said.StartH(self.runs, start, (a.h.item(0), b.h.item(0))))

        index, before = _first(self._edges_differ, len(a.edges["step"]), len(b.edges["step"])), self._first_other_node()
        step = None if index is None else min(a.time(index), b.time(index))
        wrong = _first(lambda some: self.unequal(a.g[some], b.g[some]), len(a.expanded) if before is None else before)
        if wrong is not None and (step is None or wrong < step):
            if not self.foreign:  # our g is its path's cost, so they took two paths
                return self._choice(wrong)
            state = a.state_at(wrong + 1)
            return _Parting(
                wrong + 1, "cost", state, said.ExpandedG(self.runs, state, (a.g.item(wrong), b.g.item(wrong)))
            )
        if index is not None and step is not None and (before is None or step <= before):
            return self._children(index, step)
        return None if before is None else self._choice(before)

    def at_the_end(self, changed: bool) -> _Parting | None:
        """Of two runs that take the same steps."""
        a, b, step = self.a, self.b, len(self.a.expanded) + 1
        stops = a.cause_of_stop, b.cause_of_stop
        if "unfinished" in stops:
            return _Parting(step, "unfinished", None, said.SameSteps(self.runs, None, so_far=True))
        if not changed and a.path == b.path:
            return None
        if not changed and self.foreign:
            return _Parting(step, "path", None, said.SameSteps(self.runs, (a.path, b.path)))
        cause = "stopped" if any(stops) else "algorithm" if self._may_share_goals() else "goal"
        from_open = all(
            s.path and s.kind.makes_all_successors and s.run.options.get("goal_test") != "generation" for s in (a, b)
        )
        if cause == "algorithm" and self.same_rule and from_open and not self.foreign:
            cause = "tie"  # between two paths to a goal
        return _Parting(step, cause, None, said.SameSteps(self.runs, None))

    def cause_from_what_was_asked(self, found: str) -> str:
        """Where the rule of a search is not known, its rows say where two runs part, but not why."""
        a, b = self.a.run, self.b.run
        if found in _TRUE_OF_ANY_SEARCH or None not in (self.a.rule, self.b.rule):
            return found
        if a.algorithm != b.algorithm:
            return "algorithm"
        options = {name for name in a.options | b.options if a.options.get(name) != b.options.get(name)}
        estimates = {(run.heuristic, run.heuristic_input, run.heuristic_source) for run in (a, b)}
        by_seed = options - _BUDGETS == {"seed"} and self.same_problem and len(estimates) == 1
        return "seed" if by_seed else "unknown"

    def lasting(self, first: _Parting) -> _Parting | None:
        """Other code has its own order of successors and ties, so a parting by those is not the end of the matter."""
        both_are_plain = all(
            side.kind.grows_from_the_start and (side.kind.key_name or side.kind.goes_by_arrival)
            for side in (self.a, self.b)
        )
        if not (self.foreign and both_are_plain and first.cause in _MAY_BE_HARMLESS):
            return None
        found = min(
            lasting_differences(self.a.reader, self.b.reader, self.h_matters), key=attrgetter("step"), default=None
        )
        if found is None or (found.step, found.kind) == (first.step, first.cause):
            return None
        return _Parting(found.step, found.kind, found.state, found.evidence)


def _status(side: _Side) -> str:
    """Other code proves nothing by ending without a goal, but its answer is the same as `unsolvable`."""
    return Status.UNSOLVABLE if side.run.is_imported and side.run.status == Status.STUCK else side.run.status


def _first_other_event(a: _Side, b: _Side) -> int | None:
    def events(side: _Side) -> Any:
        nodes, kinds, values = side.reader.columns("backups", "node", "kind", "value")
        return np.rec.fromarrays([side.keys[nodes], kinds, values])

    ours, theirs = events(a), events(b)
    index = _first(lambda some: ours[some] != theirs[some], len(ours), len(theirs))
    return None if index is None else index + 1


def diff(first: TraceReader, second: TraceReader) -> Difference:
    if first.record.is_game != second.record.is_game:
        raise InputError("one of these runs searched a game and the other did not, so they have no steps in common")
    a, b = _Side(first), _Side(second)
    comparison = _Comparison(a, b)
    parting = comparison.parting()
    answers = [run.value if run.is_game else run.cost for run in (a.run, b.run)]
    equal = answers[0] == answers[1] or (None not in answers and (same(*answers) or not comparison.unequal(*answers)))  # type: ignore[arg-type]
    have_ended = Status.RUNNING not in (a.run.status, b.run.status)
    changed = have_ended and ((a.run.status != b.run.status and _status(a) != _status(b)) or not equal)
    harmless_step = None
    if parting and (lasting := comparison.lasting(parting)):
        harmless_step, parting = parting.step, lasting
    parting = parting or comparison.at_the_end(changed)
    step, cause, state, claim = parting or (None, None, None, None)
    evidence = None if claim is None else str(claim)
    return Difference(
        runs=(a.run.id, b.run.id),
        identical=parting is None,
        step=step,
        cause=cause and comparison.cause_from_what_was_asked(cause),
        state=state,
        evidence=evidence and evidence[0].upper() + evidence[1:],
        order_step=None if comparison.order_index is None else comparison.order_index + 1,
        same_problem=comparison.same_problem,
        result_changed=changed,
        path_changed=have_ended and a.path != b.path,
        harmless_step=harmless_step,
        event=_first_other_event(a, b) if a.run.is_game else None,
        _claim=claim,
    )
