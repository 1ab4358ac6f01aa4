"""What the routes share: the store, the queue, and a bounded cache of the runs being looked at."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from explorer import progress
from explorer.api import Explorer, Run
from explorer.errors import InputError, StoreError, shorten
from explorer.formats.loader import names_a_file
from explorer.render.backends.as_json import to_json
from explorer.store.sql.limited_query import Queries
from explorer.viewer.scenes import Scene, scene_of
from explorer.web.guard import Access
from explorer.web.jobs import Jobs

CACHED_ROWS, CACHED_RUNS = 12_000_000, 32
"""A cached row of a trace takes about 60 bytes."""


def _rows(scene: Scene) -> int:
    return scene.run.nodes + scene.run.generated + scene.run.expanded + 250_000 * (scene.run.input is not None)


class Service:
    def __init__(self, explorer: Explorer, access: Access) -> None:
        self.explorer, self.access, self.jobs = explorer, access, Jobs(explorer.store)
        self.scenes: OrderedDict[str, Scene] = OrderedDict()
        self._turn = threading.Lock()
        self.heavy = threading.BoundedSemaphore(2)
        """Held by analyses that read whole runs, so that many visitors cannot multiply their memory."""
        self.queries, self.querying = Queries(), threading.BoundedSemaphore(4)
        self._chore = threading.Lock()
        self.progress: tuple[str | None, float | None] = None, None
        """What the chore last reported."""

    def close(self) -> None:
        self.queries.close()
        self.jobs.close()

    def _note_progress(self, doing: str | None, fraction: float | None) -> None:
        self.progress = doing, fraction

    @contextmanager
    def chore(self) -> Iterator[None]:
        """Surrounds long work on the store's file, of which there is one at a time."""
        if not self._chore.acquire(blocking=False):
            raise StoreError(f"the service is still {self.progress[0] or 'busy with the store'}")
        try:
            with progress.watching(self._note_progress):
                yield
        finally:
            self._note_progress(None, None)
            self._chore.release()

    def scene(self, reference: str) -> Scene:
        """The newest scene stays even if it alone is over the bound."""
        run = self.explorer.get(reference)
        with self._turn:
            scene = self.scenes.get(run.uuid)
            if scene is None or scene.run != run.reader.record:
                scene = self.scenes[run.uuid] = scene_of(run.reader)
            self.scenes.move_to_end(run.uuid)
            while len(self.scenes) > CACHED_RUNS or (
                len(self.scenes) > 1 and sum(map(_rows, self.scenes.values())) > CACHED_ROWS
            ):
                self.scenes.popitem(last=False)
        return scene

    def several(self, references: str) -> list[Run]:
        return [self.explorer.get(part) for part in listed_runs(references)]


def listed_runs(references: str) -> list[str]:
    if len(parts := references.split(",")) > 500:
        raise InputError("name at most 500 runs")
    return list(dict.fromkeys(parts))


def _service(request: Request) -> Service:
    return request.app.state.service


Here = Annotated[Service, Depends(_service)]


def answer(finding: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """The same JSON as the command line prints."""
    return Response(to_json(finding), status, headers, "application/json")


def built_in_heuristic(name: str | None) -> str | None:
    if name and names_a_file(name):
        raise InputError(f'heuristic "{shorten(name)}": the service loads no Python and reads no file of the server\'s')
    return name or None
