"""No page sends its visitor to the command line."""

import ast
import re
from html import unescape

import typer
from playwright.sync_api import expect

from explorer.cli.main import app
from explorer.locations import PACKAGE
from explorer.render.advice import without_commands
from explorer.web.wording import in_page_words
from tests.support import KORF_1, arcs

COMMANDS = "|".join(typer.main.get_command(app).commands)
ADVICE = re.compile(
    rf"(?<![\w-])(--[a-z]{{2}}[\w-]*|-[aHo]\b)|search-explorer |command line|pip install|`({COMMANDS})( [^`=]*)?`"
)

NEVER_ON_A_PAGE = (
    # Only a command or a Python call gets there.
    *("cli/", "testing/", "experiments/", "api/domains.py", "api/frames.py", "api/grading.py", "web/server.py"),
    *("teaching/exercises/folder.py", "store/upkeep.py"),
    *("render/findings/commands.py", "render/findings/experiments.py", "render/findings/hunt"),
    # Of the text replay, and of options of `draw` that no download gives.
    *("analysis/replay/frames.py", "analysis/and_or/replay.py", "render/pictures/"),
    # They are what turns a flag into a page's words.
    *("render/advice.py", "web/wording.py", "web/form/offers.py"),
)
NEVER_SHOWN = (
    *("--scores needs", "to add runs to it", "No runs yet. Try", "Save this as suite.toml", "print alike"),
    # Remedies that a page does not ask for.
    *("`--complete` records the rest", "recording the rest stopped", "`--limit` lists more"),
    # Parts of sentences, and the fields of requests.
    *("--problem 1", "--priority", "Run {runs} kept", "1 the command `sql`", "`run`", "`--param`"),
)


def text_of(html):
    html = re.sub(r"<(script|style)\b.*?</\1>", "", html, flags=re.DOTALL)
    html = re.sub(r"<(summary|li)><code>\w+</code>", "", html)  # a table or a column may be named like a command
    shown = re.sub(r"<[^>]*>", " ", re.sub(r"</?code>", "`", html))
    return unescape(" ".join([shown, *re.findall(r'(?:title|placeholder|data-question)="([^"]*)"', html)]))


def sentences_in(path, errors=True):
    """Each text of a module that is no docstring, with 1 for whatever is filled in."""
    tree = ast.parse(path.read_text("utf-8"))
    skipped = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    skipped |= {id(part) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values}
    raised = (node for node in ast.walk(tree) if isinstance(node, ast.Raise) and not errors)
    skipped |= {id(part) for node in raised for part in ast.walk(node)}
    for node in (node for node in ast.walk(tree) if id(node) not in skipped):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "1" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def reaches_pages(path):
    return not path.relative_to(PACKAGE).as_posix().startswith(NEVER_ON_A_PAGE)


def is_shown(text):
    return not any(part in text for part in NEVER_SHOWN)


def test_no_sentence_that_can_reach_a_page_keeps_a_flag_or_a_command():
    sentences = [text for path in PACKAGE.rglob("*.py") if reaches_pages(path) for text in sentences_in(path)]
    advice = [text for text in sentences if ADVICE.search(text) and is_shown(text)]
    assert len(advice) > 100
    assert [text for text in map(in_page_words, advice) if ADVICE.search(text)] == []


def test_a_findings_own_sentences_need_no_more_than_the_known_advice():
    """A finding holds users' names, so only errors and stored messages have every flag reworded."""
    paths = [path for part in ("analysis", "render") for path in (PACKAGE / part).rglob("*.py")]
    told = [
        text for path in paths if reaches_pages(path) for text in sentences_in(path, errors=False) if is_shown(text)
    ]
    assert [text for text in map(without_commands, told) if ADVICE.search(text)] == []


def test_no_template_or_script_has_a_flag_or_a_command():
    def shown(path):
        text = path.read_text("utf-8")
        if path.suffix == ".html":
            return text_of(re.sub(r"\{[#%].*?[#%]\}", "", text, flags=re.DOTALL))
        return re.sub(r"//.*|/\*[\s\S]*?\*/|[\"'`(]--[\w$-]+", "", text).replace("`", '"')  # less comments and colours

    files = [path for path in PACKAGE.rglob("*") if path.suffix in (".js", ".html")]
    assert len(files) > 50
    assert {path.name: found[0] for path in files if (found := ADVICE.search(shown(path)))} == {}


def record_runs_that_draw_advice(ex, write):
    one_way = write("roads.csv", "source,target,cost\nA,B,1\nC,B,1\n")
    ex.run(one_way, start="A", goal="C")
    ex.run("romania"), ex.run("romania", "rbfs"), ex.run("romania", "hill-climbing", seed=1)
    ex.run("romania", record="summary"), ex.run("romania", "ids", first_depth=2), ex.run("rooms", "jps")
    ex.run("tiles", max_generated=20, **KORF_1), ex.run("romania", heuristic=lambda city: 0)
    ex.run("alpha-beta"), ex.run("tictactoe", "mcts", iterations=20)
    for problem in ("untied", arcs("S A 1, A G 1").built_in()):
        with ex.record(problem, "unknown" if problem == "untied" else "astar") as rec:
            rec.expand("S", 0, 0), rec.generate("G", 1, 0), rec.goal("G", 1)


def test_no_page_that_is_served_has_a_flag_or_a_command(http, ex, write, monkeypatch):
    monkeypatch.setattr("explorer.render.backends.as_html._chart", lambda chart: chart.caption)  # which are slow
    monkeypatch.setattr("explorer.render.findings.commands.LARGE_RUN_BYTES", 0)
    record_runs_that_draw_advice(ex, write)
    paths = ["/", "/new", "/sql", "/practice", "/exercises", "/compare?runs=2,3", "/compare?runs=10,11"]
    paths.append(f"/compare?runs={','.join(str(run.id) for run in ex.runs())}")
    for run in ex.runs():
        paths.append(f"/new?from={run.id}")
        paths += [
            f"/runs/{run.id}{page}" for page in ("", "/check", "/audit", "/weak-spots", "/structure", "/practice")
        ]
    served = {path: http.get(path, follow_redirects=True) for path in paths}
    assert [path for path, page in served.items() if page.is_server_error] == []
    texts = {path: text_of(page.text) for path, page in served.items()}
    texts["a query"] = http.post("/api/sql", json={"query": "SELECT * FROM nodes"}).json()["note"]
    assert {path: found[0] for path, text in texts.items() if (found := ADVICE.search(text))} == {}
    assert "tick “Edges go both ways”" in texts["/runs/1"]


def test_no_page_shows_a_flag_or_a_command_once_its_scripts_have_run(page, ex, write):
    record_runs_that_draw_advice(ex, write)
    ready = {"/runs/1": ".stage[data-step]", "/runs/5": "#keeping", "/runs/12/check": "#verdict", "/sql": "#query"}
    for path, part in ready.items():
        page.goto(path)
        expect(page.locator(part)).to_be_visible()
        assert not ADVICE.search(page.inner_text("body")), path


def test_a_name_that_looks_like_a_flag_is_left_as_it_is(http, ex):
    ex.run(arcs("S --undirected 1, --undirected -H 1, -H S 1, -H G 1").built_in(), "ucs")
    assert "S → --undirected → -H → S" in text_of(http.get("/runs/1/structure").text)
    assert "S → --undirected → -H → G" in text_of(http.get("/runs/1").text)
    folder = str(ex.store.path.parent)
    assert folder[:40] in http.get("/api/runs", params={"sort": folder}).json()["detail"]
