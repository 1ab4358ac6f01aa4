"""Seeded makers of instances. Python's `random` promises the same sequence in every version only for `random()`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, dist
from random import Random
from typing import Any

import numpy as np

from explorer.errors import InputError
from explorer.experiments.task import Code
from explorer.formats.text.source import Source
from explorer.problems.tiles.puzzle import Tiles, board_text
from explorer.search.driver import Driver
from explorer.search.plan import make_plan

_LARGEST = 4_000_000  # cells, arcs or leaves in one instance
_SPACE_BUDGET = 20_000_000


@dataclass(frozen=True)
class Case:
    """One instance of a suite."""

    name: str
    problem: str | Source | Code
    settings: dict[str, Any]
    expected: float | None = None
    rounding: float = 0.0
    left_out: tuple[str, ...] = ()
    """What was not read of the table that lists it."""


def _below(rng: Random, count: int) -> int:
    return int(rng.random() * count)


def sample(rng: Random, items: Sequence[Any], count: int) -> list[Any]:
    """Uniformly, and with repeats only if there are too few."""
    if len(items) < count:
        return [items[_below(rng, len(items))] for _ in range(count)]
    pool = list(items)
    for taken in range(count):
        other = taken + _below(rng, len(pool) - taken)
        pool[taken], pool[other] = pool[other], pool[taken]
    return pool[:count]


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)


def _boards_by_depth(puzzle: Tiles, deepest: int) -> tuple[Any, Any]:
    """Breadth-first from the goal. Nodes are expanded in the order of their numbers, so the columns line up."""
    states, depths = list[str](), [np.zeros(0, np.int64)]

    def keep(chunk: Any, _: Any) -> None:
        states.extend(chunk.get("nodes", {}).get("state", ()))
        depths.extend([chunk["expansions"]["depth"]] if "expansions" in chunk else [])

    plan = make_plan(puzzle, "enumerate", "zero", {"max_generated": _SPACE_BUDGET})
    rest, result = Driver(plan, cancelled=lambda: depths[-1][-1:].sum() > deepest).run(keep)
    keep(rest, result)
    depth = np.concatenate(depths)
    if result.status == "interrupted" and depth[-1] <= deepest:
        raise KeyboardInterrupt
    _require(
        result.status != "limit" or depth[-1] > deepest,
        f"there are too many boards to list beyond depth {depth[-1] - 1}",
    )
    return np.array(states[: len(depth)], object), depth


def tiles(
    seed: int, count: int, depths: list[int], size: str = "3x3", goal: str = "", order: str = "LURD"
) -> Iterator[Case]:
    """Boards drawn uniformly from those at exactly each depth."""
    rows, _, columns = size.lower().partition("x")
    _require(
        rows.isdecimal() and columns.isdecimal() and 2 <= int(rows) * int(columns) <= 25,
        f'size "{size}" is not a board from 1x2 to 5x5',
    )
    _require(
        bool(depths) and all(type(depth) is int and depth >= 0 for depth in depths), "depths must list whole numbers"
    )
    goal = goal or board_text([*range(1, int(rows) * int(columns)), 0])
    boards, depth_of = _boards_by_depth(Tiles(goal, goal, size=size), max(depths))
    for depth in depths:
        layer = sorted(boards[depth_of == depth])
        _require(bool(layer), f"no {size} board is {depth} moves from the goal; the most is {depth_of[-1]}")
        for number, board in enumerate(sample(Random(f"{seed} {depth}"), layer, count), 1):
            settings = {"start": board, "goal": goal, "size": size, "order": order}
            yield Case(f"{size} depth {depth} #{number}", "tiles", settings, depth)


def grid(
    seed: int, count: int, width: int = 64, height: int = 64, walls: float = 0.2, moves: int = 8
) -> Iterator[Case]:
    """From corner to corner. A grid may have no route."""
    _require(min(width, height) > 0 and width * height <= _LARGEST, f"a grid has from 1 to {_LARGEST:,} cells")
    _require(0 <= walls < 1, "walls is the share of cells that are walls, from 0 up to 1")
    for number in range(1, count + 1):
        rng = Random(f"{seed} {number}")
        cells = ["@" if rng.random() < walls else "." for _ in range(width * height)]
        cells[0] = cells[-1] = "."
        lines = ("".join(cells[start : start + width]) for start in range(0, len(cells), width))
        text = f"type octile\nheight {height}\nwidth {width}\nmap\n" + "\n".join(lines)
        name = f"grid-{width}x{height}-{walls:g}-{seed}-{number}.map"
        yield Case(
            name, Source(name, text.encode()), {"start": "0,0", "goal": f"{width - 1},{height - 1}", "moves": moves}
        )


def graph(seed: int, count: int, nodes: int = 200, degree: int = 4) -> Iterator[Case]:
    """Random points, each joined both ways to its nearest, from the westmost to the eastmost.

    h is the straight line.
    """
    from scipy.spatial import KDTree

    _require(
        0 < degree < nodes and nodes * degree <= _LARGEST,
        f"a graph needs 0 < degree < nodes, and at most {_LARGEST:,} arcs",
    )
    for number in range(1, count + 1):
        rng = Random(f"{seed} {number}")
        points = sorted((round(1000 * rng.random(), 3), round(1000 * rng.random(), 3)) for _ in range(nodes))
        near = KDTree(points).query(points, degree + 1)[1].tolist()
        pairs = sorted({(min(a, b), max(a, b)) for a, others in enumerate(near) for b in others if a != b})
        document = {
            "directed": False,
            "start": 0,
            "goal": nodes - 1,
            "nodes": [{"id": n, "x": x, "y": y, "h": int(dist((x, y), points[-1]))} for n, (x, y) in enumerate(points)],
            "edges": [[a, b, ceil(dist(points[a], points[b]) * (1 + rng.random() / 2))] for a, b in pairs],
        }
        name = f"graph-{nodes}-{degree}-{seed}-{number}.json"
        yield Case(name, Source(name, json.dumps(document).encode()), {})


def tree(seed: int, count: int, branching: int = 3, height: int = 6) -> Iterator[Case]:
    """Uniform game trees whose leaves all differ."""
    _require(
        branching > 0 and 0 < height <= 30 and branching**height <= _LARGEST,
        f"a tree has from 1 to {_LARGEST:,} leaves",
    )
    for number in range(1, count + 1):
        level: list[Any] = sample(Random(f"{seed} {number}"), range(branching**height), branching**height)
        for _ in range(height):
            level = [level[start : start + branching] for start in range(0, len(level), branching)]
        name = f"tree-{branching}-{height}-{seed}-{number}.json"
        yield Case(name, Source(name, json.dumps(level[0]).encode()), {})


GENERATORS: dict[str, Any] = {"tiles": tiles, "grid": grid, "graph": graph, "tree": tree}
