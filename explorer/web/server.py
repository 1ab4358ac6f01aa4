"""Opens the port and runs uvicorn on it."""

import secrets
import socket
from ipaddress import ip_address
from urllib.parse import quote

import uvicorn

from explorer import progress, termination
from explorer.api import Explorer
from explorer.errors import InputError
from explorer.web.app import create_app
from explorer.web.guard import Access


def access_for(address: str, host: str, token: str | None, read_only: bool, names: list[str]) -> Access:
    """Another name means a proxy or a tunnel, and so visitors from elsewhere, even on loopback."""
    public = not ip_address(address.partition("%")[0]).is_loopback
    own = [socket.gethostname(), f"{socket.gethostname()}.local"] if public else []
    secret = (token or "").strip() or (secrets.token_urlsafe(24) if public or names else None)
    return Access(secret, read_only, public, frozenset(name.lower() for name in (host, *names, *own)))


def listen(
    host: str, port: int, token: str | None, read_only: bool, names: list[str]
) -> tuple[socket.socket, Access, str]:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        raise InputError(
            f"cannot listen on {host} port {port} ({getattr(error, 'strerror', error)}); try another --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address, port = listener.getsockname()[:2]
    access = access_for(address, host, token, read_only, names)
    name = socket.gethostname() if ip_address(address).is_unspecified else f"[{address}]" if ":" in address else address
    return listener, access, f"http://{name}:{port}/" + (f"?token={quote(access.token)}" if access.token else "")


def run_server(explorer: Explorer, listener: socket.socket, access: Access) -> None:
    settings = {"log_level": "warning", "access_log": False, "proxy_headers": False, "timeout_graceful_shutdown": 1}
    # On SIGTERM uvicorn stops the searches and raises the signal again, perhaps while a request is still writing.
    with progress.watching(None), termination.guarded():
        uvicorn.Server(uvicorn.Config(create_app(explorer, access), **settings)).run([listener])  # type: ignore[arg-type]
