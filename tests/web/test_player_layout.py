"""The replay in windows and frames of several sizes: what is in view, and which node a name belongs to."""

from math import hypot

import networkx as nx
import pytest
from playwright.sync_api import expect

from explorer import load
from tests.web.browsers import in_firefox_too
from tests.web.canvas_texts import at_each, open_recording, words

PROJECTORS = [{"width": 1280, "height": 720}, {"width": 1024, "height": 768}]
PHONES = [{"width": 390, "height": 844}, {"width": 360, "height": 640}]

_OUT_OF_VIEW = """() => {
  const parts = document.querySelectorAll(".stage, .zoom, .transport > *, #jumps > *, aside, .now");
  return [...parts].filter((part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
  }).map((part) => part.id || part.className || part.tagName);
}"""
_GROW_THE_HEADER = """() => {
  const line = () => Object.assign(document.createElement("p"), { textContent: "One more line" });
  const header = document.querySelector("header");
  header.appendChild(line()).style.minWidth = "100%";
  header.after(line());
}"""
_WATCH_THE_CAMERA = """async () => {
  const { Camera } = await import("/viewer/static/player/camera.js");
  const { aim } = Camera.prototype;
  let camera;
  Camera.prototype.aim = function () { camera = this; aim.call(this); };
  window.sight = () => {
    const [frame, corner] = [".view", ".overview"].map((part) => document.querySelector(part).getBoundingClientRect());
    const [x, y] = [corner.x - frame.x, corner.y - frame.y];
    const overview = [x, y, x + corner.width, y + corner.height];
    return { ...camera.view, overview, texts: inSight() };
  };
}"""


def gap(point, text):
    (x, y), (left, right, top, bottom) = point, (text[side] for side in ("left", "right", "top", "bottom"))
    return hypot(max(left - x, 0, x - right), max(top - y, 0, y - bottom))


def sights(page, run, sizes):
    """At each size and step, the step's state, where the nodes are, the overview's box, and the texts."""
    scene = page.request.get(f"/api/runs/{run.id}/scene").json()
    steps = range(run.expanded, 0, -1)
    open_recording(page, f"/runs/{run.id}")
    page.evaluate(_WATCH_THE_CAMERA)
    for size in sizes:
        page.set_viewport_size(size)
        page.locator(".stage").evaluate("stage => stage.scrollIntoView()")
        for step, seen in zip(steps, at_each(page, steps, "sight"), strict=True):
            points = [
                (seen["left"] + seen["scale"] * x, seen["top"] - seen["scale"] * y) for x, y in scene["positions"]
            ]
            yield run.at(step).state, dict(zip(scene["names"], points, strict=True)), seen["overview"], seen["texts"]


def test_every_control_is_in_view_on_a_projector_however_tall_the_header(page, ex):
    runs = [
        ex.run("romania", "ids"),
        ex.run("rooms"),
        ex.run("alpha-beta"),
        ex.run("romania", "rbfs"),
        ex.run("tictactoe", "mcts", iterations=20),
        ex.run("queens", "annealing", seed=3, steps=5),
        ex.run("nilsson"),
    ]
    for url in [*(f"/runs/{run.id}?step=999" for run in runs), "/compare?runs=1,4&step=999", "/runs/3/practice"]:
        open_recording(page, url)
        page.evaluate(_GROW_THE_HEADER)
        for size in PROJECTORS:
            page.set_viewport_size(size)
            assert page.evaluate(_OUT_OF_VIEW) == [], (url, size)
            assert page.locator(".view").first.bounding_box()["height"] > 200, (url, size)
            assert page.evaluate(
                "[...document.querySelectorAll('.rows th')].every(th => th.scrollWidth <= th.clientWidth)"
            )


@in_firefox_too
def test_the_summary_stays_below_the_player(page, ex):
    ex.run("romania")
    open_recording(page, "/runs/1")
    player, summary = page.locator(".player").bounding_box(), page.get_by_role("heading", name="Summary").bounding_box()
    assert 700 < player["y"] + player["height"] <= min(720, summary["y"])


@pytest.mark.parametrize(("problem", "algorithm"), [("romania", "ucs"), ("eight-city", "astar")])
def test_the_start_goal_and_current_node_are_named_and_no_name_is_nearer_another_node(page, ex, problem, algorithm):
    run = ex.run(problem, algorithm)
    for current, points, _, texts in sights(page, run, PROJECTORS + PHONES):
        named = {text["text"].lstrip("→↘↓↙←↖↑↗ ").partition(" (")[0] for text in texts}
        assert {run.path[0], run.path[-1], current} <= named
        for text in texts:
            if (name := text["text"].partition(" (")[0]) in points:
                assert min(points, key=lambda node: gap(points[node], text)) == name, (current, page.viewport_size)


