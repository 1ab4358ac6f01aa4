"""An exercise's folder as three files, so that the sheets can be passed on without the keys."""

import zlib
from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from explorer import progress
from explorer.errors import InputError
from explorer.formats.text.source import Source
from explorer.teaching.exercises.folder import ANSWERS, KEYS, RECORD, exercise_of, files_of
from explorer.teaching.exercises.handouts import handouts
from explorer.teaching.exercises.model import Exercise, file_name_for
from explorer.teaching.exercises.spec import Spec

_LARGEST_RECORD = 32 * 2**20


def _zipped(files: Mapping[str, bytes], what: str) -> bytes:
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for done, (name, data) in enumerate(files.items()):
            progress.report(f"packing the {what}", done / len(files))
            archive.writestr(name, data)
    return content.getvalue()


def downloads(spec: Spec, exercise: Exercise) -> dict[str, Source]:
    """The sheets, the keys and the table for answers. The spec goes with the keys, since its seed gives them."""
    files = files_of(exercise, handouts(exercise) | {f"{KEYS}/exercise.toml": spec.toml()})
    name, answers = file_name_for(exercise.name), files.pop(ANSWERS)
    keys = {path: data for path, data in files.items() if path.startswith(f"{KEYS}/")}
    sheets = {path: data for path, data in files.items() if path not in keys}
    return {
        "sheets": Source(f"{name}-sheets.zip", _zipped(sheets, "sheets")),
        "keys": Source(f"{name}-keys.zip", _zipped(keys, "keys")),
        "answers": Source(f"{name}-{ANSWERS}", answers),
    }


def _record_in(keys: Source) -> bytes:
    """Some browsers unpack a download, and packing it again may put it in one more folder."""
    try:
        with ZipFile(BytesIO(keys.data)) as archive:
            records = [one for one in archive.infolist() if f"/{one.filename}".endswith(f"/{RECORD}")]
            if not records and any(name.endswith("sheets.html") for name in archive.namelist()):
                raise InputError("these are the sheets; choose the file whose name ends in -keys.zip")
            if len(records) != 1:
                raise InputError(f"it holds the keys of {len(records)} exercises")
            if records[0].compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack with no bound
                raise InputError("it is compressed in an unusual way")
            with archive.open(records[0]) as record:
                content = record.read(_LARGEST_RECORD + 1)
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError("it is no ZIP file that can be read") from None
    if len(content) > _LARGEST_RECORD:
        raise InputError(f"its list of problems is larger than the limit of {_LARGEST_RECORD >> 20} MB")
    return content


def exercise_in(keys: Source) -> Exercise:
    """From the keys' archive, or from the record alone."""
    try:
        return exercise_of(keys.data if keys.suffix == ".json" else _record_in(keys))
    except InputError as error:
        raise keys.error(f"marking needs the keys of one exercise, as they were downloaded, but {error}") from None
