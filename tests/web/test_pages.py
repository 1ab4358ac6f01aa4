import re

import pytest
from playwright.sync_api import expect

from explorer.cli.demo import twice_manhattan
from tests.support import KORF_1, Arcs
from tests.web.browsers import in_firefox_too


def at_step(page, step):
    expect(page.locator(".stage").first).to_have_attribute("data-step", str(step))


def picture(page):
    return page.locator(".stage canvas").evaluate("canvas => canvas.toDataURL()")


@in_firefox_too
def test_an_empty_store_offers_examples_that_replay(page):
    page.goto("/")
    page.get_by_role("button", name="romania").click()
    at_step(page, 0)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#open button")).to_have_text(["Sibiu", "Timisoara", "Zerind"])
    expect(page).to_have_url(re.compile(r"/runs/1\?step=1$"))
    page.locator("#open button").last.click()
    expect(page.locator("#why")).to_contain_text("above the solution's cost of 418")
    page.select_option("#speed", "20")
    page.click("#play")
    expect(page.locator("#position")).to_have_text("5 of 5")
    page.click("#back")
    expect(page.locator("#now")).to_contain_text("Step 4: expand Fagaras, with g = 239, h = 176, f = 415")


def test_the_runs_page_filters_sorts_compares_and_deletes(page, ex):
    ex.run("romania"), ex.run("romania", "greedy"), ex.run("romania", "bfs"), ex.run("rooms")
    page.goto("/")
    page.fill("[name=search]", "romania")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="expanded").click()
    expect(page.locator("tbody tr td:nth-child(4)")).to_have_text(["greedy", "astar", "bfs"])
    page.check("#all")
    page.click("#compare")
    expect(page.get_by_role("heading", name="Coverage")).to_be_visible()
    page.goto("/")
    page.get_by_label("Select run 4").check()
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#delete")
    expect(page.locator("tbody tr")).to_have_count(3)


@pytest.mark.parametrize(
    ("tab", "result"),
    [
        ("Example", "cost 418"),
        ("Puzzle", "cost 20"),
        ("Graph", "cost 7"),
        ("Game tree", "value 3"),
        ("Upload", "cost 2.5"),
    ],
)
def test_a_new_run_from_each_source(page, write, tab, result):
    page.goto("/new")
    page.locator(".tabs label", has_text=tab).click()
    if tab == "Upload":
        page.set_input_files("#file", write("g.csv", "From;To;Weight\nä;b;2,5\n"))
        page.fill("[data-source=upload] [name=start]", "ä")
        page.fill("[data-source=upload] [name=goal]", "b")
    page.click("#search")
    expect(page.locator("header")).to_contain_text(result)
    at_step(page, 0)


@in_firefox_too
def test_a_painted_grid_plays_zooms_and_answers_clicks(page, ex):
    page.goto("/new")
    page.locator(".tabs label", has_text="Grid").click()
    box = page.locator("#painter").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 16.5 / 32, box["y"] + box["height"] * 8.5 / 18)  # a gap in the wall
    page.click("#search")
    at_step(page, 0)
    assert "16,8" in ex.get("last").path
    first = picture(page)
    page.keyboard.press("End")
    at_step(page, ex.get("last").expanded)
    last = picture(page)
    page.get_by_label("Zoom in").click()
    assert len({first, last, picture(page)}) == 3
    canvas = page.locator(".stage canvas").bounding_box()
    page.mouse.click(canvas["x"] + canvas["width"] / 2 + 3, canvas["y"] + canvas["height"] / 2)  # off the cells' border
    expect(page.locator("#why h2")).to_have_text(re.compile(r"16,[89]: "))


def test_a_search_shows_progress_and_can_be_cancelled(page, http):
    http.post(
        "/api/runs",
        json={"problem": "tiles", "algorithm": "idastar", "heuristic": "zero", "record": "summary", **KORF_1},
    )
    page.goto("/runs/1")
    expect(page.locator("#counts")).to_contain_text("generated")
    page.click("#cancel")
    expect(page.locator("header")).to_contain_text("interrupted")


