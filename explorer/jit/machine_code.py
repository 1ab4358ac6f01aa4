"""Compiled functions on disk. Damaged machine code would crash the process, so each file starts with its checksum."""

import copy
import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from explorer.drafts import keep_in_cache

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def load(file: Path) -> Any:
    """None if it is missing or damaged, which only costs time."""
    with suppress(Exception):
        stored = file.read_bytes()
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(content).digest() == checksum:
            cpu_target.target_context.refresh()
            return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(content))
    return None


def save(file: Path, result: Any) -> None:
    """Code that holds an address, as of a large global array, is of no use to another process."""
    if result.library.has_dynamic_globals:
        return
    code, description, environment, _, *rest = result._reduce()
    description = copy.copy(description)
    description.argtypes = ()  # our types belong to this process, and loading does not need them
    with suppress(pickle.PicklingError):
        content = pickle.dumps((code, description, environment, None, *rest))
        keep_in_cache(file, hashlib.sha256(content).digest() + content)
