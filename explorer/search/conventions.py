"""The options that give the traces of well-known courses. docs/conventions.md has the source of each."""

from collections.abc import Mapping
from typing import Any, NamedTuple

ON_REPEATS = ("mark", "duplicates", "tree", "loop_free")
"""Each of these says what becomes of a second path to a state, so one that is given overrides all of a course's."""

DECLARABLE = ("convention", "ties", "goal_test", "children", "backtrack", *ON_REPEATS)
"""The options by which someone else's search says what it does."""


class Course(NamedTuple):
    usual: Mapping[str, Any]
    """Each algorithm gets those of these options that it takes."""
    by_algorithm: Mapping[str, Mapping[str, Any]]
    layout_order: str | None = None
    """The order of moves in a Pacman layout, where the course's code has one."""

    def options_for(self, algorithm: str) -> dict[str, Any]:
        return {**self.usual, **self.by_algorithm.get(algorithm, {})}


_NO_EXTENDED_SET = {"loop_free": True}

COURSES = {
    "aima": Course(
        {"ties": "fifo", "duplicates": "update", "mark": "generation", "children": "last", "cutoff": "equal"},
        {
            "bfs": {"goal_test": "generation"},
            "dls": {"tree": True},
            "ids": {"tree": True},
            "greedy": {"duplicates": "drop"},
        },
    ),
    "cs188": Course(
        {"ties": "fifo", "duplicates": "skip", "mark": "expansion", "children": "last", "cutoff": "strict"},
        {},
        layout_order="N,S,E,W",
    ),
    "mit": Course(
        {"ties": "lexicographic", "duplicates": "skip", "children": "first", "backtrack": True, "cutoff": "equal"},
        dict.fromkeys(("bfs", "dfs", "hill-climbing", "greedy", "beam"), _NO_EXTENDED_SET),
    ),
}

RULES = tuple(
    dict.fromkeys(
        name for one in COURSES.values() for rules in (one.usual, *one.by_algorithm.values()) for name in rules
    )
)
"""The options that some course sets."""
