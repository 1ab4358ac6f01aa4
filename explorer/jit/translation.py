"""Presents kernels to numba: each function as a private copy, and each kernel class as a type of its own.

Numba freezes a function's globals when it first compiles it. So a function is copied anew whenever its digest changes.
"""

import functools
from collections.abc import Callable
from types import CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NopythonTypeInference
from numba.extending import models, overload_method, register_model

from explorer.jit import intrinsics, prefetch
from explorer.jit.arithmetic import ExactOperators
from explorer.jit.reach import (
    captured,
    digest_of_code,
    globals_in,
    is_source_module,
    methods_of,
    names_in,
    source_function,
)


@register_pass(mutates_CFG=True, analysis_only=False)
class _TypingWithViews(NopythonTypeInference):
    """Without reference counts numba lets no function return an array. A pool outlives its views, so we may."""

    _name = "explorer_typing_with_views"

    def run_pass(self, state: Any) -> bool:
        counting, state.targetctx.enable_nrt = state.targetctx.enable_nrt, True
        try:
            return super().run_pass(state)
        finally:
            state.targetctx.enable_nrt = counting


class _Pipeline(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        steps = DefaultPassBuilder.define_nopython_pipeline(self.state)
        steps.passes[:] = [(_TypingWithViews if s is NopythonTypeInference else s, name) for s, name in steps.passes]
        steps.finalize()
        return [steps]


class _OnlyInlined(JITCodeLibrary):
    """Code that only its callers run, each from its own copy. To optimise and assemble it by itself is wasted time."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _KernelPipeline(_Pipeline):
    def define_pipelines(self) -> list[Any]:
        self.state.library = _OnlyInlined(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


class _ExactPipeline(_Pipeline):
    def define_pipelines(self) -> list[Any]:
        (steps,) = super().define_pipelines()
        typing = [step for step, _ in steps.passes].index(_TypingWithViews)
        steps.passes.insert(typing, (ExactOperators, "give operators Python's meaning"))
        return [steps]


# Reference counting is off: with it, passing tuples of arrays costs more than the search does.
_TRUSTED = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CHECKED = {"boundscheck": True, "error_model": "python", "no_cfunc_wrapper": True}

SOURCES: dict[str, CodeType] = {}
"""By the name that numba knows a function by, and so gives in its errors."""


class Translator:
    def __init__(self, allocating: bool) -> None:
        """`allocating` lets functions that are not marked as kernels make arrays and lists, and slows them."""
        self._allocating = allocating
        self._dispatchers: dict[str, Any] = {}
        self._types: dict[str, type] = {}

    def _options(self, function: FunctionType) -> dict[str, Any]:
        if "is_kernel" in vars(function):
            return _TRUSTED | {"forceinline": True, "pipeline_class": _KernelPipeline}
        return _CHECKED | {"forceinline": True, "pipeline_class": _ExactPipeline, "_nrt": self._allocating}

    def _symbol(self, code: Any) -> str:
        """Machine code from several processes meets in one, so unlike code must never share a name."""
        return f"{code.__name__.strip('<>')}_{digest_of_code(code).text}_{self._allocating:d}"

    def _translated(self, value: Any, names: list[str], within: tuple[Any, ...] = ()) -> Any:
        if value is prefetch:
            return intrinsics.prefetch
        if function := source_function(value):
            return self._dispatcher(function)
        if not is_source_module(value) or value in within:
            return value
        module = ModuleType(value.__name__)
        used = vars(value).keys() & names
        vars(module).update({name: self._translated(vars(value)[name], names, (*within, value)) for name in used})
        return module

    def _blank_copy(self, function: FunctionType) -> FunctionType:
        cells = tuple(CellType() for _ in function.__closure__ or ())
        scope = {"__name__": __name__, "__builtins__": __builtins__}
        copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
        copy.__qualname__, copy.__kwdefaults__ = self._symbol(function), function.__kwdefaults__
        SOURCES[copy.__qualname__] = function.__code__
        return copy

    def _filled(self, copy: FunctionType, function: FunctionType) -> FunctionType:
        names = names_in(function.__code__)
        for name in function.__globals__.keys() & globals_in(function.__code__):
            copy.__globals__[name] = self._translated(function.__globals__[name], names)
        for cell, value in zip(copy.__closure__ or (), captured(function), strict=False):
            cell.cell_contents = self._translated(value, names)
        return copy

    def _dispatcher(self, function: FunctionType) -> Any:
        if (symbol := self._symbol(function)) not in self._dispatchers:
            copy = self._blank_copy(function)
            # Known before it is filled in, since it may call itself.
            self._dispatchers[symbol] = numba.njit(no_cpython_wrapper=True, **self._options(function))(copy)
            self._filled(copy, function)
        return self._dispatchers[symbol]

    def _add_method(self, owner: type, name: str, method: FunctionType) -> None:
        copy = self._filled(self._blank_copy(method), method)
        choose = functools.wraps(copy)(lambda *_, **__: copy)
        overload_method(owner, name, strict=False, jit_options=self._options(method))(choose)

    def type_of(self, value: Any) -> Any:
        if not isinstance(value, tuple):
            return numba.typeof(value)
        members, kind = [self.type_of(item) for item in value], type(value)
        if not hasattr(kind, "_fields"):
            return numba.types.BaseTuple.from_types(members)
        if (symbol := self._symbol(kind)) not in self._types:
            shape = type(symbol, (tuple,), {"_fields": kind._fields})
            self._types[symbol] = owner = type(symbol, (numba.types.NamedTuple,), {"shape": shape})
            register_model(owner)(models.TupleModel)
            for name, method in methods_of(kind).items():
                self._add_method(owner, name, method)
        return self._types[symbol](members, vars(self._types[symbol])["shape"])

    def compile(self, function: Callable[..., Any], arguments: tuple[Any, ...], symbol: str) -> Any:
        """Numba's record of the compiled function, which Python can call."""
        assert isinstance(function, FunctionType)
        copy = self._filled(self._blank_copy(function), function)
        copy.__qualname__ = f"{function.__name__}_{symbol}"
        signature = tuple(map(self.type_of, arguments))
        result = numba.njit(signature, nogil=True, **_TRUSTED)(copy).overloads[signature]
        for environment in result._find_referenced_environments():  # of inlined kernels, whose `print` needs one
            result.library.codegen.set_env(environment.env_name, environment)
        return result
