"""How often one window that was not trained on is given to its writer. Nothing is tuned on it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from core.errors import ModelError
from core.training.corpus import Item, by_writer
from core.training.holdout import hold_out
from core.training.loop import Training
from core.training.networks import batches_of
from core.training.plan import Plan

WINDOWS = 1024
SAMPLES = 4  # of each writer, at most


class Validation:
    """On held-out pages through the classifier; else on set-aside writers, by nearest mean."""

    def __init__(self, plan: Plan) -> None:
        self._recipe = replace(plan.recipe, augment=False, guises=0.0)
        known, queried = plan.trained, plan.held_out
        if not queried:
            known, queried = hold_out(plan.aside, share=0.5)
        self.on = "held-out pages" if plan.held_out else "set-aside writers"
        self._names = list(by_writer(known))
        self._queries = self._draw(queried) if queried else []
        self._references = self._draw(known) if queried and not plan.held_out else []

    def accuracy(self, training: Training) -> float | None:
        """None where nothing is left to validate on."""
        if not self._queries:
            return None
        was_training = training.average.training
        training.average.eval()
        with torch.no_grad():
            queries, truth = self._embedded(training, self._queries)
            if self._references:
                references, labels = self._embedded(training, self._references)
                members = functional.one_hot(labels, len(self._names)).T.float()
                means = functional.normalize(members @ functional.normalize(references))
                scores = queries @ means.T
            else:
                scores = training.classifier.logits(queries)[:, : len(self._names)]
        training.average.train(was_training)
        return float((scores.argmax(1) == truth).float().mean())

    def _draw(self, items: Sequence[Item]) -> list[tuple[Tensor, ...]]:
        people = by_writer(items)
        few = [replace(item, source="") for theirs in people.values() for item in theirs[:SAMPLES]]
        try:
            batches, random = batches_of(few, self._recipe), np.random.default_rng(0)
        except ModelError:  # too little to make one window of, which need not stop the training
            return []
        classes = np.array([self._names.index(name) for name in people])
        count = -(-min(WINDOWS, 16 * len(few)) // self._recipe.batch)
        drawn = [batches.draw(random) for _ in range(count)]
        return [(torch.tensor(windows), torch.tensor(classes[labels])) for windows, labels in drawn]

    def _embedded(
        self, training: Training, batches: list[tuple[Tensor, ...]]
    ) -> tuple[Tensor, Tensor]:
        device = next(training.average.parameters()).device
        embeddings = [training.average(windows.to(device)) for windows, _ in batches]
        return torch.cat(embeddings), torch.cat([labels for _, labels in batches]).to(device)
