"""Exercises over HTTP and on their page, held against the commands `exercise` and `grade --exercise`."""

import json
import re
import threading
import tomllib
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from playwright.sync_api import expect

from explorer import progress
from explorer.web.teaching import exercise_routes

SEED = 7_000_000_000_000_000_001  # which a browser's numbers cannot hold
NAMES = ["Zoë <b>", "=Bob"]
WEEK = f"""
name = "Week 3"
seed = {SEED}
students = ["Zoë <b>", "=Bob"]

[[questions]]
kind = "graph"
Nodes = 6
algorithms = ["BFS", "astar"]
convention = "AIMA"
loop-free = false
require = ["orders_differ"]

[[questions]]
name = 'A "maze"'
kind = "grid"
algorithms = ["beam"]
beam_width = 2
points = 2.5

[[questions]]
kind = "tiles"
expansions = [3, 8]
goal = "1 2 3 / 4 5 6 / 7 8 0"

[[questions]]
kind = "tree"
height = 2
first = "min"
"""
SMALL = {"count": 1, "questions": [{"kind": "tree", "height": 2}]}


def upload(name, content):
    return {"name": name, "base64": b64encode(content.encode() if isinstance(content, str) else content).decode()}


def content_of(file):
    return b64decode(file["base64"])


def unzipped(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def by_the_command(cli, toml, folder="out"):
    """The files that it writes, and each student's keys by part."""
    Path("spec.toml").write_text(toml, "utf-8")
    keys = {}
    for one in cli.json("exercise", "spec.toml", "-o", folder):
        parts = {f"{one['question']} {algorithm}": order for algorithm, order in one["answers"].items()}
        keys.setdefault(one["name"], {}).update(parts)
    paths = [path for path in Path(folder).rglob("*") if path.is_file() and path.name != "written.json"]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}, keys


def write_answers(keys, path):
    """The first student is right, and the others stop after one step."""
    book = openpyxl.Workbook()
    book.active.append(["name", *next(iter(keys.values()))])
    for place, (name, parts) in enumerate(keys.items()):
        book.active.append([f" {name}", *(" ".join(order[:1] if place else order) for order in parts.values())])
    book.save(path)


def test_each_step_gives_what_the_commands_give_and_the_service_keeps_nothing(serve, cli, ex):
    with serve() as http:
        spec = http.post("/api/exercises/from-toml", json=upload("week.toml", WEEK)).json()["spec"]
        made = http.post("/api/exercises", json={"spec": spec}).json()
        sample = http.post("/api/exercises/sample", json={"spec": spec}).json()
        taken_away = content_of(http.post("/api/exercises/toml", json={"spec": spec}).json())
        assert http.get("/api/exercises").status_code == 405
    assert len(ex.runs()) == 0
    assert not any(b"Week 3" in path.read_bytes() for path in Path().rglob("*") if path.is_file())

    written, keys = by_the_command(cli, WEEK)
    sheets, secrets = (unzipped(content_of(made[name])) for name in ("sheets", "keys"))
    assert secrets.pop("keys/exercise.toml") == taken_away
    assert sheets | secrets | {"answers.csv": content_of(made["answers"])} == written
    assert by_the_command(cli, taken_away.decode(), "again")[0] == written
    assert sample["sheet"].encode() in written["sheets.html"] and sample["key"].encode() in written["keys/all.html"]
    assert sample["student"] == NAMES[0] and "Zoë <b>" not in sample["sheet"] + sample["key"] + made["summary"]

    write_answers(keys, "in.xlsx")
    marks = cli.json("grade", "--exercise", "out", "--answers", "in.xlsx", "--scores", "scores.csv")
    assert marks[0]["score"] == 32.5 > marks[1]["score"]
    repacked = zipped({f"week/{name}": data for name, data in secrets.items()})
    with serve() as http:
        for kept in (made["keys"], upload("exercise.json", written["keys/exercise.json"]), upload("k.zip", repacked)):
            body = {"keys": kept, "answers": upload("in.xlsx", Path("in.xlsx").read_bytes())}
            marked = http.post("/api/exercises/marks", json=body).json()
            assert marked["marks"] == marks
            assert content_of(marked["scores"]) == Path("scores.csv").read_bytes()


