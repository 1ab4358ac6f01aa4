"""Watches how much memory a search has taken."""

from explorer import stopwatch

_UNWATCHED_SECONDS = 0.05  # a search cannot fill memory this soon, and most searches are over by then


def _resident() -> int:
    import psutil

    return int(psutil.Process().memory_info().rss)


class MemoryBudget:
    """A limit on the growth of the process: the bytes given, or else half of what is available."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._ceiling = None if limit is None else _resident() + limit

    def overrun(self, seconds: float) -> str | None:
        if self._ceiling is None:
            if seconds < _UNWATCHED_SECONDS:
                return None
            with stopwatch.paused():
                import psutil

            self._ceiling = _resident() + psutil.virtual_memory().available // 2
        if _resident() <= self._ceiling:
            return None
        if self._limit is None:
            return "stopped at half the available memory; raise it with --max-memory"
        return f"stopped at --max-memory ({self._limit / 2**20:,.4g} MB)"
