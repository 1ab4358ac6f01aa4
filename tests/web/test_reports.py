"""The page, its download and `compare` agree, and a shipped query means the same in the page's editor."""

import re

import pytest
from fastapi.testclient import TestClient

from explorer.store.sql.saved import saved_query
from explorer.web.app import create_app
from explorer.web.server import access_for


@pytest.fixture
def http(ex):
    app = create_app(ex, access_for("127.0.0.1", "127.0.0.1", None, False, []))
    with TestClient(app, base_url="http://localhost") as client:
        yield client


def tables(html):
    return re.findall("<table.*?</table>", re.sub(r"</?a\b[^>]*>", "", html))


def test_the_page_its_download_and_compare_show_the_same_tables(ex, http):
    for algorithm in ("astar", "greedy", "bfs"):
        assert http.post("/api/runs", json={"problem": "romania", "algorithm": algorithm, "label": f"my {algorithm}"})
    page = tables(http.get("/compare?runs=1,2,3").text)
    assert page == tables(http.get("/api/report?runs=1,2,3").text)
    assert all(page.count(table) == 1 for table in tables(ex.compare(1, 2, 3)._repr_html_()))
    assert "my greedy" in page[1]


def test_a_shipped_query_sent_as_text_answers_or_says_why_not(ex, http):
    ex.run("martelli", record="summary"), ex.run("martelli")

    def ask(run):
        return http.post("/api/sql", json={"query": saved_query("reopened").sql, "parameters": {"run": run}})

    assert len(ask("last").json()["rows"]) == len(ex.saved("reopened")) > 0
    assert (ask(1).status_code, ask(999).status_code) == (400, 404)
