"""Work that may take long, and whose result goes only to whoever asked for it. It stops when they hang up."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor

from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from explorer import progress
from explorer.errors import ExplorerError
from explorer.render.backends.as_json import to_json
from explorer.web.service import answer
from explorer.web.wording import error_json

_PAUSE_SECONDS = 0.2
_threads = ThreadPoolExecutor(2, "exercise")


class _Abandoned(BaseException):
    """Like Ctrl-C, it is no error that the work should explain or recover from."""


class _Job:
    def __init__(self, work: Callable[[], object]) -> None:
        self.doing: dict[str, object] = {"doing": "waiting for other work to end", "fraction": None}
        self._is_wanted = True
        self.future = asyncio.get_running_loop().run_in_executor(_threads, self._run, work)

    def _run(self, work: Callable[[], object]) -> object:
        with progress.watching(self._watch):
            progress.report("starting")
            return work()

    def _watch(self, doing: str, fraction: float | None) -> None:
        if not self._is_wanted:
            raise _Abandoned
        self.doing = {"doing": doing, "fraction": fraction}

    async def goes_on(self) -> bool:
        """After a pause, which its end cuts short."""
        await asyncio.wait([self.future], timeout=_PAUSE_SECONDS)
        return not self.future.done()

    def abandon(self) -> None:
        self._is_wanted = False
        self.future.cancel()


def _event(content: object) -> str:
    return f"data: {to_json(content)}\n\n"


async def _events(request: Request, work: Callable[[], object]) -> AsyncIterator[str]:
    job = _Job(work)
    try:
        while await job.goes_on():
            yield _event(job.doing)
        yield _event({"result": job.future.result()})
    except ExplorerError as error:
        yield _event({"fault": error_json(error, request.app.state.service.explorer.store.path)})
    finally:
        job.abandon()


async def answer_when_done(request: Request, work: Callable[[], object], with_progress: bool) -> Response:
    """With progress it is a stream of events: `doing` and `fraction`, and at last a `result` or a `fault`."""
    if with_progress:
        return StreamingResponse(_events(request, work), media_type="text/event-stream")
    job = _Job(work)
    try:
        while await job.goes_on():
            if await request.is_disconnected():
                return Response(status_code=204)
        return answer(job.future.result())
    finally:
        job.abandon()
