"""Loads a user's Python, identifies it, and turns its exceptions into messages that show the user's own line."""

import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from inspect import getattr_static, isroutine
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple

from explorer.errors import ExplorerError, InputError, UserCodeError, shorten, unknown
from explorer.locations import LIBRARIES, is_ours
from explorer.problems.python.identity import Identity
from explorer.problems.python.modules import UserFile

_REFERENCE = re.compile(r"(.*\.py):([^:\[]*)(?:\[(.*)\])?", re.IGNORECASE | re.DOTALL)


class Reference(NamedTuple):
    """`FILE.py:NAME`, once the file has been run."""

    file: UserFile
    member: str

    @property
    def target(self) -> Any:
        return getattr(self.file.module, self.member)


def _name_of(function: Callable[..., Any]) -> str:
    """A partial function is named as a call. Its data shows as "…", since each instance may have its own."""
    if hasattr(function, "__name__") or not isinstance(function, partial):
        return getattr(function, "__name__", type(function).__name__)
    keywords = (f"{key}={_argument(value)}" for key, value in function.keywords.items())
    return f"{_name_of(function.func)}({', '.join([*map(_argument, function.args), *keywords])})"


def _argument(value: object) -> str:
    if isinstance(value, str | Number | None):
        return shorten(value, 30)
    return _name_of(value) if isroutine(value) or isinstance(value, partial) else "…"


@dataclass(frozen=True)
class UserFunction:
    name: str
    call: Callable[..., Any]
    identity: Identity
    origin: Reference | None = None

    @classmethod
    def of(
        cls, function: Callable[..., Any], name: str | None = None, origin: Reference | None = None
    ) -> "UserFunction":
        return cls(name or _name_of(function), function, Identity(function), origin)

    @classmethod
    def named_by(cls, given: Any, what: str) -> "UserFunction":
        """From a function, or from `FILE.py:FUNCTION`."""
        if isinstance(given, UserFunction):
            return given
        if callable(given):
            return cls.of(given)
        if not is_reference(str(given)):
            raise InputError(f"{what} {shorten(repr(given))} is not a function; name one as FILE.py:FUNCTION")
        file, member, item = split_reference(str(given))
        found = import_member(file, member)
        if item is not None or not callable(found.target):
            raise InputError(f"{given} is not a function")
        return cls.of(found.target, Path(given).name, found)

    @property
    def digest(self) -> str:
        return f"{self.identity.source}-{self.identity.data}"

    def at_work(self) -> AbstractContextManager[None]:
        """A function from a file that was run for this search is not met again."""
        return nullcontext() if self.origin else self.identity.kept()

    def is_named(self, name: str) -> bool:
        """Whether or not a file comes before either name."""
        return self.name.rpartition(":")[2] == name.rpartition(":")[2]

    def beside(self, file: UserFile) -> "UserFunction":
        """The same function, sharing with a problem's file the modules that both use."""
        assert self.origin is not None
        with user_code():
            origin = self.origin._replace(file=file.companion(self.origin.file))
        return replace(self, call=origin.target, origin=origin)


def is_reference(text: str) -> bool:
    return bool(_REFERENCE.fullmatch(text)) or text.lower().endswith(".py")


def split_reference(reference: str) -> tuple[str, str, str | None]:
    """The parts of `FILE.py:NAME`, or of `FILE.py:NAME[KEY]`, which is one of several problems."""
    if not (match := _REFERENCE.fullmatch(reference)):
        raise InputError(f"{reference}: say what to use from this file, as {reference}:NAME")
    return match[1], match[2], match[3]


def import_member(file: str | Path, name: str) -> Reference:
    path = Path(file).resolve()
    if not path.is_file():
        raise InputError(f"{file}: no such file")
    with user_code():
        run = UserFile(path)
    if not hasattr(run.module, name):
        raise unknown(f"name in {file}:", name, [known for known in vars(run.module) if not known.startswith("_")])
    return Reference(run, name)


def explain(error: BaseException) -> ExplorerError:
    """An exception that came out of a user's code, as an error that shows the user's line."""
    if isinstance(error, ExplorerError):
        return error
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not is_ours(frame.filename)]
    frames = [frame for frame in frames if not frame.filename.startswith((*LIBRARIES, "<frozen"))]
    what = f"{type(error).__name__}: {shorten(error, 300)}"
    if isinstance(error, SyntaxError) and error.filename:
        what = f"{error.filename} line {error.lineno}: SyntaxError: {error.msg}\n    {(error.text or '').strip()}"
    elif frames:
        last = frames[-1]
        what = f"{last.filename} line {last.lineno}, in {last.name}: {what}\n    {last.line}".rstrip()
    elif "unhashable" in what:
        what += "; states must be hashable, so use a tuple or frozenset in place of a list, set or dict"
    explained = UserCodeError(what)
    explained.__cause__ = error
    return explained


@contextmanager
def user_code() -> Iterator[None]:
    try:
        yield
    except ExplorerError:
        raise
    except (Exception, SystemExit) as error:
        raise explain(error) from error


def has_member(subject: object, name: str) -> bool:
    """A property is not run, since an error in it would be taken for its absence."""
    with user_code():
        return getattr_static(subject, name, None) is not None or hasattr(subject, name)


def as_number(value: Any) -> float:
    """The value as a float, or NaN if it is not a number."""
    try:
        return float("nan") if isinstance(value, str | bytes) else float(value)
    except (TypeError, ValueError, OverflowError):
        return float("nan")


def checked_estimate(value: Any, state: Any) -> float:
    number = float(value) if type(value) is int else as_number(value)
    if number != number:
        raise InputError(f"the value given for state {shorten(repr(state))} is {shorten(repr(value))}, not a number")
    return number
