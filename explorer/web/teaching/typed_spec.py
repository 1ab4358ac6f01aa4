"""A spec as the form sends it, with its numbers as they were typed, and its faults in the form's words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from explorer.errors import InputError, shorten
from explorer.formats.text.numbers import typed_number
from explorer.formats.text.toml_tables import located
from explorer.teaching.exercises.model import Student
from explorer.teaching.exercises.spec import Spec, spec_of
from explorer.web.teaching.exercise_offers import offers

_TOML_PAIR = re.compile(r'"[^"]*"|(?P<key>\w+) = (?P<value>"[^"]*"|\w+)')
"""It passes over a user's text."""
_IN_A_MENU = {"true": "yes", "false": "no"}


def _as_a_field(pair: re.Match[str]) -> str:
    if not pair["key"]:
        return pair[0]
    value = _IN_A_MENU.get(pair["value"], pair["value"].strip('"'))
    return f"“{pair['key']}”" if value == "N" else f"“{pair['key']}” as {value}"


@contextmanager
def in_the_forms_words() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = re.sub(r"^the spec, \[\[questions]]", "Question", str(error)).removeprefix("the spec: ")
        message = message.replace("[[questions]]", "questions").replace("[least, most]", "from least to most")
        raise InputError(_TOML_PAIR.sub(_as_a_field, message)) from None


def _number(key: str, value: object, is_whole: bool) -> object:
    if not isinstance(value, str):
        return value
    with located(key):
        number = typed_number(value, is_whole)
    return int(number) if number.is_integer() else number


def _range(field: dict[str, Any], ends: list[object], algorithms: object) -> list[object]:
    """An end that is left empty is the usual one."""
    ticked = algorithms if isinstance(algorithms, list) else []
    usual = next((pair for name, pair in field["usual_with"].items() if name in ticked), field["usual"])
    return [usual[at] if end == "" else _number(field["key"], end, True) for at, end in enumerate(ends)]


def _question(typed: Any, offered: dict[str, Any]) -> Any:
    """What has the wrong shape stays, for the spec's reader to refuse."""
    if not isinstance(typed, dict) or not (offer := offered.get(str(typed.get("kind")))):
        return typed
    question = dict(typed)
    for field in (*offer["fields"], *offer["rules"]):
        key, value = field["key"], typed.get(field["key"])
        if field["type"] == "range" and isinstance(value, list) and len(value) == 2:
            question[key] = _range(field, value, typed.get("algorithms"))
        elif field["type"] in ("whole", "number") and key in typed:
            question[key] = _number(key, value, field["type"] == "whole")
    return question


def _no_file(name: str) -> tuple[list[Student], Sequence[str]]:
    raise InputError(f'students is "{shorten(name)}", but the service reads no file of the server\'s; list the names')


@in_the_forms_words()
def typed_spec(typed: dict[str, Any]) -> Spec:
    given, offered = dict(typed), offers()
    if isinstance(seed := typed.get("seed"), str) and re.fullmatch(r"-?[0-9]{1,100}", seed):
        given["seed"] = int(seed)  # a float is too short for a seed that cannot be guessed
    if "count" in typed:
        given["count"] = _number("count", typed["count"], True)
    if isinstance(questions := typed.get("questions"), list):
        given["questions"] = []
        for number, question in enumerate(questions, 1):
            with located(f"Question {number}"):
                given["questions"].append(_question(question, offered))
    return spec_of(given, _no_file)
