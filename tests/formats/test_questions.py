"""Where a file has two sensible readings, the reader asks, and each answer that it offers gives that reading."""

import json
import pickle
import shlex
from base64 import b64encode
from pathlib import Path
from typing import NamedTuple

import pytest

from explorer import AmbiguityError
from tests.web.conftest import http, serve, usual_port  # noqa: F401


class Doubt(NamedTuple):
    name: str
    content: str | bytes
    option: str
    costs: dict
    """The cost of the best route under each answer, worked out by hand. None where there is no route."""
    settings: dict = {"start": "A", "goal": "C"}


def upload(name):
    return {"name": name, "base64": b64encode(Path(name).read_bytes()).decode()}


def triangle(headings, ab, bc, ac):
    return f"From,To,{headings}\nA,B,{ab}\nB,C,{bc}\nA,C,{ac}\n"


def against(heading, mark, others=None):
    """The short way from A to C runs against the listed direction of C → B."""
    others = mark if others is None else others
    return f"from,to,cost,{heading}\nA,B,1,{others}\nC,B,1,{mark}\nA,C,9,{others}\n"


def via(first, second):
    return f"from,to,cost\nA,{first},1\n{second},C,1\nA,C,9\n"


def graphml(nodes, edges, default="directed"):
    def data(given):
        return "".join(f'<data key="{key}">{value}</data>' for key, value in given.items())

    body = "".join(f'<node id="{node}">{data(given)}</node>' for node, given in nodes.items())
    body += "".join(f'<edge source="{a}" target="{b}">{data(given)}</edge>' for a, b, given in edges)
    return f'<graphml><graph edgedefault="{default}">{body}</graph></graphml>'


def node_link(ids, links, **more):
    listed = [{"source": a, "target": b, "weight": weight} for a, b, weight in links]
    return json.dumps({"directed": True, "nodes": [{"id": one} for one in ids], "links": listed, **more})


