"""Drives a search into the store."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from explorer.formats.loader import beside_table, load, load_heuristic
from explorer.formats.problems.graphs.heuristic_table import refuse_settings_for_h
from explorer.formats.settings import SETTINGS
from explorer.problems.instance import HeuristicTable, Instance
from explorer.search.driver import Driver
from explorer.search.plan import Plan, make_plan, verdict
from explorer.store.file.database import Store
from explorer.store.traces.writer import Heading, RunWriter
from explorer.trace import Status


def plan_for(problem: Any, algorithm: str | None, heuristic: Any, given: Mapping[str, Any]) -> Plan:
    """Load and check a request. `given` holds both the problem's settings and the search's options."""
    settings = {name: value for name, value in given.items() if name in SETTINGS}
    options = {name: value for name, value in given.items() if name not in SETTINGS}
    choice = load_heuristic(heuristic, settings)
    table = choice if isinstance(choice, HeuristicTable) else None
    refuse_settings_for_h(settings, table)
    if table is not None:
        settings = beside_table(problem, settings)
    if isinstance(problem, Instance):
        problem.refresh()
    return make_plan(load(problem, **settings), algorithm, choice, options)


def heading_of(plan: Plan, left_out: Sequence[str] = (), **columns: Any) -> Heading:
    """`left_out` is what was not read of the table that listed the problem."""
    instance, heuristic = plan.instance, plan.heuristic
    content, recipe = instance.content(), instance.stored_recipe()
    if beside := [*heuristic.left_out, *left_out]:  # of this run's other files, and so not the problem's to keep
        recipe["account"] = recipe.get("account", {}) | {"beside": beside}
    described = {
        "problem": instance.name,
        "kind": instance.kind,
        "problem_key": instance.key(),
        "algorithm": plan.algorithm.name,
        "heuristic": heuristic.name,
        "record": plan.options.record,
        "input": content and content.digest,
        "heuristic_input": heuristic.table and heuristic.table.digest,
        "heuristic_source": heuristic.code and heuristic.code.digest,
        "recipe": recipe,
        "options": plan.stored_options,
        "discipline": vars(plan.discipline),
    }
    if plan.options.label:  # an empty one would change the digests by which experiments know their runs
        described["label"] = plan.options.label
    return Heading(described | columns, [given for given in (content, heuristic.table) if given])


def record_run(
    store: Store,
    plan: Plan,
    mode: str | None = None,
    cancelled: Callable[[], bool] = bool,
    writer: RunWriter | None = None,
) -> int:
    """Search, and return the stored run's id.

    If the search fails or is interrupted, its trace so far is stored first. `writer` is for a run already begun.
    """
    with plan.instance.at_work(plan.heuristic), writer or RunWriter(store, heading_of(plan)) as writer:
        driver = Driver(plan, mode, cancelled)
        rest, result = driver.run(writer.write, writer.start_again)
        run_id = writer.finish(rest, result, **verdict(plan.guarantee(), result))
    if driver.error:
        driver.error.run_id = run_id
        raise driver.error
    if result.status == Status.INTERRUPTED and not cancelled():
        raise Interrupted(run_id)
    return run_id


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, after the trace so far was stored."""

    def __init__(self, run_id: int) -> None:
        super().__init__(f"interrupted; the trace so far is run {run_id}")
        self.run_id = run_id
