"""Commands that a reader can paste: to repeat a run, to remove a large one, and to get further than it did."""

import shlex
from dataclasses import replace
from os.path import isfile
from pathlib import Path
from typing import Any

from explorer.analysis.phrasing import size
from explorer.formats.registry import examples
from explorer.formats.settings import SETTINGS
from explorer.problems.domains import DOMAINS, domain_of, is_restorable, is_shipped
from explorer.problems.python.usercode import is_reference
from explorer.render.document import Code, Document
from explorer.store.records import RunRecord
from explorer.trace import DIGEST_ENDING, Status

LARGE_RUN_BYTES = 50_000_000


def _flags(key: str, value: Any) -> list[str]:
    name = key.replace("_", "-")
    if isinstance(value, list):
        return [word for item in value for word in _flags(key, item)]
    if value is False:
        return [f"--no-{name}"] if key == "value_bounds" else []
    return [f"--{name}"] if value is True else [f"--{name}", str(value)]


def command_of(run: RunRecord) -> str:
    """The `run` command, for a problem and a heuristic that have names on the command line."""
    settings = {key: run.recipe[key] for key in SETTINGS if run.recipe.get(key) and is_restorable(run.kind)}
    settings |= run.recipe.get("account", {}).get("settings", {})
    settings |= {key: str(value) for key, value in run.recipe.get("arguments", {}).items()}
    settings |= {key: value for key, value in run.options.items() if not key.endswith(DIGEST_ENDING)}
    settings |= {"label": run.label} if run.label else {}
    problem = run.kind if run.kind in DOMAINS else run.problem
    flags = (word for key, value in settings.items() for word in _flags(key, value))
    return shlex.join(["search-explorer", "run", problem, "-a", run.algorithm, "-H", run.heuristic, *flags])


def _code_of(run: RunRecord) -> dict[str, str]:
    """What a store does not hold, by the option that names it. `FILE.py` stands in where no file is known."""

    def reference(name: str) -> str:
        return name if is_reference(name) else f"FILE.py:{name if name.isidentifier() else 'NAME'}"

    code = dict[str, str]()
    if not is_shipped(run.kind):
        code["--problem"] = "FILE.py:NAME"
    elif not is_restorable(run.kind):
        code["--problem"] = reference(run.problem)
    if run.heuristic_source:
        code["-H"] = reference(run.heuristic)
    if "priority" in run.options:
        code["--priority"] = reference(run.options["priority"])
    return code


def _lacks_a_file(code: dict[str, str]) -> bool:
    return any(name.startswith("FILE.py:") for name in code.values())


def verifying(run: RunRecord, store: str) -> str:
    """A line for a shell. It is a comment if it cannot work as it stands."""
    if run.is_reported:
        return f"# run {run.id} is what another program reported, and cannot be verified"
    if run.is_imported:
        return f"# run {run.id} was recorded by other code"
    code, path = _code_of(run), Path(store).absolute()
    words = ["search-explorer", "verify", str(run.id), *(word for pair in code.items() for word in pair)]
    if path.is_relative_to(Path.cwd()) and path != Path.cwd() / "explorer.db":  # a report shows no folder above
        words += ["--db", path.relative_to(Path.cwd()).as_posix()]
    if _lacks_a_file(code):
        return f"# run {run.id} used objects made in Python; say where they are: {shlex.join(words)}"
    return shlex.join(words)


def _has_a_name(run: RunRecord) -> bool:
    """`run` can make its problem and its table of h again, from what ships with it or lies in this folder."""
    is_named = run.kind in DOMAINS or run.problem in examples() or is_reference(run.problem) or isfile(run.problem)
    return is_named and (run.heuristic_input is None or isfile(run.heuristic))


def repeating(run: RunRecord, store: str) -> str:
    """The command that made a run, or else the one that repeats it from the store."""
    # An experiment's instance may have been generated, and be in no file.
    if run.is_imported or run.experiment or _lacks_a_file(_code_of(run)) or not _has_a_name(run):
        return verifying(run, store)
    return command_of(run)


def _further(run: RunRecord) -> RunRecord:
    """The same problem with no trace kept and no budget on nodes, by the domain's best method if it names one."""
    method = domain_of(run.kind).method_at_scale(run.recipe)
    if method is None:
        kept = {name: value for name, value in run.options.items() if not name.startswith("max_")}
        return replace(run, options=kept | {"record": "summary"})
    depth = {"depth": run.options["depth"]} if run.is_game and "depth" in run.options else {}
    options = {**method.options, **depth, "record": "summary"}
    return replace(run, algorithm=method.algorithm, heuristic=method.heuristic or run.heuristic, options=options)


def describe_large_run(run: RunRecord, store: str) -> Document:
    """Nothing, unless the run takes much of the disk."""
    if (run.trace_bytes or 0) < LARGE_RUN_BYTES or run.status == Status.RUNNING:
        return []
    in_store = shlex.join(["--db", store])
    document: Document = [
        f"Its trace takes {size(run.trace_bytes or 0)} of {store}. To remove it:",
        Code(f"search-explorer rm {run.id} --vacuum {in_store}"),
    ]
    if run.status == Status.LIMIT and is_shipped(run.kind) and not (run.experiment or run.is_imported):
        document += ["To search on for the answer, keeping no trace:", Code(f"{command_of(_further(run))} {in_store}")]
    return document
