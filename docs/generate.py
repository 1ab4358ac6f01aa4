"""Refreshes the docs' tables, and the output below their commands: python docs/generate.py [PAGE.md ...]"""

import os
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import typer
from transcripts import with_real_output

from explorer.cli.main import app
from explorer.formats.registry import examples
from explorer.option import flag
from explorer.search.algorithms import ALGORITHMS
from explorer.store.models import metadata
from explorer.store.sql.saved import saved_queries

DOCS = Path(__file__).resolve().parent
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.rglob("*.md"))]
COMMANDS = typer.main.get_command(app).commands  # type: ignore[attr-defined]


def table(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def algorithms() -> str:
    rows = []
    for a in ALGORITHMS.values():
        options = " ".join(f"`{flag(name)}`" for name in a.all_options)
        rows.append([f"`{a.name}`", a.summary, a.complete, a.guarantee.summary, a.counting, options])
    return table(["`-a`", "what it does", "complete", "optimal", "counting", "options"], rows)


def schema() -> str:
    rows = []
    for name, described in metadata.tables.items():
        rows.append([f"**{name}**", "", f"**One row per {described.info['row']}**"])
        rows += [[f"`{c.name}`", str(c.type).lower(), c.doc or ""] for c in described.c if c.name != "run_id"]
    return table(["table, and its columns", "type", "meaning"], rows)


def saved() -> str:
    return table(["name", "gives"], [[f"`{query.name}`", query.summary] for query in saved_queries().values()])


def named_examples() -> str:
    return table(["name", "what it is"], [[f"`{name}`", example.summary] for name, example in examples().items()])


def usage(parameter: Any) -> str:
    names = ", ".join(parameter.opts + parameter.secondary_opts) if parameter.param_type_name == "option" else ""
    return f"{names} {parameter.metavar or ''}".strip()


def parameter_row(parameter: Any) -> list[str]:
    return [f"`{usage(parameter)}`", parameter.help]


def documented(command: Any) -> list[Any]:
    """The parameters that the top of the page has not explained already."""
    return [
        p
        for p in command.params
        if p.name not in ("db", "as_json") and (p.param_type_name == "option" or p.metavar.strip("[].") != "RUN")
    ]


def commands() -> str:
    rows = []
    for name, command in COMMANDS.items():
        arguments = [p.metavar for p in command.params if p.param_type_name == "argument"]
        rows.append([f"`{' '.join([name, *arguments])}`", command.help.partition("\n")[0]])
    return table(["command", "what it does"], rows)


def subjects_of_run() -> dict[str | None, list[Any]]:
    """The parameters of `run`, under the headings that `--help` gives them. The first few have none."""
    subjects = defaultdict(list)
    for parameter in documented(COMMANDS["run"]):
        subjects[parameter.rich_help_panel].append(parameter)
    return subjects


def options_of_run() -> str:
    rows = []
    for subject, parameters in subjects_of_run().items():
        if subject:
            rows.append([f"**{subject}**", ""])
        rows += map(parameter_row, parameters)
    return table(["option", "meaning"], rows)


def shared_with_run(rows: list[list[str]]) -> list[str]:
    """The names of those of the rows that `run` has too. A subject stands for all of its options."""
    names = []
    for subject, parameters in subjects_of_run().items():
        shared = [p for p in parameters if parameter_row(p) in rows]
        if subject and shared == parameters:
            names.append(f"*{subject}*")
        else:
            names += [f"`{p.opts[0]}`" for p in shared]
    return names


def other_options() -> str:
    of_run = [parameter_row(p) for p in documented(COMMANDS["run"])]
    rows = []
    for name, command in COMMANDS.items():
        its_rows = [parameter_row(p) for p in documented(command)]
        if its_rows and name != "run":
            shared = ", ".join(shared_with_run(its_rows))
            rows.append([f"**{name}**", f"As for `run`: {shared}." if shared else ""])
            rows += [row for row in its_rows if row not in of_run]
    return table(["command, and its options", "meaning"], rows)


def with_tables(text: str) -> str:
    def fill(match: re.Match[str]) -> str:
        return f"<!-- generated: {match[1]} -->\n{globals()[match[1]]()}\n<!-- end -->"

    return re.sub(r"<!-- generated: (\w+) -->.*?<!-- end -->", fill, text, flags=re.DOTALL)


def refresh(page: Path) -> None:
    text = with_tables(page.read_text("utf-8"))
    if "```console" in text:
        print(f"Running the examples of {page.name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            text = with_real_output(text, Path(folder))
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    os.environ.pop("EXPLORER_DB", None)  # the examples must not write into the caller's own store
    for page in [Path(name) for name in sys.argv[1:]] or PAGES:
        refresh(page)
