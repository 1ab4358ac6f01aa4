"""What a kernel reaches: the functions that it calls and the constants that it reads, in whatever file they lie.

Machine code is cached under a digest of all that. It is taken from the code as loaded, so it cannot miss an edit. What
cannot be digested is known only by its place in this process, and the digest then holds for no other.
"""

import dis
import hashlib
import inspect
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, EnumMeta
from functools import cache, lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

_KNOWN_TO_NUMBA = sys.stdlib_module_names | {"numpy", "numba"}
_THIS_PROCESS = uuid.uuid4()
_undigested: dict[int, object] = {}
"""By id. They are kept, so that no other object gets one of these ids."""


def _is_known_to_numba(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _KNOWN_TO_NUMBA


def source_function(value: object) -> FunctionType | None:
    """The function to compile for a value, or None if it is no function or numba has a version of its own."""
    value = getattr(value, "py_func", value)  # one that its author has already given to numba
    if not isinstance(value, FunctionType) or _is_known_to_numba(value.__module__):
        return None
    return vars(value).get("twin", value)


def is_source_module(value: object) -> bool:
    return isinstance(value, ModuleType) and not _is_known_to_numba(value.__name__)


def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that some code names, its inner functions included."""
    inner = (name for part in code.co_consts if isinstance(part, CodeType) for name in names_in(part))
    return list(dict.fromkeys((*code.co_names, *inner)))


@lru_cache(4096)
def globals_in(code: CodeType, instruction: str = "LOAD_GLOBAL") -> tuple[str, ...]:
    """Those of `names_in` that it reads as globals, or assigns."""
    inner = (name for part in code.co_consts if isinstance(part, CodeType) for name in globals_in(part, instruction))
    own = (step.argval for step in dis.get_instructions(code) if step.opname == instruction)
    return tuple(dict.fromkeys((*own, *inner)))


def _lasting_name(value: object) -> str | None:
    """The name under which a module, or a member of one, is found in Python, NumPy or numba."""
    if isinstance(value, ModuleType):
        return value.__name__  # the members that are used are digested by themselves
    home, name = getattr(value, "__module__", None) or "numpy", getattr(value, "__name__", "")
    is_there = _is_known_to_numba(home) and getattr(sys.modules.get(home), name, None) is value
    return f"{home}.{name}" if is_there else None


def captured(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # an empty cell
            yield cell.cell_contents


def methods_of(kind: type) -> dict[str, FunctionType]:
    """Those of a kernel class that compiled code may call."""
    members = {name: value for base in reversed(kind.__mro__) for name, value in vars(base).items()}
    functions = {name: source_function(value) for name, value in members.items() if not name.startswith("__")}
    return {name: found for name, found in functions.items() if found and "is_uncompiled" not in vars(found)}


class _Walk:
    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        self.is_lasting = True
        self._seen: dict[int, int] = {}

    def _note(self, *facts: object) -> None:
        self.digest.update(repr(facts).encode())

    def _met_before(self, value: object) -> bool:
        known = id(value) in self._seen
        self._note(self._seen.setdefault(id(value), len(self._seen)))
        return known

    def _scope(self, scope: dict[str, Any], names: list[str], within: tuple[Any, ...] = ()) -> None:
        for name in names:
            if name in scope:
                self._note(name)
                self.add(value := scope[name])
                if is_source_module(value) and value not in within:
                    self._scope(vars(value), names, (*within, value))

    def _function(self, function: FunctionType) -> None:
        self._note("is_kernel" in vars(function))
        self.add((function.__code__, function.__defaults__, *(function.__kwdefaults__ or {}).items()))
        names = names_in(function.__code__)
        read = function.__globals__.keys() & globals_in(function.__code__)
        self._scope({name: function.__globals__[name] for name in read}, names)
        self._scope(dict(zip(function.__code__.co_freevars, captured(function), strict=False)), names)
        self.add(tuple(captured(function)))

    def add(self, value: Any) -> None:
        if function := source_function(value):
            if not self._met_before(function):
                self._function(function)
        elif isinstance(value, CodeType):
            self._note(value.co_code, value.co_exceptiontable, value.co_names, value.co_varnames, value.co_argcount)
            self.add(value.co_consts)
        elif isinstance(value, tuple | frozenset):
            self._note(type(value).__name__, getattr(value, "_fields", None), len(value))
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                self.add(item)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self._note(value.dtype, value.shape)
            self.digest.update(value.tobytes())
        elif isinstance(value, Enum):
            self.add((type(value), value.name, value.value))
        elif isinstance(value, EnumMeta):
            self._note(value.__qualname__, issubclass(value, int))
            self.add(tuple((name, getattr(value, name).value) for name in value.__members__))
        elif inspect.isclass(value) and hasattr(value, "_fields"):
            if not self._met_before(value):
                self.add((value._fields, *getattr(value, "_field_defaults", {}).items(), *methods_of(value).items()))
        elif value is None or isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype):
            self._note(value)
        elif name := _lasting_name(value):
            self._note(name)
        else:
            self._note(_THIS_PROCESS, id(_undigested.setdefault(id(value), value)))
            self.is_lasting = False


class CodeDigest(NamedTuple):
    text: str
    is_lasting: bool
    """It stands for the same code in any process, and so may name a file in the cache."""


def _digest(code: object) -> CodeDigest:
    walk = _Walk()
    walk.add(code)
    return CodeDigest(walk.digest.hexdigest()[:24], walk.is_lasting)


_remembered_digest = cache(_digest)


def digest_of_code(code: Any) -> CodeDigest:
    """Of a function or a kernel class. A user may change a constant between two runs, but ours never change."""
    is_ours = code.__module__.startswith("explorer.") and "<locals>" not in code.__qualname__
    return _remembered_digest(code) if is_ours else _digest(code)
