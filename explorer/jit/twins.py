"""A user's code and data as a twin in which every array yields Python's own numbers, wherever it is kept.

The originals are left as they are. Only code, and what holds an array, is copied, so that the user still sees what a
search does to a counter or a cache.
"""

import copy
import inspect
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum
from functools import cached_property, lru_cache, partial, wraps
from operator import is_
from types import CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from explorer.jit.inversion import INVERSE, calling_inverse, inverse
from explorer.jit.python_numbers import as_kept_on_self, plain
from explorer.jit.reach import globals_in
from explorer.locations import LIBRARIES

_ATOMS = {int, float, bool, str, bytes, type(None)}
_CACHED_FUNCTION = type(lru_cache(abs))
_DEEPEST = 40  # objects within objects


class _NumpyFunction:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return plain(self._function(*arguments, **keywords))

    def __getattr__(self, name: str) -> Any:
        """Such as `np.maximum.reduce`."""
        member = getattr(self._function, name)
        return _NumpyFunction(member) if inspect.isbuiltin(member) else member


def _giving_plain(cached: Any) -> Callable[..., Any]:
    @wraps(cached)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return plain(cached(*arguments, **keywords))

    vars(call).update(cache_info=cached.cache_info, cache_clear=cached.cache_clear)
    return call


def _cast(kind: type[np.integer]) -> type:
    """`np.uint8(1)` gives Python's 1, and `np.uint8` still serves as an array's type."""
    return type(kind.__name__, (kind,), {"__new__": lambda _, value=0: plain(kind(value))})


def _package(thing: object) -> str:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    return str(name).partition(".")[0]


def _undecorated(value: object) -> object:
    """A function that its author has given to numba is compiled from its source, and so is run from that too.

    Python cannot run one that names numba's own types, as in `np.zeros(9, numba.int64)`.
    """
    function = getattr(value, "py_func", None) if _package(type(value)) == "numba" else None
    if function is None:
        return value
    named = map(function.__globals__.get, globals_in(function.__code__))
    return value if any(_package(one) == "numba" and not hasattr(one, "py_func") for one in named) else function


def _attributes(value: object) -> dict[str, Any]:
    """With those in slots."""
    state: Any = object.__getstate__(value)
    parts = state if isinstance(state, tuple) else [state]
    return {name: member for part in parts if part for name, member in part.items()}


