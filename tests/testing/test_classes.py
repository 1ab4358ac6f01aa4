"""A class's submissions: each one's misbehaviour costs only its own marks."""

import csv
import json
import os
import signal
import threading
import time
from contextlib import closing
from pathlib import Path
from random import Random

import numpy as np
import psutil
import pytest

from explorer import progress
from explorer.errors import InputError
from explorer.testing import hunt
from explorer.testing.classes.submissions import submissions
from explorer.testing.games.trees import GameCase
from explorer.testing.judging import Judge
from explorer.testing.options import Rules
from explorer.testing.solvers.allowance import Allowance
from explorer.testing.solvers.programs import FileSolver

RIGHT = """def play(tree, sign=1):
    FIRST
    return max(-play(one, -sign) for one in tree) if isinstance(tree, list) else sign * tree
"""


def that_first(statement):
    return RIGHT.replace("FIRST", statement)


CLASS = {
    "=ada()": (that_first("pass"), "passed", "No fault found"),
    "prints": ("print('hello')\n" + that_first("print('é' * 100)"), "passed", "No fault found"),
    "sibling": ("from queue import play", "passed", "No fault found"),
    "sibling too": ("from yaml import play", "failed", "shrunk from"),
    "data": ("open('weights.txt').close()\n" + that_first("pass"), "passed", "No fault found"),
    "hangs": (that_first("while True: print('still here')"), "failed", "at game.py line 2"),
    "exits": (that_first("import os; os._exit(0)"), "failed", "exit status 0"),
    "reads": (that_first("input()"), "failed", "EOFError"),
    "grows": ("import time\nheld = b'x' * 200_000_000\ntime.sleep(60)", "not loaded", "more than 100 MiB"),
    "leaks": (
        "held = []\n" + that_first("held.append(b'x' * 10**6); __import__('time').sleep(0.001)"),
        "failed",
        "MiB",
    ),
    "unfinished": ("def play(:", "not loaded", "game.py line 1: SyntaxError"),
    "absent": (None, "missing", "no game.py. The folder has Game.txt.py, hw/game.py."),
}


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(psutil.Process().children(recursive=True))
    yield
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def hand_in(name, source, file="game.py"):
        (folder := Path("class", name)).mkdir(parents=True, exist_ok=True)
        if source is not None:
            (folder / file).write_text(source, "utf-8")

    return hand_in


def test_each_submission_gets_its_own_score_and_feedback(hand_in, cli):
    for name, (source, _, _) in CLASS.items():
        hand_in(name, source)
    hand_in("sibling", that_first("pass"), "queue.py")
    hand_in("sibling too", that_first("pass").replace("sign * tree", "tree"), "yaml.py")
    hand_in("data", "", "weights.txt")
    hand_in("absent", "", "Game.txt.py"), hand_in("absent/hw", "")
    files = set(Path("class").rglob("*"))
    limits = "--cases", 100, "--timeout", 0.5, "--max-memory", "100M", "--shrink-seconds", 1, "--points", 2.5
    said = cli("hunt", "class/*/game.py:play", "--kind", "game", "--scores", "scores.csv", *limits, status=1)
    assert "12 submissions: 5 failed, 4 passed, 2 not loaded, 1 missing" in said
    rows = list(csv.DictReader(Path("scores.csv").read_text("utf-8-sig").splitlines(keepends=True)))
    assert [row["name"] for row in rows] == ["'=ada()", *sorted(CLASS)[1:]]
    for row in rows:
        _, status, words = CLASS[row["name"].lstrip("'")]
        assert (row["status"], row["score"]) == (status, "2.5" if status == "passed" else "0"), row
        assert words in row["feedback"] and os.getcwd() not in row["feedback"], row
    assert set(Path("class").rglob("*")) == files and not Path("explorer.db").exists()


def test_gradescope_gets_the_shrunk_case_as_plain_text(hand_in):
    hand_in("one", that_first("pass").replace("sign * tree", "tree"))
    Path("results.json").write_text(json.dumps({"extra_data": {"written_by": "Search Explorer"}}))
    told = []
    with progress.watching(lambda text, fraction: told.append(text)):
        scores = hunt("class/one/game.py:play", "game", scores=Path("results.json"), points=10)
    results = json.loads(Path("results.json").read_text())
    (test,) = results["tests"]
    assert (results["score"], test["score"], test["max_score"], test["status"]) == (0, 0, 10, "failed")
    assert test["output"] == scores[0].feedback and "judge('game.py:play'" in test["output"]
    assert test["output_format"] == "text" and "output" not in results
    assert not scores and scores[0].faults == ["wrong-value"] and "0 of 1 submission" in told[0]


