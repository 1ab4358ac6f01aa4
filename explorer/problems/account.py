"""What a reader made of a file, for the run's summary."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Account:
    """A reader uses each part of its file, names it here as left out, or asks about it."""

    read_as: list[str] = field(default_factory=list)
    """The rules by which it was read, such as `# blocks`."""
    left_out: list[str] = field(default_factory=list)
    """The parts that have no bearing on the problem, such as `line 1 "Roads of Kent"`."""

    def as_json(self) -> dict[str, Any]:
        return {name: list(parts) for name, parts in vars(self).items() if parts}
