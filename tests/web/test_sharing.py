"""A store that is shared: tokens, other names, and read-only visitors. All of it stays on loopback."""

import json
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

SERVE = [sys.executable, "-m", "explorer", "serve", "--port", "0", "--json"]


@contextmanager
def serving(*arguments):
    with subprocess.Popen([*SERVE, *arguments], stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = ""
            while not printed.rstrip().endswith("}"):
                printed += server.stdout.readline() or pytest.fail("the service did not start")
            yield json.loads(printed)
        finally:
            server.terminate()


def test_another_name_is_served_only_with_the_token(ex):
    ex.run("romania")
    with (
        serving("--db", str(ex.store.path), "--allow-host", "Class.test") as printed,
        httpx.Client(base_url=printed["url"].partition("?")[0], timeout=60, trust_env=False) as http,
    ):
        bearer = {"Authorization": f"Bearer {printed['token']}"}

        def status(host, **headers):
            return http.get("/api/runs", headers={"Host": host, **headers}).status_code

        assert [status("class.test", **bearer), status("class.test:8080", **bearer)] == [200, 200]
        assert [status("class.test"), status("127.0.0.1"), status("class.test", Authorization="Bearer x")] == [401] * 3
        assert [status("other.test", **bearer), status("class.test", Origin="http://other.test", **bearer)] == [403] * 2
        assert status("class.test", Origin="https://class.test", **bearer) == 200
        refused = http.get("/", headers={"Host": "other.test", "Accept": "text/html"})
        assert (refused.status_code, "<h1>" in refused.text, "can allow it" in refused.text) == (403, True, True)
        assert "--allow-host" in http.get("/api/runs", headers={"Host": "other.test"}).json()["detail"]


@contextmanager
def proxy_to(service):
    """A reverse proxy on loopback, which passes the visitor's Host on as a web server in front of the service would."""

    class Forwarding(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = dict(self.headers) | {"X-Forwarded-For": "127.0.0.2", "X-Forwarded-Proto": "http"}
            with closing(HTTPConnection("127.0.0.1", urlsplit(service).port)) as onward:
                onward.request(self.command, self.path, body, headers)
                answer = onward.getresponse()
                self.send_response_only(answer.status)
                for name, value in answer.getheaders():
                    if name.lower() != "transfer-encoding":
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.read())

        do_GET = do_POST = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Forwarding) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,)).start()
        try:
            yield proxy.server_port
        finally:
            proxy.shutdown()


def test_a_visitor_behind_a_proxy_gives_the_token_and_then_searches_and_replays(browser, ex):
    """Browsers take any name that ends in .localhost for loopback, while the service knows only the one allowed."""
    with (
        serving("--db", str(ex.store.path), "--allow-host", "class.localhost", "--token", "s3cret") as printed,
        proxy_to(printed["url"]) as port,
        browser.new_page(base_url=f"http://class.localhost:{port}") as page,
    ):
        assert page.goto(f"http://other.localhost:{port}/?token=s3cret").status == 403
        assert page.goto("/new").status == 401
        page.get_by_label("Token").fill("s3cret")
        page.keyboard.press("Enter")
        expect(page.locator("#reading")).to_contain_text("20 nodes", timeout=30_000)
        page.click("#search")
        expect(page.locator(".stage")).to_have_attribute("data-step", "0", timeout=30_000)
        assert (page.url, ex.get(1).cost) == (f"http://class.localhost:{port}/runs/1", 418)
        assert page.goto("/?offset=50").url == f"http://class.localhost:{port}/?offset=0"


def test_read_only_does_not_start_on_a_missing_store(tmp_path):
    missing = tmp_path / "typo.db"
    ended = subprocess.run([*SERVE, "--read-only", "--db", missing], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, "there is no store" in ended.stdout + ended.stderr, missing.exists()) == (2, True, False)


def test_a_visitor_is_asked_for_the_token_and_two_services_keep_theirs(browser, serve, ex):
    ex.run("romania")
    with serve(token="one") as first, serve(token="two") as second, browser.new_context() as visitor:
        page = visitor.new_page()
        assert page.goto(f"{first.base_url}runs/1?step=2").status == 401
        assert ex.store.path.name not in page.content()
        page.get_by_label("Token").fill("two")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not its token")
        page.get_by_label("Token").fill(" one ")
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{first.base_url}runs/1?step=2")
        page.goto(f"{second.base_url}?token=two")
        assert [page.goto(f"{one.base_url}sql").status for one in (first, second)] == [200, 200]


def test_a_read_only_visitor_is_offered_no_way_to_run(browser, serve, ex):
    ex.run("romania")
    with serve(read_only=True) as http, browser.new_page(base_url=str(http.base_url)) as page:
        for path in ("/new", "/new?from=1"):
            page.goto(path)
            expect(page.locator("main")).to_contain_text("read-only")
            expect(page.locator("form")).to_have_count(0)
        page.goto("/runs/1")
        expect(page.locator("#again, a[href^='/new']")).to_have_count(0)
