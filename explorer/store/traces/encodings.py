"""Turns a stretch of a trace into what is inserted: batches of rows, or blocks."""

from typing import TypeAlias

from explorer.store.format import ALWAYS_ROWS
from explorer.store.packed.blocks import Block, blocks_of
from explorer.store.traces.bulk import Batch
from explorer.trace import Chunk

Insertable: TypeAlias = Batch | Block


def encoded(chunk: Chunk, record: str = "full") -> list[Insertable]:
    """`record` is the run's."""
    packs = record == "packed"
    batches = [Batch(table, columns) for table, columns in chunk.items() if not packs or table in ALWAYS_ROWS]
    return [*batches, *(block for table, columns in chunk.items() if packs for block in blocks_of(table, columns))]
