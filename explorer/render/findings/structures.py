"""Lays out the structure of a space, and a heuristic's weak spots."""

from collections.abc import Sequence
from decimal import ROUND_DOWN, Context
from itertools import pairwise
from math import inf

from explorer.analysis.graph.structure import OfSpace, Structure
from explorer.analysis.heuristics.regions import UNDERESTIMATE
from explorer.analysis.heuristics.savings import OfEffort
from explorer.analysis.heuristics.weak_spots import Spot, WeakSpots
from explorer.analysis.measures import Measure
from explorer.analysis.phrasing import chained, counted, number
from explorer.problems.domains import domain_of
from explorer.render.document import Document, Table
from explorer.render.findings.audits import (
    advice,
    beyond_start,
    bounded,
    holdings,
    how_many,
    path_text,
    paths_note,
    such_as,
)

SHORT_WAY = 6  # states


def _count(count: float) -> str:
    return f"{count:,}" if count < 10**15 else f"{Context(4, ROUND_DOWN).create_decimal(count):e}"


def _share(part: Measure, whole: int, noun: str) -> str:
    return f"{how_many(part)} of {counted(whole, noun)}" + (f" ({part.value / whole:.0%})" if whole else "")


def _by_changes(states: Sequence[str], kind: str) -> list[str]:
    """Where states are too long to compare by eye, each but the first is told by how it differs from the one before."""
    changes = (domain_of(kind).change(*pair) or pair[1] for pair in pairwise(states))
    return [*states[:1], *changes]


def _component_rows(found: Structure, kind: str) -> list[list[str]]:
    claims = found.claims
    if (components := claims.find(OfSpace.COMPONENTS)) is None:
        return []
    where = "" if components.exact else " among these states"
    largest = how_many(claims.of(OfSpace.LARGEST_COMPONENT), "state")
    traps = [f"{trap.state} ({counted(trap.size, 'state')})" for trap in found.largest_traps]
    no_cycle = "none" if claims.of(OfSpace.HAS_CYCLE).exact else "none recorded"
    return [
        ["strongly connected components", f"{how_many(components)}{where}; the largest has {largest}"],
        ["cycles", f"yes, such as {chained(_by_changes(found.cycle, kind))}" if found.cycle else no_cycle],
        ["traps", such_as(claims.of(OfSpace.TRAPS), traps)],
    ]


def _bottlenecks(claims: list[Measure], kind: str) -> str:
    if not claims:
        return "unknown"
    if claims[0].exact:
        return chained(_by_changes(claims[0].states, kind)) or "none"
    possible, proved = (_by_changes(claim.states, kind) for claim in claims)
    return f"at most {chained(possible)}; proved: {chained(proved, joint=', ') or 'none'}"


def _solution_rows(found: Structure, kind: str) -> list[list[str]]:
    claims, cost = found.claims, found.claims.of(OfSpace.OPTIMAL_COST)
    if cost.value == inf:
        return [["solutions", "none" if cost.exact else "none recorded"]]
    rows = [["optimal cost", ("" if cost.exact else "not proved; the best recorded is ") + number(cost.value, 10)]]
    if solutions := claims.find(OfSpace.SOLUTIONS_OF_THAT_COST):
        rows.append(["optimal solutions" if cost.exact else "solutions of that cost", solutions.words(_count)])
    return [
        *rows,
        ["on every optimal solution", _bottlenecks(claims.every(OfSpace.ON_EVERY_OPTIMAL_SOLUTION), kind)],
        ["on every solution of any cost", _bottlenecks(claims.every(OfSpace.ON_EVERY_SOLUTION), kind)],
    ]


