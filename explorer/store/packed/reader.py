"""Reads a trace that is stored as blocks. Only the blocks and columns that a question needs are unpacked."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache, partial
from itertools import starmap

import numpy as np
from sqlalchemy import bindparam, select

from explorer.errors import InputError, StoreError
from explorer.problems.domains import domain_of
from explorer.problems.instance import Instance, words
from explorer.store.file.database import Store
from explorer.store.models import blocks
from explorer.store.packed.blocks import (
    DTYPES,
    Block,
    DamageError,
    as_damage,
    is_place,
    kind_of,
    stored_block,
    texts_of,
)
from explorer.store.records import RunRecord, read_input
from explorer.store.traces.reader import (
    COUNTED_TABLES,
    WORDS,
    Column,
    Integers,
    MissingRowsError,
    Page,
    RowValues,
    TraceReader,
    require_encoding,
)
from explorer.trace import BACKWARD, Coded

_KEPT_COLUMNS = 192  # of at most 1 MB each, unless they hold text
_OF_TABLE = blocks.c.run_id == bindparam("run"), blocks.c.trace_table == bindparam("table")
_PLACES = select(blocks.c.first, blocks.c["count"]).where(*_OF_TABLE).order_by(blocks.c.first)


@contextmanager
def _damage_explained(store: Store, run: RunRecord) -> Iterator[None]:
    try:
        yield
    except DamageError as error:
        raise StoreError(
            f"run {run.id} of {store.name} cannot be read: {error}. This harms no other run; record it again or "
            f"import it from a copy, and remove this one with `rm {run.id}`"
        ) from error


def _load_block(store: Store, run: RunRecord, table: str, first: int) -> Block:
    with store.reading() as connection:
        require_encoding(connection, run)
        if block := stored_block(connection, run.id, table, first):
            return block
    raise MissingRowsError.of(store, run, table)


class PackedReader(TraceReader):
    def __init__(self, store: Store, record: RunRecord) -> None:
        super().__init__(store, record)
        self._known_bounds: dict[str, Integers] = {}
        # The caches do not refer to the reader, so that their memory is freed with it.
        block = lru_cache(8)(partial(_load_block, store, record))

        @lru_cache(_KEPT_COLUMNS)
        def unpacked(table: str, first: int, name: str) -> Column:
            with _damage_explained(store, record):
                return block(table, first).column(name)

        self._unpacked = unpacked

    def _places(self, table: str) -> Sequence[Sequence[int]]:
        with self.store.reading() as connection:
            require_encoding(connection, self.record)
            places = connection.execute(_PLACES, {"run": self.record.id, "table": table}).all()
        with _damage_explained(self.store, self.record):
            if not all(starmap(is_place, places)):
                raise DamageError(table)
        return places

    def _bounds(self, table: str) -> Integers:
        """The first counter of each block, and then the one after the last."""
        if table not in self._known_bounds:
            firsts, counts = np.array(self._places(table), np.int64).reshape(-1, 2).T
            bounds = np.append(firsts[:1] if len(firsts) else 0, firsts + counts)
            needed = self.span(table) if table in COUNTED_TABLES else range(0)
            if (bounds[:-1] != firsts).any() or (needed and (bounds[0] != needed.start or bounds[-1] < needed.stop)):
                raise MissingRowsError.of(self.store, self.record, table)
            self._known_bounds[table] = bounds
        return self._known_bounds[table]

    def count_stored(self, table: str) -> int:
        return sum(count for _, count in self._places(table))

    def _stored_span(self, table: str) -> range:
        bounds = self._bounds(table).tolist()
        expanded = self.record.expanded
        name, last = ("first_step", expanded + 1) if table == "iterations" else ("step", expanded)
        for first in reversed(bounds[:-1]):
            if (within := np.flatnonzero(self._unpacked(table, first, name) <= last)).size:
                return range(bounds[0], first + int(within[-1]) + 1)
        return range(0)

    @cached_property
    def _speller(self) -> Instance:
        run = self.record
        content = None if run.input is None else read_input(self.store, run.input)
        return domain_of(run.kind).from_stored(run.problem, run.recipe, content)

    def _piece(self, table: str, name: str, first: int, rows: slice | Integers) -> Column:
        """Some rows of one block's column, spelled out if need be."""
        values = self._unpacked(table, first, name)[rows]
        if values.ndim == 1:
            return values
        if name == "action" and not values.shape[1]:
            src, dst, direction = (self._unpacked(table, first, end)[rows] for end in ("src", "dst", "direction"))
            return self._gathered("nodes", np.where(direction == BACKWARD, src, dst), ["state"])[0]
        with _damage_explained(self.store, self.record), as_damage(table):
            speller = self._speller
            texts = (
                speller.state_texts(values.view(np.uint64)) if name == "state" else speller.action_texts(values[:, 0])
            )
            return texts_of(texts) if isinstance(texts, Coded) else np.fromiter(texts, object, len(values))

    def _joined(self, table: str, name: str, parts: Iterable[tuple[int, slice | Integers]]) -> Column:
        """One column of some rows of some blocks, each given by its first counter."""
        pieces = [self._piece(table, name, first, rows) for first, rows in parts]
        return np.concatenate(pieces) if pieces else np.empty(0, DTYPES[kind_of(table, name)])

    def _parts(self, table: str, span: range) -> list[tuple[int, slice]]:
        bounds = self._bounds(table)
        low, high = np.searchsorted(bounds[1:], span.start, "right"), np.searchsorted(bounds[:-1], span.stop)
        firsts = bounds[low:high].tolist() if span else []
        return [(first, slice(max(0, span.start - first), span.stop - first)) for first in firsts]

    def _read_page(self, table: str, names: Sequence[str], span: range) -> Page:
        parts = self._parts(table, span)
        page = {name: self._joined(table, name, parts) for name in names}
        return {name: np.maximum(values, 0) if name in WORDS else values for name, values in page.items()}

    def _gathered(self, table: str, keys: Iterable[int], names: Sequence[str]) -> list[Column]:
        """The stored rows among these, in the order given, with each block visited once for a column."""
        if isinstance(keys, range) and keys.step == 1:
            return [self._joined(table, name, self._parts(table, keys)) for name in names]
        bounds, wanted = self._bounds(table), keys if isinstance(keys, np.ndarray) else np.fromiter(keys, np.int64)
        wanted = wanted[(bounds[0] <= wanted) & (wanted < bounds[-1])].astype(np.int64)
        order = np.argsort(wanted, kind="stable")
        wanted, back = wanted[order], np.empty_like(order)
        back[order] = np.arange(len(order))
        cuts = np.searchsorted(wanted, bounds)
        parts = [
            (int(bounds[at]), wanted[cuts[at] : cuts[at + 1]] - bounds[at]) for at in np.flatnonzero(np.diff(cuts))
        ]
        return [self._joined(table, name, parts)[back] for name in names]

    def pick(self, table: str, keys: Iterable[int], *names: str) -> list[RowValues]:
        return list(zip(*map(_as_python, names, self._gathered(table, keys, names)), strict=True))

    def nodes_of(self, states: Collection[str]) -> list[tuple[int, str]]:
        """Where a text has but one form in words, that is looked for, and no other state is spelled."""
        parts = self._parts("nodes", self.span("nodes"))
        if self.record.is_game or not parts or self._unpacked("nodes", 0, "state").ndim == 1:
            return super().nodes_of(states)
        sought = []
        for text in states:
            with suppress(InputError):
                sought.append(self._speller.state_of(text))
        nodes = set[int]()
        for first, rows in parts:
            stored = self._unpacked("nodes", first, "state")[rows]
            for low, high in zip(*words(sought), strict=True):
                nodes.update((first + np.flatnonzero((stored[:, 0] == low) & (stored[:, 1] == high))).tolist())
        return [(node, text) for node, text in self.pick("nodes", sorted(nodes), "node", "state") if text in states]


def _as_python(name: str, values: Column) -> list[object]:
    if name in WORDS:
        values = np.array([*WORDS[name], None], object)[values]  # NO_WORD picks the last
    elif values.dtype == np.float64 and (is_null := np.isnan(values)).any():
        values = np.where(is_null, np.array(None), values)
    return list(values.tolist())