def test_the_sheets_and_the_answer_table_hold_no_key_and_no_seed(http, cli):
    toml = f'seed = {SEED}\ncount = 3\n[[questions]]\nkind = "graph"\nexpansions = [5, 7]\n'
    made = http.post("/api/exercises", json={"spec": tomllib.loads(toml)}).json()
    sheets, secrets = (unzipped(content_of(made[name])) for name in ("sheets", "keys"))
    assert {name.partition("/")[0] for name in sheets} == {"sheets.html", "sheets.tex", "students"}
    handed_out = b"".join([*sheets.values(), content_of(made["answers"])]).decode()
    orders = [parts["q1 astar"] for parts in by_the_command(cli, toml)[1].values()]
    for secret in (str(SEED), *(r"[ ,\"]+".join(order) for order in orders)):
        assert re.search(secret, b"".join(secrets.values()).decode())
        assert not re.search(secret, handed_out)


def test_a_read_only_service_has_no_route_of_exercises(serve):
    with serve(read_only=True) as http:
        assert "/exercises" not in http.get("/").text
        routes = [(method, route.path) for route in exercise_routes.router.routes for method in route.methods]
        assert {http.request(*route, json={"spec": SMALL}).status_code for route in routes} == {403}


def test_no_request_names_a_file_or_code(http):
    Path("class.csv").write_text("name\nSecret Agent\n")
    Path("trap.py").write_text("open('sprung', 'w')\ndef f(g, h): return g\n")
    for route in ("", "/sample", "/toml"):
        for spec in ({"students": "class.csv"}, {"STUDENTS": str(Path("class.csv").resolve())}):
            refused = http.post(f"/api/exercises{route}", json={"spec": spec | {"questions": SMALL["questions"]}})
            assert refused.status_code == 400 and "reads no file of the server's" in refused.text
    opened = http.post(
        "/api/exercises/from-toml",
        json=upload("a.toml", WEEK.replace(json.dumps(NAMES, ensure_ascii=False), '"class.csv"')),
    ).json()
    assert (opened["spec"]["students"], opened["class_list"]) == ([], "class.csv")

    spec = {"count": 1, "questions": [{"kind": "graph"}]}
    record = json.loads(
        unzipped(content_of(http.post("/api/exercises", json={"spec": spec}).json()["keys"]))["keys/exercise.json"]
    )
    answers = upload("a.csv", "name,q1\nStudent 1,S\n")
    for change in ({"options": {"priority": "trap.py:f"}}, {"algorithms": ["trap.py:f"]}, {"kind": "trap.py"}):
        assert (
            http.post(
                "/api/exercises",
                json={"spec": spec | {"questions": [{"kind": "graph"} | change.get("options", change)]}},
            ).status_code
            == 400
        )
        forged = json.dumps(record | {"questions": [record["questions"][0] | change]})
        refused = http.post("/api/exercises/marks", json={"keys": upload("k.json", forged), "answers": answers})
        assert "marking needs the keys of one exercise" in refused.json()["detail"]
    assert not Path("sprung").exists()


def graph(**keys):
    return {"spec": {"count": 1, "questions": [{"kind": "graph", **keys}]}}


def test_numbers_are_read_as_they_were_typed_and_an_empty_end_is_the_usual_one(http):
    typed = [
        {"kind": "graph", "algorithms": ["wastar"], "factor": "2,5", "points": "0,125", "expansions": ["", "12"]},
        {"kind": "grid", "algorithms": ["bfs", "ucs"], "width": " 4", "costs": ["1", ""]},
    ]
    saved = http.post("/api/exercises/toml", json={"spec": {"count": "1,000", "questions": typed}}).json()
    meant = [
        typed[0] | {"factor": 2.5, "points": 0.125, "expansions": [3, 12]},
        typed[1] | {"width": 4, "costs": [1, 4]},
    ]
    assert tomllib.loads(content_of(saved).decode()) == {
        "name": "Exercise",
        "seed": 0,
        "count": 1000,
        "questions": meant,
    }


def test_a_table_of_answers_may_have_any_name(http):
    keys = http.post("/api/exercises", json={"spec": SMALL}).json()["keys"]
    name = "Quiz 1: A* (Responses), informed and uninformed search, autumn term.csv"
    marked = http.post(
        "/api/exercises/marks", json={"keys": keys, "answers": upload(name, "name,q1,x\nStudent 1,,1\n")}
    )
    assert f"Left out in {name}" in marked.json()["report"]


