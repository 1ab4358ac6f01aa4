"""Writes an output whole or not at all, and never over a file of another kind."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.drafts import draft_of
from explorer.errors import InputError
from explorer.formats.text.own_files import is_ours, mark_as_ours

if TYPE_CHECKING:  # `--help` imports this module, and needs no store
    from explorer.store.records import RunRecord


def suffix_of(path: str | os.PathLike[str], allowed: Collection[str]) -> str:
    name = Path(path).name.lower()
    if (suffix := next((suffix for suffix in allowed if name.endswith(suffix)), None)) is None:
        raise InputError(f"{os.fspath(path)}: the name must end in {', '.join(allowed)}")
    return suffix


def protect_inputs(path: str | os.PathLike[str], runs: Iterable["RunRecord"]) -> None:
    target = Path(path).expanduser()
    if target.exists() and any(run.input and target.name in (run.problem, run.heuristic) for run in runs):
        raise InputError(f"this would overwrite {target}, which was searched; choose another name")


def _require_replaceable(target: Path, is_same_kind: Callable[[Path], bool]) -> None:
    if target.is_dir():
        raise InputError(f"cannot write {target}: it is a directory")
    if target.exists() and not (target.is_file() and (target.stat().st_size == 0 or is_same_kind(target))):
        raise InputError(
            f"this would overwrite {target}, which is not an earlier output of this kind; "
            "choose another name, or delete the file first"
        )


@contextmanager
def drafted(path: str | os.PathLike[str], is_same_kind: Callable[[Path], bool] = is_ours) -> Iterator[Path]:
    """A path to write to. It replaces `path` only if the block succeeds, and only an earlier output of its kind."""
    target = Path(path).expanduser()
    try:
        _require_replaceable(target, is_same_kind)
        with draft_of(target) as draft:
            yield draft
            mark_as_ours(draft)
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)}: {str(error.strerror or error).lower()}") from None
