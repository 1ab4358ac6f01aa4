"""The queries that ship with the product."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from explorer.errors import unknown


@dataclass(frozen=True)
class SavedQuery:
    name: str
    summary: str
    sql: str

    @property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r":(\w+)", self.sql)))


@cache
def saved_queries() -> dict[str, SavedQuery]:
    listed = tomllib.loads(Path(__file__).with_name("saved_queries.toml").read_text("utf-8"))
    return {name: SavedQuery(name, entry["summary"], entry["sql"].strip()) for name, entry in listed.items()}


def saved_as(sql: str) -> str | None:
    """The name of the shipped query that has this text, as it does when a page has put it in its editor."""
    return next((query.name for query in saved_queries().values() if query.sql.split() == sql.split()), None)


def saved_query(name: str) -> SavedQuery:
    if (query := saved_queries().get(name.lower().replace("_", "-"))) is None:
        raise unknown("saved query", name, saved_queries())
    return query
