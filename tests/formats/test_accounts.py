"""A reader of graphs uses each row and column, names it in the summary as left out, or asks about it."""

import json
import tracemalloc
from random import Random

import networkx as nx
import openpyxl
import pytest

from explorer import AmbiguityError, InputError, load
from explorer.formats.loader import load_heuristic
from explorer.formats.registry import examples
from tests.formats.reading import arcs_of

ARCS = [("P", "Q", 2), ("Q", "R", 3)]
ROADS = "from,to,km / P,Q,2 / Q,R,3"
MATRIX = ",P,Q,R / P,0,2,-1 / Q,2,0,3 / R,-1,3,0"
PGROUTING = "id,source,target,cost,reverse_cost / 1,A,B,1,1 / 2,C,B,1,1 / 3,A,C,9,9"
H = {"P": 4, "Q": 3, "R": 0}


@pytest.fixture
def save(write):
    return lambda name, text: write(name, text.replace(" / ", "\n") + "\n")


def workbook(name, rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(name)
    return name


def left_out(problem):
    return "; ".join(problem.account.left_out)


def test_towns_above_the_roads_are_no_edges(ex, save):
    text = "# towns: name, lat, lon / P, 50.1, 8.6 / Q, 50.1, 9.2 / # roads: from, to, km / P, Q, 60"
    run = ex.run(save("g.csv", text), start="P", goal="Q", undirected=True)
    assert run.cost == 60 and 'line 2 "P,50.1,8.6"' in str(run)


@pytest.mark.parametrize(
    "text",
    [
        "P,50.1,8.6 / Q,50.1,9.2 / P,Q,60",
        "# towns / P,3,4 / Q,3,9 / # roads / P,Q,60",
        "1 0 0 / 2 0 4 / 3 5 5 /  / 1 2 60 / 2 3 1",
        "from,to / P,Q / # h / P,4 / Q,0",
    ],
)
def test_rows_that_could_be_nodes_are_asked_about(save, text):
    with pytest.raises(AmbiguityError, match="an edge, or a node with its place") as asked:
        load(save("g.csv", text))
    assert asked.value.choices.keys() == {"edges"}
    assert len(arcs_of(load("g.csv", layout="edges", start="1" if text[0] == "1" else "P"))) in (3, 5)


def test_reverse_cost_is_the_way_back(ex, save):
    run = ex.run(save("g.csv", PGROUTING), start="A", goal="C")
    assert run.cost == 2 and '"reverse_cost" is for the way back' in str(run) and run.verify().identical
    ignored = ex.run("g.csv", start="A", goal="C", direction="none")
    assert ignored.cost == 9 and 'the columns "id", "reverse_cost"' in str(ignored)


@pytest.mark.parametrize("seed", range(5))
def test_a_negative_cost_beside_a_reverse_cost_is_no_edge(save, write, seed):
    rng, keys = Random(seed), ("source", "target", "cost", "reverse_cost", "length")
    rows = [(f"n{n}", f"n{n + 1}", rng.choice([-1, 0, 2.5]), rng.choice([-1, -7, 4]), 10 + n) for n in range(9)]
    arcs = [arc for a, b, there, back, km in rows for arc in ((a, b, there, km), (b, a, back, km)) if arc[2] >= 0]
    save("g.csv", " / ".join(",".join(map(str, row)) for row in [keys, *rows]))
    write("g.json", json.dumps({"edges": [dict(zip(keys, row, strict=True)) for row in rows]}))
    for name in ("g.csv", "g.json"):
        assert arcs_of(load(name, start="n0")) == [arc[:3] for arc in arcs]
        assert arcs_of(load(name, start="n0", weight="length")) == [(a, b, km) for a, b, _, km in arcs]
        both = {arc for a, b, cost, _ in arcs for arc in ((a, b, cost), (b, a, cost))}
        assert set(arcs_of(load(name, start="n0", undirected=True))) == both


@pytest.mark.parametrize(
    ("text", "option", "costs"),
    [
        ("from;to;km / P;Q;998 / Q;R;1,004", "decimal", {"point": 2002, "comma": 999.004}),
        (MATRIX, "no_edge", {"-1": 5}),
        ("-1 2 -1 -1 / 2 -1 3 -1 / -1 3 -1 -1 / -1 -1 -1 -1", "no_edge", {"-1": 5}),
        (ROADS + " / P,R,-1", "no_edge", {"-1": 5}),
        (ROADS + " / P,R,inf", "no_edge", {"inf": 5}),
        (",P,Q,R / P,0,2,999 / Q,2,0,999 / R,999,999,0", "no_edge", {"999": None, "none": 999}),
    ],
)
def test_each_answer_about_a_cost_gives_its_reading(ex, save, text, option, costs):
    ends = {"start": "P", "goal": "R"} if "P" in text else {"start": "0", "goal": "2"}
    with pytest.raises(AmbiguityError) as asked:
        load(save("g.csv", text), **ends)
    assert asked.value.option == option
    assert {value: ex.run("g.csv", **ends, **{option: value}).cost for value in asked.value.choices} == costs


def test_the_summary_says_what_a_zero_in_a_matrix_was_taken_for(ex, save):
    save("m.csv", ",P,Q,R / P,0,0,x / Q,x,0,3 / R,x,x,0")
    free, absent = (ex.run("m.csv", start="P", goal="R", no_edge=marks) for marks in ("x", ["x", 0]))
    assert (free.cost, absent.cost) == (3, None)
    assert "0 is the cost of an edge" in str(free) and '"0" is no edge' in str(absent)


@pytest.mark.parametrize("counts", ["3 / 2", "3 2", "3", "2", "5 / 2"])
@pytest.mark.parametrize(("name", "separator"), [("g.txt", " "), ("g.csv", ",")])
def test_counts_may_come_first(ex, save, name, separator, counts):
    text = f"{counts} / 0 1 0.5 / 1 2 0.25".replace(" / ", "\n").replace(" ", separator)
    run = ex.run(save(name, text), start=0, goal=2)
    assert run.cost == 0.75 and "it begins with" in str(run)


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("g.csv", ROADS + " / Total,,5", 'line 4 "Total,,5"'),
        ("g.csv", ROADS + " / ,,5", 'line 4 "5"'),
        ("g.csv", ROADS + " / Total /  / Source: Smith, Jones, 2020", 'line 4 "Total"; line 6 "Source: Smith'),
        ("g.txt", "P Q 2 / Q R 3 / Source: the atlas", 'line 3 "Source: the atlas"'),
        ("g.csv", "from,to,length / ,,km / P,Q,2 / Q,R,3", 'line 2 "km"'),
        ("g.csv", "Roads / from,to,km,lanes, / P,Q,2,1, / Q,R,3,4,", 'line 1 "Roads"; the column "lanes"'),
        ("g.csv", ",P,Q,R / P,0,2, / Q,,0,3 / R / Source: the atlas", 'line 5 "Source: the atlas"'),
        ("g.csv", ",P,Q,R,Total / P,0,2,,2 / Q,,0,3,3 / R,,,0,0 / Total,0,2,3,5", 'the column "Total"; line 5'),
        ("g.csv", ",P,Q,R / P,0,2, / Q,,0,3 / R,,,0 / Total,0,2,3", 'line 5 "Total,0,2,3"'),
        ("g.csv", ",P,Q,R,Total / P,0,2,,2 / Q,,0,3,3 / R,,,0,0", 'the column "Total"'),
        ("g.txt", "Roads / x P Q R / P - 2 - / Q - - 3 / R - - -", 'line 1 "Roads"'),
        ("g.csv", "Roads, 2026 / ,P,Q,R / P,0,2, / Q,,0,3 / R,,,0", 'line 1 "Roads,2026"'),
        ("g.txt", "Roads / P: Q,2 / Q: R,3 / Source: the atlas", 'line 1 "Roads"; line 4 "Source'),
        ("g.json", '{"edges": [["P", "Q", 2], ["Q", "R", 3]], "closed": [["P", "Q"]]}', 'the key "closed"'),
        ("g.dot", "digraph{P[estimate=4,shape=box]; P->Q[cost=2]; Q->R[cost=3]}", 'the node attribute "estimate"'),
        ("g.dot", "digraph{P->Q[cost=2]; Q->R[cost=3]; P->R[style=invis]}", 'the invisible edge "P → R"'),
    ],
)
def test_what_is_no_edge_is_named(save, name, text, named):
    problem = load(save(name, text), start="P")
    assert arcs_of(problem) == ARCS and left_out(problem).startswith(named)