class Twins:
    def __init__(self, home: object) -> None:
        """The package of `home`, a class or a function, counts as the user's even if it is installed."""
        self._home = _package(home)
        self._made: dict[int, tuple[object, Any]] = {}
        """By id: the original, kept so that its id is not used again, and its twin."""
        self._scopes: dict[int, tuple[dict[str, Any], dict[str, Any], set[str]]] = {}
        """By id: a module's globals, the twins' copy of them, and the names that its functions assign."""
        self._depth = 0

    def of(self, value: Any) -> Any:
        if type(value) in _ATOMS or self._depth > _DEEPEST:
            return value
        if id(value) not in self._made:
            self._note(value, value)  # for whatever refers back to it
            self._depth += 1
            try:
                self._note(value, self._twin(value))
            finally:
                self._depth -= 1
        return self._made[id(value)][1]

    def of_object(self, subject: Any) -> Any:
        """A copy, with twins of its methods, even if it holds no array."""
        twin = self._note(subject, copy.copy(subject))
        with suppress(TypeError):  # a class that takes no subclass
            object.__setattr__(twin, "__class__", self._subclass(type(subject)))
        for name, member in _attributes(subject).items():
            object.__setattr__(twin, name, self.of(member))
        return twin

    def of_problem(self, problem: Any) -> Any:
        """Its own arrays are as wide as machine code has them, and as a state is."""
        twin = self.of_object(problem)
        for name, member in inspect.getmembers_static(problem):
            if isinstance(member, np.ndarray):
                object.__setattr__(twin, name, plain(as_kept_on_self(member)))
        return twin

    def write_back(self) -> None:
        """Give the user's own modules what the twins assigned to their `global` names."""
        for original, scope, assigned in self._scopes.values():
            original.update({name: scope[name] for name in assigned & scope.keys()})

    def _note(self, original: object, twin: Any) -> Any:
        self._made[id(original)] = original, twin
        return twin

    def _is_users(self, thing: object) -> bool:
        package = _package(thing)
        if package == "explorer" or package in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(package), "__file__", None) or ""
        return package == self._home or not file.startswith(LIBRARIES)

    def _all(self, values: Iterable[Any]) -> list[Any] | None:
        """None if each is its own twin."""
        values = list(values)
        if _ATOMS.issuperset(map(type, values)):
            return None
        twins = list(map(self.of, values))
        return None if all(map(is_, twins, values)) else twins

    def _twin(self, value: Any) -> Any:
        kind = type(value)
        if isinstance(value, np.ndarray | np.generic):
            return plain(value)
        if isinstance(value, list | tuple | set | frozenset | dict):
            return self._collection(value)
        if isinstance(function := _undecorated(value), FunctionType) and _package(function) != "numpy":
            may_call_users = _package(function) == "explorer" and function.__closure__
            return self._function(value, function) if may_call_users or self._is_users(function) else value
        if kind is MethodType:
            return MethodType(self.of(value.__func__), self.of(value.__self__))
        if kind is partial:
            return partial(self.of(value.func), *self.of(value.args), **self.of(value.keywords))
        if kind in (staticmethod, classmethod):
            return kind(self.of(value.__func__))
        if kind is property:
            return value.getter(self.of(value.fget))
        if kind is cached_property:
            twin = copy.copy(value)
            twin.func = self.of(value.func)
            return twin
        if kind is _CACHED_FUNCTION:  # it keeps its cache, which may hold a table that many problems share
            return _giving_plain(value)
        if isinstance(value, ModuleType):
            return self._module(value) if _package(value) == "numpy" or self._is_users(value) else value
        if isinstance(value, type):
            return self._class(value)
        if callable(value) and (kind is np.ufunc or _package(value) == "numpy"):
            return _NumpyFunction(value)
        is_open = kind is SimpleNamespace or (self._is_users(kind) and not isinstance(value, Enum))
        return self.of_object(value) if is_open and self._all(_attributes(value).values()) else value

    def _collection(self, value: Any) -> Any:
        if isinstance(value, dict):
            keys, items = self._all(value), self._all(value.values())
            if keys is None and items is None:
                return value
            twin = copy.copy(value)
            twin.clear()
            for key, item in zip(keys or value, items or value.values(), strict=True):
                twin[key] = item
            return twin
        if (items := self._all(value)) is None:
            return value
        return tuple.__new__(type(value), items) if isinstance(value, tuple) else type(value)(items)

    def _module(self, module: ModuleType) -> ModuleType:
        def member(name: str) -> Any:
            value = getattr(module, name)
            if type(value) not in _ATOMS:  # a number may be a counter, which changes
                setattr(twin, name, value := self.of(value))
            return value

        twin = ModuleType(module.__name__)
        vars(twin)["__getattr__"] = member
        return twin

    def _class(self, kind: type) -> type:
        if issubclass(kind, np.integer) and kind in np.sctypeDict.values():
            return _cast(kind)
        if not self._is_users(kind):
            return kind
        holds_arrays = any(isinstance(member, np.ndarray) for member in vars(kind).values())
        return self._subclass(kind) if holds_arrays or id(kind.__mro__) in self._made else kind

    def _subclass(self, kind: type) -> type:
        """Each of the user's classes gets its twin just before it in the order of lookup, where `super()` finds it."""
        if id(kind.__mro__) not in self._made:
            bases = [self._subclass(base) for base in kind.__bases__ if self._is_users(base)]
            names = {"__slots__": (), "__module__": kind.__module__, "__qualname__": kind.__qualname__}
            twin = self._note(kind.__mro__, type(kind)(kind.__name__, (kind, *bases), names))
            for name, member in vars(kind).items():
                is_own = inspect.isfunction(member) or not name.startswith("__")
                if is_own and (other := self.of(member)) is not member:
                    setattr(twin, name, other)
        return self._made[id(kind.__mro__)][1]

    def _function(self, original: object, function: FunctionType) -> FunctionType:
        real = function.__globals__
        if id(real) not in self._scopes:
            self._scopes[id(real)] = real, real | {INVERSE: inverse}, set()
        _, scope, assigned = self._scopes[id(real)]
        shared = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        cells = {name: cell if _stays_shared(name, cell) else CellType() for name, cell in shared.items()}
        twin = FunctionType(calling_inverse(function.__code__), scope, function.__name__, None, tuple(cells.values()))
        self._note(original, twin)  # before it is filled in, since it may call itself
        twin.__defaults__, twin.__kwdefaults__ = self.of(function.__defaults__), self.of(function.__kwdefaults__)
        vars(twin).update(vars(function))
        for name, cell in cells.items():
            if cell is not shared[name]:
                cell.cell_contents = self.of(shared[name].cell_contents)
        assigned.update(globals_in(function.__code__, "STORE_GLOBAL"))
        for name in real.keys() & globals_in(function.__code__):
            scope[name] = self.of(real[name])
        return twin


def _stays_shared(name: str, cell: CellType) -> bool:
    """A closure's number may be a `nonlocal` counter, and `super()` needs the class in which it was written."""
    try:
        return name == "__class__" or type(cell.cell_contents) in _ATOMS
    except ValueError:  # an empty cell
        return True
