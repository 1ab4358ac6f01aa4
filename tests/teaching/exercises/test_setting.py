"""From a spec and a class list to a folder."""

import json
import re
from hashlib import sha256
from itertools import permutations
from pathlib import Path

import pytest

from explorer import Explorer, InputError, load
from explorer.teaching.exercises.folder import read_exercise
from explorer.teaching.exercises.making import make_exercise
from explorer.teaching.exercises.model import file_name_for
from explorer.teaching.exercises.spec import read_spec
from tests.support import expanded

GRAPH, GRID, TILES, TREE = KINDS = [{"kind": kind} for kind in ("graph", "grid", "tiles", "tree")]


def texts(students, questions, seed=7):
    spec = read_spec({"students": students, "questions": questions})
    made = make_exercise("", seed, spec.questions, spec.students)
    return {student.name: [variant.text for variant in own] for student, own in made.variants.items()}


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_seed_gives_the_problems_that_it_gave_when_they_were_first_set():
    assert sha256(json.dumps(texts(["Ann", "Zoë"], KINDS)).encode()).hexdigest()[:12] == "92b19421a119"
    assert texts(["Ann"], [GRAPH], seed=8) != texts(["Ann"], [GRAPH])


def test_other_students_and_other_questions_change_nothing():
    before = texts(["Ann", "Zoë"], [GRAPH, TREE, GRAPH])
    after = texts(["Bo", "Zoe\u0308 ", "Ann"], [TILES, TREE | {"points": 3}, GRAPH, GRAPH | {"name": "extra"}, GRAPH])
    for name, (graph, tree, second_graph) in before.items():
        assert [after[name][at] for at in (1, 2, 4)] == [tree, graph, second_graph]
        assert len({graph, second_graph, after[name][3]}) == 3


def test_where_problems_are_few_numbered_students_avoid_each_other_and_named_ones_are_reported():
    few = [TILES | {"size": "2x3", "goal": "123/450"}]
    numbered = Explorer.exercise({"count": 6, "questions": few}, "numbered")
    assert len({Path(row.problem).read_text() for row in numbered}) == 6
    assert [row.answers for row in Explorer.exercise({"count": 3, "questions": few}, "fewer")] == [
        row.answers for row in numbered[:3]
    ]
    named = Explorer.exercise({"students": list("ABCDEFGHIJKLMNOP"), "questions": few}, "named")
    firsts = {}
    for row in named:
        assert firsts.setdefault(Path(row.problem).read_text(), row.name) == (row.same_as or row.name)
    assert len(firsts) < 16
    assert "In q1, some students have the same problem" in str(named)


def test_the_command_lists_problems_that_run_gives_the_same_answers_for(cli, ex):
    Path("course").mkdir()
    Path("course/class.csv").write_text("name\nAda Lovelace\n")
    blocks = "".join(f'[[questions]]\nkind = "{question["kind"]}"\n' for question in KINDS)
    Path("course/week.toml").write_text(f'students = "class.csv"\n{blocks}')
    rows = cli.json("exercise", "course/week.toml", "-o", "out")
    assert not Path("explorer.db").exists()
    assert [(row["name"], row["question"]) for row in rows] == [("Ada Lovelace", f"q{n}") for n in (1, 2, 3, 4)]
    for row in rows[:3]:
        assert row["answers"] == {"astar": expanded(ex, ex.run(row["problem"]))}
    assert ex.grade(rows[3]["problem"], rows[3]["answers"]["alphabeta"])
    spec = read_spec("course/week.toml")
    assert read_exercise("out") == make_exercise("week", 0, spec.questions, spec.students)


def test_the_file_of_a_tree_says_that_min_moves_first(ex):
    (row,) = Explorer.exercise({"count": 1, "questions": [TREE | {"height": 2, "first": "min"}]}, "out")
    moves = json.loads(Path(row.problem).read_text())["tree"].values()
    assert ex.run(row.problem).value == min(max(leaves.values()) for leaves in moves)


def test_a_puzzle_in_a_file_names_the_file_in_its_errors():
    Path("p.json").write_text('{"tiles": "123/405"}')
    assert load("p.json").goal == (1, 2, 3, 4, 5, 0)
    Path("p.json").write_text('{"tiles": "123/405", "goal": "12/30"}')
    with pytest.raises(InputError, match=r"p\.json: the start has 6 cells but the goal has 4"):
        load("p.json")


