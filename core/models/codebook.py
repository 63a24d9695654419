"""The pooling that both shipped encoders use."""

import torch
from torch import Tensor, nn

SHARPNESS = 2.0


class Codebook(nn.Module):
    """Sorts places into learnt kinds, and averages within each kind how they were written.

    A plain average blurs a writer's loops with their crossbars. This one keeps like with like, as
    NetVLAD does (Arandjelović et al. 2016), so it depends less on which letters were written.
    """

    def __init__(self, channels: int, kinds: int, traits: int) -> None:
        super().__init__()
        self.size, self._parts = kinds * traits, [kinds, traits]
        self.read = nn.Sequential(
            nn.Conv2d(channels, kinds + traits, 1, bias=False), nn.BatchNorm2d(kinds + traits)
        )

    def forward(self, maps: Tensor, columns: int = 1) -> Tensor:
        """(count, channels, height, width) to (count, columns, size), in equal columns."""
        places = self.read(maps).permute(0, 3, 2, 1).flatten(1, 2).unflatten(1, (columns, -1))
        kinds, traits = places.split(self._parts, dim=-1)
        shares = (SHARPNESS * kinds).softmax(-1)
        return torch.matmul(shares.mT, traits).flatten(2).float() / places.shape[2]


def embedding(inputs: int, dimensions: int) -> nn.Sequential:
    """From pooled features to the embedding."""
    return nn.Sequential(
        nn.BatchNorm1d(inputs),
        nn.Dropout(0.1),
        nn.Linear(inputs, dimensions, bias=False),
        nn.BatchNorm1d(dimensions, affine=False),
    )
