"""A grid from an array, with one number for each cell."""

import numpy as np
from numpy.typing import NDArray

from explorer.formats.problems.grids.legend import Legend
from explorer.formats.text.source import Source
from explorer.problems.grids.grid_map import MAX_CELLS, GridMap


def require_size(source: Source, height: int, width: int) -> None:
    if not (height > 0 and 0 < height * width <= MAX_CELLS):
        raise source.error(f"the map has {height * width:,} cells; it may have from 1 to {MAX_CELLS:,}")


def from_array(source: Source, array: NDArray[np.generic]) -> GridMap:
    """`array[y, x]` is a cell. The masked cells of a masked array are walls."""
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        found = f"has the shape {array.shape}" if array.ndim != 2 else f"holds {array.dtype}"
        raise source.error(f"a grid is an array of numbers in two dimensions, but this {found}")
    require_size(source, *array.shape)
    legend = Legend(source, np.asarray(array, np.uint8 if array.dtype == bool else None))
    if np.ma.is_masked(array):
        legend.unknown |= np.ma.getmaskarray(array)  # whatever an option says of the value under the mask
        legend.know_walls(np.ma.getmaskarray(array).copy(), "a masked cell")
    return legend.grid()
