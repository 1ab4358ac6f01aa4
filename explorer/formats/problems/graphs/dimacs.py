"""Shortest-path graphs (.gr) and coordinates (.co) of the 9th DIMACS Challenge."""

import io
import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.errors import InputError, shorten
from explorer.formats.text.left_out import leave_out_lines, left_out_of
from explorer.formats.text.source import Source
from explorer.problems.account import Account
from explorer.problems.graphs.network import Network

MAX_NODES = 50_000_000


def coordinates_beside(graph: Path) -> Path | None:
    return path if (path := graph.with_suffix(".co")).is_file() else None


class _Lines:
    """The `p` line of a file, and the lines of three numbers that follow it."""

    def __init__(self, source: Source, heading: str, pattern: str, usage: str) -> None:
        self._source, self._usage, text = source, usage, source.text().lower()
        if not (match := re.search(rf"^[ \t]*{pattern}[ \t]*$", text, re.MULTILINE)):
            raise source.error(f'there is no line "{heading}"')
        above = enumerate(text[: match.start()].split("\n"), 1)
        leave_out_lines(source, [(number, line) for number, line in above if line.strip()[:1] not in ("", "c")])
        self.sizes = [int(size) for size in match.groups()]
        self._first_line, self._body = text.count("\n", 0, match.end()) + 1, text[match.end() :]
        try:
            with warnings.catch_warnings(action="ignore"):  # about a file with no such lines
                rows = np.loadtxt(io.StringIO(self._body), "U2,f8,f8,f8", comments="c", ndmin=1)
        except ValueError:
            raise self.error(None, "") from None
        self.columns = rows["f1"], rows["f2"], rows["f3"]
        self.check(rows["f0"] == usage[0], f'expected "{usage}"')

    def error(self, row: int | None, message: str) -> InputError:
        """The error for a row, or else for the first line that is malformed."""
        numbered = enumerate(self._body.split("\n"), self._first_line)
        lines = ((number, line) for number, line in numbered if line.partition("c")[0].strip())
        for index, (number, line) in enumerate(lines):
            well_formed = re.fullmatch(r"\s*\w(\s+[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?){3}\s*(c.*)?", line, re.ASCII)
            if index == row or (row is None and not well_formed):
                cause = message or f'expected "{self._usage}"'
                return self._source.error(f'{cause}, in "{shorten(line.strip())}"', number)
        return self._source.error(f'expected lines of the form "{self._usage}"')

    def check(self, good: Any, message: str) -> None:
        if not good.all():
            raise self.error(int(good.argmin()), message)

    def node_numbers(self, column: int, count: int) -> Any:
        ids = self.columns[column]
        self.check((ids >= 1) & (ids <= count) & (ids == ids.round()), f"nodes are numbered from 1 to {count}")
        return ids.astype(np.int32) - 1


def _read_positions(source: Source, count: int) -> Any:
    lines = _Lines(source, "p aux sp co NODES", r"p\s+aux\s+sp\s+co\s+(\d{1,18})", "v ID X Y")
    positions = np.full((count, 2), np.nan)
    nodes, points = lines.node_numbers(0, count), np.column_stack(lines.columns[1:])
    positions[nodes] = points
    lines.check((positions[nodes] == points).all(axis=1), "a later line gives this node another position")
    return positions


def read_dimacs(source: Source) -> Network:
    lines = _Lines(source, "p sp NODES ARCS", r"p\s+sp\s+(\d{1,18})\s+(\d{1,18})", "a FROM TO COST")
    (nodes, arcs), costs = lines.sizes, lines.columns[2]
    if nodes > min(MAX_NODES, 2 * len(costs) + 1_000_000):
        raise source.error(f"{nodes:,} nodes is past the limit: {MAX_NODES:,}, of which a million may have no arc")
    sources, targets = lines.node_numbers(0, nodes), lines.node_numbers(1, nodes)
    lines.check((costs >= 0) & (costs < np.inf), "a cost must be a finite number and not negative")
    if arcs != len(costs):
        raise source.error(f"the p line promises {arcs:,} arcs, but there are {len(costs):,}")
    network = Network(source.name, list(map(str, range(1, nodes + 1))), sources, targets, costs.copy())
    if source.companion:
        coordinates = replace(source.companion, account=Account())
        network.positions = _read_positions(coordinates, nodes)
        source.account.left_out += left_out_of(coordinates)
        # The format's longitudes and latitudes are whole millionths of a degree, so fractions can only be of degrees.
        network.per_degree = 1 if (network.positions % 1 > 0).any() else 1e6
        network.in_degrees = network.per_degree == 1
    if source.undirected:
        network.add_reverse_arcs()
    return network
