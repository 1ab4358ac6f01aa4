import asyncio
import os
import shutil
import socket
import sys
import threading
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from explorer.render.pictures import charts
from explorer.web.app import create_app
from explorer.web.server import listen

# Only the last list of features counts, so this one repeats Playwright's.
OFF_IN_PLAYWRIGHT = (
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,"
    "HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,"
    "OptimizationHints,PaintHolding,PreconnectToSearch,SuppressFullscreenFromUnfocusedView,"
    "TcpPortRandomizationWin,ThirdPartyStoragePartitioning"
)
# Even unseen, each new window would start processes to draw its own address bar, and one to spare.
WINDOW_PARTS = (
    "InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "WebUIOmniboxPopup,WebUIReloadButton"
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
    "--process-per-site",
    f"--disable-features={OFF_IN_PLAYWRIGHT},{WINDOW_PARTS}",
]


@pytest.fixture(autouse=True)
def charts_embed_no_font(monkeypatch):
    """In the PDF behind each chart's link, which takes longer than its page. The tests of reports make whole ones."""
    monkeypatch.setitem(charts.FONTS, "pdf.fonttype", 3)


@pytest.fixture
def serve(ex, monkeypatch):
    """Starts the real server on a free loopback port, and gives a client for it."""
    # Uvicorn looks ten times a second whether it should stop, and then rests for another tenth.
    hurried = SimpleNamespace(**vars(asyncio) | {"sleep": lambda seconds: asyncio.sleep(seconds / 8)})
    monkeypatch.setattr(uvicorn.server, "asyncio", hurried)
    monkeypatch.setattr("explorer.web.app.STATIC_CACHING", "max-age=3600")  # no script changes during the tests

    @contextmanager
    def serving(token=None, read_only=False, port=0):
        listener, access, url = listen("127.0.0.1", port, token, read_only, [])
        app = create_app(ex, access)
        server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            # Plain HTTP has no use for the certificates that `verify` would read.
            with httpx.Client(base_url=url.partition("?")[0], timeout=60, trust_env=False, verify=False) as client:
                client.service = app.state.service
                yield client
        finally:
            server.should_exit = True
            thread.join()

    return serving


@pytest.fixture(scope="session")
def usual_port():
    """One for all of a worker's tests, so that the browser's cache serves them all. It is held, but not listened on."""
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        if sys.platform != "linux":  # elsewhere, no other socket may be bound to it meanwhile
            held.close()
        yield port


@pytest.fixture
def http(serve, usual_port):
    with serve(port=usual_port) as client:
        yield client


def found(name, setting, *programs):
    program = os.environ.get(setting) or next(filter(None, map(shutil.which, programs)), None)
    if program is None:
        (pytest.fail if os.environ.get("EXPLORER_NEEDS_BROWSER") else pytest.skip)(
            f"no {name} was found; set {setting}"
        )
    return program


@pytest.fixture(scope="package")
def launch():
    """Starts Firefox, or Chromium with its page cache off or on. Playwright turns it off unless told otherwise."""

    @cache
    def launched(kind):
        if kind == "firefox":
            program = found("Firefox", "EXPLORER_FIREFOX", "firefox", "firefox-esr")
            return playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        whole = ("chromium", "chromium-browser", "google-chrome")
        if kind == "cached":
            program = found("Chromium", "EXPLORER_BROWSER", *whole)
            return playwright.chromium.launch(
                executable_path=program, args=QUIET, ignore_default_args=["--disable-back-forward-cache"]
            )
        # The shell takes a third less time, but is not trusted to keep a page cache.
        program = found("Chromium", "EXPLORER_BROWSER", "chromium-headless-shell", *whole)
        return playwright.chromium.launch(executable_path=program, args=QUIET)

    with sync_playwright() as playwright:
        yield launched


@pytest.fixture
def browser(launch, request):
    """Its parameter is `uncached`, `cached` or `firefox`. EXPLORER_USUAL_BROWSER is for the tests that give none."""
    return launch(getattr(request, "param", os.environ.get("EXPLORER_USUAL_BROWSER", "uncached")))


@cache
def window_of(browser, address):
    """Its first tab stays open, so that those of the tests find its process running and its scripts compiled."""
    window = browser.new_context(base_url=address)
    window.new_page().goto("/static/icon.svg")
    return window


@pytest.fixture
def page(browser, http):
    """A new tab. The pages keep nothing but in a tab's own storage, and in a token's cookie."""
    expect.set_options(timeout=30_000)
    page, errors = window_of(browser, str(http.base_url)).new_page(), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on(
        "request",
        lambda request: request.url.startswith((str(http.base_url), "data:", "blob:")) or errors.append(request.url),
    )
    page.errors = errors
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def offline(browser):
    page, faults = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
    yield page
    page.context.close()
    assert faults == []
