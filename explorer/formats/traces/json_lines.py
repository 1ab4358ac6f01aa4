"""Traces as JSON Lines, one event a line, read as a stream. docs/recording.md describes the format.

A program in any language writes `expand` and `generate` events. An export holds the tables' rows, and loses nothing.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from sqlalchemy import REAL, Text

from explorer import progress
from explorer.errors import InputError, shorten, unknown
from explorer.formats.loader import from_name
from explorer.formats.registry import examples
from explorer.formats.text.source import MAX_NESTING, TOO_DEEP, encoding_error, open_error, within_nesting_limit
from explorer.formats.traces.assembly.assembler import Assembler
from explorer.formats.traces.headings import declared_order, imported_columns
from explorer.formats.traces.json_rows import chunks_in
from explorer.formats.traces.run_stream import BATCH_ROWS, Ending, Incoming, finished
from explorer.formats.traces.spelling import Spelling, StateTexts
from explorer.kinds.families import Family
from explorer.problems.instance import Instance
from explorer.problems.state_names import text_of
from explorer.store.models import TRACE_TABLES
from explorer.store.traces.reader import WORDS
from explorer.trace import AS_REPORTED, TIES, Chunk, Discipline, Status

LONGEST_LINE = 64 * 2**20
_PASSAGE = 2**21
_HEADING_START = '{"event": "run"'
_HEADING = re.compile(f"^({re.escape(_HEADING_START)}.*\n)", re.MULTILINE)
_EVENTS = ("run", "start", "expand", "generate", "goal")
ANSWER = {
    "cost": float,
    "length": int,
    "reopened": int,
    "seconds": float,
    "cpu_seconds": float,
    "peak_bytes": int,
    "instance_group": str,
    "message": str,
    "value": float,
    "exact": bool,
    "best_move": str,
    "leaves": int,
    "cutoffs": int,
    "deepest": int,
}
WAIVERS: dict[str, type] = {"duplicates": str, "goal_test": str}
"""The options by which a search gives up a rule that `check` would hold it to."""
TOLD_OF_A_TRACE: dict[str, type] = {"answer_node": int, "unpriced": bool, "own_path": bool}
"""The parts of a recipe that `check` reads. The last says that the path is the answer of a search of ours."""
_REPORT: dict[str, type] = {"printed": list, "search_alone": bool, "rounding": float}
_ACCEPTED: dict[type, tuple[type, ...]] = {float: (int, float), bool: (bool, int)}
_WORDS_OF = {name: [word for word in WORDS if word in table.c] for name, table in TRACE_TABLES.items()}
_INFINITIES = {"inf": inf, "-inf": -inf}


def _typed(event: dict[str, Any], name: str, kind: Any, needed: bool = False) -> Any:
    value = event.get(name)
    if value is None and not needed:
        return None
    if kind is float and isinstance(value, str):
        value = _INFINITIES.get(value, value)
    if type(value) is int and abs(value) >= (10**300 if kind is float else 2**62):
        raise InputError(f'"{name}" is too large')
    if type(value) not in _ACCEPTED.get(kind, (kind,)) or value != value:
        wanted = {float: "a number", int: "a whole number", str: "text", bool: "true or false"}.get(
            kind, f"a {kind.__name__}"
        )
        raise InputError(f'"{name}" must be {wanted}, but is {shorten(json.dumps(value))}')
    return text_of(value) if kind is str else kind(value)


def _given(header: dict[str, Any], kinds: dict[str, type]) -> dict[str, Any]:
    return {name: value for name, kind in kinds.items() if (value := _typed(header, name, kind)) is not None}


def _state(value: Any) -> str:
    """A list of numbers reads as our grid cells do, so that such runs can be held against ours."""
    if isinstance(value, list) and value and all(type(item) is int for item in value):
        return ",".join(map(str, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)


def _example_named(header: dict[str, Any]) -> Spelling | None:
    """Only a shipped example, since a trace must never make us open a file or run code that it names."""
    if (name := _typed(header, "problem", str)) not in examples():
        return None
    instance = from_name(name, {})
    return Spelling(instance) if instance.family is Family.PATHS else None


class _Events:
    def __init__(self, header: dict[str, Any], name: str) -> None:
        problem, algorithm, heuristic = (_typed(header, field, str) for field in ("problem", "algorithm", "heuristic"))
        factor, spelling = _typed(header, "factor", float), _example_named(header)
        self._trace = Assembler(
            problem or name, algorithm, heuristic, declared_order(algorithm, factor), StateTexts(spelling)
        )
        self._trace.rounding = abs(_typed(header, "rounding", float) or 0)
        for goal in _typed(header, "goals", list) or ():
            self._trace.mark_goal(_state(goal))

    def feed(self, kind: Any, event: dict[str, Any]) -> Chunk | None:
        if kind not in _EVENTS:
            raise unknown('"event":', kind, _EVENTS)
        if event.get("state") is None:
            raise InputError(f'this {kind} event has no "state"')
        trace, state, g = self._trace, _state(event["state"]), _typed(event, "g", float)
        h, f = _typed(event, "h", float), _typed(event, "f", float)
        if kind == "generate":
            parent, action = (None if event.get(name) is None else _state(event[name]) for name in ("parent", "action"))
            more = {"cost": _typed(event, "cost", float), "outcome": _typed(event, "outcome", str)}
            trace.generate(state, g, h, f=f, action=action, parent=parent, **more)
        elif kind == "goal":
            path = _typed(event, "path", list)
            trace.goal(state, g, None if path is None else map(_state, path))
        else:
            (trace.expand if kind == "expand" else trace.start)(state, g, h, f)
        return trace.take() if trace.waiting_rows >= BATCH_ROWS else None

    def finish(self) -> Incoming:
        if not self._trace.tally().nodes:
            raise InputError("the run has no events")
        yield from finished(self._trace)


def _kind_of(column: Any) -> type:
    return {REAL: float, Text: str}.get(type(column.type), column.type.python_type)


def _numbers(name: str, values: Sequence[Any], kind: type) -> Any:
    try:
        return np.array(values, float if kind is float else np.int64)
    except OverflowError:
        raise InputError(f'a "{name}" is too large') from None


class _Rows:
    """An exported run. Its rows are checked against each other once they are in the store."""

    _KINDS: ClassVar[Any] = {
        name: {c.name: (_kind_of(c), not c.nullable) for c in list(table.c)[1:]} for name, table in TRACE_TABLES.items()
    }

    def __init__(self, header: dict[str, Any], name: str) -> None:
        rule = _typed(header, "discipline", dict, needed=True)
        kinds = {
            field: type(value) for field, value in vars(Discipline("")).items() if field in rule or field == "order"
        }
        fields = {field: _typed(rule, field, kind, needed=True) for field, kind in kinds.items()}
        discipline = Discipline.stored(fields, _typed(header, "algorithm", str, needed=True))
        status = _typed(header, "status", str, needed=True)
        if discipline.ties not in TIES or status not in tuple(Status):
            raise InputError('the run\'s "status" or "discipline" is not one that this version knows')
        names = (_typed(header, field, str, needed=True) for field in ("problem", "algorithm", "heuristic"))
        self._columns = imported_columns(*names, discipline, abs(_typed(header, "rounding", float) or 0))  # type: ignore[call-arg]
        self._columns |= {
            field: _typed(header, field, kind, field in ("reopened", "seconds")) for field, kind in ANSWER.items()
        }
        self._columns |= {field: list(map(text_of, _typed(header, field, list, True))) for field in ("path", "actions")}
        self._columns |= {field: _typed(header, field, int, True) for field in ("nodes", "generated", "expanded")}
        self._columns |= {"status": Status.INTERRUPTED if status == "running" else status, "compiled": False}
        self._columns |= {"label": _typed(header, "label", str), "answer": _typed(header, "answer", dict)}
        if _typed(header, "summary", bool):
            self._columns["record"] = "summary"
        self._columns["options"] = _given(header, WAIVERS)
        if (report := _typed(header, "reported", dict)) is not None:
            self._columns["options"][AS_REPORTED] = {
                key: _typed(report, key, kind, True) for key, kind in _REPORT.items()
            }
        self._columns["recipe"] |= _given(header, TOLD_OF_A_TRACE)
        if not 0 <= self._columns["recipe"].get("answer_node", 0) < max(self._columns["nodes"], 1):
            raise InputError('"answer_node" is not one of the run\'s nodes')
        self._tied_to = self._tie(header)
        self._rows: dict[str, list[tuple[Any, ...]]] = {}

    def _tie(self, header: dict[str, Any]) -> Instance | None:
        """A trace that was tied to an example is tied again, if its key shows the example's own start and goal."""
        key = _typed(header, "tied_to", str)
        if key is None or (spelling := _example_named(header)) is None or spelling.instance.key() != key:
            return None
        self._columns = spelling.tie(self._columns)
        return spelling.instance

    def feed(self, table: Any, event: dict[str, Any]) -> Chunk | None:
        if table not in tuple(TRACE_TABLES):
            raise unknown('"event":', table, TRACE_TABLES)
        kinds = self._KINDS[table]
        row = tuple(_typed(event, name, *rule) for name, rule in kinds.items())
        for name in _WORDS_OF[table]:
            if event.get(name) is not None and event[name] not in WORDS[name]:
                raise unknown(f'"{name}":', event[name], list(filter(None, WORDS[name])))
        self._rows.setdefault(table, []).append(row)
        return self._take() if len(self._rows[table]) >= BATCH_ROWS else None

    def _take(self) -> Chunk:
        rows, self._rows = self._rows, {}
        return {
            table: {
                name: list(values) if kind is str else _numbers(name, values, kind)
                for (name, (kind, _)), values in zip(self._KINDS[table].items(), zip(*some, strict=True), strict=True)
            }
            for table, some in rows.items()
        }

    def finish(self) -> Incoming:
        yield self._take()
        yield Ending(self._columns, tied_to=self._tied_to)