def test_writing_again_removes_stale_sheets_and_keeps_the_teachers_files():
    Explorer.exercise({"students": ["Ann", "Bo", "Cy"], "questions": [GRID, TILES]}, "out")
    own = {"notes.txt": b"mine", "students/Bo/late.txt": b"mine too"}
    for name, content in own.items():
        Path("out", name).write_bytes(content)
    smaller = {"students": ["Ann"], "questions": [TILES]}
    Explorer.exercise(smaller, "out")
    Explorer.exercise(smaller, "fresh")
    assert files_in("out") == files_in("fresh") | own
    assert not Path("out/students/Cy").exists()


def test_a_file_that_the_teacher_changed_or_made_is_never_overwritten():
    spec = {"students": ["Ann"], "questions": [TILES]}
    Explorer.exercise(spec, "out")
    Path("out/answers.csv").write_text("name,q1 astar\nAnn,an answer\n")
    before = files_in("out")
    Explorer.exercise(spec, "out")
    for change in ({"students": ["Ann", "Bo"]}, {"seed": 1}):
        with pytest.raises(InputError, match=r"would lose or outdate your own work in .*answers\.csv"):
            Explorer.exercise(spec | change, "out")
    assert files_in("out") == before
    Path("sheets.tex").write_text("mine")
    with pytest.raises(InputError, match=r"would lose or outdate your own work in .*sheets\.tex"):
        Explorer.exercise(spec, ".")
    assert not Path("keys").exists()


def test_file_names_are_safe_and_differ():
    names = ["Ann Lee", "Ann-Lee", "Ann_Lee", "../Ann Lee", "all", "NUL", "北京", "?", "!", "x" * 99, "x" * 100]
    stems = list(map(file_name_for, names))
    assert len({stem.casefold() for stem in stems} - {"all", "nul"}) == len(names)
    assert all(re.fullmatch(r"\w[\w-]{0,50}", stem) for stem in stems)


@pytest.mark.parametrize(
    ("content", "settings", "names"),
    [
        (b"Full name\nAda Lovelace\nAlan M Turing\n", {}, ["Ada Lovelace", "Alan M Turing"]),
        (b'\xef\xbb\xbfStudent,ID\r\n"Lovelace, Ada",1\r\n\r\nTuring,2\r\n', {}, ["Lovelace, Ada", "Turing"]),
        (b"First name;Surname;Email\nAda;Lovelace;a@b\n", {}, ["Ada Lovelace"]),
        (b"Nr,Wer\n1,Zo\xeb\n", {"encoding": "cp1252", "column": "name=Wer"}, ["Zoë"]),
        (b"Name,Surname\nAnn,Lee\nAnn,Chen\n", {}, ["Ann Lee", "Ann Chen"]),
        (b"Name,Surname\nAnn Lee,Lee\n", {}, ["Ann Lee"]),
        (b"Name,First name\nLee,Ann\n", {}, ["Ann Lee"]),
        (b"Forename,Surname\nAnn,Lee\n", {}, ["Ann Lee"]),
        (b"Last,First\nLee,Ann\n", {}, ["Ann Lee"]),
        (b"Nachname;Vorname\nLee;Ann\n", {"column": ["name=Vorname", "name=Nachname"]}, ["Ann Lee"]),
    ],
)
def test_a_class_list_is_read_as_people_save_it(content, settings, names):
    Path("class.csv").write_bytes(content)
    assert [one.name for one in read_spec({"students": "class.csv", "questions": [TREE]}, settings).students] == names