def test_bad_input_is_refused_with_its_cause(http):
    made = http.post("/api/exercises", json={"spec": SMALL}).json()
    table = upload("a.csv", "name,q1\nStudent 1,A1\n")
    two = {"kind": "graph", "algorithms": ["bfs", "dfs"]}
    huge = upload("k.zip", zipped({"keys/exercise.json": b" " * 2**25 + b"{}"}))
    record = unzipped(content_of(made["keys"]))["keys/exercise.json"]
    emptied = upload("k.json", re.sub(rb'"order":\[.*?]', b'"order":[]', record))
    for route, body, told in [
        ("", {"spec": {"count": 1501, "questions": [two]}}, "give 3,002 answers, and the limit here is 3,000"),
        ("", {"spec": SMALL | {"seed": "abc"}}, "seed must be a whole number"),
        ("", {"spec": SMALL | {"questions": [two, two | {"nodes": 3}]}}, "Question 2: nodes must be from 4 to 16"),
        ("/sample", {"spec": {"students": ["Ann", "ann"], "questions": [two]}}, "more than one student is named"),
        ("/from-toml", upload("w.toml", "name = "), "w.toml: not valid TOML"),
        ("/marks", {"keys": made["sheets"], "answers": table}, "these are the sheets"),
        ("/marks", {"keys": table, "answers": table}, "no ZIP file"),
        ("/marks", {"keys": emptied, "answers": table}, "it lacks keys"),
        ("/marks", {"keys": huge, "answers": table}, "limit of 32 MB"),
        ("/toml", {"spec": SMALL | {"name": " "}}, "the exercise's name must have"),
        ("/toml", graph(algorithms=["wastar"], factor="1,250"), 'Question 1: factor: "1,250" could be 1250 or 1.25'),
        ("/toml", graph(algorithms=["dls"]), "dls needs a depth bound: give “depth”"),
        ("/toml", graph(require=["reopening"], convention="aima"), "nothing; give “duplicates” as reopen"),
        ("/marks", {"keys": made["keys"], "answers": upload("a.csv", "name,x\nAnn,1\n")}, "a.csv: no column holds"),
    ]:
        refused = http.post(f"/api/exercises{route}", json=body)
        assert refused.status_code == 400 and told in refused.json()["detail"]


def test_long_work_tells_its_progress_and_stops_when_its_visitor_leaves(http, monkeypatch):
    stopped, tick = threading.Event(), threading.Event()

    def endless(*_):
        try:
            while not tick.wait(0.01):
                progress.report("setting questions", 0.25)
        finally:
            stopped.set()

    monkeypatch.setattr(exercise_routes, "make_exercise", endless)
    try:
        with http.stream("POST", "/api/exercises?progress=true", json={"spec": SMALL}) as response:
            assert 'data: {"doing": "setting questions", "fraction": 0.25}' in response.iter_lines()
        assert stopped.wait(30)
    finally:
        tick.set()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    started.value.save_as(path := Path(started.value.suggested_filename))
    return path


