"""Is a heuristic admissible and consistent? A recorded path can refute it; only the whole space can prove it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

import numpy as np

from explorer.analysis.claims import Figure
from explorer.analysis.finding import Finding
from explorer.analysis.graph.digraph import Costs, Digraph, Distances, Marks
from explorer.analysis.graph.state_graph import StateGraph, require_paths
from explorer.analysis.heuristics.quality import (
    Dominance,
    Quality,
    TrueCosts,
    dominance,
    mean_ratio,
    quality,
    true_costs,
)
from explorer.analysis.heuristics.whole_problem import Proof, Rest, proof_of, rest_of
from explorer.analysis.measures import Measure, Measures, at_least, at_most
from explorer.analysis.state_lookup import require_state
from explorer.costs import all_blurs, all_cheaper, all_inexact, may_add_up, too_close
from explorer.problems.instance import HeuristicChoice

PROVED, REFUTED, UNKNOWN = "proved", "refuted", "unknown"
EXAMPLES = 10


class OfHeuristic(StrEnum):
    """What an audit claims. The first three decide its verdicts."""

    OVERESTIMATES = auto()
    INCONSISTENCIES = auto()
    NONZERO_GOALS = auto()
    MEAN_RATIO = auto()
    OWN_MEAN_RATIO = auto()
    """Of the run's own heuristic, when another is audited on the whole space."""
    SAFE_FACTOR = auto()
    DEAD_ENDS = auto()
    LOCAL_MINIMA = auto()
    PLATEAUS = auto()
    HIGHER = auto()
    LOWER = auto()


FAULTS = OfHeuristic.OVERESTIMATES, OfHeuristic.INCONSISTENCIES, OfHeuristic.NONZERO_GOALS


def _verdict(faults: Figure) -> str:
    """To have found no fault is a proof only if that count is exact."""
    return REFUTED if faults.value else PROVED if faults == Figure(0) else UNKNOWN


@dataclass(frozen=True)
class Overestimate:
    state: str
    h: float
    true_cost: float
    """The cost of `path`: h* if `exact`, and otherwise an upper bound on it."""
    exact: bool
    path: list[str]


@dataclass(frozen=True)
class Inconsistency:
    """An edge along which h falls by more than its cost."""

    source: str
    target: str
    cost: float
    h_source: float
    h_target: float


@dataclass(frozen=True)
class Unreachable:
    """The states of an explicit graph that the start cannot reach. They matter only to a search from elsewhere."""

    states: int
    checked: bool
    """h could be had for them."""
    overestimates: int
    counterexamples: list[Overestimate]


@dataclass(frozen=True)
class Audit(Finding):
    """The verdicts and counts are those of the recorded graph. `claims` says what follows for the whole space."""

    run: int
    kind: str
    """Of the run's problem."""
    heuristic: str
    admissible: str
    consistent: str
    zero_at_goals: str
    complete: bool
    states: int
    edges: int
    long_edge: str
    """What the run recorded in place of the problem's edges, and the audit left out: `jump`, `line` or nothing."""
    settled: int
    """States whose h* is known exactly."""
    without_h: int
    """States that have no h, such as those that only a backward search reached."""
    beyond_start: int
    """States with an h that a backward search met, and to which no path from the start was recorded."""
    proof: Proof | None
    """What settles the verdicts that are unknown, if the problem itself does."""
    unreachable: Unreachable | None
    overestimates: int
    inconsistencies: int
    counterexamples: list[Overestimate]
    inconsistent_edges: list[Inconsistency]
    nonzero_goals: list[dict[str, Any]]
    quality: Quality
    dominance: Dominance | None
    """Against the run's own heuristic, when another was audited."""
    true_costs: list[TrueCosts]
    claims: Measures

    @property
    def standing(self) -> list[str]:
        """Admissible, consistent and h(goal) = 0: by the recorded graph, or where that leaves one open, by `proof`."""
        return [_verdict(self.claims.of(kind).figure) for kind in FAULTS]

    def __bool__(self) -> bool:
        """False if h is refuted as inadmissible, where the command exits 1."""
        return self.admissible != REFUTED


def _worst(faulty: Any, larger: Any, smaller: Any, limit: int) -> list[int]:
    indexes = np.flatnonzero(faulty)
    return list(indexes[np.argsort(smaller[indexes] - larger[indexes], kind="stable")[:limit]].tolist())


def _exceeds(h: Costs, cost: Costs) -> Marks:
    return all_cheaper(cost + all_blurs(cost), h)


def _overestimates(
    over: Marks, h: Costs, to_goal: Distances, exact: Marks, texts: Callable[[list[int]], list[str]], limit: int
) -> list[Overestimate]:
    found = []
    for state in _worst(over, h, to_goal.cost, limit):
        path = texts(to_goal.path(state))
        found.append(Overestimate(path[0], float(h[state]), float(to_goal.cost[state]), bool(exact[state]), path))
    return found


def _unreachable(rest: Rest, limit: int) -> Unreachable:
    def texts(states: list[int]) -> list[str]:
        return [rest.names[state] for state in states]

    to_goal = rest.arcs.distances(rest.is_goal, backward=True)
    over = _exceeds(rest.h, to_goal.cost)
    examples = _overestimates(over, rest.h, to_goal, ~all_inexact(to_goal.cost), texts, limit)
    return Unreachable(int(rest.unreached.sum()), not np.isnan(rest.h).all(), int(over.sum()), examples)