def test_a_solver_that_draws_lots_draws_the_same_on_every_run(hand_in):
    hand_in("lots", "import numpy, random\ndef play(tree): return random.random(), numpy.random.rand()")
    with closing(FileSolver("class/lots/game.py:play", "game")) as solver:
        drawn = solver.ask(GameCase((1,), Rules()), 10).returned
    assert drawn == (Random(0).random(), np.random.RandomState(0).rand())


def test_a_call_that_is_stopped_for_its_memory_is_not_said_to_have_used_its_time(hand_in):
    hand_in("grows", that_first("held = b'x' * 200_000_000; __import__('time').sleep(60)"))
    with closing(FileSolver("class/grows/game.py:play", "game", most_bytes=100 * 2**20)) as solver:
        assert (
            Judge(solver, 30)(GameCase((1,), Rules())).detail
            == "It was stopped for holding more than 100 MiB of memory."
        )


def test_submissions_are_named_by_what_the_wildcards_match(hand_in):
    for name in ("a/x", "b/x", "b/y", "__MACOSX/x", "odd[1]"):
        hand_in(name, "")
    Path("class/list.txt").touch()

    def names(pattern):
        return [one.name for one in submissions(f"{pattern}:play")]

    assert names("class/*/x/game.py") == ["a", "b", "odd[1]"]
    assert names("class/*/*/game.py") == ["a/x", "b/x", "b/y"]
    assert names("class/**/game.py") == ["a/x", "b/x", "b/y", "odd[1]"]
    assert names("class/a/x/*.py") == ["game.py"] and names("class/odd[1]/game.py") == ["odd[1]"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"solver": "class/*/other.py:play"}, "no file matches"),
        ({"solver": max, "scores": "scores.csv"}, "for a class"),
        ({"scores": "results.json"}, "for one submission"),
        ({"scores": "scores.xlsx"}, "must end in"),
        ({"scores": "roster.csv"}, "would overwrite"),
        ({"scores": "nowhere/scores.csv"}, "cannot write"),
        ({"moves": 4}, "is for a grid"),
        ({"kind": "chess"}, "unknown kind"),
        ({"start_from": [1]}, "not for a class"),
    ],
)
def test_a_teachers_slip_is_refused_before_anyone_is_hunted(hand_in, given, words):
    hand_in("a", ""), hand_in("b", "")
    Path("roster.csv").write_text("name\na\nb\n")
    with pytest.raises(InputError, match=words):
        hunt(**{"solver": "class/*/game.py:play", "kind": "game"} | given)


def test_ctrl_c_ends_every_process_and_writes_nothing(hand_in):
    def interrupt(text, fraction):
        raise KeyboardInterrupt

    for name in "abc":
        hand_in(name, "while True: pass")
    with pytest.raises(KeyboardInterrupt), progress.watching(interrupt):
        hunt("class/*/game.py:play", "game", scores="scores.csv")
    assert os.listdir() == ["class"]


@pytest.mark.parametrize(("share", "seconds"), [(1, 1), (0.1, 10), (0, 1), (0.02, 30)])
def test_an_allowance_is_spent_by_work_or_idleness_and_not_by_waiting_for_a_core(monkeypatch, share, seconds):
    now = 0.1
    monkeypatch.setattr("explorer.testing.solvers.allowance.monotonic", lambda: now)
    allowance = Allowance(1, lambda: share * now)
    while allowance.lasts():
        now += allowance.tick
    assert now == pytest.approx(seconds, abs=0.25)


@pytest.mark.skipif(os.name == "nt", reason="it has no SIGSTOP")
def test_a_solver_that_is_kept_from_its_core_has_not_hung(hand_in):
    """It needs 0.1 s of its 0.4, and is stopped for most of a second."""
    work = "import os, time\ndef play(tree):\n    open('pid', 'w').write(str(os.getpid()))\n"
    hand_in(
        "slow", work + "    end = time.process_time() + 0.1\n    while time.process_time() < end: pass\n    return 1"
    )
    done = threading.Event()

    def starve():
        while not done.wait(0.01):
            if Path("pid").exists() and (pid := Path("pid").read_text()):
                os.kill(int(pid), signal.SIGSTOP)
                time.sleep(0.12)
                os.kill(int(pid), signal.SIGCONT)

    solver, thread = FileSolver("class/slow/game.py:play", "game"), threading.Thread(target=starve)
    thread.start()
    try:
        assert solver.ask(GameCase((1,), Rules()), 0.4).returned == 1
    finally:
        done.set(), thread.join(), solver.close()
