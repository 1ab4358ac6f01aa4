"""Every kind of LaTeX that is written compiles, whatever the names in it."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from explorer.render.backends.as_latex import to_latex
from explorer.render.document import Table
from tests.support import Arcs

ODD = ["[a]*_&%$#{}~^\\", "北京 😀", "Iași Łódź ąę", "«Þ» „α−β“", "Жук e\u0301\u200b\x07", "<|>'`\"!`"]


@pytest.fixture
def replays(cli, ex, write):
    """Of a planning task, boards, a game, a deepening search, and users' names."""
    tree = write("t.json", json.dumps({"tree": {name: [1, 2] for name in ODD}}))
    chain = Arcs([(a, b, 1) for a, b in zip(["S", *ODD], [*ODD, "G"], strict=True)]).built_in()
    runs = [ex.run("courier"), ex.run("eight-puzzle"), ex.run(tree), ex.run(chain, "ids"), ex.run(chain, label=ODD[3])]
    return [cli("replay", run.id, "--format", "latex") for run in runs]


def test_each_character_beyond_ascii_has_a_stand_in_or_a_command(replays):
    assert "$-$(courier" in replays[0]
    assert "北京" in replays[-1]
    for latex in replays:
        assert {c for c in latex if not c.isascii()} == set(re.findall(r"u8:\\detokenize\{(.)\}", latex))


def test_a_long_table_is_cut_into_pages_that_each_have_its_headings():
    latex = to_latex([Table(["step"], [[str(step)] for step in range(100)])])
    assert latex.count(r"\begin{tabular}") == latex.count("step") == 3
    assert re.findall(r"^(\d+) ", latex, re.MULTILINE) == list(map(str, range(100)))


def compiled(name):
    done = subprocess.run(["pdflatex", "-halt-on-error", name], stdin=subprocess.DEVNULL, capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-1500:]
    return log


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_pdflatex_compiles_replays_with_no_package_and_a_report_with_odd_names(ex, replays):
    body = "\n\n".join(replays)
    Path("notes.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", "utf-8")
    assert r"Overfull \vbox" not in compiled("notes.tex")
    ex.report([ex.run("romania", "bfs", record="summary", max_generated=1, label=name) for name in ODD], "r.tex")
    compiled("r.tex")
