"""Classifiers over the training writers."""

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
        cosines = self.logits(embeddings)
        penalty = torch.full((len(labels), 1), -margin, device=labels.device)
        logits = self.scale * cosines.scatter_add(1, labels[:, None], penalty)
        return functional.cross_entropy(logits, labels), _accuracy(cosines, labels)

    def logits(self, embeddings: Tensor) -> Tensor:
        """(windows, classes) cosines."""
        return functional.linear(
            functional.normalize(embeddings.float()), functional.normalize(self.centres)
        ).float()


class Softmax:
    """The papers' loss, on a layer that belongs to the network and is stored with it."""

    def __init__(self, layer: nn.Module) -> None:
        self.logits = layer

    def __call__(self, embeddings: Tensor, labels: Tensor, margin: float) -> tuple[Tensor, Tensor]:
        logits = self.logits(embeddings).float()
        return functional.cross_entropy(logits, labels), _accuracy(logits, labels)


def _accuracy(scores: Tensor, labels: Tensor) -> Tensor:
    return (scores.detach().max(1).indices == labels).float().mean()
