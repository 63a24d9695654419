"""Keeps the numerical libraries to one core, while other processes have the rest."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import cv2
import torch
from threadpoolctl import ThreadpoolController


@contextmanager
def one_thread() -> Iterator[None]:
    """Their threads spin while they wait for work. Covers the libraries that are loaded by now."""
    before = torch.get_num_threads(), cv2.getNumThreads()
    _set_threads(1, 1)
    try:
        with _libraries(len(sys.modules)).limit(limits=1, user_api="blas"):
            yield
    finally:
        _set_threads(*before)


def _set_threads(of_torch: int, of_opencv: int) -> None:
    if of_torch != torch.get_num_threads():  # setting it discards compiled kernels
        torch.set_num_threads(of_torch)
    cv2.setNumThreads(of_opencv)


@lru_cache(1)
def _libraries(modules: int) -> ThreadpoolController:
    """Looking for them takes milliseconds, and only an import adds one."""
    return ThreadpoolController()
