"""The questions that replay, `why`, `check`, `diff`, `grade` and the pages ask of a kind of search."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from typing import Any, ClassVar

from explorer.kinds.families import Family
from explorer.kinds.questions import (
    Ending,
    Entries,
    Excuse,
    Figures,
    Fork,
    Obstacle,
    Occasion,
    OpenEntries,
    Proviso,
    Reason,
)
from explorer.kinds.readers import Readers
from explorer.kinds.wording import Posed
from explorer.trace import Discipline


class SearchKind:
    """As it stands, a search with no Open list, of which nothing is known but its trace.

    Every answer here is true of any search. A subclass overrides those of which it knows more.
    """

    name: ClassVar[str] = ""
    """The `order` of its runs' `Discipline`."""
    family: ClassVar[Family] = Family.PATHS
    """Of the problems that it searches."""
    readers: ClassVar[Readers] = Readers()

    def __init__(self, rule: Discipline) -> None:
        self.rule = rule
        self.nodes_are_paths = rule.tree
        """One state can have many nodes."""
        self.uses_h = rule.uses_h
        self.seeks_a_goal = not rule.exhaustive
        self.bound_on = rule.bound_on
        """What its iterations bound: `depth`, `f`, or nothing."""
        self.sorted_by = rule.key
        """In words, where the trace records each node's key."""
        self.tie_rule = rule.ties
        self.f_weights = (1.0, 1.0) if rule.key else (rule.g_weight, rule.h_weight)
        """Of g and h in the f that is shown. Beside a recorded key, f is plain g + h."""

    def why_not(self, job: str) -> str | None:
        """Why `diff`, `grade` or an `export` of plain edges cannot apply to its runs, if their shape does not tell."""
        return None

    # What does its trace hold?

    has_open: ClassVar[bool] = False
    """Its nodes wait on Open, in the order of `sort_keys`, and then go to Closed."""
    makes_all_successors: ClassVar[bool] = False
    """Each expansion generates them all, before the next begins."""
    grows_from_the_start: ClassVar[bool] = False
    """It has one root."""
    two_sided: ClassVar[bool] = False
    """Each node belongs to the search from the start, or to that from the goal."""
    edge_name: ClassVar[str] = "move"
    """Under any other name, its edges are not the problem's own moves."""
    edges_leave_the_expanded: ClassVar[bool] = True
    """Otherwise an edge may lead from a node that was expanded before. No node is then expanded twice."""

    @property
    def long_edge(self) -> str:
        """What its edges are called, if they are not the problem's own moves."""
        return "" if self.edge_name == SearchKind.edge_name else self.edge_name

    @property
    def may_prune(self) -> bool:
        return True

    def whole_expansions(self, count: int, ended_midway: bool) -> int:
        """How many of its expansions, from the first, are sure to have recorded every move of their state."""
        return count - ended_midway if self.makes_all_successors else 0

    def ending(self, status: str) -> Ending | None:
        """What its rules let a reader conclude from the status with which it ended."""
        return None

    # What is its answer worth?

    line_name: ClassVar[str] = "path"
    """What its summary calls the run's `path`."""
    part_of_a_path: ClassVar[str] = "move"
    """What a solution's length counts."""
    beside_others: ClassVar[tuple[str, ...]] = ()
    """Sentences to follow a comparison."""

    def more_work(self, reopened: int, leaves: int, cutoffs: int) -> str:
        """For its summary, after the nodes that it expanded and generated."""
        return f"{reopened:,} reopened"

    def cost_by_moves(self, cost: float | None) -> float | None:
        """Its solution's cost, if that is made of the problem's own moves, and so cannot be below the optimum."""
        return cost

    def cost_from_the_start(self, cost: float | None, options: Mapping[str, Any]) -> float | None:
        """Its solution's cost, if its path is sure to begin at the problem's start."""
        return cost

    def short_of_a_goal(self, answer: Callable[[], Mapping[str, Any]]) -> str | None:
        """What a run that found no goal gives instead, in words. `answer` reads the run's from the store."""
        return None

    def depth_of_answer(self, length: int | None) -> int | None:
        """For an effective branching factor, which needs a tree of the problem's own moves."""
        return length

    def causes_of_work(self, options: Mapping[str, Any]) -> set[str]:
        """To which `compare` may put down its expansions, by where their f lies beside the optimal cost."""
        return set()

    def works_like_astar(self, has_h: bool) -> bool:
        """Its expansions, with the run's h or for want of one, can be set beside those of A* with a perfect h."""
        return False

    # What may come next?

    rule_of_choice: ClassVar[str] = ""
    """What `may_come_next` asks for, in words."""

    def may_come_next(self, entries: Entries, step: Figures) -> Figures:
        """With no Open list: may each of these nodes be expanded at its step? None if that is not known."""
        return None

    def turn(self, entries: Entries) -> Figures:
        """With an Open list: the least must go first, however ties are broken."""
        return entries.key

    def turn_among_equals(self, entries: Entries) -> Figures:
        """A tie that the algorithm itself settles, and that is nobody else's to break."""
        return 0.0

    def sort_keys(self, entries: OpenEntries) -> dict[str, Figures]:
        """All that orders Open, by name, with the most significant first."""
        return {"time": entries.time}

    key_name = ""
    """What to call `turn` in a sentence, where it is a figure of the node that all of Open is sorted by."""
    why_not_yet: ClassVar[Obstacle] = Obstacle.DEEPER
    """Of a node on Open that is out of turn, where there is no `key_name`."""
    goes_by_cost = False
    """One Open is sorted by a sum in which g counts, so that f can be held against the cost of a solution."""
    newest_first: ClassVar[bool] = False
    """It goes deep, so a recursion may stand for its Open."""
    free_choice: ClassVar[str] = "ties"
    """Where a student may settle its order: among `ties` on Open, those of whole `levels`, or among `successors`."""

    def lost_for_good(self, given_up: list[int], depth: int, waiting: Iterable[int]) -> list[int]:
        """Those nodes that no other way with ties could still keep, when one at `depth` is taken before those waiting.

        `waiting` has their depths.
        """
        return given_up

    def why_not_on_open(self, was_taken: bool) -> Obstacle:
        if not was_taken:
            return Obstacle.NOT_ON_OPEN
        return Obstacle.EXPANDED if self.rule.tree else Obstacle.NOT_REOPENED

    def grounds(self, has_h: bool, has_priority: bool) -> tuple[str, ...]:
        """The figures of a waiting node that a student needs, in order to pick the next."""
        return *self._costs_shown(has_h), "depth", "made at step"

    def _costs_shown(self, has_h: bool) -> str:
        return self.figures(has_h).replace("f", "ghf")

    @property
    def paths_kept(self) -> str:
        """Of the paths to a state: `each`, the `cheapest`, the `first`, or as it is written the `first or latest`."""
        return "each" if self.rule.tree else self._of_several_paths

    _of_several_paths: ClassVar[str] = "cheapest"

    @property
    def prunes_loops(self) -> bool:
        """Its nodes are paths, none of which comes back to a state on it."""
        return False

    def spent_among(self, expanded: Container[Hashable]) -> Container[Hashable]:
        """The states whose other paths it drops, whether they wait or are still to come. It grows with `expanded`."""
        return expanded if self.rule.marks_late else ()

    def barred_among(self, on_path: Container[Hashable]) -> Container[Hashable]:
        """The states to which a path may not come back."""
        return () if self.rule.loops else on_path

    # Why did this happen to a node?

    def why_chosen(self, node: Occasion) -> Reason:
        return None

    def why_pruned(self, node: Occasion) -> Reason:
        return None

    def why_dropped(self, node: Occasion) -> Reason:
        return None

    def why_left(self, node: Occasion) -> Reason:
        """A whole sentence on a state that is not the goal, was never expanded, and is kept to the end."""
        return None

    def shown_key(self, key: float) -> float | None:
        """What stands beside the name of a node that waits, given its f or its recorded key."""
        return None

    unexpanded: ClassVar[str] = "generated"
    """The verdict on a state that it kept, and never expanded."""

    def why_met_again(self, node: Occasion, outcome: str) -> Reason:
        """Of a path to a node that it had already: why the outcome was `duplicate`, `improved` or `reopened`."""
        return None

    # What does `check` hold it to?

    def faults(self, options: Mapping[str, Any], is_ours: bool) -> set[str]:
        """Of the faults that only some searches can have, those that this one can."""
        return set() if self.promised_factor is None else {"not-optimal"}

    @property
    def excuses(self) -> set[Excuse]:
        return {Excuse.NO_COSTS, Excuse.ANY_PATH, Excuse.HASTE}

    def successors_due(self, step: Figures, end: int) -> Figures:
        """The step by which a program must have made the successors of an expansion."""
        return step

    @property
    def rules_are_known(self) -> bool:
        return bool(self.rule_of_choice)

    def why_not_other_rules(self) -> str | None:
        """Why its trace cannot be said to be that of an algorithm with a plain Open list, if it cannot."""
        if self.has_plain_open or not self.rules_are_known:
            return None
        return "its steps would mean something else under another algorithm's rules"

    def provisos(self, algorithm: str, options: Mapping[str, Any]) -> Iterator[Proviso]:
        if not self.rules_are_known:
            note = f'The rules of "{algorithm}" are not known, so the order of {self._ordered} was not checked.'
            yield Proviso(note, unseen="its order of expansion was not checked")

    _ordered: ClassVar[str] = "its steps"

    def unseen_without_the_problem(self, remedy: str) -> str:
        """Of an imported trace. The `remedy` says how to give the problem."""
        return (
            "Without the problem, this could not check that the moves are legal, that their costs are right, that no "
            "successor is missing, that h is admissible beyond the recorded paths, or that the answer is optimal. "
            f"{remedy}"
        )

    has_plain_open = False
    """Its one Open is ordered by arrival or by g and h, so that someone else's trace can be held to it."""
    measure: ClassVar[str] = "cost"
    """What makes one answer better than another: `cost` or `moves`."""
    promised_factor: float | None = None
    """How far from the best its answer may be. None if it promises nothing."""

    # When are two runs alike?

    def way_of_choosing(self, algorithm: str, options: Mapping[str, Any]) -> Hashable | None:
        """Equal for two runs that choose their next node alike, ties aside. None if `diff` cannot reason from it."""
        return None

    def deciding_f(self, f: float) -> float | None:
        """A node's f, if that decides whether it is expanded, or when."""
        return None

    def goal_taken(self, path: list[str]) -> str | None:
        """The end of its answer, unless the search set out from there."""
        return path[-1] if path else None

    @property
    def way_with_repeats(self) -> Hashable:
        """Equal for two runs that make a node of the same paths."""
        return self.rule.tree, self.rule.loops, self.rule.marks_late

    # Why do two runs part? Each gives a cause of `diff`, or None if its own rules do not explain it.

    def why_it_chose_otherwise(self, other: "SearchKind", fork: Fork) -> str | None:
        """The two runs expand different nodes."""
        return "tie" if fork.same_rule and fork.ties_by_f() else None

    between_two_answers: ClassVar[str] = "tie"
    """Two runs of its rule take the same steps, and then different goals or paths from Open."""

    def why_it_passed_a_goal(self, fork: Fork) -> str | None:
        """Another run of its rule took a goal, where this one went on."""
        return None

    def why_its_child_fared_otherwise(self, other: "SearchKind", own: str, others: str) -> str | None:
        """Both generate one path, with these two outcomes."""
        return None

    # What does a replay show?

    def figures(self, has_h: bool) -> str:
        """Which figures explain its choices: `f`, `g`, `h` or none."""
        if has_h and self.rule.h_weight:
            return "f" if self.rule.g_weight else "h"
        return "g"

    @property
    def has_f_layers(self) -> bool:
        """Its f is g + h or g, so that its expansions can be counted by f beside another search's."""
        return False

    @property
    def details(self) -> tuple[str, ...]:
        """What else is shown of a node: its `direction`, `path` or `priority`, or that it is `helpful`."""
        return ()

    def legend(self, has_h: bool) -> list[str]:
        """Sentences that explain a replay's table."""
        shown = self.figures(has_h)
        return [f"Brackets give {'g+h=f' if shown == 'f' else shown}."] if shown else []

    def last_act(self, goal: str, on_generation: bool, was_first: bool) -> str:
        """How a search of ours came to its goal, which `was_first` on Open or was not."""
        return f"The goal {goal} has been reached."

    lists: ClassVar[tuple[str, ...]] = ("generated",)
    """What a player lists beside its picture."""
    plotted: ClassVar[tuple[str, str]] = ("g", "h")
    """The two series that a player draws over the run."""
    edges_in_view: ClassVar[int] = 0
    """How many long edges of earlier steps a player draws on a map. With none, `draw` leaves them out too."""
    caveats: ClassVar[tuple[str, ...]] = ()
    """Sentences to follow a replay."""

    @property
    def remarks_on_lists(self) -> list[str]:
        """Sentences that stand above a player's lists, for what their headings cannot say."""
        return []

    @property
    def jumps(self) -> dict[str, str]:
        """The events that a player can jump to, each with the name on its button."""
        return {"iteration": "iteration"} if self.bound_on else {}

    @property
    def for_the_player(self) -> dict[str, Any]:
        """What its scripts need to know."""
        of_edges = {"long_edge": self.long_edge, "edges_in_view": self.edges_in_view}
        return {"lists": self.lists, "weight": self.f_weights[1], "sorted_by": self.sorted_by, **of_edges}

    # What does an exercise say of it?

    def in_words(self, posed: Posed) -> list[str]:
        """Rules that allow just the answers that `grade` accepts. There are none if it cannot state them."""
        return []
