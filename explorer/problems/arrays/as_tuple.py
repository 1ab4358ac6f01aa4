"""A user's object in the form that numba can take: a tuple of the numbers and arrays that its methods read."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np

from explorer.jit.python_numbers import as_kept_on_self
from explorer.jit.reach import captured, globals_in, names_in, source_function


def _keeps_integers(array: np.ndarray, given: object) -> bool:
    """NumPy makes floats of a list that has both negative numbers and ones past 2^63."""
    return (
        array.dtype.kind != "f"
        or isinstance(given, np.ndarray)
        or not (np.isfinite(array) & (abs(array) > 2**53)).any()
    )


def _as_field(value: Any) -> Any:
    """None for what compiled code cannot hold."""
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if isinstance(value, bool | int | float):
        return value if not isinstance(value, int) or abs(value) < 2**63 else None
    if isinstance(value, tuple) and len(value) < 100:
        parts = tuple(map(_as_field, value))
        if all(part is not None for part in parts):
            return parts
    if isinstance(value, list | tuple | range | np.ndarray):
        with suppress(ValueError, OverflowError):  # rows of unequal length
            array = as_kept_on_self(np.asarray(value))
            if array.dtype.kind in "biuf" and _keeps_integers(array, value):
                return array if array.flags.c_contiguous else array.copy()
    return None


def _as_method(member: Any) -> FunctionType | None:
    if not isinstance(member, staticmethod):
        return source_function(member)
    function = member.__func__
    return lambda self, *arguments: function(*arguments)  # type: ignore[return-value]


def _called_by(function: FunctionType) -> Iterator[FunctionType]:
    named = (function.__globals__.get(name) for name in globals_in(function.__code__))
    return filter(None, map(source_function, (*named, *captured(function))))


def as_tuple(problem: Any, roles: Mapping[str, Callable[..., Any]]) -> Any:
    """It has the methods `roles`, which take the problem first, and whatever members those name."""
    fields, methods = dict[str, Any](), dict(roles)
    waiting = list(filter(None, map(source_function, roles.values())))
    for function in waiting:
        reached = list(_called_by(function))
        for name in names_in(function.__code__):
            member = None if name.startswith("__") else inspect.getattr_static(problem, name, None)
            if member is None or name in fields:
                continue
            if name not in getattr(problem, "__dict__", ()) and (method := _as_method(member)):
                reached.append(methods.setdefault(name, method))  # type: ignore[arg-type]
            elif (value := _as_field(getattr(problem, name, None))) is not None:
                fields[name] = value
        waiting += [callee for callee in dict.fromkeys(reached) if callee not in waiting]
    fields = fields or {"": 0}  # numba has no use for an empty tuple
    members = {"_fields": tuple(fields), "__module__": type(problem).__module__, **methods}
    return type(type(problem).__name__, (tuple,), members)(fields.values())
