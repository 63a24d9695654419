"""A runner cuts a sample into windows and embeds them with a frozen encoder."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from core.errors import ModelError
from core.models.devices import Compute
from core.models.files import Model, fingerprint_of
from core.sample import Medium, Sample
from core.windows import RunnerName, Windows


class Runner(ABC):
    """One subclass for each architecture. Long ink reaches it a passage at a time."""

    name: ClassVar[RunnerName]
    media: ClassVar[tuple[Medium, ...]]
    network_type: ClassVar[type[nn.Module]]

    def __init__(self, model: Model, compute: Compute) -> None:
        self.model, self.compute = model, compute
        try:
            network = self.network_type(**model.settings)
            network.load_state_dict({k: torch.from_numpy(v) for k, v in model.weights.items()})
        except (RuntimeError, TypeError) as error:
            raise ModelError(f"The model's weights do not fit its network: {error}") from error
        self.network = compute.prepare(network)

    @abstractmethod
    def embed(self, sample: Sample) -> Windows:
        """Evenly spaced windows over the whole sample; none if ink is too short for one."""

    def embed_random(self, sample: Sample, even: Windows, count: int, seed: int) -> Windows:
        """Up to `count` random windows. Unless a runner has better, they are among `even`."""
        return even[lowest_draws(len(even), count, seed)]


def lowest_draws(places: int, count: int, seed: int) -> NDArray[np.int64]:
    """`count` random places in order. Most of them stay chosen as more places are added."""
    return np.sort(np.argsort(np.random.default_rng(seed).random(places))[:count])


def model_of(
    network: nn.Module, architecture: str, settings: Mapping[str, Any], about: Mapping[str, Any]
) -> Model:
    """A trained network as a model to store, with its kernels and matrices in half precision."""
    weights = {
        name: (tensor.half() if tensor.ndim > 1 else tensor).cpu().contiguous().numpy()
        for name, tensor in network.state_dict().items()
    }
    return Model(architecture, settings, weights, fingerprint_of(weights), about)
