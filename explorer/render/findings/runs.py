"""Lays out one run, and a list of them."""

from collections.abc import Iterable, Sequence
from typing import Any

from explorer.analysis.claims import shown_apart
from explorer.analysis.phrasing import chained, counted, duration, number
from explorer.errors import shorten
from explorer.kinds import game_kind_of
from explorer.problems.domains import domain_of
from explorer.render.document import Document, Table, cut_rows
from explorer.render.findings.reported import caveats_of_programs, count_text, facts_of_program
from explorer.store.records import RunRecord, as_tied
from explorer.store.solutions import Solution
from explorer.trace import BUDGETS, DIGEST_ENDING

_ENDINGS = {
    "unsolvable": "no solution exists",
    "cutoff": "no solution within the depth bound, which hid part of the space",
    "stuck": "the algorithm gave up; a solution may still exist",
    "complete": "every reachable state was expanded",
}
_UNSHOWN = (
    "record",
    *BUDGETS,
    "source",
    "settings",
    "class",
    "arguments",
    "item",
    "rounding",
    "unpriced",
    "answer_node",
    "own_path",
    "account",
    "cell_metres",
    "on_earth",
)
_HOW_READ = ("weight", "undirected", "directions", "assumed_one_way")
_DIRECTIONS = {
    "one-way": "every edge is one-way",
    "two-way": "every edge goes both ways (undirected)",
    "mixed": "some edges are one-way, and others go both ways",
}


def _settings(values: dict[str, Any]) -> str:
    def text(value: object) -> str:
        if isinstance(value, list):
            return chained(value, 6, " or " if "," in str(value[0]) else ", ")
        if isinstance(value, bool):
            return "yes" if value else "no"
        return str(value)

    shown = {
        name: value
        for name, value in values.items()
        if name not in _UNSHOWN + _HOW_READ and not name.endswith(DIGEST_ENDING) and value not in (None, [], "")
    }
    return "; ".join(f"{name.replace('_', '-')} {shorten(text(value))}" for name, value in shown.items())


def metres_of(run: RunRecord) -> float | None:
    """The length of its path, if it is on roads or its map gives the size of a cell."""
    recipe = as_tied(run).recipe
    unit = 1 if recipe.get("on_earth") else recipe.get("cell_metres")
    return None if unit is None or run.cost is None else run.cost * unit


def _game_answer(run: RunRecord) -> str:
    kind = game_kind_of(run.discipline)
    move = None if run.best_move is None else shorten(run.best_move, 40)
    return kind.answer_in_words(number(run.value, kind.value_digits), move, bool(run.exact))


def outcome(run: RunRecord) -> str:
    if run.cost is not None:
        length = "" if (metres := metres_of(run)) is None else f", which is {number(metres)} m"
        parts = counted(run.length or 0, run.search_kind.part_of_a_path)
        return f"{run.status}: cost {number(run.cost, 10)}{'' if run.length is None else f' in {parts}'}{length}"
    if run.is_game and run.status == "solved":
        return f"solved: {_game_answer(run)}"
    detail = run.message or _ENDINGS.get(run.status)
    return f"{run.status}: {' '.join(detail.split())}" if detail else run.status


def caveats_of(runs: Iterable[RunRecord]) -> Document:
    """What a reader must know before holding their figures against each other."""
    runs = list(runs)
    of_kinds = dict.fromkeys(sentence for run in runs for sentence in run.search_kind.beside_others)
    return [*of_kinds, *caveats_of_programs(runs)]


def how_read(recipe: dict[str, Any]) -> str:
    """A run from an earlier release knows less of it."""
    weight = recipe.get("weight")
    costs = "every edge costs 1" if weight == "1" else weight and f'costs from "{shorten(weight)}"'
    directions = recipe.get("directions", "two-way" if recipe.get("undirected") else "")
    return "; ".join(filter(None, [costs, _DIRECTIONS.get(directions), *recipe.get("account", {}).get("read_as", ())]))


def _left_out(account: dict[str, list[str]]) -> str:
    return "; ".join([*account.get("left_out", ()), *account.get("beside", ())])


