"""A user's own failing problem, as a case."""

from dataclasses import replace
from typing import Any

from explorer.analysis.hunt import ARGUMENTS
from explorer.errors import InputError
from explorer.formats.loader import load, load_heuristic
from explorer.problems.graphs.graph import Graph
from explorer.problems.grids.grid import Grid
from explorer.testing.cases.case import Case
from explorer.testing.cases.graphs import GraphCase
from explorer.testing.cases.grids import GridCase
from explorer.testing.options import Rules


def own_case(given: Any, kind: str, options: dict[str, Any], heuristic: Any, settings: dict[str, Any]) -> Case:
    """From the solver's arguments in order, or from anything that `load` takes or returns."""
    rules = Rules.among(options)
    if isinstance(given, tuple | list):
        if len(given) != len(ARGUMENTS[kind]) or settings or heuristic is not None:
            raise InputError(f"a {kind} case is ({', '.join(ARGUMENTS[kind])}), and takes no settings of a file")
        return (GridCase if kind == "grid" else GraphCase).given(*given, rules=rules)  # type: ignore[misc]
    if not isinstance(given, Grid | Graph):
        settings = settings | {name: options[name] for name in ("moves", "corners", "undirected")}
    problem = load(given, **settings)
    if problem.kind != kind:
        raise InputError(f"this hunt is on a {kind}, and {problem.name} is not; see --kind")
    if not problem.has_goal:
        raise InputError(f"{problem.name} names no goal: give --goal")
    assert isinstance(problem, Grid | Graph)
    if len(problem.goals) > 1:
        raise InputError(f"a solver takes one goal, and {problem.name} has {len(problem.goals):,}; give --goal")
    if isinstance(problem, Graph):
        return GraphCase.of(problem, load_heuristic(heuristic), rules)
    if heuristic is not None:
        raise InputError("--heuristic is for a graph; a grid solver brings its own")
    moves, corners = options["moves"] or problem.moves, options["corners"] or problem.corners
    return GridCase.of(problem, replace(rules, moves=moves, corners=corners))