def test_a_game_tree_names_the_keys_that_are_no_part_of_it(save):
    assert left_out(load(save("t.json", '{"tree": [1, 2], "comment": "MIN begins"}'))) == 'the key "comment"'


def test_the_shipped_graphs_leave_nothing_out():
    assert {left_out(load(name)) for name, example in examples().items() if example.kind == "graph"} == {""}


def test_a_last_edge_is_no_note_for_lacking_an_unused_cell(save):
    assert arcs_of(load(save("g.csv", "from,to,km,lanes / P,Q,2,1 / X,Y,4,"), start="P"))[-1] == ("X", "Y", 4)


def test_the_option_for_costs_leaves_the_edges_as_they_are(save):
    assert arcs_of(load(save("g.csv", ROADS + " / P,R,-1"), start="P", no_edge=-1, weight=1)) == [
        (a, b, 1) for a, b, _ in ARCS
    ]
    turned = load(save("g.csv", "source,target,cost,reverse_cost / P,Q,2,7"), start="P", weight="reverse_cost")
    assert arcs_of(turned) == [("P", "Q", 7)]


def test_the_names_of_what_is_left_out_stay_short(save):
    headings, cells = "".join(f",{'note' * 50}{n}" for n in range(100)), ",x" * 100
    text = f"from,to,cost{headings} / P,Q,2{cells}" + f" / # {'remark ' * 50}" * 1000
    said = left_out(load(save("g.csv", text), start="P"))
    assert len(said) < 600 and "997 more lines" in said and "and 92 more" in said


