"""What the form offers, taken from the registries, so that nothing is listed by hand."""

import shlex
from collections.abc import Mapping
from typing import Any

from explorer.formats.loader import COMPANIONS
from explorer.formats.registry import FILES, TRACES, Format
from explorer.formats.settings import FOR_TABLES, SETTINGS
from explorer.formats.typed.reading import NAMES
from explorer.option import Option
from explorer.problems.backdrops import MapBackdrop
from explorer.problems.domains import DOMAINS, all_domains, is_restorable
from explorer.problems.instance import Instance
from explorer.recording.declarations import KNOWN_RULES
from explorer.search.algorithm import Algorithm
from explorer.search.algorithms import ALGORITHMS
from explorer.search.conventions import DECLARABLE
from explorer.search.options import FOR_EVERY_RUN, OPTIONS
from explorer.web.guard import MAX_UPLOAD
from explorer.web.requests import NewRun, query_settings, served_examples

_SHORT_FLAGS = {"-a": "algorithm", "-H": "heuristic"}
_CLIMB = {"algorithm": "hill-climbing"}


def as_fields(values: Mapping[str, object]) -> dict[str, str]:
    """Each value as the text of its field, which is the only form in which the page's script holds one."""

    def text(value: object) -> str:
        if isinstance(value, list | tuple):
            return "\n".join(map(text, value))
        return str(value).lower() if isinstance(value, bool) else str(value)

    return {name: text(value) for name, value in values.items() if value is not None}


def example_requests() -> list[dict[str, Any]]:
    """Each example's own command, as the body of a request."""
    listed = []
    for name, example in served_examples().items():
        body, words = dict[str, Any](problem=name), shlex.split(example.command)[2:]
        for word, following in zip(words, [*words[1:], "-"], strict=False):
            if word.startswith("-"):
                body[_SHORT_FLAGS.get(word, word[2:].replace("-", "_"))] = following.startswith("-") or following
        listed.append({"name": name, "summary": example.summary, "body": body, "kind": example.kind})
    return listed


def _problems() -> list[dict[str, Any]]:
    """The examples, and then each domain that has none. One that can draw its states is meant for local search."""
    examples = [example | {"body": as_fields(example["body"])} for example in example_requests()]
    return examples + [
        {"name": kind, "summary": domain.summary, "body": _CLIMB if domain.code.has_random_states else {}, "kind": kind}
        for kind, domain in DOMAINS.items()
        if all(example["kind"] != kind for example in examples)
    ]


def offered_algorithms() -> list[Algorithm]:
    """All but those that need Python code."""
    return [one for one in ALGORITHMS.values() if not any(OPTIONS[name].opens_files for name in one.needs)]


def _served(options: dict[str, Option]) -> list[Option]:
    return [option for name, option in options.items() if name in NewRun.model_fields]


def fields() -> dict[str, list[Option]]:
    """The declared options, in the groups in which the form shows them."""
    of_query = {"undirected", *(name for kind in all_domains() if is_restorable(kind) for name in query_settings(kind))}
    settings, options = _served(SETTINGS), _served(OPTIONS)
    return {
        "query": [setting for setting in settings if setting.name in of_query],
        "reading": [setting for setting in settings if setting.name not in of_query],
        "method": [option for option in options if option.name not in FOR_EVERY_RUN],
        "limits": [option for option in options if option.name in FOR_EVERY_RUN],
    }


def _format(entry: Format) -> dict[str, object]:
    companion = next((SETTINGS[name].title for name in entry.settings if name in COMPANIONS), entry.companion)
    return {
        "kind": entry.kind,
        "settings": entry.settings,
        "companion": companion,
        "namesFiles": bool(entry.names_files),
    }


def registry() -> dict[str, Any]:
    """For the page's script."""
    return {
        "algorithms": [
            {
                "name": one.name,
                "summary": one.summary,
                "options": [name for name in OPTIONS if one.takes(name) or name in FOR_EVERY_RUN],
                "game": one.for_games,
                "family": one.family.name,
                "informed": one.informed,
                "heuristic": one.usual_heuristic,
                "only_on_grids": one.only_on_grids,
            }
            for one in offered_algorithms()
        ],
        "domains": {
            kind: {
                "heuristics": domain.code.heuristics,
                "heuristic_options": {name: list(domain.code.options_of(name)) for name in domain.code.heuristics},
                "game": domain.code.is_game,
                "family": domain.code.family.name,
                "algorithm": domain.code.family.usual_algorithm,
                "has_map": domain.code.drawn_over is MapBackdrop,
                "settings": query_settings(kind),
                "takes_table": domain.code.from_table is not Instance.from_table,
            }
            for kind, domain in all_domains().items()
            if domain.restorable
        },
        "formats": {ending: _format(entry) for ending, entry in FILES.items()},
        "traces": TRACES,
        "typed": list(NAMES),
        "fields": {one.name: {"title": one.title, "repeats": one.repeats} for one in _served(SETTINGS | OPTIONS)},
        "declarable": {"algorithms": KNOWN_RULES, "options": DECLARABLE},
        "forTables": FOR_TABLES,
        "examples": _problems(),
        "limit": MAX_UPLOAD,
    }
