"""Maps (.map) and scenarios (.scen) of the Moving AI Lab."""

import re
from dataclasses import dataclass
from math import inf

import numpy as np

from explorer.errors import shorten
from explorer.formats.problems.grids.legend import UNIT_STEPS, what_blocks
from explorer.formats.problems.grids.values import require_size
from explorer.formats.text.left_out import leave_out_lines
from explorer.formats.text.source import Source
from explorer.problems.grids.grid_map import LAND, WALL, WATER, GridMap

SCENARIO_ROUNDING = 0.01
_TERRAIN = dict.fromkeys(".GS", LAND) | dict.fromkeys("@OT", WALL) | {"W": WATER}


def read_map(source: Source) -> GridMap:
    lines = [(number, line.strip()) for number, line in enumerate(source.text().upper().split("\n"), 1) if line.strip()]
    top = next((index for index, (_, line) in enumerate(lines[:50]) if line == "MAP"), None)
    header = dict(re.findall(r"^(HEIGHT|WIDTH)\s+(\d{1,9})$", "\n".join(line for _, line in lines[: top or 0]), re.M))
    if top is None or len(header) < 2:
        raise source.error('a map starts with the lines "type octile", "height N", "width N" and "map"')
    for number, line in lines[:top]:
        if line.startswith("TYPE") and (kind := line[4:].strip().lower()) != "octile":
            raise source.error(f'the map has the type "{shorten(kind)}", and only "octile" maps can be read', number)
    if source.wall or source.floor or source.weight:
        raise source.error("a Moving AI map fixes its own terrain, so --wall, --floor and --weight do not apply")
    if notes := [number for number, line in lines[:top] if line.split()[0] not in ("TYPE", "HEIGHT", "WIDTH")]:
        as_typed = source.text().split("\n", notes[-1])
        leave_out_lines(source, ((number, as_typed[number - 1]) for number in notes))
    height, width, rows = int(header["HEIGHT"]), int(header["WIDTH"]), lines[top + 1 :]
    require_size(source, height, width)
    for number, row in rows:
        if stray := re.search("[^.GS@OTW]", row):
            raise source.error(f'"{stray[0]}" is not a terrain; use . for open ground and @ for a wall', number)
        if len(row) != width:
            raise source.error(f"the row has {len(row)} cells, but the width is {width}", number)
    if len(rows) != height:
        raise source.error(f"there are {len(rows)} rows, but the height is {height}")
    cells = "".join(row for _, row in rows)
    water = ["W is water, which is entered only from water"] if "W" in cells else []
    source.account.read_as += [what_blocks([wall for wall in "@OT" if wall in cells]), *water, UNIT_STEPS]
    terrain = cells.translate(str.maketrans(_TERRAIN)).encode()
    return GridMap(source.name, np.frombuffer(terrain, np.uint8).reshape(height, width).copy())


@dataclass(frozen=True)
class Scenario:
    map: str
    """The map's base name. The folders in a scenario file are those of whoever wrote it."""
    start: str
    goal: str
    cost: float
    """Infinite if there is no path."""
    size: tuple[int, int]
    """The width and height that it takes the map to have."""
    line: int

    def require_fit(self, source: Source, grid: GridMap) -> None:
        if (size := grid.terrain.shape[::-1]) != self.size:
            said, real = ("{} wide and {} high".format(*pair) for pair in (self.size, size))
            raise source.error(f"the scenario is for a map {said}, but {self.map} is {real}", self.line)


def read_scenarios(source: Source) -> list[Scenario]:
    scenarios = []
    for number, line in enumerate(source.text().split("\n"), 1):
        if not line.strip() or line.strip().lower().startswith("version"):
            continue
        cells = line.rsplit(None, 7)
        if len(cells) != 8 or not re.fullmatch(r"(\d{1,9} ){6}\d+(\.\d*)?", " ".join(cells[1:])):
            wanted = "bucket, map, width, height, start x and y, goal x and y, and length"
            raise source.error(f'expected {wanted}, but found "{shorten(line.strip())}"', number)
        name = re.split(r"[/\\]", cells[0].split(None, 1)[-1])[-1]
        start, goal, length = ",".join(cells[3:5]), ",".join(cells[5:7]), float(cells[7])
        cost = inf if length == 0 and start != goal else length  # Dragon Age's mark for no path
        scenarios.append(Scenario(name, start, goal, cost, (int(cells[1]), int(cells[2])), number))
    if not scenarios:
        raise source.error("there are no scenarios")
    return scenarios
