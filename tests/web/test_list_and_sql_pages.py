"""The list of runs, and the query editor."""

import pytest
from playwright.sync_api import expect

from explorer import load
from explorer.recording.record import heading_of
from explorer.search.plan import make_plan
from explorer.store.sql.parameters import typed_value
from explorer.store.traces.writer import RunWriter
from explorer.trace import Result, Status
from tests.support import arcs

both_caches = pytest.mark.parametrize("browser", ["cached", "uncached"], indirect=True)


def listed(page):
    return page.locator("tbody td:nth-child(2)")


def run_query(page, query, **parameters):
    page.fill("#query", query)
    for name, value in parameters.items():
        page.get_by_label(f":{name}").fill(value)
    page.get_by_role("button", name="Run", exact=True).click()


@pytest.mark.parametrize(
    ("text", "value"),
    [("7", 7), ("100.5", 100.5), ("-.5", -0.5), ("1e3", 1000.0), ("007", "007"), ("1,2", "1,2"), ("'1.50'", "1.50")],
)
def test_a_typed_parameter_is_a_number_if_it_is_plainly_one(text, value):
    assert (typed_value(text), type(typed_value(text))) == (value, type(value))


def test_a_fraction_is_a_number_and_comments_hide_no_parameter(page, ex):
    ex.run("romania")
    page.goto("/sql")
    query = "-- Arad's :not\nSELECT node /* isn't :this */ FROM expansions WHERE f + 0 > :x AND ':nor' <> :y"
    run_query(page, query, x="413.5", y="a")
    expect(page.locator("#parameters label")).to_have_text([":x", ":y"])
    expect(page.locator("#note")).to_have_text("2 rows.")  # Fagaras at 415, and Pitesti at 417


def test_a_slow_answer_never_replaces_a_later_one(page, ex):
    ex.run("romania")
    held = []
    page.goto("/sql")
    page.route(
        "**/api/sql", lambda route: held.append(route) if "slow" in route.request.post_data else route.fallback()
    )
    run_query(page, "SELECT 'slow'")
    run_query(page, "SELECT 'quick'")
    expect(page.locator("#rows td")).to_have_text("quick")
    held[0].fulfill(json={"columns": ["a"], "rows": [{"a": "slow"}], "note": None})
    page.wait_for_timeout(200)
    expect(page.locator("#rows td")).to_have_text("quick")


def test_an_answer_says_that_it_could_not_see_into_summaries(page, ex):
    ex.run("romania", record="summary")
    page.goto("/sql")
    run_query(page, "SELECT * FROM nodes")
    expect(page.locator("#warning")).to_contain_text("only a summary")


@both_caches
def test_a_query_and_its_parameters_survive_reload_and_back(page, ex):
    ex.run("romania")
    page.goto("/sql")
    run_query(page, "SELECT :x + 1", x="1.5")
    page.reload()
    expect(page.get_by_label(":x")).to_have_value("1.5")
    page.get_by_role("link", name="Runs", exact=True).click()
    expect(listed(page)).to_have_count(1)
    page.evaluate("setTimeout(() => history.back())")
    expect(page.locator("#query")).to_have_value("SELECT :x + 1")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator("#rows td")).to_have_text("2.5")


def test_a_finished_and_a_running_run_are_deleted_together_or_not_at_all(page, ex):
    ex.run("romania")
    page.on("dialog", lambda dialog: dialog.accept())
    with RunWriter(ex.store, heading_of(make_plan(load("romania"), None, None, {}))) as writer:
        writer.begin()
        page.goto("/")
        page.check("#all")
        page.click("#delete")
        expect(page.locator("#fault")).to_contain_text("nothing was deleted: run 2 is still being recorded")
        assert len(ex.runs()) == 2 and "400" in page.errors.pop()
        writer.finish({}, Result(Status.INTERRUPTED))
    page.click("#delete")
    expect(page.locator("h1")).to_have_text("No runs yet")


@both_caches
def test_ticks_last_between_pages_and_work_after_back_and_reload(page, ex):
    ex.run("romania"), ex.run("romania", "greedy"), ex.run("romania", "bfs")
    page.goto("/?limit=2")
    page.get_by_label("Select run 3").check()
    page.get_by_role("link", name="Next").click()
    page.get_by_label("Select run 1").check()
    page.reload()
    expect(page.locator("#ticked")).to_have_text("2 ticked, 1 not listed here")
    page.click("#compare")
    expect(page.locator("h1")).to_have_text("Runs 1 and 3")
    ex.run("romania", "dfs")
    page.evaluate("setTimeout(() => history.back())")
    expect(listed(page)).to_have_text(["2", "1"])
    expect(page.get_by_label("Select run 1")).to_be_checked()
    expect(page.locator("#compare")).to_be_enabled()


