"""The practice page, and the one request that it makes."""

from fastapi import APIRouter, Request, Response
from pydantic import Field

from explorer.formats.answers import LONGEST_ANSWER
from explorer.search.options import FOR_EVERY_RUN, OPTIONS
from explorer.store.records import RunRecord
from explorer.teaching.practice import practise, require_practicable
from explorer.trace import AS_ASKED
from explorer.web.pages import page
from explorer.web.requests import Body
from explorer.web.service import Here, answer

router = APIRouter()


class Picks(Body):
    run: int
    picks: list[str] = Field([], max_length=LONGEST_ANSWER, description="The states expanded, or a game's leaves.")
    ended: bool = Field(False, description="The claim that nothing follows them.")


def _rules(run: RunRecord) -> str:
    """The options that the student must follow. Ties are free, and budgets do not apply."""
    free = (*FOR_EVERY_RUN, "ties", "children", AS_ASKED)
    followed = {name: value for name, value in run.options.items() if name not in free}
    titled = [(OPTIONS[name].title, value) for name, value in followed.items() if value is not False]
    return " · ".join(title if value is True else f"{title}: {value}" for title, value in titled)


@router.get("/runs/{run}/practice", include_in_schema=False)
def practice_page(request: Request, here: Here, run: str) -> Response:
    require_practicable(found := here.explorer.get(run))
    return page(request, "findings/practice", run=found, rules=_rules(found))


@router.post("/api/practice")
def judge(here: Here, request: Picks) -> Response:
    """Judge a student's picks on a run's problem, with any ties. It stores nothing, and works when read-only."""
    require_practicable(here.explorer.get(request.run))
    with here.heavy:
        return answer(practise(here.scene(str(request.run)), request.picks, request.ended))
