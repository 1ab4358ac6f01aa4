"""What is typed or painted in the form is read as it was meant."""

from unicodedata import normalize

import pytest

from explorer.errors import InputError
from explorer.formats.typed.reading import Typed, from_typed

EDGES = "S,Köln,4\nKöln,G,1"
ROWS = "S,0,1\nKöln,2,3\nG,4,5"


def graph_with(nodes, **settings):
    return from_typed(Typed("graph", EDGES, nodes=nodes), {"start": "S", **settings})


@pytest.mark.parametrize(
    ("header", "in_degrees"),
    [
        ("", False),
        ("node,x,y\n,m,m", False),
        ("id,X,Y", False),
        ("city,x,y", False),
        ("node,lng,lat", True),
        ("node,Longitude,Latitude\n,deg,deg", True),
    ],
)
def test_positions_are_degrees_only_under_such_a_heading(header, in_degrees):
    network = graph_with(f"{header}\n{ROWS}").network
    assert (network.positions.tolist(), network.in_degrees) == ([[0, 1], [2, 3], [4, 5]], in_degrees)


@pytest.mark.parametrize(
    ("header", "told"),
    [("spot,x,y", 'such as node, but found "spot,x,y"'), ("node,x,north", 'node,lon,lat, but found "node,x,north"')],
)
def test_a_header_of_positions_that_is_not_known_is_named(header, told):
    with pytest.raises(InputError, match=told):
        graph_with(f"{header}\n{ROWS}")


@pytest.mark.parametrize(("name", "slip"), [("G", "g"), ("Köln", "koln")])
def test_a_name_in_positions_that_looks_like_a_node_is_asked_about(name, slip):
    nodes = ROWS.replace(name, slip)
    with pytest.raises(InputError, match=f'"{name}" and "{slip}" could be one node or two'):
        graph_with(nodes)
    assert graph_with(nodes, lookalikes="merge").network.names == ["S", "Köln", "G"]
    kept = graph_with(nodes, lookalikes="keep")
    assert set(kept.network.names) == {"S", "Köln", "G", slip}
    assert f'Positions adds the node "{slip}", with no edge' in kept.account.read_as


def test_positions_need_no_question_for_another_encoding_or_for_a_node_beside_its_lookalike():
    assert graph_with(normalize("NFD", ROWS) + "\ng,6,7").network.names == ["S", "Köln", "G", "g"]


def test_a_painted_wall_has_no_symbol():
    assert from_typed(Typed("grid", "11\n1#"), {"start": "0,0"}).account.read_as == ["every step costs its length"]
