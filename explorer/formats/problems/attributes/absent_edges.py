"""Costs that stand for no edge: the values of `--no-edge`, and negative ones beside pgRouting's `reverse_cost`."""

from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from explorer.errors import InputError, shorten
from explorer.formats.text.ambiguity import AmbiguityError
from explorer.formats.text.numbers import Complain, parse_numbers
from explorer.formats.text.source import Source
from explorer.formats.text.tables import folded
from explorer.problems.graphs.network import Network

NO_MARK = "none"
Costs = NDArray[np.float64]


def _value(text: str) -> float | str:
    """The same for `-1` and `-1,0`, and for `X` and `x`."""
    with suppress(ValueError):
        if (number := float(text.replace("−", "-").removesuffix(",0").removesuffix(",00"))) == number:
            return number
    return text.strip().casefold()


def marked_absent(source: Source, cells: Sequence[str]) -> list[bool]:
    """Which cells hold a value of `--no-edge`. Each of those must be in some cell."""
    marks = {_value(mark): mark for mark in source.no_edge if mark.lower() != NO_MARK}
    values = {cell: _value(cell) for cell in set(cells)}
    if unmatched := marks.keys() - values.values():
        raise source.error(f'--no-edge "{shorten(marks[unmatched.pop()])}" matches none of its costs')
    source.account.read_as += [f'"{shorten(mark, 30)}" is no edge' for mark in marks.values()]
    return [values[cell] in marks for cell in cells]


def costs_or_nan(source: Source, cells: Sequence[str], separator: str, complain: Complain) -> Costs:
    """NaN stands for no edge."""
    if not source.no_edge:
        return np.asarray(parse_numbers(cells, separator, source.decimal, "cost", complain))
    is_absent = marked_absent(source, cells)
    present = ["0" if absent else cell for cell, absent in zip(cells, is_absent, strict=True)]
    return np.where(is_absent, np.nan, parse_numbers(present, separator, source.decimal, "cost", complain))


def drop_absent(source: Source, network: Network) -> None:
    if source.no_edge:
        exists = ~np.isnan(network.costs)
        network.sources, network.targets = network.sources[exists], network.targets[exists]
        network.costs = network.costs[exists]


def ask_if_no_edge(fault: InputError, cost: float) -> AmbiguityError:
    return AmbiguityError(str(fault), "no_edge", {f"{cost:.15g}": "if that means that there is no edge"})


def reverse_pair(source: Source, fields: Collection[str], weight: str | None) -> tuple[str, str] | None:
    """The fields with an edge's cost each way, as `cost` and `reverse_cost`, unless `--direction` names another."""
    by_heading = {folded(name): name for name in fields}
    for forward in filter(None, (weight, by_heading.get("cost"))):
        if (backward := by_heading.get(f"reverse{folded(forward)}")) and backward != weight:
            return (forward, backward) if folded(source.direction or backward) == folded(backward) else None
    return None


def lay_both_ways(
    source: Source, network: Network, pair: tuple[str, str], costs: Costs, two_way: bool | Sequence[bool]
) -> None:
    """Turns edges into arcs as pgRouting does. `costs` has a row for each of `pair`.

    If the network's costs are from another field, it keeps them, and the pair says only which arcs there are.
    """
    ends, each_way = np.column_stack([network.sources, network.targets]), costs.T.ravel()
    exists = (each_way >= 0) & (each_way < np.inf)
    mirrored = np.full(len(ends), two_way, bool).repeat(2)[exists]
    network.sources, network.targets = ends.ravel()[exists], ends[:, ::-1].ravel()[exists]
    network.costs = (each_way if network.cost_name == pair[0] else network.costs.repeat(2))[exists]
    network.add_reverse_arcs(mirrored)
    source.account.read_as.append(f'"{shorten(pair[1], 30)}" is for the way back, and a negative cost is no edge')
