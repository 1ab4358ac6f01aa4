"""Random problems and searches for the tests of claims, and the count of which claims they met."""

import dataclasses
import inspect
import os
import random
import re
from enum import StrEnum

from explorer.analysis.claims import Claim
from explorer.store.models import TRACE_TABLES
from tests.support import Arcs

ROUNDS, SEED = int(os.environ.get("CLAIM_ROUNDS", "2")), int(os.environ.get("CLAIM_SEED", "23"))
"""How many problems each kind of search gets. For a longer hunt, set more."""

ON_ONE_OPEN = [
    *((name, {}) for name in ("bfs", "dfs", "ucs", "greedy", "astar", "wastar", "dp", "branch-bound")),
    *((name, {}) for name in ("beam", "hill-climbing", "ids", "idastar")),
    *(("astar", {"duplicates": rule}) for rule in ("update", "drop", "skip")),
    *((name, {"goal_test": "generation"}) for name in ("bfs", "astar")),
    *((name, {"mark": "expansion"}) for name in ("bfs", "dfs")),
    *((name, {"loop_free": True}) for name in ("dfs", "greedy", "beam")),
    *((name, {"tree": True}) for name in ("bfs", "astar", "ids")),
    ("hill-climbing", {"backtrack": True}),
    ("dls", {"depth": 2}),
    ("beam", {"width": 1}),
    ("idastar", {"factor": 2}),
    ("best-first", {"priority": lambda g, h: max(g, h)}),
    ("best-first", {"priority": lambda g, h: (g + h, -g)}),
]
EVERY_SEARCH = [*ON_ONE_OPEN, *((name, {}) for name in ("bidirectional", "mm", "focal", "arastar", "enumerate"))]
TIE_RULES = [
    *({"ties": rule} for rule in ("fifo", "lifo", "high-h", "alphabetical", "lexicographic")),
    *({"convention": course} for course in ("aima", "cs188", "mit")),
    {"children": "first"},
]


def random_graph(rng: random.Random, parallel=True):
    """Its h is arbitrary, so mostly neither admissible nor consistent. Some graphs have figures that nearly tie."""
    names = ["S", *"ABCDE"[: rng.randint(2, 5)], "G"]
    costs = rng.choice([(1, 2), (1, 1, 2, 3, 6), (0, 1, 2, 4), (1000, 1000 + 2**-12, 1000 + 2**-11)])
    ends = [("S", name) for name in rng.sample(names[1:-1], 2)]
    ends += [(rng.choice(names[:-1]), rng.choice(names)) for _ in range(rng.randint(len(names), 3 * len(names)))]
    arcs = [(source, target, rng.choice(costs)) for source, target in (ends if parallel else dict.fromkeys(ends))]
    top = rng.choice([1, 3, 7])
    return Arcs(arcs, {name: 0 if name == "G" else rng.randint(0, top) for name in names})


def random_tree(rng: random.Random, height=3, chance=False):
    if height == 0 or (height < 3 and rng.random() < 0.15):
        return rng.choice([-2, -1, 0, 1, 2, 3, 3 + 2**-24])
    if chance and height < 3 and rng.random() < 0.3:
        return {"chance": [[share, random_tree(rng, height - 1, chance)] for share in (0.25, 0.75)]}
    return [random_tree(rng, height - 1, chance) for _ in range(rng.randint(1, 3))]


def rows_of(run, table):
    return [dict(zip(TRACE_TABLES[table].c.keys()[1:], row, strict=True)) for row in run.reader.rows(table)]


def parts_of(claim):
    """A claim, and those inside it."""
    if isinstance(claim, Claim | StrEnum):
        yield claim
    if dataclasses.is_dataclass(claim) or isinstance(claim, list | dict):
        inside = claim if isinstance(claim, list) else (claim if isinstance(claim, dict) else vars(claim)).values()
        for part in inside:
            yield from parts_of(part)


def kinds_in(claim):
    return {part if isinstance(part, StrEnum) else type(part) for part in parts_of(claim)}


def kinds_of(module):
    """Every claim that a module can make."""
    own = [kind for kind in vars(module).values() if inspect.isclass(kind) and kind.__module__ == module.__name__]
    members = {member for kind in own if issubclass(kind, StrEnum) for member in kind}
    return members | {kind for kind in own if issubclass(kind, Claim) and not inspect.isabstract(kind)}


def assert_told_apart(sentence, a, b):
    """The sentence has a number that is nearer to each figure than to the other."""
    printed = [float(text.replace(",", "")) for text in re.findall(r"-?\d[\d,]*(?:\.\d+)?", sentence)]
    if max(abs(a), abs(b)) < float("inf"):
        for own, other in ((a, b), (b, a)):
            assert any(abs(x - own) < abs(x - other) for x in printed), sentence
