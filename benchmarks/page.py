"""The text of docs/performance.md.

A section is a module. Its docstring is its method, with its constants filled in, and `measure` yields its lines.
"""

import platform
import re
import sqlite3
import textwrap
from importlib import import_module, metadata
from pathlib import Path

import psutil

from benchmarks import timing

SECTIONS = {
    "recording": "Recording",
    "summary": "Summary mode",
    "many_queries": "Many queries on one map",
    "own_problems": "Your own problem",
    "local_search": "Local search",
    "planning": "Planning",
    "games": "Games and IDA*",
    "monte_carlo": "Monte Carlo tree search",
    "classes": "Hunting a class",
    "libraries": "Hunting public libraries",
    "loading": "Loading",
    "large_runs": "Large runs",
    "interfaces": "Python, the command line and HTTP",
    "features": "Maps, other searches and exercises, through each",
    "service": "The player",
}
FAILED = "This section failed when it was last run, so it has no figures."
_MEASURED_ON = "Measured on "
_LIBRARIES = "numba scipy networkx rustworkx w9-pathfinding open-spiel up-fast-downward pyperplan"
_INTRODUCTION = """# Performance

`make bench` writes this page, and `make bench SECTIONS="recording summary"` refreshes only those sections. It reads
public files from `../shared/data`, or the folder that `EXPLORER_DATA` names. `python -m benchmarks.published` checks
our answers against those published for Moving AI maps, DIMACS roads, Korf's 100 puzzles and Pons's Connect Four.

**A ratio in brackets is their time over ours, so below 1× we lose.** Both sides are timed in one run, after compiling.
Unless a section says otherwise, the garbage collector is off, which helps Python most. The hand-written searches are in
`benchmarks/`. On a shared machine a time can move by a quarter between runs."""


def _wrapped(text):
    return textwrap.fill(" ".join(text.split()), 120, break_long_words=False, break_on_hyphens=False)


def _processor():
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.*)", listing.read_text())
    return named[1] if named else platform.machine()


def conditions(once):
    """The paragraph that says what the figures were measured on."""
    installed = {package.name.lower().replace("_", "-"): package.version for package in metadata.distributions()}
    libraries = ", ".join(f"{name} {installed[name]}" for name in _LIBRARIES.split() if name in installed)
    text = (
        f"{_MEASURED_ON}{psutil.cpu_count()} cores ({_processor()}) with {psutil.virtual_memory().total / 2**30:.0f} "
        f"GiB: {platform.system()}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {libraries}."
    )
    if once:
        text += " **This was a trial, with one round of each timing: do not quote its figures.**"
    return _wrapped(text)


def heading_of(name):
    return f"## {SECTIONS[name]} (`{name}`)"


def measured(name, once):
    """A section's method and figures. It prints each line as it comes."""
    timing.ONCE = once
    module, lines = import_module(f"benchmarks.{name}"), []
    for line in module.measure():
        print(line, flush=True)
        lines.append(line)
    return "\n".join([_wrapped(module.__doc__.format_map(vars(module))), "", *lines])


def _conditions_in(text):
    return next((part.strip() for part in text.split("\n\n") if part.startswith(_MEASURED_ON)), None)


def with_section(page, name, text, measured_on):
    """The page with one section new. Any other that was measured under other conditions goes on saying which."""
    top, *rest = re.split(r"(?m)^## .*\(`(\w+)`\)$", page)
    sections = {}
    for kept, body in zip(rest[::2], rest[1::2], strict=True):
        its_conditions = _conditions_in(body) or _conditions_in(top) or measured_on
        sections[kept] = body.replace(its_conditions, "").strip()
        if its_conditions != measured_on:
            sections[kept] += f"\n\n{its_conditions}"
    sections[name] = text
    parts = [f"{heading_of(each)}\n\n{sections[each]}" for each in SECTIONS if each in sections]
    return "\n\n".join([_INTRODUCTION, measured_on, *parts]) + "\n"
