"""The practice pages, for a stored run and for a generated question, and the requests that they make."""

import secrets
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from markupsafe import Markup
from pydantic import Field

from explorer.errors import InputError
from explorer.formats.answers import LONGEST_ANSWER
from explorer.render.pictures.figures.markup import to_svg
from explorer.search.options import FOR_EVERY_RUN, OPTIONS
from explorer.store.records import RunRecord
from explorer.teaching.exercises.handouts.words import title_of
from explorer.teaching.practice import practise, require_practicable
from explorer.teaching.practice.generated import OFFERED, GeneratedQuestion, offered_algorithm
from explorer.web.pages import page
from explorer.web.requests import Body
from explorer.web.service import Here, answer

router = APIRouter()
_SEEDS = 10**9


class Drawn(Body):
    kind: str = "graph"
    algorithm: str | None = None
    seed: int = Field(ge=0, lt=_SEEDS)

    def question(self) -> GeneratedQuestion:
        return GeneratedQuestion(self.kind, self.algorithm, self.seed)


class Picks(Body):
    run: int | None = None
    question: Drawn | None = Field(None, description="A generated question, in place of `run`.")
    picks: list[str] = Field([], max_length=LONGEST_ANSWER, description="The states expanded, or a game's leaves.")
    ended: bool = Field(False, description="The claim that nothing follows them.")


def _rules(run: RunRecord) -> str:
    """The options that the student must follow. Ties are free, and budgets do not apply."""
    free = (*FOR_EVERY_RUN, "ties", "children")
    followed = {name: value for name, value in run.options.items() if name in OPTIONS and name not in free}
    titled = [(OPTIONS[name].title, value) for name, value in followed.items() if value is not False]
    return " · ".join(title if value is True else f"{title}: {value}" for title, value in titled)


@router.get("/runs/{run}/practice", include_in_schema=False)
def practice_page(request: Request, here: Here, run: str) -> Response:
    require_practicable(found := here.explorer.get(run))
    return page(request, "findings/practice", run=found, rules=_rules(found))


@router.get("/practice", include_in_schema=False)
def question_page(
    request: Request,
    kind: str = "graph",
    algorithm: str | None = None,
    seed: Annotated[int | None, Query(ge=0, lt=_SEEDS)] = None,
) -> Response:
    """Without a seed it leads to a new question, whose address can then be shared."""
    algorithm = offered_algorithm(kind, algorithm)
    if seed is None:
        fresh = {"kind": kind, "algorithm": algorithm, "seed": secrets.randbelow(_SEEDS)}
        return RedirectResponse(f"/practice?{urlencode(fresh)}", 303)
    drawn = Drawn(kind=kind, algorithm=algorithm, seed=seed)
    asked = drawn.question().words
    figure = Markup(to_svg(asked.figure))  # which escapes all text itself
    return page(request, "teaching/question", drawn=drawn, asked=asked, figure=figure, offered=OFFERED, title=title_of)


@router.get("/api/practice")
def question(
    seed: Annotated[int, Query(ge=0, lt=_SEEDS)], kind: str = "graph", algorithm: str | None = None
) -> Response:
    """A generated question: its problem as a file's text, its words and rules, and what the picture needs."""
    found = GeneratedQuestion(kind, algorithm, seed)
    words = {"words": found.words.problem(), "rules": found.words.rules[found.algorithm]}
    return answer({"problem": found.words.variant.text, **words, "scene": found.scene.describe()})


@router.post("/api/practice")
def judge(here: Here, request: Picks) -> Response:
    """Judge a student's picks on a run or a question, with any ties. It stores nothing, and works when read-only."""
    if (request.run is None) == (request.question is None):
        raise InputError("give either `run` or `question`")
    if request.question:
        return answer(request.question.question().practise(request.picks, request.ended))
    assert request.run is not None
    require_practicable(here.explorer.get(request.run))
    with here.heavy:
        return answer(practise(here.scene(str(request.run)), request.picks, request.ended))
