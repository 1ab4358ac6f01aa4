"""`check` passes our own runs under every convention, and other code that says which one it follows."""

import pytest

from explorer import InputError
from tests.support import arcs, expanded, random_problem

CONVENTIONS = [
    *(
        (name, {"convention": course})
        for name in ("bfs", "dfs", "astar", "greedy")
        for course in ("aima", "cs188", "mit")
    ),
    ("bfs", {"mark": "expansion"}),
    ("dfs", {"mark": "expansion", "children": "first"}),
    ("dfs", {"children": "first"}),
    ("dfs", {"ties": "alphabetical"}),
    ("ucs", {"ties": "alphabetical"}),
    ("astar", {"tree": True}),
    ("bfs", {"tree": True}),
    ("astar", {"loop_free": True}),
    ("hill-climbing", {"backtrack": True}),
]


def repeated(ex, ours, problem, algorithm, options):
    """Tells a recorder the events of one of our runs, with none of their outcomes."""
    rows = """SELECT step, -1 AS seq, state, g, h FROM expansions JOIN nodes USING (run_id, node) WHERE run_id = :id
        UNION ALL SELECT step, seq, state, g, h FROM edges JOIN nodes ON nodes.run_id = :id AND node = dst
        WHERE edges.run_id = :id ORDER BY 1, 2"""
    with ex.record(problem, algorithm, **options) as rec:
        for row in ex.sql(rows, id=ours.id):
            (rec.expand if row["seq"] < 0 else rec.generate)(row["state"], row["g"], row["h"])
        if ours.path:
            rec.goal(ours.path[-1], ours.cost, ours.path)
    return rec.run


@pytest.mark.parametrize(("algorithm", "options"), CONVENTIONS, ids=str)
def test_a_search_that_keeps_its_convention_passes(ex, algorithm, options):
    for seed in range(8):
        problem = random_problem(seed, costs=(1, 2, 3, 5))
        ours = ex.run(problem, algorithm, max_generated=150, **options)
        assert ours.check(), (seed, str(ours.check()))
        if ours.status != "limit":
            mine = repeated(ex, ours, problem, algorithm, options)
            found = mine.check()
            assert set(found.counts) <= {"not-optimal"} and (found or not ours.optimal), (seed, str(found))
            assert (expanded(ex, mine), mine.nodes) == (expanded(ex, ours), ours.nodes)
            assert ex.diff(mine, ours), (seed, str(ex.diff(mine, ours)))


def test_a_declared_rule_is_no_fault_but_is_named(cli, ex):
    problem = arcs("S A 4, S B 1, B A 1, A G 5", h={"B": 5})
    ours = ex.run(problem, convention="aima")
    assert "--duplicates update" in str(ours.check())
    mine = repeated(ex, ours, "mine", "astar", {})
    assert cli.json("check", mine.id, status=1)["cause"] == "missed-reopening"
    for course in ("aima", "cs188"):
        assert cli.json("check", mine.id, "--convention", course)["ok"]
    with pytest.raises(InputError, match="option of a recorded search"):
        ex.record(width=2)
