"""The searches on plain lists, with every way of breaking their ties followed at once."""

from itertools import permutations
from typing import NamedTuple

_WEIGHTS = {"ucs": (1, 0), "dp": (1, 0), "branch-bound": (1, 0), "greedy": (0, 1), "wastar": (1, 2)}


class Entry(NamedTuple):
    path: tuple
    g: float
    step: int

    @property
    def state(self):
        return self.path[-1]


class Moment(NamedTuple):
    open: tuple
    closed: tuple = ()
    below: tuple = ()
    """A beam's next level."""
    bound: float = 0
    over: tuple = ()
    """The measures that were over the bound."""
    goal: str | None = None


class EveryOrder:
    def __init__(self, problem, algorithm, options):
        self.problem, self.algorithm, self.options, self.h = problem, algorithm, options, problem.heuristic
        self.deepens = algorithm in ("dls", "ids", "idastar")
        self.is_beam = algorithm in ("beam", "hill-climbing") and not options.get("backtrack")
        self.repeats = options.get("duplicates", "drop" if algorithm in ("bfs", "dfs") else "reopen")
        if options.get("mark") == "expansion" or options.get("backtrack"):
            self.repeats = "skip"
        if options.get("tree") or options.get("loop_free") or algorithm == "branch-bound" or self.deepens:
            self.repeats = "tree" if options.get("tree") else "loop-free"
        self.root = Entry(("S",), 0, 0)

    def key(self, entry):
        if self.algorithm == "bfs":
            return (len(entry.path),)
        if self.algorithm in ("dfs", "hill-climbing") or self.deepens:
            return -entry.step, self.h(entry.state) if self.algorithm == "hill-climbing" else 0
        if priority := self.options.get("priority"):
            key = priority(entry.g, self.h(entry.state))
            return key if isinstance(key, tuple) else (key,)
        g_weight, h_weight = _WEIGHTS.get(self.algorithm, (1, 1))
        return (g_weight * entry.g + h_weight * self.h(entry.state),)

    def front(self, moment):
        if self.is_beam:
            return moment.open[:1]
        return [entry for entry in moment.open if self.key(entry) == min(map(self.key, moment.open))]

    def measure(self, entry):
        f = entry.g + self.options.get("factor", 1) * self.h(entry.state)
        return f if self.algorithm == "idastar" else len(entry.path) - 1

    def _with_child(self, waiting, child, closed):
        if self.repeats in ("tree", "loop-free", "skip"):
            barred = {"tree": (), "loop-free": child.path[:-1], "skip": [entry.state for entry in closed]}
            return waiting if child.state in barred[self.repeats] else [*waiting, child]
        if known := [entry for entry in (*closed, *waiting) if entry.state == child.state]:
            may_reopen = self.repeats == "reopen" and not self.is_beam
            if child.g >= known[-1].g or self.repeats == "drop" or not (known[-1] in waiting or may_reopen):
                return waiting
        return [*(entry for entry in waiting if entry.state != child.state), child]

    def _levels(self, moment, below, height):
        if self.algorithm == "hill-climbing":
            below, width = [entry for entry in below if self.h(entry.state) <= height], 1
        else:
            width = self.options.get("width", 2)
        least = sorted(self.h(entry.state) for entry in below)[:width]
        kept = (level for level in permutations(below, len(least)) if [self.h(e.state) for e in level] == least)
        return [moment._replace(open=level, below=()) for level in kept]

    def _after(self, moment, taken):
        if taken.state == "G":
            return [moment._replace(open=(), goal="G")]
        rest, closed = list(moment.open), (*moment.closed, taken)
        rest.remove(taken)
        waiting, moment = list(moment.below) if self.is_beam else rest, moment._replace(closed=closed)
        for _, state, cost in self.problem.successors(taken.state):
            child = Entry((*taken.path, state), taken.g + cost, len(closed))
            if state == "G" and self.options.get("goal_test") == "generation":
                return [moment._replace(open=(child,))]
            waiting = self._with_child(waiting, child, (*closed, *rest) if self.is_beam else closed)
        if self.is_beam:
            moment = moment._replace(open=tuple(rest), below=tuple(waiting))
            return [moment] if rest else self._levels(moment, waiting, self.h(taken.state))
        if self.repeats == "skip":
            waiting = [entry for entry in waiting if entry.state != taken.state]
        if self.deepens:
            over = (*moment.over, *(self.measure(e) for e in waiting if self.measure(e) > moment.bound))
            waiting, moment = [e for e in waiting if self.measure(e) <= moment.bound], moment._replace(over=over)
            if not waiting and over and self.algorithm != "dls":
                return [Moment((self.root,), closed, bound=min(over))]
        return [moment._replace(open=tuple(waiting))]

    def moments(self, picks):
        """Each way in which the search can stand after these picks. None, if they are illegal."""
        found = {Moment((self.root,), bound=self.options.get("depth", self.measure(self.root)))}
        for pick in picks:
            found = {m for old in found for e in self.front(old) if e.state == pick for m in self._after(old, e)}
        return found

    def allowed(self, picks):
        return {entry.state for moment in self.moments(picks) for entry in self.front(moment)}

    def may_end(self, picks):
        """A goal that comes next may be left out."""
        return "G" in self.allowed(picks) or any(not moment.open for moment in self.moments(picks))