def test_a_merged_cell_holds_for_each_of_its_rows():
    rows = [["Roads"], ["from", "to", "km"], ["P", "Q", 2], [None, "R", 9], ["Q", "R", 3], ["Total", None, 14]]
    problem = load(workbook("g.xlsx", rows, ["A1:C1", "A3:A4", "A6:B6"]), start="P")
    assert arcs_of(problem) == [("P", "Q", 2), ("P", "R", 9), ("Q", "R", 3)]


@pytest.mark.parametrize(
    ("sheet", "heuristic", "cause"),
    [
        ("h=Sheet", None, "in a workbook, and none is given"),
        ("h=Sheet", {"P": 0, "Q": 0}, "in a workbook, and none is given"),
        ("z=Sheet", None, "z=Sheet"),
        (["Sheet", "Other"], None, "names several"),
    ],
)
def test_a_sheet_that_is_not_read_is_refused(ex, sheet, heuristic, cause):
    with pytest.raises(InputError, match=cause):
        ex.run(workbook("g.xlsx", [["P", "Q", 2]]), "astar", heuristic, start="P", goal="Q", sheet=sheet)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.txt", "P: Q,2 R,-1 / Q: R,3"),
        ("g.json", '{"P": {"Q": 2, "R": -1}, "Q": {"R": 3}}'),
        ("g.dot", "digraph{P->Q[cost=2]; P->R[cost=-1]; Q->R[cost=3]}"),
    ],
)
def test_a_mark_for_no_edge_works_beyond_tables(save, name, text):
    assert arcs_of(load(save(name, text), start="P", no_edge=-1)) == ARCS


