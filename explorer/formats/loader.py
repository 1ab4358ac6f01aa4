"""Turns whatever names a problem or a heuristic into something that can be searched."""

import copy
import inspect
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np

from explorer.errors import InputError, shorten, unknown
from explorer.formats.problems.and_or import is_and_or, read_and_or
from explorer.formats.problems.attributes.attributed import from_networkx
from explorer.formats.problems.game_trees import is_game_tree, read_game_tree
from explorer.formats.problems.graphs.dimacs import coordinates_beside
from explorer.formats.problems.graphs.heuristic_table import read_heuristic_table
from explorer.formats.problems.graphs.neighbours import from_dict
from explorer.formats.problems.grids.symbols import marked_ends
from explorer.formats.problems.grids.values import from_array
from explorer.formats.problems.layouts import implied_layout, require_not_meant_as_grid
from explorer.formats.problems.maps.nested_lists import from_lists
from explorer.formats.problems.maps.sokoban import is_level
from explorer.formats.problems.planning.task_files import domain_beside
from explorer.formats.registry import FILES, NESTED_LISTS, NUMERIC_GRID_SETTINGS, SOKOBAN, Format, examples
from explorer.formats.settings import FOR_TABLES, SETTINGS
from explorer.formats.text.source import READING, Source
from explorer.formats.text.tables import refuse_settings
from explorer.locations import shipped
from explorer.option import flag
from explorer.problems.account import Account
from explorer.problems.and_or.graph import AndOrGraph
from explorer.problems.and_or.network import AndOrNetwork
from explorer.problems.arrays.problem import ArrayInstance
from explorer.problems.domains import DOMAINS, is_shipped
from explorer.problems.games.python_game import PythonGame
from explorer.problems.graphs.graph import Graph
from explorer.problems.graphs.network import Network
from explorer.problems.grids.grid import Grid
from explorer.problems.grids.grid_map import GridMap
from explorer.problems.instance import HeuristicChoice, HeuristicTable, Instance
from explorer.problems.protocols import ArrayProblem, Game
from explorer.problems.python.adapted import adapted
from explorer.problems.python.constructors import Definition, construct, is_maker, members_of
from explorer.problems.python.modules import UserFile
from explorer.problems.python.problem import PythonProblem, UserInstance, spelled
from explorer.problems.python.usercode import UserFunction, import_member, is_reference, split_reference, user_code

COMPANIONS = {"coordinates": coordinates_beside, "domain": domain_beside}
"""The settings that name a format's second file, each with the way to find that file when it is not named."""


def _taken(name: str, settings: Mapping[str, Any], allowed: Sequence[str]) -> dict[str, Any]:
    """The settings that were given, once they are known to apply."""
    given = {key: value for key, value in settings.items() if value is not None and value is not False}
    for key in given:
        if key not in SETTINGS and key not in allowed:
            raise unknown("setting", key, SETTINGS)
        if key not in allowed:
            raise InputError(f"{flag(key)} does not apply to {name}")
    return given


def is_domain(subject: Any) -> TypeGuard[type[Instance]]:
    return inspect.isclass(subject) and issubclass(subject, Instance)


def settings_of(domain: type[Instance]) -> dict[str, Any]:
    """The keywords of a domain's constructor, with their annotations."""
    parameters = inspect.signature(domain).parameters.values()
    return {p.name: p.annotation for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}


def _from_domain(domain: type[Instance], settings: Mapping[str, Any], allowed: Sequence[str]) -> Instance:
    given = _taken(domain.kind, settings, allowed)
    with nullcontext() if is_shipped(domain.kind) else user_code():
        return domain(**given)


@lru_cache(maxsize=2)
def _parsed(source: Source, entry: Format) -> tuple[Any, Account]:
    """Keyed by content, so that many queries on one map parse it once and a changed file is never stale."""
    source = replace(source, account=Account())
    parsed = entry.code(source)
    if isinstance(parsed, Network):
        parsed.undirected = source.undirected
        others = (name for name in READING if name not in ("weight", "undirected"))
        parsed.reading = {name: value for name in others if (value := getattr(source, name))}
    return parsed, source.account


def _asks_for_grid(settings: Mapping[str, Any]) -> bool:
    return any(settings.get(name) is not None for name in NUMERIC_GRID_SETTINGS)


def _format_of(source: Source, given: Mapping[str, Any]) -> Format:
    """That of its ending, but for the two that share an ending and are told apart by the settings."""
    if source.suffix == ".json" and _asks_for_grid(given) and re.match(r"\s*\[", source.text()):
        return NESTED_LISTS
    if source.suffix == ".txt" and ("level" in given or (given.keys() <= {"encoding"} and is_level(source))):
        return SOKOBAN
    return FILES[source.suffix]


