"""What someone else's search says that it is: an algorithm's name, and options as ours take them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from explorer.errors import InputError, unknown
from explorer.formats.settings import SETTINGS
from explorer.formats.traces.headings import declared_order
from explorer.kinds import kind_of
from explorer.option import flag
from explorer.search.algorithms import find_algorithm
from explorer.search.conventions import DECLARABLE
from explorer.search.options import OPTIONS
from explorer.search.resolving import discipline_of, resolve_options, switched, to_store
from explorer.store.records import RunRecord
from explorer.trace import Discipline

KNOWN_RULES = ("astar", "ucs", "greedy", "bfs", "dfs")
"""The algorithms that a trace can be judged as."""


def split_keywords(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings of a problem, and the options of a search."""
    given = {name: value for name, value in keywords.items() if value is not None}
    options = {name: value for name, value in given.items() if name in OPTIONS and name not in SETTINGS}
    return {name: value for name, value in given.items() if name not in options}, options


def declared(
    algorithm: str, factor: float | None, options: Mapping[str, Any]
) -> tuple[Discipline | None, dict[str, Any]]:
    """The discipline, if it is known, and the options to store."""
    if not options:
        return declared_order(algorithm, factor), {}
    if strays := [name for name in options if name not in DECLARABLE]:
        raise unknown("option of a recorded search:", strays[0], DECLARABLE)
    chosen = find_algorithm(algorithm)
    resolved = resolve_options(chosen, options)
    rule = discipline_of(switched(chosen, resolved), resolved)
    if factor is not None:
        rule = replace(rule, h_weight=factor)
    if not kind_of(rule).has_plain_open:
        raise InputError(
            f"{flag(next(iter(options)))} cannot be checked for {chosen.name}, which has no plain Open list"
        )
    return rule, {name: value for name, value in to_store(chosen, resolved).items() if name in DECLARABLE}


def as_declared(run: RunRecord, algorithm: str | None, options: dict[str, Any]) -> RunRecord:
    """A stored run, as if it had been declared so. Its nodes stay states or paths, as they were recorded."""
    factor, name = options.pop("factor", None), algorithm or run.algorithm
    rule, stored = declared(name, factor, options)
    if rule is None:
        raise InputError(f'the rules of "{name}" are not known; give -a astar, ucs, greedy, bfs or dfs')
    if algorithm is None and factor is None and run.search_kind.rules_are_known:
        rule = replace(rule, h_weight=run.discipline.h_weight)
    return replace(run, algorithm=name, discipline=replace(rule, tree=run.discipline.tree), options=stored)


def declaration_of(run: RunRecord) -> dict[str, Any]:
    """The algorithm and the fewest options that declare a trace as it now is. If none would, only its weight on h."""
    of_g, of_h = run.search_kind.f_weights
    weight = {"factor": of_h} if of_g and of_h not in (0, 1) else {}

    def is_declared_by(options: Mapping[str, Any]) -> bool:
        with suppress(InputError):
            again = as_declared(run, run.algorithm, {**options, **weight})
            return (again.discipline, again.options) == (run.discipline, run.options)
        return False

    options = dict(run.options)
    if run.algorithm not in KNOWN_RULES or not is_declared_by(options):
        return weight
    for name in reversed(DECLARABLE):
        fewer = {other: value for other, value in options.items() if other != name}
        if is_declared_by(fewer):
            options = fewer
    return {"algorithm": run.algorithm, **options, **weight}
