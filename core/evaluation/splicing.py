"""Pages made of separate lines, so that who wrote each line is known."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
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
    ends: NDArray[np.int64]  # (lines,) the point of the ink, or page of the scan, after each line


def spliced(lines: Sequence[Sample]) -> Spliced:
    """Ink goes one line under another. Images go on a page each, as their scales may differ."""
    if inks := [line for line in lines if isinstance(line, Ink)]:
        return Spliced(_ink_page(inks), np.cumsum([len(ink) for ink in inks]))
    pages = tuple(line.pages[0] for line in lines if isinstance(line, Scan))
    return Spliced(Scan(pages), np.arange(len(pages)) + 1)


def stacked(lines: Sequence[Sample]) -> Sample:
    """One page with each line under the last."""
    page = spliced(lines).sample
    if isinstance(page, Ink):
        return page
    images = [p if p.ndim == 2 else cv2.cvtColor(p, cv2.COLOR_RGB2GRAY) for p in page.pages]
    width, paper = max(image.shape[1] for image in images), np.median(images[0])
    rows = [np.pad(i, ((0, 0), (0, width - i.shape[1])), constant_values=paper) for i in images]
    return Scan((np.vstack(rows),))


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
