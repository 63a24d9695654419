"""Keeps the numerical libraries to one core, while other processes have the rest."""

from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import torch

from core.blas import one_blas_thread


@contextmanager
def one_thread() -> Iterator[None]:
    """Their threads spin while they wait for work."""
    before = torch.get_num_threads(), cv2.getNumThreads()
    _set_threads(1, 1)
    try:
        with one_blas_thread():
            yield
    finally:
        _set_threads(*before)


def _set_threads(of_torch: int, of_opencv: int) -> None:
    if of_torch != torch.get_num_threads():  # setting it discards compiled kernels
        torch.set_num_threads(of_torch)
    cv2.setNumThreads(of_opencv)
