"""Every row, symbol and grey of a grid is used, or is named as left out, or is asked about."""

import io
import shlex
from pathlib import Path
from random import Random

import numpy as np
import openpyxl
import pytest
from PIL import Image

from explorer import AmbiguityError, InputError, load
from explorer.formats.problems.grids.images import grey_levels
from explorer.formats.text.source import Source
from explorer.render.findings.commands import command_of

ACROSS = {"start": "0,0", "goal": "2,0", "moves": 4}
FOUR = {"moves": 4}
ROBOT = "P2 / 3 3 / 255 / 254 0 254 / 254 205 254 / 254 0 254"
MOUSE = "o---o---o / | S     | / o---o   o / | G     | / o---o---o"
PACMAN = "%%%%%%% / %.P G.% / %%%%%%%"
ROOM = "##### / #S# # / #  G# / #####"


def saved(name, text):
    lines = text.split(" / ")
    if name.endswith(".xlsx"):
        return workbook([[cell or None for cell in line.split(",")] for line in lines])
    Path(name).write_text("\n".join(lines) + "\n", "utf-8")
    return name


def workbook(rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save("m.xlsx")
    return "m.xlsx"


@pytest.mark.parametrize(
    ("name", "text", "settings", "cost"),
    [
        ("m.txt", MOUSE, {}, 8),
        ("m.txt", MOUSE.replace("o", "+"), {}, 8),
        ("m.txt", MOUSE.replace("o", "."), {"wall": "."}, 8),
        ("m.txt", "SXG / oXo / ooo", {}, 6),
        ("m.txt", "S#G / -#- / ---", {"floor": "-"}, 6),
        ("m.txt", "S#G / ~#T / ~~~", {"floor": ["~", "T"]}, 6),
        ("m.txt", "S#G / .T. / ...", {"wall": "T"}, 6),
        ("m.txt", "S#G / .*. / ...", {"floor": "*"}, 4),
        ("m.txt", "G...G / ..... / ...S. / G...G", {}, 2),
        ("m.txt", "S.B.B", {"goal": "B"}, 2),
        ("m.lay", PACMAN, {"goal": "."}, 1),
        ("m.csv", "S,#,G / ,, / #,#,#", FOUR, 4),
        ("m.xlsx", "S,#,G / ,, / #,#,#", FOUR, 4),
        ("m.csv", "S,#,G / ,#, / ,,", FOUR | {"floor": "margin"}, 6),
        ("m.csv", "S,#,G / ,#, / ,,", FOUR | {"wall": "margin"}, None),
        ("m.csv", "T,T,T / S,T,G / .,.,.", FOUR | {"wall": "T", "start": "0,1"}, 4),
        ("m.csv", "0,1,0 / 0,2,0 / 0,0,0", ACROSS | {"wall": 1, "floor": 2}, 4),
        ("m.csv", "0,1,0 / 0,2,0 / 0,0,0", ACROSS | {"wall": [1, "none"]}, 0),
        ("m.csv", "5,5,5 / 5,5,5", ACROSS | {"weight": "value"}, 10),
        ("m.pgm", ROBOT, ACROSS | {"floor": 205}, 4),
        ("m.pgm", ROBOT, ACROSS | {"wall": 205}, None),
        ("m.pgm", ROBOT, ACROSS | {"weight": "grey"}, 254 + 205 + 254 + 254),
        ("m.pgm", "P2 / 3 1 / 9 / 1 5 9", ACROSS | {"wall": "none"}, 14),
        ("m.pgm", "P2 / 3 1 / 1000 / 1 500 999", ACROSS | {"wall": "none"}, 1499),
        ("m.pgm", "P2 / # drawn by hand / 3 2 1 / 1 0 1 / 1 1 1", ACROSS, 4),
        ("m.pgm", "P2 / 3 2 / 255 / 0 255 0 / 0 0 0", ACROSS | {"wall": 255}, 4),
    ],
)
def test_the_cost_is_that_of_the_grid_as_drawn(ex, name, text, settings, cost):
    assert ex.run(saved(name, text), **settings).cost == cost


def test_a_merged_wall_blocks_all_along(ex):
    rows = [["Level one"], ["S", "#", "G"], [], [], [".", ".", "."]]
    run = ex.run(workbook(rows, "A1:C1", "B2:B4"), **FOUR)
    assert (run.cost, run.recipe["account"]["left_out"]) == (8, ['line 1 "Level one"'])


@pytest.mark.parametrize(
    ("name", "text", "settings", "answers"),
    [
        ("m.pgm", ROBOT, ACROSS, "--wall 205 .* --floor 205 .* --weight grey"),
        ("m.pgm", ROBOT, ACROSS | {"wall": 0}, "--wall 205 .* --floor 205"),
        ("m.pgm", ROBOT.replace("205", "100"), ACROSS, "--wall 100 .* --floor 100"),
        ("m.lay", PACMAN, {}, r"--goal \. \(the nearest of the 2 .* --goal 4,1"),
        ("m.lay", "%%%%% / %P1.% / %%%%%", {}, "--wall 1 .* --floor 1"),
        ("m.txt", MOUSE.replace("o", "."), {}, r"--wall \. .* --floor \."),
        ("m.txt", "S.o / .oG", {}, "--wall o .* --floor o"),
        ("m.txt", "S#G / -#- / ---", {}, "--wall - .* --floor -"),
        ("m.txt", "S#G / ... / TWT", {}, "line 3: .*--wall T"),
        ("m.txt", "S.B.B", {}, "--goal B"),
        ("m.txt", "S.G.S", {}, "--start 0,0 .* --start 4,0"),
        ("m.csv", "S,#,G / ,#, / ,,", FOUR, "--wall margin .* --floor margin"),
        ("m.csv", "0,1,0 / 0,2,0", ACROSS | {"wall": 1}, "--wall 2 .* --wall none .* --floor 0"),
        ("m.csv", "0,1,0 / 0,0,0", ACROSS | {"floor": 0}, "--wall 1 .* --floor 1"),
        ("m.csv", "0,1,0 / 0,0,0", ACROSS | {"floor": 1}, "--wall 0 .* --floor 0"),
        ("m.csv", "1,-1,1 / 1,1,1", ACROSS | {"weight": 1}, "--wall -1"),
    ],
)
def test_a_cell_with_two_meanings_is_asked_about(name, text, settings, answers):
    with pytest.raises(AmbiguityError, match=answers):
        load(saved(name, text), **settings)


@pytest.mark.parametrize(
    ("name", "text", "settings", "message"),
    [
        ("m.txt", ROOM, {"wall": "T"}, 'no cell holds "T", which --wall names'),
        ("m.txt", ROOM, {"floor": 0}, 'no cell holds "0", which --floor names'),
        ("m.txt", ROOM, {"wall": "#", "floor": "#"}, "both --wall and --floor"),
        ("m.csv", "1,2,3", ACROSS | {"wall": 0}, 'no cell holds "0"'),
        ("m.pgm", "P2 / 3 1 / 9 / 1 5 9", ACROSS | {"wall": 255}, 'no cell holds "255"'),
        ("m.pgm", "P2 / 3 1 / 9 / 9 9 9 / 9 0 9", ACROSS, "3 by 1, but has 6"),
        ("m.pgm", "P2 / 3 1 / 9 / 9 10 9", ACROSS, "reach 10"),
        ("m.txt", "type octile / height 1 / width 3 / map / .T.", ACROSS | {"floor": "T"}, "do not apply"),
        ("m.txt", "S#G /  / ###", {}, "line 2: an empty line could be a row"),
        ("m.csv", "S,#,G /  / #,#,#", FOUR, "line 2: an empty line could be a row"),
        ("m.txt", "S#G <- from here / ... / ...", {}, "line 1: "),
    ],
)
def test_what_does_not_fit_is_an_error(name, text, settings, message):
    with pytest.raises(InputError, match=message):
        load(saved(name, text), **settings)


@pytest.mark.parametrize(
    ("name", "text", "settings", "cost", "left_out"),
    [
        ("m.txt", f"{ROOM} / Drawn in May", {}, 3, ['line 5 "Drawn in May"']),
        ("m.txt", "Level one / S#G / ... /  / S = start / G = goal", {}, 4, ["line 1 ", "line 5 ", "line 6 "]),
        ("m.txt", "3 5 / S#..G / .#.#. / ...#.", {}, 8, ['line 1 "3 5"']),
        ("m.txt", "S#G /  / .#. /  / ...", {}, 6, ["the empty line 2 and 1 more"]),
        ("m.txt", ROOM, {"goal": "1,2"}, 1, ['the mark "G"']),
        ("m.csv", "1,5,1 / 1,1,1 / Source: a survey,,", ACROSS, 4, ['line 3 "Source: a survey"']),
        ("m.csv", ",V1,V2,V3 / 1,1,5,1 / 2,1,1,1", ACROSS, 4, ["the column that numbers", "line 1 "]),
        ("m.csv", "1,5,1 / ,, / 1,1,1", ACROSS, 4, ["the empty line 2"]),
        ("m.csv", "Maze / #;#;#;# / #;S;G;# / #;#;#;#", FOUR, 1, ['line 1 "Maze"']),
        ("m.xlsx", " / ,#,#,#,# / ,S,,#,G / ,#,,, / ,#,#,#,#", FOUR, 5, ["the empty cells around"]),
        ("m.map", "type octile / By Hand / height 1 / width 3 / map / ...", ACROSS, 2, ['line 2 "By Hand"']),
    ],
)
def test_what_is_left_out_is_named(ex, name, text, settings, cost, left_out):
    run = ex.run(saved(name, text), **settings)
    named = run.recipe["account"]["left_out"]
    assert (run.cost, [part[: len(start)] for part, start in zip(named, left_out, strict=True)]) == (cost, left_out)


def test_the_summary_says_which_rule_of_costs_applied(cli):
    ends = "--start", "0,0", "--goal", "2,0", "--moves", "4"
    even, uneven = (cli("run", saved("m.csv", f"5,5,5 / 5,5,{last}"), *ends) for last in (5, 6))
    assert "cost 2 in" in even
    assert "every step costs its length, since all open cells have the one value 5" in " ".join(even.split())
    assert "cost 10 in" in uneven
    assert "times the value of the cell entered, from 5 to 6" in " ".join(uneven.split())


def test_the_command_that_repeats_a_run_reads_its_file_in_the_same_way(ex, cli):
    first = ex.run(saved("m.csv", "1,2,1 / 1,7,1 / 1,1,1"), wall=[2, 7], **ACROSS)
    cli(*shlex.split(command_of(first.reader.record))[1:])
    assert ex.get(2).problem_key == first.problem_key


def test_the_account_names_the_walls_and_the_marks():
    assert load(saved("m.txt", "S#G / .XG / ...")).account.read_as == [
        "# and X block",
        "every step costs its length",
        'the start is marked "S"',
        'the goal is the nearest of 2 cells marked "G"',
    ]


@pytest.mark.parametrize(("white", "kind"), [(9, "u1"), (255, "u1"), (1000, ">u2"), (65535, ">u2")])
def test_a_binary_pgm_gives_its_own_levels(white, kind):
    levels = np.random.default_rng(white).integers(0, white + 1, (4, 5))
    levels[-1, -1] = min(white, ord("\n"))
    for ending in (b"", b"\n"):
        found = grey_levels(Source("m.pgm", b"P5 5 4 %d\n" % white + levels.astype(kind).tobytes() + ending))
        assert (found[0].tolist(), found[1]) == (levels.tolist(), white)


def _as_text(separator):
    return lambda rows: "\n".join(separator.join(map(str, row)) for row in rows).encode()


def _as_picture(rows):
    Image.fromarray(np.array(rows, np.uint8)).save(file := io.BytesIO(), "png")
    return file.getvalue()


def _as_array(rows):
    np.save(file := io.BytesIO(), np.array(rows))
    return file.getvalue()


SYMBOLS, GREYS = ["?", "T", "~", "note"], [60, 128, 205]
FORMATS = {  # by name: the floor, the wall, strays that are neither, the writer, and the settings
    "dots.txt": (".", "#", [*SYMBOLS, "o", 0], _as_text(""), {}),
    "spaces.lay": (" ", "%", [*SYMBOLS, "_", 0], _as_text(""), {}),
    "dots.csv": (".", "X", [*SYMBOLS, 0, -1], _as_text(","), {}),
    "blank.csv": ("", "X", [*SYMBOLS, 0, -1], _as_text(";"), {}),
    "numbers.tsv": (0, 1, [*SYMBOLS, 2, -1, ""], _as_text("\t"), {"wall": 1}),
    "blank.xlsx": (None, "#", SYMBOLS, lambda rows: Path(workbook(rows)).read_bytes(), {}),
    "m.npy": (0, 1, [2, -1, np.nan], _as_array, {"wall": 1}),
    "m.png": (255, 0, GREYS, _as_picture, {}),
    "plain.pgm": (254, 0, GREYS, lambda rows: b"P2 6 5 255\n" + _as_text(" ")(rows), {}),
    "raw.pgm": (254, 0, GREYS, lambda rows: b"P5 6 5 255\n" + b"".join(map(bytes, rows)), {}),
    "m.map": (".", "@", ["?", "#", "note"], lambda rows: b"height 5\nwidth 6\nmap\n" + _as_text("")(rows), {}),
}


def _damaged(rng, rows, stray, may_be_ragged):
    """With the stray in one cell, or as a row or a column of its own."""
    rows, y, x = [list(row) for row in rows], rng.randrange(len(rows)), rng.randrange(len(rows[0]))
    damage = rng.choice(["cell", "row", "column"])
    if damage == "cell":
        rows[y][x] = stray
    elif damage == "row":
        length = rng.choice([1, len(rows[0])]) if may_be_ragged else len(rows[0])
        rows.insert(rng.choice([0, y, len(rows)]), [stray] * length)
    else:
        x = rng.choice([0, x, len(rows[0])])
        rows = [[*row[:x], stray, *row[x:]] for row in rows]
    return rows


@pytest.mark.parametrize("name", FORMATS)
def test_a_stray_never_changes_the_problem_in_silence(write, name):
    floor, wall, strays, written, settings = FORMATS[name]
    rng, settings = Random(name), settings | {"start": "0,0", "goal": "5,4", "moves": 4}
    for _ in range(15 if name.endswith(".xlsx") else 60):
        is_open = np.array([[rng.random() < 0.7 for _ in range(6)] for _ in range(5)])
        is_open[0, 0], is_open[-1, -1], is_open[0, -1], is_open[-1, 0] = True, True, False, False
        rows = [[floor if cell else wall for cell in row] for row in is_open]
        clean = load(write(name, written(rows)), **settings)
        assert (clean.grid.terrain == is_open).all()
        stray = rng.choice(strays)
        damaged = _damaged(rng, rows, stray, not name.endswith((".npy", ".png")))
        try:
            problem = load(write(name, written(damaged)), **settings)
        except InputError:
            continue
        assert problem.key() == clean.key(), damaged
        assert problem.account.left_out or stray == "", damaged  # an empty line at either end holds nothing


def test_an_empty_cell_with_a_colour_is_asked_about(ex):
    book = openpyxl.Workbook()
    for row in (["A maze"], ["S", None, "G"]):
        book.active.append(row)
    for cell, colour in {"B1": "FF0000", "A2": "00FF00", "B2": "000000", "B3": "000000", "C4": "FFFFFF"}.items():
        book.active[cell].fill = openpyxl.styles.PatternFill("solid", fgColor=colour)
    book.save("m.xlsx")
    with pytest.raises(AmbiguityError, match='at 1,0, "colour-000000" could be a wall'):
        load("m.xlsx", moves=4, floor="margin")
    walled = ex.run("m.xlsx", moves=4, floor="margin", wall="colour-000000")
    assert walled.cost == 6 and "the colours of cells that are not empty" in str(walled)
    assert ex.run("m.xlsx", moves=4, floor=["margin", "colour-000000"]).cost == 2


def test_a_narrow_table_with_walls_is_a_grid(ex, write):
    assert ex.run(write("m.csv", "S,#,G\n,,\n#,#,#\n")).cost == 4


def test_a_last_row_with_a_letter_too_many_is_no_note(write):
    with pytest.raises(InputError, match="line 3: the row has 5 cells"):
        load(write("m.txt", "S#..\n.#..\n...Gq\n"))