@pytest.mark.parametrize(
    ("content", "names", "left_out"),
    [
        ("Ann Lee\n\nChen, Bo\n", ["Ann Lee", "Chen, Bo"], ()),
        ("Names\nAnn Lee\n", ["Ann Lee"], ()),
        ('Student\n  Points Possible\n"Lee, Ann"\n', ["Lee, Ann"], ('in class.txt, line 2 "Points Possible"',)),
    ],
)
def test_only_the_lines_of_a_text_that_are_names_become_students(content, names, left_out):
    Path("class.txt").write_text(content)
    spec = read_spec({"students": "class.txt", "questions": [TREE]})
    assert ([one.name for one in spec.students], spec.left_out) == (names, left_out)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name\nAnn Lee\nBo\nann  lee\nBo\nCy\n", 'more than one student is named "Ann Lee" = "ann lee", "Bo";'),
        ("name\n007\n7\n", 'more than one student is named "007" = "7";'),
        ("name,id\nAnn,1\n,2\nBo,3\n", "class.csv line 3: this row has no name"),
        ("Ann\nBo\n", "class.csv line 1: expected a header such as name"),
    ],
)
def test_a_faulty_class_list_is_refused(content, message):
    Path("class.csv").write_text(content)
    with pytest.raises(InputError, match=re.escape(message)):
        read_spec({"students": "class.csv", "questions": [TREE]})


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({}, "[[questions]] 1: it needs a kind"),
        ({"kind": "maze"}, 'unknown kind "maze"'),
        (GRAPH | {"node": 8}, 'unknown key "node" (did you mean "nodes"?)'),
        (GRAPH | {"nodes": "8"}, "nodes must be a whole number"),
        (GRAPH | {"nodes": 17}, "nodes must be from 4 to 16"),
        (GRAPH | {"expansions": [7, 4]}, "expansions must be [least, most]"),
        (GRAPH | {"algorithms": ["alphabeta"]}, "alphabeta cannot be set in a graph question"),
        (GRAPH | {"algorithms": ["dls"]}, "give depth = N"),
        (GRAPH | {"mark": "expansion"}, "mark has no effect on astar"),
        (GRAPH | {"require": ["reopen"]}, 'did you mean "reopening"?'),
        (GRAPH | {"algorithms": ["beam"], "beam_width": 0}, "1: beam_width must be a whole number of at least 1"),
        (GRAPH | {"ties": "random"}, 'unknown ties "random"'),
        (GRAPH | {"points": 0}, "points must be above 0"),
        (GRID | {"require": ["reopening"]}, "reopening does not fit a grid question"),
        (TILES | {"goal": "123/450"}, 'goal must be a board of size = "3x3"'),
        (GRAPH | {"require": ["reopening"], "loop_free": True}, "reopens nothing; leave that out"),
        (TREE | {"height": 5}, "243 leaves, and at most 81"),
        (GRAPH | {"require": ["inconsistent", "inadmissible"]}, "inconsistent and inadmissible cannot be met together"),
        (GRAPH | {"require": ["reopening"], "convention": "aima"}, 'reopening cannot be met with convention = "aima"'),
        (GRAPH | {"require": ["reopening"], "algorithms": ["ucs"]}, "reopening needs astar"),
        (GRAPH | {"require": ["orders-differ"]}, "orders-differ needs at least two algorithms"),
        (GRAPH | {"require": ["improved-path"], "duplicates": "drop"}, 'cannot be met with duplicates = "drop"'),
        (GRAPH | {"algorithms": ["bfs"], "expansions": [8, 9]}, "expansions of at least 8 and nodes = 8 cannot"),
        (TILES | {"require": ["no-ties"], "algorithms": ["ucs"]}, "no-ties cannot be met with ucs, since the first"),
        (TREE | {"require": ["deep-cutoff"]}, "deep-cutoff and height = 3 cannot be met together"),
        (TREE | {"require": ["beta-cutoff"], "height": 2}, "beta-cutoff and height = 2 cannot be met together"),
        (TREE | {"expansions": [4, 7]}, "alphabeta reads from 11 to 27 leaves"),
    ],
)
def test_a_faulty_question_is_refused(question, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_spec({"count": 1, "questions": [question]})


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"questions": [TREE]}, 'either students = "class.csv" or count = N'),
        ({"count": 10**6, "questions": [TREE]}, "count must be from 1 to 5,000"),
        ({"count": 1, "questions": TREE}, "head each question with [[questions]], in double brackets"),
        ({"count": 1}, "it needs from 1 to 30 [[questions]]"),
        ({"count": 1, "questions": [TREE | {"name": "Q-2"}, TREE]}, 'called "q2", and another question "Q-2"'),
    ],
)
def test_a_faulty_spec_is_refused(spec, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_spec(spec)


def test_what_was_only_not_found_is_not_called_impossible(monkeypatch):
    monkeypatch.setattr("explorer.teaching.exercises.making._TRIES_A_PILOT", 100)
    question = GRAPH | {"algorithms": ["ucs", "dp"], "require": ["orders-differ"]}
    with pytest.raises(
        InputError, match=r"q1: .* if there are any. After 100 tries for one, the nearest lacked orders-differ"
    ):
        Explorer.exercise({"count": 1, "questions": [question]}, "out")
    assert not Path("out").exists()


def test_graphs_that_differ_only_in_their_letters_are_named_where_all_costs_are_equal():
    def under_any_letters(graph):
        h, forms = {node["id"]: node["h"] for node in graph["nodes"]}, []
        for letters in permutations("ABCD"):
            new = dict(zip("SGABCD", ("S", "G", *letters), strict=True))
            edges = sorted(sorted((new[tail], new[head])) for tail, head, _ in graph["edges"])
            forms.append(repr((edges, sorted((new[name], h[name]) for name in h))))
        return min(forms)

    spec = {"students": [f"n{number}" for number in range(100)], "questions": [GRAPH | {"nodes": 6, "costs": [1, 1]}]}
    owners = {}
    for one in Explorer.exercise(spec, "out"):
        owner = owners.setdefault(under_any_letters(json.loads(Path(one.problem).read_text())), one.name)
        assert (one.same_as or one.name) == owner
