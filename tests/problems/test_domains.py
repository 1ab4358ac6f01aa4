import re
from pathlib import Path

import pytest

import explorer
from explorer import Explorer, InputError, UserCodeError
from explorer.problems.domains import DOMAINS, all_domains
from tests.problems import outside_domain
from tests.problems.outside_domain import Lamps
from tests.support import ROOT

REFERENCE = f"{outside_domain.__file__}:Lamps"


def drawing(run):
    run.draw("tree.dot")
    return Path("tree.dot").read_text("utf-8")


def test_a_registered_domain_runs_by_name_with_its_own_settings(ex, lamps):
    run = ex.run("lamps", start="*o*o", price=2.5)
    assert (run.cost, run.optimal, run.actions) == (5, True, ["switch 0", "switch 1"])
    assert explorer.load("lamps", price=3).recipe() == {"start": "*oo*oo", "price": 3}
    with pytest.raises(InputError, match="--goal does not apply to lamps"):
        ex.run("lamps", goal="oooo")
    with pytest.raises(InputError, match="--price does not apply to tiles"):
        ex.run("tiles", start="123456708", price=2)


def test_every_reader_asks_a_registered_domain(ex, lamps, cli):
    ex.run("lamps", price=2), ex.run("lamps", "bfs", price=2)
    with Explorer() as later:
        run = later.get(1)
        assert run.verify().identical
        assert run.why("OOOOOO").verdict == "goal"
        assert run.why("******").verdict == "never reached"
        assert run.audit(complete=True).admissible == "proved"
        assert later.diff(1, 2).cause == "algorithm"
        assert "☼" in drawing(run)
    assert "☼" in cli("replay", 1)
    with pytest.raises(InputError, match="is not a row of lamps"):
        run.why("Arad")


def test_runs_of_an_unregistered_domain_are_read_as_plain_text(ex, lamps, cli):
    ex.run("lamps", start="*o*o", price=2), ex.run("lamps", "bfs", start="*o*o", price=2)
    del DOMAINS["lamps"]
    assert "lamps" in cli("runs")
    assert "*o*o" in cli("replay", 1)
    assert "*o*o" in drawing(ex.get(1))
    assert ex.get(1).why("oooo").verdict == "goal"
    assert ex.diff(1, 2).same_problem
    cli("report", 1, 2, "-o", "report.md")
    assert "verify 1 --problem FILE.py:NAME" in Path("report.md").read_text("utf-8")

    assert re.search('"lamps", which is not registered.*--problem FILE.py:NAME', cli("verify", 1, status=2), re.S)
    assert cli.json("verify", 1, "--problem", REFERENCE)["identical"]
    assert "is not one" in cli("verify", 1, "--problem", "romania", status=2)


def test_verify_follows_an_edit_to_a_domains_file(cli, write):
    source = Path(outside_domain.__file__).read_text("utf-8")
    write("lamps.py", source)
    assert cli.json("run", "lamps.py:Lamps", "--start", "**oo")["cost"] == 1
    assert cli.json("verify", 1, "--problem", "lamps.py:Lamps")["identical"]
    write("lamps.py", source.replace("child, self.price,", "child, 2 * self.price,"))
    assert "the stored cost is 1.0" in cli("verify", 1, "--problem", "lamps.py:Lamps", status=1)


def test_a_run_remembers_the_unregistered_domain_that_made_it(ex):
    assert ex.run(Lamps("**", price=4)).verify().identical


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"kind": "tiles"}, "is taken"),
        ({"kind": "python"}, "is taken"),
        ({"kind": "romania"}, "is taken"),
        ({"kind": "Lamps.py"}, "needs a `kind`"),
        ({"recipe": explorer.Instance.recipe}, "lacks recipe"),
        ({"__init__": lambda self, depth=3: None}, "`depth` is an option of every run"),
    ],
)
def test_a_domain_that_cannot_work_is_refused(members, message):
    with pytest.raises(InputError, match=message):
        explorer.register_domain(type("Faulty", (Lamps,), members))


def test_an_outside_domains_own_exception_shows_its_line(ex, lamps):
    with pytest.raises(UserCodeError, match=r"outside_domain\.py line \d+, in state_of"):
        ex.run("lamps", start=5)


def test_nothing_outside_a_domain_branches_on_its_kind():
    kinds = "|".join(all_domains().keys() - {"trace"})
    branch = re.compile(rf"""\bkind (?:[=!]==?|in|not in) [(\[]?["'](?:{kinds})["']""")
    files = [path for path in (ROOT / "explorer").rglob("*") if path.suffix in (".py", ".js", ".html")]
    # A hunt's kind is how its solver is called, and spelling.py is the store format's own table of kinds.
    files = [path for path in files if "testing" not in path.parts[-3:] and path.stem not in ("hunts", "spelling")]
    assert [path.name for path in files if branch.search(path.read_text("utf-8"))] == []
