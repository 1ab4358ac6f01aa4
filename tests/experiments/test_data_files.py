import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from explorer import Explorer

TOLLS = """
import functools, glob, sqlite3
from pathlib import Path
from explorer import Problem

@functools.cache
def remembered():
    return int(Path(__file__).with_name("toll.txt").read_text())

class Road(Problem):
    start = 0
    def __init__(self, toll):
        self.toll = toll
    def successors(self, n):
        print("searching", file=open("log.txt", "a"))
        yield "on", n + 1, self.toll()
    def is_goal(self, n):
        return n == 1

roads = {
    "first": Road(lambda: remembered()),
    "second": Road(lambda: remembered() + 1),
    "database": Road(lambda: sqlite3.connect("tolls.sqlite").execute("PRAGMA user_version").fetchone()[0]),
    "folder": Road(lambda: len(glob.glob("gates/*"))),
}
"""
SUITE = 'record = "summary"\n[[instances]]\nproblem = "tolls.py:roads"\n[[configurations]]\nalgorithm = "ucs"\n'


def test_an_experiment_keeps_no_result_whose_data_has_changed():
    Path("gates").mkdir()
    Path("one").mkdir()
    for name, text in {"tolls.py": TOLLS, "toll.txt": "5", "s.toml": SUITE}.items():
        Path("one", name).write_text(text)

    def again(folder="one"):
        with Explorer() as ex:
            made = ex.experiment(f"{folder}/s.toml", jobs=1).new
            return made, [
                row["cost"] for row in ex.sql("SELECT cost FROM runs WHERE experiment = 's' ORDER BY instance")
            ]

    with closing(sqlite3.connect("tolls.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
        assert again() == (4, [3, 5, 0, 6])
        assert again() == (0, [3, 5, 0, 6])
        Path("gates/a").touch()
        assert again() == (1, [3, 5, 1, 6])
        database.execute("PRAGMA user_version = 4")
        assert again()[1] == [4, 5, 1, 6]
    Path("one/toll.txt").write_text("7")
    assert again()[1] == [4, 7, 1, 8]
    shutil.copytree("one", "copy")
    Path("copy/toll.txt").write_text("9")
    assert again("copy")[1] == [4, 9, 1, 10]
