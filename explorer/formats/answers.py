"""A list of states as a student types it, and a table of a class's answers."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from os import PathLike
from typing import Any

from explorer.errors import InputError, shorten
from explorer.formats.loader import as_table
from explorer.formats.loose_lists import readings
from explorer.formats.text.left_out import left_out_of
from explorer.formats.text.sheet import read_sheet
from explorer.formats.text.source import Source
from explorer.formats.text.tables import Table
from explorer.jit.values import for_python
from explorer.problems.graphs.graph import Graph
from explorer.problems.instance import Instance
from explorer.problems.python.usercode import user_code
from explorer.problems.space import successors
from explorer.problems.state_names import text_of

LONGEST_ANSWER = 2000
_LONGEST_LOOSE_TEXT = 100_000  # characters
_COLUMNS = {"name": ("name", "student", "studentname"), "answer": ("answer", "response", "order")}


def _split(instance: Instance, answer: str) -> list[str]:
    if instance.typed_state:
        parts = re.findall(instance.typed_state, answer)
    elif re.search(";|\n|→|->", answer):
        parts = re.split(";|\n|→|->", answer)
    else:  # by commas outside brackets, or else by spaces
        parts = re.findall(r"(?:\((?:[^()]|\([^()]*\))*\)|[^,])+", answer)
        if len(parts) == 1 and "(" not in answer and not _is_state(instance, answer):
            parts = answer.split()
    return [part.strip() for part in parts if part.strip()]


def _names_near_the_start(instance: Instance) -> list[str]:
    """Python code cannot read a state's text, so its states are known only by making them."""
    with instance.at_work(blind := instance.fit("zero")), user_code():
        space, states, seen = for_python(blind.space), [instance.root], {instance.root}
        for state in islice(states, LONGEST_ANSWER):
            children = dict.fromkeys(child for _, child, _ in successors(space, state) if child not in seen)
            states += children
            seen.update(children)
        return instance.state_texts(states)


def _listed_in(instance: Instance, answer: str) -> list[str]:
    """By the usual separators, or else by the one way in which the problem's own names fit the text."""
    parts = _split(instance, answer)
    if isinstance(instance, Graph):
        if all(_is_state(instance, part) for part in parts):
            return parts
        names = instance.network.names
    elif instance.parses_states or instance.is_game:
        bracketed = re.fullmatch(r"\s*\[([^\[\]]*)\]\s*", answer)
        return _split(instance, bracketed[1]) if bracketed and not _is_state(instance, answer) else parts
    elif not parts or parts[0].replace(" ", "") == instance.state_texts([instance.root])[0].replace(" ", ""):
        return parts
    else:
        names = _names_near_the_start(instance)
    found = readings(answer, names) if len(answer) <= _LONGEST_LOOSE_TEXT else []
    if len(found) > 1:
        one, other = (shorten(", ".join(reading)) for reading in found)
        raise InputError(f'"{shorten(answer)}" may mean {one} or {other}; write each name in full, between commas')
    return found[0] if found else parts


def parse_answer(instance: Instance, answer: str | Sequence[Any]) -> list[str]:
    if isinstance(answer, str):
        parts = _listed_in(instance, answer)
    else:
        parts = [text for part in answer if (text := text_of(part).strip())]
    if not 0 < len(parts) <= LONGEST_ANSWER:
        raise InputError(f'--answer must list from 1 to {LONGEST_ANSWER:,} states, as in "S,A,B"')
    if not instance.parses_states or instance.is_game:  # a game's leaves may be given by their values
        return parts
    if all(re.fullmatch(r"S\d+", part) and not _is_state(instance, part) for part in parts[:2]):
        raise InputError("--answer must list the states themselves: names such as S0 and S1 belong to one run's replay")
    return instance.state_texts([instance.state_of(part) for part in parts])


def read_answers(
    path: str | PathLike[str], settings: Mapping[str, Any] | None = None
) -> tuple[list[tuple[str, str]], Sequence[str]]:
    """Each row's name and answer, and what was left out. An answer with bare commas runs on to the end of its row."""
    with read_sheet(as_table(Source.read(path), settings or {})) as sheet:
        table = Table(sheet, _COLUMNS, runs_on="answer")
    return list(zip(table.cells("name"), table.cells("answer"), strict=True)), left_out_of(sheet.source)


def _is_state(instance: Instance, text: str) -> bool:
    try:
        return instance.state_of(text.strip()) is not None
    except InputError:
        return False
