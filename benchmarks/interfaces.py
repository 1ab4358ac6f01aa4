"""Milliseconds for each command, on {EDGES:,} edges of A* on a 3×4 puzzle. The command line's times include starting
Python. Best of {ROUNDS}, each on a new run, so that no answer is remembered. The garbage collector is on.
"""

import os
import subprocess
import sys
from collections import defaultdict
from functools import partial
from itertools import count

from benchmarks.service import serving
from benchmarks.timing import best, heading, row, scratch, timed, took, turns
from explorer import Explorer

EDGES = 30_000
ROUNDS = 2
START_UP_ROUNDS = 5
SEARCH = {"problem": "tiles", "start": "7,11,4,2/9,0,10,6/3,8,1,5", "heuristic": "misplaced", "max_generated": EDGES}
WAYS = ("Python", "command line", "HTTP")


def python(*arguments, **more):
    finished = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, **more)
    assert finished.returncode in (0, 1) and b"Traceback" not in finished.stderr, finished.stderr  # 1 is a finding


def start_ups(folder):
    fresh = count()

    def first_run():
        name = folder / f"first-{next(fresh)}"
        no_cache = os.environ | {"EXPLORER_CACHE": str(name)}
        python("-m", "explorer", "run", "eight-puzzle", "--db", f"{name}.db", env=no_cache)

    return {
        "importing Typer and SQLAlchemy": partial(python, "-c", "import typer, sqlalchemy"),
        "`--help`": partial(python, "-m", "explorer", "--help"),
        "a first small `run`, with no store or cache,": first_run,
        "`runs`": partial(python, "-m", "explorer", "runs", "--db", folder / "first-0.db"),
    }


def commands(ex, http, folder):
    """For each command, a function for each of the ways. All but `run` ask about a run that is made here."""
    made = ex.run(**SEARCH)
    run, step = made.id, made.expanded
    at, svg, html = f"/api/runs/{run}", folder / "tree.svg", folder / "report.html"
    query = f"SELECT count(*) FROM edges WHERE run_id = {run}"

    def line(*arguments):
        return partial(python, "-m", "explorer", *arguments, "--db", folder / "runs.db")

    def get(address):
        return lambda: http.get(address).raise_for_status()

    def search_over_http():
        started = http.post("/api/runs", json=SEARCH).json()
        while started["status"] == "running":
            started = http.get(f"/api/runs/{started['id']}").json()

    def sql_over_http():
        http.post("/api/sql", json={"query": query}).raise_for_status()

    search = line("run", "tiles", "--start", SEARCH["start"], "-H", SEARCH["heuristic"], "--max-generated", EDGES)
    replay = line("replay", run, "--step", step)
    return {
        "run": (lambda: ex.run(**SEARCH), search, search_over_http),
        "show": (lambda: ex.get(run).details(), line("show", run), get(at)),
        "sql": (lambda: ex.sql(query), line("sql", query), sql_over_http),
        "replay": (lambda: ex.get(run).at(step, 12), replay, get(f"{at}/replay?first={step}&steps=1")),
        "draw": (lambda: ex.get(run).draw(svg), line("draw", run, "-o", svg), get(f"{at}/tree?step={step}")),
        "why": (lambda: ex.get(run).why("S40"), line("why", run, "S40"), get(f"{at}/why?state=S40")),
        "check": (lambda: ex.get(run).check(), line("check", run), get(f"{at}/check")),
        "compare": (lambda: ex.compare(run, 1), line("compare", run, 1), get(f"/api/compare?runs={run},1")),
        "diff": (lambda: ex.diff(run, 1), line("diff", run, 1), get(f"/api/diff?first={run}&second=1")),
        "audit": (lambda: ex.get(run).audit(), line("audit", run), get(f"{at}/audit")),
        "structure": (lambda: ex.get(run).structure(), line("structure", run), get(f"{at}/structure")),
        "report": (lambda: ex.report([run], html), line("report", run, "-o", html), get(f"/api/report?runs={run}")),
    }


def measure():
    seconds = defaultdict(list)
    with scratch() as folder, Explorer(folder / "runs.db") as ex, serving(folder / "runs.db") as http:
        for in_python, _, over_http in (named := commands(ex, http, folder)).values():  # warms both processes
            in_python()
            over_http()
        for _ in turns(ROUNDS):
            for name, functions in commands(ex, http, folder).items():
                for way, function in zip(WAYS, functions, strict=True):
                    seconds[name, way].append(timed(function))
        starting = best(start_ups(folder), START_UP_ROUNDS)
    yield heading("", *(f"`{name}`" for name in named))
    for way in WAYS:
        yield row(way, *(f"{1000 * min(seconds[name, way]):,.0f}" for name in named))
    yield ""
    yield f"Start-up, best of {START_UP_ROUNDS}: " + "; ".join(f"{job} {took(s)}" for job, s in starting.items()) + "."
