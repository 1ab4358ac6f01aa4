"""How the release that wrote format 2 made `every-kind.db.gz` and its replays, and the code that those runs used.

    python every_kind.py    # in an empty folder

The store stands for the ones that users have, so it is never made again by a later release.
"""

import gzip
import json
import sqlite3
import sys
from contextlib import closing, suppress
from heapq import heappop, heappush
from pathlib import Path

import numpy as np

from explorer import Explorer, Game, Problem, UserCodeError, load

ON_PATHS = (
    "bfs dfs ids hill-climbing branch-bound dp ucs greedy astar wastar focal arastar idastar beam bidirectional mm"
)
ON_GAMES = "minimax alphabeta expectimax and-or"
RULES = [
    *(("astar", {"ties": ties}) for ties in ("fifo", "lifo", "high-h", "alphabetical", "lexicographic")),
    *((name, {"convention": course}) for course in ("aima", "cs188", "mit") for name in ("bfs", "dfs", "astar")),
    ("astar", {"tree": True}),
    ("astar", {"loop_free": True}),
    ("bfs", {"goal_test": "generation"}),
    ("dfs", {"mark": "expansion", "children": "first"}),
    ("hill-climbing", {"backtrack": True}),
    ("idastar", {"factor": 1.5}),
    ("dls", {"depth": 4}),
    ("dls", {"depth": 1}),
    ("enumerate", {}),
]
MAZE = np.array([[0, 0, 0, 1, 0], [0, 1, 0, 1, 0], [0, 1, 0, 1, 1], [0, 0, 0, 0, 0]], bool)


class Doubling(Problem):
    start = 1

    def successors(self, n):
        yield "add", n + 1, 1
        yield "double", 2 * n, 1

    def is_goal(self, n):
        return n == 10


class Failing(Doubling):
    def is_goal(self, n):
        return 1 / (n - 5) == 0


class Interrupted(Doubling):
    def is_goal(self, n):
        if n == 5 and sys.argv == ["every_kind.py"]:  # as the store is made, and not as it is verified
            raise KeyboardInterrupt
        return False


class Matches(Game):
    start = (5, 0)

    def to_move(self, state):
        return state[1]

    def moves(self, state):
        return [take for take in (1, 2) if take <= state[0]]

    def result(self, state, move):
        return state[0] - move, 1 - state[1]

    def utility(self, state, player):
        return -1 if state[1] == player else 1


def not_there(n):
    return int(n != 10)


def mostly_h(g, h):
    return g + 3 * h


def own(name):
    return f"every_kind.py:{name}"


def our_searches(ex):
    for record in ("full", "packed", "summary"):
        for name in ON_PATHS.split():
            ex.run("eight-city", name, record=record)
        for name in ON_GAMES.split():
            ex.run("grundy", name, start="6", record=record)
    for name, options in RULES:
        ex.run("eight-city", name, **options)
    for duplicates in ("reopen", "update", "drop", "skip"):
        ex.run("inconsistent", duplicates=duplicates)
    ex.run("eight-city", "best-first", priority=own("mostly_h"))
    ex.run("eight-city", heuristic=dict.fromkeys("SABCDEFG", 1) | {"G": 0}, label="a table of h")


def domains(ex):
    Path("dice.json").write_text('{"tree": {"left": {"a": 2, "b": 9}, "right": {"chance": [[0.25, 4], [0.75, 6]]}}}')
    Path("roads.csv").write_text("source,target,cost\nBern,Basel,0.1\nBasel,Zürich,0.2\nBern,Zürich,0.4\n", "utf-8")
    Path("yard.map").write_text("type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\n....\n")
    for heuristic in ("manhattan", "misplaced", "linear-conflict"):
        ex.run("eight-puzzle", heuristic=heuristic)
    ex.run("eight-puzzle", "idastar", record="packed")
    ex.run("tiles", heuristic="pdb", start="413/025")
    ex.run("tiles", start="213/450")
    ex.run("romania")
    ex.run("roads.csv", start="Bern", goal="Zürich")
    ex.run("yard.map", start=(0, 0), goal=(3, 2), corners="always")
    ex.run(load(MAZE, wall=True, start=(0, 0), goal=(4, 3), moves=4), "mm")
    ex.run(load(MAZE, wall=True, start=(0, 0), goal=(4, 0)))
    ex.run("courier")
    ex.run("courier", "greedy", "hff")
    ex.run("tictactoe", "minimax", "lines", depth=2, symmetry=True)
    ex.run("tictactoe", start="XO.X.O...", table=True, ordering="best", quickest=True)
    ex.run("connect4", start="4455", depth=2)
    ex.run("alpha-beta", cutoff="strict", first="min")
    ex.run("dice.json")
    ex.run("jugs", "bfs")
    ex.run("missionaries", "bidirectional")
    ex.run("pancake", start="3,1,4,2")
    ex.run("pancake", start="3,1,4,2", record="packed")
    ex.run(own("Doubling"), heuristic=own("not_there"))
    ex.run(own("Matches"), table=True)


