"""The page reader's network: a small U-Net that marks handwriting, print, ruling and lines."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.scan.glance import CELL, Lie, Map

COARSE = 4  # cells that share one answer on size and lie


def convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    kernel = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
    return nn.Sequential(kernel, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Down(nn.Module):
    def __init__(self, inputs: int, outputs: int, depth: int) -> None:
        super().__init__()
        self.halve = convolution(inputs, outputs, 2)
        self.layers = nn.Sequential(*(convolution(outputs, outputs) for _ in range(depth)))

    def forward(self, maps: Tensor) -> Tensor:
        maps = self.halve(maps)
        return torch.add(maps, self.layers(maps))


class _Up(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.narrow = nn.Conv2d(inputs, outputs, 1)
        self.layer = convolution(outputs, outputs)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        maps: Tensor = self.layer(
            fine + functional.interpolate(self.narrow(coarse), scale_factor=2)
        )
        return maps


class PageNetwork(nn.Module):
    def __init__(self, width: int = 16) -> None:
        super().__init__()
        self.stem = convolution(2 * CELL**2, width)
        self.down = nn.ModuleList(
            _Down(inputs * width, outputs * width, depth)
            for inputs, outputs, depth in ((1, 2, 1), (2, 4, 2), (4, 6, 2))
        )
        self.up = nn.ModuleList(
            _Up(inputs * width, outputs * width) for inputs, outputs in ((6, 4), (4, 2), (2, 1))
        )
        self.fine = nn.Conv2d(width, Map.SIZE, 1)
        self.coarse = nn.Conv2d(4 * width, 1 + len(Lie), 1)

    def forward(self, glances: Tensor) -> Tensor:
        """From (pages, 2, height, width) to each Map, by cell. Both sides are multiples of 16."""
        cells = functional.pixel_unshuffle(glances, CELL)
        levels = [self.stem(cells.contiguous(memory_format=torch.channels_last))]
        for down in self.down:
            levels.append(down(levels[-1]))
        maps = middle = self.up[0](levels.pop(), levels.pop())
        for up in self.up[1:]:
            maps = up(maps, levels.pop())
        coarse = functional.interpolate(self.coarse(middle), scale_factor=COARSE)
        return torch.cat([self.fine(maps), coarse], dim=1)
