"""Keeps numpy's products to one thread. It loads no torch, unlike `core.models.threads`.

The engine's products are small. On a busy machine, waiting for the other threads costs several
times the work, and their number changes the last digits. Cores are put to use by `core.crew`.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from inspect import isfunction
from threading import Lock
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)

_lock, _limit = Lock(), ExitStack()
_users = 0  # the setting is the process's, so the first to come sets it and the last restores it


@contextmanager
def one_blas_thread() -> Iterator[None]:
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


def on_one_blas_thread(kind: Class) -> Class:
    """Runs each public method of a class under `one_blas_thread`."""
    for name, method in list(vars(kind).items()):
        if isfunction(method) and not name.startswith("_"):
            setattr(kind, name, one_blas_thread()(method))
    return kind


@cache
def _libraries() -> Any:
    """Looking for them takes milliseconds."""
    import numpy  # noqa: F401  (only what is loaded can be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
