"""The pages about one run: its faults, its heuristic and its space."""

import re
from html import unescape

import networkx as nx
import pytest
from playwright.sync_api import expect

from explorer import load
from tests.support import Arcs, arcs

both_caches = pytest.mark.parametrize("browser", ["cached", "uncached"], indirect=True)
MARKUP = "<img src=x onerror=alert(1)>"


def record_a_shortcut(ex, middle="A"):
    """It takes a move from the middle to G that the problem does not have."""
    with ex.record(Arcs([("S", middle, 1), (middle, "B", 1), ("B", "G", 1)], {}).built_in()) as rec:
        rec.expand("S", 0, 0), rec.generate(middle, 1, 0)
        rec.expand(middle, 1, 0), rec.generate("B", 2, 0), rec.generate("G", 2, 0)
        rec.goal("G", 2)


def test_a_faulty_traces_replay_warns_and_each_finding_leads_to_its_step(page, ex):
    record_a_shortcut(ex)
    page.goto("/runs/1")
    page.get_by_text("Faulty: an illegal move").click()
    expect(page.locator("#verdict")).to_contain_text("The first fault in run 1 is an illegal move")
    expect(page.locator(".faults tr")).to_have_count(len(ex.get(1).check().violations))
    page.get_by_role("link", name="step 2").first.click()
    expect(page.locator("#now")).to_contain_text("Step 2: expand A")


def test_a_sound_trace_says_how_far_it_was_checked(page, ex):
    for problem in (arcs("S G 1").built_in(), "untied"):
        with ex.record(problem) as rec:
            rec.expand("S", 0), rec.generate("G", 1), rec.goal("G", 1)
    page.goto("/runs/1")
    expect(page.locator("#checked")).to_have_text("✓ No fault found")
    page.goto("/runs/2")
    page.get_by_text("No fault found, without its problem").click()
    expect(page.locator("main")).to_contain_text("could not check that the moves are legal")
    expect(page.locator("#verdict:not(.sound)")).to_contain_text("Inconclusive")


@both_caches
def test_the_whole_space_is_audited_with_the_chosen_heuristic_and_then_linked(page, ex):
    ex.run("rooms")
    page.goto("/runs/1/audit")
    page.get_by_role("link", name="manhattan", exact=True).click()
    expect(page.locator("h1")).to_have_text("Audit of manhattan")
    page.dblclick("#complete button")
    for _ in range(2):
        expect(page.locator("main")).to_contain_text("on run 2, which holds the whole reachable space")
        expect(page.locator("h1")).to_have_text("Audit of manhattan")
        expect(page.locator(".verdict").first).to_contain_text("refuted")
        page.reload()
    assert len(ex.runs()) == 2
    page.evaluate("setTimeout(() => history.back())")
    expect(page.locator("#whole a")).to_have_attribute("href", "/runs/2/audit?heuristic=manhattan&for=1")


def test_an_audit_links_to_a_whole_space_that_was_recorded_with_another_heuristic(http, ex):
    ex.run("rooms", heuristic="manhattan"), ex.run("rooms", "enumerate", heuristic="octile"), ex.run("romania")
    assert 'href="/runs/2/audit?heuristic=manhattan&amp;for=1"' in http.get("/runs/1/audit").text
    assert 'href="/runs/2/structure?heuristic=manhattan&amp;for=1"' in http.get("/runs/1/structure").text
    assert (
        'href="/runs/2/weak-spots?heuristic=manhattan&amp;for=1"'
        in http.get("/runs/2/structure?heuristic=manhattan&for=1").text
    )
    assert "Record the whole space" in http.get("/runs/3/structure").text


@both_caches
def test_a_replay_says_that_a_counterexample_is_of_another_heuristic(page, ex):
    worst = ex.run("rooms").audit("manhattan").counterexamples[0].state
    page.goto("/runs/1/audit?heuristic=manhattan")
    page.get_by_role("link", name=worst, exact=True).first.click()
    expect(page.locator("#why h2")).to_contain_text(worst)
    page.reload()
    expect(page.locator("#audited")).to_contain_text(re.compile("from octile.*another heuristic: manhattan"))
    page.evaluate("setTimeout(() => history.back())")
    expect(page.locator("#heuristics [aria-current]")).to_have_text("manhattan")


def test_the_downloaded_report_has_the_pages_tables_and_costs(page, ex):
    ex.run("romania"), ex.run("romania", "greedy"), ex.run("romania", "bfs")
    for runs in ("1,2", "1,2,3"):
        page.goto(f"/compare?runs={runs}")
        cells = set(page.locator("main > .scroll td").all_text_contents())
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        report = download.value.path().read_text("utf-8")
        assert {"418", "450"} <= cells <= set(map(unescape, re.findall("<td[^>]*>([^<]*)", report)))


