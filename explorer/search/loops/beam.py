"""Beam search: breadth-first, keeping only the few nodes of each level with the least h.

Hill climbing is a beam of one that refuses a node worse than the one it stands on.
"""

from math import inf
from typing import Any, NamedTuple

from explorer.costs import cheaper
from explorer.errors import shorten
from explorer.jit import kernel
from explorer.problems.space import NO_ACTION, NO_MOVE, Space, State
from explorer.search.loops.nodes import (
    KEEP,
    UPDATE,
    GoalCounters,
    Nodes,
    NodeSearch,
    add_root,
    attach,
    branch_off,
    discover,
    keeping_rule,
    revisit,
)
from explorer.search.loops.search import LIMIT, PAUSED, SOLVED, STUCK, UNSOLVABLE
from explorer.search.plan import Plan
from explorer.search.structures.frontiers import Frontier, new_queue
from explorer.search.structures.priorities import Order, weighted_sum
from explorer.search.structures.rows import record
from explorer.search.structures.state_tables import StateTable
from explorer.search.structures.trace_buffers import Trace
from explorer.trace import DUPLICATE, FORWARD, IMPROVED, NEW, PRUNED, REOPENED

_DROPPED = -1  # in place of a depth: the node may come back, by any path


class Beam(NamedTuple):
    width: int
    downhill_only: bool
    duplicates: int


@record
class BeamCounters(GoalCounters):
    last: int
    """The node last expanded."""
    height: float
    """Its h."""
    dropped_some: bool


@kernel
def _choose_level(
    rules: Beam, level: Frontier, below: Frontier, nodes: Nodes, trace: Trace, count: BeamCounters
) -> None:
    while below.size():
        node = below.pop()
        uphill = rules.downhill_only and cheaper(count.height, nodes[node].h)
        if level.size() < rules.width and not uphill:
            level.add(node, 0.0, 0.0)
        else:
            nodes[node].depth, count.dropped_some = _DROPPED, True
            if trace.is_on():
                trace.note_drop((count.expanded, node))


@kernel
def beam(
    space: Space,
    start: State,
    rules: Beam,
    order: Order,
    level: Frontier,
    below: Frontier,
    states: StateTable,
    nodes: Nodes,
    trace: Trace,
    count: BeamCounters,
) -> int:
    if count.nodes == 0:
        below.add(add_root(space, states, nodes, trace, count, start, FORWARD), 0.0, 0.0)
        count.height = inf

    while True:
        if not level.size():
            _choose_level(rules, level, below, nodes, trace, count)
            if not level.size():
                return STUCK if count.dropped_some or rules.downhill_only else UNSOLVABLE
        if count.expanded + count.generated >= count.pause:
            return PAUSED

        node = level.pop()
        state, row = states.get(node), nodes[node]
        if space.is_goal(state):
            count.goal = node
            return SOLVED
        if count.generated >= count.budget:
            return LIMIT

        moves = space.moves(state, NO_ACTION)
        count.expanded += 1
        count.last, count.height = node, row.h
        if trace.is_on():
            trace.note_expansion((node, row.depth, row.g, row.h, FORWARD))

        while moves:
            if count.generated >= count.budget:
                return LIMIT
            action, successor, cost, moves = space.follow(state, moves)
            if cost == NO_MOVE:
                continue
            g = row.g + cost
            child = state_id = states.intern(successor)
            if child == count.nodes or rules.duplicates >= KEEP:
                outcome, h = NEW, space.heuristic_after(state, row.h, successor)
                if child != count.nodes:
                    outcome = branch_off(states, nodes, node, successor, state_id, rules.duplicates)
                    child = states.append(successor)
                discover(space, nodes, trace, count, successor, state_id, h, FORWARD)
            elif nodes[child].depth == _DROPPED:
                outcome = REOPENED
            else:
                outcome = revisit(nodes[child], g, row.depth + 1, below, child, UPDATE)

            if outcome != DUPLICATE:
                attach(nodes[child], node, action, cost, g, row.depth + 1)
                key, tie = order.place(g, nodes[child].h)
                if outcome == IMPROVED:
                    below.improve(child, key, tie)
                elif outcome != PRUNED:
                    below.add(child, key, tie)
            count.reopened += outcome == REOPENED
            count.generated += 1
            if trace.is_on():
                trace.note_edge((count.expanded, node, child, action, cost, g, outcome, FORWARD))


class BeamSearch(NodeSearch):
    loop = beam
    counters = BeamCounters
    tables = (*NodeSearch.tables, "drops")

    def __init__(self, plan: Plan, compiled: bool) -> None:
        super().__init__(plan, compiled)
        climbing = plan.discipline.downhill
        self.level = new_queue(False, compiled, self.most_nodes)
        self.frontier: Frontier = self.open_heap()
        """The level below, from which the next is chosen."""
        duplicates = keeping_rule(plan.discipline) if plan.discipline.tree else UPDATE
        self.rules = Beam(1 if climbing else plan.options.width, climbing, duplicates)
        self.order = weighted_sum(plan.discipline)

    @property
    def arguments(self) -> tuple[Any, ...]:
        memory = self.level, self.frontier, self.states, self.nodes, self.trace, self.count
        return self.space, self.start, self.rules, self.order, *memory

    def remark(self, code: int) -> str | None:
        if code != STUCK:
            return None
        last = shorten(self.instance.state_texts(self.states.take([int(self.count.last)]))[0])
        if self.plan.discipline.downhill:
            return f"stopped at {last}, from which no new state is level or downhill; --backtrack would go on"
        return f"stopped at {last}, the last node that the beam had kept"

    def _with_a_level(self, more: int) -> int:
        return more + int(self.frontier.size())  # a whole level is kept or dropped at once

    def reserve(self, more: int) -> None:
        more = self._with_a_level(more)
        super().reserve(more)
        for waiting in (self.level, self.frontier):
            waiting.reserve(self.node_room(more), more)

    def trace_room(self, table: str, more: int) -> int:
        return self._with_a_level(more)
