"""A stray part in a valid file leaves the answer as it was and is named, or else is an error."""

import json
import random

import pytest

from explorer import InputError
from tests.formats.maps.samples import TSX, collection, feature, pgm, ros_yaml, tile_layer, tmj, tmx, tmx_layer

WALLS = [[0, 2, 0], [0, 2, 0], [0, 0, 0]]
ON_A_GRID = {"start": "0,0", "goal": "2,0", "moves": 4}
A, B, C = [8, 50], [8.01, 50], [8.01, 50.01]
LEVEL = ["#######", "#@ $ .#", "# $ . #", "#     #", "#######"]


def inserted(rng, items, stray):
    at = rng.randint(0, len(items))
    return [*items[:at], stray, *items[at:]]


def ros(rng):
    """Each gives the files with a stray, or with none if `rng` is None, and a text by which the stray is named."""
    lines, greys, named = ros_yaml().splitlines(), [[254 if not cell else 0 for cell in row] for row in WALLS], "stray"
    if rng and rng.random() < 0.5:
        lines = inserted(rng, lines, rng.choice(["stray: 1", "stray", "negate: 1", "- stray", "stray: [1, 2]"]))
    elif rng:
        greys[rng.randrange(2)][1], named = rng.randint(90, 205), "1 unknown"
    return {"map.yaml": "\n".join(lines), "map.pgm": pgm(greys)}, named


def tile_rows(rng):
    return inserted(rng, WALLS, [0] * rng.randint(1, 3)) if rng and rng.random() < 0.3 else WALLS


def tiled_json(rng):
    layers = [tile_layer("walls", WALLS) | {"data": [cell for row in tile_rows(rng) for cell in row]}]
    if rng:
        strays = [tile_layer("stray", [[1] * 3] * 3), {"type": rng.choice(["objectgroup", "x"]), "name": "stray"}]
        stray = rng.choice(strays)
        layers = inserted(rng, layers, rng.choice([stray, {"type": "group", "name": "g", "layers": [stray]}]))
    return {"map.json": tmj(layers, 3, 3)}, "stray"


def tiled_xml(rng):
    layers = [tmx_layer("walls", tile_rows(rng), "csv")]
    if rng:
        strays = [tmx_layer("stray", [[1] * 3] * 3, "zlib"), '<imagelayer name="stray"/>', "<stray/>"]
        layers = inserted(rng, layers, rng.choice(strays))
    return {"map.tmx": tmx("".join(layers), 3, 3), "tiles.tsx": TSX}, "stray"


def geojson(rng):
    features, named = [feature([A, B]), feature([B, C])], ""
    if rng:
        stray, named = rng.choice(
            [
                (feature([[A, C, B, A]], "Polygon"), "Polygon"),
                (feature([A, C], "MultiPoint"), "MultiPoint"),
                (feature([A, C], "stray"), "stray"),
                (feature([A, B], stray=0.5), "stray"),
                (feature([A, "stray", C]), "stray"),
                (feature([]), "empty line"),
                ([A, C], "stray"),
            ]
        )
        features = inserted(rng, features, stray)
    return {"roads.geojson": collection(*features)}, named


def sokoban(rng):
    rows, stray = list(LEVEL), rng and rng.choice("xX?o=%~\t")
    if rng and rng.random() < 0.4:
        rows = inserted(rng, rows, stray := rng.choice(["a stray row", "; stray", "12"]))
    elif rng:
        y, x = rng.randrange(5), rng.randrange(7)
        rows[y] = rows[y][:x] + stray + rows[y][x + rng.randrange(2) :]
    return {"level.xsb": "\n".join(rows)}, "" if stray == "\t" else stray


def nested_lists(rng):
    rows = [list(row) for row in WALLS]
    if rng and rng.random() < 0.5:
        rows = inserted(rng, rows, rng.choice([[], [0], "stray", 7]))
    elif rng:
        rows[rng.randrange(3)][rng.randrange(3)] = rng.choice(["stray", None, [0], "0", {}])
    return {"cells.json": json.dumps(rows)}, "stray"


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (ros, ON_A_GRID),
        (tiled_json, ON_A_GRID | {"layer": "walls"}),
        (tiled_xml, ON_A_GRID | {"layer": "walls", "property": "solid"}),
        (geojson, {"start": A, "goal": C}),
        (sokoban, {}),
        (nested_lists, ON_A_GRID | {"wall": 2}),
    ],
)
def test_a_stray_never_changes_the_answer_in_silence(ex, write, make, settings):
    def search(files):
        first, *_ = [write(name, text) for name, text in files.items()]
        return ex.run(first, record="summary", **settings)

    clean = search(make(None)[0])
    assert clean.cost
    for seed in range(30):
        files, named = make(random.Random(seed))
        try:
            run = search(files)
        except InputError:
            continue
        assert run.cost == clean.cost, files
        assert named in json.dumps(run.recipe["account"]), files