def _costs(run: RunRecord) -> str:
    """Those that could be measured."""
    cpu = "" if run.cpu_seconds is None else f"; CPU {duration(run.cpu_seconds)}"
    if run.peak_bytes is None:
        return cpu
    return f"{cpu}; peak memory {f'{run.peak_bytes / 2**20:,.0f}' if run.peak_bytes >= 2**20 else 'under 1'} MB"


def describe_run(run: RunRecord, path: list[str], actions: list[str]) -> Document:
    more_work = run.search_kind.more_work(run.reopened, run.leaves or 0, run.cutoffs or 0)
    maybe_two_way = run.status == "unsolvable" and run.recipe.get("assumed_one_way")
    changes = map(domain_of(as_tied(run).kind).change, path, path[1:])
    numbered = enumerate(zip(actions, changes, strict=False), 1)
    steps = [[str(step), action, change] for step, (action, change) in numbered if change is not None]
    if steps:
        path, actions = [], []
    states = [shorten(state, 60) or "(empty)" for state in path]
    facts = [
        ("label", run.label),
        ("problem", _settings(as_tied(run).recipe)),
        ("read as", how_read(as_tied(run).recipe)),
        ("left out", _left_out(as_tied(run).recipe.get("account", {}))),
        ("search", _settings({"heuristic": run.heuristic} | run.options)),
        ("result", outcome(run)),
        ("so far", _game_answer(run) if run.best_move is not None and run.status != "solved" else ""),
        ("hint", "if each edge is listed once and goes both ways, give --undirected" if maybe_two_way else ""),
        ("optimal", run.guarantee and f"{'yes' if run.optimal else 'not guaranteed'}: {run.guarantee}"),
        (run.search_kind.line_name, chained(states)),
        (
            "moves" if run.is_game else "actions",
            "" if actions == path[1:] else chained([shorten(a, 40) for a in actions], 60, " "),
        ),
        ("note", run.message if run.cost is not None or run.status == "solved" else None),
        ("work", f"{run.expanded:,} expanded, {run.generated:,} generated, {more_work}"),
        ("time", f"{duration(run.seconds)}, {'with recording' if run.has_trace else 'summary only'}{_costs(run)}"),
    ]
    if run.is_reported:
        facts = list((dict(facts) | facts_of_program(run, _costs(run))).items())
    document: Document = [f"Run {run.id}: {run.algorithm} on {run.problem}"]
    document.append(Table([], [[name, text] for name, text in facts if text]))
    if steps:
        document.append(Table(["step", "action", "what it changed"], cut_rows(steps, 200)))
    return document


def describe_solutions(solutions: Sequence[Solution]) -> Document:
    rows = [[str(one.seq), f"{one.step:,}", number(one.cost, 10), number(one.bound, 4)] for one in solutions]
    return [Table(["solution", "expanded", "cost", "cost / optimal, at most"], cut_rows(rows, 20))] if rows else []


def cost_texts(runs: Iterable[RunRecord]) -> dict[int, str]:
    """By id, each run's cost or its game's value. Those that differ do not look equal."""
    costs = {run.id: run.value if run.is_game else run.cost for run in runs}
    show = shown_apart(cost for cost in costs.values() if cost is not None)
    return {run_id: "–" if cost is None else show(cost) for run_id, cost in costs.items()}


def list_runs(runs: Sequence[RunRecord], experiment: str | None = None) -> Document:
    if not runs and experiment is not None:
        return [f'No run belongs to an experiment named "{shorten(experiment)}".']
    if not runs:
        return ["No runs yet. Try: search-explorer run romania"]
    headings = ["run", "problem", "algorithm", "heuristic", "status", "cost", "expanded", "generated", "time", "record"]
    costs = cost_texts(runs)
    rows = [
        [
            *(str(run.id), shorten(run.problem, 44), run.algorithm),
            *("–" if run.is_reported else shorten(run.heuristic, 24), run.status),
            *(costs[run.id], count_text(run, "expanded")),
            *(count_text(run, "generated"), duration(run.seconds)),
            "reported, not verified" if run.is_reported else run.record,
        ]
        for run in runs
    ]
    if any(run.label for run in runs):
        headings.insert(2, "label")
        for run, row in zip(runs, rows, strict=True):
            row.insert(2, shorten(run.label or "–", 44))
    return [Table(headings, rows)]
