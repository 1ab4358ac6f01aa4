"""However a problem is given, what was made of it reaches the run's summary."""

import networkx as nx
import numpy as np
import pytest

from explorer import load
from explorer.formats.stored import stored_instance

ENDS, CELLS = {"start": "S", "goal": "G"}, {"start": "0,0", "goal": "1,1", "wall": 1}
ROADS = '{"edges": [{"source": "S", "target": "G", "cost": 1, "colour": "red"}]}'


@pytest.mark.parametrize(
    ("problem", "settings", "said"),
    [
        ("roads.json", ENDS, '"colour"'),
        ("tree.json", {}, '"title"'),
        ({"S": {"G": {"cost": 1, "colour": "red"}}}, ENDS, '"colour"'),
        (nx.DiGraph([("S", "G", {"weight": 1, "colour": "red"})]), ENDS, '"colour"'),
        ({"tree": [1, 2], "title": "Two leaves"}, {}, '"title"'),
        (np.array([[0, 1], [0, 0]]), CELLS, "1 blocks"),
        ([[0, 1], [0, 0]], CELLS, "1 blocks"),
    ],
)
def test_a_run_and_a_run_of_its_stored_problem_both_say_it(ex, write, problem, settings, said):
    write("roads.json", ROADS)
    write("tree.json", '{"tree": [1, 2], "title": "Two leaves"}')
    run = ex.run(problem, **settings)
    assert said in str(run) and said in str(ex.run(stored_instance(ex.store, run)))


def test_a_trace_that_is_tied_to_a_file_says_it(ex, write):

    with ex.record(load(write("roads.json", ROADS), **ENDS), "ucs") as recorder:
        recorder.expand("S", 0)
        recorder.generate("G", cost=1)
        recorder.goal("G", 1)
    assert '"colour"' in str(ex.get("last"))
