"""When a space's `moves` is told the action that led to a state."""

import pytest

from explorer.problems.instance import Heuristic
from explorer.problems.space import NO_ACTION
from tests.problems.outside_domain import Lamps, LampSpace


class OneWayLamps(LampSpace):
    """Switches commute, so after one it offers only those to its right."""

    def moves(self, state, arrived_by):
        return tuple(range(0 if arrived_by == NO_ACTION else arrived_by + 1, len(state)))


class Untold(Lamps):
    def built_in(self, name):
        return Heuristic(name, OneWayLamps(False, 1.0), compilable=False)

    def backward(self):
        return OneWayLamps(False, 1.0), [(0,) * len(self.start)]


class Told(Untold):
    needs_arrival = True


SEARCHES = [
    ("astar", {}),
    ("bfs", {"ties": "alphabetical"}),
    ("ucs", {"tree": True}),
    ("focal", {}),
    ("arastar", {}),
    ("beam", {}),
    ("bidirectional", {}),
    ("ids", {"tree": True}),
]


def goes_left(ex, run):
    """Did some expansion press a switch that is not to the right of the one that led to its node?"""
    query = """select 1 from edges e join edges arrival on arrival.run_id = e.run_id and arrival.dst = e.src
        where e.run_id = :run and arrival.outcome = 'new' and e.action <= arrival.action"""
    return bool(list(ex.sql(query, run=run.id)))


@pytest.mark.parametrize(("algorithm", "options"), SEARCHES)
def test_every_loop_tells_a_space_that_needs_it_and_no_other(ex, algorithm, options):
    told, untold = (ex.run(kind("*o*o**"), algorithm, max_generated=200, **options) for kind in (Told, Untold))
    assert told.expanded > 2
    assert (goes_left(ex, told), goes_left(ex, untold)) == (False, True)
