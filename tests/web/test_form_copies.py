"""Any small problem can be edited as a copy, which searches and looks the same until it is changed."""

import json
import random

import networkx as nx
import numpy as np
import pytest
from playwright.sync_api import expect

from explorer import load
from explorer.errors import InputError
from explorer.formats.stored import stored_instance
from explorer.formats.typed.copies import typed_copy
from explorer.formats.typed.reading import Typed, from_typed
from explorer.web.form.reopening import editable
from tests.formats.maps.samples import collection, feature
from tests.support import trace
from tests.web.form_steps import field, search, tab

NAMES = ["S", "a,b", 'say "x"', "Zürich", "zürich", "G", "7", "x:1", "a--b", "node", "alone"]


def copied(instance):
    typed, settings = typed_copy(instance)
    return from_typed(typed, {**settings, "start": instance.recipe()["start"], "goal": instance.recipe()["goal"]})


def picture_of(instance):
    drawn = instance.backdrop()
    return (
        drawn.names,
        [np.asarray(part).tobytes() for part in (drawn.sources, drawn.targets, drawn.costs)],
        str(drawn.positions),
    )


@pytest.mark.parametrize("seed", range(24))
def test_a_copy_of_a_graph_keeps_its_nodes_arcs_positions_and_h_in_order(seed):
    chance, graph = random.Random(seed), (nx.MultiDiGraph, nx.MultiGraph)[seed % 2]()
    for name in chance.sample(NAMES, len(NAMES)):
        graph.add_node(name, h=chance.choice([0, 1.234, 7]))
        if seed % 3 == 0 or (seed % 3 == 1 and chance.random() < 0.8):
            graph.nodes[name].update(x=chance.random(), y=-chance.randrange(2000))
    for _ in range(9):
        graph.add_edge(*chance.choices(NAMES[:-1], k=2), weight=chance.choice([1, 0.1, 1e-7, 1.004, 1234.5]))
    original = load(graph, start="S", goal="G")
    copy = copied(original)
    assert picture_of(copy) == picture_of(original)
    assert copy.network.h.tolist() == [h for _, h in graph.nodes(data="h")]


@pytest.mark.parametrize("seed", range(20))
def test_a_copy_of_a_table_of_edges_is_the_same_graph_and_as_undirected(write, seed):
    chance, names = random.Random(seed), ["S", "a,b", 'say "x"', "Zürich", "G", "7"]
    edges = [("S", "G", 9), *((*chance.choices(names, k=2), chance.choice([1, 0.1, 1e-7, 1234.5])) for _ in range(8))]
    text = "source\ttarget\tcost\n" + "\n".join("\t".join(map(str, edge)) for edge in edges)
    graph = load(write("g.tsv", text), start="S", goal="G", undirected=bool(seed % 2))
    assert copied(graph).content().digest == graph.content().digest
    assert bool(typed_copy(graph).settings["undirected"]) == bool(seed % 2)


def test_a_copy_keeps_what_the_positions_are(write):
    roads = write("r.geojson", collection(feature([[8, 50], [8.01, 50], [8.02, 50.01]])))
    write("g.co", "p aux sp co 2\nv 1 0 0\nv 2 0 1000000\n")
    for original in (
        load(roads, start="8,50", goal="8.02,50.01"),
        load(write("g.gr", "p sp 2 1\na 1 2 5\n"), start=1, goal=2),
    ):
        copy = copied(original)
        assert (picture_of(copy), copy.default_heuristic) == (picture_of(original), original.default_heuristic)
        assert copy.fit("haversine").space.h.tolist() == original.fit("haversine").space.h.tolist()


def test_a_copy_of_roads_keeps_haversine_when_a_point_is_moved(write):
    roads = write("r.geojson", collection(feature([[8, 50], [8.01, 50], [8.02, 50.01]])))
    fields = editable(load(roads, start="8,50", goal="8.02,50.01"), None)
    moved = Typed("graph", fields["text"], nodes=fields["nodes"].replace(",8.01,50", ",8.011,50"))
    assert moved.nodes != fields["nodes"]
    assert fields["heuristic"] == "haversine"
    assert "haversine" in from_typed(moved, {name: fields[name] for name in ("start", "goal")}).usable_heuristics


