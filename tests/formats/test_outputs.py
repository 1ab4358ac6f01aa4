"""No output replaces a file of another kind, and each replaces an earlier one of its own."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from matplotlib.figure import Figure
from PIL import Image

from explorer import InputError
from explorer.formats.registry import EXPORTS, PICTURES, REPORTS

WRITERS = {
    "export": lambda ex, run, path: ex.export(run, path),
    "draw": lambda ex, run, path: run.draw(path),
    "report": lambda ex, run, path: ex.report([run], path),
    "plot": lambda ex, run, path: run.audit(plot=path),
}
ENDINGS = {"export": EXPORTS, "draw": PICTURES, "report": REPORTS, "plot": (".svg", ".png", ".pdf")}
OUTPUTS = [(writer, ending) for writer, endings in ENDINGS.items() for ending in endings]


def someones_file(ending):
    kind, buffer = ending.rpartition(".")[2], io.BytesIO()
    if kind in ("svg", "png", "pdf"):
        Figure((1, 1)).savefig(buffer, format=kind)
    elif kind == "graphml":
        nx.write_graphml(nx.path_graph(3), buffer, named_key_ids=True)
    texts = {
        "json": '{"edges": [["S", "G", 1]]}',
        "jsonl": '{"event": "run"}\n{"event": "expand", "state": "S"}\n',
        "yaml": "version: 1.4.0\nevents:\n  - {type: source, id: 1}\n",
        "dot": "digraph { ordering=out; S -> G }",
        "html": "<!doctype html>\n<main>My page</main>",
        "md": "# Notes on Search Explorer\n",
        "tex": "\\documentclass{article}\n\\begin{document}My thesis\\end{document}",
    }
    return buffer.getvalue() or texts.get(kind, "from,to\nS,G\n").encode()


@pytest.mark.parametrize(("writer", "ending"), OUTPUTS)
def test_someones_file_is_never_replaced(ex, write, writer, ending):
    content = someones_file(ending)
    name = write(f"mine{ending}", content)
    with pytest.raises(InputError, match=f"would overwrite {name}|never overwritten"):
        WRITERS[writer](ex, ex.run("romania"), name)
    assert (Path(name).read_bytes(), {path.name for path in Path().iterdir()}) == (content, {name, "explorer.db"})


@pytest.mark.parametrize(("writer", "ending"), [output for output in OUTPUTS if output[1] != ".db"])
def test_an_empty_file_and_an_earlier_output_are_replaced(ex, write, writer, ending):
    path = Path(write(f"out{ending}", ""))
    WRITERS[writer](ex, ex.run("romania"), path)
    earlier = path.read_bytes()
    WRITERS[writer](ex, ex.run("romania", start="Sibiu"), path)
    assert earlier and path.read_bytes() != earlier


@pytest.mark.parametrize(
    ("writer", "name"), [("draw", "tree.dot"), ("export", "graph.graphml"), ("report", "paper.tex")]
)
def test_work_that_began_as_a_copy_of_an_output_is_kept_once_it_has_lost_the_mark(ex, writer, name):
    run = ex.run("romania")
    WRITERS[writer](ex, run, name)
    *lines, mark = Path(name).read_bytes().splitlines(keepends=True)
    assert b"Written by Search Explorer" in mark
    Path(name).write_bytes(b"".join(lines))
    with pytest.raises(InputError, match=f"would overwrite {name}"):
        WRITERS[writer](ex, run, name)


def test_a_graph_outlives_the_export_of_another_run(cli, write):
    graph = '{"edges": [["S", "G", 1]]}'
    cli("run", "romania")
    cli("run", write("g.json", graph), "--start", "S", "--goal", "G")
    assert "g.json" in cli("export", 1, "-o", "g.json", status=2)
    assert Path("g.json").read_text() == graph


@pytest.mark.parametrize("writer", ["draw", "plot"])
def test_marked_pictures_are_still_valid(ex, writer):
    run = ex.run("romania")
    for ending in (".svg", ".png", ".pdf"):
        WRITERS[writer](ex, run, f"p{ending}")
    assert ElementTree.parse("p.svg").getroot().tag.endswith("svg")
    with Image.open("p.png") as picture:
        picture.verify()
    *_, keyword, offset, end = Path("p.pdf").read_bytes().split()
    assert (keyword, end) == (b"startxref", b"%%EOF")
    assert re.match(rb"xref|\d+ 0 obj", Path("p.pdf").read_bytes()[int(offset) :])
