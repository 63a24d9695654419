"""Keeps numpy's small products to one thread. It loads no torch, unlike `core.models.threads`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On a busy machine, waiting for the other threads costs several times a verdict's products.

    Their number also changes the last digits, which would then differ from process to process.
    Covers the libraries that are loaded by now: numpy and scipy have one each.
    """
    with _libraries(len(sys.modules)).limit(limits=1, user_api="blas"):
        yield


@lru_cache(1)
def _libraries(modules: int) -> Any:
    """Looking for them takes milliseconds, and only an import adds one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