@pytest.mark.parametrize("text", ["Start,End,9 / Start,A,2", "Start,A,2 / Start,End,9"])
def test_an_edge_from_start_to_end_is_no_header(save, text):
    assert sorted(arcs_of(load(save("g.csv", text), start="Start"))) == [("Start", "A", 2), ("Start", "End", 9)]


def test_null_may_be_the_mark_for_no_edge(save):
    name = save("g.json", '{"P": {"Q": 2, "R": null}, "Q": {"R": 3}}')
    assert arcs_of(load(name, start="P", no_edge="null")) == ARCS


def test_bars_between_one_letter_names_are_no_walls(save):
    problem = load(save("g.txt", "from | to / S | A / A | G / S | B"), start="S")
    assert arcs_of(problem) == [("S", "A", 1), ("A", "G", 1), ("S", "B", 1)]


AISPACE = "<GRAPH><NODE><NAME>P</NAME><INDEX>0</INDEX></NODE></GRAPH>"


@pytest.mark.parametrize(
    ("name", "text", "settings", "cause"),
    [
        ("g.csv", "P,Q,2 / from,to,km / Q,R,3", {}, "line 1: .*above its header"),
        ("g.csv", "from,to,km / X,Y,n/a / P,Q,2", {}, 'line 2: cost "n/a" is not a number'),
        ("g.csv", ROADS + " / R", {}, "line 4: the target is missing"),
        ("g.txt", "3 / 5 / 0 1 0.5 / 1 2 0.25", {}, "line 1: .*does not count the 3 nodes and 2 edges"),
        ("g.json", '{"edges": [["P", "Q"]], "links": [["Q", "R"]]}', {}, 'both "edges" and "links"'),
        ("g.xml", f"<SEARCH>{AISPACE * 2}</SEARCH>", {}, "expected one <graph>, but found 2"),
        ("g.csv", ROADS, {"no_edge": -1}, '--no-edge "-1" matches none'),
        ("g.csv", MATRIX, {"no_edge": [-1, 99]}, '--no-edge "99" matches none'),
        ("g.csv", "from,to / P,Q", {"no_edge": 0}, "--no-edge matches nothing"),
        ("g.csv", ROADS, {"names": "headings"}, "--names does not apply"),
        ("g.csv", ROADS, {"layout": "edges", "wall": 1}, "--wall does not apply"),
        ("g.csv", MATRIX, {"direction": "way"}, "--direction does not apply"),
        ("g.csv", "1,2 / 3,4", {"layout": "grid", "no_edge": 1}, "--no-edge does not apply"),
        ("g.txt", "P: Q,2", {"column": "source=P"}, "--column does not apply"),
        ("g.json", '{"P": {"Q": 2}}', {"links": "ids"}, "--links does not apply"),
        ("g.csv", ROADS, {"column": "h=km"}, "for a table of h"),
        ("g.csv", "from,to / P,Q / to,from / R,Q", {}, "line 3: .*another order"),
        ("g.csv", "from,to,km / P,Q,2 / # to,from,km / R,Q,3", {}, "line 3: .*another order"),
        ("g.txt", "P: Q,2", {"no_edge": -1}, '--no-edge "-1" matches none'),
        ("g.json", '{"P": ["Q"]}', {"no_edge": -1}, "--no-edge needs one attribute"),
    ],
)
def test_what_cannot_be_accounted_for_is_refused(ex, save, name, text, settings, cause):
    with pytest.raises(InputError, match=cause):
        ex.run(save(name, text), start="P", **settings)


@pytest.mark.parametrize("wide_row", [0, 20_000])
def test_one_very_wide_row_takes_no_great_memory(write, wide_row):
    lines = ["from,to,cost", *(f"n{n},n{n + 1},1" for n in range(40_000))]
    lines[wide_row] += ",1" * 16_000
    write("g.csv", "\n".join(lines))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"line {wide_row + 1}: .*16,003 cells"):
            load("g.csv", start="n0")
        assert tracemalloc.get_traced_memory()[1] < 50 * 2**20
    finally:
        tracemalloc.stop()


