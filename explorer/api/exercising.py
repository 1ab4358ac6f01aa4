"""From the spec of an exercise to its folder."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorer import progress
from explorer.analysis.finding import Finding, Findings
from explorer.analysis.phrasing import chained, counted, listed, number
from explorer.errors import unknown
from explorer.formats.settings import FOR_TABLES
from explorer.render.document import Document, Table
from explorer.render.printing import shown
from explorer.teaching.exercises.folder import ANSWERS, KEYS, STUDENTS, problem_path, write_exercise
from explorer.teaching.exercises.handouts import handouts
from explorer.teaching.exercises.making import make_exercise, sharers
from explorer.teaching.exercises.model import Exercise
from explorer.teaching.exercises.spec import Spec, SpecSource, read_spec


@dataclass(frozen=True)
class Assignment(Finding):
    """One student's instance of one question."""

    name: str
    question: str
    problem: str
    """The path of a file that `run` takes with no other option."""
    answers: dict[str, list[str]]
    """By algorithm, the states that it expands, without the goal; or the leaves that it reads."""
    same_as: str | None
    """An earlier student who has this problem too, but for its names."""


class Assignments(Findings[Assignment]):
    notes: Sequence[str] = ()
    """What was left out of the class list, and who shares a problem."""


def _assignments(exercise: Exercise, folder: Path) -> Iterator[Assignment]:
    firsts = {(question.name, later): first.name for question, (first, *rest) in sharers(exercise) for later in rest}
    for student, own in exercise.variants.items():
        for variant in own:
            question, path = variant.question.name, folder / problem_path(student, variant)
            answers = {algorithm: list(key.order) for algorithm, key in variant.keys.items()}
            yield Assignment(student.name, question, str(path), answers, firsts.get((question, student)))


def _parts(exercise: Exercise) -> Table:
    rows = []
    for variants in zip(*exercise.variants.values(), strict=True):
        question = variants[0].question
        for algorithm in question.algorithms:
            orders = {variant.keys[algorithm].order for variant in variants}
            lengths = sorted(set(map(len, orders)))
            steps = f"{lengths[0]} to {lengths[-1]}" if lengths[1:] else str(lengths[0])
            right = "any legal tie" if variants[0].accepts_any_tie(algorithm) else "only the key"
            rows.append([f"{question.name} {algorithm}", question.kind, steps, str(len(orders)), right])
    return Table(["part", "kind", "steps", "different keys", "accepts"], rows)


def _sharing(exercise: Exercise) -> Iterator[str]:
    shared = list(sharers(exercise))
    for question in exercise.questions:
        if groups := [listed([one.name for one in group], 4) for asked, group in shared if asked is question]:
            yield (
                f"In {question.name}, some students have the same problem but for its names or numbers: "
                f"{chained([f'({group})' for group in groups], 4, ' and ')}. "
                "A larger problem, or more expansions, gives more to choose from."
            )


def notes_on(spec: Spec, exercise: Exercise) -> list[str]:
    return [*(f"Left out {part}." for part in spec.left_out), *_sharing(exercise)]


def describe_exercise(exercise: Exercise, notes: Sequence[str]) -> Document:
    points = sum(question.points for question in exercise.questions)
    size = f"{counted(len(exercise.questions), 'question')} for {counted(len(exercise.variants), 'student')}"
    return [f"{exercise.name}: {size}, out of {number(points)}.", _parts(exercise), *notes]


def _what_to_do_with(folder: Path) -> str:
    return (
        f"Print {folder / 'sheets.html'}, or hand out the folders in {folder / STUDENTS}. "
        f"Answers go in {folder / ANSWERS}. Keep {folder / KEYS} to yourself."
    )


def set_exercise(given: SpecSource, output: str | os.PathLike[str], settings: Mapping[str, Any]) -> Assignments:
    if strays := [name for name in settings if name not in FOR_TABLES]:
        raise unknown("option", strays[0], FOR_TABLES)
    spec, folder = read_spec(given, settings), Path(output).expanduser()
    with progress.logged_if_unwatched():
        exercise = make_exercise(spec.name, spec.seed, spec.questions, spec.students)
        write_exercise(exercise, folder, handouts(exercise))
    found = Assignments(_assignments(exercise, folder))
    found.notes = notes_on(spec, exercise)
    return shown(found, lambda: [*describe_exercise(exercise, found.notes), _what_to_do_with(folder)])