def test_a_menu_opens_in_view_and_long_figures_and_all_of_romanias_names_show(page, ex, write):
    ex.run("romania"), ex.run(write("close.json", "[[100.24, 100.21], [100.22, 100.23]]"))
    page.set_viewport_size({"width": 1024, "height": 768})
    for run in (2, 1):
        open_recording(page, f"/runs/{run}?step=5")
        expect(page.locator(".rows td").first).to_be_visible()
        assert page.evaluate(
            "[...document.querySelectorAll('.rows, aside')].every(a => a.scrollWidth <= a.clientWidth)"
        )
        for menu in ("#again", "#download"):
            page.click(f"{menu} summary")
            box = page.locator(f"{menu} menu").bounding_box()
            assert 0 <= box["x"] <= 1024 - box["width"]
    assert set(load("romania").network.names) <= {text.partition(" (")[0] for text in words(page)}


def test_the_overview_never_covers_the_current_node(page, ex):
    for current, points, (left, top, right, bottom), _ in sights(page, ex.run("romania", "ucs"), PHONES):
        x, y = points[current]
        assert not (left - 12 < x < right + 12 and top - 12 < y < bottom + 12), current
    canvas, (x, y) = page.locator(".view").bounding_box(), points[current]
    page.mouse.move(canvas["x"] + x, canvas["y"] + y)
    page.mouse.down()
    page.mouse.move(canvas["x"] + (left + right) / 2, canvas["y"] + (top + bottom) / 2)
    page.mouse.up()
    assert page.evaluate("sight()")["overview"][:2] != [left, top]
    assert any(word.startswith(current) for word in words(page))


def test_a_graph_too_dense_for_names_still_names_its_start_goal_and_current_node(page, ex):
    graph = nx.relabel_nodes(nx.grid_2d_graph(30, 30), lambda cell: "n{}-{}".format(*cell))
    for node in graph:
        graph.nodes[node]["x"], graph.nodes[node]["y"] = map(float, node[1:].split("-"))
    run = ex.run(graph, "bfs", start="n10-10", goal="n13-12")
    open_recording(page, "/runs/1?step=3")
    page.get_by_role("button", name="Fit").click()
    assert sorted(words(page)) == sorted(["n10-10 (start)", "n13-12 (goal)", run.at(3).state])


@pytest.mark.parametrize(
    ("browser", "sandbox"),
    [("uncached", ""), ("uncached", 'sandbox="allow-scripts"'), ("firefox", 'sandbox="allow-scripts"')],
    indirect=["browser"],
)
def test_the_file_fits_a_frame_and_leaves_the_pages_scroll_and_focus_alone(page, ex, sandbox):
    player = ex.run("romania", "ids").player().html
    host = f"""<input autofocus><div style="height: 900px"></div><iframe {sandbox} src="replay.html?step=4"
        style="border: 0" width="1000" height="600"></iframe><div style="height: 2000px"></div>"""
    page.route("**/course.html", lambda route: route.fulfill(body=host, content_type="text/html"))
    page.route("**/replay.html*", lambda route: route.fulfill(body=player, content_type="text/html"))
    page.goto("/course.html")
    frame, field = page.frame_locator("iframe"), page.locator("input")
    expect(frame.locator(".stage")).to_have_attribute("data-step", "4")
    expect(field).to_be_focused()
    assert page.evaluate("scrollY") == 0

    page.evaluate("scrollTo(0, 850)")
    for width, height in [(360, 640), (700, 700), (640, 400), (800, 600), (1000, 600)]:
        page.locator("iframe").evaluate(
            "(frame, size) => Object.assign(frame, size)", {"width": width, "height": height}
        )
        page.frames[1].wait_for_function("size => innerWidth == size[0] && innerHeight == size[1]", arg=[width, height])
        assert frame.locator("body").evaluate(_OUT_OF_VIEW) == [], (width, height)
        assert frame.locator("html").evaluate("root => root.scrollHeight") == height
        assert frame.locator(".view").bounding_box()["height"] > 150

    frame.locator("#open button").first.focus()
    field.evaluate("field => field.focus({ preventScroll: true })")
    frame.locator("#forward").dispatch_event("click")
    expect(frame.locator(".stage")).to_have_attribute("data-step", "5")
    expect(field).to_be_focused()
    assert page.evaluate("scrollY") == 850
    frame.locator(".view > canvas").hover()
    page.mouse.wheel(0, 100)
    page.wait_for_function("() => scrollY > 850")
    expect(frame.locator("[data-view=follow]")).to_have_attribute("aria-pressed", "true")