def test_a_domain_from_outside_is_offered_and_drawn_as_boards(page, lamps):
    page.goto("/new")
    page.select_option("#example", "lamps")
    expect(page.locator("#method [name=heuristic] option")).to_have_text(["the usual", "zero", "lit"])
    page.fill("[data-source=example] [name=start]", "*o*o")
    page.click("#search")
    at_step(page, 0)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#now")).to_contain_text("expand S0 (*o*o)")
    assert page.request.get("/api/runs/1/tree?step=1").json()[0]["board"] == [["☼", "", "☼", ""]]


def test_jumps(page, ex):
    ex.run("inconsistent"), ex.run("alpha-beta"), ex.run("eight-puzzle-hardest", "idastar")
    page.goto("/runs/1")
    page.get_by_role("button", name="reopening").click()
    at_step(page, 3)
    page.goto("/runs/2?step=7")
    at_step(page, 7)
    page.keyboard.press("c")
    expect(page.locator("#now")).to_contain_text("Event 12: MAX 0.1 is worth ≥3, so β cuts")
    page.goto("/runs/3")
    page.get_by_role("button", name="iteration").click()
    page.fill("#state", "123456780")
    page.get_by_role("button", name="Find").click()
    at_step(page, ex.get(3).expanded)


def test_two_runs_share_a_scrubber(page, ex):
    ex.run("romania"), ex.run("romania", "greedy")
    page.goto("/compare?runs=1,2")
    at_step(page, 0)
    page.click("#diverge")
    expect(page.locator(".now")).to_contain_text(["Rimnicu Vilcea", "Fagaras"])


def test_an_audits_counterexample_opens_in_replay(page, ex):
    worst = ex.run("eight-puzzle", heuristic=twice_manhattan).audit().counterexamples[0].state
    page.goto("/runs/1/audit")
    expect(page.locator(".verdict").first).to_contain_text("refuted")
    page.get_by_role("link", name=worst, exact=True).first.click()
    expect(page.locator("#why h2")).to_contain_text(worst)
    page.goto(f"/runs/{ex.run('romania').id}/audit")
    page.click("#complete button")
    expect(page.locator("main")).to_contain_text("on run 3, which holds the whole reachable space")
    expect(page.locator(".proved")).to_have_count(3)


def test_sql_runs_saved_queries_and_downloads_csv(page, ex):
    ex.run("romania")
    page.goto("/sql")
    page.wait_for_load_state("networkidle")
    page.select_option("#saved", index=1)
    expect(page.locator("#rows td:nth-child(2)")).to_have_text(["Sibiu", "Timisoara", "Zerind"])
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.path().read_text("utf-8-sig").startswith("node,state,g,h,f")


def test_names_are_text_and_no_page_overflows_a_narrow_dark_window(page, ex):
    name = "<img src=x onerror=alert(1)>"
    problem = Arcs([("S", name, 1), (name, "G", 1)], {name: 9}).built_in()
    problem.name = "</title><script>alert(1)</script>"
    ex.run(problem), ex.run(problem, "bfs")
    page.set_viewport_size({"width": 380, "height": 700})
    page.emulate_media(color_scheme="dark")
    for path in ("/", "/new", "/runs/1?step=2", "/runs/1/audit", "/compare?runs=1,2", "/sql"):
        page.goto(path, wait_until="networkidle")
        assert page.locator("img[src=x], main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, path
        assert "/runs/1" not in path or name in page.inner_text("main")


def test_a_download_warns_that_a_summary_run_has_no_rows(page, ex):
    ex.run("romania", record="summary")
    page.goto("/sql")
    page.fill("#query", "select * from nodes where run_id = 1")
    with page.expect_download():
        page.click("#download")
    expect(page.locator("#warning")).to_contain_text("summary")
