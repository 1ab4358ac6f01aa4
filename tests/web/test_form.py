"""The New run form, in a browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from explorer import load
from explorer.locations import shipped
from explorer.web.form import offers
from tests.web.browsers import forgive_failed_requests, in_firefox_too
from tests.web.form_steps import expect_walls, field, painting, search, stroke, tab

BOTH_CACHES = pytest.mark.parametrize("browser", ["cached", "uncached"], indirect=True)
EDGES = "source,target,cost\nS,A,2\nA,G,3\nS,G,9"


def back(page):
    """`go_back` waits for a load, which a cached page lacks. The pause lets the script answer before its page goes."""
    page.evaluate("setTimeout(() => history.back(), 100)")
    expect(page.locator("#new")).to_be_visible()


@BOTH_CACHES
def test_typed_painted_and_uploaded_work_survives_reload_and_back(page, ex, write):
    page.goto("/new")
    tab(page, "Upload")
    page.set_input_files("#file", write("roads.csv", EDGES))
    tab(page, "Grid")
    stroke(page, (0, 0), (2, 0))
    tab(page, "Graph")
    page.fill("#edges", EDGES)
    page.fill("#estimates", "")
    field(page, "algorithm").select_option("wastar")
    field(page, "factor").fill("1.5")
    for leave in (page.reload, lambda: (search(page, ex), back(page))):
        leave()
        expect(page.get_by_role("radio", name="Graph")).to_be_checked()
        expect(page.locator("#edges")).to_be_visible()
        expect(page.locator("#edges")).to_have_value(EDGES)
        expect(field(page, "algorithm")).to_have_value("wastar")
        expect(field(page, "factor")).to_have_value("1.5")
    tab(page, "Grid")
    expect_walls(page, 13)
    tab(page, "Upload")
    field(page, "start").fill("A")
    field(page, "goal").fill("G")
    run = search(page, ex)
    assert (run.id, run.problem, run.cost, run.options["factor"]) == (2, "roads.csv", 3, 1.5)


def test_the_algorithm_stays_and_the_goal_goes_with_its_problem(page, write):
    page.goto("/new")
    field(page, "algorithm").select_option("greedy")
    field(page, "goal").fill("Sibiu")
    expect(page.locator("#usual-heuristic")).to_contain_text("with this goal the usual h is zero")
    page.select_option("#example", "eight-city")
    expect(field(page, "goal")).to_have_value("")
    expect(field(page, "algorithm").locator("[value=jps]")).to_have_count(0)
    page.select_option("#example", "rooms")
    expect(field(page, "algorithm").locator("[value=jps]")).to_have_count(1)
    tab(page, "Game tree")
    expect(field(page, "algorithm")).to_have_value("alphabeta")
    tab(page, "Upload")
    page.set_input_files("#file", write("a.csv", EDGES))
    field(page, "goal").fill("G")
    page.set_input_files("#file", write("b.csv", "source,target\nx,y"))
    expect(page.locator("#reading")).to_contain_text("x → y")
    expect(field(page, "goal")).to_have_value("")
    expect(field(page, "algorithm")).to_have_value("greedy")


def test_an_example_brings_its_options_and_takes_them_away(page, ex):
    page.goto("/new")
    page.select_option("#example", "eight-puzzle-revised")
    assert search(page, ex).cost == 15
    back(page)
    page.select_option("#example", "romania")
    expect(field(page, "duplicates")).to_have_value("")


def test_given_is_the_table_on_the_screen(page, ex):
    page.goto("/new")
    tab(page, "Graph")
    field(page, "heuristic").select_option("given")
    assert search(page, ex).reopened == 1  # which only the table's inconsistent h brings about


def test_a_heuristic_brings_its_own_option_and_takes_it_away(page, ex):
    ex.run("romania", "astar", "landmarks", landmarks=2)
    page.goto("/new?from=1")
    expect(field(page, "landmarks")).to_have_value("2")
    field(page, "heuristic").select_option("given")
    expect(field(page, "landmarks")).to_be_hidden()
    field(page, "heuristic").select_option("landmarks")
    field(page, "landmarks").fill("3")
    assert search(page, ex).options["landmarks"] == 3


def test_a_convention_is_not_overridden_by_fields_left_alone(page, ex):
    page.goto("/new")
    field(page, "algorithm").select_option("dfs")
    field(page, "convention").select_option("mit")
    assert search(page, ex).options == ex.run("romania", "dfs", convention="mit").options


def test_painting_leaves_no_holes_spares_walls_and_can_be_undone(page, ex):
    page.goto("/new")
    tab(page, "Grid")
    expect_walls(page, 10)
    before = painting(page)
    stroke(page, (4, 9), (16, 9), (20, 9))  # the start, across the wall
    expect(field(page, "start")).to_have_value("20,9")
    stroke(page, (22, 0), (25, 17))
    field(page, "corners").select_option("always")
    assert search(page, ex).status == "unsolvable"
    assert (ex.get(1).recipe["start"], ex.get(1).expanded > 0) == ("20,9", True)
    back(page)
    expect_walls(page, 10 + 21)
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#reset")
    tab(page, "Grid")
    stroke(page, (1, 1), (5, 1))
    page.click("#clear")
    expect_walls(page, 0)
    page.click("#undo")
    expect_walls(page, 15)
    page.keyboard.press("Control+z")
    assert painting(page) == before


@in_firefox_too
def test_a_painted_maze_with_costs_reopens_in_the_painter(page, ex):
    page.goto("/new")
    tab(page, "Grid")
    page.click("#clear")
    page.locator("#brushes label", has_text="cost").click()
    stroke(page, (10, 0), (10, 17))
    field(page, "moves").fill("4")
    painted, first = painting(page), search(page, ex)
    assert first.cost == 23 + 1 + 4  # across, up, and more for one cell of 5
    page.get_by_role("link", name="Change it and run again").click()
    expect_walls(page, 0)
    assert painting(page) == painted
    assert search(page, ex).problem_key == first.problem_key


def test_several_goals_can_be_typed_dragged_and_reopened(page, ex):
    page.goto("/new")
    tab(page, "Grid")
    field(page, "goal").fill("27,8\n9,9")
    stroke(page, (9, 9), (7, 9))
    painted, first = painting(page), search(page, ex)
    assert (first.recipe["goal"], first.cost) == (["7,9", "27,8"], 3)
    page.get_by_role("link", name="Change it and run again").click()
    expect_walls(page, 10)
    assert painting(page) == painted
    assert search(page, ex).problem_key == first.problem_key


def test_every_kind_of_run_reopens_as_it_was(page, ex, write):
    graph = {"start": "S", "goal": ["A", "G"], "undirected": True, "heuristic": write("h.csv", "node,h\nS,1\nA,0\nG,0")}
    runs = [
        ex.run("romania", "bfs", start="Sibiu", convention="cs188", label="mine"),
        ex.run(write("roads.csv", EDGES), "wastar", factor=3, **graph),
        ex.run("tiles", start="123/405", order="DRUL", max_generated=500),
        ex.run(write("t.json", '{"first": "min", "tree": {"A": {"chance": [[0.5, 1], [0.5, 4]]}, "B": 3}}')),
        ex.run("tictactoe", heuristic="zero", start="x...o....", depth=2, symmetry=True, value_bounds=False),
    ]
    same = ("problem", "problem_key", "recipe", "algorithm", "heuristic_input", "label", "expanded", "cost", "value")
    for run, opened in zip(runs, ["stored", "stored", "tiles", "stored", "stored"], strict=True):
        page.goto(f"/new?from={run.id}")
        expect(page.locator("[name=source]:checked")).to_have_value(opened)
        again = search(page, ex)
        assert again.id > len(runs)
        assert run.heuristic_input or again.heuristic == run.heuristic
        assert [getattr(again, name) for name in same] == [getattr(run, name) for name in same]
        assert again.options.items() >= run.options.items()


def test_what_an_earlier_release_stored_of_a_typed_problem_reopens_in_its_tab(page, ex, write):
    graph = {"start": "S", "goal": ["A", "G"], "undirected": True, "heuristic": write("h.csv", "node,h\nS,1\nA,0\nG,0")}
    runs = [
        ex.run(write("graph.csv", EDGES), **graph),
        ex.run(write("tree.json", '{"first": "min", "tree": {"A": {"chance": [[0.5, 1], [0.5, 4]]}, "B": 3}}')),
    ]
    same = ("problem_key", "algorithm", "expanded", "cost", "value")
    for run, name in zip(runs, ["typed graph", "typed game tree"], strict=True):
        page.goto(f"/new?from={run.id}")
        expect(page.locator("[name=source]:checked")).to_have_value(run.kind)
        if run.heuristic_input:
            expect(page.locator("#estimates")).to_have_value("node,h\nS,1\nA,0\nG,0")
        again = search(page, ex)
        assert [getattr(again, one) for one in ("problem", *same)] == [name, *(getattr(run, one) for one in same)]


def test_the_depth_of_one_kind_of_search_does_not_bound_another(page, ex):
    ex.run("romania", "dls", depth=1, convention="aima")
    page.goto("/new?from=1")
    expect(field(page, "depth")).to_have_value("1")
    expect(field(page, "convention")).to_have_value("aima")
    field(page, "algorithm").select_option("ids")
    expect(field(page, "depth")).to_have_value("")
    field(page, "algorithm").select_option("dls")
    expect(field(page, "depth")).to_have_value("1")
    tab(page, "Game tree")
    assert "depth" not in search(page, ex).options


def test_a_reopened_run_follows_the_fields_and_not_what_was_stored(page, ex):
    ex.run("rooms", corners="always")
    page.goto("/new?from=1")
    field(page, "corners").select_option("")
    assert search(page, ex).problem_key == ex.run("rooms").problem_key
    page.goto(f"/new?from={ex.run('romania').id}")
    field(page, "goal").fill("Iasi")
    assert search(page, ex).heuristic == "zero"


@BOTH_CACHES
def test_an_edit_of_a_reopened_run_survives_back_and_a_visit_to_that_run(page, ex):
    ex.run("romania")
    page.goto("/new?from=1")
    field(page, "start").fill("Sibiu")
    assert search(page, ex).cost == 278
    back(page)
    expect(field(page, "start")).to_have_value("Sibiu")
    page.goto("/runs/1")
    page.get_by_role("link", name="Change it and run again").click()
    expect(field(page, "start")).to_have_value("Sibiu")
    expect(page.locator("#kept")).to_contain_text("Your earlier changes are kept")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#reset")
    expect(field(page, "start")).to_have_value("Arad")
    page.goto("/new?from=1&algorithm=dls")
    expect(page.locator("#kept")).to_be_hidden()
    expect(field(page, "algorithm")).to_have_value("dls")


def test_a_typed_graph_that_was_searched_with_no_heuristic_reopens_with_its_table(page, ex):
    page.goto("/new")
    tab(page, "Graph")
    page.fill("#estimates", table := "node,h\nS,1\nB,2\nA,3\nG,0")
    field(page, "heuristic").select_option("zero")
    assert search(page, ex).heuristic == "zero"
    page.get_by_role("link", name="Change it and run again").click()
    expect(page.locator("#estimates")).to_have_value(table)
    expect(field(page, "heuristic")).to_have_value("zero")


def test_clicks_until_the_next_page_shows_make_one_run(page, ex):
    keep_clicking = "button => { button.click(); setInterval(() => button.click(), 1); }"
    page.goto("/new")
    page.locator("#search").evaluate(keep_clicking)
    page.wait_for_url("**/runs/1")
    expect(page.locator(".stage")).to_be_visible()
    page.get_by_text("Run with another algorithm").click()
    page.locator("#again [value=greedy]").evaluate(keep_clicking)
    page.wait_for_url("**/runs/2")
    expect(page.locator("header")).to_contain_text("cost 450")
    assert len(ex.runs()) == 2


@in_firefox_too
def test_an_upload_asks_its_questions_and_shows_how_it_was_read(page, ex, write):
    page.goto("/new")
    tab(page, "Upload")
    page.set_input_files("#file", write("sheet.csv", 'from,to,km,toll\nBern,Basel,"1,004",3\nbern,Chur,7,4'))
    for answer in ("one node", "km"):
        page.locator("#doubt button", has_text=re.compile(f"^{answer}")).click()
    readings = ["It is 1004: the comma separates thousands", "It is between 1 and 2: the comma marks decimals"]
    expect(page.locator("#doubt button")).to_have_text(readings)
    page.get_by_role("button", name=readings[0]).click()
    expect(page.locator("#reading")).to_contain_text("Bern → Basel costs 1004; Bern → Chur costs 7")
    expect(field(page, "decimal")).to_have_value("point")
    expect(page.locator("#doubt")).to_contain_text("give “Start” and “Goal”")
    expect(field(page, "start")).to_have_attribute("aria-invalid", "true")
    field(page, "start").fill("Bern")
    field(page, "goal").fill("Basel")
    assert search(page, ex).cost == 1004


def test_an_upload_may_have_a_second_file_or_be_a_trace(page, ex, write, tmp_path):
    page.goto("/new")
    tab(page, "Upload")
    page.set_input_files("#file", write("g.gr", "p sp 2 1\na 1 2 5\n"))
    page.get_by_label("Coordinates").set_input_files(write("g.co", "p aux sp co 2\nv 1 0 0\nv 2 3 4\n"))
    field(page, "start").fill("1")
    field(page, "goal").fill("2")
    field(page, "heuristic").select_option("euclidean")
    run = search(page, ex)
    assert (run.heuristic, run.cost) == ("euclidean", 5)
    ex.export(run, exported := tmp_path / "mine.trace.json")
    back(page)
    page.set_input_files("#file", exported.rename(tmp_path / "mine.json"))
    expect(page.locator("#search")).to_have_text("Import")
    assert search(page, ex).is_imported


def test_a_planning_task_asks_for_its_domain_and_reopens_without_it(page, ex):
    pytest.importorskip("fast_downward")
    folder = shipped("datasets") / "planning"
    page.goto("/new")
    tab(page, "Upload")
    page.set_input_files("#file", folder / "courier.pddl")
    expect(page.locator("#doubt")).to_contain_text("name its domain with “Domain”")
    page.get_by_label("Domain").set_input_files(folder / "domain.pddl")
    first = search(page, ex)
    page.goto("/new?from=1")
    again = search(page, ex)
    assert (again.id, again.problem_key, again.cost) == (2, load(folder / "courier.pddl").key(), first.cost)


def test_too_large_a_file_is_told_the_limit(page, write, monkeypatch):
    monkeypatch.setattr(offers, "MAX_UPLOAD", 2**20)
    page.goto("/new")
    tab(page, "Upload")
    page.set_input_files("#file", write("big.csv", "x" * 2**20))
    expect(page.locator("#doubt")).to_have_text("big.csv has 1 MB, and the limit for an upload is 0.8 MB.")
    page.reload()
    expect(page.locator("#notice")).to_contain_text("big.csv was too large to keep")


@in_firefox_too
def test_typing_a_goal_moves_it_and_the_painter_goes_on(page, ex):
    page.goto("/new")
    tab(page, "Grid")
    field(page, "goal").fill("")
    field(page, "goal").press_sequentially("6,9\n")
    stroke(page, (0, 0), (1, 0))
    page.reload()
    stroke(page, (0, 1), (1, 1))
    expect_walls(page, 14)
    stroke(page, (6, 9), (7, 9))
    assert search(page, ex).cost == 3


def test_a_damaged_draft_gives_way_part_by_part(page, ex):
    page.goto("/new")
    graph = {"text": EDGES, "start": "S", "goal": ["A", "G"], "estimates": None}
    problems = {"grid": {"text": "11\n1", "goal": [[3]]}, "graph": graph, "tree": 7, "example": [], "upload": None}
    drafts = ["{", '"text"', "[1]", json.dumps({"source": "gone", "problems": problems, "method": 3, "cost": {}})]
    key = "draft /new "
    for draft in drafts:
        files = json.dumps({"file": [{"name": "a.csv", "base64": "?"}], "companion": [None]})
        page.evaluate("saved => Object.assign(sessionStorage, saved)", {key: draft, f"{key} files": files})
        page.reload()
        tab(page, "Grid")
        stroke(page, (0, 0), (1, 0))
        expect_walls(page, 12)
    tab(page, "Graph")
    assert search(page, ex).cost == 2


def test_the_game_tree_tab_reads_its_own_examples_as_trees_and_chance_gets_minimax(page, ex):
    page.goto("/new")
    tab(page, "Game tree")
    named, with_chance = page.locator("[data-tab=tree] code").all_inner_texts()
    for text, algorithm, value in ((named, "alphabeta", 3), (with_chance, "minimax", 0.5 * 3 + 0.5 * 8)):
        page.fill("#tree", text)
        run = search(page, ex)  # at once, before the text has been read
        assert (run.problem, run.algorithm, run.value) == ("typed game tree", algorithm, value)
        page.goto("/new")
        expect(field(page, "algorithm")).to_have_value(algorithm)
    assert ex.run(json.loads(with_chance)).value == 5.5


def test_errors_name_the_box_that_was_typed_in(page):
    page.goto("/new")
    tab(page, "Graph")
    for box, text, told in (
        ("#estimates", "node,h\nS,1", 'typed graph gives no numeric h for the node "B"'),
        ("#estimates", "node,h\nS,1\nA,x\nG,0", 'Table of h line 3: h "x" is not a number'),
        ("#nodes", "node,x,y\nS,0,0\nA,1,", "Positions line 3: the coordinate is missing"),
        ("#edges", "source,target,cost\nS,A,1\nA,G,x", 'Edges line 3: cost "x" is not a number'),
    ):
        page.fill(box, text)
        expect(page.locator("#doubt")).to_contain_text(told)
    tab(page, "Game tree")
    page.fill("#tree", "[1 2]")
    expect(page.locator("#doubt")).to_contain_text("typed game tree line 1: not valid JSON")


def test_numbers_are_taken_as_people_type_them_unless_they_could_mean_two_things(page, ex):
    page.goto("/new")
    field(page, "algorithm").select_option("wastar")
    page.get_by_text("Recording and limits").click()
    field(page, "max_generated").fill("5,000")
    field(page, "max_seconds").fill(" 1 000 ")
    field(page, "factor").fill("1,500")
    page.click("#search")
    expect(page.locator("#fault")).to_have_text('“Factor”: "1,500" could be 1500 or 1.5; write the one that you mean')
    forgive_failed_requests(page)
    field(page, "factor").fill("1,5")
    options = search(page, ex).options
    assert (options["max_generated"], options["max_seconds"], options["factor"]) == (5000, 1000, 1.5)


def test_only_heuristics_that_the_problem_has_the_data_for_are_offered(page, write):
    offered = field(page, "heuristic").locator("option")
    page.goto("/new")
    expect(offered).to_have_text(["the usual", "zero", "given", "euclidean", "scaled-euclidean", "landmarks"])
    tab(page, "Graph")
    page.fill("#estimates", "")
    expect(offered).to_have_text(["the usual", "zero", "landmarks"])
    page.fill("#nodes", "node,lon,lat\nS,8,50\nA,8,51\nB,9,50\nG,9,51")
    field(page, "heuristic").select_option("scaled-haversine")
    tab(page, "Example")
    expect(field(page, "heuristic")).to_have_value("")
