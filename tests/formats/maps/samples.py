"""Writes maps as their own tools do, and finds their answers with networkx or by brute force."""

import gzip
import json
import zlib
from base64 import b64encode
from functools import partial
from math import atan2, cos, hypot, radians, sin

import networkx as nx
import numpy as np
import zstandard

PACKERS = {"": bytes, "gzip": partial(gzip.compress, mtime=0), "zlib": zlib.compress, "zstd": zstandard.compress}
TILESET = {
    "tilecount": 4,
    "tiles": [
        {"id": 1, "properties": [{"name": "solid", "type": "bool", "value": True}]},
        {"id": 2, "properties": [{"name": "solid", "type": "bool", "value": False}]},
    ],
}
TSX = (
    '<tileset name="t" tilecount="4"><tile id="1"><properties><property name="solid" type="bool" value="true"/>'
    '</properties></tile><tile id="2"><properties><property name="solid" type="bool" value="false"/></properties>'
    "</tile></tileset>"
)


def ros_yaml(**changes):
    keys = {"image": "map.pgm", "resolution": 0.05, "origin": [-1.5, 0, 0], "negate": 0}
    keys |= {"occupied_thresh": 0.65, "free_thresh": 0.196} | changes
    return "".join(f"{key}: {value}\n" for key, value in keys.items() if value is not None)


def pgm(greys, white=255):
    return f"P2\n{len(greys[0])} {len(greys)}\n{white}\n" + "".join(" ".join(map(str, row)) + "\n" for row in greys)


def packed(ids, compression):
    return b64encode(PACKERS[compression](np.array(ids, "<u4").tobytes())).decode()


def tile_layer(name, ids, compression=None):
    layer = {"type": "tilelayer", "name": name, "height": len(ids), "width": len(ids[0])}
    if compression is None:
        return layer | {"data": np.ravel(ids).tolist()}
    return layer | {"encoding": "base64", "compression": compression, "data": packed(ids, compression)}


def tmj(layers, width, height, **changes):
    tile_map = {"type": "map", "orientation": "orthogonal", "width": width, "height": height, "infinite": False}
    return json.dumps(tile_map | {"layers": layers, "tilesets": [{"firstgid": 1} | TILESET]} | changes)


def tmx_layer(name, ids, form):
    if form == "tiles":
        data = "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in np.ravel(ids)) + "</data>"
    elif form == "csv":
        data = '<data encoding="csv">\n' + ",\n".join(",".join(map(str, row)) for row in ids) + "\n</data>"
    else:
        compression = f' compression="{form}"' if form else ""
        data = f'<data encoding="base64"{compression}>\n  {packed(ids, form)}\n</data>'
    return f'<layer name="{name}" width="{len(ids[0])}" height="{len(ids)}">{data}</layer>'


def tmx(layers, width, height, tileset='<tileset firstgid="1" source="tiles.tsx"/>'):
    return f'<map orientation="orthogonal" width="{width}" height="{height}" infinite="0">{tileset}{layers}</map>'


def feature(points, kind="LineString", **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": points}}


def collection(*features, **more):
    return json.dumps({"type": "FeatureCollection", "features": features} | more)


def metres(a, b):
    """By the angle between two unit vectors, which is not the formula under test."""
    u, v = (
        np.array([cos(radians(lat)) * cos(radians(lon)), cos(radians(lat)) * sin(radians(lon)), sin(radians(lat))])
        for lon, lat in (a, b)
    )
    return 6_371_009 * atan2(hypot(*np.cross(u, v)), u @ v)


def steps_across(is_open):
    """From the top left to the bottom right with four moves, or None."""
    height, width = np.shape(is_open)
    graph = nx.grid_2d_graph(height, width).subgraph(map(tuple, np.argwhere(is_open).tolist()))
    return nx.single_source_shortest_path_length(graph, (0, 0)).get((height - 1, width - 1))


def sokoban_steps(rows):
    """The fewest, or None, and how many positions can be reached."""

    def marked(marks):
        return frozenset(complex(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in marks)

    walls, goals, (player,) = marked("#"), marked(".*+"), marked("@+")
    waiting = [(player, marked("$*"))]
    depths = {waiting[0]: 0}
    for player, boxes in waiting:
        for step in (1, -1, 1j, -1j):
            there = player + step
            if there in walls or (there in boxes and there + step in walls | boxes):
                continue
            if (child := (there, boxes ^ {there, there + step} if there in boxes else boxes)) not in depths:
                depths[child] = depths[player, boxes] + 1
                waiting.append(child)
    return min((depth for (_, boxes), depth in depths.items() if boxes == goals), default=None), len(depths)
