"""An algorithm with a loop of its own, and a domain's heuristic, that each declare an option."""

import runpy
from pathlib import Path
from typing import ClassVar

from explorer import Algorithm, Option, register_algorithm, register_domain
from explorer.problems.instance import Heuristic
from explorer.search.loops.open_closed import OpenClosedSearch

LAMPS = runpy.run_path(str(Path(__file__).parents[1] / "problems" / "outside_domain.py"))
SEED = Option("seed", int, "Seed", "The same seed gives the same search", "N", default=0)
SHARE = Option("share", float, "Share", "part: how much of the estimate counts", "S", default=1.0)


class Scattered:
    """An order of Open that follows from the seed alone."""

    def __init__(self, seed):
        self.seed = seed

    def place(self, g, h):
        return (g * 7919 + self.seed * (h + 1) * 31) % 101, 0.0


class HopSearch(OpenClosedSearch):
    def __init__(self, plan, compiled):
        super().__init__(plan, compiled)
        self.order = Scattered(plan.options.seed)


@register_domain
class Dimmed(LAMPS["Lamps"]):
    kind = name = "dimmed"
    heuristics = ("lit", "part")
    heuristic_options: ClassVar = {"part": (SHARE,)}

    def built_in(self, name, share=None):
        if name != "part":
            return super().built_in(name)
        return Heuristic(name, LAMPS["LampSpace"](share, self.price), compilable=False)


register_algorithm(Algorithm("hops", "in an order drawn from --seed", options=(SEED, "duplicates"), loop=HopSearch))
