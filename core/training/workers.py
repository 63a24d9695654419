"""Spare cores make batches while a GPU trains. On the CPU the network needs every core itself."""

import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import cv2
import torch
from torch.utils.data import DataLoader

MOST_WORKERS = 12
Result = TypeVar("Result")


def workers_for(device: torch.device, sharers: int = 1) -> int:
    """Workers inherit the corpus by forking, which is safe on Linux only."""
    if device.type == "cpu" or sys.platform != "linux":
        return 0
    return min(len(os.sched_getaffinity(0)) // sharers - 1, MOST_WORKERS)


def in_order(work: Callable[[int], Result], numbers: range, workers: int) -> Iterator[Result]:
    """`map`, run ahead in `workers` processes if there are any."""
    if workers < 1:
        return map(work, numbers)
    cv2.setNumThreads(0)  # a forked process would wait for threads that it does not have
    loader: Any = DataLoader(
        numbers,  # type: ignore[arg-type]
        batch_size=None,
        collate_fn=work,  # type: ignore[arg-type]
        num_workers=workers,
        multiprocessing_context="fork",
        generator=torch.Generator(),  # or it would draw from the one that starts the weights
    )
    return iter(loader)