def test_an_audit_offers_only_heuristics_that_apply(page, ex):
    ex.run(arcs("S G 1").built_in()), ex.run("romania")
    ex.run("tiles", start=",".join(map(str, [*range(1, 24), 0, 24])), record="full")
    for run, offered, absent in ((1, "given", "euclidean"), (2, "euclidean", "manhattan"), (3, "misplaced", "pdb")):
        page.goto(f"/runs/{run}/audit")
        assert offered in page.inner_text("#heuristics") and absent not in page.inner_text("#heuristics")
        assert "--" not in page.inner_text("main")
    assert all(ex.get(2).audit(name).states for name in load("romania").usable_heuristics)


def test_an_audit_lists_overestimates_that_the_start_cannot_reach(http, ex):
    graph = nx.DiGraph([("S", "G", {"weight": 2}), ("U", "G", {"weight": 1})])
    nx.set_node_attributes(graph, {"S": 0, "G": 0, "U": 9}, "h")
    whole = ex.run(load(graph, start="S", goal="G")).audit(complete=True).run
    listed = http.get(f"/runs/{whole}/audit").text.partition("where the start cannot reach")[2]
    assert re.findall("<td[^>]*>([^<]*)", listed)[:4] == ["U", "9", "1", "U → G"]


def test_structure_and_weak_spots_of_a_lure(page, http, ex):
    """h draws A* down the dead end S, A, B, and every solution passes C."""
    lure = Arcs([("S", "A", 1), ("A", "B", 1), ("S", "C", 2), ("C", "G", 2)], {"S": 1, "C": 2})
    ex.run(lure.built_in())
    structure, weak = (http.get(f"/api/runs/1/{name}").json() for name in ("structure", "weak-spots"))
    assert (structure["states"], structure["cost"], structure["bottlenecks"]) == (5, 4, ["C"])
    assert (weak["expanded"], weak["perfect"], weak["spots"][0]["expansions"]) == (4, 2, 2)
    page.goto("/runs/1")
    page.get_by_role("link", name="Structure").click()
    expect(page.locator("tr", has_text="on every solution")).to_contain_text("C")
    page.get_by_role("link", name="Weak spots").click()
    expect(page.locator("main")).to_contain_text("With a perfect h, A* would need 2, and save 2")
    page.locator("#spots a").first.click()
    expect(page.locator("#why h2")).to_contain_text(weak["spots"][0]["state"])


@pytest.mark.parametrize("name", ["check", "audit", "weak-spots", "structure"])
def test_a_run_that_has_no_such_page_is_refused_with_the_cause(http, ex, name):
    ex.run("alpha-beta"), ex.run("romania", record="summary")
    for prefix in ("", "/api"):
        game, summary, none = (http.get(f"{prefix}/runs/{run}/{name}") for run in (1, 2, 3))
        assert (game.status_code, summary.status_code, none.status_code) == (400, 400, 404)
        assert "game" in game.text and "summary" in summary.text


def test_names_are_text_and_nothing_overflows_a_phone(page, ex):
    record_a_shortcut(ex, MARKUP)
    page.set_viewport_size({"width": 380, "height": 700})
    for name in ("check", "weak-spots", "structure"):
        page.goto(f"/runs/1/{name}")
        assert MARKUP in page.inner_text("main") or name == "weak-spots"
        assert page.locator("img[src=x]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_partial_audit_says_where_its_proof_comes_from(page, ex):
    ex.run("eight-puzzle")
    page.goto("/runs/1/audit")
    expect(page.locator(".proved")).to_have_count(3)
    expect(page.locator("main")).to_contain_text("is proved apart from the run")
    assert "not prove" not in page.inner_text("main")


def test_a_planning_witness_is_told_by_what_each_step_changed(page, ex, write):
    """Each lamp needs the power, which hadd counts once for each."""
    domain = """(define (domain lamps) (:predicates (powered) (lit ?lamp) (lamp ?lamp))
      (:action power :parameters () :precondition () :effect (powered))
      (:action light :parameters (?l) :precondition (and (lamp ?l) (powered)) :effect (lit ?l)))"""
    task = "(define (problem p) (:domain lamps) (:objects a b) (:init (lamp a) (lamp b)) (:goal (and (lit a) (lit b))))"
    write("domain.pddl", domain)
    ex.run(write("task.pddl", task), "enumerate", "hadd")
    page.goto("/runs/1/audit")
    expect(page.locator("main")).to_contain_text("The worst overestimate found is h = 4, for a true cost of 3")
    steps = page.locator("table", has_text="what it changed").locator("td:last-child").all_inner_texts()
    assert [step.count("+") for step in steps] == [1, 1, 1] and "powered" not in steps[-1]
    page.goto("/runs/1/structure")
    expect(page.locator("tr", has_text="on every optimal solution")).to_contain_text("(powered)")
