"""The Open/Closed loop: bfs, dfs, ucs, greedy, astar and their relatives.

They differ only in the order of the frontier and in what they do with a second path to a state.
"""

from typing import Any, NamedTuple

from explorer.jit import kernel, uncompiled
from explorer.problems.space import NO_ACTION, NO_MOVE, Space, State
from explorer.search.loops.nodes import (
    DROP,
    DUPLICATE_RULES,
    KEEP,
    KEEP_UNEXPANDED,
    GoalCounters,
    Nodes,
    NodeSearch,
    add_root,
    branch_off,
    keeping_rule,
    revisit,
)
from explorer.search.loops.search import COMPLETE, LIMIT, PAUSED, SOLVED, UNSOLVABLE
from explorer.search.plan import Plan
from explorer.search.structures.counters import Counters
from explorer.search.structures.frontiers import Frontier, new_queue
from explorer.search.structures.priorities import ByFunction, Order, weighted_sum
from explorer.search.structures.rows import Numbers, grow, new_numbers
from explorer.search.structures.state_tables import StateTable
from explorer.search.structures.trace_buffers import Trace
from explorer.trace import DUPLICATE, FORWARD, IMPROVED, NEW, PRUNED, REOPENED

AT_REMOVAL, AT_GENERATION, NEVER = range(3)


class Rules(NamedTuple):
    duplicates: int
    goal_test: int


@kernel
class SiblingStack(NamedTuple):
    """A stack of families. Within one the oldest goes first, or else the one with the least key."""

    heap: Frontier
    counters: Counters
    by_key: bool

    def add(self, node: int, key: float, tie: float) -> None:
        self.heap.add(node, -float(self.counters.expanded), key if self.by_key else 0.0)

    def improve(self, node: int, key: float, tie: float) -> None:
        """A better path does not change a node's turn."""

    def size(self) -> int:
        return self.heap.size()

    def holds(self, node: int) -> bool:
        return self.heap.holds(node)

    def pop(self) -> int:
        return self.heap.pop()

    @uncompiled
    def reserve(self, nodes: int, more: int) -> None:
        self.heap.reserve(nodes, more)


@kernel
def open_closed(
    space: Space,
    start: State,
    rules: Rules,
    order: Order,
    frontier: Frontier,
    states: StateTable,
    nodes: Nodes,
    is_expanded: Numbers,
    trace: Trace,
    count: GoalCounters,
) -> int:
    duplicates, goal_test = rules
    recording = trace.is_on()

    if count.nodes == 0:
        root = add_root(space, states, nodes, trace, count, start, FORWARD)
        key, tie = order.place(0.0, nodes[root].h)
        frontier.add(root, key, tie)
        if goal_test == AT_GENERATION and space.is_goal(start):
            return SOLVED

    while frontier.size():
        if count.expanded + count.generated >= count.pause:
            return PAUSED

        node = frontier.pop()
        state, row = states.get(node), nodes[node]
        if duplicates == KEEP_UNEXPANDED:
            state_id = states.number_of(state)
            if is_expanded[state_id]:
                if recording:
                    trace.note_drop((count.expanded, node))
                continue
            is_expanded[state_id] = 1
        if goal_test == AT_REMOVAL and space.is_goal(state):
            count.goal = node
            return SOLVED
        if count.generated >= count.budget:
            return LIMIT

        moves = space.moves(state, NO_ACTION)
        if recording:
            trace.note_expansion((node, row.depth, row.g, order.place(row.g, row.h)[0], FORWARD))
        count.expanded += 1

        while moves:
            if count.generated >= count.budget:
                return LIMIT
            action, successor, cost, moves = space.follow(state, moves)
            if cost == NO_MOVE:
                continue
            g = row.g + cost

            child = state_id = states.intern(successor)
            is_new_node = child == count.nodes
            if is_new_node:
                outcome = NEW
            elif duplicates >= KEEP:
                if duplicates == KEEP_UNEXPANDED and is_expanded[state_id]:
                    outcome = DUPLICATE
                else:
                    outcome = branch_off(states, nodes, node, successor, state_id, duplicates)
                    child, is_new_node = states.append(successor), True
            elif duplicates == DROP or g >= nodes[child].g:
                outcome = DUPLICATE
            else:
                outcome = revisit(nodes[child], g, row.depth + 1, frontier, child, duplicates)

            if outcome != DUPLICATE:
                # The steps of `discover` and `attach` are spelled out, since users' problems run this loop as Python.
                found = nodes[child]
                if is_new_node:
                    found.h = space.heuristic_after(state, row.h, successor)
                key, tie = order.place(g, found.h)
                if is_new_node:
                    if recording:
                        trace.note_node(successor, (state_id, found.h, bool(space.is_goal(successor)), FORWARD))
                    count.nodes += 1
                found.parent, found.action, found.cost, found.g, found.depth = node, action, cost, g, row.depth + 1
                if outcome == IMPROVED:
                    frontier.improve(child, key, tie)
                elif outcome != PRUNED:
                    frontier.add(child, key, tie)
                if outcome == REOPENED:
                    count.reopened += 1

            count.generated += 1
            if recording:
                trace.note_edge((count.expanded, node, child, action, cost, g, outcome, FORWARD))
            if goal_test == AT_GENERATION and outcome == NEW and space.is_goal(successor):
                count.goal = child
                return SOLVED

    return COMPLETE if goal_test == NEVER else UNSOLVABLE


class OpenClosedSearch(NodeSearch):
    loop = open_closed

    def __init__(self, plan: Plan, compiled: bool) -> None:
        discipline, options = plan.discipline, plan.options
        super().__init__(plan, compiled)
        if discipline.tree:
            duplicates = keeping_rule(discipline)
        else:
            duplicates = DUPLICATE_RULES[options.duplicates] if discipline.by_priority else DROP
        goal_test = AT_REMOVAL if options.goal_test == "removal" else AT_GENERATION
        self.rules = Rules(duplicates, NEVER if discipline.exhaustive else goal_test)
        self.is_expanded = new_numbers(compiled)
        """By state, where states are marked late."""
        if discipline.marks_late:
            self.tables = (*self.tables, "drops")
        self.frontier = self.new_frontier()
        self.order = self.prepared(ByFunction(plan.priority, discipline) if plan.priority else weighted_sum(discipline))

    @property
    def arguments(self) -> tuple[Any, ...]:
        memory = self.frontier, self.states, self.nodes, self.is_expanded, self.trace, self.count
        return self.space, self.start, self.rules, self.order, *memory

    def new_frontier(self) -> Frontier:
        discipline = self.plan.discipline
        if discipline.by_priority:
            return self.open_heap()
        if discipline.first_child or discipline.siblings_by_h:
            return SiblingStack(self.plain_heap(), self.count, discipline.siblings_by_h)
        return new_queue(discipline.newest_first, self.compiled, self.most_nodes)

    def reserve(self, more: int) -> None:
        super().reserve(more)
        self.frontier.reserve(self.node_room(more), more)
        if self.plan.discipline.marks_late:
            grow(self.is_expanded, self.node_room(more))

    def trace_room(self, table: str, more: int) -> int:
        """Dropping is not counted as work, so one slice may drop all of Open."""
        return more + int(self.frontier.size()) if table == "drops" else more
