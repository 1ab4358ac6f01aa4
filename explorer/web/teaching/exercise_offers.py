"""What the form for an exercise offers, from the registries that a spec is checked against."""

from typing import Any

from explorer.search.algorithms import find_algorithm
from explorer.search.options import OPTIONS
from explorer.teaching.exercises.handouts.words import title_of
from explorer.teaching.exercises.model import MOST_EXPANSIONS, USUAL_EXPANSIONS
from explorer.teaching.exercises.question_kinds import BLIND_BY_COST, KINDS, QuestionKind
from explorer.teaching.exercises.requirements import REQUIREMENTS
from explorer.teaching.exercises.spec import OPTION_KEYS, POINTS

_TYPES: dict[type, str] = {bool: "flag", int: "whole", float: "number", list: "range"}


def _field(key: str, usual: object, hint: str = "") -> dict[str, Any]:
    """Its label is its key, which errors use. `usual_with` has the algorithms that change its default."""
    kind = _TYPES.get(type(usual), "text")
    return {"key": key, "type": kind, "usual": usual, "usual_with": {}, "hint": hint, "choices": []}


def _rule(key: str, traits: QuestionKind) -> dict[str, Any]:
    option = OPTIONS[OPTION_KEYS[key]]
    takers = [name for name in traits.algorithms if find_algorithm(name).takes(option.name)]
    field = _field(key, None, option.help)
    return field | {"type": _TYPES.get(option.type, "text"), "choices": option.choices, "takers": takers}


def _size(key: str, traits: QuestionKind) -> dict[str, Any]:
    field = _field(key, traits.shape[key], traits.hints.get(key, ""))
    return (
        field | {"usual_with": dict.fromkeys(BLIND_BY_COST, traits.shape_by_cost[key])}
        if key in traits.shape_by_cost
        else field
    )


def _offer(traits: QuestionKind) -> dict[str, Any]:
    counted = "leaves that alphabeta reads" if traits.is_game else "for each algorithm"
    usual = (1, MOST_EXPANSIONS) if traits.is_game else USUAL_EXPANSIONS
    expansions = _field("expansions", list(usual), f"{counted}, up to {MOST_EXPANSIONS}")
    rules = [_rule(key, traits) for key in OPTION_KEYS if not (traits.is_game and key == "depth")]
    return {
        "algorithms": {name: title_of(name) for name in traits.algorithms},
        "requirements": {name: REQUIREMENTS[name].meaning for name in traits.requirements},
        "fields": [_field("points", float(POINTS)), *(_size(key, traits) for key in traits.shape), expansions],
        "rules": [rule for rule in rules if rule["takers"]],
    }


def offers() -> dict[str, Any]:
    return {name: _offer(traits) for name, traits in KINDS.items()}
