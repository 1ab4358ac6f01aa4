"""Turns a stretch of a trace into what is inserted: batches of rows, or blocks."""

from typing import TypeAlias

from explorer.store.format import ALWAYS_ROWS
from explorer.store.packed.blocks import Block, blocks_of
from explorer.store.traces.bulk import Batch
from explorer.trace import Chunk

Insertable: TypeAlias = Batch | Block


def encoded(chunk: Chunk, record: str = "full") -> list[Insertable]:
    """`record` is the run's."""
    parts: list[Insertable] = []
    for table, columns in chunk.items():
        if record != "packed" or table in ALWAYS_ROWS:
            parts.append(Batch(table, columns))
        if record == "packed":
            parts += blocks_of(table, columns)
    return parts
