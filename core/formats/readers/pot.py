"""CASIA-OLHWDB isolated characters: all of one writer's, which are laid out in lines."""

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.hints import Hints
from core.formats.points import assemble
from core.ink.ink import Ink

_HEADER = 2  # pairs of shorts: the record's size, its 4-byte code and its number of strokes
_PER_LINE = 20
_GAP = 0.3  # character heights


def read(data: bytes, hints: Hints) -> Ink:
    most_pairs = limits.POINTS + 4 * limits.STROKES
    if len(data) > 4 * most_pairs:
        raise limits.exceeded(limits.POINTS, "points")
    pairs = np.frombuffer(data, "<i2", len(data) // 4 * 2).reshape(-1, 2)
    ends = np.flatnonzero((pairs == -1).all(axis=1))  # (-1, -1) ends a character, (-1, 0) a stroke
    if len(data) % 4 or not len(ends) or ends[-1] != len(pairs) - 1:
        raise SampleError("The .pot file is cut short, or is not CASIA's.")
    limits.check(len(ends), limits.STROKES, "strokes")
    characters, breaks = [], []
    for index, (first, end) in enumerate(zip(np.r_[0, ends[:-1] + 1], ends, strict=True)):
        body = pairs[first + _HEADER : end]
        lift = (body == (-1, 0)).all(axis=1)
        if end - first < _HEADER or lift.sum() != pairs[first + 1, 1]:
            raise SampleError(f"Character {index + 1} does not hold the strokes that it declares.")
        if not lift.all():
            characters.append(body[~lift].astype(np.float64))
            breaks.append(np.r_[True, lift[:-1]][~lift])
    if not characters:
        raise SampleError("The file holds no pen strokes.")

    heights = [np.ptp(character[:, 1]) for character in characters]
    gap, pitch = round(_GAP * np.median(heights)), round(1.5 * np.percentile(heights, 90))
    left = 0.0
    for index, character in enumerate(characters):
        line, column = divmod(index, _PER_LINE)
        low, high = character.min(axis=0), character.max(axis=0)
        left = left if column else 0.0
        character += (left - low[0], line * pitch - (low[1] + high[1]) // 2)
        left += high[0] - low[0] + gap
    x, y = np.concatenate(characters).T
    return assemble({"x": x, "y": y}, breaks=np.concatenate(breaks))
