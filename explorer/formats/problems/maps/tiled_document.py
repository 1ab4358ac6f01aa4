"""A Tiled map or tileset as one set of classes, whether it was saved as JSON or as XML (TMX and TSX)."""

from typing import Annotated, Literal, TypeVar

import msgspec

from explorer.errors import shorten
from explorer.formats.text.source import Source
from explorer.formats.text.xml_tree import Element, read_xml

T = TypeVar("T")

_Natural = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]
_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}


class Property(msgspec.Struct):
    name: str
    value: object = None


class Tile(msgspec.Struct):
    id: _Natural
    properties: list[Property] = []
    type: str = ""
    class_: str = msgspec.field(default="", name="class")
    """What `type` was called in Tiled 1.9."""


class Tileset(msgspec.Struct):
    firstgid: _Natural = 1
    source: str | None = None
    tilecount: _Natural | None = None
    tiles: list[Tile] | dict[str, object] = []
    tileproperties: dict[_Natural, dict[str, object]] = {}
    """By tile. JSON had them here, and no list of `tiles`, before Tiled 1.2."""


class Layer(msgspec.Struct):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"]
    name: str = ""
    data: list[_Natural] | str = []
    encoding: Literal["csv", "base64"] = "csv"
    compression: Literal["", "gzip", "zlib", "zstd"] = ""
    width: _Natural | None = None
    height: _Natural | None = None
    offsetx: float = 0
    offsety: float = 0
    properties: list[Property] | dict[str, object] = []
    layers: "list[Layer]" = []


class TileMap(msgspec.Struct):
    orientation: str
    width: _Natural
    height: _Natural
    infinite: bool = False
    layers: list[Layer] = []
    tilesets: list[Tileset] = []


def _properties(owner: Element) -> list[dict[str, str]]:
    return [{"value": one.text} | one.attributes for group in owner.all("properties") for one in group.all("property")]


def _tileset(element: Element) -> dict[str, object]:
    tiles = [{**tile.attributes, "properties": _properties(tile)} for tile in element.all("tile")]
    return {**element.attributes, "tiles": tiles}


def _tile_data(source: Source, layer: Element) -> dict[str, object]:
    data, *others = list(layer.all("data")) or [Element("data", {}, layer.line)]
    if others:
        raise source.error("a layer has one <data>, and this is its second", others[0].line)
    if "encoding" not in data.attributes:
        return {"data": [tile.attributes.get("gid", 0) for tile in data.all("tile")]}
    is_csv = data.attributes["encoding"] == "csv" and data.text
    return {**data.attributes, "data": [cell.strip() for cell in data.text.split(",")] if is_csv else data.text}


def _layers(source: Source, parent: Element) -> list[dict[str, object]]:
    layers: list[dict[str, object]] = []
    for element in parent.children:
        if element.tag in _LAYER_TYPES:
            parts = {"type": _LAYER_TYPES[element.tag], "properties": _properties(element)}
            layers.append({**element.attributes, **_tile_data(source, element), **parts})
            layers[-1]["layers"] = _layers(source, element)
        elif element.tag not in ("tileset", "properties", "editorsettings", "data", "object", "image"):
            source.account.left_out.append(f"line {element.line} <{shorten(element.tag, 40)}>")
    return layers


def _checked(source: Source, document: object, form: type[T]) -> T:
    try:
        return msgspec.convert(document, form, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise source.error(f"not as Tiled saves it: {shorten(error, 200)}") from None


def _root(source: Source, tag: str) -> Element:
    if (root := read_xml(source)).tag != tag:
        raise source.error(f"expected Tiled's <{tag}>, and found <{shorten(root.tag, 40)}>", root.line)
    return root


def is_tile_map(document: object) -> bool:
    return isinstance(document, dict) and isinstance(document.get("orientation"), str) and "layers" in document


def map_from_json(source: Source, document: object) -> TileMap:
    return _checked(source, document, TileMap)


def map_in(source: Source) -> TileMap:
    if source.suffix != ".tmx":
        return map_from_json(source, source.json())
    root = _root(source, "map")
    parts = {"layers": _layers(source, root), "tilesets": list(map(_tileset, root.all("tileset")))}
    return _checked(source, {**root.attributes, **parts}, TileMap)


def tileset_in(source: Source) -> Tileset:
    is_xml = source.suffix in (".tsx", ".xml")
    return _checked(source, _tileset(_root(source, "tileset")) if is_xml else source.json(), Tileset)
