"""Recognising a sample that has been seen before."""

import hashlib
from dataclasses import astuple

import numpy as np

from core.ink.ink import Ink
from core.sample import Sample


def digest_of(sample: Sample) -> str:
    """Of the marks on the page, so that a copy which lost its hover or pressure still matches."""
    if isinstance(sample, Ink):
        touching = sample.xy[sample.down] + 0.0  # -0.0 becomes 0.0
        arrays = [touching.astype("<f8"), sample.start[sample.down].astype(np.uint8)]
    else:
        boxes = (sample.regions, sample.masks)
        arrays = [*sample.pages, *(np.array(list(map(astuple, b)), "<i8") for b in boxes)]
        if stated := [(page, turn) for page, turn in enumerate(sample.turns) if turn is not None]:
            arrays.append(np.array(stated, "<i8"))
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(str(array.shape).encode())
        digest.update(array.tobytes())
    return digest.hexdigest()[:32]
