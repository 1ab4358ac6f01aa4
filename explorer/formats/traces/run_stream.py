"""What the readers of traces give: runs, each as a stream of chunks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from explorer.formats.traces.assembly.assembler import Assembler
from explorer.problems.instance import Instance
from explorer.trace import Chunk, Patches

BATCH_ROWS = 50_000


@dataclass
class Ending:
    """Follows a run's last chunk."""

    columns: dict[str, Any]
    patches: Patches = field(default_factory=dict)
    tied_to: Instance | None = None


Incoming = Iterator[Chunk | Ending]


def finished(assembler: Assembler) -> tuple[Chunk, Ending]:
    last_rows = assembler.take()
    (result, patches), tied = assembler.finish(), assembler.tied
    return last_rows, Ending(assembler.described() | vars(result), patches, tied.instance if tied else None)
