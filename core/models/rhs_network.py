"""The network of Zhang, Xie, Liu and Bengio (2017), as published."""

import torch
from torch import Tensor, nn

from core.ink.rhs import Strokes

DEVIATION = 0.01
FORGET_BIAS = 5.0


class RhsNetwork(nn.Module):
    """(RHSs, steps, 3) to (RHSs, width): equations 5 to 11. `classifier` gives the logits."""

    def __init__(
        self, *, classes: int, width: int = 800, length: int = 100, strokes: Strokes = "hybrid"
    ) -> None:
        super().__init__()
        self.dimensions, self.length, self.strokes = width, length, strokes
        self.lstm = nn.LSTM(3, width, batch_first=True, bidirectional=True)
        self.classifier = nn.Linear(width, classes)
        for name, weights in self.named_parameters():
            if weights.ndim > 1:
                nn.init.normal_(weights, std=DEVIATION)
            else:
                nn.init.zeros_(weights)
            if "bias_ih" in name:  # torch's gates run input, forget, cell, output
                nn.init.constant_(weights[width : 2 * width], FORGET_BIAS)
            if "bias_hh" in name:  # torch has two biases for each gate, and the paper one
                weights.requires_grad_(False)

    def forward(self, rhs: Tensor) -> Tensor:
        _, (final_states, _) = self.lstm(rhs)
        return torch.sum(final_states, dim=0)
