"""From a file of a million edges to a stored answer, and the cost of recording your own search code."""

import csv
import json
from heapq import heappop, heappush

import networkx as nx
import numpy as np

from benchmarks import baselines
from benchmarks.recording import Stores
from benchmarks.timing import DATA, best, heading, row, scratch, took, versus
from explorer import Explorer, load
from explorer.formats import loader


def write_roads(folder, side=500):
    """A square of two-way streets with seeded random lengths. Returns the number of its far corner."""
    cells = np.arange(1, side * side + 1).reshape(side, side)
    pairs = np.concatenate(
        [np.column_stack([a.ravel(), b.ravel()]) for a, b in ((cells[:-1], cells[1:]), (cells.T[:-1], cells.T[1:]))]
    )
    ends = np.column_stack([pairs, pairs[:, ::-1]]).reshape(-1, 2)
    arcs = np.column_stack([ends, np.random.default_rng(0).integers(1, 1000, len(ends))]).tolist()
    (folder / "roads.csv").write_text("source,target,cost\n" + "".join(f"n{s},n{t},{c / 10}\n" for s, t, c in arcs))
    (folder / "roads.gr").write_text(
        f"p sp {side * side} {len(arcs)}\n" + "".join(f"a {s} {t} {c}\n" for s, t, c in arcs)
    )
    return side * side


def with_networkx(path, start, goal):
    graph = nx.DiGraph()
    with path.open() as file:
        next(file)
        rows = csv.reader(file) if path.suffix == ".csv" else (line.split()[1:] for line in file)
        graph.add_weighted_edges_from((source, target, float(cost)) for source, target, cost in rows)
    return nx.single_source_dijkstra(graph, start, goal)[0]


def from_a_file(folder, stores, name, start, goal):
    def ours():
        loader._parsed.cache_clear()
        with Explorer(stores.ours) as explorer:
            return explorer.run(folder / name, start=start, goal=goal, record="summary").cost

    assert abs(ours() - with_networkx(folder / name, start, goal)) < 1e-6
    seconds = best({"ours": ours, "theirs": lambda: with_networkx(folder / name, start, goal)}, 3, False, stores.reset)
    row(f"{name}, a million edges, against networkx", took(seconds["ours"]), versus(seconds["theirs"], seconds["ours"]))


def write_geojson(path, lines=100_000):
    """Streets of ten points each, in rows of 300, each of which begins where the last one ended."""
    along, row_of = np.arange(lines)[:, None] % 300 * 9 + np.arange(10), np.arange(lines)[:, None] // 300
    bends = np.random.default_rng(0).uniform(0, 1e-4, (lines, 10)) * (along % 9 > 0)
    points = np.stack([8 + along * 1e-4, 50 + row_of * 1e-3 + bends], axis=2).round(7).tolist()
    features = [
        {
            "type": "Feature",
            "properties": {"name": f"street {number}", "oneway": "no" if number % 7 else "yes"},
            "geometry": {"type": "LineString", "coordinates": line},
        }
        for number, line in enumerate(points)
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def geojson(folder):
    write_geojson(path := folder / "roads.geojson")

    def ours():
        loader._parsed.cache_clear()
        return load(path, start="8,50", goal="8.2,50").state_count

    def parsed():
        with path.open() as file:
            return len(json.load(file))

    for collecting, collector in ((True, "on"), (False, "off")):
        seconds = best({"ours": ours, "theirs": parsed}, 3, False, collecting=collecting)
        row(
            f"`load` of a million GeoJSON points, against `json.load`, with Python's collector {collector}",
            took(seconds["ours"]),
            f"{took(seconds['theirs'])} (ours takes {seconds['ours'] / seconds['theirs']:.2f}×)",
        )


def own_code(stores):
    adjacency = baselines.road_adjacency(DATA / "roads" / "DE.gr")

    def recorded():
        best_g, heap = {1: 0.0}, [(0.0, 1)]
        with Explorer(stores.ours) as explorer, explorer.record("roads", "ucs") as rec:
            while heap:
                g, state = heappop(heap)
                if g == best_g[state]:
                    rec.expand(state, g)
                    for action, child, cost in adjacency[state]:
                        rec.generate(child, cost=cost, action=action)
                        if g + cost < best_g.get(child, 1e300):
                            best_g[child] = g + cost
                            heappush(heap, (g + cost, child))

    def listed():
        log = [], [], []
        baselines.logged_astar(adjacency, 1, 0, None, log)
        baselines.store_rows(stores.theirs, log)

    seconds = best({"ours": recorded, "theirs": listed}, before=stores.reset)
    ratio = seconds["ours"] / seconds["theirs"]
    row(
        "`ex.record`, all of Delaware, against lists and `executemany`",
        took(seconds["ours"]),
        f"{took(seconds['theirs'])} (ours takes {ratio:.2f}×)",
    )


def main():
    heading("job", "ours", "the other way")
    with scratch() as folder, scratch() as stores_folder:
        stores, corner = Stores(stores_folder, load("romania")), write_roads(folder)
        from_a_file(folder, stores, "roads.csv", "n1", f"n{corner}")
        from_a_file(folder, stores, "roads.gr", "1", str(corner))
        geojson(folder)
        own_code(stores)
