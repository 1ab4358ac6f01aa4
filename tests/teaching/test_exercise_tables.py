"""A class's answers to an exercise, in the tables that forms and spreadsheets save."""

import csv
from pathlib import Path
from unicodedata import normalize

import pytest
from openpyxl import Workbook

from explorer import Explorer, InputError
from explorer.teaching.exercises.folder import write_exercise
from explorer.teaching.exercises.making import make_exercise
from explorer.teaching.exercises.model import Question, Student

NAMES = ["Zoë Brandt", "Li Wei", "=1+1 x"]
PARTS = ["q1 bfs", "q1 ucs", "q1 astar", "q2 alphabeta"]


@pytest.fixture(scope="module")
def exercise():
    questions = [
        Question("q1", "graph", ("bfs", "ucs", "astar"), {"convention": "aima"}),
        Question("q2", "tree", ("alphabeta",), points=2.5),
    ]
    return make_exercise("Homework", 7, questions, list(map(Student, NAMES)))


@pytest.fixture
def keys(exercise):
    """By student, the right answer to each part. The exercise is in `hw`."""
    write_exercise(exercise, "hw", {})
    return {
        student.name: [", ".join(key.order) for variant in own for key in variant.keys.values()]
        for student, own in exercise.variants.items()
    }


def _saved(rows, name="answers.csv", separator=","):
    if name.endswith(".xlsx"):
        book = Workbook()
        for row in rows:
            book.active.append([f"'{cell}" if cell.startswith("=") else cell for cell in row])
        book.save(name)
    else:
        with open(name, "w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    return name


def _marks(rows, **more):
    return Explorer.grade(exercise="hw", answers=_saved(rows), **more)


def _wide(keys, headings=PARTS):
    return [["name", *headings], *([name, *answers] for name, answers in keys.items())]


def _long(keys):
    rows = ([name, *part.split(), one] for name, own in keys.items() for part, one in zip(PARTS, own, strict=True))
    return [["name", "question", "algorithm", "answer"], *rows]


def _outcomes(marks):
    return [(student.name, student.score, student.status) for student in marks]


FULL = [(name, 12.5, "marked") for name in NAMES]


@pytest.mark.parametrize("shape", [_wide, _long])
@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t"), ("a.xlsx", "")])
def test_the_keys_get_full_marks_in_any_table(keys, shape, name, separator):
    marks = Explorer.grade(exercise="hw", answers=_saved([["Homework 1"], [], *shape(keys)], name, separator))
    assert _outcomes(marks) == FULL
    assert marks.notes == [f'Left out in {name}, line 1 "Homework 1".']


@pytest.mark.parametrize(
    "headings",
    [
        ["Q1 BFS", "Q1 UCS", "Q1 A*", "Q2"],
        ["q1 bfs *", "q1 Dijkstra *", "q1 A* *", "q2 alpha-beta *"],
        ["q1_bfs", "ucs (q1)", "Question 1: A* search", "q2 α–β"],
        ["1. Breadth-first search", "q1 uniform cost *", "q1 astar (3 points)", "q2 alpha-beta [tree]"],
    ],
)
def test_a_parts_heading_may_be_written_loosely(keys, headings):
    assert _outcomes(_marks(_wide(keys, headings))) == FULL


def test_a_forms_own_columns_are_named_as_left_out(keys):
    headings = ["Timestamp", "Email Address", "Last name", "First name", *PARTS, "q1 bfs [Score]", "Points - q1 ucs"]
    rows = [["2027/01/02 9:00", "a@b.org", *name.split()[::-1], *own, "0 / 0", "1"] for name, own in keys.items()]
    marks = _marks([headings, *rows])
    assert _outcomes(marks) == FULL
    assert '"Timestamp", "Email Address", "q1 bfs [Score]", "Points - q1 ucs"' in str(marks)


@pytest.mark.parametrize(
    ("headings", "column"), [(["Name", "Surname"], None), (["Vorname", "Nachname"], ["name=Vorname", "name=Nachname"])]
)
def test_names_are_read_as_in_a_class_list(keys, headings, column):
    rows = [[*headings, *PARTS], ["Points Possible"], *([*name.split(), *own] for name, own in keys.items())]
    marks = _marks(rows, column=column)
    assert (_outcomes(marks), marks.notes) == (FULL, ['Left out in answers.csv, line 2 "Points Possible".'])


def test_an_unreadable_answer_names_no_file_and_no_flag(keys):
    keys["Li Wei"][:2] = "see my paper", "S0 S1"
    unknown, numbered = _marks(_wide(keys))[1].notes
    assert 'unknown node in the problem: "see"' in unknown and "read: an answer must list the states" in numbered


def test_two_columns_of_names_are_asked_about(keys):
    rows = [["Name", "Name2", *PARTS], *(["", name, *own] for name, own in keys.items())]
    with pytest.raises(InputError, match="name=Name2"):
        _marks(rows)
    assert _outcomes(_marks(rows, column="name=Name2")) == FULL


def test_names_match_across_case_spacing_and_unicode_form(keys):
    spelled = [normalize("NFD", "ZOË\u00a0 BRANDT"), "liwei\u200b", "'=1+1 x"]
    assert _outcomes(_marks(_wide(dict(zip(spelled, keys.values(), strict=True))))) == FULL


def test_a_near_name_is_unknown_and_its_student_missing(keys):
    marks = _marks(_wide(dict(zip(["Zoe Brandt", "Wei Li", ""], keys.values(), strict=True))))
    unknown = [(name, None, "unknown") for name in ("Zoe Brandt", "Wei Li", "")]
    assert _outcomes(marks) == [(name, 0, "missing") for name in NAMES] + unknown
    assert marks[-1].notes == ["There is no name, so nothing on line 4 is marked."]
    assert not marks


def test_each_student_is_marked_on_their_own_problem(keys):
    assert _marks(_wide(dict.fromkeys(NAMES, keys["Li Wei"])))[0].score < 12.5


def test_a_repeated_students_last_answer_to_each_part_counts(keys):
    student = _marks([*_wide(keys), ["li wei", "S", "", "-", ""]])[1]
    assert (student.status, [part.score == part.out_of for part in student.parts]) == ("repeated", [0, 1, 1, 1])
    assert student.notes == ["Repeated, on lines 3, 5: the last answer to each part counts."]


def test_an_answer_that_cannot_be_read_is_left_to_the_teacher(keys):
    keys["Li Wei"][0], keys["Li Wei"][3] = "", "see my paper"
    student = _marks(_wide(keys))[1]
    assert (student.status, student.unmarked, student.score) == ("unfinished", 2.5, pytest.approx(20 / 3))
    assert (student.parts[0].score, student.parts[0].reason, student.parts[3].score) == (0, "There is no answer.", None)
    assert student.notes[0].startswith('q2 alphabeta: "see my paper" cannot be read')


def test_a_part_that_is_misnamed_is_not_scored_as_unanswered(keys):
    marks = _marks(_wide(keys, [*PARTS[:3], "q3"]))
    assert {(student.score, student.unmarked, student.status) for student in marks} == {(10, 2.5, "unfinished")}
    assert marks.notes[0] == 'No column is headed "q2 alphabeta", so that part is not marked.'
    rows = _long(keys)
    rows[1][2] = "dfs"
    student = _marks(rows)[0]
    assert (student.parts[0].score, student.notes) == (None, ['Line 2: "q1 dfs" names no one part of the exercise.'])


@pytest.mark.parametrize(
    ("headings", "words"), [(list("wxyz"), "no column holds answers"), ([*PARTS[:3], "Q1 A*"], "are both q1 astar")]
)
def test_a_table_with_no_parts_or_one_twice_is_refused(keys, headings, words):
    with pytest.raises(InputError, match=words):
        _marks(_wide(keys, headings))


def test_answers_may_be_a_dict(keys):
    answers = {name: dict(zip(PARTS, own, strict=True)) for name, own in keys.items()}
    answers["Li Wei"]["q1 bfs"] = answers["Li Wei"]["q1 bfs"].split(", ")
    assert _outcomes(Explorer.grade(exercise="hw", answers=answers)) == FULL


def test_the_command_counts_mistakes_and_writes_scores_that_are_safe_in_a_spreadsheet(keys, cli):
    command = "grade", "--exercise", "hw", "--answers", "answers.csv"
    _saved(_wide({name: ["S", *own[1:]] for name, own in keys.items()}))
    assert "3  q1 bfs  stops early" in cli(*command)
    assert list(cli.json(*command)[0])[:4] == ["name", "score", "out_of", "parts"]
    _saved([*_wide(keys), ["@cmd", "=1"]])
    cli(*command, "--scores", "scores.csv", status=1)
    rows = list(csv.DictReader(Path("scores.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["name"], row["score"], row["q1 bfs"]) for row in rows[2:]] == [
        ("'=1+1 x", "12.5", "3.33"),
        ("'@cmd", "", ""),
    ]
    assert "would overwrite answers.csv" in cli(*command, "--scores", "answers.csv", status=2)
    written = Path("scores.csv").read_bytes()
    cli(*command, "--scores", "scores.csv", status=1)
    assert "holds the answers" in cli(*command[:-1], "scores.csv", "--scores", "./scores.csv", status=2)
    for own in (written.replace(b"\n", b"\r\n"), written.replace(b"reasons", b"reasons,late")):
        Path("scores.csv").write_bytes(own)
        assert "would overwrite scores.csv" in cli(*command, "--scores", "scores.csv", status=2)
        assert Path("scores.csv").read_bytes() == own
    assert "--ties does not go with --exercise" in cli(*command, "--ties", "fifo", status=2)
    assert not Path("explorer.db").exists()
