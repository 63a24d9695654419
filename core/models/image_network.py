"""The shipped image encoder: ResNet-18 to its third stage, pooled over adjacent patches."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.codebook import Codebook, embedding

COLUMN = 16  # pixels of a strip for each column of the last maps


def _convolution(inputs: int, outputs: int, kernel: int) -> list[nn.Module]:
    """Twice the channels come with half the size."""
    convolution = nn.Conv2d(inputs, outputs, kernel, outputs // inputs, kernel // 2, bias=False)
    return [convolution, nn.BatchNorm2d(outputs)]


class _Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        first, second = _convolution(inputs, outputs, 3), _convolution(outputs, outputs, 3)
        self.branch = nn.Sequential(*first, nn.ReLU(inplace=True), *second)
        shortcut = _convolution(inputs, outputs, 1) if outputs > inputs else []
        self.downsample = nn.Sequential(*shortcut)

    def forward(self, maps: Tensor) -> Tensor:
        return torch.relu_(self.branch(maps).add_(self.downsample(maps)))


class Trunk(nn.Module):
    """Strips to (strips, columns, features): stages two and three, pooled in each column."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.stem = nn.Conv2d(1, width, 7, 2, 3).requires_grad_(False)
        self.layer1 = nn.Sequential(_Block(width, width), _Block(width, width))
        self.layer2 = nn.Sequential(_Block(width, 2 * width), _Block(2 * width, 2 * width))
        self.layer3 = nn.Sequential(_Block(2 * width, 4 * width), _Block(4 * width, 4 * width))
        self.pool2 = Codebook(2 * width, kinds=width // 2, traits=24)
        self.pool3 = Codebook(4 * width, kinds=width, traits=24)

    def forward(self, strips: Tensor) -> Tensor:
        second = self.layer2(self.layer1(functional.max_pool2d(self.stem(strips), 3, 2, 1).relu_()))
        third = self.layer3(second)
        columns = third.shape[3]
        return torch.cat([self.pool2(second, columns), self.pool3(third, columns)], dim=-1)


class ImageNetwork(nn.Module):
    """(strips, 1, height, width) darkness from 0 to 1, to (strips, dimensions)."""

    def __init__(self, *, width: int = 64, dimensions: int = 512) -> None:
        super().__init__()
        self.dimensions = dimensions
        self.trunk = Trunk(width)
        self.embed = embedding(self.trunk.pool2.size + self.trunk.pool3.size, dimensions)

    def forward(self, strips: Tensor) -> Tensor:
        return torch.as_tensor(self.embed(self.trunk(strips).mean(1)))
