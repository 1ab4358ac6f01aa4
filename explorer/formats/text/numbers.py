"""A column of numbers as people type them: with decimal commas, thousands separators or stray spaces."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import floor
from typing import Any

import numpy as np

from explorer.errors import InputError, shorten
from explorer.formats.text.ambiguity import AmbiguityError

_OTHER = {".": ",", ",": "."}
_NUMBER = re.compile(r"\s*[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?\s*")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SPACED = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_WITH_MARK = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d{{0,2}}(\{other}\d{{3}})+)(\{mark}\d*)?([eE][+-]?\d+)?|[+-]?inf(inity)?", re.I)
    for mark, other in _OTHER.items()
}

Complain = Callable[[int, str], InputError]
"""Makes the error for the cell at an index."""


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _decimals_or_thousands(doubt: str, cell: str) -> AmbiguityError:
    """The answer is the decimal mark, so for 1,004 the answer "comma" is the small number."""
    as_decimal, as_whole = cell.replace(",", "."), cell.replace(",", "").replace(".", "")
    seen, other = ("comma", "point") if "," in cell else ("point", "comma")
    below = floor(float(as_decimal))
    readings = {seen: as_decimal, other: as_whole}
    labels = {
        seen: f"It is between {below} and {below + 1}: the {seen} marks decimals",
        other: f"It is {as_whole}: the {seen} separates thousands",
    }
    if below == float(as_decimal):
        labels[seen] = f"It is {below}: the {seen} marks decimals"
    return AmbiguityError(doubt, "decimal", {mark: readings[mark] for mark in ("point", "comma")}, labels=labels)


def _decimal_mark(cells: Sequence[str], separator: str, what: str, complain: Complain) -> str:
    """The mark that the first telling cell uses. 1,234 tells nothing, nor does 1.234 between semicolons."""
    usual, doubtful = "," if separator == ";" else ".", None
    for index, cell in enumerate(cells):
        if _EITHER.fullmatch(cell):
            if doubtful is None and (usual == "," or "," in cell):
                doubtful = index
        elif len(fits := [mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(cell)]) == 1:
            return fits[0]
    if doubtful is not None:
        cell = cells[doubtful]
        doubt = complain(doubtful, f'{what} "{cell}" could have three decimals or a thousands separator')
        raise _decimals_or_thousands(str(doubt), cell)
    return usual


def parse_numbers(cells: Sequence[str], separator: str, decimal: str | None, what: str, complain: Complain) -> Any:
    if decimal not in (None, "point", "comma", ".", ","):
        raise InputError(f'--decimal "{shorten(decimal)}" must be point or comma')
    mark = decimal and {"point": ".", "comma": ","}.get(decimal, decimal)
    joined = "".join(cells)
    if "_" not in joined and (mark == "." or "." not in joined or (mark is None and separator != ";")):
        with suppress(ValueError):
            numbers = np.fromiter(map(float, cells), float, len(cells))
            if not np.isnan(numbers).any():
                return numbers
    cells = [_SPACED.sub("", cell.strip()).replace("−", "-").replace("∞", "inf") for cell in cells]
    mark = mark or _decimal_mark(cells, separator, what, complain)
    numbers = np.empty(len(cells))
    for index, cell in enumerate(cells):
        try:
            if not _WITH_MARK[mark].fullmatch(cell):
                raise ValueError
            numbers[index] = float(cell.replace(_OTHER[mark], "").replace(",", "."))
        except ValueError:
            mixed = _WITH_MARK[_OTHER[mark]].fullmatch(cell) and any(map(str.isdigit, cell))
            cause = f'does not use the decimal mark "{mark}" as the rest do' if mixed else "is not a number"
            raise complain(index, f'{what} "{shorten(cell)}" {cause}' if cell else f"the {what} is missing") from None
    return numbers


def _could_be(cell: str, readings: Iterable[str]) -> InputError:
    either = " or ".join(f"{float(reading):g}" for reading in readings)
    return InputError(f'"{cell}" could be {either}; write the one that you mean')


def typed_number(text: str, is_whole: bool) -> float:
    """One number, such as 5,000 or 1,5 or 2e6. Where it must be whole, a mark before three digits parts thousands."""
    if not (cell := text.strip()):
        raise InputError("the number is missing")
    if is_whole and _EITHER.fullmatch(cell):
        digits = cell.replace(",", "").replace(".", "")
        if cell.endswith(".000"):  # as a program may print a whole number
            raise _could_be(cell, (digits, cell))
        return float(digits)
    try:
        number = float(parse_numbers([cell], ",", None, "", lambda _, fault: InputError(fault.strip()))[0])
    except AmbiguityError as error:
        raise _could_be(cell, error.choices.values()) from None
    if is_whole and not number.is_integer():
        raise InputError(f'"{shorten(cell)}" is not a whole number')
    return number
