"""The steps that audits, weak spots and structure share: getting the graph to examine, and the values of h on it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from explorer.analysis.graph.digraph import Costs
from explorer.analysis.graph.state_graph import StateGraph
from explorer.formats.loader import load_heuristic
from explorer.formats.settings import FOR_TABLES
from explorer.problems.domains import has_fixed_rules
from explorer.problems.instance import HeuristicChoice
from explorer.recording.record import record_run
from explorer.rerunning.auditing import evaluate, require_agreement, whole_space_plan
from explorer.store.file.database import Store
from explorer.store.records import RunRecord, find_record
from explorer.store.traces.opening import open_trace


class Subject(NamedTuple):
    graph: StateGraph
    h: Costs | None
    """With `name`, None for the heuristic that the graph was recorded with."""
    name: str | None
    choice: HeuristicChoice | None


@dataclass(frozen=True)
class Examination:
    store: Store
    run: RunRecord
    recorded: Callable[[], StateGraph]
    """The run's own graph, which a summary lacks."""
    problem: object
    own_heuristic: object
    """With `problem`, the Python code that the store does not hold, if it is at hand."""
    complete: bool
    """Examine all that the start can reach."""

    @property
    def _needs_new_run(self) -> bool:
        return self.complete and not (self.run.status == "complete" and self.run.has_trace)

    def _whole_space(
        self, heuristic: HeuristicChoice | None, budgets: dict[str, Any]
    ) -> tuple[StateGraph, HeuristicChoice | None]:
        """Record it as a new run. Returns its graph, and the heuristic that is still to be applied to that."""
        store, run = self.store, self.run
        plan, other = whole_space_plan(store, run, self.problem, heuristic, budgets)
        whole = StateGraph(open_trace(store, find_record(store, record_run(store, plan))))
        if not has_fixed_rules(run.kind) and run.has_trace and run.generated and whole.run.generated:
            require_agreement(self.recorded(), whole)
        return whole, other

    def graph(self, budgets: dict[str, Any]) -> StateGraph:
        """For a question that needs no heuristic."""
        return self._whole_space("zero", budgets)[0] if self._needs_new_run else self.recorded()

    def subject(self, heuristic: object, options: Mapping[str, Any]) -> Subject:
        """`options` holds the budgets for recording the whole space, and the settings for reading a table of h."""
        reading = {name: value for name, value in options.items() if name in FOR_TABLES}
        budgets = {name: value for name, value in options.items() if name not in FOR_TABLES}
        other = load_heuristic(heuristic, reading)
        choice = other or (load_heuristic(self.own_heuristic) if self.complete else None)
        graph, other = self._whole_space(choice, budgets) if self._needs_new_run else (self.recorded(), other)
        name, h = (None, None) if other is None else evaluate(graph, self.problem, other)
        return Subject(graph, h, name, choice)
