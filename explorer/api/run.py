"""One stored run, and the questions that can be asked of it."""

import os
from collections.abc import Sequence
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

from explorer.analysis.finding import Finding
from explorer.api.frames import frame_of
from explorer.errors import ExplorerError, InputError
from explorer.kinds import game_kind_of
from explorer.render.printing import Layout, shown
from explorer.store.file.database import Store
from explorer.store.records import RunRecord, find_record, read_answer, read_path, record_fields
from explorer.store.solutions import Solution, read_solutions
from explorer.store.upkeep import index_run

if TYPE_CHECKING:
    import networkx as nx
    import pandas

    from explorer.analysis.checks.check import Check
    from explorer.analysis.explain.why import Why
    from explorer.analysis.graph.state_graph import StateGraph
    from explorer.analysis.graph.structure import Structure
    from explorer.analysis.heuristics.audit import Audit
    from explorer.analysis.heuristics.quality import TrueCosts
    from explorer.analysis.heuristics.weak_spots import WeakSpots
    from explorer.analysis.replay.frames import Frame, Replay, Step
    from explorer.analysis.replay.games import StrategyNode
    from explorer.analysis.replay.timeline import Timeline
    from explorer.analysis.study.branching import Branching
    from explorer.api.examining import Examination
    from explorer.render.document import Document
    from explorer.render.pictures.drawing import Picture
    from explorer.rerunning.verify import Verification
    from explorer.store.traces.reader import TraceReader
    from explorer.viewer.one_file import Player

_PLAYED_UNASKED = 2000  # generated nodes


def _check_chart_name(path: str | os.PathLike[str] | None) -> None:
    """Before the long work."""
    from explorer.formats.text.output import suffix_of

    if path is not None:
        suffix_of(path, (".svg", ".png", ".pdf"))


