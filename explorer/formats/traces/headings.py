"""What the trace of someone else's search is stored as."""

import re
from typing import Any
from uuid import uuid4

from explorer.trace import Discipline

_ORDERS = {"bfs": Discipline("queue"), "dfs": Discipline("stack"), "greedy": Discipline("best-first", 0, 1)}
_ORDERS |= dict.fromkeys(("ucs", "dijkstra"), Discipline("best-first", 1, 0))
_ORDERS |= dict.fromkeys(("astar", "a", "a*"), Discipline("best-first"))
_ORDERS |= {"breadthfirst": _ORDERS["bfs"], "depthfirst": _ORDERS["dfs"], "uniformcost": _ORDERS["ucs"]}


def declared_order(algorithm: str | None, factor: float | None) -> Discipline | None:
    """From a name as people write it. None if it is not known."""
    known = _ORDERS.get(re.sub(r"[\s_-]|search$", "", (algorithm or "").lower()))
    return known if factor is None else Discipline("best-first", 1, factor)


def imported_columns(
    problem: str, algorithm: str, heuristic: str, discipline: Discipline, rounding: float = 0
) -> dict[str, Any]:
    """Columns of `runs`. Nothing proves which problem the run searched, so it shares its key with no other."""
    return {
        "problem": problem,
        "kind": "trace",
        "problem_key": uuid4().hex,
        "algorithm": algorithm,
        "heuristic": heuristic,
        "record": "full",
        "recipe": {"rounding": rounding} if rounding else {},
        "options": {},
        "discipline": vars(discipline),
    }
