"""Runs of a million edges in rows, served on this machine. The first picture and {PLAY_SECONDS} s of playback are timed
once, in Chromium. A seek to the middle step is set against asking SQL for Open at that step; best of {ROUNDS}.
"""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median
from time import perf_counter

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.cases import KORF_1
from benchmarks.timing import DATA, best, heading, row, scratch, took, versus
from explorer import Explorer

ROUNDS = 3
PLAY_SECONDS = 3
_CLIENTS = 20
_COUNT_PICTURES = """(seconds) => new Promise((done) => {
  const [stage, steps] = [document.querySelector(".stage"), new Set()];
  new MutationObserver(() => steps.add(stage.dataset.step)).observe(stage, { attributes: true });
  document.querySelector("#play").click();
  setTimeout(() => done(steps.size / seconds), 1000 * seconds);
})"""


@contextmanager
def serving(path):
    command = [sys.executable, "-m", "explorer", "serve", "--port", "0", "--json", "--db", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            with httpx.Client(
                base_url=json.loads(server.stdout.readline())["url"], trust_env=False, timeout=300
            ) as http:
                http.get("/")
                yield http
        finally:
            server.terminate()


@contextmanager
def browser_at(http):
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
        page.goto(str(http.base_url))
        yield page


def first_picture(page, http, run):
    began = perf_counter()
    page.goto(f"{http.base_url}runs/{run.id}")
    page.wait_for_selector(".stage[data-step]")
    return perf_counter() - began


def watched(page, http, run):
    first = first_picture(page, http, run)
    began = perf_counter()
    http.get(f"/api/runs/{run.id}/profile").raise_for_status()
    if run.kind == "tiles":
        http.get(f"/api/runs/{run.id}/tree?step=1").raise_for_status()
    ready = first + perf_counter() - began
    return took(first), took(ready), f"{page.evaluate(_COUNT_PICTURES, PLAY_SECONDS):.0f}"


def seek(http, run, step):
    return http.get(f"/api/runs/{run.id}/frame?step={step}")


def seek_and_sql(explorer, http, run):
    step = run.expanded // 2
    query, values = explorer.saved_query("open-at-step", run=run, step=step)
    contenders = {
        "seek": lambda: seek(http, run, step).raise_for_status(),
        "sql": lambda: explorer.sql(f"{query} LIMIT 12", **values),
    }
    ours, sql = best(contenders, ROUNDS).values()
    return took(ours), versus(sql, ours)


def classroom(http, runs):
    search = {"problem": "tiles", "start": KORF_1["start"], "goal": list(KORF_1["goal"])}
    http.post("/api/runs", json=search).raise_for_status()

    def visit(client):
        return [seek(http, runs[client % 2], client * 5000 + turn) for turn in range(20)]

    with ThreadPoolExecutor(_CLIENTS) as clients:
        answers = [answer for some in clients.map(visit, range(_CLIENTS)) for answer in some]
    wait = took(median(answer.elapsed.total_seconds() for answer in answers))
    errors = f"{sum(answer.is_error for answer in answers)} of {len(answers)} seeks fail"
    return f"With {_CLIENTS} clients seeking while a search records, the median seek takes {wait}, and {errors}."


def million_edge_runs(explorer):
    maze = DATA / "movingai" / "maze512-32-0.map"
    return {
        "15-puzzle": explorer.run("tiles", max_generated=1_000_000, **KORF_1),
        "512×512 map": explorer.run(maze, start="373,48", goal="235,236", max_generated=1_000_000),
    }


def measure():
    yield heading("A*", "first picture", "ready to seek anywhere", "pictures a second", "a seek over HTTP", "plain SQL")
    with scratch() as folder, Explorer(folder / "runs.db") as explorer:
        runs = million_edge_runs(explorer)
        with serving(folder / "runs.db") as http:
            with browser_at(http) as page:
                in_browser = {name: watched(page, http, run) for name, run in runs.items()}
            for name, run in runs.items():
                yield row(name, *in_browser[name], *seek_and_sql(explorer, http, run))
            yield ""
            yield classroom(http, list(runs.values()))
