"""Reads the traces of the Posthoc visualiser, versions 1.0.5 and 1.4.0.

Their views hold JavaScript, and are skipped.
"""

from collections import Counter
from collections.abc import Iterator
from math import floor, inf, log10
from typing import Any
from unicodedata import normalize

import msgspec
import yaml

from explorer.errors import InputError, shorten
from explorer.formats.text.source import MAX_NESTING, TOO_DEEP, Source
from explorer.formats.traces.assembly.assembler import Assembler
from explorer.formats.traces.headings import declared_order
from explorer.formats.traces.run_stream import BATCH_ROWS, Incoming, finished
from explorer.formats.traces.spelling import StateTexts
from explorer.problems.state_names import text_of
from explorer.trace import Status

_SPELLINGS = {
    "source": "start",
    "destination": "goal",
    "generating": "generate open opening",
    "expanding": "expand",
    "updating": "update relax",
    "closing": "close",
    "end": "solution finish",
}
_TYPES = {word: kind for kind, others in _SPELLINGS.items() for word in (kind, *others.split())}
_LISTS = ("events", "eventList")  # the second is that of Posthoc's forerunner
_NULLS = ("", "~", "null", "Null", "NULL")
_NO_PARENT = ("0", "-1")  # unless a node has that id
_PRINTED_DIGITS = 6  # what C++ streams print by default, and so what most traces hold

Event = tuple[str, dict[str, Any]]
"""Where it is in the file, and its fields."""


def _yaml_events(source: Source) -> Iterator[Event]:
    """The flat fields of each event, as text, straight from the parser.

    No objects are built, so aliases cannot multiply, and the difference between YAML 1.1 and 1.2 does not arise.
    """
    keys: list[Any] = []  # for each open mapping its pending key, or None; for each open sequence, False
    anchors: dict[str | None, Any] = {}
    fields: dict[str, Any] = {}
    where = ""
    for item in yaml.parse(source.text(), getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        line, at_events = getattr(item.start_mark, "line", 0) + 1, bool(keys) and keys[0] in _LISTS
        in_events = at_events and keys[1:2] == [False]
        if isinstance(item, yaml.CollectionStartEvent):
            if len(keys) >= MAX_NESTING:
                raise source.error(TOO_DEEP, line)
            if len(keys) == 2:
                fields, where = {}, f"line {line}"
            keys.append(None if isinstance(item, yaml.MappingStartEvent) else False)
            continue
        value = None
        if isinstance(item, yaml.CollectionEndEvent):
            keys.pop()
            if in_events and len(keys) == 2:
                yield where, fields
        elif isinstance(item, yaml.ScalarEvent):
            value = anchors[item.anchor] = None if not item.style and item.value in _NULLS else item.value
        elif isinstance(item, yaml.AliasEvent):
            if item.anchor not in anchors and at_events and keys[1:] in ([], [False], [False, "<<"]):
                raise source.error("an alias may not stand for an event or for the list of them", line)
            value = anchors.get(item.anchor)
        if keys and keys[-1] is None:
            keys[-1] = value or ""
        elif keys and keys[-1] is not False:
            if in_events and len(keys) == 3:
                fields[keys[-1]] = value
            keys[-1] = None


def is_posthoc(document: object) -> bool:
    return isinstance(document, dict) and any(key in document for key in _LISTS)


def _events(source: Source) -> list[Event]:
    if source.suffix == ".json":
        document = source.json()
        listed = next(document[key] for key in _LISTS if key in document) if is_posthoc(document) else None
        return [(f"event {number}", event) for number, event in enumerate(listed if isinstance(listed, list) else ())]
    try:
        return list(_yaml_events(source))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise source.error(
            f"not valid YAML: {getattr(error, 'problem', None) or 'a control character'}", mark and mark.line + 1
        ) from None


def _number(fields: dict[str, Any], name: str) -> float | None:
    if (value := fields.get(name)) is None:
        return None
    try:
        if (number := float(value.replace(".inf", "inf") if isinstance(value, str) else value)) == number:
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f'{name} "{shorten(value)}" is not a number')


def _rounding(figures: list[float]) -> float:
    """One unit in the last printed place of the largest figure, if the figures look rounded."""
    finite = {abs(figure) for figure in figures if abs(figure) < inf}
    longer = sum(float(f"{x:.{_PRINTED_DIGITS}g}") != x for x in finite)
    if all(x.is_integer() for x in finite) or longer > len(finite) / 10:
        return 0.0
    return float(10.0 ** (floor(log10(max(finite))) + 1 - _PRINTED_DIGITS))


