"""Arguments and options that several commands take. Their help is made from the registries."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument
from typer.core import TyperCommand

from explorer.formats.registry import FILES
from explorer.option import Option
from explorer.problems.domains import DOMAINS
from explorer.search.algorithms import ALGORITHMS

Command = Callable[..., None]
_KINDS = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY


def _option(name: str, metavar: str, help: str, *short: str) -> Any:
    return typer.Option(f"--{name}", *short, metavar=metavar, help=help, show_default=False)


Db = Annotated[Path | None, _option("db", "FILE", "The store. Default: $EXPLORER_DB, else ./explorer.db.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
OneRun = Annotated[str, Argument(metavar="RUN", help="A run's number, or `last`.")]
Runs = Annotated[list[str], Argument(metavar="RUN...", help="Run numbers, or `last`.")]

ProblemName = Annotated[
    str,
    Argument(
        metavar="PROBLEM",
        help=f"{', '.join(DOMAINS)}, an example's name, a file ({' '.join(FILES)}), or FILE.py:NAME.",
    ),
]
AlgorithmName = Annotated[
    str | None,
    _option(
        "algorithm",
        "NAME",
        f"{', '.join(ALGORITHMS)}. Default: astar; for a game, alphabeta; for an AND/OR graph, aostar.",
        "-a",
    ),
]
HeuristicName = Annotated[
    str | None,
    _option(
        "heuristic", "H", "zero, one of the problem's own or its methods, a node,h table, or FILE.py:FUNCTION.", "-H"
    ),
]


def _parameter(option: Option) -> inspect.Parameter:
    negation = f"/--no-{option.flag[2:]}" if option.default is True or option.negatable else ""
    metavar = None if option.type is bool else option.metavar
    declared = typer.Option(
        option.flag + negation,
        metavar=metavar,
        help=option.full_help,
        show_default=False,
        rich_help_panel=option.subject,
    )
    kind: Any = list[str] if option.repeats else option.type
    annotation = Annotated[kind | None, declared]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def takes(*options: Option) -> Callable[[Command], Command]:
    """Add options to a command, before its keyword-only parameters. Its `**given` gets those that were given."""
    names = {option.name for option in options}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def call(**arguments: Any) -> None:
            given = {name: value for name in names if (value := arguments.pop(name)) not in (None, [])}
            single = {name: value[0] for name, value in given.items() if isinstance(value, list) and len(value) == 1}
            command(**arguments, **given | single)

        own = inspect.signature(command).parameters.values()
        before, after = ([p for p in own if p.kind == kind] for kind in _KINDS)
        parameters = [*before, *map(_parameter, options), *after]
        call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return call

    return decorate


class BySubject(TyperCommand):
    """Its help lists each option under its subject. Typer does that only in boxes, which are slow to import."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if line := parameter.get_help_record(ctx):
                usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
                sections.setdefault(getattr(parameter, "rich_help_panel", None) or usual, []).append(line)
        for subject, lines in sections.items():
            if lines:
                with formatter.section(subject):
                    formatter.write_dl(lines)


def replay_window(as_json: bool) -> tuple[int, int, int]:
    """The first step, the number of steps and the nodes a list that a replay shows unless told otherwise."""
    return (1, 200, 1000) if as_json else (0, 40, 12)
