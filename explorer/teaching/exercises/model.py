"""An exercise: its questions, its students, and each student's variant of each question."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

from explorer.formats.loader import from_source
from explorer.formats.text.source import Source
from explorer.problems.instance import Instance
from explorer.search.algorithms import find_algorithm
from explorer.search.plan import Plan, make_plan
from explorer.teaching.exercises.question_kinds import KINDS, QuestionKind

MOST_EXPANSIONS, USUAL_EXPANSIONS = 100, (3, 30)
_LONGEST_FILE_NAME = 40
_RESERVED = re.compile(r"all|con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
"""The name of the file with all students, and those that no file on Windows can have."""


def file_name_for(name: str) -> str:
    """Safe on any system. Names that differ by more than their case get different ones, whoever else is listed."""
    words = "-".join(re.findall(r"[^\W_]+", name))[:_LONGEST_FILE_NAME]
    if words.isascii() and words.replace("-", " ") == name and not _RESERVED.fullmatch(words):
        return words
    return f"{words}_{sha256(name.encode()).hexdigest()[:8]}"


@dataclass(frozen=True)
class Student:
    name: str
    is_numbered: bool = field(default=False, compare=False)
    """One of a class that is given by its size, in which all who have a lower number are sure to be too."""

    @property
    def file_name(self) -> str:
        return file_name_for(self.name)


@dataclass(frozen=True)
class Question:
    name: str
    kind: str
    """`graph`, `grid`, `tiles` or `tree`."""
    algorithms: tuple[str, ...]
    options: Mapping[str, Any] = field(default_factory=dict)
    """Of the searches, such as `convention` and `ties`. Each algorithm gets those that it takes."""
    points: float = 10
    """For all its algorithms together."""
    shape: Mapping[str, Any] = field(default_factory=dict)
    """The sizes of its kind, such as `nodes`."""
    expansions: tuple[int, int] | None = None
    """The least and the most for each algorithm. In a tree, these count the leaves that alphabeta reads."""
    require: tuple[str, ...] = ()
    identity: str = ""
    """What its variants are drawn from, beside the seed and the student's name. It is never a place in a list."""

    @property
    def traits(self) -> QuestionKind:
        return KINDS[self.kind]

    @property
    def bounds(self) -> tuple[int, int]:
        """On the expansions of a search for a path."""
        return self.expansions or USUAL_EXPANSIONS

    def options_for(self, algorithm: str) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if find_algorithm(algorithm).takes(name)}

    def plan(self, problem: Instance, algorithm: str) -> Plan:
        return make_plan(problem, algorithm, None, self.options_for(algorithm))


@dataclass(frozen=True)
class Key:
    """What one algorithm does on one variant."""

    order: tuple[str, ...]
    """The states that it expands, which leaves out the goal. In a tree, the names of the leaves that it reads."""
    path: tuple[str, ...] = ()
    """From the start to the goal. A tree has none."""


@dataclass(frozen=True)
class Variant:
    """One student's instance of a question."""

    question: Question
    text: str
    """Of a file that `run` takes with no other option."""
    keys: Mapping[str, Key]
    """By algorithm."""
    pattern: str = field(default="", compare=False, repr=False)
    """Of one that was just made. Two with one pattern are the same problem, but for their names."""

    @property
    def file_name(self) -> str:
        return file_name_for(self.question.name) + self.question.traits.suffix

    @cached_property
    def problem(self) -> Instance:
        return from_source(Source(self.file_name, self.text.encode()), {})

    def plan(self, algorithm: str) -> Plan:
        return self.question.plan(self.problem, algorithm)

    def accepts_any_tie(self, algorithm: str) -> bool:
        """The question gives this algorithm no rule for ties, so other orders than the key's may be right too."""
        return not (self.question.traits.is_game or self.plan(algorithm).settles_ties)


@dataclass(frozen=True)
class Exercise:
    name: str
    seed: int
    questions: tuple[Question, ...]
    variants: Mapping[Student, tuple[Variant, ...]]
    """In the order of the class list, and for each student in the order of the questions."""

    @property
    def students(self) -> tuple[Student, ...]:
        return tuple(self.variants)