NOTES = "Estimates / By Ann, in km / Year: 2026 / They are straight lines / See page 4 / Not for use on the road"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("h.txt", "P: 4 / Q: 3 / R: 0"),
        ("h.txt", "Estimates / h(P) = 4 / h(Q) = 3 / h(R) = 0"),
        ("h.txt", "{'P': 4, 'Q': 3, 'R': 0}"),
        ("h.txt", "P 4 / Q 3 / R 0 / Source: the atlas"),
        ("h.csv", "node;h / P;4 / Q;3 / R;0 / Source: the atlas"),
        ("h.csv", "Straight lines, in km / " * 6 + "node;h / P;4 / Q;3 / R;0"),
        ("h.txt", "P: 4 Q: 3 R: 0 / Total: 7"),
        ("h.csv", "Year: 2026 / Page: 4 / Issue: 3 / Part: 1 / node,h / P,4 / Q,3 / R,0"),
        ("h.json", '{"P": 4, "Q": 3, "R": 0}'),
        ("h.csv", f"{NOTES} / node,h / P,4 / Q,3 / R,0"),
        ("h.csv", f"{NOTES} / P,4 / Q,3 / R,0"),
        ("h.csv", "node,h / ,(km) / P,4 / Q,3 / R,0 / Total,7"),
        ("h.csv", "Town;Straight line / name;to R / P;4,0 / Q;3 / R;0"),
        ("h.csv", ",Estimates, / Town,h,note / P,4,x / Q,3, / R,0,"),
    ],
)
def test_h_is_read_in_the_forms_that_graphs_are(ex, save, name, text):
    assert load_heuristic(save(name, text)).values == H
    assert ex.run(save("g.txt", "P: Q,2 / Q: R,3"), "astar", name, start="P", goal="R").cost == 5


@pytest.mark.parametrize("header", ["node;h / ", ""])
def test_a_first_row_with_an_unusual_number_is_no_header(save, header):
    assert load_heuristic(save("h.csv", header + "P;1 095 / Q;3 / R;0")).values == H | {"P": 1095}


def test_what_is_left_out_of_a_table_of_h_is_in_that_runs_summary(ex, save):
    problem = load(save("g.csv", ROADS), start="P", goal="R")
    run = ex.run(problem, "astar", save("h.csv", "Guesses / node,h,by / P,4,Ann / Q,3, / R,0,"))
    assert 'in h.csv, line 1 "Guesses", the column "by"' in str(run) and run.verify().identical
    assert "h.csv" not in str(ex.run(problem, "ucs"))


def test_a_suite_names_what_its_table_leaves_out_and_keeps_its_runs_when_that_changes(ex, save):
    suite = save("s.toml", '[[instances]] / table = "t.csv" / [[configurations]] / algorithm = "bfs"')
    for title in ("Boards", "Easy boards"):
        save("t.csv", f"{title} / start,expected / 123456708,1 / Total,1")
        ex.experiment(suite, jobs=1)
    (run,) = ex.runs()
    assert 'in t.csv, line 1 "Boards", line 4 "Total,1"' in str(ex.get(run.id))


def test_grading_names_what_the_table_of_answers_leaves_out_and_keeps_a_blank_answer(cli, save):
    save("a.csv", "Class 3 / name,answer / Ann,Arad;Sibiu / Bob,")
    told = cli("grade", "romania", "--answers", "a.csv", status=1)
    assert 'Left out in a.csv, line 1 "Class 3".' in told and "0 of 2 are legal" in told


