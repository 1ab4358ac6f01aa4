"""Reads the spec of an exercise: a TOML file of students and questions. docs/exercises.md describes it."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from explorer.errors import InputError, shorten, unknown
from explorer.formats.loader import as_table
from explorer.formats.text.source import Source
from explorer.formats.text.toml_tables import keyed, located, only, parse_toml, take, take_tables, toml_text
from explorer.search.algorithms import find_algorithm
from explorer.search.conventions import RULES
from explorer.search.options import OPTIONS
from explorer.search.resolving import resolve_options
from explorer.teaching.exercises.class_list import MOST_STUDENTS, named, numbered, read_class, tidy_name
from explorer.teaching.exercises.conflicts import conflicts
from explorer.teaching.exercises.model import MOST_EXPANSIONS, Question, Student
from explorer.teaching.exercises.question_kinds import KINDS, take_range, take_whole
from explorer.teaching.exercises.requirements import REQUIREMENTS

SpecSource = str | os.PathLike[str] | Mapping[str, Any]
"""A file, or what one would hold."""

ListReader = Callable[[str], tuple[list[Student], Sequence[str]]]
"""From the name of a class list to its students, and what was left out of it."""

MOST_QUESTIONS, _MOST_POINTS = 30, 1000
POINTS = 10
OPTION_KEYS = {name: name for name in ("convention", *RULES, "first", "depth", "factor")} | {"beam_width": "width"}
"""Each key of a question that is an option of its searches. `width` is a grid's."""


@dataclass(frozen=True)
class Spec:
    name: str
    seed: int
    questions: list[Question]
    students: list[Student]
    left_out: Sequence[str]
    """What was not read of the class list."""
    tables: list[dict[str, Any]]
    """For each question, only the keys that were given, since writing out a default may change its problems."""

    def document(self) -> dict[str, Any]:
        """It gives the same exercise, and names no file."""
        names = [student.name for student in self.students]
        is_counted = any(student.is_numbered for student in self.students)
        the_class = {"count": len(names)} if is_counted else {"students": names}
        return {"name": self.name, "seed": self.seed, **the_class, "questions": self.tables}

    def toml(self) -> str:
        def lines(table: dict[str, Any]) -> str:
            """JSON writes texts, numbers and lists of them as TOML does."""
            return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items())

        head = self.document()
        tables = head.pop("questions")
        return "\n[[questions]]\n".join(map(lines, [head, *tables]))


def _take_texts(table: dict[str, Any], key: str) -> list[str]:
    texts = take(table, key, list, [])
    if strays := [text for text in texts if not isinstance(text, str)]:
        raise InputError(f"{key} must list texts in quotes, but has {shorten(repr(strays[0]))}")
    return list(texts)


def _take_algorithms(table: dict[str, Any], kind: str) -> tuple[str, ...]:
    fitting = KINDS[kind].algorithms
    names = [find_algorithm(name).name for name in _take_texts(table, "algorithms")]
    if strays := [name for name in names if name not in fitting]:
        raise InputError(f"{strays[0]} cannot be set in a {kind} question; choose from {', '.join(fitting)}")
    return tuple(dict.fromkeys(names or fitting[:1]))


def _take_requirements(table: dict[str, Any], kind: str) -> tuple[str, ...]:
    names = [name.lower().replace("_", "-") for name in _take_texts(table, "require")]
    for name in names:
        if name not in REQUIREMENTS:
            raise unknown("requirement", name, REQUIREMENTS)
        if name not in (fitting := KINDS[kind].requirements):
            raise InputError(f"{name} does not fit a {kind} question; choose from {', '.join(fitting)}")
    return tuple(name for name in REQUIREMENTS if name in names)


def _option(key: str, value: object) -> Any:
    option = OPTIONS[OPTION_KEYS[key]]
    try:
        return option.checked(value)
    except InputError as error:
        raise InputError(str(error).replace(option.flag, key, 1)) from None


def _options(table: dict[str, Any], algorithms: Collection[str]) -> dict[str, Any]:
    for key in table:
        if not any(find_algorithm(name).takes(OPTION_KEYS[key]) for name in algorithms):
            raise InputError(f"{key} has no effect on {', '.join(algorithms)}")
    if "dls" in algorithms and "depth" not in table:
        raise InputError("dls needs a depth bound: give depth = N")
    return {OPTION_KEYS[key]: _option(key, value) for key, value in table.items()}


