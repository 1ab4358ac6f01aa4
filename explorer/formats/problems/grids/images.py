"""Grids from files of pixels or numbers that are not text: pictures, and NumPy's .npy."""

import io
import re
import warnings
from math import prod

import numpy as np
from PIL import Image

from explorer.errors import InputError, shorten
from explorer.formats.problems.grids.legend import Legend, Values, spelled
from explorer.formats.problems.grids.values import from_array, require_size
from explorer.formats.text.source import Source
from explorer.problems.grids.grid_map import MAX_CELLS, GridMap

_FORMATS = ("PNG", "BMP", "PPM")
_GREY = "grey"
_FEW_GREYS = 3
_PGM = re.compile(rb"P([25])" + 3 * rb"(?:\s|#[^\r\n]*+)++(\d{1,9})" + rb"(?:#[^\r\n]*+)?\s")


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
    if rest := source.data[file.tell() + array.nbytes :]:
        if not rest.startswith(npy.MAGIC_PREFIX):
            raise source.error(f"the file is too long for an array of the shape {shorten(shape)}")
        source.account.left_out.append("every array but the first")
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


def _pgm_levels(source: Source, header: re.Match[bytes]) -> tuple[Values, int]:
    """Pillow would rescale the levels, and pass over any that are too many."""
    width, height, white = map(int, header.groups()[1:])
    require_size(source, height, width)
    body = source.data[header.end() :]
    if header[1] == b"2":
        body = re.sub(rb"#[^\r\n]*", b"", body).strip()
        if body.translate(None, b"0123456789 \t\r\n"):
            raise source.error("the picture is damaged (a grey level is no whole number)")
        levels = np.fromstring(body, np.int64, sep=" ")
    else:
        size = 1 if white < 256 else 2
        end = max(len(body.rstrip(b"\r\n")), min(len(body), width * height * size))  # some writers end the line
        levels = np.frombuffer(body, f">u{size}", end // size)
    if len(levels) != width * height:
        raise source.error(f"the picture is {width:,} by {height:,}, but has {len(levels):,} grey levels")
    if not 0 < white < 2**16 or levels.max() > white:
        raise source.error(f"its greys reach {levels.max()}, but its header gives {white} for white")
    return levels.astype(np.min_scalar_type(white), copy=False).reshape(height, width), white


def grey_levels(source: Source) -> tuple[Values, int]:
    """By row and column, and the level of white."""
    if header := _PGM.match(source.data):
        return _pgm_levels(source, header)
    picture = decoded_picture(source)
    if getattr(picture, "is_animated", False):
        source.account.left_out.append("every frame but the first")
    if (picture := _on_white(picture)).mode.startswith(("I", "F")):
        return np.asarray(picture), 2**16 - 1
    return np.asarray(picture if picture.mode == "L" else picture.convert("L")), 255


def _which_greys(legend: Legend) -> InputError:
    """One odd grey may be a kind of cell. Many are costs or smoothing, and colours may be marks."""
    weights = {"1": "dark pixels block, and light ones are open", _GREY: "an open pixel costs its grey level"}
    doubtful = legend.values[legend.unknown]
    count = len(np.unique(doubtful))
    has_colour = not _PGM.match(legend.source.data) and decoded_picture(legend.source).mode in ("P", "RGB", "RGBA")
    if count <= _FEW_GREYS and not has_colour:
        return legend.ask(legend.unknown, weight=weights)
    first = spelled(doubtful[0])
    others = f"{count:,} greys, such as {first}" if count > 1 else f"the grey {first}"
    doubt = f"besides its darkest and lightest, it has {others}"
    return legend.source.ask(doubt, "weight", weights, wall={first: "it blocks"}, floor={first: "it is open"})


def read_picture(source: Source) -> GridMap:
    """The darkest grey blocks and the lightest is open, unless the options make the greys costs."""
    greys, white = grey_levels(source)
    legend, darkest, lightest, half = Legend(source, greys, noun=_GREY), greys.min(), greys.max(), white // 2
    are_costs = source.weight is not None and not legend.ignores_costs
    has_light = lightest > half and not (source.wall and legend.walls[greys > half].all())
    if legend.all_are_costs or (source.wall and (are_costs or not has_light)):
        return legend.grid()
    if not (has_light or source.floor):
        raise source.error("every pixel is dark, and so a wall; if grey levels are costs, give --wall 0 or --wall none")
    if source.weight is not None:
        legend.know_walls(greys <= half, f"every grey below {half + 1}")
        legend.all_are_costs = True
        return legend.grid()
    if darkest <= half:
        legend.know_walls(greys == darkest, f"the grey {darkest}")
    if has_light:
        legend.know_floor(greys == lightest)
    if legend.unknown.any():
        raise _which_greys(legend)
    return legend.grid()