ONE_OR_TWO = {"merge": 2, "keep": 9}
NUMBERED = {"start": "0", "goal": "2"}
DOUBTS = {
    "matrix": Doubt("g.csv", "0,2,9\n2,0,3\n9,3,0\n", "layout", {"edges": 9, "matrix": 5}, NUMBERED),
    "titled matrix": Doubt("g.csv", "Roads\n0;2;9\n2;0;3\n9;3;0\n", "layout", {"edges": 9, "matrix": 5}, NUMBERED),
    "matrix with loops": Doubt(
        "g.csv", "1,1,0\n0,0,1\n0,1,0\n", "layout", {"edges": 0, "matrix": 1}, {"start": "0", "goal": "1"}
    ),
    "numbers as names": Doubt(
        "g.csv", ",1,2,3\n1,,7,\n2,7,,\n3,,,\n", "names", {"headings": 7, "positions": 3}, {"start": "1", "goal": "2"}
    ),
    "weight in tonnes": Doubt(
        "g.csv",
        triangle("Length (km),Weight (max t)", "1,40", "1,40", "9,7"),
        "weight",
        {"Length (km)": 2, "Weight (max t)": 7, "1": 1},
    ),
    "cost in francs": Doubt(
        "g.csv",
        triangle("Distance (km),Cost (CHF)", "1,4", "1,4", "9,7"),
        "weight",
        {"Distance (km)": 2, "Cost (CHF)": 7, "1": 1},
    ),
    "time beside distance": Doubt(
        "g.csv", triangle("Distance,Time", "1,4", "1,4", "9,7"), "weight", {"Distance": 2, "Time": 7, "1": 1}
    ),
    "travel time in GraphML": Doubt(
        "g.graphml",
        graphml({}, [("A", "C", {"length": 9, "travel_time": 4, "lanes": 2})]),
        "weight",
        {"length": 9, "travel_time": 4, "1": 1},
    ),
    "weight in JSON": Doubt(
        "g.json",
        '{"edges": [{"from": "A", "to": "C", "Weight (t)": 40, "km": 3}]}',
        "weight",
        {"weight (t)": 40, "km": 3, "1": 1},
    ),
    "label beside weight": Doubt(
        "g.dot", "digraph{A->C[label=3,weight=5]}", "weight", {"weight": 5, "label": 3, "1": 1}
    ),
    "label beside an editor's weight": Doubt(
        "g.graphml", graphml({}, [("A", "C", {"weight": 1.0, "label": 3})]), "weight", {"weight": 1, "label": 3, "1": 1}
    ),
    "dressed label": Doubt("g.dot", 'digraph{A->C[label="CHF 3"]}', "weight", {"label": 3, "1": 1}),
    "len that varies": Doubt("g.dot", "graph{A--B[len=2];B--C[len=3]}", "weight", {"len": 5, "1": 2}),
    "unknown column of directions": Doubt(
        "g.csv", against("Richtung", "both"), "direction", {"Richtung": 2, "none": 9}
    ),
    "arrows": Doubt("g.csv", against("arrow", "<-", "->"), "direction", {"arrow": 2, "none": 9}),
    "a remark": Doubt("g.csv", against("note", "two-way", "bridge"), "direction", {"note": 2, "none": 9}),
    "a longer heading": Doubt(
        "g.csv", against("One way for cars", "no"), "direction", {"One way for cars": 2, "none": 9}
    ),
    "blanks beside yes": Doubt(
        "g.csv", "from,to,cost,One way\nA,B,1,yes\nC,B,1,\nA,C,9,\n", "direction", {"One way": 2, "none": 9}
    ),
    "coded direction": Doubt("g.csv", against("direction", "2", "1"), "direction", {"none": 9}),
    "direction in JSON": Doubt(
        "g.json", '{"edges": [{"from": "C", "to": "A", "way": "both"}]}', "direction", {"way": 1, "none": None}
    ),
    "direction in GraphML": Doubt(
        "g.graphml",
        graphml({}, [("C", "A", {"oneway": "true"})], "undirected"),
        "direction",
        {"oneway": None, "none": 1},
    ),
    "direction in DOT": Doubt("g.dot", "digraph{C->A[direction=both]}", "direction", {"direction": 1, "none": None}),
    **{
        f"{first} and {second!a}": Doubt("g.csv", via(first, second), "lookalikes", ONE_OR_TWO)
        for first, second in [
            ("Bern", "bern"),
            ("Bern", "Bern."),
            ("Bern", "Ｂｅｒｎ"),
            ("Bern", "Be\u200brn"),
            ("Bern", "<b>Bern</b>"),
            ("Zürich", "Zurich"),
            ("St. Gallen", "St  Gallen"),
            ("B", "B."),
            ("7", "7.0"),
        ]
    },
    "spelling in JSON": Doubt(
        "g.json", '{"edges": [["A", "Bern", 1], ["Bern ", "C", 1], ["A", "C", 9]]}', "lookalikes", ONE_OR_TWO
    ),
    "spelling in DOT": Doubt("g.dot", "digraph{A->Bern; bern->C; A->C[weight=9]}", "lookalikes", ONE_OR_TWO),
    "spelling in GraphML": Doubt(
        "g.graphml",
        graphml({"Bern": {}}, [("A", "Bern", {"cost": 1}), ("BERN", "C", {"cost": 1}), ("A", "C", {"cost": 9})]),
        "lookalikes",
        ONE_OR_TWO,
    ),
    "ids that could be positions": Doubt(
        "g.json",
        node_link([1, 2, 0], [(0, 1, 4), (1, 2, 5), (2, 0, 6)]),
        "links",
        {"ids": 9, "positions": 10},
        NUMBERED,
    ),
    "labels that are other ids": Doubt(
        "g.dot",
        "digraph{0[label=2]; 1[label=1]; 2[label=0]; 0->1->2->0}",
        "names",
        {"id": 2, "label": 1},
        NUMBERED,
    ),
    "two sources": Doubt(
        "g.csv",
        "Source,Origin,Destination,cost\nA,B,C,1\nB,A,C,9\n",
        "column",
        {"source=Source": 1, "source=Origin": 9},
    ),
    "thousands": Doubt("g.csv", 'from,to,cost\nA,C,"1,250"\n', "decimal", {"point": 1250, "comma": 1.25}),
    "thousands in a matrix": Doubt("g.csv", ";A;C\nA;0;1.250\nC;;0\n", "decimal", {"point": 1.25, "comma": 1250}),
    "charset": Doubt("g.dot", "digraph{charset=latin1; A->é->C}", "encoding", {"utf-8": 2, "latin-1": 2}),
}
ONE_OF_EACH = list({doubt.option: doubt for doubt in DOUBTS.values()}.values())