class Run(Finding, RunRecord):
    """A run as it stood when it was looked up. Its fields are the columns of `runs`."""

    # These are not fields of the dataclass, since pandas copies those to make a row.
    _store: Store
    _code: dict[str, Any]
    """The Python problem and heuristic, while the process that ran them still has them."""

    @classmethod
    def of(cls, store: Store, record: RunRecord, code: dict[str, Any] | None = None) -> "Run":
        return cls.holding(vars(record) | {"_store": store, "_code": code or {}})

    @property
    def _layout(self) -> Layout:  # made on demand: a run that referred to itself would hold on to its large arrays
        return Layout(self.describe)

    def __hash__(self) -> int:
        return hash(self.uuid)

    @cached_property
    def _solution(self) -> tuple[list[str], list[str]]:
        return read_path(self._store, self.id)

    @cached_property
    def answer(self) -> dict[str, Any]:
        """What the search gives besides a path. Most give nothing."""
        return read_answer(self._store, self.id)

    @property
    def path(self) -> list[str]:
        """The text of each state from the start to the goal; for a game, along the principal variation."""
        return self._solution[0]

    @property
    def actions(self) -> list[str]:
        return self._solution[1]

    @cached_property
    def solutions(self) -> list[Solution]:
        """Of an anytime search: each cheaper path or tighter bound, with the expansions made by then."""
        return read_solutions(self._store, [self.id]).get(self.id, [])

    @property
    def solution(self) -> dict[str, list[str]] | None:
        """Of an AND/OR graph: each node of the solution that is no goal, with the children chosen for it."""
        return self.answer.get("solution")

    @property
    def ebf(self) -> float | None:
        from explorer.analysis.study.branching import ebf_of

        return ebf_of(self)

    @cached_property
    def reader(self) -> "TraceReader":
        from explorer.store.traces.opening import open_trace

        return open_trace(self._store, RunRecord(**record_fields(self)))

    @cached_property
    def state_graph(self) -> "StateGraph":
        from explorer.analysis.graph.state_graph import StateGraph

        return StateGraph(self.reader)

    @cached_property
    def timeline(self) -> "Timeline":
        from explorer.analysis.replay.timeline import Timeline

        return Timeline(self.reader)

    @cached_property
    def _history(self) -> object:
        return self.search_kind.readers.history_of(self.reader)

    @property
    def metres(self) -> float | None:
        """The length of its path, if its map gives the size of a cell, as a ROS map does."""
        from explorer.render.findings.runs import metres_of

        return metres_of(self)

    def details(self) -> dict[str, Any]:
        """What `show --json` prints."""
        details = record_fields(self) | {"path": self.path, "actions": self.actions}
        if self.metres is not None:
            details["metres"] = self.metres
        if self.answer:
            details["answer"] = self.answer
        if self.solution is not None:
            details["solution"] = self.solution
        if self.solutions:
            details["solutions"] = self.solutions
        if self.is_game:
            details |= {"principal_variation": self.actions, "strategy": self.strategy}
        return details

    @cached_property
    def strategy(self) -> "list[StrategyNode] | None":
        """The solution tree of a recorded AND/OR search that found a win, parents before their children."""
        if (
            not (self.is_game and game_kind_of(self.discipline).finds_a_strategy)
            or self.status != "solved"
            or not self.has_trace
        ):
            return None
        from explorer.analysis.replay.games import winning_strategy

        return winning_strategy(self.reader)

    def describe(self, with_commands: bool = True) -> "Document":
        from explorer.render.findings.commands import describe_large_run
        from explorer.render.findings.reported import describe_output
        from explorer.render.findings.runs import describe_run, describe_solutions

        document = describe_run(self, self.path, self.actions) + describe_solutions(self.solutions)
        if self.is_reported:
            document += describe_output(self, self.answer)
        if self.strategy:
            from explorer.render.findings.games import describe_strategy

            document += describe_strategy(self.strategy)
        document += self.search_kind.readers.answer_of(self)
        return document + (describe_large_run(self, self._store.name) if with_commands else [])

    def player(self) -> "Player":
        """The replay as one page that needs no service. A notebook shows it, and its `html` is what `export` writes."""
        from explorer.viewer.one_file import player_of

        return player_of(self.reader)

    def _repr_html_(self) -> str:
        """A notebook shows the summary, and below it the player if that takes only a moment to make."""
        summary = self._layout.html()
        if not (self.has_trace and self.nodes and self.generated <= _PLAYED_UNASKED):
            return summary
        try:
            return summary + self.player()._repr_html_()
        except ExplorerError as error:  # such as a run that was deleted, whose summary is still at hand
            return f"{summary}<p>No replay: {escape(str(error))}</p>"

    def graph(self) -> "nx.DiGraph":
        """The recorded states, by their text, as a read-only networkx graph; `.copy()` gives an ordinary one.

        Nodes have `h`, `is_goal` and `expanded`. Edges have their least cost, as both `cost` and `weight`.
        """
        return self.state_graph.networkx()

    def replay(self, first: int = 1, steps: int | None = 200, limit: int | None = 1000) -> "Replay":
        """Some steps from `first`, with Open and Closed cut to `limit` nodes. None cuts nothing."""
        readers = self.search_kind.readers
        found = readers.call("replay", self.reader, first, steps, limit)
        return shown(found, lambda: readers.call("layout", self, found))

    def at(self, step: int, limit: int | None = None) -> "Frame | Step":
        """Open and Closed after this many expansions; with no Open, the step; for a game, that event."""
        return shown(self.replay(step, 1, limit).steps[0], lambda: self.replay(step, 1, limit or 12).describe())

    def draw(
        self,
        path: str | os.PathLike[str] | None = None,
        max_nodes: int = 60,
        iteration: int | None = None,
        duplicates: bool = True,
        tree: bool = False,
        *,
        question: bool = False,
        step: int | None = None,
    ) -> "Picture":
        """Draw the search tree, or a grid's map. `path` saves it as .svg, .png, .pdf or .dot.

        `question` draws the problem with no search on it, and `step` the search so far, with nodes in the same places.
        Returns a note on what was drawn, which a notebook shows with the picture.
        """
        from explorer.render.pictures.drawing import Subject, picture

        subject = Subject(max_nodes, iteration, duplicates, tree, question, step)
        return picture(self._store, RunRecord(**record_fields(self)), path, subject)

    def write_plan(self, path: str | os.PathLike[str]) -> None:
        """Save the actions and their cost as planners do, for a validator such as VAL."""
        from explorer.formats.problems.planning.plans import write_plan

        write_plan(self._store, self, self.actions, path)

    def _examination(self, complete: bool, problem: Any) -> "Examination":
        from explorer.api.examining import Examination

        code = problem or self._code.get("problem"), self._code.get("heuristic")
        return Examination(self._store, self, lambda: self.state_graph, *code, complete)

    def audit(
        self,
        heuristic: Any = None,
        complete: bool = False,
        problem: Any = None,
        states: Sequence[Any] = (),
        plot: str | os.PathLike[str] | None = None,
        limit: int = 10,
        full_paths: bool = False,
        **budgets: Any,
    ) -> "Audit":
        """Is the run's heuristic, or another, admissible and consistent, as far as the recorded graph shows?

        `complete` first records the whole reachable space as a new run, within budgets such as `max_seconds`.
        That, and another heuristic, need a Python `problem` to be given again. `states` asks for their g*, h* and f*.
        A table of h values is read with `encoding`, `decimal` and `column`.
        """
        from explorer.analysis.heuristics.audit import audit
        from explorer.render.findings.audits import describe_audit, remedy_for

        _check_chart_name(plot)
        graph, h, name, choice = self._examination(complete, problem).subject(heuristic, budgets)
        found, remedy = audit(graph, h, name, limit, states, choice), remedy_for(graph.run)
        if plot is not None:
            from explorer.render.pictures.charts import audit_chart, save_chart

            save_chart(audit_chart(found), plot)
        return shown(found, lambda: describe_audit(found, full_paths, remedy))

    def weak_spots(
        self,
        heuristic: Any = None,
        complete: bool = False,
        problem: Any = None,
        plot: str | os.PathLike[str] | None = None,
        limit: int = 10,
        full_paths: bool = False,
        search: "Run | None" = None,
        **budgets: Any,
    ) -> "WeakSpots":
        """The regions where h misleads the search most, and what a perfect h would save. The options are `audit`'s.

        `search` is another run on the same problem, whose expansions are counted in place of this one's.
        """
        from explorer.analysis.heuristics.weak_spots import weak_spots
        from explorer.render.findings.audits import remedy_for
        from explorer.render.findings.structures import describe_weak_spots

        _check_chart_name(plot)
        if (search := self if search is None else search).problem_key != self.problem_key:
            raise InputError(f"run {search.id} searched another problem than run {self.id}")
        graph, h, name, _ = self._examination(complete, problem).subject(heuristic, budgets)
        found = weak_spots(graph, h, name, limit, search.state_graph if search.has_trace else None)
        if plot is not None:
            from explorer.render.pictures.charts import save_chart
            from explorer.render.pictures.weak_spot_drawing import weak_spot_chart

            save_chart(weak_spot_chart(found, graph), plot)
        remedy = remedy_for(graph.run)
        return shown(found, lambda: describe_weak_spots(found, full_paths, remedy, self.kind))

    def structure(self, complete: bool = False, problem: Any = None, **budgets: Any) -> "Structure":
        """Components, traps, optimal solutions, bottlenecks and transpositions. `complete` is as for `audit`."""
        from explorer.analysis.graph.structure import structure
        from explorer.render.findings.audits import remedy_for
        from explorer.render.findings.structures import describe_structure

        graph = self._examination(complete, problem).graph(budgets)
        found, remedy = structure(graph), remedy_for(graph.run)
        return shown(found, lambda: describe_structure(found, self.kind, remedy))

    def costs_frame(
        self, heuristic: Any = None, complete: bool = False, problem: Any = None, **budgets: Any
    ) -> "pandas.DataFrame":
        """A row for each state: `state`, `h`, `true_cost` and `settled`. The options are `audit`'s.

        Where `settled` is false, `true_cost` is only an upper bound on h*.
        """
        from explorer.analysis.graph.state_graph import require_paths

        frame_of({})  # before the long work, in case pandas is missing
        require_paths(self)
        graph, h, _, _ = self._examination(complete, problem).subject(heuristic, budgets)
        h = graph.h if h is None else h
        return frame_of({"state": graph.all_texts, "h": h, "true_cost": graph.to_goal.cost, "settled": graph.settled})

    def true_costs(self, state: Any) -> "TrueCosts":
        """g*, h* and f* of a state, each exact or an upper bound."""
        from explorer.analysis.graph.state_graph import require_paths
        from explorer.analysis.heuristics.quality import true_costs
        from explorer.analysis.state_lookup import require_state
        from explorer.render.findings.audits import describe_true_costs

        require_paths(self)
        graph = self.state_graph
        found = true_costs(graph, graph.h, graph.state_of[require_state(self.reader, state)[0]])
        return shown(found, lambda: describe_true_costs([found]))

    def why(self, state: Any) -> "Why":
        """What became of a state, and the reason."""
        from explorer.render.findings.explanations import describe_why

        found = self.search_kind.readers.call("why", self._history, state)
        return shown(found, lambda: describe_why(found))

    def check(self, problem: Any = None, algorithm: str | None = None, **options: Any) -> "Check":
        """What is wrong with a search that was recorded from your own code? The finding is true if nothing is.

        `problem`, with its settings, ties the trace to it. `algorithm`, `factor` and options such as `tree` replace
        those that it was recorded with.
        """
        from explorer.api.checking import check_run
        from explorer.render.findings.explanations import describe_check

        problem = self._code.get("problem") if problem is None and self.is_imported else problem
        found = check_run(self._store, find_record(self._store, self.id), problem, algorithm, options)
        return shown(found, lambda: describe_check(found))

    def verify(
        self,
        full: bool = False,
        problem: Any = None,
        heuristic: Any = None,
        max_generated: int | None = None,
        priority: Any = None,
    ) -> "Verification":
        """Search again from the store, and compare. `full` also stores a `summary` run again, with its trace."""
        from explorer.rerunning.verify import verify

        code = problem or self._code.get("problem"), heuristic or self._code.get("heuristic")
        found = verify(self._store, self, *code, full, max_generated, priority or self._code.get("priority"))
        return shown(found, lambda: [found.sentence()])

    def index(self) -> list[str]:
        """Make SQL look-ups by state, node, src and dst in this run fast. Returns the indexes' names."""
        return index_run(self._store, self.reader.record.id)

    def branching(self) -> "Branching":
        from explorer.analysis.study.branching import branching
        from explorer.render.findings.comparison import describe_branching

        found = branching(self._store, self)
        return shown(found, lambda: describe_branching([found]))