def _question(table: dict[str, Any]) -> Question:
    """It has no name if the table gives none."""
    if (kind := take(table, "kind", str)) is None:
        raise InputError(f"it needs a kind: {', '.join(KINDS)}")
    if kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    only(table, ["name", "algorithms", *KINDS[kind].shape, "expansions", "require", "points", *OPTION_KEYS], ["kind"])
    if "depth" in table and KINDS[kind].is_game:
        raise InputError("a tree is searched to its leaves, so give height and not depth")
    name = tidy_name(take(table, "name", str), "its") if "name" in table else ""
    if not 0 < (points := take(table, "points", float, POINTS)) <= _MOST_POINTS:
        raise InputError(f"points must be above 0 and at most {_MOST_POINTS:,}, but is {shorten(points)}")
    algorithms, require = _take_algorithms(table, kind), _take_requirements(table, kind)
    shape = KINDS[kind].take_shape(table, algorithms)
    bounds = take_range(table, "expansions", MOST_EXPANSIONS) if "expansions" in table else None
    options = _options(table, algorithms)
    identity = json.dumps([name, kind, sorted(algorithms), options, shape, bounds, sorted(require)], sort_keys=True)
    question = Question(name, kind, algorithms, options, points, shape, bounds, require, identity)
    for algorithm in algorithms:
        resolve_options(find_algorithm(algorithm), question.options_for(algorithm))
    if found := list(conflicts(question)):
        raise InputError(". Also, ".join(found))
    return question


def _questions(tables: list[Any], file: str) -> list[Question]:
    """An unnamed question is called by its place, but drawn from what it asks and from how many before it ask that."""
    questions, askers = dict[str, Question](), Counter[str]()
    for number, table in enumerate(tables, 1):
        with located(f"{file}, [[questions]] {number}"):
            question = _question(_given(table))
            askers[question.identity] += 1
            name, identity = question.name or f"q{number}", f"{question.identity} {askers[question.identity]}"
            if not (letters := re.sub(r"[\W_]+", "", name).casefold()):
                raise InputError(f'its name, "{name}", needs a letter or a digit')
            if letters in questions:
                raise InputError(f'it is called "{name}", and another question "{questions[letters].name}"')
            questions[letters] = replace(question, name=name, identity=identity)
    return list(questions.values())


def _as_written(table: object, question: Question) -> dict[str, Any]:
    """Each value in its usual spelling."""
    options = {key: question.options[name] for key, name in OPTION_KEYS.items() if name in question.options}
    usual = {**vars(question), **question.shape, **options}
    return _given({key: usual[key] for key in _given(table)})


def check_question(question: Question) -> None:
    """Of one that did not come from a spec: it asks only what a spec can, and so names no file and no code."""
    keys = {name: key for key, name in OPTION_KEYS.items()}
    if question.kind not in KINDS or not question.algorithms or not question.options.keys() <= keys.keys():
        raise InputError(f"no spec can give the question {shorten(question.name)}")
    _take_algorithms({"algorithms": list(question.algorithms)}, question.kind)
    _options({keys[name]: value for name, value in question.options.items()}, question.algorithms)


def _given(table: object) -> dict[str, Any]:
    """A Python program may have tuples, paths and None, which TOML lacks."""
    given = {key: value for key, value in keyed(table).items() if value is not None}
    given |= {key: list(value) for key, value in given.items() if isinstance(value, tuple)}
    return given | {key: os.fspath(value) for key, value in given.items() if isinstance(value, os.PathLike)}


def _students(document: dict[str, Any], read_list: ListReader) -> tuple[list[Student], Sequence[str]]:
    if ("students" in document) == ("count" in document):
        raise InputError('it needs either students = "class.csv" or count = N, above the first [[questions]]')
    if "count" in document:
        return numbered(take_whole(document, "count", 1, MOST_STUDENTS)), ()
    if isinstance(document["students"], list):
        return named(_take_texts(document, "students")), ()
    return read_list(take(document, "students", str))


def spec_of(given: Mapping[str, Any], read_list: ListReader, file: str = "the spec", name: str = "Exercise") -> Spec:
    """It opens no file itself. Errors call it `file`, and it has this `name` unless it gives one."""
    document = _given(dict(given))
    with located(file):
        only(document, ("name", "seed", "students", "count", "questions"))
        name, seed = tidy_name(take(document, "name", str, name), "the exercise's"), take(document, "seed", int, 0)
        if not 0 < len(tables := take_tables(document, "questions")) <= MOST_QUESTIONS:
            raise InputError(f"it needs from 1 to {MOST_QUESTIONS} [[questions]], and has {len(tables):,}")
        students, left_out = _students(document, read_list)
    questions = _questions(tables, file)
    return Spec(name, seed, questions, students, left_out, list(map(_as_written, tables, questions)))


def spec_in(source: Source, read_list: ListReader) -> Spec:
    text = toml_text(source)
    with located(source.name):
        document = parse_toml(text)
    return spec_of(document, read_list, source.name, Path(source.name).stem)


def read_spec(given: SpecSource, settings: Mapping[str, Any] | None = None) -> Spec:
    """`settings` say how the class list is read."""
    folder = Path() if isinstance(given, Mapping) else Path(given).expanduser().parent

    def read_list(file: str) -> tuple[list[Student], Sequence[str]]:
        return read_class(as_table(Source.read(folder / Path(file).expanduser()), settings or {}))

    return spec_of(given, read_list) if isinstance(given, Mapping) else spec_in(Source.read(given), read_list)
