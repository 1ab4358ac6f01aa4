"""A map's picture or tileset comes with the request, and is never looked for on the server."""

import json

import pytest
from playwright.sync_api import expect

from tests.formats.maps.samples import TSX, collection, feature, metres, pgm, ros_yaml, tile_layer, tmj, tmx, tmx_layer
from tests.web.form_steps import upload

PICTURE = pgm([[254, 0, 254], [254, 254, 254]])
ENDS = {"start": "0,0", "goal": "2,0", "moves": 4}


def tile_map(tileset):
    return tmx(tmx_layer("all", [[1, 2, 1], [1, 1, 1]], "csv"), 3, 2, f'<tileset firstgid="1" source="{tileset}"/>')


def searched(http, ex, body):
    answer = http.post("/api/runs", json=body)
    assert answer.status_code == 201, answer.text
    return ex.get(answer.json()["id"])


@pytest.mark.parametrize(
    ("name", "naming", "other", "settings"),
    [
        ("map.yaml", lambda path: ros_yaml(image=path), {"name": "map.pgm", "text": PICTURE}, {}),
        ("map.tmx", tile_map, {"name": "tiles.tsx", "text": TSX}, {"property": "solid"}),
    ],
)
def test_a_named_file_must_come_with_the_request(http, ex, write, tmp_path, name, naming, other, settings):
    write(other["name"], other["text"])
    for path in (other["name"], tmp_path / other["name"]):
        file = {"name": name, "text": naming(path)}
        refused = http.post("/api/runs", json={"file": file} | ENDS | settings)
        assert refused.status_code == 400 and "upload it with the map" in refused.json()["detail"]
        assert searched(http, ex, {"file": file | {"beside": [other]}} | ENDS | settings).cost == 4


def test_one_upload_does_not_stand_for_two_tilesets_of_one_name(http):
    tilesets = '<tileset firstgid="1" source="a/tiles.tsx"/><tileset firstgid="5" source="b/tiles.tsx"/>'
    file = {"name": "m.tmx", "text": tmx(tmx_layer("all", [[1, 2, 6]], "csv"), 3, 1, tilesets)}
    file["beside"] = [{"name": "tiles.tsx", "text": TSX}]
    refused = http.post("/api/runs", json={"file": file, "property": "solid", "start": "0,0"})
    assert refused.status_code == 400 and "another has the same name" in refused.json()["detail"]


def test_stored_roads_take_another_place_and_say_how_far_that_is(http, ex):
    file = {"name": "r.geojson", "text": collection(feature([[8, 50], [8.01, 50], [8.02, 50]]))}
    first = searched(http, ex, {"file": file, "start": "8,50.001", "goal": "8.02,50"})
    second = searched(http, ex, {"run": first.id, "start": "8.01,50.002"})
    (moved,) = [rule for rule in second.recipe["account"]["read_as"] if "nearest" in rule]
    assert f"{metres((8.01, 50), (8.01, 50.002)):.1f} m" in moved
    assert second.cost == pytest.approx(metres((8.01, 50), (8.02, 50)))


def search_across(page):
    for name, value in ENDS.items():
        page.fill(f"[name={name}]", str(value))
    page.click("#search")
    page.wait_for_url("**/runs/1*")


def test_the_form_takes_a_tile_map_with_all_its_tilesets_and_keeps_them(page, ex, write):
    tilesets = [{"firstgid": 1, "source": "a.tsx"}, {"firstgid": 5, "source": "sets/b.tsx"}]
    upload(page, write("m.json", tmj([tile_layer("all", [[1, 2, 1], [1, 6, 5], [1, 1, 1]])], 3, 3, tilesets=tilesets)))
    page.set_input_files("[name=companion]", [write("a.tsx", TSX), write("b.tsx", TSX)])
    page.click("#how-to-read summary")
    page.fill("[name=property]", "solid")
    page.fill("[name=start]", "0,0")
    expect(page.locator("#reading")).to_contain_text("2 walls")
    page.reload()
    search_across(page)
    assert ex.get(1).cost == 6


def test_the_form_reads_nested_lists_as_a_grid_once_walls_are_given(page, ex, write):
    upload(page, write("cells.json", json.dumps([[0, 1, 0], [0, 0, 0]])))
    expect(page.locator("[name=algorithm]")).to_have_value("alphabeta")
    page.click("#how-to-read summary")
    page.fill("[name=wall]", "1")
    search_across(page)
    assert ex.get(1).cost == 4


def test_the_form_takes_a_robots_map_with_its_picture(page, ex, write):
    upload(page, write("map.yaml", ros_yaml()))
    page.set_input_files("[name=companion]", write("map.pgm", PICTURE))
    page.fill("[name=start]", "0,0")
    page.fill("[name=goal]", "2,0")
    expect(page.locator("#problem")).to_contain_text("5 free, 1 occupied")
    page.click("#search")
    page.wait_for_url("**/runs/1*")
    assert ex.get(1).metres == pytest.approx(0.2)
