"""What a reader made of a file, for the run's summary."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass
class Account:
    """A reader uses each part of its file, names it here as left out, or asks about it."""

    read_as: list[str] = field(default_factory=list)
    """The rules by which it was read, such as `# blocks`."""
    left_out: list[str] = field(default_factory=list)
    """The parts that have no bearing on the problem, such as `line 1 "Roads of Kent"`."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Those that it was read with, where the problem's recipe does not hold them."""
    data_files: list[tuple[str, str]] = field(default_factory=list)
    """In an experiment: each file that a user's code had read by the end of the search, and its fingerprint."""
    read_by: list[str] = field(default_factory=list)
    """That code's own files, if the data's names may depend on where they lie."""

    def without(self, settings: Iterable[str]) -> Self:
        """Less the rules for settings that have since changed. Such a rule begins as `the start is marked S` does."""
        openings = tuple(f"the {name} " for name in settings)
        return replace(self, read_as=[rule for rule in self.read_as if not rule.startswith(openings)])

    def as_json(self) -> dict[str, Any]:
        return {name: copy(parts) for name, parts in vars(self).items() if parts}
