import random
from itertools import combinations

import pytest

from explorer import InputError, load
from explorer.jit.values import for_python
from explorer.problems.tiles.pattern_databases import pattern_databases


def h(name, board, goal, size=None):
    puzzle = load("tiles", start=board, goal=goal, size=size)
    return for_python(puzzle.fit(name).space).heuristic(puzzle.root)


def conflict_by_brute_force(board, goal, width):
    cells = range(len(board))
    lines = [[c for c in cells if c // width == r] for r in cells] + [
        [c for c in cells if c % width == r] for r in cells
    ]
    total = 0
    for line in lines:
        homes = [goal.index(board[cell]) for cell in line if board[cell] and goal.index(board[cell]) in line]
        staying = max(n for n in range(len(homes) + 1) for some in combinations(homes, n) if list(some) == sorted(some))
        total += 2 * (len(homes) - staying)
    return total


def test_linear_conflict_is_not_counted_by_pairs():
    assert h("manhattan", "270543816", "012345678") < h("linear-conflict", "270543816", "012345678") <= 26


@pytest.mark.parametrize("size", ["3x3", "2x5", "4x4", "5x3", "5x5"])
def test_linear_conflict_matches_brute_force_along_a_search(ex, size):
    cells, rng = int(size[0]) * int(size[2]), random.Random(size)
    start, goal = rng.sample(range(cells), cells), rng.sample(range(cells), cells)
    graph = ex.run(
        "tiles", "enumerate", "linear-conflict", start=start, goal=goal, size=size, max_generated=400
    ).graph()
    for text, value in graph.nodes(data="h"):
        board = list(map(int, text.split(",") if "," in text else text))
        assert value == h("manhattan", board, goal, size) + conflict_by_brute_force(board, goal, int(size[2]))


@pytest.mark.parametrize(
    ("name", "goal", "size"),
    [("pdb", "123804765", "3x3"), ("pdb", "41032576", "2x4"), ("linear-conflict", "41032576", "4x2")],
)
def test_the_whole_space_proves_them(ex, name, goal, size):
    audit = ex.run("tiles", "enumerate", name, start=goal, goal=goal, size=size).audit()
    assert (audit.admissible, audit.consistent, audit.zero_at_goals) == ("proved",) * 3


def test_pattern_databases_solve_a_larger_board_optimally_with_less_work(ex):
    rng = random.Random(5)
    goal = rng.sample(range(10), 10)
    puzzles = [load("tiles", start=rng.sample(range(10), 10), goal=goal, size="2x5") for _ in range(8)]
    for puzzle in (puzzle for puzzle in puzzles if not puzzle.unsolvable):
        strong, weak = (ex.run(puzzle, "astar", name, record="summary") for name in ("pdb", "manhattan"))
        assert (strong.cost, strong.optimal) == (weak.cost, True)
        assert strong.generated < weak.generated


def test_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch):
    monkeypatch.setenv("EXPLORER_CACHE", str(tmp_path))
    build = pattern_databases.__wrapped__
    right = build(tuple(range(9)), 3).distances
    for number, file in enumerate(sorted(tmp_path.rglob("*.npz"))):
        content = file.read_bytes()
        file.write_bytes(content[:5000] + (b"\1" + content[5001:] if number % 2 else b""))
    assert (build(tuple(range(9)), 3).distances == right).all()


def test_pattern_databases_have_a_size_limit():
    with pytest.raises(InputError, match="up to 16 cells"):
        h("pdb", list(range(25)), list(range(25)))
