import json
import random
from itertools import pairwise
from math import dist

import networkx as nx
import pytest

from explorer import InputError, load
from explorer.formats.text.ambiguity import AmbiguityError
from tests.formats.maps.samples import collection, feature, metres
from tests.formats.reading import arcs_of

A, B, C = [8.0, 50.0], [8.01, 50.0], [8.01, 50.01]
ROADS = feature([A, B, C]), feature([A, C], name="short cut")


@pytest.mark.parametrize("seed", range(12))
def test_a_route_is_the_shortest_in_metres_and_its_heuristic_is_proved(ex, write, seed):
    rng, graph, features = random.Random(seed), nx.DiGraph(), []
    lon, lat, size = rng.uniform(-170, 170), rng.uniform(-80, 80), 10 ** rng.uniform(-5, 0)
    points = [(lon + size * x, lat + size * y) for x in range(3) for y in range(5)]  # many lie on one meridian
    for _ in range(9):
        line, way = rng.sample(points, rng.randint(2, 4)), rng.choice([None, "no", "yes", "-1", True])
        features.append(
            feature(line, oneway=way) if rng.random() < 0.5 else feature([line], "MultiLineString", oneway=way)
        )
        for a, b in pairwise(line):
            arcs = {"yes": [(a, b)], True: [(a, b)], "-1": [(b, a)]}.get(way, [(a, b), (b, a)])
            graph.add_edges_from(arcs, weight=metres(a, b))
    start = rng.choice([point for point in sorted(graph) if graph.out_degree(point)])
    lengths = nx.single_source_dijkstra_path_length(graph, start)
    goal = max(lengths, key=lengths.get)
    run = ex.run(write(rng.choice(["r.json", "r.geojson"]), collection(*features)), start=start, goal=goal)
    assert run.cost == pytest.approx(lengths[goal], rel=1e-7)
    assert run.heuristic == "haversine" and run.optimal
    assert run.verify().identical


def test_a_place_stands_for_the_nearest_point_and_the_summary_says_how_far(write, cli):
    write("r.geojson", collection(feature([[-8, 50], [-8.01, 50]])))
    summary = " ".join(cli("run", "r.geojson", "--start", "-8,50.001", "--goal", "-8.01,50").split())
    assert f"the start is the nearest point, {metres((-8, 50.001), (-8, 50)):.1f} m from" in summary
    assert "-8.0,50.0 → -8.01,50.0" in summary and "the goal is the nearest" not in summary
    assert load("r.geojson", start=[-8, 50], goal=[(-8, 50), "-8.01 50"]).goals == ["-8.01,50.0", "-8.0,50.0"]
    with pytest.raises(InputError, match="off the map; write it as lon,lat"):
        load("r.geojson", start="50,-8")


def test_the_nearest_of_many_points_is_found(write, monkeypatch):
    monkeypatch.setattr("explorer.problems.graphs.earth._SAMPLE", 5)
    rng = random.Random(0)
    points, places = ([(rng.uniform(-180, 180), rng.uniform(60, 90)) for _ in range(count)] for count in (60, 10))
    write("polar.geojson", collection(feature(points)))
    for place in places:
        lon, lat = min(points, key=lambda point: metres(point, place))
        assert load("polar.geojson", start=place).start == f"{lon},{lat}"


def test_roads_are_drawn_to_scale_on_their_coordinates(ex, write):
    run = ex.run(write("r.geojson", collection(*ROADS)), start=A, goal=C)
    west, corner, north = load("r.geojson", start=A).backdrop().positions
    assert dist(west, corner) / dist(corner, north) == pytest.approx(metres(A, B) / metres(B, C), rel=1e-3)
    assert "roads are coloured" in run.draw("r.svg") and run.metres == run.cost


def test_a_line_that_is_cut_at_the_antimeridian_is_one_road(ex, write):
    write(
        "r.geojson",
        json.dumps({"type": "MultiLineString", "coordinates": [[[179, 0], [180, 0]], [[-180, -0.0], [-179, 0]]]}),
    )
    assert ex.run("r.geojson", start="179,0", goal="-179,0").cost == pytest.approx(metres((0, 0), (2, 0)))


def test_what_is_no_road_is_named(write):
    nested = {
        "type": "GeometryCollection",
        "geometries": [feature([[*B, 120], C])["geometry"], feature(A, "Point")["geometry"]],
    }
    others = (
        {"type": "Feature", "geometry": nested},
        {"type": "Feature", "geometry": None},
        feature([[A, B, C, A]], "Polygon"),
    )
    problem = load(write("r.geojson", collection(*ROADS, *others, title="Kent")), start=A)
    assert sorted(problem.account.left_out) == [
        *("1 Point", "1 Polygon", "1 empty feature"),
        *('the member "title"', "the points' heights", 'the property "name"'),
    ]


def test_directions_follow_openstreetmap_and_codes_are_asked_about(ex, write):
    def cost(direction=None, **properties):
        write("r.geojson", collection(ROADS[0], feature([A, C], **properties)))
        return ex.run("r.geojson", start=C, goal=A, direction=direction).cost

    direct, around = pytest.approx(metres(A, C)), pytest.approx(metres(A, B) + metres(B, C))
    assert cost(oneway="yes") == around and cost(junction="roundabout") == around and cost(ONE_WAY=1) == around
    assert cost(highway="motorway", oneway="no") == direct and cost("none", oneway="yes") == direct
    assert cost(junction="roundabout", oneway="") == around and cost(oneway="alternating") == direct
    assert cost(oneway="F", fclass="primary") == around and cost(oneway="F") == direct == cost(ONEWAY=-1)
    assert cost("flow", flow="forward") == around
    with pytest.raises(AmbiguityError, match="feature 2"):
        cost(oneway="reversible")


def test_beside_b_the_letters_f_and_t_are_directions(write):
    roads = feature([A, B], oneway="F"), feature([B, C], oneway="B"), feature([A, C], oneway="T")
    a, b, c = "8.0,50.0", "8.01,50.0", "8.01,50.01"
    arcs = arcs_of(load(write("r.geojson", collection(*roads)), start=A))
    assert [arc[:2] for arc in arcs] == [(a, b), (b, c), (c, b), (c, a)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (collection(ROADS[0], feature([[500_000, 5_540_000], A])), "feature 2: .* is not .longitude, latitude"),
        (collection(feature([A, ["8", 50]])), "is not .longitude"),
        (collection(feature([A, [8, True]])), "is not .longitude"),
        (collection(feature([A, [8]])), "is not .longitude"),
        (collection(feature([A])), "two points or more"),
        (collection(feature([A, B], "Linestring")), 'the type "Linestring"'),
        (collection(feature(A, "Point")), "no roads"),
        (collection(*ROADS, crs={"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}), "ogr2ogr"),
    ],
    ids=range(8),
)
def test_a_faulty_file_is_refused(write, text, fault):
    with pytest.raises(InputError, match=fault):
        load(write("r.geojson", text), start=A)


def test_too_many_points_are_refused(write, monkeypatch):
    monkeypatch.setattr("explorer.formats.problems.maps.geojson.MAX_POINTS", 4)
    with pytest.raises(InputError, match="5 points, past the limit of 4"):
        load(write("many.geojson", collection(*ROADS)), start=A)
