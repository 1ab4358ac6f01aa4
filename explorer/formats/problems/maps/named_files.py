"""The other files that a map names. A reader opens none: it gets only those that came with its source."""

from dataclasses import replace
from pathlib import PureWindowsPath

from explorer.errors import shorten
from explorer.formats.text.source import Source


def named_file(source: Source, reference: str, what: str) -> Source:
    """A file from a folder goes by the whole reference, and an uploaded one by its last part."""
    came = {file.name: file for file in (*source.beside, source.companion) if file}
    found = came.get(reference) or came.get(PureWindowsPath(reference).name)
    if found is None:
        raise source.error(
            f'its {what} "{shorten(reference)}" was not found; keep it where the map says, or upload it with the map'
        )
    return replace(found, encoding=source.encoding)
