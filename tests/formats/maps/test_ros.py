from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from explorer import InputError, load
from explorer.formats.text.ambiguity import AmbiguityError
from tests.formats.maps.samples import pgm, ros_yaml

GAP = [[254, 0, 254], [254, 205, 254], [254, 0, 254]]
ENDS = {"start": "0,0", "goal": "2,0", "moves": 4}


def open_cells(name="map.yaml", **settings):
    return load(name, start="0,0", **settings).grid.terrain.astype(bool).tolist()


def test_unknown_space_blocks_unless_it_is_called_floor(ex, write, cli):
    write("map.pgm", pgm(GAP))
    assert ex.run(write("map.yaml", ros_yaml()), **ENDS).status == "unsolvable"
    words = ("run", "map.yaml", "--start", "0,0", "--goal", "2,0", "--moves", "4", "--unknown", "floor")
    found = cli.json(*words)
    assert (found["cost"], found["metres"]) == (4, pytest.approx(0.2))
    summary = " ".join(cli(*words).split())
    assert "which is 0.2 m" in summary and "6 free, 2 occupied and 1 unknown" in summary and '"origin"' in summary
    assert ex.get(found["id"]).verify().identical


@pytest.mark.parametrize("negate", [0, 1])
@pytest.mark.parametrize("mode", [None, "trinary", "scale"])
@pytest.mark.parametrize(("free", "occupied"), [("0.196", "0.65"), ("0.2", "0.6")])
def test_every_grey_is_judged_by_the_thresholds(write, negate, mode, free, occupied):
    greys = list(range(256) if negate else range(255, -1, -1))
    write("map.pgm", pgm([greys]))
    write("map.yaml", ros_yaml(negate=negate, mode=mode, free_thresh=free, occupied_thresh=occupied))
    occupancy = [Fraction(grey if negate else 255 - grey, 255) for grey in greys]
    is_free = [share < Fraction(free) for share in occupancy]
    is_asked = mode != "scale" and is_free[greys.index(205)]
    is_free[greys.index(205)] &= not is_asked
    assert open_cells(unknown="wall" if is_asked else None) == [is_free]
    assert open_cells(unknown="floor") == [[share <= Fraction(occupied) for share in occupancy]]


@pytest.mark.parametrize("form", [lambda lines: "  " + "\n  ".join(lines), lambda lines: f"{{{', '.join(lines)}}}"])
def test_the_keys_may_be_indented_or_in_braces(write, form):
    write("map.pgm", pgm([[254, 0]]))
    assert open_cells(write("map.yaml", form(ros_yaml().splitlines()[::-1]))) == [[True, False]]


def test_raw_greys_are_percentages(write):
    write("map.pgm", pgm([[0, 10, 50, 100, 101, 255]]))
    write("map.yaml", ros_yaml(mode="raw"))
    assert open_cells() == [[True, True, False, False, False, False]]
    assert open_cells(unknown="floor") == [[True, True, True, False, True, True]]


def test_colours_count_equally_and_what_is_transparent_is_unknown(write):
    pixels = [[(255, 255, 255, 255), (0, 255, 0, 255), (255, 255, 0, 255), (255, 255, 255, 0)]]
    Image.fromarray(np.array(pixels, np.uint8)).save("map.png")
    write("map.yaml", ros_yaml(image="map.png", mode="scale"))
    assert open_cells() == [[True, False, False, False]]
    assert open_cells(unknown="floor") == [[True, False, True, True]]


@pytest.mark.parametrize("white", [10, 1000, 65535])
def test_a_grey_is_a_share_of_the_pictures_own_white(write, white):
    write("map.pgm", pgm([[white, white // 2, 0]], white))
    assert open_cells(write("map.yaml", ros_yaml())) == [[True, False, False]]
    assert open_cells(unknown="floor") == [[True, True, False]]


@pytest.mark.parametrize("retouched", [[], [[0, 40, 250]]])
def test_a_threshold_that_frees_the_savers_unknown_grey_is_asked_about(ex, write, retouched):
    write("map.pgm", pgm(GAP + retouched))
    with pytest.raises(AmbiguityError, match="grey 205"):
        load(write("map.yaml", ros_yaml(free_thresh=0.25)), **ENDS)
    assert [ex.run("map.yaml", unknown=what, **ENDS).cost for what in ("wall", "floor")] == [None, 4]


@pytest.mark.parametrize(
    ("text", "settings", "fault"),
    [
        (ros_yaml(resolution=None), {}, 'no "resolution"'),
        (ros_yaml(resolution="0,05"), {}, "not a number"),
        (ros_yaml(resolution="nan"), {}, "resolution"),
        (ros_yaml(mode="fuzzy"), {}, "mode"),
        (ros_yaml(free_thresh=0.9), {}, "above occupied_thresh"),
        (ros_yaml(mode="raw", negate=1), {}, "ROS 2 ignores"),
        (ros_yaml() + "negate: 1\n", {}, "line 7: each key"),
        (ros_yaml(image="other.pgm"), {}, '"other.pgm" was not found'),
        (ros_yaml() + "#" * 70_000, {}, "64 KB"),
        (ros_yaml(), {"unknown": "floor"}, "matches none"),
        ("version: 1.4.0\nevents: []\n", {}, "use `import`"),
    ],
    ids=range(11),
)
def test_a_faulty_map_is_refused(write, text, settings, fault):
    write("map.pgm", pgm([[254, 0]]))
    with pytest.raises(InputError, match=fault):
        load(write("map.yaml", text), start="0,0", **settings)


def test_import_tells_a_map_from_a_trace(ex, write):
    write("map.pgm", pgm(GAP))
    (whole,) = ex.import_file(write("map.yaml", ros_yaml()), start="0,0")
    (trace,) = ex.import_file(write("t.yaml", "events:\n- {type: source, id: 1}\n- {type: expanding, id: 1, g: 0}\n"))
    assert (whole.kind, whole.nodes, trace.kind) == ("grid", 3, "trace")


def test_a_suite_searches_again_when_the_picture_has_changed(ex, write):
    Path("maps").mkdir()
    write("maps/map.yaml", ros_yaml(image="../floor.pgm"))
    suite = {
        "name": "s",
        "instances": [{"problem": "maps/map.yaml", **ENDS}],
        "configurations": [{"algorithm": "astar"}],
    }
    for greys in ([[254, 254, 254]], [[254, 254, 254]], [[254, 0, 254], [254, 254, 254]]):
        write("floor.pgm", pgm(greys))
        ex.experiment(suite, jobs=1)
    runs = sorted(ex.runs(), key=lambda run: run.id)
    assert [run.cost for run in runs] == [2, 4]
    assert "5 free, 1 occupied" in str(runs[1])
