"""The lines of an export that each hold one row of a trace table, many at a time."""

from collections.abc import Sequence
from functools import cache, reduce
from itertools import groupby, starmap
from math import inf, isfinite
from operator import attrgetter, itemgetter, or_
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from explorer.store.models import TRACE_TABLES
from explorer.store.packed.blocks import kind_of
from explorer.store.traces.reader import WORDS, RowValues
from explorer.trace import Chunk, Coded

_INFINITIES = {inf: "inf", -inf: "-inf"}
_FIELDS: dict[type, Any] = {
    int: Annotated[int, msgspec.Meta(gt=-(2**62), lt=2**62)],
    float: float | Literal["inf", "-inf"],
    str: str,
}


def _field(table: str, name: str) -> Any:
    kind = Literal[tuple(filter(None, WORDS[name]))] if name in WORDS else _FIELDS[kind_of(table, name)]
    return kind | None if TRACE_TABLES[table].c[name].nullable else kind


@cache
def _line(table: str) -> type[msgspec.Struct]:
    fields = [(str(name), _field(table, name)) for name in TRACE_TABLES[table].c.keys()[1:]]
    return msgspec.defstruct(str(table), fields, tag_field="event", gc=False)


@cache
def _decoder() -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(reduce(or_, map(_line, TRACE_TABLES)))


def lines_of(table: str, rows: Sequence[RowValues]) -> str:
    """JSON has no infinity, so it is written as text."""
    line = _line(table)
    floats = (itemgetter(at) for at, name in enumerate(line.__struct_fields__) if kind_of(table, name) is float)
    if not all(isfinite(sum(filter(None, map(column, rows)))) for column in floats):
        rows = [tuple(map(_INFINITIES.get, row, row)) for row in rows]
    return msgspec.json.Encoder().encode_lines(list(starmap(line, rows))).decode()


def _column(table: str, name: str, lines: list[msgspec.Struct]) -> Any:
    values = map(attrgetter(name), lines)
    if name in WORDS:
        words = list(dict.fromkeys([*WORDS[name], None]))
        return Coded(np.fromiter(map(words.index, values), np.int8, len(lines)), words)
    kind = kind_of(table, name)
    return list(values) if kind is str else np.array(list(values), np.float64 if kind is float else np.int64)


def chunks_in(text: str) -> list[Chunk] | None:
    """None unless every line is a row just as an export writes it. A reader that can name the fault then takes over."""
    try:
        lines = _decoder().decode_lines(text)
    except (ValueError, msgspec.MsgspecError, RecursionError):
        return None
    tables = ((line.__name__, list(some)) for line, some in groupby(lines, type))
    return [
        {table: {name: _column(table, name, some) for name in _line(table).__struct_fields__}} for table, some in tables
    ]
