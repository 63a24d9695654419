"""Each architecture's network at the start of training, and its source of batches."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import torch
from torch import nn

from core.errors import ModelError
from core.models.architectures import runner_type
from core.models.files import Model
from core.models.image_network import ImageNetwork
from core.training.corpus import Item
from core.training.image_start import IMAGENET_MODEL, start_from_imagenet
from core.training.loop import Batches
from core.training.recipes import READERS, Recipe

BATCHES = {
    "pen": "core.training.pen_batches:PenBatches",
    "image": "core.training.image_batches:ImageBatches",
    "rhs": "core.training.paper_batches:RhsBatches",
    "deepwriter": "core.training.paper_batches:PatchBatches",
    **{architecture: reader.batches for architecture, reader in READERS.items()},
}


def _network_type(architecture: str) -> type[nn.Module]:
    reader = READERS.get(architecture)
    return resolve_name(reader.network) if reader else runner_type(architecture).network_type


def batches_of(items: Sequence[Item], recipe: Recipe, workers: int = 0) -> Batches:
    batches: Batches = resolve_name(BATCHES[recipe.architecture])(items, recipe, workers)
    return batches


def network_settings(recipe: Recipe, writers: int) -> dict[str, Any]:
    values = vars(recipe) | {"classes": writers}
    network_type = _network_type(recipe.architecture)
    return {name: values[name] for name in inspect.signature(network_type).parameters}


def new_network(recipe: Recipe, writers: int, parent: Model | None = None) -> nn.Module:
    """With `parent`'s weights, but for the softmax layer, which belongs to one corpus."""
    torch.manual_seed(recipe.seed)
    network = _network_type(recipe.architecture)(**network_settings(recipe, writers))
    if parent is not None:
        weights = {name: torch.from_numpy(array) for name, array in parent.weights.items()}
        fresh = {k: v for k, v in network.state_dict().items() if k.startswith("classifier")}
        network.load_state_dict(weights | fresh)
    elif isinstance(network, ImageNetwork):
        if recipe.start == "random":
            network.requires_grad_(True)  # only a stem that is already trained may stay frozen
        elif recipe.width != 64:
            raise ModelError("ImageNet's weights have a width of 64. Add --set start=random.")
        else:
            start_from_imagenet(network, _imagenet_weights())
    return network


def _imagenet_weights() -> Path:
    """From Hugging Face's cache: WriterID itself never uses the network."""
    try:
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(IMAGENET_MODEL, "model.safetensors")
    except ImportError:
        found = None
    if not isinstance(found, str):
        raise ModelError(
            "This recipe starts from ImageNet weights. Install huggingface_hub and run "
            f"`hf download {IMAGENET_MODEL} model.safetensors`, or add --set start=random."
        )
    return Path(found)
