"""The form's page, and the requests that only it and a replay's header make."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from explorer.drafts import scratch_folder
from explorer.errors import InputError
from explorer.formats.registry import TRACES
from explorer.kinds.families import Family
from explorer.problems.domains import all_domains, domain_of, is_restorable
from explorer.recording.declarations import declaration_of
from explorer.recording.importing import import_runs
from explorer.recording.tying import describe_trace, why_not_tied
from explorer.search.options import OPTIONS
from explorer.store import models
from explorer.store.records import RunRecord, find_record, list_records
from explorer.web.form import offers
from explorer.web.form.reading import reading_of
from explorer.web.form.reopening import copy_of, plan_with, reopened
from explorer.web.pages import page
from explorer.web.requests import Again, NewRun, Upload, why_not_again
from explorer.web.service import Here, Service, answer
from explorer.web.store_routes import started

router = APIRouter()
_RUNS_LOOKED_AT = 200


def _stored_problems(here: Service) -> list[RunRecord]:
    """The newest run of each of the latest problems that a trace could be a search of."""
    own = models.runs.c.kind.in_([kind for kind in all_domains() if is_restorable(kind)])
    latest = list_records(here.explorer.store, own, order=models.runs.c.id.desc(), limit=_RUNS_LOOKED_AT)
    newest: dict[str, RunRecord] = {}
    for run in latest:
        if run.seeks_a_path and not why_not_again(run):
            newest.setdefault(run.problem_key, run)
    return list(newest.values())


@router.get("/new", include_in_schema=False)
def new_run(
    request: Request, here: Here, origin: Annotated[str, Query(alias="from")] = "", trace: str = ""
) -> Response:
    """With `trace`, the form says what that run is a search of, and starts no search."""
    run = here.explorer.get(origin) if origin else None
    obstacle = why_not_again(run) if run else None
    if run and trace and not run.seeks_a_path:
        obstacle = f"Run {run.id} searched {run.family.noun}, and a trace is a search for a path."
    draft = None
    if run and not obstacle and not here.access.read_only:
        with here.heavy:
            draft = reopened(here.explorer.store, run)
    registry, shown = offers.registry(), dict[str, object](trace=None)
    if run and draft:
        table = run.heuristic if run.heuristic_input else None
        of_run = {"id": run.id, "uuid": run.uuid, "kind": run.kind, "algorithm": run.algorithm, "table": table}
        registry["origin"] = of_run | vars(draft)
    if trace:
        traced = here.explorer.get(trace)
        if reason := why_not_tied(traced):
            raise InputError(reason)
        facts = {"isTied": "tied_to" in traced.recipe, "takesAlgorithm": not traced.search_kind.why_not_other_rules()}
        method = offers.as_fields(declaration_of(traced))
        registry["trace"] = {"id": traced.id, "uuid": traced.uuid, "method": method, **facts}
        registry["examples"] = [one for one in registry["examples"] if domain_of(one["kind"]).family is Family.PATHS]
        (start,) = traced.reader.states([0])
        shown = {"trace": traced, "first_state": start, "stored_problems": _stored_problems(here)}
    shown |= {"registry": registry, "fields": offers.fields(), "origin": run, "draft": draft, "obstacle": obstacle}
    return page(request, "form/new", 200, **shown)


@router.get("/imported", include_in_schema=False)
def imported(request: Request, here: Here, runs: str) -> Response:
    """The traces that one file held."""
    return page(request, "form/imported", traces=[(run, not why_not_tied(run)) for run in here.several(runs)])


@router.post("/api/reading")
def read_problem(here: Here, request: NewRun) -> Response:
    """How the problem of a request for a run is read. It stores nothing, and gives an error as `fault`."""
    with here.heavy:
        return answer(reading_of(here.explorer.store, request))


@router.post("/api/copy")
def copy_problem(here: Here, request: NewRun) -> Response:
    """The problem of a request for a run, as the `fields` of the form's tab `source`. It stores nothing."""
    with here.heavy:
        return answer(copy_of(here.explorer.store, request))


@router.post("/api/runs/{run}/tie")
def tie_trace(here: Here, run: str, request: NewRun) -> Response:
    """Store an imported trace's problem, its algorithm or both, named as for a run. The answer is its check."""
    store, options = here.explorer.store, request.given(OPTIONS)
    if request.heuristic or request.heuristic_table:
        raise InputError("a trace has its own values of h, and takes no heuristic")
    if not (request.names_a_problem or request.algorithm or options):
        raise InputError("name the trace's problem, its algorithm or both")
    with here.heavy:
        instance = request.instance(store) if request.names_a_problem else None
        describe_trace(store, find_record(store, run), instance, request.algorithm, options)
        return answer(here.explorer.get(run).check())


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
