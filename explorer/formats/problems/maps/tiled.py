"""Tiled's orthogonal maps as grids. The format does not say what blocks, so `--layer` or `--property` must."""

import zlib
from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from explorer.errors import shorten, unknown
from explorer.formats.problems.grids.values import require_size
from explorer.formats.problems.maps.named_files import named_file
from explorer.formats.problems.maps.tiled_document import Layer, TileMap, Tileset, is_tile_map, map_in, tileset_in
from explorer.formats.text.left_out import quoted
from explorer.formats.text.source import Source
from explorer.problems.account import Account
from explorer.problems.grids.grid_map import GridMap

MAX_TILES = 50_000_000
"""In all the layers that are read. A few kilobytes can unpack to this many."""
_ID_BITS = 2**28 - 1  # the four above say how a tile is flipped
_ID_BYTES = 4
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_TRUTH = {"true": True, "false": False}
_MOST_OFFERED = 12

Ids = NDArray[np.uint32]


class _Placed(NamedTuple):
    """A layer, after the groups that hold it."""

    line: tuple[Layer, ...]

    @property
    def layer(self) -> Layer:
        return self.line[-1]

    @property
    def names(self) -> list[str]:
        """Each by which it may be chosen: its own and its groups', alone or as paths. The last is its whole path."""
        own = [layer.name for layer in self.line]
        return own + ["/".join(own[:depth]) for depth in range(1, len(own) + 1)]

    @property
    def path(self) -> str:
        return "/".join(layer.name for layer in self.line)


def _placed(layers: Sequence[Layer], groups: tuple[Layer, ...] = ()) -> Iterator[_Placed]:
    for layer in layers:
        if layer.type == "group":
            yield from _placed(layer.layers, (*groups, layer))
        else:
            yield _Placed((*groups, layer))


def _chosen(source: Source, layers: Sequence[_Placed]) -> list[_Placed]:
    of_tiles = [one for one in layers if one.layer.type == "tilelayer"]
    if not of_tiles:
        raise source.error("it has no layer of tiles")
    if not (source.layer or source.property):
        doubt = "a Tiled map does not say which tiles block (--property can choose them too)"
        raise source.ask(doubt, "layer", {one.path: "" for one in of_tiles[:_MOST_OFFERED]})
    known = {name for one in of_tiles for name in one.names}
    for name in source.layer:
        if name not in known:
            raise unknown(f"layer of tiles in {source.name}:", name, [shorten(one.path, 40) for one in of_tiles])
    return [one for one in of_tiles if not source.layer or not set(source.layer).isdisjoint(one.names)]


def _unpacked(packed: bytes, compression: str, most: int) -> bytes:
    """It stops after `most` bytes."""
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True).read(most)
    if not compression:
        return packed
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    content = stream.decompress(packed, most)
    if len(content) < most and (stream.unused_data or not stream.eof):
        raise ValueError("it is cut short, or has more after its end")
    return content


def _ids(source: Source, tile_map: TileMap, placed: _Placed) -> Ids:
    layer, count, called = placed.layer, tile_map.width * tile_map.height, quoted("layer", [placed.path])
    if isinstance(layer.data, list):
        content = np.array(layer.data, "<u4").tobytes()
    else:
        try:
            packed = b64decode("".join(layer.data.split()), validate=True)
            content = _unpacked(packed, layer.compression, count * _ID_BYTES + 1)
        except (ValueError, zlib.error, zstandard.ZstdError) as error:
            raise source.error(f"{called} is damaged ({shorten(error)})") from None
    is_as_wide = layer.width in (None, tile_map.width) and layer.height in (None, tile_map.height)
    if len(content) != count * _ID_BYTES or not is_as_wide:
        raise source.error(f"{called} does not have the map's {tile_map.width:,} by {tile_map.height:,} tiles")
    return np.frombuffer(content, "<u4") & np.uint32(_ID_BITS)


