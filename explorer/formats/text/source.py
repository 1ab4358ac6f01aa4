"""A file to read, and how the user asked for it to be read."""

import builtins
import gc
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from explorer.errors import InputError, shorten
from explorer.formats.settings import SETTINGS
from explorer.formats.text.ambiguity import AmbiguityError
from explorer.problems.account import Account

T = TypeVar("T")

MAX_NESTING = 500
TOO_DEEP = f"nested too deeply; the limit is {MAX_NESTING} levels"
_AT_ONCE = 1024  # items, so few that what they hold stays in the processor's cache
MAX_BYTES = 2**30
"""For files that are read whole. A road graph of 30 million arcs is 700 MB."""


def open_error(name: str, error: Exception) -> InputError:
    cause = "no such file" if isinstance(error, FileNotFoundError) else getattr(error, "strerror", None) or error
    return InputError(f"{shorten(name, 200)}: {str(cause).lower()}")


def _located(name: str, line: int | None, message: str) -> str:
    return f"{name}{f' line {line}' if line else ''}: {message}"


def encoding_error(name: str, line: int | None, encoding: str | None) -> InputError:
    doubt = _located(name, line, f"not {encoding or 'UTF-8'} text, so its encoding must be named")
    usual = {"cp1252": "Western Windows", "utf-16": "Excel's Unicode text"}
    return AmbiguityError(doubt, "encoding", usual)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object. The parser alone would keep the last of two values, in silence."""
    merged = dict(pairs)
    if len(merged) < len(pairs):
        for key, value in pairs:
            if merged[key] != value:
                raise KeyError(key)
    return merged


def within_nesting_limit(document: T) -> T:
    """Parsed JSON, if it is shallow enough. The parser's own limit depends on the version of Python."""
    waiting: list[tuple[int, list[object]]] = [(0, [document])]
    while waiting:
        depth, items = waiting.pop()
        if depth == MAX_NESTING and any(isinstance(item, dict | list) for item in items):
            raise RecursionError
        inner = gc.get_referents(*items)  # what lists and dicts hold, at the speed of C
        waiting += [(depth + 1, inner[at : at + _AT_ONCE]) for at in range(0, len(inner), _AT_ONCE)]
    return document


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)
    encoding: str | None = None
    weight: str | None = None
    decimal: str | None = None
    undirected: bool = False
    layout: str | None = None
    column: tuple[str, ...] = ()
    direction: str | None = None
    lookalikes: str | None = None
    names: str | None = None
    links: str | None = None
    wall: tuple[str, ...] = ()
    floor: tuple[str, ...] = ()
    no_edge: tuple[str, ...] = ()
    sheet: tuple[str, ...] = ()
    unknown: str | None = None
    layer: tuple[str, ...] = ()
    property: tuple[str, ...] = ()
    level: str | None = None
    companion: "Source | None" = None
    """A second file that its format has, such as a PDDL task's domain."""
    beside: tuple["Source", ...] = ()
    """The other files that it names, such as a map's picture or tilesets."""
    account: Account = field(default_factory=Account, repr=False, compare=False)
    """Where its reader notes how it was read, and what was left out."""

    @classmethod
    def read(cls, path: str | os.PathLike[str], **reading: Any) -> "Source":
        file = Path(path).expanduser()
        try:
            if file.stat().st_size > MAX_BYTES:
                raise InputError(f"larger than {MAX_BYTES >> 30} GB, the limit for an input file")
            return cls(file.name, file.read_bytes(), **reading)
        except (OSError, ValueError) as error:
            raise open_error(os.fspath(path), error) from None

    def read_as(self, settings: Mapping[str, Any]) -> "Source":
        """With those of `settings` that say how a file is read."""
        given = {name: settings[name] for name in READING if settings.get(name) is not None}
        return replace(self, **{name: SETTINGS[name].checked(value) for name, value in given.items()})

    @builtins.property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def text(self) -> str:
        """With every line ended by a newline alone."""
        try:
            text = self.data.decode(self.encoding or "utf-8").removeprefix("\ufeff")
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise encoding_error(self.name, line, self.encoding) from None
        except (LookupError, ValueError):
            raise InputError(f'unknown --encoding "{shorten(self.encoding)}"') from None
        if "\0" in text:
            raise encoding_error(self.name, text.count("\n", 0, text.index("\0")) + 1, self.encoding)
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def json(self) -> Any:
        text = self.text()
        try:
            return within_nesting_limit(json.loads(text, object_pairs_hook=_without_repeats))
        except json.JSONDecodeError as error:
            raise self.error(f"not valid JSON at column {error.colno}: {error.msg.lower()}", error.lineno) from None
        except KeyError as error:
            raise self.error(f'one object has two different values for "{shorten(error.args[0])}"') from None
        except RecursionError:
            raise self.error(TOO_DEEP) from None
        except ValueError:
            raise self.error("a number has too many digits") from None

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(_located(self.name, line, message))

    def ask(
        self,
        doubt: str,
        option: str,
        choices: Mapping[str, str],
        line: int | None = None,
        **otherwise: Mapping[str, str],
    ) -> AmbiguityError:
        return AmbiguityError(_located(self.name, line, doubt), option, choices, otherwise)


READING = tuple(
    one.name for one in fields(Source) if one.name not in ("name", "data", "companion", "beside", "account")
)
"""The settings that a `Source` carries to its reader."""
