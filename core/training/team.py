"""The processes that `torchrun` starts to train one model. Without it, a team of one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed

from core.errors import ModelError
from core.models.devices import choose_device
from core.training.workers import workers_for


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1
    local_rank: int = 0  # among the processes on this machine

    @property
    def workers(self) -> int:
        return workers_for(self.device, int(os.environ.get("LOCAL_WORLD_SIZE", "1")))

    def add_up(self, tensors: Sequence[Tensor]) -> None:
        """Replace each tensor with its sum over the team."""
        if self.size > 1:
            flat = torch.cat([tensor.flatten() for tensor in tensors])
            distributed.all_reduce(flat)
            for tensor, total in zip(
                tensors, flat.split([t.numel() for t in tensors]), strict=True
            ):
                tensor.copy_(total.view(tensor.shape))

    def anyone(self, wish: bool) -> bool:
        votes = torch.tensor([float(wish)], device=self.device)
        self.add_up([votes])
        return bool(votes)


@contextmanager
def joined(device_name: str) -> Iterator[Team]:
    device, size = choose_device(device_name), int(os.environ.get("WORLD_SIZE", "1"))
    local_rank = int(os.environ.get("LOCAL_RANK", "0"))
    if device.type == "cuda" and size > 1:
        device = torch.device("cuda", local_rank)
    try:
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError) as error:  # a CPU build of torch asserts
        cause = str(error).partition("\n")[0]
        raise ModelError(f"Cannot train on {device}: {cause}") from error
    if size == 1:
        yield Team(device)
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Team(device, distributed.get_rank(), size, local_rank)
        # A process that exits while gloo's threads still hold its last tensors is aborted.
        distributed.barrier()
    finally:
        distributed.destroy_process_group()
