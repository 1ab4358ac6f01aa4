import json

import pytest

from explorer import InputError, load

CELLS = [[0, 1, 0], [0, 1, 0], [0, 0, 0]]


def test_with_a_grids_setting_nested_lists_are_a_grid_and_otherwise_a_game_tree(ex, write, cli):
    write("cells.json", json.dumps(CELLS))
    assert cli.json("run", "cells.json", "--wall", 1, "--moves", 4, "--start", "0,0", "--goal", "2,0")["cost"] == 6
    assert cli.json("run", "cells.json")["kind"] == ex.run(CELLS).kind == "tree"
    for cells in (CELLS, tuple(map(tuple, CELLS)), [[bool(cell) for cell in row] for row in CELLS]):
        run = ex.run(cells, wall=1, moves=4, start=(0, 0), goal=(2, 0))
        assert run.cost == 6


@pytest.mark.parametrize(
    ("cells", "fault"),
    [([[0, 1], [0]], "y = 1 has 1 cells"), ([[0, 1], 5], "y = 1 is 5"), ([[0, 1], [0, None]], "cell 1,1 is None")],
)
def test_what_is_no_rectangle_of_numbers_is_refused(cells, fault):
    with pytest.raises(InputError, match=fault):
        load(cells, wall=1, start="0,0")
