"""The other files that a map names. A reader opens none: it gets only those that came with its source."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PureWindowsPath

from explorer.errors import shorten
from explorer.formats.text.source import Source


def _last_part(reference: str) -> str:
    return PureWindowsPath(reference).name


def named_file(source: Source, reference: str, what: str, all_named: Iterable[str] = ()) -> Source:
    """A file from a folder goes by the whole reference, and an uploaded one by its last part, if that is its alone."""
    came = {file.name: file for file in source.beside}
    found, called = came.get(reference) or came.get(_last_part(reference)), f'its {what} "{shorten(reference)}"'
    if found is None:
        raise source.error(f"{called} was not found; correct its path in the map, or upload it with the map")
    if found.name != reference and any(other != reference and _last_part(other) == found.name for other in all_named):
        raise source.error(f"{called} was not found by its path, and another has the same name; rename one of them")
    return replace(found, encoding=source.encoding)
