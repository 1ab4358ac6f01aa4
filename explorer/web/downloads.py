"""A run as a file to take away: a player, a picture or tables."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from explorer.api import Explorer, Run
from explorer.drafts import scratch_folder
from explorer.errors import InputError, unknown
from explorer.formats.text.spreadsheet import drafted_csv
from explorer.search.options import DEFAULT_BUDGETS
from explorer.store.sql.limited_query import ROWS
from explorer.viewer.one_file import MOST_NODES, MOST_STEPS
from explorer.web.service import Here

router = APIRouter()
_MOST_IN_TABLES = DEFAULT_BUDGETS["full"]  # generated nodes


class Download(NamedTuple):
    title: str
    write: Callable[[Explorer, Run, Path], object]
    most_steps: float = float("inf")
    most_generated: float = float("inf")

    def obstacle(self, run: Run) -> str | None:
        if run.expanded > self.most_steps:
            return f"it holds at most {self.most_steps:,} steps"
        return f"it holds at most {self.most_generated:,} nodes" if run.generated > self.most_generated else None


def _draw(_: Explorer, run: Run, path: Path) -> None:
    run.draw(path)


def _write_steps(explorer: Explorer, run: Run, path: Path) -> None:
    query, values = explorer.saved_query("expansion-order", run=run.id)
    with explorer.select(query, **values) as (columns, rows), drafted_csv(path, columns, rows):
        pass


def _write_tables(explorer: Explorer, run: Run, path: Path) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for table in explorer.export(run, path.with_suffix(".csv")):
            archive.write(table, table.name)


DOWNLOADS = {
    "html": Download("A player that needs no service", Explorer.export, MOST_STEPS, MOST_NODES),
    "svg": Download("A picture for a page", _draw),
    "png": Download("A picture for a slide", _draw),
    "pdf": Download("A picture to print", _draw),
    "csv": Download("A table of its expansions", _write_steps, ROWS, MOST_NODES * 10),
    "zip": Download("All its tables", _write_tables, most_generated=_MOST_IN_TABLES),
    "jsonl": Download("A trace that can be imported", Explorer.export, most_generated=_MOST_IN_TABLES),
}
"""By the file's ending."""


def _sent(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(2**20):
            yield block


@router.get("/runs/{run}/download/{ending}", include_in_schema=False)
@router.get("/api/runs/{run}/download/{ending}")
def download(here: Here, run: str, ending: str) -> Response:
    """The run as a player (`html`), a picture (`svg`, `png`, `pdf`), tables (`csv`, `zip`) or a trace (`jsonl`)."""
    found = here.explorer.get(run)
    if ending not in DOWNLOADS:
        raise unknown("kind of download", ending, DOWNLOADS)
    if obstacle := DOWNLOADS[ending].obstacle(found):
        raise InputError(f"run {found.id} is too large for a .{ending} file: {obstacle}")
    name = f"run-{found.id}.{ending}"
    with here.heavy, scratch_folder() as folder:
        DOWNLOADS[ending].write(here.explorer, found, folder / name)
        # A file with no name outlasts the folder, and goes by itself however the request ends.
        kept = tempfile.TemporaryFile()  # noqa: SIM115
        with (folder / name).open("rb") as written:
            shutil.copyfileobj(written, kept)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(_sent(kept), headers=headers, media_type="application/octet-stream")
