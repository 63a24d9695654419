"""Pages made of separate lines, so that who wrote each line is known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.sample import Sample
from core.scan.scan import Scan

LINE_GAP = 0.3  # of a line's height
PAUSE_MS = 1000.0


@dataclass(frozen=True, eq=False)
class Spliced:
    sample: Sample
    ends: NDArray[np.int64]  # (lines,) the point of the ink, or row of the image, after each line


def spliced(lines: Sequence[Sample]) -> Spliced:
    """One line under another. All are of one medium."""
    if inks := [line for line in lines if isinstance(line, Ink)]:
        return Spliced(_ink_page(inks), np.cumsum([len(ink) for ink in inks]))
    images = [line.pages[0] for line in lines if isinstance(line, Scan)]
    images = [image if image.ndim == 2 else image[..., 1] for image in images]
    width, rows = max(image.shape[1] for image in images), []
    for image in images:
        on_white = np.minimum(image * (255 / max(float(np.median(image)), 1)), 255).astype(np.uint8)
        gap = int(LINE_GAP * len(image) / 2)
        margins = (gap, gap), (20, 20 + width - image.shape[1])
        rows.append(np.pad(on_white, margins, constant_values=255))
    return Spliced(Scan((np.vstack(rows),)), np.cumsum([len(row) for row in rows]))


def _ink_page(lines: Sequence[Ink]) -> Ink:
    places, times, top, now = [], [], 0.0, 0.0
    for line in lines:
        touching = line.xy[line.down]
        places.append(line.xy - touching.min(axis=0) + (0, top))
        top += (1 + LINE_GAP) * np.ptp(touching[:, 1])
        if line.time_ms is not None:
            times.append(line.time_ms - line.time_ms[0] + now)
            now = times[-1][-1] + PAUSE_MS
    return Ink(
        np.concatenate(places),
        np.concatenate([line.down for line in lines]),
        np.concatenate([line.start for line in lines]),
        np.concatenate(times) if len(times) == len(lines) else None,
    )
