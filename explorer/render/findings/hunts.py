"""A hunt's finding: the case as a picture, both paths, the cause, and a test to paste."""

import re
import shlex
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from explorer.analysis.hunt import ARGUMENTS, Hunt, Node, Subject
from explorer.analysis.phrasing import chained, counted, number
from explorer.render.document import Boards, Code, Document, Table

_UNITS = {"grid": "cell", "graph": "node"}
_FAULTS = {
    "not-optimal": "returns a path that is not the cheapest",
    "illegal-move": "returns a path that is not legal",
    "no-path": "misses a path",
    "crash": "crashes",
    "timeout": "hangs",
}
_ARROWS = {(0, -1): "↑", (1, 0): "→", (0, 1): "↓", (-1, 0): "←", (1, -1): "↗", (1, 1): "↘", (-1, 1): "↙", (-1, -1): "↖"}
_MOST_SHOWN = {"grid": 1600, "graph": 40}


def _literal(value: Any) -> str:
    """As Python source, with a line for each row of a grid or node of a graph."""
    if hasattr(value, "tolist"):
        rows = value.tolist()
        return f"{rows}" if len(f"{rows}") < 70 else "[\n" + "".join(f"        {row},\n" for row in rows) + "    ]"
    if isinstance(value, dict):
        items = [f"{key!r}: {_literal(item)}" for key, item in value.items()]
        inline = "{" + ", ".join(items) + "}"
        return inline if len(inline) < 100 else "{\n" + "".join(f"        {item},\n" for item in items) + "    }"
    return 'float("inf")' if value == float("inf") else repr(value)


def pasteable_test(found: Hunt, subject: Subject, timeout: float | None) -> str:
    assert found.case is not None
    values = dict(zip(ARGUMENTS[found.kind], map(_literal, found.case), strict=True))
    named = [name for name in values if name not in ("start", "goal")]
    case = ", ".join(name if name in named else value for name, value in values.items())
    solver = repr(subject.reference) if subject.reference else subject.name
    keywords = {name: value for name, value in (found.rules | {"timeout": timeout}).items() if value}
    call = [f"command={subject.name!r}", f"kind={found.kind!r}"] if subject.command else [solver, repr(found.kind)]
    call += [f"case=({case})", *(f"{name}={value!r}" for name, value in keywords.items())]
    title = "the_program" if subject.command else re.sub(r"\W", "_", subject.name)
    return "\n".join(
        [
            f"def test_{title}_on_{counted(found.size or 0, _UNITS[found.kind]).replace(',', '').replace(' ', '_')}():",
            "    from explorer.testing import judge",
            *([f"    from {subject.module} import {subject.name}"] if subject.module else []),
            "",
            *(f"    {name} = {values[name]}" for name in named),
            f"    found = judge({', '.join(call)})",
            "    assert found, str(found)",
            "",
        ]
    )


def _map(found: Hunt, path: list[Node] | None) -> list[list[str]]:
    """With a path, an arrow on each cell shows the step out of it."""
    assert found.case is not None
    cells, start, goal = found.case
    weighted = found.rules["weighted"] and path is None
    board = [["#" if not cost else number(cost, 3) if weighted else "" for cost in row] for row in cells.tolist()]
    marks = {here: _ARROWS.get((there[0] - here[0], there[1] - here[1]), "?") for here, there in pairwise(path or [])}
    if not weighted:
        marks = {start: "S", goal: "G"} | marks
    for (x, y), mark in marks.items():
        if 0 <= y < len(board) and 0 <= x < len(board[0]):
            board[y][x] = mark
    return board


def _grid_picture(found: Hunt) -> Boards:
    boards = [("case", _map(found, []))]
    if found.rules["weighted"]:
        boards.append(("costs", _map(found, None)))
    paths = {"yours": found.path, "best": found.best_path}
    return Boards(boards + [(caption, _map(found, path)) for caption, path in paths.items() if path])


def _graph_picture(found: Hunt) -> Table:
    assert found.case is not None
    edges, start, goal, h = found.case
    rows = [
        [
            ", ".join(role for role, end in (("start", start), ("goal", goal)) if node == end),
            str(node),
            number(h[node]),
            "   ".join(f"─{number(cost)}→ {child}" for child, cost in edges[node].items()),
        ]
        for node in edges
    ]
    return Table(["", "node", "h", "edges, with their costs"], rows)


def _route(kind: str, path: Iterable[Node]) -> str:
    return chained([f"{node[0]},{node[1]}" if kind == "grid" else str(node) for node in path])


def _paths(found: Hunt) -> Table:
    rows = [["best", "", "there is no path"]]
    if found.best_path:
        rows = [["best", f"cost {number(found.best_cost)}", _route(found.kind, found.best_path)]]
    if found.path:
        cost = "illegal" if found.cost is None else f"cost {number(found.cost)}"
        rows.insert(0, ["yours", cost, _route(found.kind, found.path)])
    return Table([], rows)


def _stated_rules(found: Hunt) -> str:
    rules = {name: value for name, value in found.rules.items() if value}
    if found.kind == "graph":
        rules = {"h consistent" if rules.pop("consistent", False) else "h admissible": True} | rules
    return ", ".join(name if value is True else f"{name}={value}" for name, value in rules.items())


def _no_fault(found: Hunt) -> Document:
    size, rules = counted(found.largest, _UNITS[found.kind]), _stated_rules(found)
    if found.seed is None:
        return [f"{found.solver} is right on this {found.kind} of {size} ({rules})."]
    cases = f"{counted(found.tried, found.kind)} of up to {size} ({rules}; seed {found.seed})"
    return [f"No fault found in {found.solver} on {cases}. That is evidence, not proof.", *found.notes]


def describe_hunt(found: Hunt) -> Document:
    if found.fault is None or found.size is None:
        return _no_fault(found)
    origin = "Your case" if found.seed is None else f"Case {found.tried:,} of seed {found.seed}"
    shrunk = f", shrunk from {found.shrunk_from:,} to" if found.shrunk_from != found.size else ", of"
    fits = found.size <= _MOST_SHOWN[found.kind]
    detail, _, quoted = (found.detail or "").partition("\n")
    document: Document = [
        f"{found.solver} {_FAULTS[found.fault]} ({found.fault}).",
        f"{origin}{shrunk} {counted(found.size, _UNITS[found.kind])} ({_stated_rules(found)}):",
        (_grid_picture if found.kind == "grid" else _graph_picture)(found)
        if fits
        else "It is too large to show. The finding's `case` and `test` hold it, and so does --json.",
        _paths(found),
    ]
    if found.fault != "not-optimal" or "factor" in found.rules:
        document += [detail, Code(quoted)] if quoted else [detail]
    if found.cause:
        document += [f"Likely cause: {found.cause}.", found.evidence or ""]
    document += found.notes
    if fits and found.test:
        document += ["A test to paste:", Code(found.test)]
    if found.run:
        replay = ["search-explorer", "replay", str(found.run), "--db", str(found.store)]
        document.append(f"Our search of this case is stored: {shlex.join(replay)}")
    return document
