"""Refuses NumPy's idiom `if ~walls[y, x]`, since Python's `~True` and `~False` are -2 and -1, and both are true.

`bool` takes no subclass. So a function that uses `~` is made again from its source, with a call in its place.
"""

import __future__

import ast
import dis
import linecache
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import Any

INVERSE = "__explorer_inverse__"
"""The global under which such code expects `inverse`."""


def inverse(value: Any) -> Any:
    if type(value) is bool:
        raise TypeError(f"in Python ~{value} is {-1 - value}, which is true; write `not` in place of `~`")
    return ~value


class _InverseAsCall(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """In arithmetic it is a number, and no condition."""
        return self.generic_visit(node) if isinstance(node.op, ast.BitAnd | ast.BitOr | ast.BitXor) else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Invert):
            return node
        call = ast.Call(ast.Name(INVERSE, ast.Load()), [node.operand], [])
        return ast.fix_missing_locations(ast.copy_location(call, node))


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for part in code.co_consts:
        if isinstance(part, CodeType):
            yield from _with_inner(part)


@lru_cache(32)
def _rewritten(source: str, file: str, flags: int) -> dict[CodeType, CodeType]:
    """By its code as written. A file is compiled whole, but a notebook's cell statement by statement."""

    def codes(module: ast.Module) -> Iterator[CodeType]:
        for unit in (module, *(ast.Module([statement], []) for statement in module.body)):
            yield from _with_inner(compile(unit, file, "exec", flags, dont_inherit=True))

    with suppress(SyntaxError, ValueError):  # the file has been edited since it was loaded
        return dict(zip(codes(ast.parse(source)), codes(_InverseAsCall().visit(ast.parse(source))), strict=True))
    return {}


@lru_cache(4096)
def _inverts(code: CodeType) -> bool:
    return any(step.opname == "UNARY_INVERT" for part in _with_inner(code) for step in dis.get_instructions(part))


def calling_inverse(code: CodeType) -> CodeType:
    """The code itself, if it has no `~` or its source is not to be had."""
    if not _inverts(code):
        return code
    linecache.checkcache(code.co_filename)
    source, flags = "".join(linecache.getlines(code.co_filename)), code.co_flags & __future__.annotations.compiler_flag
    return _rewritten(source, code.co_filename, flags).get(code, code)
