"""How much of a training step goes on making its batch."""

import time
from dataclasses import replace

import torch

from core.training.corpus import Item
from core.training.loop import Training
from core.training.networks import batches_of, new_network
from core.training.recipes import RECIPES
from tests.benchmarks.material import ENROLLED, KNOWN
from tests.benchmarks.timing import faster, spent

STEPS = {"pen": 16, "image": 6}


class TimedBatches:
    def __init__(self, batches):
        self.batches, self.classes, self.seconds = batches, batches.classes, 0.0

    def draw(self, random):
        begun, batch = time.process_time(), self.batches.draw(random)
        self.seconds += time.process_time() - begun
        return batch


def feeding(material):
    for name, steps in STEPS.items():
        media = [material.ink, material.scans] if name == "image" else [material.ink]
        items = [
            Item("", str(writer), "", "", load)
            for writers in media
            for writer in range(KNOWN)
            for load in writers[writer][:ENROLLED]
        ]
        recipe = replace(RECIPES[name], steps=steps, start="random")
        network, batches = new_network(recipe, KNOWN), TimedBatches(batches_of(items, recipe))
        if name == "image":
            network.trunk.stem.requires_grad_(False)  # as when it starts from ImageNet
        training = Training(network, batches, recipe, torch.device("cpu"))
        list(training.run())  # compiles the kernels and makes the recordings, as a long run would
        training.step, batches.seconds = 0, 0.0
        step = spent(list, training.run()) / steps
        what = f"Training {name}, {recipe.batch / step:.0f} windows/s / without making batches"
        faster(what, step, step - batches.seconds / steps, floor=0.8, goal=0.95)
