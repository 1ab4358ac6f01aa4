import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from explorer.errors import InputError
from explorer.viewer import one_file
from tests.support import Arcs, random_problem
from tests.web.browsers import in_firefox_too

# From the last step to the first, which is the hard way for lists that are kept as changes.
_FRAMES = """async () => {
  const { FileSource } = await import("player/file-source.js");
  const file = await FileSource.open(document.querySelector("#answers").textContent);
  const answers = [];
  for (let step = (await file.scene()).steps; step >= 0; step--) answers.unshift(await file.frame(step, 200));
  return JSON.stringify(answers);
}"""

_COUNT_DASHED = """const canvases = CanvasRenderingContext2D.prototype;
const { setLineDash, clearRect } = canvases;
canvases.clearRect = function (...box) { this.canvas.dashed = 0; clearRect.apply(this, box); };
canvases.setLineDash = function (dash) { this.canvas.dashed += dash.length > 0; setLineDash.call(this, dash); };"""


def opened(page, ex, run):
    (path,) = ex.export([run], f"{run.id}.html")
    page.goto(path.resolve().as_uri())
    page.wait_for_selector(".stage[data-step]")


@in_firefox_too
def test_the_file_replays_offline(offline, ex, cli):
    ex.run("inconsistent")
    assert "plays in a browser" in cli("export", "last", "-o", "run.html", "--db", ex.store.path)
    offline.goto(f"{Path('run.html').resolve().as_uri()}?step=1")
    expect(offline.locator("#now")).to_contain_text("Step 1:")
    offline.get_by_role("button", name="reopening").click()
    expect(offline.locator("#now")).to_contain_text("Step 3:")
    offline.locator("#closed button").first.click()
    why = ex.get(1).why(offline.locator("#closed button").first.inner_text())
    expect(offline.locator("#why li")).to_have_text(why.explanation)
    offline.keyboard.press("End")
    expect(offline.locator("#ending")).to_contain_text("solved")


def test_the_file_draws_jumps_and_explains_a_cell_under_one(offline, ex):
    offline.add_init_script(_COUNT_DASHED)
    opened(offline, ex, run := ex.run("rooms", "jps"))
    for _ in range(2):
        offline.keyboard.press("ArrowRight")
    offline.wait_for_function("() => document.querySelector('.view > canvas').dashed === 2")  # to 4,4 and to 3,9
    offline.locator("#state").fill("4,5")
    offline.keyboard.press("Enter")
    expect(offline.locator("#why li")).to_have_text(run.why("4,5").explanation)


def test_the_file_has_the_services_frames(offline, ex, http):
    graph = random_problem(3).built_in()
    runs = [
        *(ex.run(graph, algorithm) for algorithm in ("beam", "ids", "bidirectional")),
        ex.run("inconsistent"),
        ex.run("romania", "arastar", factor=3),
        ex.run("eight-puzzle", "idastar", heuristic="misplaced"),
        ex.run("alpha-beta"),
    ]
    for run in runs:
        opened(offline, ex, run)
        for frame in json.loads(offline.evaluate(_FRAMES)):
            served = http.get(f"/api/runs/{run.id}/frame?step={frame['step']}&limit=200").json()
            assert frame == {name: served[name] for name in frame}, run


def test_names_stay_text_in_the_file_and_in_a_notebook(offline, ex):
    name = '"></iframe></script><img src=x onerror=alert(1)>'
    problem = Arcs([("S", name, 1), (name, "G", 1)]).built_in()
    problem.name = name
    offline.set_content(ex.run(problem)._repr_html_())
    frame = offline.frame_locator("iframe")
    expect(frame.locator(".stage")).to_have_attribute("data-step", "0")
    frame.locator("#state").fill(name)
    frame.locator("#state").press("Enter")
    expect(frame.locator("#open button")).to_have_text([f"S1 {name}"])
    expect(frame.locator("h1")).to_contain_text(name)
    assert offline.locator("img").count() == frame.locator("img").count() == 0


def test_a_run_over_the_limit_is_refused_and_a_notebook_shows_its_summary(ex, monkeypatch):
    monkeypatch.setattr(one_file, "MOST_STEPS", 4)
    run = ex.run("romania")
    with pytest.raises(InputError, match=r"has 5 steps .* at most 4 and"):
        ex.export([run], "run.html")
    assert not Path("run.html").exists()
    assert "cost 418" in run._repr_html_()
    assert "<iframe" not in run._repr_html_()


def test_the_file_replaces_only_one_of_ours(ex, write):
    run = ex.run("romania")
    assert ex.export([run], "run.html") == ex.export([run], "run.html")
    with pytest.raises(InputError):
        ex.export([run], write("course.html", "<h1>My course</h1>"))