def from_source(source: Source, settings: Mapping[str, Any], any_start: bool = False) -> Instance:
    """A problem from the content of a file. It opens no other file."""
    if source.suffix not in FILES:
        raise InputError(
            f"{source.name}: not a kind of file that holds a problem; use {', '.join(FILES)} or FILE.py:NAME"
        )
    given = _taken(source.name, settings, FILES[source.suffix].settings)
    return from_format(source, _format_of(source.read_as(given), given), given, any_start)


def from_format(source: Source, entry: Format, settings: Mapping[str, Any], any_start: bool = False) -> Instance:
    """As `from_source`, where the format is known whatever the name."""
    given = _taken(f"{source.name}, which holds {entry.summary}", settings, entry.settings)
    source = source.read_as((implied_layout(given) if "layout" in entry.settings else {}) | given)
    parsed, account = _parsed(source, entry)
    if isinstance(parsed, Network) and "layout" in entry.settings:
        require_not_meant_as_grid(source, parsed, given.get("start"))
    return _instance_of(replace(source, account=copy.deepcopy(account)), parsed, given, any_start)


def _instance_of(source: Source, parsed: Any, given: Mapping[str, Any], any_start: bool = False) -> Instance:
    """What a reader gave, with the query's settings. The query may add to the source's account."""
    query = {key: value for key, value in given.items() if key not in (*READING, *COMPANIONS)}
    instance: Instance
    if isinstance(parsed, Network):
        _taken(f"{source.name}, which holds a graph", query, ("start", "goal"))
        refuse_settings(source, "a graph", "wall", "floor")
        query.setdefault("start", parsed.names[0] if any_start and parsed.start is None else None)
        instance = Graph(parsed, **query)
    elif isinstance(parsed, AndOrNetwork):
        instance = AndOrGraph(parsed, **_taken(f"{source.name}, which holds an AND/OR graph", query, ("start", "goal")))
    elif isinstance(parsed, GridMap):
        refuse_settings(source, "a grid", "undirected", "direction", "lookalikes", "no_edge", "column")
        instance = Grid(parsed, **query | marked_ends(source, parsed, query))
    else:
        _taken(source.name, query, ())
        instance = copy.copy(parsed)
    instance.account = source.account
    return instance


def read_source(path: Path, settings: Mapping[str, Any]) -> Source:
    """A file, with the companion that is named for it or lies beside it, and with those that it names itself."""
    source, path = Source.read(path), path.expanduser()
    if (entry := FILES.get(source.suffix)) is None:
        return source
    for setting in entry.settings:
        if setting in COMPANIONS and (found := settings.get(setting) or COMPANIONS[setting](path)):
            return replace(source, companion=Source.read(found, encoding=settings.get("encoding")))
    names = dict.fromkeys(entry.files_named_by(replace(source, encoding=settings.get("encoding"))))
    present = [name for name in names if os.path.isfile(path.parent / name)]  # its reader says if it needs another
    return replace(source, beside=tuple(replace(Source.read(path.parent / name), name=name) for name in present))


def _from_python(subject: Any, name: str | None, settings: Mapping[str, Any], file: UserFile | None = None) -> Instance:
    """A class or a function is first called, with the settings that it has parameters for."""
    if is_domain(subject):
        return _from_domain(subject, settings, list(settings_of(subject)))
    arguments: dict[str, object] = {}
    if is_maker(subject):
        title = name or getattr(subject, "__name__", "the function")
        subject, arguments = construct(subject, title, _taken(title, settings, tuple(SETTINGS)))
    if (members := members_of(subject, name or "it")) is not None:
        example = f", such as {name}[{next(iter(members))}]" if name and members else ""
        raise InputError(f"{name or 'this'} gives {len(members):,} problems; use a suite, or choose one{example}")
    instance = _from_object(subject, name, {key: settings[key] for key in settings if key not in arguments}, file)
    if arguments and isinstance(instance, UserInstance) and instance is not subject:
        instance.made_with["arguments"] = arguments
    return instance


def from_definition(definition: Definition, item: str | None, settings: Mapping[str, Any]) -> Instance:
    """The problem that `FILE.py:NAME` stands for, or the one of them that has the key `item`."""
    name = definition.name if item is None else f"{definition.name}[{item}]"
    instance = _from_python(definition.pick(item), name, settings, definition.reference.file)
    if item is not None and isinstance(instance, UserInstance):
        instance.made_with["item"] = item
    return instance


