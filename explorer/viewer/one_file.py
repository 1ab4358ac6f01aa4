"""A run's player as one HTML file: its markup, styles and scripts, with the answers to all its questions inside."""

import gzip
import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from explorer.errors import InputError
from explorer.locations import PACKAGE
from explorer.progress import report
from explorer.render.backends.as_json import to_json
from explorer.store.traces.reader import TraceReader
from explorer.viewer.endings import plain_outcome
from explorer.viewer.scenes import Scene, scene_of

MOST_STEPS, MOST_NODES = 10_000, 50_000
EXPLAINED = 1000
"""The file answers `why` for this many states: the solution's, and then the earliest."""

_STATIC = PACKAGE / "viewer" / "static"
_STYLES = (PACKAGE / "render" / "page.css", _STATIC / "controls.css", _STATIC / "player" / "player.css")
_ENTRY = "one-file.js"
_IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";)')


@dataclass(frozen=True)
class Player:
    """A notebook shows it."""

    html: str

    def __repr__(self) -> str:
        return f"<a player of {len(self.html) // 1000:,} kB>"

    def _repr_html_(self) -> str:
        frame = 'title="Replay" sandbox="allow-scripts" allow="fullscreen" style="width:100%;height:700px;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A script and all that it imports, each as a data: URL. Those have no folder, so imports go by the full name."""

    def imported(match: re.Match[str]) -> str:
        full_name = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[0]))
        _modules(full_name, found)
        return full_name

    if name not in found:
        source = _IMPORT.sub(imported, (_STATIC / name).read_text("utf-8"))
        found[name] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
    return found


def _jumps(scene: Scene, kind: str) -> Iterator[int]:
    step: int | None = 0
    while step is not None and (step := scene.next_step(kind, step)):
        yield step


def _explanations(scene: Scene, states: list[str]) -> Iterator[dict[str, Any]]:
    chosen = list(dict.fromkeys([*(move["state"] for move in scene.solution()), *states]))[:EXPLAINED]
    for done, state in enumerate(chosen):
        report("explaining the states", done / len(chosen))
        why = scene.why(state)
        steps = [] if why.verdict in ("never reached", "jumped over") else scene.steps_of(state)
        yield {"state": state, "verdict": why.verdict, "explanation": why.explanation, "steps": steps}


def _answers(scene: Scene) -> dict[str, Any]:
    """What player/file-source.js reads."""
    described, pictures = scene.describe(), list(scene.pictures())
    states = scene.reader.states(range(scene.run.nodes))
    drawn = [one["state"] for one in pictures[-1][1]] if described["picture"] == "tree" else described.get("names", [])
    answers = {
        "scene": described,
        "pictures": pictures,
        "profile": scene.profile(),
        "solution": scene.solution(),
        "ending": scene.frame(scene.last, 1)["ending"],
        "jumps": {kind: list(_jumps(scene, kind)) for kind in scene.run.search_kind.jumps},
        "states": states,
        "explanations": list(_explanations(scene, [*states, *drawn])),
    }
    return answers | scene.all_steps()


def player_of(reader: TraceReader) -> Player:
    scene, run = scene_of(reader, whole_tree=MOST_NODES), reader.record
    if run.status == "running":
        raise InputError(f"run {run.id} is still being recorded")
    if scene.last > MOST_STEPS or run.generated > MOST_NODES:
        raise InputError(
            f"run {run.id} has {scene.last:,} steps and {run.generated:,} generated nodes, and a player in one file "
            f"holds at most {MOST_STEPS:,} and {MOST_NODES:,}; `serve` replays a run of any size"
        )
    templates = Environment(loader=PackageLoader("explorer.viewer"), autoescape=True, undefined=StrictUndefined)
    # Users' text reaches the file escaped by the template, or as base64, in which no markup can be written.
    html = templates.get_template("player_file.html").render(
        run=run,
        outcome=plain_outcome(run),
        styles=Markup("\n".join(path.read_text("utf-8") for path in _STYLES)),
        imports=Markup(json.dumps({"imports": _modules(_ENTRY, {})})),
        entry=_ENTRY,
        answers=b64encode(gzip.compress(to_json(_answers(scene)).encode(), 6, mtime=0)).decode(),
    )
    return Player(html)