def _passages(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Many whole lines at a time, with the number of the first. The heading of an exported run comes by itself."""
    number = 1
    try:
        with path.open(encoding=encoding or "utf-8-sig") as file:
            while text := file.read(_PASSAGE) + file.readline(LONGEST_LINE + 1):
                for passage in _HEADING.split(text) if _HEADING_START in text else [text]:
                    yield number, passage
                    number += passage.count("\n")
                progress.report(f"reading {path.name}: {number:,} lines")
    except UnicodeError:
        raise encoding_error(path.name, None, encoding) from None
    except (OSError, LookupError, ValueError) as error:
        raise open_error(os.fspath(path), error) from None


def _constant(name: str) -> float:
    if name == "NaN":
        raise InputError("NaN is not a number")
    return float(name)


_DECODER = json.JSONDecoder(parse_constant=_constant)


def _parsed(line: str) -> dict[str, Any]:
    if len(line) > LONGEST_LINE:
        raise InputError(f"the line is longer than {LONGEST_LINE >> 20} MB")
    try:
        event = _DECODER.decode(line)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.pos + 1}: {error.msg.lower()}") from None
    except ValueError:
        raise InputError("not valid JSON: a number has too many digits") from None
    if not isinstance(event, dict):
        raise InputError('expected an object, such as {"event": "expand", "state": "S"}')
    return within_nesting_limit(event) if len(line) > MAX_NESTING else event


def read_json_lines(path: Path, encoding: str | None) -> Incoming:
    run: _Events | _Rows | None = None
    for first, passage in _passages(path, encoding):
        if isinstance(run, _Rows) and len(passage) < LONGEST_LINE and (chunks := chunks_in(passage)) is not None:
            yield from chunks
            continue
        for number, line in enumerate(passage.split("\n"), first):
            try:
                if not line.strip():
                    continue
                event = _parsed(line.lstrip("\ufeff"))
                kind = event.get("event", event.get("type"))
                if (kind := kind.lower() if isinstance(kind, str) else kind) == "run":
                    yield from run.finish() if run else ()
                    run = (_Rows if event.get("rows") else _Events)(event, path.name)
                elif chunk := (run := run or _Events({}, path.name)).feed(kind, event):
                    yield chunk
            except (InputError, RecursionError) as error:
                cause = error if isinstance(error, InputError) else TOO_DEEP
                raise InputError(f"{path.name} line {number}: {cause}") from None
    try:
        yield from (run or _Events({}, path.name)).finish()
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
