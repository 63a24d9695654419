"""Where the networks run: a GPU when there is one and it works, else the CPU."""

import copy
from collections.abc import Callable
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from core.errors import ModelError
from core.models.graphs import Replayed
from core.models.precision import has_bfloat16, lower

Network = Callable[[Tensor], Tensor]
EXACT_CPU = "cpu-float32"  # a device name: the CPU, without the rounding of bfloat16


def choose_device(name: str = "auto") -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    try:
        return torch.device("cpu" if name == EXACT_CPU else name)
    except RuntimeError as error:
        raise ModelError(f"{name!r} is not a compute device. Try cpu, cuda or mps.") from error


class Compute:
    """Runs frozen networks. After a GPU fault it stays on the CPU and leaves a notice."""

    def __init__(self, device: str = "auto") -> None:
        self.device = choose_device(device)
        self._exact = device == EXACT_CPU
        self.notices: list[str] = []
        # The originals stay on the CPU, since nothing can be read back from a GPU that has failed.
        self._copies: WeakKeyDictionary[nn.Module, Network] = WeakKeyDictionary()

    def describe(self) -> str:
        if self.device.type == "cuda" and torch.cuda.is_available():
            return f"CUDA ({torch.cuda.get_device_name(self.device)})"
        return {"mps": "Apple GPU"}.get(self.device.type, self.device.type.upper())

    def prepare(self, network: nn.Module, *, rounded: bool = False) -> nn.Module:
        """`network` frozen, with each batch norm folded into the convolution before it.

        If its results may be `rounded`, by about 1%, it runs in bfloat16 on a CPU that gains by it.
        """
        network.eval().requires_grad_(False)
        for block in [m for m in network.modules() if isinstance(m, nn.Sequential)]:
            for index, (layer, after) in enumerate(pairwise(list(block))):
                if isinstance(layer, nn.Conv2d) and isinstance(after, nn.BatchNorm2d):
                    block[index], block[index + 1] = fuse_conv_bn_eval(layer, after), nn.Identity()
        network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        if rounded and self.device.type == "cpu" and not self._exact and has_bfloat16():
            lower(network)
        return network

    def run(self, network: nn.Module, batch: NDArray[np.float32]) -> NDArray[np.float32]:
        if self.device.type != "cpu":
            try:
                if network not in self._copies:
                    moved = copy.deepcopy(network).to(self.device)
                    self._copies[network] = Replayed(moved) if self.device.type == "cuda" else moved
                return self._forward(self._copies[network], batch)
            except (RuntimeError, AssertionError) as error:  # a CPU build of torch asserts
                cause = str(error).partition("\n")[0]
                self.notices.append(f"The GPU failed, so work goes on on the CPU. ({cause})")
                self.device = torch.device("cpu")
                self._copies.clear()
        return self._forward(network, batch)

    def _forward(self, network: Network, batch: NDArray[np.float32]) -> NDArray[np.float32]:
        with torch.inference_mode():
            output = network(torch.from_numpy(batch).to(self.device))
            return np.asarray(output.float().cpu().numpy())