def _type(fields: dict[str, Any]) -> str:
    return normalize("NFKC", str(fields.get("type") or "generating")).strip(" .").lower()


def _id(value: object) -> str:
    """To Posthoc, which is JavaScript, 7.0 and 7 are one number."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _feed(trace: Assembler, fields: dict[str, Any], g: float | None, h: float | None, f: float | None) -> None:
    kind = _TYPES.get(_type(fields))
    if kind in (None, "closing") or (kind == "end" and fields.get("id") is None):
        return
    if fields.get("id") is None:
        raise InputError("the event has no id")
    state, parent = _id(fields["id"]), None if fields.get("pId") is None else _id(fields["pId"])
    if parent == state or (parent in _NO_PARENT and not trace.knows(parent)):
        parent = None
    if isinstance(fields.get("state"), str):
        trace.texts.labels.setdefault(state, fields["state"])
    if kind == "expanding" and parent is None and trace.leaves_from_a_goal(state):
        trace.unmark_goals()
    if kind == "destination":
        trace.mark_goal(state)
    elif kind == "source" or (kind in ("generating", "updating") and parent is None):
        trace.start(state, g, h, f)
    elif kind in ("generating", "updating") or (
        parent is not None and (trace.has_new_parent(state, parent) if kind == "expanding" else not trace.knows(state))
    ):
        trace.generate(state, g, h, f=f, cost=_number(fields, "cost"), action=fields.get("action"), parent=parent)
    if kind == "expanding":
        trace.expand(state, g, h, f)
    elif kind == "end":
        trace.goal(state, None if parent is None else g)  # with no parent, the figures are not the path's


def _ending(summary: dict[str, Any]) -> dict[str, Any]:
    """The columns of `runs` that an export of ours gives in its first event, for a trace with no `end`."""
    if (status := summary.get("run_status")) not in tuple(Status) or status in (Status.STUCK, Status.RUNNING):
        return {}
    ending = {"status": status, "message": None}
    if (cost := _number(summary, "run_cost")) is None:
        return {} if status == Status.SOLVED else ending
    try:
        path = msgspec.json.decode(str(summary.get("run_path")), type=list[str])
    except (msgspec.DecodeError, UnicodeError):
        raise InputError("run_path must be the text of a JSON list of states") from None
    return ending | {"cost": cost, "length": len(path[1:]), "path": path, "actions": path[1:]}


def _remarks(events: list[Event]) -> dict[str, object]:
    """For the run's summary. A trace may have types of its own, which say nothing that we can store."""
    remarks: dict[str, object] = {}
    if all(fields.get(name) is None for _, fields in events for name in ("g", "cost")):
        remarks["costs"] = "not in the trace, so each edge counts 1"
    if skipped := Counter(kind for _, fields in events if (kind := _type(fields)) not in _TYPES):
        remarks["skipped_events"] = [
            f"{count:,} of type {shorten(ascii(kind), 30)}" for kind, count in skipped.most_common(20)
        ]
    return remarks


def read_posthoc(source: Source) -> Incoming:
    events = _events(source)
    where, summary = events[0] if events and isinstance(events[0][1], dict) else ("", {})
    algorithm = None if summary.get("run_algorithm") is None else text_of(summary["run_algorithm"])
    trace = Assembler(source.name, algorithm, None, declared_order(algorithm, None), StateTexts())
    try:
        ending = _ending(summary)
        figures = []
        for where, fields in events:  # noqa: B007
            if not isinstance(fields, dict):
                raise InputError("an event must be an object")
            figures.append([_number(fields, name) for name in "ghf"])
        trace.rounding = _rounding([figure for some in figures for figure in some if figure is not None])
        for (where, fields), some in zip(events, figures, strict=True):  # noqa: B007
            _feed(trace, fields, *some)
            if trace.waiting_rows >= BATCH_ROWS:
                yield trace.take()
    except InputError as error:
        raise InputError(f"{source.name} {where}: {error}") from None
    if not trace.tally().nodes:
        raise source.error('expected a Posthoc trace, with a list of "events"')
    last_rows, last = finished(trace)
    if last.columns["status"] == Status.STUCK:
        last.columns |= ending
        if "path" in ending:
            last.columns["recipe"]["own_path"] = True
    last.columns["recipe"] |= _remarks(events)
    yield from (last_rows, last)
