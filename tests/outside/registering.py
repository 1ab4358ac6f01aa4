"""A fixture that the tests of the player share."""

import runpy
from pathlib import Path

import pytest

from explorer.kinds import SEARCH_KINDS, kind_of
from explorer.search.algorithms import ALGORITHMS
from explorer.search.options import OPTIONS


@pytest.fixture
def walk():
    """What random_walk.py defines. It is registered for this test only."""
    before = [(registry, dict(registry)) for registry in (ALGORITHMS, OPTIONS, SEARCH_KINDS)]
    yield runpy.run_path(str(Path(__file__).with_name("random_walk.py")))
    for registry, entries in before:
        registry.clear()
        registry.update(entries)
    kind_of.cache_clear()