def _from_object(subject: Any, name: str | None, settings: Mapping[str, Any], file: UserFile | None) -> Instance:
    if isinstance(subject, Instance):
        _taken(f"{subject.name}, which is already loaded", settings, ())
        return subject
    if isinstance(subject, np.ndarray) or (isinstance(subject, list | tuple) and _asks_for_grid(settings)):
        given = _taken("an array", settings, NUMERIC_GRID_SETTINGS)
        source = Source(name or "array", b"").read_as(given)
        grid = from_array(source, subject) if isinstance(subject, np.ndarray) else from_lists(source, subject)
        return _instance_of(source, grid, given)
    if is_and_or(subject):
        source = Source(name or "AND/OR graph", b"")
        return _instance_of(source, read_and_or(source, subject), _taken(source.name, settings, ("start", "goal")))
    if isinstance(subject, Mapping) and not is_game_tree(subject):
        given = _taken("a dict of neighbours", settings, ("start", "goal", "weight", "undirected", "direction"))
        source = Source(name or "graph", b"").read_as(given)
        return _instance_of(source, from_dict(source, subject), given)
    if hasattr(subject, "is_multigraph"):
        given = _taken("a networkx graph", settings, ("start", "goal", "weight", "undirected"))
        source = Source(name or "graph", b"")
        network = from_networkx(subject, given.get("weight"), given.get("undirected", False), source.account)
        return _instance_of(source, network, given)
    _taken(f"{name or type(subject).__name__}, which sets its own start and goal", settings, ())
    if is_game_tree(subject):
        source = Source(name or "game tree", b"")
        return _instance_of(source, read_game_tree(source.name, subject, source), {})
    if isinstance(subject, ArrayProblem):
        return ArrayInstance(subject, name, file)
    if (instance := adapted(subject, name, file)) is not None:
        return instance
    if isinstance(subject, Game) or hasattr(subject, "to_move"):
        return PythonGame(subject, name, file)
    return PythonProblem(subject, name, file)


def from_name(name: str, settings: Mapping[str, Any]) -> Instance:
    """A registered domain or a shipped example."""
    if name in DOMAINS:
        return _from_domain(DOMAINS[name].code, settings, DOMAINS[name].settings)
    example = examples()[name]
    problem = example.problem if example.problem in DOMAINS else str(shipped("datasets") / example.problem)
    instance = load(problem, **example.settings | {key: value for key, value in settings.items() if value is not None})
    if example.problem not in DOMAINS:
        instance.name = name
    return instance


def load(problem: Any, **settings: Any) -> Instance:
    """A problem, ready for `Explorer.run`.

    `problem` is a domain (`"tiles"`), an example (`"romania"`), a file, `"FILE.py:NAME"`, a networkx graph, a
    dict of each node's neighbours or of an AND/OR graph, a NumPy array or nested lists of cells, or a `Problem` or
    `Game` of your own. The settings have their command-line names: `start`, `goal`, `weight` and so on.

    Raises `InputError` if the problem or a setting is not valid.
    """
    if not isinstance(problem, str | os.PathLike):
        return _from_python(problem, None, settings)
    name = os.fspath(problem)
    if is_reference(name):
        file, member, item = split_reference(name)
        return from_definition(Definition(import_member(file, member)), item, settings)
    if name.lower() in DOMAINS or name.lower() in examples():
        return from_name(name.lower(), settings)
    if "." not in name and not os.path.exists(name):
        raise unknown("problem", name, [*DOMAINS, *(known for known in examples() if known not in DOMAINS)])
    return from_source(read_source(Path(name), settings), settings)


def names_a_file(heuristic: str) -> bool:
    return is_reference(heuristic) or "." in heuristic


def as_table(source: Source, settings: Mapping[str, Any]) -> Source:
    """A table that comes with a problem, such as one of h values, to be read as the problem's settings say."""
    return source.read_as({name: settings.get(name) for name in FOR_TABLES})


def beside_table(problem: object, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings for a problem that comes with a table, less those that only the table can have been meant by."""
    name = problem.name if isinstance(problem, Source) else problem
    entry = FILES.get(Path(name).suffix.lower()) if isinstance(name, str | os.PathLike) else None
    return {key: value for key, value in settings.items() if key not in FOR_TABLES or (entry and key in entry.settings)}


def load_heuristic(choice: Any, settings: Mapping[str, Any] | None = None) -> HeuristicChoice | None:
    """From a name, a table file, `FILE.py:FUNCTION`, a function, or a mapping from node to h."""
    if choice is None or isinstance(choice, UserFunction | HeuristicTable):
        return choice
    if isinstance(choice, Source):
        return read_heuristic_table(as_table(choice, settings or {}))
    if isinstance(choice, Mapping):
        return HeuristicTable("table", choice)
    if callable(choice):
        return UserFunction.of(choice)
    if not isinstance(choice, str | os.PathLike):
        raise InputError(f"{shorten(repr(choice))} is not a heuristic; give a name, a file or a function")
    name = os.fspath(choice)
    if not names_a_file(name):
        return spelled(name)
    if not is_reference(name):
        return load_heuristic(Source.read(name), settings)
    return UserFunction.named_by(name, "the heuristic")
