"""A* on a 15-puzzle, to {EDGES:,} edges. Each is timed once, with the garbage collector on, after the same on a small
run. `replay` goes to the last step. The peak is that of a process that does the whole row, libraries included.
"""

import re
from functools import partial
from pathlib import Path

from benchmarks.cases import KORF_1
from benchmarks.timing import heading, in_new_process, row, scratch, timed, took
from explorer import Explorer

EDGES = 1_000_000
QUESTIONS = {
    "replay": lambda ex, run, folder: run.at(run.expanded, 12),
    "why": lambda ex, run, folder: run.why("S5000"),
    "check": lambda ex, run, folder: run.check(),
    "diff": lambda ex, run, folder: ex.diff(run, run),
    "audit": lambda ex, run, folder: run.audit(),
    "structure": lambda ex, run, folder: run.structure(),
    "verify": lambda ex, run, folder: run.verify(),
    "export": lambda ex, run, folder: ex.export(run, folder / "run.jsonl"),
}


def peak_bytes():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def analysed(encoding):
    with scratch() as folder, Explorer(folder / "runs.db") as ex:
        for edges in (EDGES // 10, EDGES):  # the first only warms up
            seconds = [timed(partial(ex.run, "tiles", record=encoding, max_generated=edges, **KORF_1))]
            seconds += [timed(partial(ask, ex, ex.get("last"), folder)) for ask in QUESTIONS.values()]
    return row(f"`{encoding}`", *map(took, seconds), f"{peak_bytes() / 1e6:.0f} MB")


def bytes_a_state():
    """The slope of peak memory between two searches, one six times the other."""
    with scratch() as folder, Explorer(folder / "runs.db") as ex:
        (few, small), (many, large) = (
            (ex.run("tiles", record="summary", max_generated=edges, **KORF_1).nodes, peak_bytes())
            for edges in (5 * EDGES, 30 * EDGES)
        )
    slope, states = (large - small) / (many - few), f"{few / 1e6:.0f} and {many / 1e6:.0f} million states"
    return f"In summary mode, peak memory grows by {slope:.0f} bytes a state, between {states}."


def compile_searches():
    """Here, since the compiler's memory must not count towards a peak."""
    with scratch() as folder, Explorer(folder / "runs.db") as ex:
        for encoding in ("full", "packed", "summary"):
            ex.run("tiles", record=encoding, max_generated=EDGES // 10, **KORF_1)


def measure():
    compile_searches()
    yield heading("", "recording", *(f"`{name}`" for name in QUESTIONS), "peak memory")
    for encoding in ("full", "packed"):
        yield in_new_process(analysed, encoding)
    yield ""
    yield in_new_process(bytes_a_state)
