"""The claims with which a report opens."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto

from explorer.analysis.claims import Figure
from explorer.analysis.measures import Measure, Measures, at_least
from explorer.analysis.study.pairs import HeadToHead
from explorer.analysis.study.standings import Cell, Standings
from explorer.costs import cheaper


class OfRuns(StrEnum):
    PENDING = auto()
    """Runs that are queued or still searching."""
    UNSOLVABLE = auto()
    """Instances that have no solution."""
    SOLVED_BY_ALL = auto()
    ENDED = auto()
    """Of one configuration, as are the next three."""
    ANSWERED = auto()
    MEAN_GENERATED = auto()
    """Over the instances solved by all."""
    EXCESS = auto()
    """The most by which a solution costs more than the optimum, as a part of that."""
    FEWER_NODES = auto()
    """The instances, of those that two configurations solved, on which the first generated fewer."""


def _excess(cell: Cell) -> float:
    cost, best = cell.run.cost, cell.best_cost
    if cost is None or best is None or not cheaper(best, cost):
        return 0.0
    return (cost - best) / best if best else float("inf")


def _of_configurations(table: Standings) -> Iterator[Measure]:
    optima_are_known = table.optima_are_known
    for summary in table.summaries:
        about, cells = (summary.name,), [row[summary.name] for row in table.rows if summary.name in row]
        yield Measure(OfRuns.ENDED, Figure(sum(not cell.pending for cell in cells)), about=about)
        yield Measure(OfRuns.ANSWERED, Figure(sum(cell.answered for cell in cells)), about=about)
        if table.common:
            yield Measure(OfRuns.MEAN_GENERATED, Figure(summary.mean("generated")), about=about)
        if summary.worst_ratio is not None:
            yield Measure(OfRuns.EXCESS, at_least(max(map(_excess, cells)), optima_are_known), about=about)


def conclusions(table: Standings, pairs: Sequence[HeadToHead]) -> Measures:
    proved = [any(cell.answered and not cell.solved for cell in row.values()) for row in table.rows]
    claims = Measures(_of_configurations(table))
    claims += [
        Measure(OfRuns.PENDING, Figure(sum(cell.pending for cell in table.cells))),
        Measure(OfRuns.UNSOLVABLE, at_least(sum(proved))),
        Measure(OfRuns.SOLVED_BY_ALL, Figure(len(table.common))),
    ]
    for pair in pairs:
        for count, about in zip(pair.less_effort, [(pair.first, pair.second), (pair.second, pair.first)], strict=True):
            claims.append(Measure(OfRuns.FEWER_NODES, Figure(count), about=about))
    return claims
