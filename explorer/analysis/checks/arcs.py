"""Look-ups among many arcs at once."""

import numpy as np

from explorer.analysis.graph.digraph import Distances, least_arcs, paired
from explorer.store.traces.reader import Floats, Integers


class Figures:
    """Several figures under each key."""

    def __init__(self, keys: Integers, figures: Floats) -> None:
        # Complex numbers sort by their real part and then their imaginary part. The ends are sentinels.
        self._sorted = np.concatenate([[-np.inf], np.sort(keys + 1j * figures), [np.inf]])

    def _at(self, places: Integers, keys: Integers) -> Floats:
        found = self._sorted[places]
        return np.where(found.real == keys, found.imag, np.inf)

    def least(self, keys: Integers) -> Floats:
        """Infinite where a key has none."""
        return self._at(np.searchsorted(self._sorted.real, keys), keys)

    def nearest(self, keys: Integers, figures: Floats) -> Floats:
        """Each key's figure that is closest to the one given. Infinite where it has none."""
        places = np.searchsorted(self._sorted, keys + 1j * figures)
        below, above = self._at(places - 1, keys), self._at(places, keys)
        return np.where(abs(figures - below) < abs(above - figures), below, above)


class Arcs:
    """Between states that are numbered below `size`."""

    def __init__(self, size: int, sources: Integers, targets: Integers, costs: Floats) -> None:
        self.size, self.sources, self.targets, self.costs = size, sources, targets, costs
        self._costs = Figures(self._pairs(sources, targets), costs)

    def _pairs(self, sources: Integers, targets: Integers) -> Integers:
        return sources * self.size + targets

    def least_cost(self, sources: Integers, targets: Integers) -> Floats:
        """Infinite where there is no arc."""
        return self._costs.least(self._pairs(sources, targets))

    def nearest_cost(self, sources: Integers, targets: Integers, costs: Floats) -> Floats:
        """Of parallel arcs, the one whose cost is closest to the one given."""
        return self._costs.nearest(self._pairs(sources, targets), costs)

    def ways_to(self, goals: Integers) -> Distances:
        graph = least_arcs(self.size, paired(self.sources, self.targets), self.costs)
        return graph.distances(graph.marking(goals), backward=True)
