"""Generated files. The graphs go from the file to a shortest path across them, which we also store. The others go to
a problem that is ready to search, while `json.load` and Pillow only parse them. Best of {ROUNDS}.
"""

import csv
import json
from itertools import count

import networkx as nx
import numpy as np
from PIL import Image

from benchmarks.timing import best, heading, row, scratch, took, versus
from explorer import Explorer, load

ROUNDS = 3
_COPIES = count(1)


def write_unseen(original, copy):
    """`load` remembers content that it has parsed, so each copy ends in another number of line breaks."""
    copy.write_bytes(original.read_bytes() + b"\n" * next(_COPIES))


def compared(name, path, ours, theirs, collecting=False):
    copy = path.with_stem("unseen")
    contenders = {"ours": lambda: ours(copy), "theirs": lambda: theirs(path)}
    seconds, their_seconds = best(contenders, ROUNDS, lambda: write_unseen(path, copy), collecting).values()
    return row(name, took(seconds), versus(their_seconds, seconds))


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


def shortest_path(explorer, path, start, goal):
    costs = []

    def ours(file):
        costs.append(explorer.run(file, start=start, goal=goal, record="summary").cost)

    def theirs(file):
        costs.append(with_networkx(file, start, goal))

    line = compared(f"`{path.suffix}`, a million edges, against networkx", path, ours, theirs)
    assert max(costs) - min(costs) < 1e-6
    return line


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


def load_geojson(path):
    return load(path, start="8,50", goal="8.2,50").state_count


def parse_json(path):
    with path.open() as file:
        return len(json.load(file))


def write_picture(path):
    levels = np.random.default_rng(0).integers(0, 10, (512, 512), np.uint8).repeat(8, 0).repeat(8, 1)
    levels[:2, :2] = 1
    Image.fromarray((levels > 0) * np.uint8(255)).save(path, compress_level=1)


def load_picture(path):
    problem = load(path, start="0,0", goal="1,1")
    return problem.built_in("octile"), problem.key()


def measure():
    yield heading("file", "ours", "theirs")
    with scratch() as folder, Explorer(folder / "runs.db") as explorer:
        corner = write_roads(folder)
        explorer.run(folder / "roads.gr", start=1, goal=corner, record="summary")  # compiles, if need be
        yield shortest_path(explorer, folder / "roads.csv", "n1", f"n{corner}")
        yield shortest_path(explorer, folder / "roads.gr", "1", str(corner))
        write_geojson(streets := folder / "roads.geojson")
        name = "GeoJSON, a million points, against `json.load`"
        yield compared(name, streets, load_geojson, parse_json)
        yield compared("the same, with the garbage collector on", streets, load_geojson, parse_json, collecting=True)
        write_picture(picture := folder / "walls.png")
        name = "a 4096×4096 picture of walls, against Pillow"
        yield compared(name, picture, load_picture, lambda path: np.asarray(Image.open(path)))
