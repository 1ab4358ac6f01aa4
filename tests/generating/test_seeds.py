"""A seed gives the instances that it gave in the first release, from which these digests were taken."""

from hashlib import sha256
from random import Random

import pytest

from explorer.experiments.suite import read_suite
from explorer.formats.text.source import Source
from explorer.testing.cases.graphs import GraphCase
from explorer.testing.cases.grids import GridCase
from explorer.testing.options import Rules


def digest(things):
    return sha256(repr(things).encode()).hexdigest()[:12]


@pytest.mark.parametrize(
    ("block", "then"),
    [
        ({"generate": "tiles", "depths": [1, 6], "size": "2x3"}, "d40129999940"),
        ({"generate": "grid", "width": 9, "height": 7, "walls": 0.3}, "3d311acb6793"),
        ({"generate": "graph", "nodes": 12, "degree": 3}, "a7087376954d"),
        ({"generate": "tree", "branching": 2, "height": 4}, "9df5ef7c5cf0"),
        ({"problem": "tiles", "starts": ["123/450", "123/405", "123/045", "023/145"], "sample": 2}, "a8afc5409b92"),
    ],
)
def test_the_instances_of_a_suite(block, then):
    suite = read_suite({"instances": [block | {"seed": 7}], "configurations": [{}]})
    problems = [one.problem.text() if isinstance(one.problem, Source) else one.problem for one in suite.entries]
    assert digest([problems, [(one.name, one.settings, one.expected) for one in suite.entries]]) == then


@pytest.mark.parametrize(
    ("kind", "rules", "then"),
    [
        (GridCase, Rules(), "678f2eaab7d5"),
        (GridCase, Rules(weighted=True), "2398f0e24a36"),
        (GraphCase, Rules(), "a29d59004509"),
        (GraphCase, Rules(consistent=True, undirected=True), "5bd9286b0579"),
    ],
)
def test_the_cases_of_a_hunt(kind, rules, then):
    random = Random(7)
    assert digest([kind.generated(random, rules, step / 40).request() for step in range(41)]) == then
