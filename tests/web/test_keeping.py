"""Taking a run away as a file, and changing how much of the disk it takes."""

import csv
import io
import re
from zipfile import ZipFile

import networkx as nx
import pytest
from playwright.sync_api import expect

from explorer import load
from explorer.search.options import DEFAULT_BUDGETS
from explorer.web import sizes
from tests.support import KORF_1

ORDER = ["Arad", "Sibiu", "Rimnicu Vilcea", "Fagaras", "Pitesti"]  # Russell and Norvig's figure of A*


def downloaded(page, title):
    if not page.get_by_role("link", name=title).is_visible():
        page.click("#download summary")
    with page.expect_download() as download:
        page.get_by_role("link", name=title).click()
    return download.value


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_run_is_downloaded_as_a_picture_a_table_and_a_player(page, offline, ex, tmp_path):
    ex.run("romania", record="packed")
    page.goto("/runs/1")
    assert "Fagaras" in downloaded(page, "picture for a page").path().read_text("utf-8")
    assert [row["state"] for row in rows_of(downloaded(page, "its expansions").path().read_bytes())] == ORDER
    with ZipFile(downloaded(page, "All its tables").path()) as tables:
        assert len(rows_of(tables.read("run-1.edges.csv"))) == 15
    player = downloaded(page, "A player")
    player.save_as(saved := tmp_path / player.suggested_filename)
    offline.goto(f"{saved.as_uri()}?step=4")
    expect(offline.locator("#now")).to_contain_text("expand Fagaras")


def test_a_read_only_visitor_downloads_but_changes_nothing(serve, ex):
    ex.run("romania"), ex.run("romania", record="summary")
    with serve(read_only=True) as http:
        beginnings = {ending: http.get(f"/api/runs/1/download/{ending}").content[:4] for ending in ("png", "pdf")}
        assert beginnings == {"png": b"\x89PNG", "pdf": b"%PDF"}
        assert [http.get(f"/api/runs/{path}").status_code for path in ("1/download/db", "2/download/csv")] == [400] * 2
        changes = ("runs/1/pack", "runs/1/unpack", "runs/2/full", "vacuum")
        assert {http.post(f"/api/{path}").status_code for path in changes} == {403}
        assert not any("data-action" in http.get(path).text for path in ("/runs/1", "/runs/2", "/runs/1/audit", "/"))


def test_a_summary_is_recorded_again_in_full_and_then_packed_and_unpacked(page, ex):
    ex.run("romania", record="summary", label="mine")
    page.goto("/runs/1")
    page.get_by_role("button", name="Record it again in full").click()
    for button, kept in (("Pack it", "kept packed"), ("Unpack it", "kept as rows")):
        expect(page.locator(".stage")).to_have_attribute("data-step", "0")
        page.get_by_role("button", name=button, exact=True).click()
        expect(page.locator("#keeping")).to_contain_text(kept)
    assert [(run.record, run.label) for run in ex.runs()] == [("summary", "mine"), ("full", "mine")]
    assert [row["state"] for row in ex.saved("expansion-order", run=2)] == ORDER


def test_a_summary_with_python_code_says_why_it_cannot_be_recorded_again(http, ex):
    ex.run("romania", heuristic=lambda city: 0, record="summary")
    assert "data-action" not in http.get("/runs/1").text and "Python code" in http.get("/runs/1").text
    assert (http.post("/api/runs/1/full").status_code, len(ex.runs())) == (400, 1)


def test_a_space_too_large_is_announced_said_to_be_cut_and_given_back(page, ex, monkeypatch):
    monkeypatch.setitem(DEFAULT_BUDGETS, "full", 15_000)
    monkeypatch.setattr(sizes, "LARGE_RUN_BYTES", 1_000_000)
    ex.run("tiles", max_generated=50, **KORF_1)
    before, questions = ex.store.path.stat().st_size, []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    page.goto("/runs/1/audit")
    expect(page.locator("#complete")).to_contain_text("at most 10,461,394,944,000 states")  # half of 16!
    expect(page.locator("#complete")).to_contain_text("a recording stops at 15,000 edges")
    page.click("#complete button")
    expect(page.locator("#whole")).to_contain_text("did not finish. This run stopped at its limit, after 15,000 edges")
    added = ex.store.path.stat().st_size - before
    assert added <= int(re.search(r"up to about (\d+) MB", questions[0])[1]) * 1e6 <= 3 * added
    page.goto("/runs/1/structure")
    expect(page.locator("#whole")).to_contain_text("Run 2 stopped at its limit")
    expect(page.locator("#complete")).to_have_count(0)
    page.get_by_role("button", name="give the space back").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    assert ex.store.path.stat().st_size <= before


def test_the_list_gives_back_the_space_of_deleted_runs(page, ex):
    ex.run("romania"), ex.rm(ex.run("tiles", max_generated=15_000, **KORF_1))
    page.goto("/")
    page.get_by_role("button", name="Give the space back").click()
    expect(page.locator("#disk")).to_have_count(0)
    assert ex.store.path.stat().st_size < 500_000


def test_weak_spots_of_the_whole_space_are_still_about_the_visitors_own_run(page, ex):
    own = ex.run("rooms", ties="high-h")
    page.goto("/runs/1/audit")
    page.click("#complete button")
    expect(page.locator("#recorded")).to_contain_text("The recording finished")
    page.get_by_role("link", name="Weak spots").click()
    expect(page.locator("main")).to_contain_text(f"Run 1 made {own.expanded} expansions")


@pytest.mark.parametrize(
    ("problem", "options"),
    [
        ("eight-puzzle-hardest", {"algorithm": "bfs", "max_generated": 6000}),
        ("tictactoe", {"algorithm": "minimax", "start": "X...O...."}),
        ("connect4", {"algorithm": "mcts", "iterations": 600}),
        ("queens", {"algorithm": "annealing", "size": 20, "steps": 1500}),
    ],
)
def test_recording_again_and_unpacking_take_no_more_than_was_said(ex, problem, options):
    summary, packed = (ex.run(problem, record=record, **options) for record in ("summary", "packed"))
    for said, add in (
        (sizes.bytes_recorded_again(summary), lambda: summary.verify(full=True)),
        (sizes.bytes_unpacked(packed), lambda: ex.unpack(packed)),
    ):
        before = ex.store.path.stat().st_size
        add()
        assert said / 5 <= ex.store.path.stat().st_size - before <= said


def test_a_graphs_whole_space_is_bounded_by_its_own_arcs(ex):
    star = load(nx.star_graph(3000), start=1, goal=0)
    assert sizes.whole_space_extent(ex.run(star), star)[:3] == (3001, 6000, False)
