"""What a teacher may require of a question. Each requirement measures how far a problem is from it: 0 if it is met."""

from collections.abc import Callable
from itertools import combinations, zip_longest
from typing import NamedTuple, cast

from explorer.generating.sketches import Sketch
from explorer.generating.sketches.graph import GraphSketch
from explorer.search.algorithms import find_algorithm
from explorer.teaching.exercises.model import Question
from explorer.teaching.exercises.searches import Searches


def improvers(question: Question) -> list[str]:
    return [name for name in question.algorithms if name in question.traits.improvers]


def sorters(question: Question) -> list[str]:
    """Its algorithms that sort Open by a figure, and so can meet a tie."""
    return [name for name in question.algorithms if "ties" in find_algorithm(name).options]


def _nearly(gap: float) -> float:
    """Between 1 and 2 for a figure that must still grow by more than `gap`, which shows a repair the way."""
    return 0 if gap < 0 else 2 - 1 / (1 + gap)


def _orders_differ(_: Sketch, searches: Searches) -> float:
    orders = [searches[name].order for name in searches.question.algorithms]
    return sum(one == other for one, other in combinations(orders, 2))


def _greedy_not_optimal(_: Sketch, searches: Searches) -> float:
    return not searches["greedy"].cost > searches.least_cost > 0


def _no_ties(_: Sketch, searches: Searches) -> float:
    """At the first tie, a search that takes the oldest node parts from one that takes the newest."""
    shortfall = 0.0
    for name in sorters(searches.question):
        oldest, newest = (searches.with_ties(name, ties) for ties in ("fifo", "lifo"))
        if (oldest.expanded, oldest.path) != (newest.expanded, newest.path):
            shortfall += _nearly(sum(one != other for one, other in zip_longest(oldest.expanded, newest.expanded)))
    return shortfall


def _improved_path(_: Sketch, searches: Searches) -> float:
    return sum((False, True) not in searches[name].cheaper_paths() for name in improvers(searches.question))


def _inconsistent(sketch: Sketch, _: Searches) -> float:
    graph = cast(GraphSketch, sketch)
    return _nearly(min(cost + graph.h[head] - graph.h[tail] for tail, head, cost in graph.arcs))


def _reopening(sketch: Sketch, searches: Searches) -> float:
    if shortfall := _inconsistent(sketch, searches):
        return 3 + shortfall
    astar = searches["astar"]
    if len(set(astar.order)) < len(astar.order):
        return 0
    return 1 if any(astar.cheaper_paths()) else 3


def _inadmissible(sketch: Sketch, searches: Searches) -> float:
    graph = cast(GraphSketch, sketch)
    if all(graph.h[name] <= cost for name, cost in graph.true_costs.items()):
        return 2
    return "astar" in searches.question.algorithms and searches["astar"].cost <= searches.least_cost


class Requirement(NamedTuple):
    meaning: str
    shortfall: Callable[[Sketch, Searches], float]


REQUIREMENTS = {
    "inconsistent": Requirement("h is admissible, but falls by more than the cost of some edge", _inconsistent),
    "reopening": Requirement("astar expands a state twice", _reopening),
    "inadmissible": Requirement("h is above the true cost somewhere, and misleads astar", _inadmissible),
    "improved-path": Requirement("a cheaper path is found to a state on Open", _improved_path),
    "greedy-not-optimal": Requirement("greedy finds a path that is not the cheapest", _greedy_not_optimal),
    "orders-differ": Requirement("no two of the algorithms have the same key", _orders_differ),
    "no-ties": Requirement("no algorithm that sorts Open has to choose between equals", _no_ties),
    "alpha-cutoff": Requirement(
        "a MIN node leaves a child unread", lambda _, done: not any(cut.is_alpha for cut in done["alphabeta"].cuts)
    ),
    "beta-cutoff": Requirement(
        "a MAX node leaves a child unread", lambda _, done: all(cut.is_alpha for cut in done["alphabeta"].cuts)
    ),
    "deep-cutoff": Requirement(
        "a cutoff needs a bound from three or more levels above",
        lambda _, done: not any(cut.is_deep for cut in done["alphabeta"].cuts),
    ),
}
"""Those that take the fewest searches come first."""
