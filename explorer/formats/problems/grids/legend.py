"""The rule for every grid: each cell is known to be a wall, open ground or a cost, or else it is asked about."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import isnan

import numpy as np
from numpy.typing import NDArray

from explorer.errors import InputError, shorten
from explorer.formats.problems.attributes.weights import UNIT
from explorer.formats.text.source import Source
from explorer.formats.text.tables import field_named
from explorer.jit.values import Flags, Integers
from explorer.problems.grids.grid_map import GridMap

NO_WALL = "none"
MAX_WEIGHT = 1e15
UNIT_STEPS = "every step costs its length"
_TRUTH = {"true": "1", "false": "0"}
_ALL_COSTS = {NO_WALL: "every other value is a cost"}

Values = NDArray[np.number]


def spelled(value: object) -> str:
    """As `--wall` would take it."""
    return str(value).removesuffix(".0")


def _said_of(names: Sequence[str], of_one: str, of_several: str) -> str:
    *others, last = (shorten(name, 30) for name in names)
    return f"{', '.join(others)} and {last} {of_several}" if others else f"{last} {of_one}"


def what_blocks(walls: Sequence[str]) -> str:
    return _said_of(walls or ["nothing"], "blocks", "block")


class Legend:
    """What `--wall` and `--floor` say of some values, and then what their format knows of the rest.

    `values` has a number for each cell. Or else the cell (x, y) holds `symbols[places[y, x]]`, and was on the line
    `lines[y]`; then `values` has a number for each symbol, which is NaN if it spells none.
    """

    def __init__(
        self,
        source: Source,
        values: Values,
        symbols: Sequence[str] = (),
        places: Integers | None = None,
        lines: Sequence[int] = (),
        noun: str = "value",
    ) -> None:
        self.source, self.values, self.noun = source, values, noun
        self._symbols, self._places, self._lines = symbols, places, lines
        self.all_are_costs = NO_WALL in map(str.lower, source.wall)
        self.ignores_costs = source.weight is not None and field_named(source, "weight", [noun], UNIT) is None
        self._wall_names = [name for name in dict.fromkeys(source.wall) if name.lower() != NO_WALL]
        self.walls, self.floor = self._named("wall", self._wall_names), self._named("floor", source.floor)
        self._ends = np.zeros(values.shape, bool)
        self.unknown = ~(self.walls | self.floor) if source.wall or source.floor else np.ones(values.shape, bool)
        self.has_labels = bool(source.floor) and not np.isnan(values[self.floor]).all()
        """Some numbers stand for kinds of cell, so the others may be no costs either."""
        if source.floor and (both := self.walls & self.floor).any():
            raise source.error(f'both --wall and --floor name "{shorten(self._first(both)[0])}"')
        if values.dtype.kind == "f":
            self.know_walls(values == np.inf, "inf")

    def _named(self, option: str, names: Sequence[str]) -> Flags:
        named = np.zeros(self.values.shape, bool)
        for name in names:
            if not (cells := self._holding(name)).any():
                raise self.source.error(f'no cell holds "{shorten(name)}", which --{option} names')
            named |= cells
        return named

    def _holding(self, name: str) -> Flags:
        """As it is typed, or as the same number."""
        cells = np.zeros(self.values.shape, bool)
        if name in self._symbols:
            cells[self._symbols.index(name)] = True
        with suppress(ValueError), np.errstate(over="ignore"):
            if not isnan(number := float(_TRUTH.get(name.lower(), name))):
                cells |= self.values == number
            else:
                cells |= [one.lower() == "nan" for one in self._symbols] if self._symbols else np.isnan(self.values)
        return cells

    def _settle(self, among: Flags, kind: Flags) -> bool:
        """The options come first. It narrows `among` to the cells still unknown, and gives whether any are."""
        among &= self.unknown
        kind |= among
        self.unknown ^= among
        return bool(among.any())

    def know_walls(self, among: Flags, name: str) -> None:
        if self._settle(among, self.walls):
            self._wall_names.append(name)

    def know_floor(self, among: Flags) -> None:
        self._settle(among, self.floor)

    def know_ends(self, among: Flags) -> None:
        """These are letters, which hide their cell's value."""
        self._settle(among, self._ends)

    def of_cells(self, values: NDArray) -> NDArray:
        return values if self._places is None else values[self._places]

    def _first(self, among: Flags) -> tuple[str, int, int]:
        """What the first such cell holds, and its x and y."""
        cells = self.of_cells(among)
        y, x = divmod(int(cells.argmax()), cells.shape[1])
        return spelled(self.values[y, x]) if self._places is None else self._symbols[self._places[y, x]], x, y

    def ask(self, among: Flags, walls: Mapping[str, str] | None = None, **otherwise: Mapping[str, str]) -> InputError:
        """About the first such cell. `walls` and `otherwise` are further answers."""
        held, x, y = self._first(among)
        line = self._lines[y] if self._lines else None
        if not held:
            return self.source.error(f"at {x},{y}, the cell is missing", line)
        what = f'"{shorten(held)}"' if self._symbols else f"the {self.noun} {held}"
        doubt = f"at {x},{y}, {what} could be a wall or open ground"
        choices = {held: "it blocks", **(walls or {})}
        return self.source.ask(doubt, "wall", choices, line, floor={held: "it is open"}, **otherwise)

    def _require_costs(self, least: float, most: float) -> None:
        """Of the values that nothing has explained, which lie between these two."""
        if not (least >= 0 and most <= MAX_WEIGHT):
            raise self.ask(self.unknown & ~((self.values >= 0) & (self.values.astype(float) <= MAX_WEIGHT)))
        if self.all_are_costs or (self.walls.any() and self.ignores_costs):
            return
        if self.has_labels:
            if most > 0 or not self.walls.any():
                raise self.ask(self.unknown & (self.values > 0) if most > 0 else self.unknown, _ALL_COSTS)
            self.know_floor(self.unknown.copy())
        elif least == 0 and (most > 0 or self.floor.any()):  # as many maps write 0 for open ground as for a wall
            highest = spelled(self.values[self.unknown].max())
            walls = {"0": "0 is a wall", highest: f"{highest} is a wall"} | _ALL_COSTS
            otherwise = {"floor": {"0": "0 is open ground"}} if self.walls.any() else {}
            raise self.source.ask("a cell of 0 could be a wall or open ground", "wall", walls, None, **otherwise)

    def _weights(self) -> tuple[Values | None, str]:
        """What each cell costs, and the rule in words. If all open cells have one value, it only marks them as open."""
        if not self.unknown.any():
            return None, UNIT_STEPS
        costs = self.values[self.unknown]
        least, most = costs.min(), costs.max()
        self._require_costs(float(least), float(most))
        if self.ignores_costs or not self.unknown.any():
            return None, UNIT_STEPS
        weights, rule = self.values, f"a step costs its length times the {self.noun} of the cell entered"
        if self.floor.any():
            weights, least, most = np.where(self.floor, 1, weights), min(least, 1), max(most, 1)
        if least == most == 1:
            return None, UNIT_STEPS
        if least == most and self.source.weight is None:
            return None, f"{UNIT_STEPS}, since all open cells have the one {self.noun} {spelled(least)}"
        rule += f", from {spelled(least)} to {spelled(most)}"
        if self.floor.any():
            rule += "; floor costs 1"
        if self._ends.any():
            weights, rule = np.where(self._ends, least, weights), f"{rule}; a lettered cell costs {spelled(least)}"
        return self.of_cells(weights), rule

    def grid(self) -> GridMap:
        if self.walls.all():
            raise self.source.error("every cell is a wall")
        weights, step_rule = self._weights()
        floors = [_said_of(self.source.floor, "is open", "are open")] if self.source.floor else []
        self.source.account.read_as += [what_blocks(self._wall_names), *floors, step_rule]
        return GridMap(self.source.name, self.of_cells(~self.walls).view(np.uint8), weights)
