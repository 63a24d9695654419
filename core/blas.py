"""Keeps numpy's small products to one thread. It loads no torch, unlike `core.models.threads`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """On a busy machine, waiting for the other threads costs several times a verdict's products.

    Their number also changes the last digits, which would then differ from process to process.
    """
    with _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
