"""Where the package finds the files it ships and keeps the files it caches."""

import os
import sysconfig
from pathlib import Path

PACKAGE = Path(__file__).parent
LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def shipped(folder: str) -> Path:
    """`datasets` or `migrations`: inside the package in a wheel, beside it in a checkout."""
    packed = PACKAGE / "_shipped" / folder
    return packed if packed.is_dir() else PACKAGE.parent / folder


def is_ours(filename: str) -> bool:
    """The shipped examples are not: they stand for a user's code."""
    return filename.startswith(str(PACKAGE)) and not filename.startswith(str(shipped("datasets")))


def cache_folder() -> Path:
    """Home of compiled loops and pattern databases. All of it can be deleted at any time."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("EXPLORER_CACHE") or user_cache_path("search-explorer"))
