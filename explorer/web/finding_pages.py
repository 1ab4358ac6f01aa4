"""The pages that tell what was found about one run: its faults, its heuristic and its space."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from explorer.api import Run
from explorer.errors import InputError
from explorer.formats.stored import known_instance
from explorer.render.document import Chart, Table
from explorer.render.findings.audits import are_cut, describe_by_changes, describe_quality, scope_of
from explorer.render.findings.structures import SHORT_WAY, describe_structure, describe_weak_spots
from explorer.render.pictures.charts import audit_chart
from explorer.render.pictures.weak_spot_drawing import weak_spot_chart
from explorer.trace import Status
from explorer.web.pages import page
from explorer.web.service import Here, Service, built_in_heuristic
from explorer.web.whole_space import Rest, rest_of_space

router = APIRouter(prefix="/runs/{run}", include_in_schema=False)
_MOST_SPOTS = 200


def _watch(request: Request, run: Run) -> Response:
    """It shows the search's progress, and loads the same address again when that has ended."""
    return page(request, "replay", run=run)


def _own_search(request: Request, here: Service, run: Run) -> Run | None:
    """The run that this one's space was recorded for, if the address names one and the store still holds it."""
    with suppress(InputError):
        if (own := here.explorer.get(request.query_params.get("for", ""))).problem_key == run.problem_key:
            return own
    return None


def _about_space(
    request: Request, here: Service, run: Run, name: str, chosen: str | None, complete: bool, **values: object
) -> Response:
    """`chosen` is the heuristic that the page is about: empty for the run's own, and None if it is about none."""
    store, own = here.explorer.store, _own_search(request, here, run)
    needs_no_more = run.is_imported or (complete and not run.is_enumeration)
    instance = None if needs_no_more and chosen is None else known_instance(store, run)
    return page(
        request,
        f"findings/{name}",
        200,
        run=run,
        own=own,
        chosen=chosen,
        others=instance.usable_heuristics if instance and chosen is not None else (),
        rest=Rest() if needs_no_more else rest_of_space(store, run, instance, name, chosen, own or run),
        **values,
    )


@router.get("/check")
def check(request: Request, here: Here, run: str) -> Response:
    found = here.explorer.get(run)
    with here.heavy:
        return page(request, "findings/check", run=found, check=found.check())


@router.get("/audit")
def audit(request: Request, here: Here, run: str, heuristic: str = "", full_paths: bool = False) -> Response:
    if (found := here.explorer.get(run)).status == Status.RUNNING:
        return _watch(request, found)
    with here.heavy:
        audited = found.audit(built_in_heuristic(heuristic))
        chart = [Chart("audit", "h against h*", lambda: audit_chart(audited))] if audited.quality.scatter else []
        views = {"scope": scope_of(audited), "chart": chart, "quality": describe_quality(audited)}
        views["changes"] = describe_by_changes(audited, full_paths)
        return _about_space(
            request, here, found, "audit", heuristic, audited.complete, audit=audited, full_paths=full_paths, **views
        )


@router.get("/weak-spots")
def weak_spots(
    request: Request,
    here: Here,
    run: str,
    heuristic: str = "",
    limit: Annotated[int, Query(ge=1, le=_MOST_SPOTS)] = 10,
    full_paths: bool = False,
) -> Response:
    if (found := here.explorer.get(run)).status == Status.RUNNING:
        return _watch(request, found)
    with here.heavy:
        weak = found.weak_spots(built_in_heuristic(heuristic), limit=limit, search=_own_search(request, here, found))
        document = describe_weak_spots(weak, full_paths, kind=found.kind)
        chart = Chart("weak-spots", "Where h misleads the search", lambda: weak_spot_chart(weak, found.state_graph))
        views = {
            "text": [block for block in document if not isinstance(block, Table)],
            "table": next((block for block in document if isinstance(block, Table)), None),
            "chart": [chart] if weak.spots else [],
            "is_cut": are_cut([spot.way_out for spot in weak.spots], full_paths, SHORT_WAY),
            "most_spots": _MOST_SPOTS,
        }
        return _about_space(request, here, found, "weak-spots", heuristic, weak.complete, weak=weak, **views)


@router.get("/structure")
def structure(request: Request, here: Here, run: str) -> Response:
    if (found := here.explorer.get(run)).status == Status.RUNNING:
        return _watch(request, found)
    with here.heavy:
        shape = found.structure()
        text = describe_structure(shape, found.kind)
        return _about_space(request, here, found, "structure", None, shape.complete, text=text)
