"""Long work that only one process may do at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from explorer import ctrl_c
from explorer.errors import InputError
from explorer.store.file import locks, termination
from explorer.store.file.database import Store


@contextmanager
def sole_holder(store: Store, key: str, refusal: str) -> Iterator[None]:
    """Raises `InputError` with the refusal if someone else holds this key.

    Ctrl-C is held back, so the block must report its progress often.
    """
    suffix = locks.recording(key)
    with ctrl_c.held(), ExitStack() as stack:
        with store.explained():
            try:
                stack.enter_context(locks.held(store.path, suffix, 0))
            except TimeoutError:
                raise InputError(refusal) from None
        stack.enter_context(termination.guarded(lambda: locks.remove(store.path, suffix)))
        yield
