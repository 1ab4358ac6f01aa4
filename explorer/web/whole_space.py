"""What the store holds of the rest of a run's space, and whether a page should offer to record it."""

from dataclasses import dataclass
from urllib.parse import urlencode

from explorer.api import Run
from explorer.problems.domains import is_restorable
from explorer.problems.instance import Instance
from explorer.search.options import DEFAULT_BUDGETS
from explorer.store.file.database import Store
from explorer.store.records import RunRecord
from explorer.store.run_lists import enumerations_of
from explorer.trace import Status
from explorer.web.sizes import Extent, whole_space_extent

_HEURISTIC = ("heuristic", "heuristic_input", "heuristic_code")


@dataclass
class Rest:
    whole: RunRecord | None = None
    """A run that holds the whole space."""
    attempt: RunRecord | None = None
    """Else the one that got furthest."""
    address: str = ""
    """Of the same page, for that run."""
    extent: Extent | None = None
    """If recording it now could get further."""
    page: str = ""
    """What follows the new run's address."""


def _page_of(other: RunRecord | None, run: Run, name: str, chosen: str | None, own: Run) -> str | None:
    """None if the other run cannot show this heuristic. No run stands for one that is still to be recorded."""
    query: dict[str, object] = {} if own.is_enumeration else {"for": own.id}
    has_own = other is None or all(getattr(other, key) == getattr(run, key) for key in _HEURISTIC)
    own_is_built_in = run.heuristic_input is None and run.heuristic_source is None and is_restorable(run.kind)
    if chosen or (own_is_built_in and not has_own):
        query = {"heuristic": chosen or run.heuristic} | query
    elif chosen is not None and not has_own:
        return None
    return f"/{name}?{urlencode(query)}".removesuffix("?")


def rest_of_space(store: Store, run: Run, instance: Instance | None, name: str, chosen: str | None, own: Run) -> Rest:
    """For the page `name`, about the heuristic `chosen`. `own` is the search that the visitor began with."""
    rest = Rest()
    for other in sorted(enumerations_of(store, run), key=lambda one: (one.status != Status.COMPLETE, -one.generated)):
        if page := _page_of(other, run, name, chosen, own):
            rest.address = f"/runs/{other.id}{page}"
            if other.status == Status.COMPLETE:
                rest.whole = run if run.status == Status.COMPLETE else other
                return rest
            rest.attempt = other
            if other.status == Status.RUNNING or other.generated >= DEFAULT_BUDGETS["full"]:
                return rest
            break
    if instance and run.heuristic_source is None:
        rest.extent, rest.page = whole_space_extent(run, instance), _page_of(None, run, name, chosen, own) or ""
    return rest