def table_rows(kind, arcs, names):
    if kind == "matrix":
        costs = {(a, b): cost for a, b, cost in arcs}
        return [["", *names], *([a, *(costs.get((a, b), 0) for b in names)] for a in names)]
    if kind == "h":
        return [["node", "h"], *([name, h] for h, name in enumerate(names))]
    return [*([["from", "to", "cost"]] if kind == "edges" else []), *map(list, arcs)]


def with_stray(rng, rows):
    """A row or a column more, which is not itself an edge or an estimate."""
    if rng.random() < 0.6:
        stray = rng.choice([["Stray"], ["Stray", 7], ["Stray", "", 7], ["Stray", "x", "y"], ["Stray", *range(9)]])
        at = rng.randint(0, len(rows))
        return [*rows[:at], stray, *rows[at:]]
    at, cells = rng.randint(0, len(rows[0])), rng.choice([["x", "y"], range(1, 9), ["x", ""]])
    return [[*row[:at], rng.choice(cells) if y else "Stray", *row[at:]] for y, row in enumerate(rows)]


def damaged(rng, kind, arcs, names):
    """The name and the text of a file with a part called Stray."""
    if kind in ("edges", "bare", "matrix", "h"):
        rows = with_stray(rng, table_rows(kind, arcs, names))
        if rng.random() < 0.05:
            return workbook("g.xlsx", rows), None
        separator = rng.choice(",;\t" if kind == "matrix" else ",;\t ")
        return "g.csv", "\n".join(separator.join(map(str, row)) for row in rows)
    column = rng.random() < 0.5
    value = rng.choice(["x", 7])
    if kind == "json":
        edges = [{"from": a, "to": b, "cost": cost} | ({"Stray": value} if column else {}) for a, b, cost in arcs]
        return "g.json", json.dumps({"edges": edges} | ({} if column else {"Stray": [value]}))
    name, head, line, extra, stray, tail = {
        "lists": ("g.txt", "", "{}: {},{}{}", " Stray", "Stray", ""),
        "dot": ("g.dot", "digraph {", "{}->{} [cost={}{}]", f",Stray={value}", f"{names[0]} [Stray=1]", "}"),
        "dimacs": ("g.gr", "", "a {} {} {}{}", " Stray", "Stray 1 2 3", ""),
        "graphml": (
            "g.graphml",
            "<graphml><graph>",
            '<edge source="{}" target="{}"><data key="cost">{}</data>{}</edge>',
            f'<data key="Stray">{value}</data>',
            "<Stray/>",
            "</graph></graphml>",
        ),
    }[kind]
    lines = [line.format(*arc, extra if column else "") for arc in arcs]
    lines[:0] = [f"p sp {len(names)} {len(arcs)}"] if kind == "dimacs" else []
    lines.insert(rng.randint(0, len(lines)), "" if column else stray)
    return name, "\n".join([head, *lines, tail])


@pytest.mark.parametrize("kind", ["edges", "bare", "matrix", "h", "lists", "json", "graphml", "dot", "dimacs"])
def test_a_stray_row_or_column_is_named_or_refused_and_changes_nothing(write, kind):
    read = 0
    for seed in range(60):
        rng, names = Random(seed), list("12345" if kind == "dimacs" else "PQRST")
        graph = nx.gnm_random_graph(5, 9, seed, directed=True)
        arcs = sorted((names[a], names[b], rng.randint(1, 20)) for a, b in graph.edges)
        name, text = damaged(rng, kind, arcs, names)
        if text is not None:
            write(name, text)
        try:
            if kind == "h":
                table = load_heuristic(name)
                found, said, wanted = table.values, " ".join(table.left_out), {n: h for h, n in enumerate(names)}
                load({name: [] for name in names}, start="P", goal="P").fit(table)
            else:
                problem = load(name, start=arcs[0][0])
                found, said, wanted = sorted(arcs_of(problem)), left_out(problem), arcs
        except InputError:
            continue
        assert found == wanted and "stray" in said.lower(), text
        read += 1
    assert read > 0
