"""Arrays whose items are Python's own numbers.

NumPy's are not: its `True + True` is `True`, its int8 100 times 3 is 44, and its unsigned 1 - 3 is 254.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

_NUMERIC = "biufO"
_MOST_WIDENED = 1 << 22  # items
_ON_TRUTH_VALUES_AS_NUMBERS = (np.add, np.subtract, np.negative, np.matmul)


def plain(value: Any) -> Any:
    """What NumPy gave, as a Python number or as an array that yields them."""
    if isinstance(value, np.number | np.bool_):
        return value.item()
    if type(value) is np.ndarray and value.dtype.kind in _NUMERIC:
        return value.view(PythonArray)
    return tuple(map(plain, value)) if type(value) is tuple else value


def _widened(array: np.ndarray) -> np.ndarray:
    """An array of integers as signed words, or as Python's integers if some item does not fit one."""
    if array.dtype.kind not in "iu":
        return array
    fits = array.dtype != np.uint64 or not array.size or array.max() < 2**63
    return array.astype(np.int64 if fits else object, copy=False)


def as_kept_on_self(array: np.ndarray) -> np.ndarray:
    """In signed words, unless it is a large table, such as a pattern database, or uses bit 63."""
    wide = _widened(array) if array.size <= _MOST_WIDENED else array
    return array if wide.dtype == object else wide


def _as_words(array: np.ndarray) -> np.ndarray:
    """A state of unsigned words is an array of objects, with which NumPy can do little. Its bytes are addresses."""
    if array.dtype == object and all(isinstance(item, int) for item in array.flat):
        for word in (np.int64, np.uint64):
            with suppress(OverflowError):
                return np.array(array.tolist(), word)
    return array


def _bare(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, PythonArray) else value


def _position(index: Any) -> Any:
    """To Python, `True` is the index 1. NumPy would take it for a mask."""
    if type(index) is tuple and not {bool, PythonArray}.isdisjoint(map(type, index)):
        return tuple(map(_position, index))
    if type(index) is PythonArray:
        return _as_words(index)
    return int(index) if type(index) is bool else index


def _as_operand(value: Any, ufunc: np.ufunc) -> Any:
    if not isinstance(value, np.ndarray):
        return value
    is_counted = value.dtype == bool and ufunc in _ON_TRUTH_VALUES_AS_NUMBERS
    return value.astype(np.int64) if is_counted else _widened(value)


def _giving_plain(method: str) -> Callable[..., Any]:
    return lambda self, *arguments, **keywords: plain(getattr(_bare(self), method)(*arguments, **keywords))


class PythonArray(np.ndarray):
    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and self.ndim == 1:
            return self.item(index)
        return plain(super().__getitem__(_position(index)))

    def __setitem__(self, index: Any, value: Any) -> None:
        np.ndarray.__setitem__(self, index if type(index) is int else _position(index), value)

    def __iter__(self) -> Iterator[Any]:
        return map(self.item if self.ndim == 1 else self.__getitem__, range(len(self)))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        operands = list(map(_bare, inputs))
        if "out" in keywords:
            keywords["out"] = tuple(map(_bare, keywords["out"]))
        elif method != "at":  # which also writes in place
            operands = [_as_operand(operand, ufunc) for operand in operands]
        return plain(getattr(ufunc, method)(*operands, **keywords))

    def tobytes(self, order: Any = "C") -> bytes:
        return _as_words(_bare(self)).tobytes(order)

    def __repr__(self) -> str:
        return repr(_bare(self))

    # The methods that give a number without going through a ufunc.
    argmax, argmin, searchsorted, take = map(_giving_plain, ("argmax", "argmin", "searchsorted", "take"))

    def dot(self, other: Any, out: None = None) -> Any:  # type: ignore[override]
        return self @ other
