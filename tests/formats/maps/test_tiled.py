import json
import tracemalloc
from base64 import b64encode

import numpy as np
import pytest

from explorer import InputError, load
from explorer.formats.text.ambiguity import AmbiguityError
from tests.formats.maps.samples import PACKERS, TILESET, TSX, steps_across, tile_layer, tmj, tmx, tmx_layer

FORMS = [("tmj", None), ("json", None), ("tmx", "csv"), ("tmx", "tiles")] + [
    (ending, compression) for ending in ("tmj", "tmx") for compression in PACKERS
]
ROW = [[0, 2, 3]]


def open_cells(name, **settings):
    return load(name, start="0,0", **settings).grid.terrain.astype(bool).tolist()


@pytest.mark.parametrize(("ending", "form"), FORMS)
def test_every_encoding_gives_the_same_grid_however_tiles_are_flipped(ex, write, ending, form):
    random = np.random.default_rng(FORMS.index((ending, form)))
    tiles = random.choice(5, (5, 7), p=[0.6, 0.1, 0.1, 0.1, 0.1])
    tiles[0, 0], tiles[-1, -1], tiles[2, 2] = 0, 0, 2
    ids, ground = (tiles | random.integers(0, 16, tiles.shape) << 28).tolist(), np.ones_like(tiles).tolist()
    write("tiles.tsx", TSX)
    if ending == "tmx":
        text = tmx(f'{tmx_layer("ground", ground, form)}<group name="g">{tmx_layer("walls", ids, form)}</group>', 7, 5)
    else:
        group = {"type": "group", "name": "g", "layers": [tile_layer("walls", ids, form)]}
        text = tmj([tile_layer("ground", ground, form), group], 7, 5)
    name = write(f"level.{ending}", text)
    for layer in ("walls", "g", "g/walls"):
        assert open_cells(name, layer=layer) == (tiles == 0).tolist()
    assert open_cells(name, layer="walls", property="solid") == (tiles != 2).tolist()
    assert ex.run(name, property="solid", start="0,0", goal="6,4", moves=4).cost == steps_across(tiles != 2)


def test_a_tile_has_the_properties_of_its_own_tileset(write):
    write("a.tsj", json.dumps(TILESET))
    old = {"firstgid": 5, "tileproperties": {"0": {"solid": True}}, "tiles": {"0": {"terrain": [0, 0, 0, 0]}}}
    tilesets = [{"firstgid": 1, "source": "a.tsj"}, old, {"firstgid": 9, "source": "unused.tsj"}]
    write("m.json", tmj([tile_layer("all", [[1, 2, 5, 6]])], 4, 1, tilesets=tilesets))
    assert open_cells("m.json", property="solid") == [[True, False, False, True]]


def test_what_blocks_is_asked_and_the_other_layers_are_named(write):
    layers = [tile_layer("sky", ROW), tile_layer("walls", ROW) | {"offsetx": 4}, {"type": "objectgroup", "name": "npc"}]
    with pytest.raises(AmbiguityError) as asked:
        load(write("m.tmj", tmj(layers, 3, 1)), start="0,0")
    assert (asked.value.option, list(asked.value.choices)) == ("layer", ["sky", "walls"])
    account = load("m.tmj", start="0,0", layer="walls").account
    assert account.read_as[0] == 'any tile in the layer "walls" blocks'
    assert account.left_out == ['the layers "sky", "npc"', 'the offset of the layer "walls"']


@pytest.mark.parametrize(
    ("changes", "settings", "fault"),
    [
        ({}, {"layer": "wall"}, 'did you mean "walls"'),
        ({}, {"property": "soled"}, 'did you mean "solid"'),
        ({}, {"layer": "walls", "wall": "1"}, "--wall does not apply"),
        ({"orientation": "hexagonal"}, {"layer": "walls"}, "only orthogonal"),
        ({"infinite": True}, {"layer": "walls"}, "clear Infinite"),
        ({"width": 4}, {"layer": "walls"}, "4 by 1 tiles"),
        ({"width": 1, "height": 3}, {"layer": "walls"}, "1 by 3 tiles"),
        ({"width": 9000, "height": 9000}, {"layer": "walls"}, "limit of 50,000,000"),
        ({"tilesets": [{"firstgid": 1, "source": "gone.tsx"}]}, {"property": "solid"}, '"gone.tsx" was not found'),
        ({"tilesets": [{"firstgid": 1, "tilecount": 2}]}, {"property": "solid"}, "tile 3 is in none"),
        ({"tilesets": [{"tileproperties": {"1": {"cost": 5}}}]}, {"property": "cost"}, "not true or false"),
    ],
)
def test_a_faulty_map_or_a_stray_option_is_refused(write, changes, settings, fault):
    text = json.dumps(json.loads(tmj([tile_layer("walls", ROW)], 3, 1)) | changes)
    with pytest.raises(InputError, match=fault):
        load(write("m.json", text), start="0,0", **settings)


@pytest.mark.parametrize("compression", ["gzip", "zlib", "zstd"])
def test_a_layer_is_never_unpacked_past_the_maps_size(write, compression):
    data = b64encode(PACKERS[compression](bytes(20_000_000))).decode()
    write("m.tmj", tmj([tile_layer("walls", ROW, compression) | {"data": data}], 3, 1))
    load(write("first.tmj", tmj([tile_layer("walls", ROW, compression)], 3, 1)), layer="walls", start="0,0")
    tracemalloc.start()
    with pytest.raises(InputError, match="3 by 1 tiles"):
        load("m.tmj", layer="walls", start="0,0")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_a_maps_settings_do_not_apply_to_a_graph(write):
    with pytest.raises(InputError, match=r"--layer does not apply to g\.json, which holds a graph"):
        load(write("g.json", '{"A": ["B"]}'), start="A", layer="walls")
