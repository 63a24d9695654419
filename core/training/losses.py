"""Classifiers over the training writers, which are thrown away once the encoder is trained."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class MarginSoftmax(nn.Module):
    """Additive-margin softmax: the right writer must win on cosine by `margin`."""

    def __init__(self, dimensions: int, classes: int, *, scale: float = 30.0) -> None:
        super().__init__()
        self.centres = nn.Parameter(0.1 * torch.randn(classes, dimensions))
        self.scale = scale

    def forward(self, embeddings: Tensor, labels: Tensor, margin: float) -> tuple[Tensor, Tensor]:
        """The loss, and the share of windows whose writer came first."""
        cosines = functional.linear(
            functional.normalize(embeddings.float()), functional.normalize(self.centres)
        ).float()
        penalty = torch.full((len(labels), 1), -margin, device=labels.device)
        logits = self.scale * cosines.scatter_add(1, labels[:, None], penalty)
        accuracy = (cosines.detach().max(1).indices == labels).float().mean()
        return functional.cross_entropy(logits, labels), accuracy
