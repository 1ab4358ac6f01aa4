"""Figures of a small graph, straight from their definitions. Nothing here uses networkx or the package."""

from collections import Counter
from itertools import pairwise, product
from math import inf


class Space:
    """`cost` maps (source, target) to the least cost."""

    def __init__(self, states, arcs, goals, h):
        self.states, self.goals, self.h, self.cost = list(states), set(goals) & set(states), h, {}
        for source, target, cost in sorted(arcs, key=lambda arc: -arc[2]):
            self.cost[source, target] = cost
        self.start = self.states[0]
        self.distance = {(a, b): 0 if a == b else self.cost.get((a, b), inf) for a, b in product(states, repeat=2)}
        for via, a, b in product(states, repeat=3):
            self.distance[a, b] = min(self.distance[a, b], self.distance[a, via] + self.distance[via, b])
        self.true = {a: min((self.distance[a, goal] for goal in self.goals), default=inf) for a in states}

    def after(self, state):
        return [other for other in self.states if other != state and (state, other) in self.cost]

    def length(self, path):
        return sum(self.cost[step] for step in pairwise(path))

    def paths(self, ends, path=None):
        """Each path from the start that repeats no state, as far as its first end."""
        path = path or [self.start]
        if path[-1] in ends:
            return [path]
        return [
            whole for state in self.after(path[-1]) if state not in path for whole in self.paths(ends, [*path, state])
        ]

    def optimal(self):
        return [path for path in self.paths(self.goals) if self.length(path) == self.true[self.start]]

    def on_all(self, paths):
        """The inner states of a solution that are on all these paths."""
        solution = next(iter(self.optimal()), [])
        return [state for state in solution[1:-1] if all(state in path for path in paths)]

    def components(self):
        mutual = lambda a, b: self.distance[a, b] + self.distance[b, a] < inf  # noqa: E731
        return list(dict.fromkeys(tuple(b for b in self.states if mutual(a, b)) for a in self.states))

    def has_cycle(self, component):
        return len(component) > 1 or (component[0], component[0]) in self.cost

    def joined(self, state, is_link):
        """All that links lead to, whichever way they point."""
        found = [state]
        for a in found:
            found += [
                b
                for b in self.states
                if b not in found and any(p in self.cost and is_link(*p) for p in ((a, b), (b, a)))
            ]
        return frozenset(found)


def recorded(ex, run, problem):
    """The space that a run stored, read with SQL; and how often each state was expanded forward."""
    nodes = [row["state"] for row in ex.sql("SELECT state FROM nodes WHERE run_id = :id ORDER BY node", id=run.id)]
    arcs = []
    for row in ex.sql("SELECT src, dst, cost, direction FROM edges WHERE run_id = :id", id=run.id):
        ends = nodes[row["src"]], nodes[row["dst"]]
        arcs.append((*(ends[::-1] if row["direction"] == "backward" else ends), row["cost"]))
    expansions = ex.sql("SELECT node, direction FROM expansions WHERE run_id = :id", id=run.id)
    times = Counter(nodes[row["node"]] for row in expansions if row["direction"] != "backward")
    return Space(list(dict.fromkeys(nodes)), arcs, problem.goals, problem.h), times


def astar_orders(space, h):
    """The expansions of A*, with reopening, under every way to break ties."""

    def onward(g, waiting):
        least = min((g[state] + h[state] for state in waiting), default=inf)
        if not waiting:
            yield []
        for state in (state for state in waiting if g[state] + h[state] == least):
            if state in space.goals:
                yield []
                continue
            reached = {other: g[state] + space.cost[state, other] for other in space.after(state)}
            better = {other: cost for other, cost in reached.items() if cost < g.get(other, inf)}
            yield from ([state, *rest] for rest in onward(g | better, waiting - {state} | better.keys()))

    return list(onward({space.start: 0}, {space.start}))


def whole(problem, also=()):
    """All that the start, or one of `also`, can reach."""
    states = list(dict.fromkeys([problem.start, *also]))
    for state in states:
        states += dict.fromkeys(target for _, target, _ in problem.successors(state) if target not in states)
    return Space(states, [arc for arc in problem.arcs if arc[0] in states], problem.goals, problem.h)
