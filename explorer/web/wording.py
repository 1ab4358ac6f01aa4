"""Errors and findings as a visitor should read them: with no flag, no command and no folder of the server's."""

import re
from dataclasses import replace
from pathlib import Path

from fastapi.exceptions import RequestValidationError

from explorer.errors import ExplorerError, StoreError, shorten
from explorer.formats.loader import COMPANIONS
from explorer.formats.settings import SETTINGS
from explorer.formats.text.ambiguity import AmbiguityError
from explorer.option import flag
from explorer.render.advice import without_commands
from explorer.render.document import Block, Document, Link, Table
from explorer.search.options import OPTIONS

_FLAG = re.compile(
    r"""
    "[^"]*" | `[^`]*`                                            # a user's text, or a whole command
    | (?P<lead>\b(?:give|with|use|or|and|such\ as)\ )?
      (?<![\w-]) (?P<flag>--[a-z]+(?:-[a-z]+)* | -H\ FILE\.csv | -H\b)
      (?(lead) (?:\ (?![(]|and\b|or\b|if\b) (?P<value>[^\s;]*[^\s;,]))? )
    """,
    re.VERBOSE,
)
_CODE_INSTEAD = " or FILE.py:NAME"  # which the service never loads
_STORED_SENTENCES = ("result", "note", "optimal")
"""The facts of a run in which any flag may stand. Elsewhere in a finding, what looks like one may be a user's name."""
_EMPTY_WORDS = ("N", "FILE")  # they stand for a value, and say nothing about it


def _fields() -> dict[str, tuple[str, str]]:
    """By flag, the name and the label of its field."""
    declared = {one.flag: (one.name, one.title) for one in (SETTINGS | OPTIONS).values() if not one.opens_files}
    second_files = {flag(name): ("companion", SETTINGS[name].title) for name in COMPANIONS}
    return (
        declared | second_files | {"-H": ("heuristic", "Heuristic"), "-H FILE.csv": ("heuristic_table", "Table of h")}
    )


def in_page_words(message: str) -> str:
    """`give --goal x,y` becomes `give “Goal” as x,y`. A flag that has no field stays, unless it is known advice."""
    fields = _fields()

    def reworded(match: re.Match[str]) -> str:
        if match["flag"] not in fields:
            return match[0]
        lead, value = match["lead"] or "", match["value"]
        if lead == "such as " and value:
            return lead + value
        return f"{lead}“{fields[match['flag']][1]}”" + (f" as {value}" if value and value not in _EMPTY_WORDS else "")

    return _FLAG.sub(reworded, without_commands(message))


def _fact_for_page(name: str, *texts: str) -> list[str]:
    return [name, *map(in_page_words if name in _STORED_SENTENCES else without_commands, texts)]


def _for_page(block: Block) -> Block:
    if type(block) is str:
        return without_commands(block)
    if not isinstance(block, Table):
        return block
    if not block.headings:
        return replace(block, rows=[_fact_for_page(*row) for row in block.rows])
    if block.headings[0] == "run":
        return replace(block, rows=[[Link(run, f"/runs/{run}"), *cells] for run, *cells in block.rows])
    return block


def for_page(document: Document) -> Document:
    """Its sentences in a page's words, and with a link for each run that a table lists."""
    return [block for block in map(_for_page, document) if block != ""]


def error_json(error: ExplorerError, store: Path) -> dict[str, object]:
    """An error as JSON, with the `fields` that it names and the `question` that it asks."""
    message, fields = str(error).replace(_CODE_INSTEAD, ""), _fields()
    if isinstance(error, StoreError) and store.parent.name:  # other errors may repeat what a visitor typed
        message = message.replace(str(store), store.name).replace(str(store.parent), "of the store")
    named = [fields[match["flag"]][0] for match in _FLAG.finditer(message) if match["flag"] in fields]
    fault: dict[str, object] = {"detail": in_page_words(message)}
    if named:
        fault["fields"] = list(dict.fromkeys(named))
    if isinstance(error, AmbiguityError):
        fault["question"] = error.question() | {"doubt": in_page_words(error.doubt)}
    return fault


def invalid_field(error: RequestValidationError) -> dict[str, object]:
    """The first fault in a request's form, such as a text where a number belongs."""
    fault = error.errors()[0]
    name = shorten(fault["loc"][1 if len(fault["loc"]) > 1 else 0])
    if (field := _fields().get(flag(name))) is None:
        return {"detail": f"{name}: {fault['msg'].lower()}"}
    return {"detail": f"“{field[1]}”: {fault['msg'].lower()}", "fields": [name]}
