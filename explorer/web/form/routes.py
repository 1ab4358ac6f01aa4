"""The form's page, and the requests that only it and a replay's header make."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from explorer.drafts import scratch_folder
from explorer.errors import InputError
from explorer.formats.registry import TRACES
from explorer.recording.importing import import_runs
from explorer.web.form import offers
from explorer.web.form.reading import reading_of
from explorer.web.form.reopening import TYPED_NAMES, plan_with, reopened
from explorer.web.pages import page
from explorer.web.requests import Again, NewRun, Upload, why_not_again
from explorer.web.service import Here, answer
from explorer.web.store_routes import started

router = APIRouter()


@router.get("/new", include_in_schema=False)
def new_run(request: Request, here: Here, origin: Annotated[str, Query(alias="from")] = "") -> Response:
    run = here.explorer.get(origin) if origin else None
    obstacle = why_not_again(run) if run else None
    draft = None
    if run and not obstacle and not here.access.read_only:
        with here.heavy:
            draft = reopened(here.explorer.store, run)
    registry = offers.registry() | {"typedNames": TYPED_NAMES}
    if run and draft:
        table = run.heuristic if run.heuristic_input else None
        registry["origin"] = {"id": run.id, "uuid": run.uuid, "kind": run.kind, "table": table, **vars(draft)}
    return page(
        request, "form/new", registry=registry, fields=offers.fields(), origin=run, draft=draft, obstacle=obstacle
    )


@router.post("/api/reading")
def read_problem(here: Here, request: NewRun) -> Response:
    """How the problem of a request for a run is read. It stores nothing, and gives an error as `fault`."""
    with here.heavy:
        return answer(reading_of(here.explorer.store, request))


@router.post("/api/runs/{run}/again", status_code=201)
def run_again(here: Here, run: str, request: Again) -> Response:
    """Search a run's problem with another algorithm, keeping its heuristic and the options that apply."""
    with here.heavy:
        plan = plan_with(here.explorer.store, here.explorer.get(run), request.algorithm)
    return started(here, here.jobs.start(plan))


@router.post("/api/import", status_code=201)
def import_trace(here: Here, upload: Upload, encoding: str | None = None) -> Response:
    """Import a JSON Lines or Posthoc trace."""
    source = upload.source()
    if source.suffix not in TRACES or not source.name.isprintable() or ":" in source.name:
        raise InputError(f"a trace has a plain name that ends in {', '.join(TRACES)}")
    with here.heavy, scratch_folder() as folder:
        (path := folder / source.name[-60:]).write_bytes(source.data)
        return answer([here.explorer.get(run) for run in import_runs(here.explorer.store, path, encoding)], 201)
