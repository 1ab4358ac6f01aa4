"""States evaluated a second by A* in summary mode: geometric means over one task each of blocks, gripper, logistics,
depot, elevators, transport and sokoban. Fast Downward gets the same SAS file. Only search counts, for up to
{MOST_SECONDS} s; best of {ROUNDS}. pyperplan takes no action costs, so its column is over the first four tasks, timed
once.
"""

import os
import re
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

from benchmarks.timing import DATA, heading, row, scratch, times, turns
from explorer import Explorer, load

TASKS = {
    "blocks": "probBLOCKS-8-0",
    "gripper": "prob05",
    "logistics00": "probLOGISTICS-6-0",
    "depot": "p02",
    "elevators-opt08-strips": "p01",
    "transport-opt08-strips": "p03",
    "sokoban-opt08-strips": "p05",
}
THEIR_NAMES = {"zero": "blind()", "hmax": "hmax()", "lmcut": "lmcut()"}
MOST_SECONDS = 1
ROUNDS = 2


def pddl_of(domain):
    return DATA / "planning" / domain / f"{TASKS[domain]}.pddl"


def grounded(domain, folder):
    task, sas = pddl_of(domain), folder / f"{domain}.sas"
    command = [sys.executable, "-m", "fast_downward.translate", task.with_name("domain.pddl"), task, "--sas-file", sas]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "0"}, check=True, capture_output=True)
    return sas


def ours(ex, task, heuristic):
    run = ex.run(task, "astar", heuristic, record="summary", max_seconds=MOST_SECONDS)
    return run.nodes / run.seconds


def fast_downward(sas, heuristic):
    program = Path(find_spec("up_fast_downward").origin).parent / "downward/builds/release/bin/downward"
    search = f"astar({THEIR_NAMES[heuristic]}, max_time={MOST_SECONDS})"
    with sas.open() as task:
        done = subprocess.run([program, "--search", search], stdin=task, capture_output=True, text=True, cwd=sas.parent)
    evaluated, seconds = re.search(r"(?s)Evaluated (\d+) state.*\] Search time: ([\d.]+)s", done.stdout).groups()
    return int(evaluated) / float(seconds)


def pyperplan(path, name):
    """It takes no action costs. It evaluates a state each time that it is generated, and each time counts here."""
    from pyperplan import planner, search

    if "total-cost" in path.read_text():
        return None
    task = planner._ground(planner._parse(path.with_name("domain.pddl"), path))
    heuristic, calls, began = planner.HEURISTICS[name.replace("zero", "blind")](task), 0, perf_counter()

    def counted(node):
        nonlocal calls
        calls += 1
        if perf_counter() - began > MOST_SECONDS / 2:
            raise TimeoutError
        return heuristic(node)

    with suppress(TimeoutError):
        search.astar_search(task, counted)
    return calls / (perf_counter() - began)


def compared(ex, files, heuristic):
    mine, theirs, python = {}, {}, {}
    for domain, sas in files.items():
        task = load(sas)
        rates = [(ours(ex, task, heuristic), fast_downward(sas, heuristic)) for _ in turns(ROUNDS)]
        mine[domain], theirs[domain] = map(max, zip(*rates, strict=True))
        if rate := pyperplan(pddl_of(domain), heuristic):
            python[domain] = rate

    def beside_ours(peer):
        ratio = geometric_mean(mine[domain] / rate for domain, rate in peer.items())
        return f"{geometric_mean(peer.values()):,.0f} ({times(ratio)})"

    worst, *_, best = sorted((mine[domain] / theirs[domain], domain.partition("-")[0]) for domain in files)
    extremes = (f"{name} ({times(ratio)})" for ratio, name in (worst, best))
    rate = f"{geometric_mean(mine.values()):,.0f}"
    return row(f"`{heuristic}`", rate, beside_ours(theirs), *extremes, beside_ours(python))


def measure():
    yield heading("heuristic", "ours", "Fast Downward", "our worst against it", "our best", "pyperplan")
    with scratch() as folder, Explorer(folder / "runs.db") as ex:
        files = {domain: grounded(domain, folder) for domain in TASKS}
        for heuristic in THEIR_NAMES:
            yield compared(ex, files, heuristic)
