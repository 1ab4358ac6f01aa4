"""The 3,600-run branching-factor suite, the fixed cost of a run, and how a report's time grows."""

from heapq import heappop, heappush
from time import perf_counter

from benchmarks import baselines
from benchmarks.timing import best, heading, row, scratch, took, versus
from explorer import Explorer
from explorer.experiments.suite import read_suite

GOAL, _SAMPLE_EVERY = b"123456780", 25
TRIVIAL = 'record = "summary"\n[[instances]]\ngenerate = "tiles"\ndepths = [1, 2, 3, 4, 5]\ncount = {}\n'
TRIVIAL += '[[configurations]]\nalgorithm = "astar"\n[[configurations]]\nalgorithm = "bfs"\n'


def puzzle_astar(start, costs):
    """A* with ties to the higher h, and h kept up move by move."""
    moves, swap = (
        baselines.blank_moves(3),
        {tile: bytes.maketrans(b"0%c" % tile, b"%c0" % tile) for tile in b"12345678"},
    )
    h = sum(costs[tile][cell] for cell, tile in enumerate(start))
    best_g, heap, gap = {start: 0}, [(h, 0, start)], costs[48]
    while heap:
        f, g, state = heappop(heap)
        if state == GOAL:
            return g
        if g == best_g[state]:
            blank, g = state.index(48), g + 1
            for _, cell in moves[blank]:
                tile = state[cell]
                child = state.translate(swap[tile])
                if g < best_g.get(child, 99):
                    best_g[child] = g
                    heappush(heap, (f + 1 + costs[tile][blank] - costs[tile][cell] + gap[cell] - gap[blank], g, child))


def by_hand():
    """Seconds for the whole suite, from a sample that has as many puzzles of each depth."""
    homes = {tile: GOAL.index(tile) for tile in GOAL}
    misplaced = {tile: [int(cell != home) for cell in range(9)] for tile, home in homes.items()}
    manhattan = {
        t: [(abs(c // 3 - h // 3) + abs(c % 3 - h % 3)) * (t != 48) for c in range(9)] for t, h in homes.items()
    }
    cases = read_suite("branching-factor").entries[::_SAMPLE_EVERY]

    def solve():
        for case in cases:
            start = case.settings["start"]
            lengths = {puzzle_astar(start.encode(), costs) for costs in (misplaced, manhattan)}
            assert lengths == {baselines.puzzle_bfs(start, GOAL.decode(), early=True)} == {case.expected}

    return best({"hand": solve}, 1, warm=False)["hand"] * _SAMPLE_EVERY


def timed(path, suite, jobs=None):
    with Explorer(path) as explorer:
        began = perf_counter()
        explorer.experiment(suite, jobs)
        return perf_counter() - began


def main():
    heading("measure", "result")
    with scratch() as folder:
        timed(folder / "warm.db", "branching-factor")
        rounds = [[timed(folder / f"{turn}-{jobs}.db", "branching-factor", jobs) for jobs in (2, 1)] for turn in "abc"]
        two, one = map(min, zip(*rounds, strict=True))
        row("branching-factor, 2 jobs", took(two))
        row("the same searches in a Python loop (sampled)", versus(by_hand(), two))
        row("branching-factor, 1 job", versus(one, two))

        seconds, reports = {}, {}
        for runs in (1000, 10_000):
            (folder / "trivial.toml").write_text(TRIVIAL.format(runs // 10))
            seconds[runs] = timed(folder / f"{runs}.db", folder / "trivial.toml")
            with Explorer(folder / f"{runs}.db") as explorer:
                reports |= best({runs: lambda: explorer.report(None, folder / "r.html", "trivial")}, 2)
        row("fixed cost of a run, over 10,000 trivial ones", took(seconds[10_000] / 10_000))
        row("report on 1,000 runs; on 10,000", f"{took(reports[1000])}; {versus(reports[10_000], reports[1000])}")