class _Tiles:
    """What the tilesets say of each tile. One in another file is read only if some of its tiles are asked about."""

    def __init__(self, source: Source, tilesets: Sequence[Tileset], used: Ids) -> None:
        self.properties: dict[int, dict[str, object]] = {}
        self.classes: dict[int, str] = {}
        ordered = sorted(tilesets, key=lambda tileset: tileset.firstgid)
        homes = np.searchsorted([tileset.firstgid for tileset in ordered], used, "right") - 1
        if (homes < 0).any():
            raise source.error(f"the tile {used[0]} is in none of its tilesets")
        files = [tileset.source for tileset in tilesets if tileset.source]
        for home in np.unique(homes).tolist():
            tileset, first = ordered[home], ordered[home].firstgid
            if tileset.source is not None:
                tileset = tileset_in(named_file(source, tileset.source, "tileset", files))
            self._learn(source, tileset, first, set(used[homes == home].tolist()))

    def _learn(self, source: Source, tileset: Tileset, first: int, used: set[int]) -> None:
        listed = tileset.tiles if isinstance(tileset.tiles, list) else []
        said = tileset.tileproperties | {tile.id: {one.name: one.value for one in tile.properties} for tile in listed}
        for gid in used:
            # A collection of pictures lists all its tiles, and may have gaps in their numbers.
            if tileset.tilecount is not None and gid - first >= tileset.tilecount and gid - first not in said:
                raise source.error(f"the tile {gid} is in none of its tilesets")
            self.properties[gid] = said.get(gid - first, {})
        self.classes |= {first + tile.id: name for tile in listed if (name := tile.type or tile.class_)}


def _blocking(source: Source, tile_map: TileMap, used: Ids) -> list[int]:
    """Those of the tiles for which one of the properties is true."""
    tiles, blocking = _Tiles(source, tile_map.tilesets, used), []
    known = dict.fromkeys(name for said in tiles.properties.values() for name in said)
    for name in source.property:
        if name not in known:
            what = f"property of the tiles that are placed in {source.name}:"
            raise unknown(what, name, [shorten(one, 40) for one in known])
        for gid, said in tiles.properties.items():
            value = said.get(name, False)
            if (blocks := _TRUTH.get(str(value).lower())) is None:
                raise source.error(f'"{shorten(name)}" of the tile {gid} is "{shorten(value)}", not true or false')
            if blocks:
                blocking.append(gid)
    silent = (gid for gid, said in tiles.properties.items() if not said.keys() >= set(source.property))
    if classes := sorted({tiles.classes[gid] for gid in silent if gid in tiles.classes}):
        source.account.left_out.append(f"what a Tiled project may say of {quoted('class', classes, 'classes')}")
    return blocking


def _has_property(layer: Layer, names: Sequence[str]) -> bool:
    own = layer.properties if isinstance(layer.properties, dict) else [one.name for one in layer.properties]
    return any(name in own for name in names)


def _give_account(source: Source, layers: Sequence[_Placed], chosen: Sequence[_Placed]) -> None:
    names = " or ".join(f'"{shorten(name, 40)}"' for name in source.property)
    which = f"a tile whose {names} is true" if names else "any tile"
    source.account.read_as += [
        f"{which} in {quoted('layer', (one.path for one in chosen))} blocks",
        "a step costs its length in tiles",
    ]
    is_read = {id(one) for one in chosen}
    parts = {
        "": [one for one in layers if id(one) not in is_read],
        "the offset of ": [one for one in chosen if any(layer.offsetx or layer.offsety for layer in one.line)],
        "the same property on ": [
            one for one in chosen if any(_has_property(layer, source.property) for layer in one.line)
        ],
    }
    source.account.left_out += [
        what + quoted("layer", (one.path for one in some)) for what, some in parts.items() if some
    ]


def from_tile_map(source: Source, tile_map: TileMap) -> GridMap:
    if tile_map.orientation != "orthogonal":
        raise source.error(f'the map is "{shorten(tile_map.orientation, 40)}", and only orthogonal maps are read')
    if tile_map.infinite:
        raise source.error("an infinite map has no edges; in Tiled, clear Infinite in Map Properties, and save it")
    require_size(source, tile_map.height, tile_map.width)
    layers = list(_placed(tile_map.layers))
    chosen = _chosen(source, layers)
    if (count := len(chosen) * tile_map.width * tile_map.height) > MAX_TILES:
        raise source.error(f"the layers to read have {count:,} tiles, past the limit of {MAX_TILES:,}")
    ids = np.stack([_ids(source, tile_map, one) for one in chosen])
    blocks = ids > 0
    if source.property:
        blocks = np.isin(ids, _blocking(source, tile_map, np.unique(ids[blocks])))
    if (blocked := blocks.any(axis=0)).all():
        raise source.error("every cell is a wall; choose the tiles that block with --layer or --property")
    _give_account(source, layers, chosen)
    return GridMap(source.name, ~blocked.reshape(tile_map.height, tile_map.width))


def read_tiled(source: Source) -> GridMap:
    return from_tile_map(source, map_in(source))


def named_tilesets(source: Source) -> list[str]:
    """Most .json files are no maps, and they are spared a second parsing."""
    if not ("tileset" in source.text() if source.encoding else b"tileset" in source.data):
        return []
    if source.suffix == ".json" and not is_tile_map(source.json()):
        return []
    return [tileset.source for tileset in map_in(replace(source, account=Account())).tilesets if tileset.source]
