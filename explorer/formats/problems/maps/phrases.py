"""Names the parts of a map, for the account of how it was read."""

import json
from collections.abc import Iterable

from explorer.errors import shorten

_MOST_NAMED = 12


def quoted(noun: str, names: Iterable[object], plural: str | None = None) -> str:
    """Such as `the layers "sky", "ground"`."""
    texts = [json.dumps(shorten(name, 40), ensure_ascii=not str(name).isprintable()) for name in dict.fromkeys(names)]
    more = f" and {len(texts) - _MOST_NAMED:,} more" if len(texts) > _MOST_NAMED else ""
    return f"the {noun if len(texts) == 1 else plural or noun + 's'} {', '.join(texts[:_MOST_NAMED])}{more}"
