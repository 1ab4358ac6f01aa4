"""Game trees."""

import json
from collections.abc import Iterator
from typing import Any

from explorer.formats.text.source import Source
from explorer.generating.series import LARGEST, Generated, require, sample, seeded


def uniform_trees(seed: int, count: int, branching: int = 3, height: int = 6) -> Iterator[Generated]:
    """The leaves of each all differ."""
    require(
        branching > 0 and 0 < height <= 30 and branching**height <= LARGEST,
        f"a tree has from 1 to {LARGEST:,} leaves",
    )
    for number in range(1, count + 1):
        level: list[Any] = sample(seeded(seed, number), range(branching**height), branching**height)
        for _ in range(height):
            level = [level[start : start + branching] for start in range(0, len(level), branching)]
        name = f"tree-{branching}-{height}-{seed}-{number}.json"
        yield Generated(name, Source(name, json.dumps(level[0]).encode()), {})
