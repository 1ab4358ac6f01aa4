"""The teacher's page and its requests. Each carries all that it needs, and the service keeps nothing of any."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field
from starlette.exceptions import HTTPException

from explorer.api.exercising import describe_exercise, notes_on
from explorer.drafts import scratch_folder
from explorer.errors import InputError, shorten
from explorer.formats.answer_tables import Entries, read_entries
from explorer.formats.loader import as_table
from explorer.formats.settings import FOR_TABLES
from explorer.formats.text.source import Source
from explorer.render.backends.as_html import to_html
from explorer.render.backends.as_json import to_json
from explorer.teaching.exercises.archives import downloads, exercise_in
from explorer.teaching.exercises.class_list import read_class
from explorer.teaching.exercises.handouts import csv_text
from explorer.teaching.exercises.handouts.pages import FORMATS, STYLE
from explorer.teaching.exercises.handouts.sheets import key_sheet, question_sheet
from explorer.teaching.exercises.handouts.words import words_of
from explorer.teaching.exercises.making import make_exercise
from explorer.teaching.exercises.model import Exercise, Student, file_name_for
from explorer.teaching.exercises.question_kinds import KINDS
from explorer.teaching.exercises.spec import MOST_QUESTIONS, Spec, spec_in, spec_of
from explorer.teaching.marking.matching import PartFinder
from explorer.teaching.marking.reports import describe_marks, scores_table
from explorer.teaching.marking.students import mark_class
from explorer.web.guard import MAX_UPLOAD
from explorer.web.pages import page
from explorer.web.requests import Body, Upload
from explorer.web.service import Here, answer
from explorer.web.teaching.exercise_offers import offers
from explorer.web.teaching.long_work import answer_when_done

MOST_PARTS = 3000
"""Students times their answers. All the files are held in memory, here and in the browser, at up to 50 KB for each."""

Progress = Annotated[bool, Query(description="Answer with a stream of events, of which the last has the `result`.")]


def _teachers_only(here: Here) -> None:
    if here.access.read_only:
        raise HTTPException(403, "this service is read-only, and so makes and marks no exercises")


router = APIRouter(dependencies=[Depends(_teachers_only)])


class Specified(Body):
    spec: dict[str, Any] = Field(description="What a TOML spec would hold. `seed` may be a text of digits.")


class WithTable(Body):
    encoding: str | None = None
    column: str | list[str] | None = None
    sheet: str | list[str] | None = None

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self if name in FOR_TABLES}


class ClassList(WithTable):
    file: Upload


class HandedIn(WithTable):
    keys: Upload = Field(description="The ZIP file of the keys, or the `exercise.json` in it.")
    answers: Upload


def _no_file(name: str) -> tuple[list[Student], Sequence[str]]:
    raise InputError(f'students is "{shorten(name)}", but the service reads no file of the server\'s; list the names')


@contextmanager
def _in_the_forms_words() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = re.sub(r"^the spec, \[\[questions]]", "Question", str(error)).removeprefix("the spec: ")
        raise InputError(message.replace("[[questions]]", "questions")) from None


def _spec(given: dict[str, Any]) -> Spec:
    """A browser's numbers are too short for a seed that cannot be guessed."""
    if isinstance(seed := given.get("seed"), str) and re.fullmatch(r"-?[0-9]{1,100}", seed):
        given = given | {"seed": int(seed)}
    with _in_the_forms_words():
        return spec_of(given, _no_file)


def _within_limit(spec: Spec) -> Spec:
    students, each = len(spec.students), sum(len(question.algorithms) for question in spec.questions)
    if students * each > MOST_PARTS:
        raise InputError(
            f"{students:,} students with {each:,} answers each give {students * each:,} answers, and the limit here is "
            f"{MOST_PARTS:,}; make it for a part of the class at a time"
        )
    return spec


def _file(source: Source) -> dict[str, str]:
    return {"name": source.name, "base64": b64encode(source.data).decode()}


