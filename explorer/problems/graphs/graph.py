"""A route to find in an explicit weighted graph."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple, Self

import numpy as np

from explorer.costs import may_add_up, too_close
from explorer.errors import InputError, shorten
from explorer.jit import kernel, widened
from explorer.jit.values import Flags, Floats, Integers
from explorer.problems.account import Account
from explorer.problems.backdrops import GraphBackdrop
from explorer.problems.graphs import earth
from explorer.problems.graphs.network import Network
from explorer.problems.graphs.pair_table import PairTable
from explorer.problems.heuristic_options import HEURISTIC_OPTIONS, USUAL_LANDMARKS
from explorer.problems.instance import Heuristic, HeuristicTable, Instance, Recipe, pack_arrays, unpack_arrays, words
from explorer.problems.landmarks.heuristic import LANDMARKS, with_landmarks
from explorer.problems.python.usercode import UserFunction, as_number
from explorer.problems.space import Pair, first_of_run
from explorer.trace import Input

_LEAST_DETOUR, _MOST_DETOUR = 0.9, 3.0
"""Where costs are metres of road, a usual edge costs between these multiples of the distance between its ends."""


@kernel
class GraphSpace(NamedTuple):
    """A state is (node number, 0), a cursor a run of arcs, and an action the number of the node that it leads to."""

    cursors: Integers
    ends: Integers
    costs: Floats
    goal: int
    goal_flags: Flags
    """Of each node, in place of `goal`. It is empty unless there are several."""
    h: Floats
    backward: bool

    def moves(self, state: Pair, arrived_by: int) -> int:
        return self.cursors[state[0]]

    def follow(self, state: Pair, moves: int) -> tuple[int, Pair, float, int]:
        arc, rest = first_of_run(moves)
        end = widened(self.ends[arc])
        return state[0] if self.backward else end, (end, 0), self.costs[arc], rest

    def is_goal(self, state: Pair) -> bool:
        return self.goal_flags[state[0]] if len(self.goal_flags) else state[0] == self.goal

    def heuristic(self, state: Pair) -> float:
        return self.h[state[0]]

    def heuristic_after(self, state: Pair, h: float, child: Pair) -> float:
        return self.h[child[0]]


def _euclidean(points: Any, goal: Any) -> Any:
    return np.hypot(*(points - goal).T)


class Graph(Instance[Pair]):
    kind = "graph"
    heuristics = ("given", "euclidean", "haversine", "scaled-euclidean", "scaled-haversine", LANDMARKS)
    heuristic_options = HEURISTIC_OPTIONS
    names_moves = False
    drawn_over = GraphBackdrop

    def __init__(self, network: Network, start: Any = None, goal: Any = None) -> None:
        self.network, self.name = network, network.name
        start = network.start if start is None else start
        if start is None:
            raise InputError(f"{self.name} names no start: give --start and --goal")
        self._moved_ends: list[str] = []
        self.start_number = self._end(start, "start")
        goals = network.goals if goal is None else goal if self._are_several(goal) else [goal]
        self.goal_numbers = sorted({self._end(node, "goal") for node in goals})
        self.start = self.user_state(self.root)
        self.goals = [self.user_state((number, 0)) for number in self.goal_numbers]
        self.has_goal, self.holds_objects = bool(self.goal_numbers), not network.named_by_text
        self.state_count = len(network.names)
        self.dense = 0, self.state_count
        self.max_degree, self.uniform_cost = network.max_degree, network.uniform_cost

    def between(self, start: Any, goal: Any) -> Self:
        return type(self)(self.network, start, goal)

    def _are_several(self, goal: Any) -> bool:
        if self.network.on_earth:
            return isinstance(goal, list | tuple | set | frozenset) and not earth.is_one_place(goal)
        return isinstance(goal, list | set) or (isinstance(goal, tuple | frozenset) and self.network.find(goal) is None)

    def _end(self, given: Any, what: str) -> int:
        """The number of the start or of a goal. On the Earth, any place stands for the node that is nearest to it."""
        if not self.network.on_earth:
            return self.network.number(given, what)
        number, metres = earth.nearest(self.network.positions, given, what)
        if metres:
            self._moved_ends.append(f"the {what} is the nearest point, {metres:,.1f} m from the place given")
        return number

    @property
    def root(self) -> Pair:
        return self.start_number, 0

    @property
    def default_heuristic(self) -> str:
        """The graph's own h estimates the way to its own goals, so it is no default for others."""
        if self.network.on_earth and self.has_goal:
            return "haversine"
        own_goals = sorted({self.network.numbers[name] for name in self.network.goals})
        return "given" if self.network.h is not None and own_goals in ([], self.goal_numbers) else "zero"

    def _space(self, h: Any, backward: bool = False) -> GraphSpace:
        arcs, goals = self.network.incoming if backward else self.network.outgoing, self.goal_numbers
        flags = np.isin(np.arange(len(self.network.names)), goals) if len(goals) > 1 else np.empty(0, bool)
        return GraphSpace(*arcs, goals[0] if goals else -1, flags, h, backward)

    def _complete(self, values: Any, lack: str) -> Any:
        if (missing := np.flatnonzero(np.isnan(values.reshape(len(values), -1)).any(axis=1))).size:
            others = f" and {missing.size - 1:,} more" if missing.size > 1 else ""
            raise InputError(f'{lack} for the node "{shorten(self.network.names[missing[0]])}"{others}')
        return values

    def _distances(self, name: str, ends: Sequence[int]) -> Any:
        """Straight-line distance to the nearest of some nodes.

        `scaled-` multiplies it by the least cost that any arc pays for a unit of distance. That brings coordinates
        into the costs' units, and makes the heuristic consistent.
        """
        network = self.network
        if network.positions is None or not self.goal_numbers:
            raise InputError(f"the heuristic {name} needs a goal and node positions, which {self.name} lacks")
        points = self._complete(network.positions, f"{self.name} gives no position")
        metric = _euclidean if name.endswith("euclidean") else earth.haversine
        if metric is earth.haversine:
            points = points / network.per_degree
            if (abs(points) > (360, 90)).any():
                raise InputError(f"haversine needs longitudes and latitudes, and the positions in {self.name} are not")
        nearest = reduce(np.minimum, (metric(points, points[goal]) for goal in ends))
        if not name.startswith("scaled-"):
            return nearest
        lengths = metric(points[network.sources], points[network.targets])
        rates = network.costs[lengths > 0] / lengths[lengths > 0]
        return nearest * (rates.min() if rates.size else 0.0)

    def _checked(self, name: str, h: Any, table: Input | None = None, backward: bool = False) -> Heuristic:
        """All arcs are at hand, so consistency, and with it admissibility, can be proved outright."""
        network = self.network
        near, far, ends = network.sources, network.targets, self.goal_numbers
        if backward:
            near, far, ends = far, near, [self.start_number]
        before, after = h[near], network.costs + h[far]
        consistent = not (may_add_up(after, before) or too_close(after, before))
        sound = bool(consistent and (h[ends] == 0).all())
        return Heuristic(name, self._space(h, backward), admissible=sound, consistent=sound, table=table)

    def _by_landmarks(self, count: int, backward: bool = False) -> Heuristic:
        if not self.has_goal:
            raise InputError(f"the heuristic {LANDMARKS} needs a goal: give --goal")
        space, ends = self._space(self.network.zeros, backward), [self.start_number] if backward else self.goal_numbers
        return with_landmarks(space, 0, self.network.landmark_tables(count), ends, backward)

    def _is_geographic(self) -> bool:
        """Small positions that serve only for drawing would pass for degrees, so its file or its costs must say so."""
        network = self.network
        if network.positions is None:
            return False
        if network.on_earth or network.in_degrees or network.per_degree != 1:
            return True
        metres = earth.haversine(network.positions[network.sources], network.positions[network.targets])
        detours = network.costs[metres > 0] / metres[metres > 0]
        return bool(detours.size and _LEAST_DETOUR < np.median(detours) < _MOST_DETOUR)

    def _can_fit(self, name: str) -> bool:
        if name.endswith("haversine") and not self._is_geographic():
            return False
        if name == LANDMARKS:  # whose tables are not built just to ask
            return self.has_goal
        with suppress(InputError):
            self.built_in(name)
            return True
        return False

    @property
    def usable_heuristics(self) -> tuple[str, ...]:
        return tuple(filter(self._can_fit, self.heuristics))

    def built_in(self, name: str, landmarks: int = USUAL_LANDMARKS) -> Heuristic:
        if name == LANDMARKS:
            return self._by_landmarks(landmarks)
        if name == "zero":
            return Heuristic(name, self._space(self.network.zeros), admissible=True, consistent=True)
        if name != "given":
            return self._checked(name, self._distances(name, self.goal_numbers))
        if self.network.h is None:
            raise InputError(f"{self.name} gives no h values; name a table of them with -H FILE.csv")
        return self._checked(name, self._complete(self.network.h, f"{self.name} gives no numeric h"))

    def estimates_in(self, table: HeuristicTable) -> Floats:
        """By node; NaN where the table has none."""
        if isinstance(table, PairTable):
            table = table.toward(self.network, self.goal_numbers)
        h = np.full(len(self.network.names), np.nan)
        for node, value in table.values.items():
            h[self.network.number(node, f"node of {table.name}")] = as_number(value)
        return h

    def from_table(self, table: HeuristicTable) -> Heuristic:
        h = self.estimates_in(table)
        return self._checked(table.name, self._complete(h, f"{table.name} gives no numeric h"), pack_arrays(h=h))

    def restore_table(self, name: str, content: bytes) -> HeuristicTable:
        return HeuristicTable(name, dict(zip(self.network.names, unpack_arrays(content)["h"].tolist(), strict=True)))

    def from_function(self, function: UserFunction) -> Heuristic:
        if not self.network.named_by_text and self.network.originals is None:
            raise InputError(
                f"{function.name} takes the graph's own nodes, and the store has only their names; pass "
                f"problem=load(graph, ...)"
            )
        return super().from_function(function)

    def backward(self) -> tuple[Any, Sequence[Pair]]:
        return self._space(self.network.zeros, backward=True), [(goal, 0) for goal in self.goal_numbers]

    def heuristic_back(self, forward: Heuristic) -> Heuristic:
        """Only a distance can be turned round."""
        if forward.code or forward.table or forward.name in ("zero", "given"):
            return super().heuristic_back(forward)
        if forward.name == LANDMARKS:
            return self._by_landmarks(forward.options["landmarks"], backward=True)
        return self._checked(forward.name, self._distances(forward.name, [self.start_number]), backward=True)

    def recipe(self) -> dict[str, Any]:
        names = self.network.names
        goals = sorted(names[goal] for goal in self.goal_numbers)
        reading = {"weight": self.network.cost_name, "undirected": self.network.undirected or None}
        found = {"directions": self.network.directions, "assumed_one_way": self.network.assumed_one_way}
        found |= {"on_earth": True} if self.network.on_earth else {}
        return {"start": names[self.start_number], "goal": goals} | reading | self.network.reading | found

    def stored_recipe(self) -> dict[str, Any]:
        account = self.account or Account()
        said = replace(account, read_as=[*account.read_as, *self._moved_ends]).as_json()
        return self.recipe() | ({"account": said} if said else {})

    def content(self) -> Input:
        return self.network.content

    @classmethod
    def restore(cls, name: str, recipe: Recipe, content: bytes | None) -> Self:
        return cls(Network.from_content(name, content or b""), recipe["start"], recipe["goal"])

    def backdrop(self) -> GraphBackdrop:
        network, recipe = self.network, self.recipe()
        positions = earth.flattened(network.positions) if network.on_earth else network.positions
        nodes = network.names, network.numbers, positions
        return GraphBackdrop(recipe["start"], recipe["goal"], *nodes, network.sources, network.targets, network.costs)

    def identity(self) -> Any:
        recipe = self.recipe()
        return recipe["start"], recipe["goal"], self.network.fingerprint

    def state_texts(self, states: Any) -> list[str]:
        return self.action_texts(words(states)[0])

    def action_texts(self, actions: Any) -> list[str]:
        return list(map(self.network.names.__getitem__, np.asarray(actions, np.int64).tolist()))

    def user_state(self, state: Pair) -> Any:
        return (self.network.originals or self.network.names)[state[0]]

    def state_of(self, text: str) -> Pair:
        return self.network.number(text, "node"), 0
