"""Classifiers over the training writers."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

SPREAD = 0.1  # of each coordinate of a centre at the start


class MarginSoftmax(nn.Module):
    """Additive-margin softmax: the right writer must win on cosine by `margin`."""

    def __init__(
        self, dimensions: int, classes: int, real_classes: int, *, scale: float = 30.0
    ) -> None:
        super().__init__()
        self.centres = nn.Parameter(SPREAD * torch.randn(classes, dimensions))
        self.scale, self._real_classes = scale, real_classes

    def forward(self, embeddings: Tensor, labels: Tensor, margin: float) -> tuple[Tensor, Tensor]:
        """The loss, and the share of windows whose writer came first.

        Only the kinds of virtual writer that are in the batch compete.
        """
        real = self._real_classes
        kinds, places = (labels // real).unique(return_inverse=True)
        centres = self.centres.unflatten(0, (-1, real)).index_select(0, kinds).flatten(0, 1)
        cosines, labels = _cosines(embeddings, centres), places * real + labels % real
        penalty = torch.full((len(labels), 1), -margin, device=labels.device)
        logits = self.scale * cosines.scatter_add(1, labels[:, None], penalty)
        return functional.cross_entropy(logits, labels), _accuracy(cosines, labels)

    def logits(self, embeddings: Tensor) -> Tensor:
        """(windows, classes) cosines."""
        return _cosines(embeddings, self.centres)

    @torch.no_grad()
    def imprint(self, batches: Iterable[tuple[Tensor, Tensor]]) -> None:
        """Start each class at its mean embedding. Random centres would undo a trained encoder."""
        sums = 1e-3 * self.centres
        for embeddings, labels in batches:
            sums.index_add_(0, labels, functional.normalize(embeddings.float()))
        self.centres.copy_(SPREAD * sums.shape[1] ** 0.5 * functional.normalize(sums))


class Softmax:
    """The papers' loss, on a layer that belongs to the network and is stored with it."""

    def __init__(self, layer: nn.Module) -> None:
        self.logits = layer

    def __call__(self, embeddings: Tensor, labels: Tensor, margin: float) -> tuple[Tensor, Tensor]:
        logits = self.logits(embeddings).float()
        return functional.cross_entropy(logits, labels), _accuracy(logits, labels)


def _cosines(embeddings: Tensor, centres: Tensor) -> Tensor:
    units = functional.normalize(embeddings.float()), functional.normalize(centres)
    return functional.linear(*units).float()


def _accuracy(scores: Tensor, labels: Tensor) -> Tensor:
    return (scores.detach().max(1).indices == labels).float().mean()
