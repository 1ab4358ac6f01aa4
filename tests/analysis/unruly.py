"""Problems and runs of the sorts on which a finding is most likely to say too much."""

import random
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from math import inf

from explorer.errors import UserCodeError
from explorer.recording.record import heading_of, plan_for
from explorer.store.traces.writer import RunWriter
from explorer.trace import Result, Status
from tests.support import Arcs


def awkward_problem(seed, like=None):
    """Has ties, free moves, traps, and sometimes two goals or no solution. `like` gives it another's arcs.

    Its h is consistent, or only admissible, or neither, and may be other than 0 at a goal.
    """
    rng = random.Random(seed)
    names = ["S", *(f"n{i}" for i in range(rng.randint(2, 5))), "G", "x", "y"]
    costs = rng.choice([(1,), (0, 1, 2), (1, 2, 3), (1, 2, 5)])
    listed = [
        (name, names[min(max(place + hop, 0), len(names) - 1)], rng.choice(costs))
        for place, name in enumerate(names)
        for hop in [1] * (rng.random() < 0.85) + rng.choices([-2, -1, 0, 2, 2, 3, 7], k=rng.randint(1, 2))
    ]
    problem = like or Arcs(listed, goals=("G", "x") if seed % 7 == 0 else ("G",))
    estimate = rng.choice(
        [
            lambda true: true // 2,
            lambda true: rng.choice([0, true]),
            lambda true: rng.randint(0, 2 * true),
            lambda true: max(-1, true + rng.randint(-2, 2)),
            lambda true: rng.choice([0, true, true, inf]),
        ]
    )
    return replace(problem, h={name: estimate(min(true, 6)) for name, true in problem.true_costs().items()})


@dataclass
class Failing(Arcs):
    calls_left: int = 0

    def successors(self, state):
        self.calls_left -= 1
        if self.calls_left < 0:
            raise OSError("the map server is down")
        return super().successors(state)


def failed_run(ex, problem, expansions, algorithm="astar", **options):
    """A run that fails, unless it ends within so many expansions."""
    with suppress(UserCodeError):
        ex.run(Failing(problem.arcs, problem.h, goals=problem.goals, calls_left=expansions), algorithm, **options)
    return ex.get("last")


@contextmanager
def queued_run(ex, problem, algorithm, **options):
    """As the service stores one before its search begins."""
    with RunWriter(ex.store, heading_of(plan_for(problem, algorithm, None, options))) as writer:
        yield ex.get(writer.begin())
        writer.finish({}, Result(Status.INTERRUPTED))
