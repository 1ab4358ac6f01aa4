"""Tells whether a user's code or data has changed, by hashing a pickle of it. No pickle is stored or loaded.

Equal digests mean equal objects. Where that cannot be known, the digests differ.
"""

import hashlib
import inspect
import io
import pickle
import random
import sys
import threading
import uuid
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple, NoReturn

import cloudpickle

from explorer.locations import LIBRARIES
from explorer.problems.state_names import stable_repr

_ATOMS = {int, float, str, bytes, bool, type(None)}
_LOCKS = type(threading.Lock()), type(threading.RLock())
_SHARED_GENERATOR = random.random.__self__  # type: ignore[attr-defined]
_LARGE = 1000  # items


@cache
def _is_installed(package: str, file: str) -> bool:
    """A library on PYTHONPATH is known by the metadata that pip puts beside it."""
    return file.startswith(LIBRARIES) or any(Path(file).parent.parent.glob(f"{package}-*-info"))


def _package(thing: object) -> str:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    return str(name).partition(".")[0]


def _members(owner: type | ModuleType) -> dict[str, object]:
    """Without Python's own bookkeeping, which holds paths and caches."""
    members = vars(owner).items()
    return {k: v for k, v in members if inspect.isfunction(v) or not k.startswith(("__", "_abc_"))}


class _PlainPickler(pickle.Pickler):
    """Several times faster, for numbers and text in lists, tuples and dicts. In protocol 3 it refuses sets too."""

    def reducer_override(self, value: object) -> NoReturn:
        raise pickle.PicklingError


class _Hasher(cloudpickle.Pickler):
    """Pickles each object by itself, with numbers for those that it holds, so that no depth is too great."""

    def __init__(self, subject: object, home: str) -> None:
        self.hash, self._home = hashlib.sha256(), home
        super().__init__(SimpleNamespace(write=self.hash.update), protocol=5)
        self.fast = True  # no memo: whether two equal strings are one object must not matter
        self.objects, self._numbers, self._at_top = [subject], {id(subject): 0}, True

    def persistent_id(self, value: Any) -> int | None:
        if self._at_top or type(value) in _ATOMS or (type(value) is tuple and tuple not in map(type, value)):
            self._at_top = False
            return None
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self.objects)
            self.objects.append(value)
        return self._numbers[id(value)]

    def add(self, value: Any) -> None:
        try:
            for part in self._parts(value):
                if not self._add_table(part):
                    self._at_top = True
                    self.dump(part)
        except Exception:  # what cannot be pickled may hold anything, unless it is a lock or a file that is not read
            is_inert = isinstance(value, _LOCKS) or (
                isinstance(value, io.IOBase) and (value.closed or value.writable())
            )
            self.hash.update(b"" if is_inert else uuid.uuid4().bytes)

    def _add_table(self, value: Any) -> bool:
        if type(value) not in (dict, list, tuple) or len(value) < _LARGE:
            return False
        try:
            _PlainPickler(content := io.BytesIO(), 3).dump(value)
        except (pickle.PicklingError, RecursionError):
            return False
        self.hash.update(content.getbuffer())
        return True

    def is_users(self, definition: object) -> bool:
        package = _package(definition)
        if package == "explorer" or package in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(package), "__file__", None)
        return package == self._home or not file or not _is_installed(package, file)

    def _globals_of(self, function: FunctionType) -> dict[str, object]:
        """Cloudpickle finds those that a function uses, if it cannot be imported, as a copy cannot."""
        scope = function.__globals__
        # It gets the names alone: for each package among the values it would go through all imported modules.
        names = dict.fromkeys(scope) | {name: scope[name] for name in scope.keys() & {"__name__"}}
        copy = FunctionType(function.__code__, names, closure=function.__closure__)
        return {name: scope[name] for name in self.reducer_override(copy)[2][1]["__globals__"]}

    def _parts(self, value: Any) -> list[object]:
        """What to pickle for a value. Left alone, pickle gives only the name of code, and a set in any order."""
        kind = type(value)
        if isinstance(value, set | frozenset):
            return [[kind, getattr(value, "__dict__", None)], sorted(value, key=stable_repr)]
        if kind is CodeType:
            return [[value.co_code, value.co_exceptiontable, value.co_consts, value.co_names, value.co_varnames]]
        if kind is FunctionType and (self.is_users(value) or self.reducer_override(value) is not NotImplemented):
            used = self._globals_of(value)
            return [[value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value), used]]
        if isinstance(value, type):
            followed = any(map(self.is_users, [value, *filter(inspect.isfunction, vars(value).values())]))
            return [[value.__qualname__, [value.__bases__, _members(value)] if followed else value.__module__]]
        if isinstance(value, ModuleType):
            return [_members(value) if self.is_users(value) else value.__name__]
        if self.is_users(kind):
            return [value, [object.__getstate__(value)]]  # with whatever its own `__getstate__` leaves out
        if _package(kind) == "explorer" and hasattr(kind, "key"):
            return [value.key()]
        if kind is not FunctionType and callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):
            return [[kind, value.__wrapped__, getattr(value, "__self__", None)]]  # `functools.cache`, `numba.njit`
        return [kind.__name__ if value is _SHARED_GENERATOR else value]


class Digest(NamedTuple):
    text: str
    classes: list[type]
    """The user's own, among all that the subject holds or its code names."""


def digest(subject: object, definition: object) -> Digest:
    """The package of `definition`, the subject's class or function, counts as the user's even if it is installed."""
    hasher = _Hasher(subject, _package(definition))
    for value in hasher.objects:  # which grows
        hasher.add(value)
    classes = [kind for kind in hasher.objects if isinstance(kind, type) and hasher.is_users(kind)]
    return Digest(hasher.hash.hexdigest()[:32], classes)
