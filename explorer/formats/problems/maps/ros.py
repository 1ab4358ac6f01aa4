"""ROS occupancy maps: a YAML file that names a picture, and says which of its shades are free and which occupied."""

import re
from typing import Annotated, Literal

import msgspec
import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image

from explorer.errors import shorten
from explorer.formats.problems.grids.images import decoded_picture
from explorer.formats.problems.maps.named_files import named_file
from explorer.formats.text.left_out import leave_out_names
from explorer.formats.text.source import TOO_DEEP, Source
from explorer.problems.grids.grid_map import GridMap

MAX_YAML_BYTES = 2**16
_SAVED_UNKNOWN = 205
"""The grey that ROS's map savers write for unknown space, whatever thresholds they put beside it."""
_WHITE, _DEEP_WHITE = 2**8 - 1, 2**16 - 1
_FREE, _OCCUPIED, _UNKNOWN = range(3)

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _Header(msgspec.Struct):
    image: str
    resolution: Annotated[float, msgspec.Meta(gt=0, le=1e6)]
    free_thresh: _Share
    occupied_thresh: _Share
    negate: bool
    mode: Literal["trinary", "scale", "raw"] = "trinary"


def is_ros_map(source: Source) -> bool:
    """As against a trace, which has the same ending. It does not parse the file, since a trace may be long."""
    keys = re.findall(r"""(?:^|[{,]) *["']?(image|events|eventList)["']? *:""", source.text(), re.M)
    return set(keys) == {"image"}


def _entries(source: Source) -> dict[str, str | None]:
    """Each key's text, or None for a list or a mapping. No objects are built, so aliases cannot multiply."""
    if not is_ros_map(source):
        raise source.error('not a ROS map, which has a line "image: FILE"; to read a trace, use `import`')
    if len(source.data) > MAX_YAML_BYTES:
        raise source.error(f"larger than {MAX_YAML_BYTES >> 10} KB, the limit for a map's YAML")
    try:
        document = yaml.compose(source.text(), yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark, fault = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "a stray character"
        raise source.error(f"not valid YAML: {shorten(fault)}", mark and mark.line + 1) from None
    except RecursionError:
        raise source.error(TOO_DEEP) from None
    if not isinstance(document, yaml.MappingNode):
        raise source.error("each line of a ROS map is KEY: VALUE")
    entries: dict[str, str | None] = {}
    for key, value in document.value:
        if not isinstance(key, yaml.ScalarNode) or key.value in entries:
            raise source.error("each key must be a word, and given once", key.start_mark.line + 1)
        entries[key.value] = value.value if isinstance(value, yaml.ScalarNode) else None
    return entries


def _header(source: Source, entries: dict[str, str | None]) -> _Header:
    if missing := [key for key in _Header.__struct_fields__ if key not in entries and key != "mode"]:
        raise source.error(f'it has no "{missing[0]}", which every ROS map gives')
    values: dict[str, object] = {
        key: text if key == "image" else text and text.lower() for key, text in entries.items()
    }
    for key in ("resolution", "free_thresh", "occupied_thresh"):
        try:
            values[key] = float(entries[key] or "")
        except ValueError:
            raise source.error(f'{key} "{shorten(entries[key] or "")}" is not a number such as 0.05') from None
    try:
        header = msgspec.convert(values, _Header, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise source.error(f"not a valid ROS map: {shorten(error, 200)}") from None
    if header.free_thresh > header.occupied_thresh:
        raise source.error("free_thresh is above occupied_thresh, so a cell could be both free and occupied")
    if header.negate and header.mode == "raw":
        raise source.error("in raw mode ROS 1 obeys negate and ROS 2 ignores it; set it to 0, and invert the picture")
    return header


def named_picture(source: Source) -> list[str]:
    return [image] if (image := _entries(source).get("image")) else []


def _shades(picture: Image.Image) -> tuple[NDArray[np.integer], int]:
    """Each pixel's brightness, and that of white. Colours count equally, as in ROS."""
    if picture.mode.startswith(("I", "F")):
        return np.asarray(picture).clip(0, _DEEP_WHITE).astype(np.uint16), _DEEP_WHITE
    if picture.mode in ("1", "L", "LA"):
        return np.asarray(picture.convert("L")), _WHITE
    return np.asarray(picture.convert("RGBA"))[..., :3].sum(axis=2, dtype=np.uint16), 3 * _WHITE


def _meanings(header: _Header, greys: NDArray[np.float64]) -> NDArray[np.uint8]:
    if header.mode == "raw":  # a grey is a percentage
        occupancy = np.where(greys.round() <= 100, greys.round() / 100, np.nan)
    else:
        occupancy = (greys if header.negate else _WHITE - greys) / _WHITE
    sure = [occupancy > header.occupied_thresh, occupancy < header.free_thresh]
    return np.select(sure, [_OCCUPIED, _FREE], _UNKNOWN).astype(np.uint8)


def _cells(source: Source, header: _Header, picture: Image.Image) -> NDArray[np.uint8]:
    shades, white = _shades(picture)
    meanings = _meanings(header, np.arange(white + 1) * _WHITE / white)
    saved_unknown = _SAVED_UNKNOWN * white // _WHITE
    if header.mode == "trinary" and meanings[saved_unknown] == _FREE and (shades == saved_unknown).any():
        if source.unknown is None:
            doubt = f"map savers write grey 205 for unknown space, but free_thresh {header.free_thresh:g} makes it free"
            raise source.ask(doubt, "unknown", {"wall": "it blocks", "floor": "it is open, as ROS would load it"})
        meanings[saved_unknown] = _UNKNOWN
    cells = meanings[shades]
    if picture.has_transparency_data:
        cells[np.asarray(picture.convert("RGBA").getchannel("A")) < _WHITE] = _UNKNOWN
    return cells


def read_ros_map(source: Source) -> GridMap:
    entries = _entries(source)
    header = _header(source, entries)
    picture = named_file(source, header.image, "picture")
    cells = _cells(source, header, decoded_picture(picture))
    free, occupied, unknown = (np.count_nonzero(cells == meaning) for meaning in (_FREE, _OCCUPIED, _UNKNOWN))
    if source.unknown and not unknown:
        raise source.error("every cell is free or occupied, so --unknown matches none")
    unknown_blocks = source.unknown != "floor"
    grid = GridMap(source.name, cells == _FREE if unknown_blocks else cells != _OCCUPIED)
    grid.cell_metres = header.resolution
    source.account.read_as += [
        f"{free:,} free, {occupied:,} occupied and {unknown:,} unknown cells",
        "occupied and unknown cells block" if unknown_blocks else "only occupied cells block",
        f"a step costs its length in cells of {header.resolution:g} m",
        "x,y counts cells from the top left",
    ]
    leave_out_names(source, "key", [key for key in entries if key not in _Header.__struct_fields__])
    return grid
