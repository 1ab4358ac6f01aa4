import random
from itertools import product

import pytest

from explorer import Explorer, InputError
from explorer.formats.loose_lists import readings
from tests.support import arcs

CHAIN = arcs("S B 1, B C 1, C G 1, S A 9")


@pytest.mark.parametrize("problem", [CHAIN, CHAIN.built_in()], ids=["python", "graph"])
@pytest.mark.parametrize("typed", ["S-B-C-G", "s b c g", "SBCG", "sbcg", "[S, B, C, G]", "['S', 'B', 'C', 'G']"])
def test_an_answer_is_graded_however_its_one_reading_is_typed(problem, typed):
    assert Explorer.grade(problem, typed, "ucs")
    assert Explorer.grade(problem, typed.replace("B", "A").replace("b", "a"), "ucs").step == 2


def test_names_may_hold_what_separates_them():
    assert Explorer.grade("romania", "arad-sibiu-rimnicu vilcea-fagaras-pitesti")
    assert Explorer.grade([[3, 12], [2, 4]], "[3, 12, 2]")


def test_an_answer_with_two_readings_or_none_is_refused():
    with pytest.raises(InputError, match=r"may mean S, AB, G or S, A, B, G|may mean S, A, B, G or S, AB, G"):
        Explorer.grade(arcs("S A 1, A B 1, B G 1, S AB 5").built_in(), "SABG")
    with pytest.raises(InputError, match="BC"):
        Explorer.grade(CHAIN.built_in(), "S, BC, G")


def test_names_that_run_together_are_read_as_brute_force_reads_them():
    rng = random.Random(0)
    for _ in range(100):
        names = rng.sample(["a", "b", "ab", "ba", "aa", "aba"], 3)
        text = "".join(rng.choices("ab", k=rng.randint(1, 5)))
        every = [list(some) for n in range(1, 6) for some in product(names, repeat=n) if "".join(some) == text]
        found = readings(text, names)
        assert len(found) == min(len(every), 2)
        assert all(reading in every for reading in found)
