"""The processes that `torchrun` starts to train one model. Without it, a group of one."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed, nn

from core.errors import ModelError
from core.models.devices import choose_device
from core.training.workers import workers_for


@dataclass(frozen=True)
class ProcessGroup:
    device: torch.device
    rank: int = 0
    size: int = 1
    local_rank: int = 0  # among the processes on this machine

    @property
    def workers(self) -> int:
        return workers_for(self.device, int(os.environ.get("LOCAL_WORLD_SIZE", "1")))

    def parallel(self, module: nn.Module) -> nn.Module:
        """`module`, averaging its gradients over the group. Batch norm follows process 0."""
        return nn.parallel.DistributedDataParallel(module) if self.size > 1 else module

    def total(self, values: Tensor) -> list[float]:
        """Each value's sum over the group."""
        values = values.detach().to(self.device, copy=True)
        if self.size > 1:
            distributed.all_reduce(values)
        return values.tolist()

    def anyone(self, wish: bool) -> bool:
        return self.total(torch.tensor([float(wish)]))[0] > 0


@contextmanager
def process_group(device_name: str) -> Iterator[ProcessGroup]:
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
        yield ProcessGroup(device)
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    nccl = device.type == "cuda" and distributed.is_nccl_available()  # Windows has none
    distributed.init_process_group("nccl" if nccl else "gloo")
    try:
        yield ProcessGroup(device, distributed.get_rank(), size, local_rank)
        # A process that exits while gloo's threads still hold its last tensors is aborted.
        distributed.barrier()
    finally:
        gc.collect()  # DistributedDataParallel's cycles would keep those threads alive until exit
        distributed.destroy_process_group()
