"""The kinds of question: what each may ask, the keys that give its size, and how a problem of that size is drawn."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from explorer.errors import InputError, shorten, unknown
from explorer.formats.text.toml_tables import take
from explorer.generating.sketches import Sketch
from explorer.generating.sketches.graph import MOST_NODES, GraphSketch
from explorer.generating.sketches.grid import GridSketch
from explorer.generating.sketches.tiles import TilesSketch
from explorer.generating.sketches.tree import MOST_LEAVES, TreeSketch
from explorer.problems.tiles.puzzle import Tiles, board_text

BLIND_BY_COST = ("ucs", "dp", "branch-bound")
_INFORMED = ("astar", "wastar", "idastar", "greedy", "beam", "hill-climbing")
_OF_ANY_PATH = ("greedy-not-optimal", "orders-differ", "no-ties")
_LEAST_NODES, _DEAREST_EDGE, _DEAREST_CELL = 4, 20, 9
_SIDES, _BRANCHES = (3, 10), (2, 6)
_BOARDS = ("2x3", "3x2", "2x4", "4x2", "3x3")


def take_whole(table: dict[str, Any], key: str, least: int, most: int) -> int:
    if not least <= (value := take(table, key, int)) <= most:
        raise InputError(f"{key} must be from {least} to {most:,}, but is {shorten(value)}")
    return int(value)


def take_range(table: dict[str, Any], key: str, most: int) -> tuple[int, int]:
    pair = take(table, key, list)
    if not (len(pair) == 2 and all(type(end) is int for end in pair) and 1 <= pair[0] <= pair[1] <= most):
        raise InputError(f"{key} must be [least, most], in whole numbers from 1 to {most}, but is {shorten(pair)}")
    return pair[0], pair[1]


def _graph(keys: dict[str, Any]) -> dict[str, Any]:
    nodes, costs = take_whole(keys, "nodes", _LEAST_NODES, MOST_NODES), take_range(keys, "costs", _DEAREST_EDGE)
    return {"nodes": nodes, "directed": take(keys, "directed", bool), "costs": list(costs)}


def _grid(keys: dict[str, Any]) -> dict[str, Any]:
    if (costs := take_range(keys, "costs", _DEAREST_CELL))[0] != 1:
        raise InputError("costs in a grid begin at 1, which is what open ground costs")
    return {side: take_whole(keys, side, *_SIDES) for side in ("width", "height")} | {"costs": list(costs)}


def _tiles(keys: dict[str, Any]) -> dict[str, Any]:
    if (size := take(keys, "size", str)) not in _BOARDS:
        raise unknown("size", size, _BOARDS)
    if (goal := take(keys, "goal", str)) is None:
        return {"size": size, "goal": None}
    try:
        return {"size": size, "goal": board_text(Tiles(goal, goal, size=size).goal)}
    except InputError:
        raise InputError(
            f'goal must be a board of size = "{size}", with 0 for the blank, but is "{shorten(goal)}"'
        ) from None


def _tree(keys: dict[str, Any]) -> dict[str, Any]:
    branching, height = take_whole(keys, "branching", *_BRANCHES), take_whole(keys, "height", *_BRANCHES)
    if branching**height > MOST_LEAVES:
        raise InputError(f"the tree would have {branching**height:,} leaves, and at most {MOST_LEAVES} fit on a page")
    return {"branching": branching, "height": height}


@dataclass(frozen=True)
class QuestionKind:
    drawn: Callable[..., Sketch]
    """From a generator of random numbers, and a shape as keywords."""
    checked_shape: Callable[[dict[str, Any]], dict[str, Any]]
    shape: Mapping[str, Any]
    """The keys that give its size, with their defaults."""
    hints: Mapping[str, str]
    """What some of those keys may be."""
    requirements: tuple[str, ...]
    algorithms: tuple[str, ...] = (*_INFORMED, "bfs", "dfs", "dls", "ids", *BLIND_BY_COST)
    """The first is the default."""
    improvers: tuple[str, ...] = ()
    """The algorithms that could find a cheaper path to a state on Open."""
    shape_by_cost: Mapping[str, Any] = field(default_factory=dict)
    """Other defaults for a search by cost alone, which with equal costs would only be bfs."""
    begins_with_a_choice: bool = True
    suffix: str = ".json"
    is_game: bool = False

    def take_shape(self, table: dict[str, Any], algorithms: Collection[str]) -> dict[str, Any]:
        defaults = {**self.shape, **(self.shape_by_cost if set(algorithms) & set(BLIND_BY_COST) else {})}
        return self.checked_shape({key: table.pop(key, default) for key, default in defaults.items()})


KINDS = {
    "graph": QuestionKind(
        GraphSketch.drawn,
        _graph,
        {"nodes": 8, "directed": False, "costs": [1, 9]},
        {"nodes": f"{_LEAST_NODES} to {MOST_NODES}", "costs": f"up to {_DEAREST_EDGE}"},
        ("inconsistent", "reopening", "inadmissible", "improved-path", *_OF_ANY_PATH),
        improvers=(*BLIND_BY_COST, "astar", "wastar"),
    ),
    "grid": QuestionKind(
        GridSketch.drawn,
        _grid,
        {"width": 6, "height": 5, "costs": [1, 1]},
        dict.fromkeys(("width", "height"), "{} to {}".format(*_SIDES)) | {"costs": f"from 1, up to {_DEAREST_CELL}"},
        ("improved-path", *_OF_ANY_PATH),
        improvers=("astar", "wastar"),  # a cell costs the same from any side, so it takes an h
        shape_by_cost={"costs": [1, 4]},
        begins_with_a_choice=False,
        suffix=".txt",
    ),
    "tiles": QuestionKind(
        TilesSketch.drawn,
        _tiles,
        {"size": "3x3", "goal": None},
        {"size": ", ".join(_BOARDS), "goal": "as 123/456/780, or else each student's own"},
        _OF_ANY_PATH,
    ),
    "tree": QuestionKind(
        TreeSketch.drawn,
        _tree,
        {"branching": 3, "height": 3},
        {"branching": "{} to {}".format(*_BRANCHES), "height": f"for at most {MOST_LEAVES} leaves"},
        ("orders-differ", "no-ties", "alpha-cutoff", "beta-cutoff", "deep-cutoff"),
        algorithms=("alphabeta", "minimax"),
        is_game=True,
    ),
}
