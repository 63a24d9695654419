"""The strip reader's network: it tells what a window of a strip shows."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.page_network import convolution
from core.scan.closer import Shows


class StripNetwork(nn.Module):
    def __init__(self, width: int = 16) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            convolution(4, width),
            convolution(width, 2 * width, 2),
            convolution(2 * width, 2 * width),
            convolution(2 * width, 4 * width, 2),
            convolution(4 * width, 4 * width),
            convolution(4 * width, 8 * width, 2),
        )
        self.shows = nn.Linear(8 * width, len(Shows))

    def forward(self, windows: Tensor) -> Tensor:
        """From (windows, 1, rows, columns) darkness to a logit for each of Shows."""
        cells = functional.pixel_unshuffle(windows, 2).contiguous(memory_format=torch.channels_last)
        logits: Tensor = self.shows(self.layers(cells).mean(dim=(2, 3)))
        return logits
