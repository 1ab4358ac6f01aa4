"""One command on {SUBMISSIONS} submissions of a grid A*, with the default options, on all cores. A right one costs the
most, since it is given every case. The mixed class has 70 in 100 right, 25 with a bug, and one each that hangs, waits
for ever, exits, reads its input and does not compile.
"""

from collections import Counter
from itertools import cycle, islice
from random import Random
from time import perf_counter

from benchmarks import timing
from benchmarks.timing import heading, row, scratch, took
from explorer.testing import hunt

SUBMISSIONS = 100
RIGHT = """
import heapq
from math import hypot, inf


def neighbours(cells, x, y):
    for u in range(max(x - 1, 0), min(x + 2, len(cells[0]))):
        for v in range(max(y - 1, 0), min(y + 2, len(cells))):
            if (u, v) != (x, y) and cells[v][u] and cells[y][u] and cells[v][x]:
                yield (u, v), hypot(u - x, v - y)


def astar(cells, start, goal):
    heap, best = [(0, 0, [start])], {start: 0}
    while heap:
        _, g, path = heapq.heappop(heap)
        if path[-1] == goal:
            return path
        for child, step in neighbours(cells, *path[-1]):
            if g + step < best.get(child, inf):
                best[child] = g + step
                h = hypot(child[0] - goal[0], child[1] - goal[1])
                heapq.heappush(heap, (g + step + h, g + step, [*path, child]))
    return None
"""
BUGS = [
    (" and cells[y][u] and cells[v][x]", ""),
    ("hypot(u - x, v - y)", "1"),
    ("g + step < best.get(child, inf)", "child not in best"),
    ("g + step + h,", "h,"),
    ("max(x - 1, 0)", "max(x - 1, 1)"),
]
MISDEEDS = [
    ("return None", deed)
    for deed in ("while True: pass", "import queue; queue.Queue().get()", "exit()", "input()", "return (")
]


def measure():
    yield heading("class", "time", "outcome")
    mixed = [RIGHT] * 70 + [RIGHT.replace(*slip) for slip in BUGS * 5 + MISDEEDS]
    Random(0).shuffle(mixed)
    for name, sources in {"all right": [RIGHT], "mixed": mixed}.items():
        sources = list(islice(cycle(sources), 10 if timing.ONCE else SUBMISSIONS))
        with scratch() as folder:
            for index, source in enumerate(sources):
                (home := folder / f"{index:03}").mkdir()
                (home / "search.py").write_text(source)
            began = perf_counter()
            scores = hunt(f"{folder}/*/search.py:astar", scores=folder / "scores.csv")
            seconds = perf_counter() - began
        assert [one.score for one in scores] == [source == RIGHT for source in sources], scores
        tally = Counter(one.status for one in scores).most_common()
        yield row(name, took(seconds), ", ".join(f"{count} {status}" for status, count in tally))
