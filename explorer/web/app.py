"""Puts the service together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import Scope

from explorer.api import Explorer
from explorer.errors import ExplorerError, NotFoundError, StoreError
from explorer.locations import PACKAGE
from explorer.version import __version__
from explorer.web import analysis_routes, downloads, finding_pages, pages, store_routes, teaching, upkeep_routes
from explorer.web.form import routes as form_routes
from explorer.web.guard import Access, Guard
from explorer.web.service import Service, answer
from explorer.web.wording import error_json, invalid_field

_ROUTES = store_routes, upkeep_routes, analysis_routes, downloads, pages, finding_pages, teaching, form_routes
STATIC_CACHING = "no-cache"
"""Left to itself, a browser would keep some scripts of the last release for days, and mix them with the new."""


class _Revalidated(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = STATIC_CACHING
        return response


def _refused(request: Request, error: Exception) -> Response:
    fault: dict[str, object]
    if isinstance(error, ExplorerError):
        status = 404 if isinstance(error, NotFoundError) else 409 if isinstance(error, StoreError) else 400
        fault = error_json(error, request.app.state.service.explorer.store.path)
    elif isinstance(error, RequestValidationError):
        status, fault = 422, invalid_field(error)
    else:
        assert isinstance(error, HTTPException)
        status, fault = error.status_code, {"detail": error.detail}
    if request.url.path.startswith("/api"):
        return answer(fault, status)
    return pages.page(request, "error", status, cause=str(fault["detail"]).encode(errors="replace").decode())


def create_app(explorer: Explorer, access: Access | None = None) -> FastAPI:
    explorer.store.name = explorer.store.path.name  # visitors read it in messages, and need not know its folder
    service = Service(explorer, access or Access())

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        service.close()

    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(title="Search Explorer", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.service = service
    for routes in _ROUTES:
        app.include_router(routes.router)
    app.add_api_route("/api/openapi.json", app.openapi, include_in_schema=False)
    app.add_api_route("/page.css", lambda: FileResponse(PACKAGE / "render" / "page.css"), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say otherwise, and modules then fail to load
    app.mount("/static", _Revalidated(directory=PACKAGE / "web" / "static"))
    # The pages import the player by its relative path on disk, which in a browser leads here.
    app.mount("/viewer/static", _Revalidated(directory=PACKAGE / "viewer" / "static"))
    for kind in (ExplorerError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refused)
    app.add_middleware(GZipMiddleware, minimum_size=20_000, compresslevel=1)
    app.add_middleware(Guard, access=service.access)
    return app
