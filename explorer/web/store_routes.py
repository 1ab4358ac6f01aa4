"""The HTTP API for making, listing, deleting and querying runs."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from fastapi import Query as Bounded
from sqlalchemy import func

from explorer.errors import InputError, NotFoundError, unknown
from explorer.formats.text.spreadsheet import csv_text
from explorer.rerunning.auditing import whole_space_plan
from explorer.search.algorithms import ALGORITHMS
from explorer.store.models import runs as runs_table
from explorer.store.records import count_records, list_records, mark_dead_runs
from explorer.store.run_lists import matching_ids
from explorer.store.sql.limited_query import Answer
from explorer.store.sql.parameters import typed_value
from explorer.store.sql.saved import saved_as, saved_queries
from explorer.web.requests import NewRun, Query, served_examples
from explorer.web.service import Here, Service, answer, listed_runs
from explorer.web.wording import in_page_words

router = APIRouter(prefix="/api")
SORTS = ("id", "problem", "algorithm", "heuristic", "status", "cost", "expanded", "generated", "seconds")


class Listing:
    """One page of the runs. `sort` is a column, with a minus for descending; `search` words must each match.

    `runs` is ids between commas. It keeps only those, and passes over any that the store lacks.
    """

    def __init__(
        self,
        here: Here,
        search: Annotated[str, Bounded(max_length=200)] = "",
        status: str = "",
        runs: Annotated[str, Bounded(pattern=r"^(\d{1,18}(,\d{1,18})*)?$")] = "",
        sort: str = "-id",
        limit: Annotated[int, Bounded(ge=1, le=1000)] = 50,
        offset: Annotated[int, Bounded(ge=0, le=2**40)] = 0,
    ) -> None:
        if sort.removeprefix("-") not in SORTS:
            raise unknown("sort", sort, SORTS)
        c, store = runs_table.c, here.explorer.store
        conditions = [c.status == status] if status else []
        conditions += [c.id.in_(map(int, listed_runs(runs)))] if runs else []
        name = sort.removeprefix("-")
        column = func.coalesce(c.cost, c.value) if name == "cost" else c[name]  # a game's value stands as its cost
        self.is_filtered = bool(search or conditions)
        order = (column.desc() if sort.startswith("-") else column.asc()).nulls_last()
        self.search, self.status, self.sort, self.limit, self.offset = search, status, sort, limit, offset
        if search.strip():
            found = matching_ids(store, search, ALGORITHMS, *conditions, order=order)
            self.total = len(found)
            self.runs = list_records(store, c.id.in_(found[offset : offset + limit]), order=order)
        else:
            self.total = count_records(store, *conditions)
            self.runs = list_records(store, *conditions, order=order, limit=limit, offset=offset)


Page = Annotated[Listing, Depends()]


@router.get("/runs")
def list_runs(page: Page) -> Response:
    """A page of runs, newest first. The header X-Total-Count has the number that match."""
    return answer(page.runs, headers={"X-Total-Count": str(page.total)})


def started(here: Service, run_id: int) -> Response:
    run = here.explorer.get(run_id)
    return answer(run.details(), 202 if run.status == "running" else 201, {"Location": f"/api/runs/{run_id}"})


@router.post("/runs", status_code=201)
def start_run(here: Here, request: NewRun) -> Response:
    """Search. A quick search is answered with its result (201); otherwise poll the run while it is `running` (202)."""
    with here.heavy:
        plan = request.plan(here.explorer.store)
    return started(here, here.jobs.start(plan))


@router.get("/runs/{run}")
def show_run(here: Here, run: str) -> Response:
    return answer(here.explorer.get(run).details())


@router.delete("/runs/{run}")
def delete_run(here: Here, run: str) -> Response:
    return answer({"deleted": here.explorer.rm(run)})


@router.delete("/runs")
def delete_runs(here: Here, runs: str) -> Response:
    """`runs` is ids between commas. All are deleted, or none if one cannot be."""
    try:
        return answer({"deleted": here.explorer.rm(here.several(runs))})
    except (InputError, NotFoundError) as error:
        raise type(error)(f"nothing was deleted: {error}") from None


@router.post("/runs/{run}/cancel")
def cancel_run(here: Here, run: str) -> Response:
    """Stop a search, and keep its trace so far."""
    found = here.explorer.get(run)
    if not here.jobs.cancel(found.id) and here.explorer.get(found).status == "running":
        raise InputError(f"run {found.id} is being recorded by another process; stop it there")
    return answer(here.explorer.get(found).details())


@router.post("/runs/{run}/complete", status_code=201)
def record_whole_space(here: Here, run: str) -> Response:
    """Record all that the run's start can reach, as a new run, so that an audit can prove its verdicts."""
    with here.heavy:
        plan, _ = whole_space_plan(here.explorer.store, here.explorer.get(run), None, None, {})
    return started(here, here.jobs.start(plan))


@router.get("/examples")
def list_examples() -> Response:
    return answer([{"name": name, "summary": example.summary} for name, example in served_examples().items()])


@router.get("/sql/saved")
def list_saved_queries() -> Response:
    return answer([vars(query) | {"parameters": query.parameters} for query in saved_queries().values()])


def _asked(here: Service, request: Query) -> Answer:
    if (request.query is None) == (request.saved is None):
        raise InputError("give either `query` or `saved`")
    query, values = request.query or "", dict[str, Any](request.parameters)
    values |= {name: typed_value(text) for name, text in request.typed.items()}
    if (saved := request.saved or saved_as(query)) is not None:
        query, values = here.explorer.saved_query(saved, **values)
    mark_dead_runs(here.explorer.store)
    with here.querying:
        return here.queries.ask(here.explorer.store.path, query, values, request.limit)


@router.post("/sql")
def query_store(here: Here, request: Query) -> Response:
    """One read-only statement, within limits on time, rows and bytes. `truncated` says whether the rows were cut.

    `summary_runs` lists the runs that it asks about, but that kept no trace.
    """
    columns, rows, cut, unseen = _asked(here, request)
    return answer(
        {
            "columns": columns,
            "rows": [dict(zip(columns, row, strict=True)) for row in rows],
            "truncated": bool(cut),
            "summary_runs": [run for warning in unseen for run in warning.runs],
            "note": in_page_words(" ".join(str(remark) for remark in (cut, *unseen) if remark)) or None,
        }
    )


@router.post("/sql.csv")
def query_store_as_csv(here: Here, request: Query) -> Response:
    """As /sql, safe to open in a spreadsheet. The header X-Truncated is there if the rows were cut.

    X-Summary-Runs is there if it asks about a run that kept no trace.
    """
    columns, rows, cut, unseen = _asked(here, request)
    headers = {"X-Summary-Runs": in_page_words(" ".join(map(str, unseen)))} if unseen else {}
    if cut:
        headers["X-Truncated"] = cut
    return Response(csv_text(columns, rows).encode(), headers=headers, media_type="text/csv")
