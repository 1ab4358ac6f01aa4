"""Tells what a table or a text file holds: edges, a matrix, lists of neighbours, a grid or a maze."""

import re
from collections.abc import Mapping
from typing import Any

from explorer.formats.problems.graphs.edge_table import heads_edges, read_edges
from explorer.formats.problems.graphs.matrix import find_matrix, read_matrix
from explorer.formats.problems.graphs.typed_lists import looks_like_lists, read_lists
from explorer.formats.problems.grids.grid_table import is_cell, read_grid_table
from explorer.formats.problems.grids.mazes import looks_like_maze, read_maze
from explorer.formats.problems.grids.movingai import read_map
from explorer.formats.text.numbers import is_number
from explorer.formats.text.sheet import Sheet, body, read_sheet
from explorer.formats.text.source import Source
from explorer.formats.text.tables import names_columns, spread_values
from explorer.problems.graphs.network import Network
from explorer.problems.grids.grid_map import GridMap

_READINGS = {
    "edges": "each row is source, target, cost",
    "matrix": "each row has the costs from one node",
    "grid": "each number is a cell of a map",
}
_ONLY_FOR_GRIDS = ("wall", "floor", "moves", "corners", "order")
_EDGE_COLUMNS = 3
_COUNTS_THEN_EDGE = re.compile(r"\s*+(\d++ *+\n\s*+){1,2}\d++ ++\d")


def _ask(source: Source, doubt: str, *layouts: str) -> Exception:
    return source.ask(doubt, "layout", {layout: _READINGS[layout] for layout in layouts})


def implied_layout(given: Mapping[str, Any]) -> dict[str, str]:
    """A setting that only grids take says what a table is."""
    return {"layout": "grid"} if given.keys() & _ONLY_FOR_GRIDS else {}


def require_not_meant_as_grid(source: Source, network: Network, start: object) -> None:
    """A start of x,y, in a table of numbers that was read as a graph."""
    is_stray_cell = re.fullmatch(r"[(\[]?\d+, ?\d+[)\]]?", str(start)) and network.find(start) is None
    if source.layout is None and is_stray_cell and all(map(is_number, network.names)):
        raise _ask(source, f"this was read as a graph, but the start {start} is a cell", "grid")


def _could_be_grid(sheet: Sheet) -> bool:
    """It has no names, and either a wall or more columns than a list of edges."""
    rows = [row.cells for row in body(sheet.head, is_cell)]
    is_wide = min(map(len, rows), default=0) > _EDGE_COLUMNS
    return (is_wide or any("#" in cells[1:] for cells in rows)) and all(all(map(is_cell, cells)) for cells in rows)


def read_table(source: Source) -> Network | GridMap:
    if source.suffix != ".xlsx" and (source.layout == "lists" or (source.layout is None and looks_like_lists(source))):
        return read_lists(source)
    if source.layout == "lists":
        raise source.error("--layout lists is for text, and not for a workbook")
    with read_sheet(source) as sheet:
        return read_grid_table(sheet) if source.layout == "grid" else _read_sheet(sheet)


def _read_sheet(sheet: Sheet) -> Network | GridMap:
    source = sheet.source
    spread_values(sheet)
    if source.layout == "edges" or (names_columns(source, "source", "target") and source.layout is None):
        return read_edges(sheet)
    matrix = find_matrix(sheet)
    if source.layout == "matrix":
        if matrix is None:
            raise source.error("a matrix has as many rows as columns, not counting their names, and this does not")
        return read_matrix(matrix)
    if matrix is not None and matrix.is_evident and not heads_edges(matrix):
        if matrix.could_be_edges:
            raise _ask(source, "this could be a list of edges or an adjacency matrix", "edges", "matrix")
        return read_matrix(matrix)
    if not _could_be_grid(sheet):
        return read_edges(sheet)
    if matrix is not None and not (matrix.row_names or matrix.column_names):
        raise _ask(source, "this could be an adjacency matrix or a grid", "matrix", "grid")
    return read_grid_table(sheet)


def read_text(source: Source) -> Network | GridMap:
    if source.layout in (None, "grid"):
        if re.match(r"\s*type\s+octile", source.text(), re.I):
            return read_map(source)
        if looks_like_maze(source) and (source.layout or not _COUNTS_THEN_EDGE.match(source.text())):
            return read_maze(source)
    return read_table(source)
