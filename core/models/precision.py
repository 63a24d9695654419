"""Layers that run in bfloat16, for CPUs that multiply it at twice the rate of float32.

They call oneDNN as torch's own compiler does, with weights laid out once. The compiler itself needs
a C++ toolchain, and seconds at every start.
"""

from functools import cache

import torch
from torch import Tensor, nn

# Only steers the layout of the weights, which oneDNN chooses differently for tiny inputs.
USUAL_ROWS, USUAL_SIDE = 32, 32


@cache
def has_bfloat16() -> bool:
    """Whether this CPU has the instructions, and this torch the operators. Emulation is slower."""
    try:
        if not torch.cpu.get_capabilities().get("avx512_bf16"):
            return False
        with torch.random.fork_rng(devices=[]):
            layers = nn.Sequential(nn.Conv2d(1, 1, 1), nn.Linear(1, 1)).requires_grad_(False)
        lower(layers)
        layers(torch.zeros(1, 1, 1, 1))
    except (AttributeError, RuntimeError):  # the operators are not among torch's stable ones
        return False
    return True


def lower(network: nn.Module) -> None:
    """Replaces a frozen network's costly layers. What lies between them follows their type."""
    children = list(network.named_children())
    for index, (name, layer) in enumerate(children):
        if type(layer) is nn.Conv2d:
            later = [n for n, other in children[index + 1 :] if not isinstance(other, nn.Identity)]
            follower = getattr(network, later[0]) if later else None
            rectified = isinstance(network, nn.Sequential) and isinstance(follower, nn.ReLU)
            setattr(network, name, _Convolution(layer, rectified=rectified))
            if rectified:
                setattr(network, later[0], nn.Identity())
        elif type(layer) is nn.Linear:
            setattr(network, name, _Linear(layer))
        elif type(layer) is nn.LSTM:
            layer.bfloat16().register_forward_pre_hook(lambda _, given: given[0].bfloat16())
        else:
            lower(layer)


class _Convolution(nn.Module):
    def __init__(self, layer: nn.Conv2d, *, rectified: bool) -> None:
        super().__init__()
        assert layer.padding_mode == "zeros"
        self._geometry = layer.padding, layer.stride, layer.dilation, layer.groups
        self._activation = "relu" if rectified else "none"
        usual = USUAL_ROWS, layer.in_channels, layer.kernel_size[0], USUAL_SIDE
        self._weight = torch.ops.mkldnn._reorder_convolution_weight(
            layer.weight.bfloat16(), *self._geometry, usual
        )
        self._bias = None if layer.bias is None else layer.bias.data

    def forward(self, maps: Tensor) -> Tensor:
        maps = maps.to(torch.bfloat16, memory_format=torch.channels_last)
        result: Tensor = torch.ops.mkldnn._convolution_pointwise.default(
            maps, self._weight, self._bias, *self._geometry, self._activation, [], ""
        )
        return result


class _Linear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.bfloat16(), USUAL_ROWS)
        self._bias = None if layer.bias is None else layer.bias.data

    def forward(self, rows: Tensor) -> Tensor:
        result: Tensor = torch.ops.mkldnn._linear_pointwise.default(
            rows.bfloat16(), self._weight, self._bias, "none", [], ""
        )
        return result
