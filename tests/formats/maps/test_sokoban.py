import random
import re

import pytest

from explorer import InputError, load
from explorer.formats.text.ambiguity import AmbiguityError
from tests.formats.maps.samples import sokoban_steps
from tests.support import run_in, trace

SIMPLEST = "#####\n#@$.#\n#####\n"
ROOM = "#####\n#@$.#\n#3-#\n#$--#\n#.--#\n#####\n"
TWO = f"********\n\n; First\n{SIMPLEST}Author: A\n\nSolution\nR\n\n6#|#p-b.#|6#\nTitle: Second\n"


def random_level(rng):
    squares = list(rng.choice(["@$.", "@$$..#", "+$", "@$.*"]).ljust(16))
    rng.shuffle(squares)
    return ["######", *(f"#{''.join(squares[row : row + 4])}#" for row in range(0, 16, 4)), "######"]


def with_run_lengths(rows):
    return re.sub(r"(.)\1+", lambda run: f"{len(run[0])}{run[1]}", "|".join(rows).replace(" ", "-"))


@pytest.mark.parametrize("name", ["level.xsb", "level.sok", "level.txt"])
def test_the_simplest_level_takes_one_step(ex, write, name):
    run = ex.run(write(name, SIMPLEST))
    assert (run.kind, run.cost, run.actions, run.optimal) == ("sokoban", 1, ["R"], True)
    assert run.path == ["@1,1 $2,1", "@2,1 $3,1"]


def test_a_row_with_run_lengths_is_a_row(ex, write):
    steps, _ = sokoban_steps(ROOM.replace("3-", "---").split())
    assert ex.run(write("room.xsb", ROOM)).cost == ex.run("sokoban", start="room.xsb").cost == steps == 4
    grouped = load(write("grouped.sok", "2(3#)#|#@2(-$)#|#2-2.-#|7#"))
    assert grouped.recipe()["board"] == "#######|#@-$-$#|#--..-#|#######"


@pytest.mark.parametrize(("level", "h", "cost"), [("#####|#$ .#|# @ #|#####", 9999, None), ("#@$ .#", 2, 2)])
def test_the_example_searches_as_it_did_in_stored_runs(ex, level, h, cost):
    run = ex.run("sokoban", start=level)
    assert (ex.sql("SELECT h FROM nodes WHERE node = 0")[0]["h"], run.cost) == (h, cost)


def test_random_levels_agree_with_brute_force(ex, write):
    rng, solved = random.Random(0), 0
    for _ in range(30):
        rows = random_level(rng)
        steps, _ = sokoban_steps(rows)
        text = rng.choice(["\n".join, with_run_lengths])(rows)
        assert ex.run(write("random.sok", text), record="summary").cost == steps
        solved += steps is not None
    assert solved >= 5


def test_a_stored_run_needs_neither_its_file_nor_any_code(ex, write, tmp_path):
    rows = ROOM.replace("3-", "---").split()
    run, packed = ex.run(write("room.xsb", ROOM)), ex.run("room.xsb", record="packed")
    whole = ex.run("room.xsb", "enumerate")
    (tmp_path / "room.xsb").unlink()
    assert whole.nodes == sokoban_steps(rows)[1]
    assert (
        run.verify().identical
        and packed.verify().identical
        and not run.check().violations
        and trace(ex, run) == trace(ex, packed)
    )
    assert "# @ $ . #" in str(run.replay())
    audit = run.audit(complete=True)
    assert (audit.admissible, audit.consistent) == ("proved", "proved")


def test_machine_code_makes_the_same_search(ex, write):
    problem = load(write("room.xsb", ROOM))
    assert trace(ex, run_in(ex, "compiled", problem)) == trace(ex, run_in(ex, "python", problem))


def test_a_heuristic_gets_squares(ex, write):
    def boxes_to_go(state, problem):
        return len(state.boxes - problem.goals)

    problem = load(write("level.xsb", SIMPLEST))
    assert (problem.start, problem.goals) == (((1, 1), {(2, 1)}), {(3, 1)})
    assert ex.run(problem, heuristic=boxes_to_go).cost == 1


def test_of_several_levels_one_is_chosen_by_number_or_title(ex, write):
    with pytest.raises(AmbiguityError) as asked:
        load(write("two.sok", TWO))
    assert asked.value.choices == {"1": "First", "2": "Second"}
    assert [ex.run("two.sok", level=level).cost for level in (1, "2", "second")] == [1, 2, 2]
    assert load("two.sok", level=2).account.left_out == ["all but the board that begins on line 12"]
    with pytest.raises(InputError, match='the title "3"; it has 2'):
        load("two.sok", level=3)


@pytest.mark.parametrize(
    "form", ["Title: {title}\n\n{board}\n\n", "{board}\n\nTitle: {title}\n\n", "{title}\n{board}\n"]
)
def test_a_title_goes_with_its_own_board(ex, write, form):
    boards = {"near": "5#|#@$.#|5#", "far": "6#|#@-$.#|6#"}
    write("two.sok", "".join(form.format(title=title, board=board) for title, board in boards.items()))
    assert [ex.run("two.sok", level=title).cost for title in boards] == [1, 2]


def test_a_maze_stays_a_maze(ex, write):
    assert ex.run(write("maze.txt", "#####\n#S$G#\n# @ #\n#   #\n#####\n"), wall=["$", "@"]).cost == 6


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("######\n#@$$.#\n######", "their numbers are 2 and 1"),
        ("#####\n# $.#\n#####", "one player"),
        ("#####\n#@$.#\n#-x-#\n#####", 'line 3: "#-x-#" is no row'),
        ("## ##\n#@$.#\n#####", "walk off it at 2,0"),
        ("#@$.#", "walk off it"),
        ("5#|#@$.#|5#3", "run length"),
        ("5#|#@$.#|2(5#", "not closed"),
        ("#|999999(999999(999999#))", "limit of 250"),
        ("300(#|)", "limit of 250"),
        ("a note", "no Sokoban level"),
    ],
)
def test_a_faulty_level_is_refused(write, text, fault):
    with pytest.raises(InputError, match=fault):
        load(write("level.xsb", text))
