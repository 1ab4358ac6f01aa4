"""A map's picture or tileset comes with the request, and is never looked for on the server."""

import pytest
from playwright.sync_api import expect

from tests.formats.maps.samples import TSX, collection, feature, metres, pgm, ros_yaml, tmx, tmx_layer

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


def test_stored_roads_take_another_place_and_say_how_far_that_is(http, ex):
    file = {"name": "r.geojson", "text": collection(feature([[8, 50], [8.01, 50], [8.02, 50]]))}
    first = searched(http, ex, {"file": file, "start": "8,50.001", "goal": "8.02,50"})
    second = searched(http, ex, {"run": first.id, "start": "8.01,50.002"})
    (moved,) = [rule for rule in second.recipe["account"]["read_as"] if "nearest" in rule]
    assert f"{metres((8.01, 50), (8.01, 50.002)):.1f} m" in moved
    assert second.cost == pytest.approx(metres((8.01, 50), (8.02, 50)))


def test_the_form_takes_a_robots_map_with_its_picture(page, ex, write):
    page.goto("/new")
    page.locator("[aria-label=Problem] label", has_text="Upload").click()
    page.set_input_files("[name=file]", write("map.yaml", ros_yaml()))
    page.set_input_files("[name=companion]", write("map.pgm", PICTURE))
    page.fill("[name=start]", "0,0")
    page.fill("[name=goal]", "2,0")
    expect(page.locator("#problem")).to_contain_text("5 free, 1 occupied")
    page.click("#search")
    page.wait_for_url("**/runs/1*")
    assert ex.get(1).metres == pytest.approx(0.2)
