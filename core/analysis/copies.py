"""Finds the very same writing in two samples, such as a page and a crop of it.

Nobody writes anything twice alike, so marks that can be laid on one another are one act of
writing, and comparing them says nothing of who wrote. The test is geometric, and so it holds
whichever models are in use.
"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from core.identity.embedding import Reading
from core.identity.projection import Floats, unit
from core.ink.ink import Ink
from core.orientation import Orientation
from core.sample import Sample
from core.scan.scan import Scan
from core.windows import Windows

Read = tuple[Sample, Reading]

RUN = 6  # strokes that must agree together; a few plain ones can agree by chance
STROKE_POINTS = 10
SAME_INK = 0.001  # misfit: resampled copies mostly gave under this, and other ink 0.006 or more
RUNS_AT_ONCE = 64  # bounds the memory that long recordings take

PROPOSALS = 4  # pairs of windows that are laid on one another
HEIGHT, WIDTH = 48, 120  # pixels to which a line's height and about two words are brought
SLACK = (14, 48)  # pixels up and along, since a crop's lines and windows fall differently
SCALES = np.geomspace(0.75, 1.33, 11)  # and its letters are measured anew
PROMISING = 0.55  # correlation below which a finer alignment is not worth its time
SAME_SCAN = 0.87  # after it: degraded crops gave 0.93 or more, and a text written twice up to 0.78

# Each of a suspect's samples is set against every other.
_RUNS: WeakKeyDictionary[Ink, dict[int, NDArray[np.complex64]]] = WeakKeyDictionary()


def copies_among(read: Read, others: Sequence[Read]) -> list[int]:
    """The positions of the `others` that share some writing with `read`. All are of one medium."""
    sample = read[0]
    if isinstance(sample, Ink):
        inks = [other for other, _ in others if isinstance(other, Ink)]
        return np.flatnonzero(ink_misfits(sample, inks) <= SAME_INK).tolist()
    waiting, found = dict(enumerate(others)), []
    while waiting and (best := scan_agreement(read, waiting))[0] >= SAME_SCAN:
        found.append(best[1])
        del waiting[best[1]]
    return sorted(found)


def ink_misfits(ink: Ink, others: Sequence[Ink]) -> NDArray[np.float64]:
    """For each other ink, one minus the best correlation of a run of its strokes with one of ours.

    The strokes must agree in shape, and in how they lie. Layout alone would not do: any two runs
    that span a line break are two far clusters. Where there are few strokes, a shorter run must
    fit more closely.
    """
    fewest = np.minimum([other.stroke_count for other in others], ink.stroke_count)
    lengths = np.minimum(np.clip(fewest - 2, RUN // 2, RUN), fewest)  # a part may cut two strokes
    misfits = np.ones(len(others))
    for length in map(int, set(lengths)):
        rows = np.flatnonzero(lengths == length).tolist()
        ours, parts = _runs(ink, length).conj(), [_runs(others[row], length) for row in rows]
        theirs = np.concatenate(parts, axis=1).swapaxes(1, 2)
        best = np.max(
            [
                np.abs(ours[:, first : first + RUNS_AT_ONCE] @ theirs).min(axis=0).max(axis=0)
                for first in range(0, ours.shape[1], RUNS_AT_ONCE)
            ],
            axis=0,
        )
        firsts = np.cumsum([0, *(part.shape[1] for part in parts[:-1])])
        misfits[rows] = (1 - np.maximum.reduceat(best, firsts)) * (RUN / length) ** 2
    return misfits


def _runs(ink: Ink, length: int) -> NDArray[np.complex64]:
    """(2, runs, points) unit vectors of x + iy, whose products ignore place, size and angle.

    The first has each stroke about its own middle, and the second the strokes as they lie.
    """
    made = _RUNS.setdefault(ink, {})
    if length not in made:
        points = ink.xy[ink.down] @ np.array([1, 1j])
        firsts = np.flatnonzero(ink.start[ink.down])
        along = np.r_[0, np.abs(np.diff(points)).cumsum()]
        lasts = np.r_[firsts[1:], len(points)] - 1
        places = np.linspace(along[firsts], along[lasts], STROKE_POINTS, axis=1)
        runs = sliding_window_view(np.interp(places, along, points), length, axis=0)
        centred = [runs - runs.mean(axis=axes, keepdims=True) for axes in (1, (1, 2))]
        both = np.reshape(centred, (2, len(runs), -1))
        both /= np.linalg.norm(both, axis=2, keepdims=True) + 1e-30
        made[length] = both.astype(np.complex64)
    return made[length]


def scan_agreement(read: Read, others: dict[int, Read]) -> tuple[float, int]:
    """The best correlation between two stretches of scans, and the key of the other scan.

    The embeddings only propose where to look.
    """
    ours, parts = read[1].windows["cnn"], [reading.windows["cnn"] for _, reading in others.values()]
    theirs, keys = Windows.join(parts), np.repeat(list(others), [len(part) for part in parts])
    cosines = unit(ours.embeddings) @ unit(theirs.embeddings).T
    best = 0.0, int(keys[0])
    for row in np.argsort(-cosines.max(axis=1))[:PROPOSALS]:
        column = int(cosines[row].argmax())
        key = int(keys[column])
        sides = (read[0], ours[row : row + 1]), (others[key][0], theirs[column : column + 1])
        # A crop may end within the other's stretch, so each is sought in the other.
        for sought, around in (sides, sides[::-1]):
            best = max(best, (_correlation(_patch(*sought, (0, 0)), _patch(*around, SLACK)), key))
            if best[0] >= SAME_SCAN:
                return best
    return best


def _patch(scan: Sample, window: Windows, slack: tuple[int, int]) -> Floats:
    """The marks about a window's middle, upright, at the standard size and free of the lighting."""
    assert isinstance(scan, Scan)
    corners = window.corners[0]
    down = (corners[3] - corners[0]) / HEIGHT
    fine = max(int(np.ceil(np.hypot(*down))), 1)  # sampled finely, then averaged, against aliasing
    size = np.array([WIDTH + 2 * slack[1], HEIGHT + 2 * slack[0]])
    along = np.array([down[1], -down[0]]) * (-1 if Orientation.of(corners).mirrored else 1)
    axes = np.column_stack([along, down]) / fine
    to_page = np.column_stack([axes, corners.mean(axis=0) - axes @ (fine * size / 2)])
    patch = cv2.warpAffine(
        scan.pages[window.pages[0]],
        to_page,
        (fine * size).tolist(),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    grey = cv2.resize(patch, size.tolist(), interpolation=cv2.INTER_AREA).astype(np.float32)
    grey = grey.mean(axis=2) if grey.ndim == 3 else grey
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 3))


def _correlation(sought: Floats, around: Floats) -> float:
    if sought.std() < 0.1:  # blank paper, as in a wide gap, is like any other
        return 0.0
    fits = []
    for scale in SCALES:
        scaled = cv2.resize(sought, None, fx=scale, fy=scale)
        _, fit, _, place = cv2.minMaxLoc(cv2.matchTemplate(around, scaled, cv2.TM_CCOEFF_NORMED))
        fits.append((fit, scale, *place))
    fit, scale, left, top = max(fits)
    if fit < PROMISING:
        return float(fit)
    warp = np.array([[scale, 0, left], [0, scale, top]], np.float32)
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3
    everywhere = np.ones(around.shape, np.uint8)
    try:
        return cv2.findTransformECC(sought, around, warp, cv2.MOTION_AFFINE, until, everywhere, 1)[
            0
        ]
    except cv2.error:  # it did not converge
        return float(fit)