def test_haversine_is_usable_only_where_the_file_or_the_costs_show_degrees():
    def usable(cost, across="x", up="y"):
        graph = nx.DiGraph([("S", "G", {"weight": cost})])
        graph.add_nodes_from([("S", {across: 8, up: 50}), ("G", {across: 8, up: 51})])
        return "haversine" in load(graph, start="S", goal="G").usable_heuristics

    assert [usable(1), usable(120_000), usable(1, "lon", "lat")] == [False, True, True]  # a degree is 111 km


@pytest.mark.parametrize(
    "tree",
    [
        [[3, 12.5], ["-inf", [2]]],
        {"first": "min", "tree": {"B": [3, 1], "Ç": {"x": 2}}},
        [{"chance": [[0.25, 4], [0.75, [1, 2]]]}, 2],
    ],
)
def test_a_copy_of_a_game_tree_is_what_was_typed(tree):
    assert json.loads(typed_copy(from_typed(Typed("tree", json.dumps(tree)), {})).typed.text) == tree


def test_what_typing_or_painting_would_change_is_refused_with_the_reason():
    assert typed_copy(load(np.array([[1, 0], [9, 3]]), start=(0, 0), wall=0)).typed.text == "1#\n93"
    with_total = nx.DiGraph([("S", "Total")])  # a table of h takes such a last row for a sum
    nx.set_node_attributes(with_total, 1, "h")
    for instance, reason in (
        (load(np.array([[1, 2.5]]), start=(0, 0)), "whole costs from 1 to 9"),
        (load(nx.path_graph(1002), start=0), "more than 2,000 arcs"),
        (load(nx.DiGraph([("S", " padded ")]), start="S"), "would not keep the names"),
        (load(with_total, start="S"), "would not keep the names"),
    ):
        with pytest.raises(InputError, match=reason):
            typed_copy(instance)


def edit_a_copy(page, kind):
    page.click("#copy")
    expect(page.locator("[name=source]:checked")).to_have_value(kind)


def test_an_unedited_copy_of_an_example_gives_the_same_trace_and_picture(page, ex):
    page.on("dialog", lambda dialog: dialog.accept())
    for name in ("romania", "eight-city", "inconsistent", "rooms", "alpha-beta", "nilsson"):
        original = ex.run(name)
        page.goto("/new")
        tab(page, "Example")
        page.select_option("#example", name)
        edit_a_copy(page, original.kind)
        copy = search(page, ex)
        assert (copy.problem_key, copy.heuristic) == (original.problem_key, original.heuristic)
        assert trace(ex, copy) == trace(ex, original)
        assert original.kind != "graph" or picture_of(stored_instance(ex.store, copy)) == picture_of(load(name))


def test_an_edge_of_a_stored_or_uploaded_graph_can_be_changed(page, ex, write):
    ex.run("romania", goal="Craiova")
    page.goto("/new?from=1")
    edit_a_copy(page, "graph")
    expect(field(page, "heuristic")).to_have_value("zero")  # the table is for Bucharest
    page.fill("#edges", page.input_value("#edges").replace("Arad,Sibiu,140", "Arad,Sibiu,40"))
    expect(page.locator("#reading")).to_contain_text("positionsfor every node")
    assert search(page, ex).cost == 40 + 80 + 146
    page.goto("/new?from=1")
    tab(page, "Example")
    expect(field(page, "heuristic")).to_have_value("")  # zero was only for that copy
    tab(page, "Upload")
    nodes = {"P": {"x": 0, "y": 0}, "Q": {"x": 1, "y": 2}, "alone": {"x": 3, "y": 1}}
    page.set_input_files("#file", write("g.json", json.dumps({"nodes": nodes, "edges": [["P", "Q", 5]]})))
    page.set_input_files("#table-file", write("h.csv", table := "node,h\nP,4\nQ,0\nalone,9"))
    page.once("dialog", lambda dialog: dialog.accept())  # it replaces the edited Romania
    edit_a_copy(page, "graph")
    expect(page.locator("#nodes")).to_have_value("node,x,y\nP,0,0\nQ,1,2\nalone,3,1")
    expect(page.locator("#estimates")).to_have_value(table)
    expect(field(page, "undirected")).not_to_be_checked()
