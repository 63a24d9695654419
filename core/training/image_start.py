"""Start the image encoder from ImageNet weights. Only training needs them."""

from pathlib import Path

import torch
from safetensors.torch import load_file

from core.models.image_network import ImageNetwork

IMAGENET_MODEL = "timm/resnet18.a1_in1k"  # on Hugging Face; its file is model.safetensors
RENAMED = {"conv1": "branch.0", "bn1": "branch.1", "conv2": "branch.3", "bn2": "branch.4"}
PAPER, INK = 2.0, -1.5  # as ImageNet's standardised brightness


def start_from_imagenet(network: ImageNetwork, path: Path) -> None:
    """Load ResNet-18's first three stages, and fold its colour stem into one for darkness."""
    weights = load_file(path)
    gain = weights["bn1.weight"] / torch.sqrt(weights["bn1.running_var"] + 1e-5)
    kernel = weights["conv1.weight"].sum(1, keepdim=True)
    on_paper = PAPER * kernel.sum((1, 2, 3)) - weights["bn1.running_mean"]
    weights["stem.weight"] = (INK - PAPER) * kernel * gain[:, None, None, None]
    weights["stem.bias"] = on_paper * gain + weights["bn1.bias"]
    renamed = {
        ".".join(RENAMED.get(part, part) for part in name.split(".")): tensor
        for name, tensor in weights.items()
    }
    own = network.trunk.state_dict()
    network.trunk.load_state_dict(own | {k: renamed[k] for k in own if not k.startswith("pool")})