@router.get("/exercises", include_in_schema=False)
def exercises_page(request: Request) -> Response:
    limits = {"parts": MOST_PARTS, "questions": MOST_QUESTIONS, "upload": MAX_UPLOAD}
    return page(request, "teaching/exercises", kinds=KINDS, offers=to_json(offers()), limits=limits)


@router.get("/exercises/sheet.css", include_in_schema=False)
def sheet_style() -> Response:
    """A sheet's own style is inline, which the service's pages may not have."""
    return Response(STYLE, media_type="text/css")


@router.post("/api/exercises/from-toml")
def from_toml(file: Upload) -> Response:
    """Check a TOML spec, and give it as the other requests take it. A class list that it names is never opened."""
    named: list[str] = []

    def left_unread(name: str) -> tuple[list[Student], Sequence[str]]:
        named.append(name)
        return [], ()

    spec = spec_in(file.source(), left_unread)
    return answer({"spec": spec.document() | {"seed": str(spec.seed)}, "class_list": named[0] if named else None})


@router.post("/api/exercises/toml")
def to_toml(request: Specified) -> Response:
    """Check a spec, and give it as a TOML file."""
    spec = _spec(request.spec)
    return answer(_file(Source(f"{file_name_for(spec.name)}.toml", spec.toml().encode())))


@router.post("/api/exercises/class-list")
def class_list(here: Here, request: ClassList) -> Response:
    """The names in a CSV file or a workbook."""
    with here.heavy:
        students, left_out = read_class(as_table(request.file.source(), request.settings()))
    return answer({"students": [student.name for student in students], "left_out": left_out})


def _sample(given: dict[str, Any]) -> dict[str, str]:
    spec, body = _within_limit(_spec(given)), FORMATS[".html"].body
    first = spec.students[0]
    words = list(map(words_of, make_exercise(spec.name, spec.seed, spec.questions, [first]).variants[first]))
    sheet, key = question_sheet(spec.name, first.name, words), key_sheet(spec.name, first.name, words)
    return {"student": first.name, "sheet": body(sheet), "key": body(key)}


@router.post("/api/exercises/sample")
async def sample(request: Request, body: Specified, progress: Progress = False) -> Response:
    """The first student's sheet and key, as HTML."""
    return await answer_when_done(request, lambda: _sample(body.spec), progress)


def _made(given: dict[str, Any]) -> dict[str, object]:
    spec = _within_limit(_spec(given))
    exercise = make_exercise(spec.name, spec.seed, spec.questions, spec.students)
    files = {name: _file(source) for name, source in downloads(spec, exercise).items()}
    return {"summary": to_html(describe_exercise(exercise, notes_on(spec, exercise))), **files}


@router.post("/api/exercises")
async def make(request: Request, body: Specified, progress: Progress = False) -> Response:
    """Make an exercise. `sheets`, `keys` and `answers` are files, which together are what `exercise` writes."""
    return await answer_when_done(request, lambda: _made(body.spec), progress)


def _entries(exercise: Exercise, answers: Source, settings: dict[str, Any]) -> Entries:
    if not re.fullmatch(r'[^:*?"<>|]+\.\w+', answers.name) or not answers.name.isprintable():
        raise InputError("the table of answers must have a plain name, with an ending such as .csv or .xlsx")
    find_part = PartFinder(exercise.questions)
    with scratch_folder() as folder:
        (path := folder / answers.name[-60:]).write_bytes(answers.data)
        return read_entries(path, settings, find_part, find_part.headings[0])


def _marked(handed_in: HandedIn) -> dict[str, object]:
    exercise = exercise_in(handed_in.keys.source())
    marks = mark_class(exercise, _entries(exercise, handed_in.answers.source(), handed_in.settings()))
    scores = Source(f"{file_name_for(exercise.name)}-scores.csv", csv_text(*scores_table(marks)).encode())
    return {"name": exercise.name, "marks": marks, "report": to_html(describe_marks(marks)), "scores": _file(scores)}


@router.post("/api/exercises/marks")
async def mark(request: Request, body: HandedIn, progress: Progress = False) -> Response:
    """Mark a table of answers, as `grade --exercise` does."""
    return await answer_when_done(request, lambda: _marked(body), progress)
