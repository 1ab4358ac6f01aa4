import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from explorer.analysis.replay.search_tree import search_tree
from tests.support import random_problem


def words(name):
    return [element.text for element in ElementTree.parse(name).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(
    ("suffix", "opening"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF"), ("dot", b"digraph")]
)
@pytest.mark.parametrize("problem", ["eight-puzzle", "rooms"])
def test_each_format_is_written(cli, problem, suffix, opening):
    cli("run", problem)
    cli("draw", "last", "-o", f"picture.{suffix}")
    assert Path(f"picture.{suffix}").read_bytes().startswith(opening)


def test_a_tree_shows_order_costs_duplicates_and_names_intact(ex, write):
    name = write("g.csv", "from,to,cost\n北京,Iași,1\nIași,<b>&\\N,2\n")
    ex.run(name, heuristic={"北京": 3, "Iași": 2, "<b>&\\N": 0}, start="北京", goal="<b>&\\N", undirected=True).draw(
        "t.svg"
    )
    assert {"北京", "Iași", "<b>&\\N", "#2", "1 + 2 = 3", "duplicate"} <= set(words("t.svg"))


def test_a_big_tree_is_folded_to_the_stated_size(ex):
    run = ex.run("eight-puzzle-hardest")
    assert f"Folded to 25 of {run.generated + 1:,} nodes" in run.draw("t.svg", max_nodes=25)
    tree = search_tree(run.reader, 25)
    assert sum(1 + branch.folded for branch in tree.branches) == run.generated + 1
    assert [branch.state for branch in tree.branches if branch.on_solution][-1] == "123456780"


@pytest.mark.parametrize("algorithm", ["astar", "dfs", "ids", "idastar", "branch-bound", "beam"])
@pytest.mark.parametrize("seed", range(12))
def test_the_marked_branches_are_the_solution(ex, algorithm, seed):
    run = ex.run(random_problem(seed, 6), algorithm)
    marked = [branch for branch in search_tree(run.reader, 5000).branches if branch.on_solution]
    assert ([branch.state for branch in marked], sum(branch.cost or 0 for branch in marked)) == (
        run.path,
        run.cost or 0,
    )


def test_a_bad_name_writes_nothing(cli):
    cli("run", "romania")
    assert ".svg" in cli("draw", 1, "-o", "tree.jpg", status=2)
    assert "cannot write" in cli("draw", 1, "-o", "nowhere/tree.svg", status=2)


@pytest.mark.parametrize(
    ("tree", "labels"),
    [
        ({"A": {"x": 2, "y": 4}, "B": {"z": 1}}, {"x p=0.5", "y p=0.5", "z p=1"}),
        (
            {"A": {"chance": [[1, 2], [0, 4]]}, "B": {"chance": [[0.25, 2], [0.75, 4]]}},
            {"p=1", "p=0", "p=0.25", "p=0.75"},
        ),
    ],
)
def test_each_move_of_chance_has_its_probability_and_keeps_its_name(ex, write, tree, labels):
    ex.run(write("t.json", json.dumps({"tree": tree})), "expectimax").draw("t.svg")
    assert {word.strip() for word in words("t.svg") if "p=" in word} == labels


def test_equal_chances_that_were_not_all_met_have_no_probability(ex, write):
    ex.run(write("t.json", "[[1, 2, 3], [4, 5]]"), "expectimax", max_generated=3).draw("t.svg")
    assert not any("p=" in word for word in words("t.svg"))
