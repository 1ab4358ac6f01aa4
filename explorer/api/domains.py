"""Lets a domain from outside the package join the built-in ones."""

import re
from typing import Any, TypeVar

from explorer.errors import InputError
from explorer.formats.loader import settings_of
from explorer.formats.registry import examples
from explorer.formats.settings import SETTINGS
from explorer.option import Option
from explorer.problems.domains import DOMAINS, Domain, is_shipped
from explorer.problems.instance import Instance
from explorer.search.options import OPTIONS

D = TypeVar("D", bound=type[Instance])

_NOT_SETTINGS = ("problem", "algorithm", "heuristic", "heuristic_table", "file")


def _check(domain: type[Instance]) -> None:
    if not (isinstance(domain, type) and issubclass(domain, Instance)):
        raise InputError(f"{domain!r} is not a domain; give a subclass of explorer.Instance")
    kind = getattr(domain, "kind", None)
    if not (isinstance(kind, str) and re.fullmatch("[a-z][a-z0-9_-]*", kind)):
        raise InputError(f'{domain.__name__} needs a `kind` of small letters, digits and dashes, such as "pancakes"')
    if is_shipped(kind) or kind in examples():
        raise InputError(f'the name "{kind}" is taken; give {domain.__name__} another `kind`')
    if missing := sorted(domain.__abstractmethods__):
        raise InputError(f"{domain.__name__} lacks {', '.join(missing)}")
    if clashes := [name for name in settings_of(domain) if name in OPTIONS or name in _NOT_SETTINGS]:
        raise InputError(f"`{clashes[0]}` is an option of every run; give that setting of {kind} another name")


def register_domain(domain: D) -> D:
    """Make a subclass of `Instance` known by its `kind`, to `load`, `run` and all that reads its stored runs.

    The keywords of its constructor are its settings, and the first line of its docstring describes it. It is returned,
    so this can be a decorator. A later domain of the same kind takes its place.

    Raises `InputError` if the class is incomplete, or its kind is a built-in name.
    """
    _check(domain)
    settings = settings_of(domain)
    for name, annotation in settings.items():
        value_type, in_json = (annotation, None) if annotation in (bool, int, float) else (str, Any)
        option = Option(name, value_type, name.capitalize(), f"A setting of {domain.kind}", in_json=in_json)
        SETTINGS.setdefault(name, option)
    summary = (domain.__doc__ or domain.kind).strip().partition("\n")[0]
    DOMAINS[domain.kind] = Domain(summary, domain, tuple(settings))
    return domain
