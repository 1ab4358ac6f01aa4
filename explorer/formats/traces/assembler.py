"""Makes a trace out of what someone else's search code says that it did."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from math import inf, nan
from typing import Any
from uuid import uuid4

import numpy as np

from explorer.costs import cheaper, priority
from explorer.errors import InputError, shorten, unknown
from explorer.formats.traces.later_paths import LaterPath, LaterPaths
from explorer.formats.traces.precision import Precision, single_rounding
from explorer.formats.traces.spelling import Spelling
from explorer.formats.traces.tree_paths import TreePaths
from explorer.problems.state_names import Names, text_of
from explorer.trace import (
    DUPLICATE,
    IMPROVED,
    NEW,
    OUTCOMES,
    PRUNED,
    REOPENED,
    Chunk,
    Coded,
    Discipline,
    Patches,
    Result,
    Status,
)

_ORDERS = {"bfs": Discipline("queue"), "dfs": Discipline("stack"), "greedy": Discipline("best-first", 0, 1)}
_ORDERS |= dict.fromkeys(("ucs", "dijkstra"), Discipline("best-first", 1, 0))
_ORDERS |= dict.fromkeys(("astar", "a", "a*"), Discipline("best-first"))
_ORDERS |= {"breadthfirst": _ORDERS["bfs"], "depthfirst": _ORDERS["dfs"], "uniformcost": _ORDERS["ucs"]}
_DROPPED = ("duplicate", "pruned")
_EDGE = ("step", "src", "dst", "action", "cost", "g", "outcome")


def declared_order(algorithm: str | None, factor: float | None) -> Discipline | None:
    """From a name as people write it. None if it is not known."""
    known = _ORDERS.get(re.sub(r"[\s_-]|search$", "", (algorithm or "").lower()))
    return known if factor is None else Discipline("best-first", 1, factor)


def imported_columns(
    problem: str, algorithm: str, heuristic: str, discipline: Discipline, rounding: float = 0
) -> dict[str, Any]:
    """Columns of `runs`. Nothing proves which problem the run searched, so it shares its key with no other."""
    named = {
        "problem": problem,
        "kind": "trace",
        "problem_key": uuid4().hex,
        "algorithm": algorithm,
        "heuristic": heuristic,
    }
    return named | {
        "record": "full",
        "recipe": {"rounding": rounding} if rounding else {},
        "options": {},
        "discipline": vars(discipline),
    }


class Assembler:
    """Outcomes are worked out from the costs, and corrected by what happens later.

    Each distinct state is one node, unless `rule` says that nodes are paths. It overrides `algorithm` and `factor`.
    With a `spelling`, the trace is tied to that problem if it starts where the problem does.
    """

    def __init__(
        self,
        problem: str,
        algorithm: str | None = None,
        heuristic: str | None = None,
        factor: float | None = None,
        rule: Discipline | None = None,
        spelling: Spelling | None = None,
    ) -> None:
        self.problem, self.algorithm, self.heuristic = problem, algorithm, heuristic
        self._declared = known = rule or declared_order(algorithm, factor)
        self._keeps_first = known is not None and known.by_arrival
        is_stack = known is not None and known.newest_first
        self._later = LaterPaths(is_stack) if known is None or (is_stack and not known.tree) else None
        self.rounding, self.labels = 0.0, dict[Any, str]()
        self.spell: Callable[[Any], str] | None = None
        self._spelling = spelling
        self._numbers: dict[Any, int] = {}  # each state's first node
        self._states: list[Any] = []
        self._g: list[float] = []
        self._h: list[float] = []
        self._ways: list[tuple[int, Any, int]] = []  # parent, action, depth
        self._expanded_at: list[int] = []  # 0 until expanded; negative once back on Open
        self._expanded_g: list[float] = []
        self._f_by_step: list[float] = []
        self._unconfirmed: dict[int, list[tuple[int, int, int, float, Any]]] = {}
        self._goals: set[Any] = set()
        self._names = Names()
        self._edges: list[tuple[Any, ...]] = []
        self._expansions: list[tuple[int, int, float, float]] = []
        self._patches: Patches = {}
        self._taken_nodes = self._taken_edges = self._reopened = 0
        self._current = -1
        self._unpriced: bool | None = None
        self._solution: tuple[int, float] | None = None
        self._returned: list[Any] | None = None
        self._takes_improvements = False
        self._paths = TreePaths(known, self._g) if known and known.tree else None
        self._drops: list[tuple[int, int]] = []
        self._taken_drops = self._deepest = 0
        self._g_precision, self._h_precision = Precision(), Precision()
        self._batch_edges = inf

    @property
    def waiting_rows(self) -> int:
        return len(self._edges) + len(self._expansions)

    def _add(self, state: Any, g: float, h: float, way: tuple[int, Any, int]) -> int:
        self._numbers.setdefault(state, node := len(self._states))
        if self._paths:
            self._paths.made(state, node)
        self._states.append(state)
        self._g.append(g)
        self._h.append(h)
        self._ways.append(way)
        self._expanded_at.append(0)
        self._expanded_g.append(g)
        return node

    def _find(self, state: Any) -> int | None:
        try:
            return self._numbers.get(state)
        except TypeError:
            raise InputError(
                f"the state {shorten(repr(state))} is not hashable; use a tuple in place of a list"
            ) from None

    def knows(self, state: Any) -> bool:
        return self._find(state) is not None

    def has_new_parent(self, state: Any, parent: Any) -> bool:
        """Some traces log no event when a path improves; it shows only in the parent that a node is expanded with."""
        return (node := self._find(state)) is None or self._ways[node][0] != self._find(parent)

    def leaves_from_a_goal(self, state: Any) -> bool:
        node = self._find(state)
        return state in self._goals and bool(self._states) and node != 0 and (node is None or self._ways[node][0] < 0)

    def unmark_goals(self) -> None:
        """For a search from both ends, where reaching the goal's own node solves nothing, and Open is two lists."""
        self._goals.clear()
        self._declared = Discipline("unknown")

    def _estimate(self, g: float, h: Any, f: Any) -> float:
        rule = self._declared or Discipline("best-first")
        if h is None and f is not None and rule.h_weight:
            return (float(f) - rule.g_weight * g) / rule.h_weight
        return nan if h is None else float(h)

    def start(self, state: Any, g: float | None = None, h: float | None = None, f: float | None = None) -> int:
        """A state that is on Open without a parent. The first state expanded is one anyway."""
        if g is not None and not -inf < g < inf:
            raise InputError(f"the g of {shorten(repr(state))} is {g}, not a finite number")
        if (node := self._find(state)) is None:
            node = self._add(state, float(g or 0), nan, (-1, None, 0))
        if self._h[node] != self._h[node] and (h is not None or f is not None):
            self._h[node] = self._estimate(self._g[node] if g is None else g, h, f)
            if node < self._taken_nodes:
                self._patches.setdefault(("nodes", "h"), []).append((self._h[node], node))
        return node

    def mark_goal(self, state: Any, node: int | None = None) -> None:
        """A state is a goal, whether or not the search gets there."""
        if (node := self._find(state) if node is None else node) is not None and node < self._taken_nodes:
            self._patches.setdefault(("nodes", "is_goal"), []).append((True, node))
        self._goals.add(state)

    def _refute(self, node: int, since: int = 0) -> None:
        """The program did not take up the cheaper paths that were found to this node."""
        revisions = self._unconfirmed.pop(node)
        for seq, _, outcome, _, _ in revisions[since:]:
            self._reopened -= outcome == REOPENED
            self._patches.setdefault(("edges", "outcome"), []).append((OUTCOMES[DUPLICATE], seq))
        self._g[node], self._ways[node] = revisions[since][3:]

    def _confirm(self, node: int, g: float) -> None:
        """A node's g, when it leaves Open, tells which of its paths the program kept."""
        earlier = [index for index, old in enumerate(self._unconfirmed[node]) if not cheaper(g + self.rounding, old[3])]
        if earlier and self._unconfirmed[node][earlier[0]][2] == IMPROVED and cheaper(self._g[node] + self.rounding, g):
            self._refute(node, earlier[0])
        self._takes_improvements |= not earlier and self._unconfirmed[node][0][2] == IMPROVED
        self._unconfirmed.pop(node, None)

    def _take_path(self, paths: TreePaths, state: Any, g: float | None, step: int) -> int:
        node, stale = paths.take(state, g)
        self._drops += [(step, other) for other in stale]
        return node

    def _leave_open(self, node: int, g: float | None) -> float:
        """Settle which path the node came by, and return its g."""
        if node in self._unconfirmed:
            self._confirm(node, self._g[node] if g is None else g)
        if self._later and (path := self._later.taken(node, self._g[node], g)):
            self._patches.setdefault(("edges", "outcome"), []).append((OUTCOMES[IMPROVED], path.seq))
            self._g[node], self._ways[node] = path.g, path.way
        return self._g[node] if g is None else float(g)

    def expand(self, state: Any, g: float | None = None, h: float | None = None, f: float | None = None) -> None:
        """The search takes a state off Open, to make its successors."""
        node = self.start(state, g, h, f)
        if self._paths:
            node = self._take_path(self._paths, state, g, len(self._f_by_step) + 1)
        g = self._leave_open(node, g)
        f = self._f(g, node) if f is None else float(f)
        self._f_by_step.append(f)
        self._current, self._expanded_at[node], self._expanded_g[node] = node, len(self._f_by_step), g
        self._expansions.append((node, self._ways[node][2], g, f))

    def _f(self, g: float, node: int) -> float:
        h, rule = self._h[node], self._declared
        return (priority(rule.g_weight, rule.h_weight, g, h) if rule else g + h) if h == h else g

    def generate(
        self,
        state: Any,
        g: float | None = None,
        h: float | None = None,
        *,
        cost: float | None = None,
        f: float | None = None,
        action: Any = None,
        parent: Any = None,
        outcome: str | None = None,
    ) -> None:
        """The search makes a successor of the state last expanded, or of `parent`. Give `cost`, `g` or both."""
        source = self._current
        if parent is not None:
            source = self.start(parent)
            if not (parent in self._paths.last_taken if self._paths else self._expanded_at[source]):
                self.expand(parent)
            source = self._paths.last_taken[parent] if self._paths else source
        elif source < 0:
            self.start(state, g, h, f)
            return
        base = self._expanded_g[source]
        if (unpriced := cost is None and g is None) != self._unpriced:
            if self._unpriced is not None:
                raise InputError(
                    f"some successors give a cost or a g, and others, such as {shorten(repr(state))}, do not"
                    if unpriced
                    else "earlier successors gave neither a cost nor a g, and this one does"
                )
            self._unpriced = unpriced
        if cost is None:
            cost = 1.0 if g is None else max(g - base, 0.0)
        g = base + cost if g is None else g
        if not (0 <= cost < inf and -inf < g < inf):
            edge = f"{shorten(repr(self._states[source]))} → {shorten(repr(state))}"
            raise InputError(
                f"the edge {edge} has the cost {cost} and the g {g}; a cost must be finite and not negative"
            )
        node, step = self._find(state), abs(self._expanded_at[source])
        if node is None or (self._paths and not self._paths.is_closed(state)):
            h = self._estimate(g, h, f) if h is None else h
            node, code = self._add(state, g, float(h), (source, action, self._ways[source][2] + 1)), NEW
            if self._paths and (outcome in _DROPPED or (self._paths.prunes_loops and self._closes_loop(node))):
                self._paths.unmake(state)
                code = PRUNED
        elif self._paths or (
            outcome is None
            and (g >= self._g[node] or self._keeps_first or not cheaper(g + self.rounding, self._g[node]))
        ):
            code = DUPLICATE
        else:
            code = self._revise(node, g, (source, action, self._ways[source][2] + 1), outcome)
        if self._later and code == NEW:
            self._later.made(node, step)
        elif self._later and code == DUPLICATE and outcome is None:
            way = source, action, self._ways[source][2] + 1
            self._later.offer(node, LaterPath(self._taken_edges + len(self._edges), g, way))
        self._edges.append((step, source, node, action, cost, g, code))
        if len(self._edges) >= self._batch_edges:
            self._hand_on()

    def _closes_loop(self, node: int) -> bool:
        state = self._states[node]
        return self._numbers[state] != node and any(self._states[n] == state for n in self._path_found(node)[:-1])

    def _hand_on(self) -> None:
        """`_batch_edges` edges are waiting. A reader of a file takes its batches itself."""

    def _revise(self, node: int, g: float, way: tuple[int, Any, int], told: str | None) -> int:
        if told is not None and told not in OUTCOMES:
            raise unknown("outcome", told, OUTCOMES)
        if told in _DROPPED:
            return DUPLICATE
        code = REOPENED if self._expanded_at[node] > 0 else IMPROVED
        if told is None:
            revision = self._taken_edges + len(self._edges), len(self._f_by_step), code, self._g[node], self._ways[node]
            self._unconfirmed.setdefault(node, []).append(revision)
        self._reopened += code == REOPENED
        self._g[node], self._ways[node], self._expanded_at[node] = g, way, -abs(self._expanded_at[node])
        return code

    def goal(self, state: Any, g: float | None = None, path: Iterable[Any] | None = None) -> None:
        """The search ends with this state as its answer. `path` is the states that it returns, from the start."""
        node = self.start(state, g)
        if self._paths and state != self._states[self._current]:
            node = self._paths.take(state, g)[0]
        elif self._paths:
            node = max(self._current, 0)
        self.mark_goal(state, node)
        self._solution = node, self._leave_open(node, g)
        self._returned = None if path is None else [tuple(s) if isinstance(s, list | np.ndarray) else s for s in path]

    def _label(self, state: Any) -> Any:
        label = self.labels.get(state) if self.labels else None
        if label is None and self.spell is not None:
            label = self.spell(state)
        return state if label is None else label

    def _texts(self, states: list[Any]) -> list[str]:
        labels = list(map(self._label, states)) if self.labels or self.spell else states
        return list(map(self._names, states, self._spelling(labels) if self._spelling else labels))

    def tally(self) -> Result:
        counts = len(self._f_by_step), self._taken_edges + len(self._edges), self._reopened, len(self._states)
        return Result(Status.RUNNING, *counts)

    def take(self) -> Chunk:
        """The rows since the last call."""
        chunk, nodes = dict[str, Any](), np.arange(self._taken_nodes, len(self._states))
        if len(nodes):
            states, h = self._states[self._taken_nodes :], np.array(self._h[self._taken_nodes :])
            is_goal = np.array([state in self._goals for state in states])
            ids = np.array([self._numbers[state] for state in states]) if self._paths else nodes
            chunk["nodes"] = {"node": nodes, "state": self._texts(states), "state_id": ids, "h": h, "is_goal": is_goal}
            self._h_precision.note(h)
        if self._edges:
            columns = dict(zip(_EDGE, zip(*self._edges, strict=True), strict=True))
            actions = [
                a if a is None or (type(a) is str and a.isascii()) else text_of(a) for a in columns.pop("action")
            ]
            edges = {
                name: np.array(values, float if name in ("cost", "g") else int) for name, values in columns.items()
            }
            chunk["edges"] = {"seq": self._taken_edges + np.arange(len(actions)), **edges, "action": actions}
            chunk["edges"]["outcome"] = Coded(edges["outcome"], OUTCOMES)
            self._g_precision.note(edges["g"])
        if self._expansions:
            steps = np.arange(len(self._f_by_step) - len(self._expansions), len(self._f_by_step)) + 1
            chunk["expansions"] = {
                "step": steps,
                **dict(zip(("node", "depth", "g", "f"), np.array(self._expansions).T, strict=True)),
            }
            self._deepest = max(self._deepest, int(chunk["expansions"]["depth"].max()) + 1)
        if self._drops:
            steps, dropped = np.array(self._drops).T
            chunk["drops"] = {"seq": self._taken_drops + np.arange(len(steps)), "step": steps, "node": dropped}
        self._taken_drops += len(self._drops)
        self._taken_nodes, self._taken_edges = len(self._states), self._taken_edges + len(self._edges)
        self._edges, self._expansions, self._drops = [], [], []
        return chunk

    @property
    def _imprecision(self) -> float:
        return self.rounding or single_rounding(self._g_precision, self._h_precision, self._deepest)

    def _refute_paths_passed_over(self, stopped: bool) -> None:
        """A node that got a cheaper path, but was passed over for a worse one and never expanded, did not take it.

        Greedy search does not order by g, so there only an expansion shows a reopening. A node on Open may instead
        have been passed over through another fault, which is assumed if it would have been so with its old path
        too, or if the program is seen to take other such paths.
        """
        rule, slack = self.discipline, 2 * self._imprecision
        if not rule.by_priority:
            return
        if self._solution:
            last = self._f(self._solution[1], self._solution[0])
        else:
            last = -inf if stopped or 0 in self._expanded_at else inf
        worst_after = np.maximum.accumulate(np.array([*self._f_by_step, last])[::-1])[::-1]

        def passed_over(node: int, g: float, since: int) -> bool:
            return bool(cheaper(self._f(g, node) + slack, worst_after[since]))

        ignores_improvements = not self._takes_improvements and not any(
            passed_over(node, self._unconfirmed[node][0][3] if node in self._unconfirmed else self._g[node], -1)
            for node in range(len(self._states) if self._unconfirmed else 0)
            if not self._expanded_at[node]
        )
        for node, revisions in list(self._unconfirmed.items()):
            was_passed = passed_over(node, self._g[node], revisions[-1][1])
            if (
                (was_passed or not rule.g_weight)
                if revisions[0][2] == REOPENED
                else was_passed and ignores_improvements
            ):
                self._refute(node)

    @property
    def discipline(self) -> Discipline:
        guessed = self.algorithm is None and any(h == h for h in self._h)
        return self._declared or Discipline("best-first" if guessed else "unknown")

    def _path_found(self, goal: int) -> list[int]:
        nodes = {goal: None}
        while (parent := self._ways[next(reversed(nodes))][0]) >= 0 and parent not in nodes:
            nodes[parent] = None
        return list(reversed(nodes))

    def _answer(self, result: Result, goal: int, g: float) -> None:
        """The path is the one that the program returned, if it told us. Only a move that it kept has its action."""
        nodes = self._path_found(goal)
        found = [self._states[node] for node in nodes]
        states = found if self._returned is None else self._returned
        actions = dict(zip(pairwise(found), (self._ways[node][1] for node in nodes[1:]), strict=True))
        result.status, result.message, result.cost, result.length = Status.SOLVED, None, g, max(len(states) - 1, 0)
        result.path = self._texts(states)
        result.actions = [
            text if (action := actions.get(move)) is None else text_of(action)
            for move, text in zip(pairwise(states), result.path[1:], strict=True)
        ]

    def finish(self, stopped: bool = False) -> tuple[Result, Patches]:
        """Call it after the last `take`. With no goal, nothing is proved, so the run is `stuck`."""
        if self._solution is None and self._current >= 0 and self._states[self._current] in self._goals:
            self.goal(self._states[self._current], self._expanded_g[self._current])
        self._refute_paths_passed_over(stopped)
        result = self.tally()
        result.status, result.message = Status.STUCK, "the recorded search ended without naming a goal"
        if self._solution:
            self._answer(result, *self._solution)
        return result, self._patches

    @property
    def tied(self) -> Spelling | None:
        return self._spelling if self._spelling and self._spelling.fits else None

    def described(self) -> dict[str, Any]:
        heuristic = self.heuristic or ("given" if any(h == h for h in self._h) else "zero")
        columns = imported_columns(
            self.problem, self.algorithm or "unknown", heuristic, self.discipline, self._imprecision
        )
        if self._unpriced:
            columns["recipe"]["unpriced"] = True
        if self._solution and self._returned is not None:
            columns["recipe"]["answer_node"] = self._solution[0]
        return self.tied.tie(columns) if self.tied else columns
