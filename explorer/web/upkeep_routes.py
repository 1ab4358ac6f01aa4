"""The HTTP API for changing how runs are kept: packed, as rows or in full, and for giving space back."""

from fastapi import APIRouter, Response

from explorer.errors import InputError
from explorer.rerunning.verify import plan_to_repeat
from explorer.search.algorithms import ALGORITHMS
from explorer.search.options import DEFAULT_BUDGETS
from explorer.store.records import RunRecord
from explorer.web.requests import why_not_again
from explorer.web.service import Here, answer
from explorer.web.sizes import encoding_for
from explorer.web.store_routes import started

router = APIRouter(prefix="/api")


def why_not_in_full(run: RunRecord) -> str | None:
    """Why the service cannot record a run's trace again, if it cannot."""
    if run.has_trace:
        return f"Run {run.id} has its trace already."
    if run.heuristic_source or "priority" in run.options or (run.algorithm not in ALGORITHMS and not run.is_reported):
        return f"Run {run.id} used Python code, which a store never holds, so it cannot be searched again here."
    if run.generated > (most := DEFAULT_BUDGETS["packed"]):
        return f"Run {run.id} generated {run.generated:,} nodes, and the service records a trace of at most {most:,}."
    return why_not_again(run)


@router.post("/runs/{run}/full", status_code=201)
def record_in_full(here: Here, run: str) -> Response:
    """Search again for a run that kept only a summary, and store that as a new run. A large trace is packed."""
    found = here.explorer.get(run)
    if reason := why_not_in_full(found):
        raise InputError(reason)
    with here.heavy:
        plan = plan_to_repeat(here.explorer.store, found, encoding_for(found))
    return started(here, here.jobs.start(plan))


@router.post("/runs/{run}/pack")
def pack(here: Here, run: str) -> Response:
    with here.chore():
        return answer(here.explorer.pack(run)[0].details())


@router.post("/runs/{run}/unpack")
def unpack(here: Here, run: str) -> Response:
    with here.chore():
        return answer(here.explorer.unpack(run)[0].details())


@router.post("/vacuum")
def vacuum(here: Here) -> Response:
    """Give the space of deleted runs back to the disk."""
    with here.chore():
        return answer({"bytes": here.explorer.vacuum()})


@router.get("/progress")
def progress(here: Here) -> Response:
    """What packing, unpacking or giving space back is `doing` now, and the `fraction` done where that is known."""
    return answer(dict(zip(("doing", "fraction"), here.progress, strict=True)))
