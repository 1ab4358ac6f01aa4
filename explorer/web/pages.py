"""The pages, rendered on the server. Their scripts then call the API."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from explorer.analysis import phrasing as words
from explorer.analysis.checks.violations import KINDS
from explorer.locations import PACKAGE
from explorer.recording.tying import why_not_tied
from explorer.render.backends.as_html import to_html
from explorer.render.document import Document
from explorer.render.findings.audits import are_cut, path_text
from explorer.render.findings.runs import cost_texts, outcome
from explorer.render.findings.study import describe_study
from explorer.render.report import report_html
from explorer.store.models import metadata
from explorer.store.records import list_records
from explorer.store.sql import limited_query
from explorer.store.sql.saved import saved_queries
from explorer.store.upkeep import bytes_held
from explorer.teaching.practice import obstacle
from explorer.trace import Status
from explorer.web import sizes
from explorer.web.downloads import DOWNLOADS
from explorer.web.form.offers import example_requests
from explorer.web.form.reopening import other_algorithms
from explorer.web.requests import why_not_again
from explorer.web.service import Here
from explorer.web.store_routes import SORTS, Page
from explorer.web.upkeep_routes import why_not_in_full
from explorer.web.wording import for_page, in_page_words

router = APIRouter(include_in_schema=False)


def _document(document: Document) -> Markup:
    return Markup(to_html(for_page(document)))  # which escapes all text itself


_templates = Environment(
    loader=FileSystemLoader([PACKAGE / "web" / "templates", PACKAGE / "viewer" / "templates"]),
    autoescape=True,
    undefined=StrictUndefined,
)
_templates.filters.update(
    number=words.number, duration=words.duration, outcome=outcome, document=_document, chained=words.chained
)
_templates.filters.update(path_text=path_text, are_cut=are_cut, size=words.size, counted=words.counted)
_templates.globals.update(
    downloads=DOWNLOADS,
    why_not_in_full=why_not_in_full,
    why_not_tied=why_not_tied,
    why_not_again=why_not_again,
    sizes=sizes,
)
_templates.globals.update(
    fault_kinds=KINDS, obstacle_to_practice=obstacle, words=in_page_words, other_algorithms=other_algorithms
)


def page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    service = request.app.state.service
    shared = {"read_only": service.access.read_only, "store": service.explorer.store.path.name, "url": request.url}
    shared["query"] = request.query_params
    return HTMLResponse(_templates.get_template(f"{template}.html").render(shared | values), status)


@router.get("/")
def runs(request: Request, here: Here, listing: Page) -> Response:
    if listing.offset and not listing.runs:  # as when the last page has been deleted
        last = max(0, listing.total - 1) // listing.limit * listing.limit
        return RedirectResponse(f"/?{request.url.include_query_params(offset=last).query}", 303)
    offers = {"sorts": SORTS, "statuses": list(Status), "examples": example_requests()}
    size, free = bytes_held(here.explorer.store)
    return page(request, "runs", 200, listing=listing, costs=cost_texts(listing.runs), size=size, free=free, **offers)


@router.get("/runs/{run}")
def replay(request: Request, here: Here, run: str) -> Response:
    return page(request, "replay", run=here.explorer.get(run))


@router.get("/compare")
def compare(request: Request, here: Here, runs: str) -> Response:
    found = here.several(runs)
    with here.heavy:
        have_steps = all(run.has_trace and not run.search_kind.why_not("diff") for run in found)
        if len(found) == 2 and have_steps and found[0].family == found[1].family:
            table = here.explorer.compare(found).describe()
            return page(request, "compare", runs=found, table=table, difference=here.explorer.diff(*found))
        report = describe_study(here.explorer.study(found), with_commands=False)
        return page(request, "report", runs=",".join(str(run.id) for run in found), report=report)


@router.get("/api/report", include_in_schema=True)
def report(here: Here, runs: str) -> Response:
    """The comparative report on these runs, as one HTML file."""
    with here.heavy:
        content = report_html(here.explorer.study(here.several(runs)))
    return HTMLResponse(content, headers={"Content-Disposition": 'attachment; filename="report.html"'})


@router.get("/sql")
def sql(request: Request, here: Here) -> Response:
    newest = [run.id for run in list_records(here.explorer.store, order=metadata.tables["runs"].c.id.desc(), limit=2)]
    usual = dict(zip(("run", "other"), newest, strict=False), step=1)
    tables, saved = metadata.tables.values(), saved_queries().values()
    return page(request, "sql", tables=tables, saved=saved, limits=limited_query, usual=usual)
