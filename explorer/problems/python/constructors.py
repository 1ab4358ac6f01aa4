"""Makes problems from what a user names: a class or a function with its arguments, or a collection of problems."""

import ast
import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from inspect import Parameter
from itertools import islice, product
from typing import Any

import numpy as np

from explorer.errors import InputError, unknown
from explorer.problems.python.usercode import Reference, has_member, user_code
from explorer.problems.state_names import stable_repr

MOST_PROBLEMS = 1_000_000
_DATA = str | int | float | list | tuple | dict | set | np.ndarray | np.generic | None


def is_maker(subject: object) -> bool:
    return inspect.isclass(subject) or inspect.isroutine(subject) or isinstance(subject, partial)


def _parsed(text: str) -> object:
    """A Python literal, or whole numbers with spaces between them. Anything else stays text."""
    if re.fullmatch(r"[(\[]?\s*-?\d+(?: +-?\d+)+\s*[)\]]?", text := text.strip()):
        return [int(number) for number in re.findall(r"-?\d+", text)]
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if "#" not in text:  # a wall, which Python would take for a comment
            return ast.literal_eval(text)
    return None


def _nested(value: object, sequence: type) -> object:
    if isinstance(value, list | tuple):
        return sequence(_nested(item, sequence) for item in value)
    return frozenset(value) if isinstance(value, set) else value


def _readings(value: object, parameter: Parameter) -> list[object]:
    """What a value may stand for, the likeliest first. Tuples lead, since a state must be hashable."""
    if not isinstance(value, str) and type(value) not in (list, int):
        return [value]
    declared = type(parameter.default) if parameter.annotation is parameter.empty else parameter.annotation
    wanted = re.sub(r"^'?(?:Optional\[)?(\w+).*", r"\1", inspect.formatannotation(declared)).lower()
    if wanted == "str" and not isinstance(value, list):
        return [str(value)]
    if (data := _parsed(value) if isinstance(value, str) else value) is None:
        return [value]
    frozen, listed = _nested(data, tuple), _nested(data, list)
    return [listed, frozen, value] if wanted == "list" else [frozen, listed, value]


def _receiver(setting: str, parameters: Mapping[str, Parameter]) -> Parameter | None:
    """The parameter of a setting's name. A start may also go to `initial`, or to the first one that needs a value."""
    names = [setting]
    if setting == "start":
        needed = [name for name, one in parameters.items() if one.default is one.empty and name not in ("goal", "size")]
        names += ["initial", *needed]
    return next((parameters[name] for name in names if name in parameters), None)


def construct(maker: Callable[..., Any], name: str, settings: Mapping[str, object]) -> tuple[Any, dict[str, object]]:
    """What a class or a function makes from the settings that it takes, and those settings, fit for JSON."""
    try:
        signature = inspect.signature(maker)
    except ValueError:  # a class written in C does not say
        signature = inspect.Signature()
    named = {k: one for k, one in signature.parameters.items() if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)}
    receivers = {setting: parameter for setting in settings if (parameter := _receiver(setting, named))}
    if missing := [one for one in named.values() if one.default is one.empty and one not in receivers.values()]:
        advice = "give --start" if missing[0] is _receiver("start", named) else "make an instance of it, and name that"
        raise InputError(f"{name} needs arguments (`{missing[0].name}` is missing); {advice}")
    errors, call = list[Exception](), signature.bind_partial()
    with user_code():
        for values in product(*(_readings(settings[setting], parameter) for setting, parameter in receivers.items())):
            call.arguments.update(zip((parameter.name for parameter in receivers.values()), values, strict=True))
            try:
                return maker(*call.args, **call.kwargs), {
                    setting: _for_json(settings[setting]) for setting in receivers
                }
            except (TypeError, AttributeError) as error:  # it wants another type
                errors.append(error)
        raise errors[0]


def _for_json(value: Any) -> object:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if type(value) in (list, tuple) and not any(isinstance(item, set | frozenset) for item in value):
        return list(map(_for_json, value))
    return value if isinstance(value, str | int | float | None) else stable_repr(value)


def members_of(subject: object, name: str) -> dict[str, object] | None:
    """The problems of a list, a dict or a generator, by key. Lists and dicts of plain data are one problem."""
    if not isinstance(subject, list | tuple | dict | Iterator) or has_member(subject, "start"):
        return None
    with user_code():
        pairs = list(islice(subject.items() if isinstance(subject, dict) else enumerate(subject), MOST_PROBLEMS + 1))
    if not isinstance(subject, Iterator) and (not pairs or isinstance(pairs[0][1], _DATA)):
        return None
    if len(pairs) > MOST_PROBLEMS:
        raise InputError(f"{name} gives more than {MOST_PROBLEMS:,} problems, the limit")
    if len(members := {str(key): problem for key, problem in pairs}) < len(pairs):
        raise InputError(f"{name} has two keys that print alike")
    return members


class Definition:
    """What `FILE.py:NAME` stands for, from one run of the file."""

    def __init__(self, reference: Reference) -> None:
        self.reference, self.name = reference, f"{reference.file.path.name}:{reference.member}"

    @property
    def is_function(self) -> bool:
        return is_maker(self.reference.target) and not inspect.isclass(self.reference.target)

    @cached_property
    def members(self) -> dict[str, object] | None:
        """Its problems by key, if it has several. A function is called for them once."""
        target = self.reference.target
        self.reference.file.activate()
        return members_of(construct(target, self.name, {})[0] if self.is_function else target, self.name)

    def pick(self, item: str | None) -> Any:
        self.reference.file.activate()
        if item is None:
            return self.reference.target
        if self.members is None:
            raise InputError(f"{self.name} is not a list or a dict of problems, so it has no [{item}]")
        if item not in self.members:
            raise unknown(f"problem in {self.name}:", item, self.members)
        return self.members[item]
