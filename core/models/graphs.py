"""On a CUDA card, launching a small batch's kernels takes longer than running them."""

from functools import lru_cache, partial
from typing import Any

import torch
from torch import Tensor, nn

MOST_VALUES = 200_000  # in an input; a larger one keeps the card busy by itself
SHAPES = 64


class Replayed:
    """Records a frozen network's kernels for each shape of input, and replays them in one call."""

    def __init__(self, network: nn.Module) -> None:
        self._network, pool = network, torch.cuda.graph_pool_handle()
        self._recording = lru_cache(SHAPES)(partial(_record, network, pool))

    def __call__(self, batch: Tensor) -> Tensor:
        """The result holds until the next call."""
        if not 0 < batch.numel() <= MOST_VALUES:
            return torch.as_tensor(self._network(batch))
        count = len(batch)
        rows = 1 << (count - 1).bit_length()  # so that there are few shapes
        with torch.cuda.device(batch.device):
            graph, given, result = self._recording((rows, *batch.shape[1:]))
            given[:count] = batch
            graph.replay()
        return result[:count]


def _record(
    network: nn.Module, pool: Any, shape: tuple[int, ...]
) -> tuple[torch.cuda.CUDAGraph, Tensor, Tensor]:
    graph, given = torch.cuda.CUDAGraph(), torch.zeros(shape, device="cuda")
    network(given)  # the libraries choose their kernels, which cannot be recorded
    with torch.cuda.graph(graph, pool):
        result = network(given)
    return graph, given, result
