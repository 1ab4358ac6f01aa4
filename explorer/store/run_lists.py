"""Questions about many runs: which have some words, which hold a whole space, and what they have proved."""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Any

from sqlalchemy import ColumnElement, func, select

from explorer.costs import same
from explorer.store.file.database import Store
from explorer.store.models import runs
from explorer.store.records import RunRecord, list_records

_TEXTS = ("problem", "heuristic", "status", "label", "experiment", "instance", "configuration", "record")
_JOINTS = ("run", "on", "from", "to")  # as in "astar on romania from Arad"

_Test = Callable[[int, str, str], bool]
"""Of a run's id, its algorithm and the rest of its text."""


def enumerations_of(store: Store, run: RunRecord) -> list[RunRecord]:
    """The traces that set out to hold all that the start of this run's problem can reach, the newest first."""
    same_problem, traced = runs.c.problem_key == run.problem_key, runs.c.record.in_(("full", "packed"))
    found = list_records(store, same_problem, traced, order=runs.c.id.desc())
    return [one for one in found if one.is_enumeration and not one.is_imported]


def exact_answers_to(store: Store, run: RunRecord) -> list[RunRecord]:
    """The runs that proved a best move in this run's game, the newest first."""
    proved = runs.c.problem_key == run.problem_key, runs.c.exact.is_(True), runs.c.best_move.is_not(None)
    return [one for one in list_records(store, *proved, order=runs.c.id.desc()) if not one.is_imported]


def proved_optima(store: Store) -> dict[str, float]:
    """By problem. Python code can change behind an unchanged key; two different optima show it, and neither is used."""
    c = runs.c
    proved = select(c.problem_key, func.min(c.cost), func.max(c.cost)).where(c.optimal).group_by(c.problem_key)
    with store.reading() as connection:
        return {key: least for key, least, most in connection.execute(proved) if same(least, most)}


def _folded(text: str) -> str:
    """SQLite knows the cases of ASCII letters only."""
    return unicodedata.normalize("NFKC", text).casefold()


def _test_for(word: str, algorithms: Collection[str]) -> _Test:
    alone = re.compile(rf"(?<![\w,]){re.escape(word)}(?![\w,])").search
    if re.fullmatch("#?[0-9]+", word):
        return lambda run_id, _, text: str(run_id) == word.removeprefix("#") or bool(alone(text))
    spellings = word, word.replace("*", "star"), word.removesuffix("*"), word.replace("-", "")
    if name := next((spelling for spelling in spellings if spelling in algorithms), None):
        return lambda _, algorithm, text: algorithm == name or bool(alone(text))
    return lambda _, algorithm, text: word in algorithm or word in text


def matching_ids(
    store: Store, search: str, algorithms: Collection[str], *conditions: ColumnElement[bool], order: Any
) -> list[int]:
    """The runs that have each word of `search`, in any case. A number, or one of `algorithms`, must match whole.

    An algorithm may be written as in a book: A* or alpha-beta.
    """
    if not store.exists():
        return []
    words = _folded(search).split()
    tests = [_test_for(word, algorithms) for word in [word for word in words if word not in _JOINTS] or words]
    ends = runs.c.recipe["start"], runs.c.recipe["goal"]
    query = select(runs.c.id, runs.c.algorithm, *ends, *(runs.c[name] for name in _TEXTS))
    with store.reading() as connection:
        rows = connection.execute(query.where(*conditions).order_by(order, runs.c.id)).all()
    found = []
    for run_id, algorithm, start, goal, *texts in rows:
        parts = [start, *(goal if isinstance(goal, list) else [goal]), *texts]
        text = _folded("\n".join(str(part) for part in parts if part is not None))
        if all(test(run_id, _folded(algorithm), text) for test in tests):
            found.append(run_id)
    return found
