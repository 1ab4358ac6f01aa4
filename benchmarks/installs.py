"""Installs the committed project from a wheel, an sdist and a git URL into clean environments, and uses it.

Run it as `python -m benchmarks.installs`.
EXPLORER_PYTHONS names the interpreters, between spaces; they take the three sources in turn.
"""

import json
import os
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import httpx

from benchmarks.timing import scratch

ROOT = Path(__file__).parents[1]


def use(command, folder):
    def answer(*arguments):
        return json.loads(
            subprocess.check_output([command, *arguments, "--json"], cwd=folder, stderr=subprocess.DEVNULL)
        )

    assert answer("demo")["audit"]["admissible"] == "refuted"
    for example in answer("examples"):
        assert answer(*example["command"].split())["status"] == "solved"
    assert answer("run", "eight-puzzle-hardest", "-a", "bfs")["compiled"]
    answer("draw", "1", "-o", "tree.png")
    with subprocess.Popen([command, "serve", "--port", "0", "--json"], cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            address = json.loads(server.stdout.readline())["url"]
            for page in ("runs/1", "runs/1/download/html", "new", "practice?seed=1", "exercises", "static/requests.js"):
                httpx.get(address + page, trust_env=False, timeout=60).raise_for_status()
        finally:
            server.terminate()


def main():
    with scratch() as folder:
        subprocess.run(
            [sys.executable, "-m", "hatchling", "build", "-d", folder], cwd=ROOT, check=True, capture_output=True
        )
        sources = {
            "wheel": next(folder.glob("*.whl")),
            "sdist": next(folder.glob("*.tar.gz")),
            "git URL": f"git+{ROOT.as_uri()}",
        }
        pythons = cycle(os.environ.get("EXPLORER_PYTHONS", "").split() or [sys.executable])
        for (name, source), python in zip(sources.items(), pythons, strict=False):
            programs = (home := folder / name.split()[0]) / ("Scripts" if os.name == "nt" else "bin")
            subprocess.run([python, "-m", "venv", home], check=True)
            subprocess.run([programs / "python", "-m", "pip", "install", source], check=True, capture_output=True)
            use(programs / "search-explorer", home)
            print(f"The {name} works on {subprocess.check_output([python, '-V'], text=True).strip()}", flush=True)


if __name__ == "__main__":
    main()
