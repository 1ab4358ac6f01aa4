"""`full` is set against a Python search that stores the same three tables with `executemany`, and against SQLite's own
limit: a raw insert of our rows, already in memory, {ROWS_PER_STATEMENT} to a statement. Our search runs beside the
writer, and a short run has few batches to overlap. Best of {ROUNDS}. `packed` is set against a Python search that
records nothing, with the garbage collector on; best of {PACKED_ROUNDS}. A map's query is its last scenario.
"""

import sqlite3
from contextlib import closing
from functools import partial
from heapq import heappop, heappush
from itertools import chain

from benchmarks import baselines
from benchmarks.cases import cases, generated_roads
from benchmarks.timing import DATA, best, heading, row, scratch, took, versus
from explorer import Explorer, load

ROUNDS = 3
PACKED_ROUNDS = 5
ROWS_PER_STATEMENT = 500


class Stores:
    """Files with their tables made and no trace in them: ours, and one for the hand-written search."""

    def __init__(self, folder, problem):
        self.folder, self.problem, self.ours, self.theirs = folder, problem, folder / "ours.db", folder / "theirs.db"
        self.reset()

    def reset(self):
        for old in self.folder.iterdir():
            old.unlink()
        with Explorer(self.ours) as explorer:
            explorer.run(self.problem, record="summary", max_generated=0)
        with closing(sqlite3.connect(self.theirs)) as connection:
            connection.executescript(baselines.SCHEMA)

    def record(self, algorithm):
        with Explorer(self.ours) as explorer:
            return explorer.run(self.problem, algorithm)


def raw_insert(stores, run):
    """A function that inserts a run's rows, already in memory as parameters, with 500-row statements."""
    statements, total = [], 0
    with Explorer(stores.ours) as explorer:
        for table in baselines.TABLES:
            with explorer.select(f"SELECT * FROM {table} WHERE run_id = {run.id}") as (columns, found):
                rows = list(found)
            kept = [i for i in range(len(columns)) if any(r[i] is not None for r in rows)]
            total += len(rows)
            for start in range(0, len(rows), ROWS_PER_STATEMENT):
                some = [[r[i] for i in kept] for r in rows[start : start + ROWS_PER_STATEMENT]]
                values = ",".join([f"({','.join('?' * len(kept))})"] * len(some))
                names = ",".join(columns[i] for i in kept)
                statements.append((f"INSERT INTO {table} ({names}) VALUES {values}", tuple(chain(*some))))

    def insert():
        with closing(sqlite3.connect(stores.ours)) as connection, connection:
            connection.execute("PRAGMA synchronous = NORMAL")
            for statement in statements:
                connection.execute(*statement)

    return insert, total


def in_rows(stores, case):
    run = stores.record(case.algorithm)
    insert, rows = raw_insert(stores, run)

    def by_hand():
        log = [], [], []
        assert abs(case.logged(log) - run.cost) < 1e-6
        baselines.store_rows(stores.theirs, log)

    contenders = {"ours": lambda: stores.record(case.algorithm), "hand": by_hand, "raw": insert}
    ours, *others = best(contenders, ROUNDS, before=stores.reset).values()
    return f"{rows:,}", took(ours), *(versus(theirs, ours) for theirs in others)


def packed(case):
    with scratch() as folder, Explorer(folder / "runs.db") as explorer:
        record = partial(explorer.run, case.problem, case.algorithm, record="packed")
        run = record()
        assert abs(run.cost - case.plain()) < 1e-6
        ours, python = best({"ours": record, "python": case.plain}, PACKED_ROUNDS, collecting=True).values()
        return took(ours), versus(python, ours), f"{run.trace_bytes / run.generated:.1f}"


def record_own_search(path, adjacency):
    best_g, heap = {1: 0.0}, [(0.0, 1)]
    with Explorer(path) as explorer, explorer.record("roads", "ucs") as rec:
        while heap:
            g, state = heappop(heap)
            if g == best_g[state]:
                rec.expand(state, g)
                for action, child, cost in adjacency[state]:
                    rec.generate(child, cost=cost, action=action)
                    if g + cost < best_g.get(child, 1e300):
                        best_g[child] = g + cost
                        heappush(heap, (g + cost, child))


def own_code(stores):
    adjacency = baselines.road_adjacency(DATA / "roads" / "DE.gr")

    def by_hand():
        log = [], [], []
        baselines.logged_astar(adjacency, 1, 0, None, log)
        baselines.store_rows(stores.theirs, log)
        return sum(map(len, log))

    rows = by_hand()
    contenders = {"ours": lambda: record_own_search(stores.ours, adjacency), "hand": by_hand}
    ours, theirs = best(contenders, ROUNDS, before=stores.reset).values()
    return f"{rows:,}", took(ours), versus(theirs, ours)


def measure():
    of_rows = "rows", "ours, `full`", "Python, storing", "raw insert"
    yield heading("search", *of_rows, "ours, `packed`", "Python, not recording", "packed bytes an edge")
    with scratch() as folder:
        for case in cases():
            yield row(case.name, *in_rows(Stores(folder, case.problem), case), *packed(case))
        roads = generated_roads(folder)
        yield row(roads.name, "–", "–", "–", "–", *packed(roads))
        own = own_code(Stores(folder, load("romania")))
        yield row("your own UCS with `ex.record`, all of Delaware", *own, "–", "–", "–", "–")