def _least_through(arcs: Digraph, h: Costs) -> Costs:
    """For each state, the least cost of a path plus h at its end: the distance to a new state that each joins at h."""
    ends, lowest = np.flatnonzero(np.isfinite(h)), min(0.0, h[np.isfinite(h)].min())
    at = np.searchsorted(arcs.sources, ends, side="right")
    joined = Digraph(
        arcs.size + 1,
        np.insert(arcs.sources, at, ends),
        np.insert(arcs.targets, at, arcs.size),
        np.insert(arcs.costs, at, h[ends] - lowest),
    )
    return joined.distances(joined.marking([arcs.size]), backward=True).cost[:-1] + lowest


def _steep_arcs(graph: StateGraph, h: Costs, through: Costs) -> Marks:
    """Where h falls by more than the cost. Falls that are each too small to count do so if they add up along a path."""
    before, rounding = h[graph.sources], graph.run.rounding
    steep = _exceeds(before, through + 2 * rounding)
    if steep.any() or rounding or not may_add_up(through, before):
        return steep
    return _exceeds(h, _least_through(graph.arcs, h))[graph.sources] & (through < before)


def _fault_claims(counts: Sequence[Figure], proof: Proof | None) -> list[Measure]:
    proved = (True, proof.consistent, True) if proof else (False, False, False)
    return [
        Measure(kind, Figure(0) if is_proved and not count.value else count)
        for kind, count, is_proved in zip(FAULTS, counts, proved, strict=True)
    ]


def _quality_claims(found: Quality, ranking: Dominance | None, graph: StateGraph) -> list[Measure]:
    complete = graph.complete
    counted = {
        OfHeuristic.DEAD_ENDS: found.dead_ends,
        OfHeuristic.LOCAL_MINIMA: found.local_minima,
        OfHeuristic.PLATEAUS: found.plateaus,
    }
    if ranking:
        counted |= {OfHeuristic.HIGHER: ranking.higher, OfHeuristic.LOWER: ranking.lower}
    claims = [Measure(kind, at_least(some.count, complete), tuple(some.examples)) for kind, some in counted.items()]
    if found.mean_ratio is not None:
        claims.append(Measure(OfHeuristic.MEAN_RATIO, Figure(found.mean_ratio)))
    own_ratio = mean_ratio(graph, graph.h)[0] if ranking and complete and not np.isnan(graph.h).any() else None
    if own_ratio is not None:
        claims.append(Measure(OfHeuristic.OWN_MEAN_RATIO, Figure(own_ratio)))
    if found.safe_factor is not None:
        claims.append(Measure(OfHeuristic.SAFE_FACTOR, at_most(found.safe_factor, complete)))
    return claims


def audit(
    graph: StateGraph,
    h: Any = None,
    name: str | None = None,
    limit: int = EXAMPLES,
    states: Sequence[Any] = (),
    choice: HeuristicChoice | None = None,
) -> Audit:
    """Audit the run's own heuristic, or the values `h` of another, by state. `choice` is that heuristic, if at hand."""
    require_paths(graph.run)
    ranking = None if h is None or np.isnan(graph.h).all() else dominance(graph, h, graph.h, graph.run.heuristic)
    h, rounding = graph.h if h is None else h, graph.run.rounding
    true_cost, settled = graph.to_goal.cost, graph.settled
    over = _exceeds(h, true_cost + (rounding and rounding * (1 + graph.to_goal.moves())))
    through = graph.costs + h[graph.targets]
    steep = _steep_arcs(graph, h, through)
    nonzero = graph.is_goal & (abs(h) > rounding)
    refuted = over.any() or nonzero.any()
    rest = rest_of(graph, choice) if graph.complete else None
    proof = None if graph.complete or refuted else proof_of(graph, choice)

    def count(faults: Marks, in_doubt: bool = False) -> Figure:
        return at_least(int(faults.sum()), exact=graph.complete and not in_doubt)

    # A consistent h that is 0 at goals is admissible, so it cannot be proved while that is refuted.
    unexplained = over.any() and not (nonzero.any() or steep.any())
    counts = (
        count(over, too_close(true_cost, h)),
        count(steep, unexplained or too_close(through, h[graph.sources])),
        count(nonzero),
    )
    admissible, consistent, zero_at_goals = map(_verdict, counts)
    merits = quality(graph, h)
    edges = []
    for arc in _worst(steep, h[graph.sources], through, limit):
        ends = [graph.sources[arc], graph.targets[arc]]
        source, target = graph.texts(ends)
        edges.append(Inconsistency(source, target, float(graph.costs[arc]), *h[ends].tolist()))
    goals = _worst(nonzero, abs(h), np.zeros(graph.size), limit)
    return Audit(
        run=graph.run.id,
        kind=graph.run.kind,
        heuristic=name or graph.run.heuristic,
        admissible=admissible,
        consistent=consistent,
        zero_at_goals=zero_at_goals,
        complete=graph.complete,
        states=graph.size,
        edges=len(graph.costs),
        long_edge=graph.long_edge,
        settled=int(settled.sum()),
        without_h=int(np.isnan(h).sum()),
        beyond_start=int((graph.beyond_start & ~np.isnan(h)).sum()),
        proof=proof,
        unreachable=rest and _unreachable(rest, limit),
        overestimates=int(over.sum()),
        inconsistencies=int(steep.sum()),
        counterexamples=_overestimates(over, h, graph.to_goal, settled, graph.texts, limit),
        inconsistent_edges=edges,
        nonzero_goals=[
            {"state": text, "h": float(h[goal])} for goal, text in zip(goals, graph.texts(goals), strict=True)
        ],
        quality=merits,
        dominance=ranking,
        true_costs=[true_costs(graph, h, graph.state_of[require_state(graph.reader, state)[0]]) for state in states],
        claims=Measures(_fault_claims(counts, proof) + _quality_claims(merits, ranking, graph)),
    )