def test_a_double_click_on_an_example_makes_one_run(page, ex):
    page.goto("/")
    page.get_by_role("button", name="romania").dblclick()
    expect(page.locator("#scrubber")).to_be_visible()
    assert len(ex.runs()) == 1


def test_the_filter_finds_starts_numbers_labels_and_whole_algorithms(page, ex):
    austria = arcs("S G 1").built_in()
    austria.name = "Österreich"
    ex.run("romania"), ex.run("romania", "wastar", factor=2, label="<b>Eager</b>"), ex.run(austria, "bfs")
    ex.run("romania", "bfs", start="Lugoj")
    wanted = {"astar": "1", "wastar": "2", "eager": "2", "österreich": "3", "3": "3", "lugoj": "4", "rom bfs": "4"}
    for search, run in wanted.items():
        page.goto(f"/?search={search}")
        expect(listed(page)).to_have_text([run])
    page.goto("/?search=star&limit=1")
    expect(page.locator("main")).to_contain_text("1 to 1 of 2")
    expect(page.locator(".label")).to_have_text("<b>Eager</b>")


def test_the_filter_takes_the_lists_own_text_and_a_books_names(page, ex):
    ex.run("romania"), ex.run("romania", "idastar", start="Lugoj"), ex.run("alpha-beta", record="summary")
    ex.run("rooms", "theta")
    page.goto("/")
    own_text = page.locator("tbody td:nth-child(3)").last.inner_text()
    assert own_text == "romania from Arad"
    for search, run in {
        own_text: "1",
        "A*": "1",
        "ida* on romania": "2",
        "Alpha-Beta summary": "3",
        "Theta*": "4",
    }.items():
        page.goto(f"/?search={search}")
        expect(listed(page)).to_have_text([run])


def test_costs_sort_with_games_values_and_those_that_differ_look_different(page, ex):
    for cost in (1000.0002, 1000.0001, 0.5):
        ex.run(arcs(f"S G {cost}").built_in())
    ex.run("alpha-beta")
    page.goto("/?sort=cost")
    expect(page.locator("tbody td:nth-child(7)")).to_have_text(["0.5", "1", "1000.0001", "1000.0002"])


def test_delete_names_its_runs_and_leaves_those_that_were_ticked_for_compare(page, ex):
    ex.run("romania"), ex.run("romania", "greedy"), ex.run("romania", "bfs", label="mine"), ex.run("rooms")
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    page.goto("/?sort=id")
    page.get_by_label("Select run 1").check(), page.get_by_label("Select run 2").check()
    page.click("#compare")
    expect(page.locator("h1")).to_have_text("Runs 1 and 2")
    page.goto("/?sort=id")
    page.get_by_label("Select run 3").check(), page.get_by_label("Select run 4").check()
    ex.rm(4)  # elsewhere
    page.click("#delete")
    expect(listed(page)).to_have_text(["1", "2"])
    assert questions[0].split("\n")[2:] == [
        "Run 3: bfs on romania (mine)",
        "",
        "Kept, since you ticked them for Compare: 1, 2",
    ]


def test_deleting_the_last_page_shows_the_one_before(page, ex):
    ex.run("romania"), ex.run("romania"), ex.run("romania")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/?limit=2&offset=2")
    page.check("#all")
    page.click("#delete")
    expect(listed(page)).to_have_text(["3", "2"])


def test_the_list_gives_a_faulty_trace_no_green(page, ex):
    with ex.record(arcs("S A 1, A G 1").built_in()) as rec:
        rec.expand("S", 0), rec.generate("G", 1), rec.goal("G", 1)
    page.goto("/")
    expect(page.locator("td .faulty")).to_have_text("✕ Faulty: an illegal move")
    expect(page.locator(".solved")).to_have_count(0)


def test_a_report_leads_to_its_runs(page, ex):
    ex.run("romania"), ex.run("rooms"), ex.run("romania", "greedy"), ex.run("romania", "bfs")
    page.goto("/compare?runs=1,3,4")
    assert page.get_by_role("link", name="3", exact=True).first.get_attribute("href") == "/runs/3"
    page.get_by_role("link", name="List these runs").click()
    expect(listed(page)).to_have_text(["4", "3", "1"])


def test_a_query_is_cut_where_the_page_says(page, ex):
    ex.run("romania")
    page.goto("/sql")
    expect(page.locator("#sql")).to_contain_text("10,000 rows")
    run_query(page, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n")
    expect(page.locator("#warning")).to_contain_text("Cut to the first 10,000 rows")
    run_query(page, "SELECT 9007199254740993")  # which no float can hold
    expect(page.locator("#rows td")).to_have_text("9007199254740993")
