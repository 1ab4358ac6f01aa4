"""Grids from files of pixels or numbers that are not text: pictures, and NumPy's .npy."""

import io
import warnings
from math import prod

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from explorer.errors import InputError, shorten
from explorer.formats.problems.grids.values import Values, blocked_cells, from_array, require_size, weighted_map
from explorer.formats.text.source import Source
from explorer.problems.grids.grid_map import MAX_CELLS, GridMap

_FORMATS = ("PNG", "BMP", "PPM")
_GREY = "grey"


def read_npy(source: Source) -> GridMap:
    """The array lies over the file's own bytes, so a header that claims more than there is costs nothing."""
    file, npy = io.BytesIO(source.data), np.lib.format
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):
            shape, by_columns, dtype = read_header(file)
    except Exception as error:  # the header is a Python literal, and fails in as many ways
        raise source.error(f"not an array that NumPy saved ({shorten(error, 80)})") from None
    if len(shape) == 2:
        require_size(source, *shape)
    if dtype.hasobject:
        raise source.error("it holds Python objects, which are never unpickled; save an array of numbers")
    try:
        array = np.frombuffer(source.data, dtype, prod(shape), file.tell())
        array = array.reshape(shape, order="F" if by_columns else "C")
    except (ValueError, OverflowError):
        raise source.error(f"the file is too short for an array of the shape {shorten(shape)}") from None
    return from_array(source, array)


def decoded_picture(source: Source) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(source.data), formats=_FORMATS)
        require_size(source, picture.height, picture.width)
        picture.load()
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise source.error(f"the picture has more than {MAX_CELLS:,} pixels, the limit") from None
    except Image.UnidentifiedImageError:
        raise source.error("not a PNG, BMP or PGM picture") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise source.error(f"the picture is damaged ({shorten(error, 80)})") from None
    return picture


def _on_white(picture: Image.Image) -> Image.Image:
    """What is transparent counts as the paper that shows through."""
    if not picture.has_transparency_data or picture.mode.startswith(("I", "F")):
        return picture
    picture = picture.convert("RGBA")
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    return paper


def _has_colour(picture: Image.Image, among: NDArray[np.bool_]) -> bool:
    if picture.mode not in ("P", "RGB"):
        return False
    red, green, blue = map(np.asarray, picture.convert("RGB").split())
    return bool((((red != green) | (green != blue)) & among).any())


def read_picture(source: Source) -> GridMap:
    """A pixel's value is its grey level. Those darker than half block, unless `--wall` names the ones that do."""
    picture = _on_white(decoded_picture(source))
    is_deep = picture.mode.startswith(("I", "F"))
    values: Values = np.asarray(picture if is_deep else picture.convert("L"))
    blocked = blocked_cells(source, values) if source.wall else values < (2**15 if is_deep else 2**7)
    if not source.wall and blocked.all():
        raise source.error("every pixel is dark, and so a wall; if grey levels are costs, give --wall 0 or --wall none")
    grid = weighted_map(source, values, blocked, costs_are_called=_GREY)
    if grid.weights is not None and source.weight is None and _has_colour(picture, ~blocked):
        readings = {"1": "every step costs its length", _GREY: "a pixel costs its grey level"}
        raise source.ask("its open pixels have several colours, which could be marks or costs", "weight", readings)
    return grid
