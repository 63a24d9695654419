"""Set writers and devices aside before any training, for calibration and validation."""

import hashlib
from collections.abc import Collection, Sequence

from core.training.corpus import Item


def set_aside(
    items: Sequence[Item], *, share: float, sources: Collection[str]
) -> tuple[list[Item], list[Item]]:
    """Items to train on, and items of writers whom no encoder may see.

    Everyone who wrote on one of `sources` is set aside, then others until `share` of each corpus's
    writers are. The choice depends on names alone, so every recipe sets the same people aside.
    """
    aside = {item.writer for item in items if item.source in sources}
    for corpus in {item.corpus for item in items}:
        writers = {item.writer for item in items if item.corpus == corpus}
        rest = sorted(writers - aside, key=lambda name: hashlib.sha256(name.encode()).digest())
        aside.update(rest[: max(round(share * len(writers)) - len(writers & aside), 0)])
    return (
        [item for item in items if item.writer not in aside],
        [item for item in items if item.writer in aside],
    )
