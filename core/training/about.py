"""A model's record of how it was made, and of the writing that it has seen.

Writers, pages and samples are kept as hashes, so that evaluation can refuse them.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.models.files import Model
from core.training.corpus import Item, by_writer, digests_of
from core.training.recipes import Recipe
from core.training.settings import settings_of

DIGITS = 12  # of each hash


def hashed(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:DIGITS]


@dataclass(frozen=True)
class Seen:
    """All that went into some models' weights or calibration."""

    hashes: frozenset[str]

    @classmethod
    def by(cls, models: Iterable[Model]) -> "Seen":
        text = "".join(model.about.get("seen", "") for model in models)
        return cls(frozenset(text[first : first + DIGITS] for first in range(0, len(text), DIGITS)))

    def name(self, item: Item) -> bool:
        """A writer of this name, in any corpus."""
        return hashed(item.writer) in self.hashes

    def writer(self, item: Item) -> bool:
        return hashed(item.writer, item.source) in self.hashes

    def page(self, item: Item) -> bool:
        return hashed(item.writer, item.source, item.page) in self.hashes

    def sample(self, digest: str) -> bool:
        """These very marks, whatever their file, folder or writer is now called."""
        return digest[:DIGITS] in self.hashes


def about_of(
    recipe: Recipe,
    trained: Sequence[Item],
    aside: Sequence[Item],
    *,
    seconds: float,
    device: str,
    held_out: Sequence[Item] = (),
    parent: Model | None = None,
    digests: Mapping[Item, str] | None = None,
) -> dict[str, Any]:
    """`parent` is the model that training started from. Without `digests`, every item is read."""
    used = [*trained, *aside]
    digests = digests or digests_of(used)[0]
    seen = _hashes(used, digests)
    seen -= {hashed(item.writer, item.source, item.page) for item in held_out}
    seen |= Seen.by([parent] if parent else []).hashes
    return {
        # These folders are paths on the trainer's machine.
        "recipe": {k: v for k, v in settings_of(recipe).items() if k not in ("fonts", "drawings")},
        "started_from": parent and parent.fingerprint,
        "seconds": round(seconds),
        "device": device,
        "samples": len(trained),
        "aside_writers": len(by_writer(aside)),
        "writers": [hashed(name) for name in by_writer(trained)],  # in the classifier's order
        "trained": sorted({hashed(i.writer, i.source) for i in trained} | _trained(parent)),
        "seen": "".join(sorted(seen)),
    }


def by_training(model: Model, digests: Mapping[Item, str]) -> tuple[list[Item], list[Item]]:
    """The items of writers on whom the encoder or its forebears trained, and the others."""
    known, seen = _trained(model), Seen.by([model])
    names = {
        item.writer
        for item, digest in digests.items()
        if seen.sample(digest) and {hashed(item.writer), hashed(item.writer, item.source)} & known
    }
    return [i for i in digests if i.writer in names], [i for i in digests if i.writer not in names]


def with_calibrators(
    model: Model, aside: Sequence[Item], digests: Mapping[Item, str], *, afresh: bool = True
) -> dict[str, Any]:
    """A model's record after a new calibration, to which its measured figures do not apply."""
    about = {key: value for key, value in model.about.items() if key != "figures"}
    corpora = Counter(corpus for corpus, _ in {(item.corpus, item.writer) for item in aside})
    corpora.update({} if afresh else about.get("calibrated_on", {}))
    seen = "".join(sorted(_hashes(aside, digests) | Seen.by([model]).hashes))
    population = dict(sorted(corpora.items()))
    return about | {"aside_writers": corpora.total(), "calibrated_on": population, "seen": seen}


def _trained(model: Model | None) -> set[str]:
    """Hashes of name and source; in a file of format 1, of the name alone."""
    return set(model.about.get("trained", model.about.get("writers", ())) if model else ())


def _hashes(items: Sequence[Item], digests: Mapping[Item, str]) -> set[str]:
    seen = {digests[item][:DIGITS] for item in items if item in digests}
    for labels in {(item.writer, item.source, item.page) for item in items}:
        seen.update(hashed(*labels[:count]) for count in (1, 2, 3))
    return seen
