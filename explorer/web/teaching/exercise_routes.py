"""The teacher's page and its requests. Each carries all that it needs, and the service keeps nothing of any."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field
from starlette.exceptions import HTTPException

from explorer.api.exercising import describe_exercise, notes_on
from explorer.errors import InputError
from explorer.formats.answer_tables import read_entries
from explorer.formats.loader import as_table
from explorer.formats.settings import FOR_TABLES
from explorer.formats.text.source import Source
from explorer.formats.text.spreadsheet import csv_text
from explorer.formats.text.toml_tables import parse_toml, toml_text
from explorer.render.backends.as_html import to_html
from explorer.render.backends.as_json import to_json
from explorer.teaching.exercises.archives import downloads, exercise_in
from explorer.teaching.exercises.class_list import read_class
from explorer.teaching.exercises.handouts.pages import FORMATS, STYLE
from explorer.teaching.exercises.handouts.sheets import key_sheet, question_sheet
from explorer.teaching.exercises.handouts.words import words_of
from explorer.teaching.exercises.making import make_exercise
from explorer.teaching.exercises.model import Student, file_name_for
from explorer.teaching.exercises.question_kinds import KINDS
from explorer.teaching.exercises.spec import MOST_QUESTIONS, Spec, spec_in
from explorer.teaching.marking.matching import PartFinder
from explorer.teaching.marking.reports import describe_marks, scores_table
from explorer.teaching.marking.students import mark_class
from explorer.web.guard import MAX_UPLOAD
from explorer.web.pages import page
from explorer.web.requests import Body, Upload
from explorer.web.service import Here, answer
from explorer.web.teaching.exercise_offers import offers
from explorer.web.teaching.long_work import answer_when_done
from explorer.web.teaching.typed_spec import in_the_forms_words, typed_spec

MOST_PARTS = 3000
"""Students times their answers. All the files are held in memory, here and in the browser, at up to 50 KB for each."""

Progress = Annotated[bool, Query(description="Answer with a stream of events, of which the last has the `result`.")]


def _teachers_only(here: Here) -> None:
    if here.access.read_only:
        raise HTTPException(403, "this service is read-only, and so makes and marks no exercises")


router = APIRouter(dependencies=[Depends(_teachers_only)])


class Specified(Body):
    spec: dict[str, Any] = Field(description="What a TOML spec would hold. A number may be a text, as it was typed.")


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

    spec = spec_in(source := file.source(), left_unread)
    document, has_seed = spec.document() | {"seed": str(spec.seed)}, "seed" in parse_toml(toml_text(source))
    return answer({"spec": document, "has_seed": has_seed, "class_list": named[0] if named else None})


@router.post("/api/exercises/toml")
def to_toml(request: Specified) -> Response:
    """Check a spec, and give it as a TOML file."""
    spec = typed_spec(request.spec)
    return answer(_file(Source(f"{file_name_for(spec.name)}.toml", spec.toml().encode())))


@router.post("/api/exercises/class-list")
def class_list(here: Here, request: ClassList) -> Response:
    """The names in a CSV file, a workbook, or a text with one on each line."""
    with here.heavy:
        students, left_out = read_class(as_table(request.file.source(), request.settings()))
    return answer({"students": [student.name for student in students], "left_out": left_out})


@in_the_forms_words()
def _sample(given: dict[str, Any]) -> dict[str, str]:
    spec, body = _within_limit(typed_spec(given)), FORMATS[".html"].body
    first = spec.students[0]
    words = list(map(words_of, make_exercise(spec.name, spec.seed, spec.questions, [first]).variants[first]))
    sheet, key = question_sheet(spec.name, first.name, words), key_sheet(spec.name, first.name, words)
    return {"student": first.name, "sheet": body(sheet), "key": body(key)}


@router.post("/api/exercises/sample")
async def sample(request: Request, body: Specified, progress: Progress = False) -> Response:
    """The first student's sheet and key, as HTML."""
    return await answer_when_done(request, lambda: _sample(body.spec), progress)


@in_the_forms_words()
def _made(given: dict[str, Any]) -> dict[str, object]:
    spec = _within_limit(typed_spec(given))
    exercise = make_exercise(spec.name, spec.seed, spec.questions, spec.students)
    files = {name: _file(source) for name, source in downloads(spec, exercise).items()}
    return {"summary": to_html(describe_exercise(exercise, notes_on(spec, exercise))), **files}


@router.post("/api/exercises")
async def make(request: Request, body: Specified, progress: Progress = False) -> Response:
    """Make an exercise. `sheets`, `keys` and `answers` are files, which together are what `exercise` writes."""
    return await answer_when_done(request, lambda: _made(body.spec), progress)


def _marked(handed_in: HandedIn) -> dict[str, object]:
    exercise = exercise_in(handed_in.keys.source())
    find_part = PartFinder(exercise.questions)
    entries = read_entries(handed_in.answers.source(), handed_in.settings(), find_part, find_part.headings[0])
    marks = mark_class(exercise, entries)
    scores = Source(f"{file_name_for(exercise.name)}-scores.csv", csv_text(*scores_table(marks)).encode())
    return {"name": exercise.name, "marks": marks, "report": to_html(describe_marks(marks)), "scores": _file(scores)}


@router.post("/api/exercises/marks")
async def mark(request: Request, body: HandedIn, progress: Progress = False) -> Response:
    """Mark a table of answers, as `grade --exercise` does."""
    return await answer_when_done(request, lambda: _marked(body), progress)
