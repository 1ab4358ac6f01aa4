"""Each job through each interface, on a small and a large input, which are drawn from the seed {SEED} or are public
files. The large ones are a map of 1000×1000, 62,500 crossings of roads, 40 or 60 queens, 100,000 playouts, an AND/OR
tree of 80,001 nodes, the tasks rovers p20 and transport p03, 120 students, and 400,000 edges. Searches keep their
whole trace. The command line's times include starting Python, and HTTP's include sending the file. Best of {ROUNDS},
after one round that compiles. So Python and the service have the file parsed and its tables built, while the command
line does both each time. The garbage collector is on.
"""

import json
from base64 import b64encode
from functools import partial
from time import sleep

import numpy as np
from PIL import Image

from benchmarks.interfaces import WAYS, python
from benchmarks.service import serving
from benchmarks.timing import DATA, best, heading, row, scratch, took
from explorer import Explorer

SEED = 31
ROUNDS = 2


def write_maps(folder, side, rng):
    """One field of obstacles as a ROS map and a Tiled map. Its top row and right column are open."""
    walls = rng.random((side, side)) < 0.2
    walls[0, :] = walls[:, -1] = False
    Image.fromarray(np.where(walls, 0, 254).astype(np.uint8)).save(folder / "field.pgm")
    (folder / "field.yaml").write_text(
        "image: field.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    size = {"width": side, "height": side}
    layer = {"type": "tilelayer", "name": "walls", "data": walls.astype(int).ravel().tolist(), **size}
    (folder / "field.tmj").write_text(
        json.dumps({"type": "map", "orientation": "orthogonal", "layers": [layer], **size})
    )


def write_roads(folder, side, rng):
    """Crooked streets that cross at their points. Returns two far corners."""
    points = (np.indices((side, side)).T * 1e-3 + rng.random((side, side, 2)) * 5e-4 + (8, 50)).round(6)
    lines = [{"type": "LineString", "coordinates": line.tolist()} for line in (*points, *points.swapaxes(0, 1))]
    features = [{"type": "Feature", "properties": {}, "geometry": line} for line in lines]
    (folder / "town.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return {"start": ",".join(map(str, points[0, 0])), "goal": ",".join(map(str, points[-1, -1]))}


def write_and_or(folder, inner, rng):
    """A tree in which each inner node has two alternatives of two children."""
    graph = {
        f"n{i}": [{"to": [f"n{4 * i + k}", f"n{4 * i + k + 1}"], "cost": int(rng.integers(1, 10))} for k in (1, 3)]
        for i in range(inner)
    }
    goals = [f"n{i}" for i in range(inner, 4 * inner + 1)]
    (folder / "plan.json").write_text(json.dumps({"and-or": graph, "start": "n0", "goals": goals}))


def searches(folder, large):
    """By name: the problem, and the options of `run`."""
    rng, side = np.random.default_rng(SEED), 1000 if large else 30
    write_maps(folder, side, rng), write_and_or(folder, 20_000 if large else 20, rng)
    corners, ends = write_roads(folder, side // 4, rng), {"start": "0,0", "goal": f"{side - 1},{side - 1}"}
    rows = ["########", "#@     #", "# $ $$ #", "#  #   #", "# $  # #", "#....  #", "########"]
    (folder / "room.sok").write_text("\n".join(rows if large else ["######", "#@$ .#", "######"]))
    field, small_task = folder / "field.yaml", DATA / "planning/driverlog/p03.pddl"
    tasks = (
        [DATA / "planning-large/rovers/p20.pddl", DATA / "planning/transport-opt08-strips/p03.pddl"]
        if large
        else [small_task] * 2
    )
    return {
        "ROS map, `astar`": (field, ends),
        "Tiled map, `jps`": (folder / "field.tmj", ends | {"layer": "walls", "algorithm": "jps"}),
        "ROS map, `theta`": (field, ends | {"algorithm": "theta"}),
        "GeoJSON, landmarks": (folder / "town.geojson", corners | {"heuristic": "landmarks"}),
        "Sokoban": (folder / "room.sok", {}),
        "`hill-climbing`": (
            "queens",
            {"size": 40 if large else 8, "algorithm": "hill-climbing", "restarts": 5, "seed": SEED},
        ),
        "`annealing`": (
            "queens",
            {"size": 60 if large else 8, "algorithm": "annealing", "steps": side * 300, "seed": SEED},
        ),
        "`rbfs`": ("tiles", {"start": "647850321" if large else "413726058", "algorithm": "rbfs"}),
        "`mcts`": ("connect4", {"algorithm": "mcts", "iterations": side * 100 if large else 300, "seed": SEED}),
        "`aostar`": (folder / "plan.json", {"algorithm": "aostar"}),
        "lazy `greedy`": (tasks[0], {"algorithm": "greedy", "heuristic": "hff", "lazy": True, "preferred": True}),
        "LM-cut": (tasks[1], {"heuristic": "lmcut"}),
    }


def upload(path):
    return {"name": path.name, "base64": b64encode(path.read_bytes()).decode()}


def as_request(problem):
    if isinstance(problem, str):
        return {"problem": problem}
    file = upload(problem)
    if problem.suffix == ".yaml":
        file["beside"] = [upload(problem.with_suffix(".pgm"))]
    if problem.suffix == ".pddl":
        file["companion"] = upload(problem.with_name("domain.pddl"))
    return {"file": file}


def flags(options):
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]


class Ways:
    """A job is a function for each interface."""

    def __init__(self, ex, http, folder):
        self.ex, self.http, self.folder = ex, http, folder

    def line(self, *arguments):
        return python("-m", "explorer", *arguments, "--db", self.ex.store.path)

    def post(self, path, body=None):
        return self.http.post(f"/api/{path}", json=body).raise_for_status().json()

    def search(self, problem, options):
        def over_http():
            run = self.post("runs", as_request(problem) | options)
            while run["status"] == "running":
                sleep(0.02)
                run = self.http.get(f"/api/runs/{run['id']}").json()

        return partial(self.ex.run, problem, **options), partial(self.line, "run", problem, *flags(options)), over_http

    def exercises(self, students):
        spec, output = self.folder / "quiz.toml", self.folder / f"quiz-{students}"
        spec.write_text(
            f'seed = {SEED}\ncount = {students}\n[[questions]]\nkind = "graph"\nalgorithms = ["ucs", "astar"]\n'
            '[[questions]]\nkind = "tree"\n'
        )
        sent = {"spec": self.post("exercises/from-toml", upload(spec))["spec"]}
        keys, answers = self.post("exercises", sent)["keys"], self.folder / "answers.csv"
        rows = [
            f'{one.name},{one.question},{algorithm},"{" ".join(map(str, order))}"\n'
            for one in Explorer.exercise(spec, output)
            for algorithm, order in one.answers.items()
        ]
        answers.write_text("name,question,algorithm,answer\n" + "".join(rows))
        yield (
            "`exercise`",
            (
                partial(Explorer.exercise, spec, output),
                partial(python, "-m", "explorer", "exercise", spec, "-o", output),
                partial(self.post, "exercises", sent),
            ),
        )
        yield (
            "`grade --exercise`",
            (
                partial(Explorer.grade, exercise=output, answers=answers),
                partial(python, "-m", "explorer", "grade", "--exercise", output, "--answers", answers),
                partial(self.post, "exercises/marks", {"keys": keys, "answers": upload(answers)}),
            ),
        )

    def on_a_packed_run(self, edges):
        run = self.ex.run("tiles", "bfs", start="647850321", record="packed", max_generated=edges).id
        query, table = f"SELECT count(*) FROM edges WHERE run_id = {run}", self.folder / "run.csv"
        yield (
            "`sql` on a packed run",
            (
                partial(self.ex.sql, query),
                partial(self.line, "sql", query),
                partial(self.post, "sql", {"query": query}),
            ),
        )
        yield (
            "its tables as files",
            (
                partial(self.ex.export, run, table),
                partial(self.line, "export", run, "-o", table),
                lambda: self.http.get(f"/api/runs/{run}/download/zip").raise_for_status(),
            ),
        )

    def jobs(self, large):
        for name, (problem, options) in searches(self.folder, large).items():
            yield name, self.search(problem, options)
        yield from self.exercises(120 if large else 4)
        yield from self.on_a_packed_run(400_000 if large else 400)


def measure():
    with scratch() as folder, Explorer(folder / "runs.db") as ex, serving(folder / "runs.db") as http:
        cells = {}
        for large in (False, True):
            for name, functions in Ways(ex, http, folder).jobs(large):
                contenders = dict(zip(WAYS, functions, strict=True))
                best(contenders, 1, collecting=True)
                cells.setdefault(name, []).append(best(contenders, ROUNDS, collecting=True))
    yield heading("small / large", *WAYS)
    for name, sizes in cells.items():
        yield row(name, *(" / ".join(took(seconds[way]) for seconds in sizes) for way in WAYS))
