"""The built package works away from the checkout. benchmarks/installs.py tries whole clean environments."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import httpx
import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from tests.support import ROOT


def test_the_wheel_holds_all_that_the_commands_need():
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(Path.cwd()), versions=["standard"])
    zipfile.ZipFile(wheel).extractall("site")
    command, environment = [sys.executable, "-m", "explorer"], os.environ | {"PYTHONPATH": str(Path("site").resolve())}

    def answer(*arguments):
        return json.loads(subprocess.check_output([*command, *arguments, "--json"], env=environment))

    home = subprocess.check_output(
        [sys.executable, "-c", "import explorer; print(explorer.__file__)"], env=environment, text=True
    )
    assert Path("site").resolve() in Path(home.strip()).parents
    assert Path(answer("demo")["report"]).exists()
    assert answer("run", "jugs")["length"] == 6
    assert answer("sql", "--saved", "outcomes")
    with subprocess.Popen(
        [*command, "serve", "--port", "0", "--json"], env=environment, stdout=subprocess.PIPE
    ) as server:
        try:
            with httpx.Client(
                base_url=json.loads(server.stdout.readline())["url"], trust_env=False, timeout=30
            ) as http:
                assert {
                    http.get(path).status_code for path in ("/", "/runs/1", "/static/pages/replay.js", "/page.css")
                } == {200}
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("system", "machine", "newest"),
    [("darwin", "x86_64", "0.62.1"), ("darwin", "arm64", "0.63.1"), ("linux", "x86_64", "0.63.1")],
)
def test_an_intel_mac_is_held_to_the_last_numba_that_has_wheels_for_it(system, machine, newest):
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    platform = {"sys_platform": system, "platform_machine": machine}
    limits = [
        one.specifier for one in listed if one.name == "numba" and (not one.marker or one.marker.evaluate(platform))
    ]
    assert max(version for version in ("0.62.1", "0.63.1") if all(version in limit for limit in limits)) == newest