@pytest.mark.parametrize("doubt", DOUBTS.values(), ids=DOUBTS)
def test_each_answer_gives_its_reading(ex, write, doubt):
    with pytest.raises(AmbiguityError) as raised:
        ex.run(write(doubt.name, doubt.content), **doubt.settings)
    question = pickle.loads(pickle.dumps(raised.value))
    assert str(question).startswith(doubt.name) and question.option == doubt.option
    answers = {value: ex.run(doubt.name, **doubt.settings, **{question.option: value}) for value in question.choices}
    assert {value: run.cost for value, run in answers.items()} == doubt.costs


@pytest.mark.parametrize("doubt", ONE_OF_EACH, ids=lambda doubt: doubt.option)
def test_the_answers_work_on_the_command_line_and_over_http(cli, http, write, doubt):  # noqa: F811
    command = ["run", write(doubt.name, doubt.content), *(f"--{key}={value}" for key, value in doubt.settings.items())]
    told = cli(*command, status=2)
    for value, cost in doubt.costs.items():
        assert f"--{doubt.option} {shlex.quote(value)}" in told
        assert cli.json(*command, f"--{doubt.option}", value, status=int(cost is None))["cost"] == cost

    body = {"file": upload(doubt.name), **doubt.settings}
    question = http.post("/api/runs", json=body).json()["question"]
    assert (question["option"], [one["value"] for one in question["choices"]]) == (doubt.option, list(doubt.costs))
    assert all(http.post("/api/runs", json=body | {doubt.option: value}).is_success for value in doubt.costs)


def test_the_answers_work_in_a_suite(ex, write):
    def block(settings):
        return "[[instances]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())

    suite, costs = '[[configurations]]\nalgorithm = "ucs"\n', {}
    for doubt in ONE_OF_EACH:
        settings = {"problem": write(f"{doubt.option}-{doubt.name}", doubt.content), **doubt.settings}
        with pytest.raises(AmbiguityError, match=f"s.toml.*{doubt.name}"):
            ex.experiment(write("s.toml", '[[configurations]]\nalgorithm = "ucs"\n' + block(settings)))
        for value, cost in doubt.costs.items():
            suite += block(settings | {"name": f"{doubt.option} {value}", doubt.option: value})
            costs[f"{doubt.option} {value}"] = cost
    ex.experiment(write("s.toml", suite), jobs=1)
    assert {run.instance: run.cost for run in ex.runs()} == costs


@pytest.mark.parametrize(
    ("content", "option", "answer"),
    [
        ("node,heuristic,value\nA,2,7\nB,1,7\nC,0,7\n", "column", "h=heuristic"),
        ('node,h\nA,"2,000"\nB,1\nC,0\n', "decimal", "comma"),
        ("node,h\nA,2\nB,1\nC,0\n".encode("utf-16"), "encoding", "utf-16"),
    ],
    ids=["column", "decimal", "encoding"],
)
def test_a_table_of_h_is_asked_about_wherever_it_is_used(ex, cli, http, write, content, option, answer):  # noqa: F811
    graph = json.dumps({"start": "A", "goal": "C", "edges": [["A", "B", 1], ["B", "C", 1]]})
    write("g.json", graph.encode(answer if option == "encoding" else "utf-8"))
    with pytest.raises(AmbiguityError) as raised:
        ex.run("g.json", heuristic=write("h.csv", content))
    assert raised.value.option == option and answer in raised.value.choices
    run = ex.run("g.json", heuristic="h.csv", **{option: answer})
    assert run.graph().nodes["A"]["h"] == 2
    assert cli.json("audit", run.id, "--complete", "-H", "h.csv", f"--{option}", answer)["admissible"] == "proved"
    instances = f'[[instances]]\nproblem = "g.json"\n{option} = "{answer}"\n'
    ex.experiment(write("s.toml", f'{instances}[[configurations]]\nheuristic = "h.csv"\n'), jobs=1)
    assert (ex.get("last").experiment, ex.get("last").heuristic, ex.get("last").optimal) == ("s", "h.csv", True)
    assert http.post(
        "/api/runs", json={"file": upload("g.json"), "heuristic_table": upload("h.csv"), option: answer}
    ).is_success


def test_a_suites_table_is_asked_about(ex, write):
    write("t.csv", "start,cost,length\n123456708,7,1\n")
    suite = '[[configurations]]\nalgorithm = "bfs"\n[[instances]]\ntable = "t.csv"\n'
    with pytest.raises(AmbiguityError, match="--column expected=cost or --column expected=length"):
        ex.experiment(write("s.toml", suite), jobs=1)
    assert not ex.experiment(
        write("s.toml", suite + 'column = "expected=length"\ndecimal = "point"'), jobs=1
    ).mismatches
    assert ex.get("last").expected == 1
