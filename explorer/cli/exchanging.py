"""Commands that bring runs in and send them out."""

from pathlib import Path
from typing import Annotated, Any

import typer

from explorer.cli import parameters as p
from explorer.cli.session import session
from explorer.formats.registry import EXPORTS, TRACES, file_settings
from explorer.formats.settings import SETTINGS

commands = typer.Typer()
_PARTIAL = " This format holds only part of a trace; .db and .jsonl hold all of it."
_NO_PROBLEM = " It has the trace but not the problem, which only a .db keeps."
_EXPORT_NOTES = {
    ".db": "",
    ".jsonl": _NO_PROBLEM,
    ".csv": _NO_PROBLEM,
    ".html": " It plays in a browser, with no network.",
}


@commands.command("import")
@p.takes(*(SETTINGS[name] for name in file_settings()))
def import_(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help=f"A trace ({' '.join(TRACES)}), a store (.db) or a graph.")
    ],
    *,
    db: p.Db = None,
    as_json: p.Json = False,
    **settings: Any,
) -> None:
    """Import a trace, merge another store, or record a graph's reachable part.

    \b
    search-explorer import homework.db
    """
    with session(db, as_json) as now:
        added = now.explorer.import_file(file, **settings)
        now.print(added, lambda: added.describe() if added else f"Nothing new: the store has every run of {file}.")


@commands.command()
def export(
    runs: p.Runs,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help=" ".join(EXPORTS))],
    db: p.Db = None,
    as_json: p.Json = False,
) -> None:
    """Write runs as a small store, JSON Lines, Posthoc, GraphML or CSV, or one as a player in HTML.

    \b
    search-explorer export 1 2 -o homework.db
    search-explorer export last -o run.trace.yaml
    search-explorer export last -o replay.html
    """
    with session(db, as_json) as now:
        files = list(map(str, now.explorer.export(runs, output)))
        note = _EXPORT_NOTES.get(output.suffix.lower(), _PARTIAL)
        now.print({"files": files}, lambda: f"Wrote {', '.join(files)}.{note}")