def stopped_runs(ex):
    for record in ("full", "packed", "summary"):
        ex.run("eight-puzzle-hardest", max_generated=20, record=record)
    ex.run("tictactoe", max_generated=20)
    for name in ("hill-climbing", "beam"):
        ex.run(load(MAZE, wall=True, start=(0, 0), goal=(4, 0)), name)
    with suppress(UserCodeError):
        ex.run(own("Failing"), "bfs")
    with suppress(KeyboardInterrupt):
        ex.run(own("Interrupted"), "bfs")


def astar_that_never_reopens(recorder):
    roads, h = {"S": {"A": 4, "B": 1}, "B": {"A": 1}, "A": {"G": 5}}, {"S": 0, "A": 0, "B": 5, "G": 0}
    heap, closed = [(0, 0, "S")], set()
    while True:
        _, g, state = heappop(heap)
        if state == "G":
            return recorder.goal(state, g)
        closed.add(state)
        recorder.expand(state, g, h[state])
        for child, cost in roads[state].items():
            recorder.generate(child, g + cost, h[child], cost=cost)
            if child not in closed:
                heappush(heap, (g + cost + h[child], g + cost, child))


def traces(ex):
    for problem in ("inconsistent", "only a title"):
        with ex.record(problem, algorithm="astar") as recorder:
            astar_that_never_reopens(recorder)
    events = [
        {"event": "run", "problem": "maze", "algorithm": "bfs"},
        {"event": "expand", "state": [0, 0], "g": 0},
        {"event": "generate", "state": [1, 0], "cost": 1},
        {"event": "goal", "state": [1, 0], "g": 1},
    ]
    Path("mine.jsonl").write_text("\n".join(map(json.dumps, events)))
    ex.import_file("mine.jsonl")
    ex.import_file("mine.jsonl")[0].check("yard.map", start=(0, 0), goal=(1, 0))
    ex.import_file("roads.csv", start="Bern")
    with Explorer("theirs.db") as theirs:
        for ending in ("jsonl", "trace.json", "db"):
            theirs.export(theirs.run("romania", "greedy"), f"exported.{ending}")
            ex.import_file(f"exported.{ending}")


def experiment(ex):
    instances = [
        {"generate": "tiles", "depths": [4], "count": 1},
        {"generate": "grid", "width": 5, "height": 4, "count": 1},
        {"generate": "graph", "nodes": 8, "count": 1},
        {"problem": "romania", "expected": 400},
    ]
    configurations = [{"algorithm": ["astar", "greedy"]}]
    ex.experiment({"name": "paths", "instances": instances, "configurations": configurations}, jobs=1)
    trees = [{"generate": "tree", "branching": 2, "height": 3, "count": 1}]
    configurations = [{"algorithm": "alphabeta"}]
    ex.experiment({"name": "games", "record": "packed", "instances": trees, "configurations": configurations}, jobs=1)


def replayed(run):
    steps = run.replay(steps=None).steps
    return [
        [step.state, step.kind, str(step.value)] if run.is_game else [step.state, step.open, step.closed]
        for step in steps
    ]


if __name__ == "__main__":
    with Explorer("every-kind.db") as explorer:
        for add in (our_searches, domains, stopped_runs, traces, experiment):
            add(explorer)
        explorer.get(1).index()
        replays = {run.uuid: replayed(run) for run in explorer.runs() if run.has_trace}
    with closing(sqlite3.connect("every-kind.db")) as connection:
        connection.execute("VACUUM")
    Path("every-kind.db.gz").write_bytes(gzip.compress(Path("every-kind.db").read_bytes()))
    Path("every-kind.replays.json.gz").write_bytes(gzip.compress(json.dumps(replays).encode()))