def test_a_teacher_makes_an_exercise_and_marks_it_in_another_browser_after_a_restart(page, browser, serve, cli):
    page.goto("/exercises")
    seed = page.input_value("#seed")
    assert 2**62 <= int(seed) < 2**63
    page.fill("#name", "Week 3")
    Path("class.csv").write_bytes("Name,Email\nZoë <b>,z@example.org\nBob,b@example.org\n".encode("cp1252"))
    page.set_input_files("#class-list", "class.csv")
    page.get_by_role("button", name="Western Windows").click()
    expect(page.locator("#names")).to_have_value("Zoë <b>\nBob")
    expect(page.locator("#class-note")).to_contain_text("Email")
    page.set_input_files("#class-list", {"name": "b.txt", "mimeType": "text/plain", "buffer": "Zoë <b>\nBob".encode()})
    expect(page.locator("#class-note")).to_have_text("The names are from b.txt.")
    expect(page.locator("#names")).to_have_value("Zoë <b>\nBob")

    first, second = (page.get_by_role("region", name=f"Question {number}") for number in (1, 2))
    first.get_by_label("Breadth-first").check()
    first.get_by_label("orders-differ").check()
    first.get_by_label("costs, most").fill("5")
    expect(first.get_by_label("expansions, most")).to_have_attribute("placeholder", "30")
    first.locator("[data-key=nodes] input").fill("6")
    first.locator("[value=dls]").check()
    page.get_by_role("button", name="Save the specification").click()
    expect(first.locator("[data-key=depth] input")).to_be_visible()
    page.errors[:] = [error for error in page.errors if "status of 400" not in str(error)]
    first.locator("[value=dls]").uncheck()
    first.locator("[data-key=nodes] input").fill("99")
    first.locator("[data-key=convention] select").select_option("cs188")
    page.get_by_role("button", name="tree").click()
    second.locator("[data-key=height] input").fill("2")
    second.get_by_label("points").fill("4")
    page.click("#see-sample")
    expect(page.locator("#making [role=alert]")).to_have_text("Question 1: nodes must be from 4 to 16, but is 99")
    first.locator("[data-key=nodes] input").fill("6")
    page.reload()
    page.click("#see-sample")
    expect(page.locator("#sheet h1")).to_have_text("Week 3: Zoë <b>")
    expect(page.locator("#sheet body")).to_have_css("font-family", "Georgia, serif")
    expect(page.locator("#key")).to_contain_text("The root is worth")
    page.click("#make")
    sheets, secrets, table = (download(page, f"Download the {name}") for name in ("sheets", "keys", "answer table"))
    saved = download(page, "Save the specification")
    expect(page.locator("#made .outdated")).to_be_hidden()
    page.click("#new-seed")
    expect(page.locator("#made .outdated")).to_be_visible()

    Path("seedless.toml").write_text('students = "7b.csv"\n[[questions]]\nkind = "tree"\n')
    page.once("dialog", lambda asked: asked.dismiss())
    with page.expect_event("dialog"):
        page.set_input_files("#toml", "seedless.toml")
    expect(page.locator("#name")).to_have_value("Week 3")
    page.on("dialog", lambda asked: asked.accept())
    page.set_input_files("#toml", "seedless.toml")
    expect(page.locator("#seed-note")).to_contain_text("comes from seedless.toml")
    expect(page.locator("#class-note")).to_contain_text("7b.csv")
    page.click("#afresh")
    expect(page.locator("#seed-note, #class-note")).to_have_text(["", ""])

    toml = f"""
        name = "Week 3"
        seed = {seed}
        students = "class.csv"
        [[questions]]
        kind = "graph"
        nodes = 6
        costs = [1, 5]
        algorithms = ["astar", "bfs"]
        convention = "cs188"
        require = ["orders-differ"]
        [[questions]]
        kind = "tree"
        height = 2
        points = 4
    """
    Path("class.csv").write_text("name\nZoë <b>\nBob\n", "utf-8")
    written, keys = by_the_command(cli, toml)
    downloaded = unzipped(sheets.read_bytes()) | unzipped(secrets.read_bytes()) | {"answers.csv": table.read_bytes()}
    assert downloaded == written | {"keys/exercise.toml": saved.read_bytes()}
    write_answers(keys, "in.xlsx")
    marks = cli.json("grade", "--exercise", "out", "--answers", "in.xlsx", "--scores", "scores.csv")

    with serve() as restarted, browser.new_page(viewport={"width": 380, "height": 700}) as later:
        later.goto(str(restarted.base_url.join("/exercises")))
        assert later.input_value("#seed") != seed
        later.set_input_files("#keys", secrets)
        later.set_input_files("#answers", "in.xlsx")
        later.click("#mark")
        expect(later.locator("#report")).to_contain_text(marks[1]["parts"][0]["reason"])
        expect(later.locator("#report")).to_contain_text("Zoë <b>1414marked")
        assert download(later, "Download the marks").read_bytes() == Path("scores.csv").read_bytes()
        later.set_input_files("#answers", table)
        expect(later.locator("#marked")).to_be_hidden()

        later.set_input_files("#toml", saved)
        expect(later.locator("#seed")).to_have_value(seed)
        assert later.evaluate("document.documentElement.scrollWidth") <= 380
        before = saved.read_bytes()
        assert download(later, "Save the specification").read_bytes() == before
