"""Who may ask: every request passes here first."""

import re
import secrets
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import quote, unquote

from jinja2 import Template
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from explorer.render.advice import without_commands

MAX_UPLOAD = 32 * 2**20
_OPEN_TO_ALL = "/page.css"  # the page that asks for the token needs it
_POSTS_THAT_READ = ("/api/sql", "/api/sql.csv", "/api/practice")
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'; "
    "form-action 'self'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]
_REFUSED = Template((Path(__file__).with_name("templates") / "refused.html").read_text("utf-8"), autoescape=True)
_TOO_LARGE = f"the request is larger than the limit of {MAX_UPLOAD >> 20} MB"


@dataclass(frozen=True)
class Access:
    token: str | None = None
    read_only: bool = False
    public: bool = False
    names: frozenset[str] = frozenset()

    def allows_host(self, header: str) -> bool:
        """A foreign name that resolves to this machine is how a web page would get at the service."""
        if not (match := re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d+)?", header.lower())):
            return False
        name = match[1] or match[2]
        try:
            return ip_address(name).is_loopback or self.public or name in self.names
        except ValueError:
            return name == "localhost" or name in self.names

    def accepts(self, token: str | None) -> bool:
        """A token that was copied often has a space beside it."""
        offered, own = ((text or "").strip().encode(errors="replace") for text in (token, self.token))
        return secrets.compare_digest(offered, own)


def _cookie_name(host: str) -> str:
    """Browsers keep one set of cookies for all the ports of a host, and each port may serve another store."""
    port = re.search(r":(\d+)$", host)
    return f"explorer_token_{port[1]}" if port else "explorer_token"


def _refusal(request: Request, status: int, cause: str) -> Response:
    """JSON for a program, and for a person a page, which tells nothing of the store."""
    if request.scope["path"].startswith("/api") or "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": cause}, status)
    kept = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
    values = {"needs_token": status == 401, "tried": "token" in request.query_params, "kept": kept}
    return HTMLResponse(_REFUSED.render(values, cause=without_commands(cause)), status)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    def _answer(self, request: Request) -> Response | None:
        """None lets the request through."""
        access, headers = self._access, request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        if not access.allows_host(host):
            return _refusal(request, 403, "this Host is not one of the service's names; add it with --allow-host")
        embedded = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-mode") != "navigate"
        )
        if embedded or (
            origin is not None and origin.lower() not in (f"http://{host}".lower(), f"https://{host}".lower())
        ):
            return _refusal(request, 403, "requests from another Origin are refused")
        if access.token and request.scope["path"] != _OPEN_TO_ALL:
            in_url = access.accepts(request.query_params.get("token"))
            if in_url and request.method == "GET" and not request.url.path.startswith("/api"):
                bare = request.url.remove_query_params("token")
                answer = RedirectResponse("/" + bare.path.lstrip("/\\") + (f"?{bare.query}" if bare.query else ""), 303)
                answer.set_cookie(_cookie_name(host), quote(access.token), httponly=True, samesite="lax")
                return answer
            offered = (
                headers.get("authorization", "").removeprefix("Bearer "),
                unquote(request.cookies.get(_cookie_name(host), "")),
            )
            if not (in_url or any(map(access.accepts, offered))):
                return _refusal(request, 401, "this service needs its token: open the address that `serve` printed")
        if access.read_only and request.method not in ("GET", "HEAD") and request.url.path not in _POSTS_THAT_READ:
            return _refusal(request, 403, "this service is read-only")
        if (length := headers.get("content-length", "0")).isdecimal() and int(length[:20]) > MAX_UPLOAD:
            return _refusal(request, 413, _TOO_LARGE)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_UPLOAD:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        await (self._answer(Request(scope)) or self._app)(scope, counted, secured)