def describe_structure(found: Structure, kind: str, remedy: str = "") -> Document:
    scope = f"Structure of {holdings(found.run, found.complete, found.states, found.edges)}."
    scope += beyond_start(found.beyond_start)
    if not found.complete:
        scope += " Some figures are only bounds" + advice(remedy)
    known_again = _share(found.claims.of(OfSpace.TRANSPOSITIONS), found.generated, "generated edge")
    rows = [
        *_component_rows(found, kind),
        ["dead ends", such_as(found.claims.of(OfSpace.DEAD_ENDS))],
        *_solution_rows(found, kind),
        ["transpositions", f"{known_again} led to a known state"],
        ["expanded again", _share(found.claims.of(OfSpace.EXPANDED_AGAIN), found.expanded, "expansion")],
    ]
    return [scope, Table([], rows), *found.left_out]


def _savings(found: WeakSpots) -> str:
    claims = found.claims
    if work := claims.find(OfEffort.MADE):
        lead = f"Run {found.searched_by} made {how_many(work, 'expansion')}."
    else:
        work = claims.of(OfEffort.UNAVOIDABLE)
        lead = f"A* with {found.heuristic} needs {how_many(work, 'expansion')}."
    if best := claims.find(OfEffort.BEST_RECORDED):
        return (
            f"{lead} The best recorded solution has {how_many(best, 'move')}. "
            "It is not proved optimal, so what a perfect h would save is unknown."
        )
    if (perfect := claims.find(OfEffort.PERFECT)) is None:
        return f"{lead} No solution was recorded, so what a perfect h would save is unknown."
    saved = claims.of(OfEffort.SAVED)
    if not perfect.value and work.value:
        return f"{lead} There is no solution, as a perfect h would show before the first expansion."
    need = f"{lead} With a perfect h, A* would need {how_many(perfect)}"
    if not (saved.value or saved.exact):
        return f"{need}."
    share = f" ({saved.value / work.value:.1%})" if work.value else ""
    return f"{need}, and save {how_many(saved)}{share}."


def kind_of(spot: Spot) -> str:
    return f"possible {spot.kind}" if spot.kind == UNDERESTIMATE and not spot.too_low else spot.kind


def _way_out(spot: Spot, full_paths: bool, kind: str) -> str:
    if not spot.way_out:
        return "none" if spot.exact else "none recorded"
    way = _by_changes(spot.way_out, kind)
    return f"{path_text(way, full_paths, SHORT_WAY)} (cost {number(spot.way_out_cost)})"


def describe_weak_spots(found: WeakSpots, full_paths: bool, remedy: str | None = None, kind: str = "trace") -> Document:
    """With no `remedy` it names no option at all, for a page that has controls of its own."""
    advise = remedy is not None
    scope = f"Weak spots of {found.heuristic}, by the true costs of run {found.run}, which holds "
    if found.complete:
        scope += "the whole reachable space."
    else:
        scope += "part of the space. The regions are those of that part, with the expansions off its best solution. "
        scope += "Where a cost is only an upper bound, h may be better than it looks"
        scope += advice(remedy or "")
    if found.without_h:
        scope += f" No h was recorded for {counted(found.without_h, 'state')}, and no region holds those."
    document: Document = [scope, _savings(found), *found.left_out]
    rows = [
        [
            str(rank),
            kind_of(spot),
            spot.state,
            number(spot.h),
            bounded(spot.true_cost, spot.exact, 6),
            f"{spot.size:,}",
            f"{spot.expansions:,}",
            _way_out(spot, full_paths, kind),
        ]
        for rank, spot in enumerate(found.spots, 1)
    ]
    if rows:
        document.append(Table(["#", "kind", "at", "h", "true cost", "states", "expansions", "way out"], rows))
    if found.regions == 0:
        document.append("No expansion was wasted where h is known to be too low.")
    elif found.regions:
        listed = advice("`--limit` lists more of them", advise and len(rows) < found.regions)
        regions, expansions = counted(found.regions, "region"), counted(found.in_regions or 0, "expansion")
        total = f"{regions} cost {expansions}" if found.optimal else f"that is {expansions} in {regions}"
        document.append(f"In all, {total}{listed}")
    return document + (paths_note([spot.way_out for spot in found.spots], full_paths, SHORT_WAY) if advise else [])
