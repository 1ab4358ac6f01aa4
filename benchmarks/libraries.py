"""Public libraries, installed at these versions into a scratch folder, and hunted with seed 0 through the glue in
`benchmarks/glue/`. Each is held to its own rules for diagonals and corners. The last column is what we found in the
library's source, after repeating the shrunk case by a direct call. easystarjs returns an empty path from a cell to
itself, which the glue mends.
"""

import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.timing import heading, row, scratch, took
from explorer.analysis.phrasing import counted
from explorer.option import flag
from explorer.testing import hunt

GLUE = Path(__file__).parent / "glue"
VERSIONS = {
    "PyPI": {"pathfinding": "1.0.23", "tcod": "21.2.5", "astar": "0.99", "networkx": "3.6.1"},
    "npm": {"easystarjs": "0.4.4", "pathfinding": "0.4.18"},
}
_MEETS = "it stops where the two searches first touch"


class Quarry(NamedTuple):
    registry: str
    package: str
    search: str
    glue: str
    options: dict
    known: str = ""
    """Why it fails, if it does."""


QUARRIES = [
    Quarry("PyPI", "pathfinding", "A*", "pathfinding_astar", {"weighted": True}),
    Quarry("PyPI", "pathfinding", "bidirectional A*", "pathfinding_bidirectional", {}, _MEETS),
    Quarry("PyPI", "tcod", "A*", "tcod_astar", {"corners": "always"}),
    Quarry("PyPI", "astar", "A*", "astar_find_path", {"kind": "graph"}, "it never reopens, so h must be consistent"),
    Quarry("PyPI", "astar", "A*", "astar_find_path", {"kind": "graph", "consistent": True}),
    Quarry("PyPI", "networkx", "A*", "networkx_astar", {"kind": "graph"}),
    Quarry("npm", "easystarjs", "A*", "easystar_4", {"moves": 4}),
    Quarry("npm", "easystarjs", "A*", "easystar_8", {"diagonal": 1.4}, "h is 1.4 min + max, and not 0.4 min + max"),
    Quarry("npm", "pathfinding", "A*", "astar", {}),
    Quarry(
        "npm", "pathfinding", "bidirectional A*", "bidirectional", {}, f"{_MEETS}; its README promises no shortest path"
    ),
    Quarry("npm", "pathfinding", "jump points", "jump_points", {}, "its default h is Manhattan, even with diagonals"),
]


def install(folder):
    """The environment in which the glue finds the libraries."""
    wanted = [f"{name}=={version}" for name, version in VERSIONS["PyPI"].items()]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, *wanted], check=True)
    wanted = [f"{name}@{version}" for name, version in VERSIONS["npm"].items()]
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *wanted], check=True)
    return {"PYTHONPATH": str(folder), "NODE_PATH": str(folder / "node_modules")}


def hunted(quarry):
    if quarry.registry == "npm":
        return hunt(command=["node", GLUE / "on_npm.cjs", quarry.glue], store=False, max_seconds=60, **quarry.options)
    return hunt(f"{GLUE / 'on_pypi.py'}:{quarry.glue}", store=False, max_seconds=60, **quarry.options)


def measure():
    yield heading("library", "search", "options", "time", "found", "in its source")
    with scratch() as folder, patch.dict(os.environ, install(folder)):
        for quarry in QUARRIES:
            began, found = perf_counter(), hunted(quarry)
            assert found.fault == ("not-optimal" if quarry.known else None), found
            size = counted(found.size or 0, "cell" if found.kind == "grid" else "node")
            options = (
                flag(name) if value is True else f"{flag(name)} {value}" for name, value in quarry.options.items()
            )
            yield row(
                f"{quarry.package} {VERSIONS[quarry.registry][quarry.package]} ({quarry.registry})",
                quarry.search,
                " ".join(f"`{option}`" for option in options),
                took(perf_counter() - began),
                f"nothing in {found.tried:,} cases" if found else f"`{found.fault}` on {size}",
                quarry.known,
            )
