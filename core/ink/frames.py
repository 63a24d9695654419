"""Ink as the ink reader sees it: the shape of the path, whatever its size, timing and turn.

Each stroke is measured by itself and its neighbours, so a large drawing does not shrink the
writing beside it, and ink that is added changes only the frames near it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from core.ink.figures import KNOTS, MEASURES, measures_of
from core.letter_height import Flags, Floats, vertical_runs

Points = NDArray[np.complex128]  # x + iy
Indices = NDArray[np.int64]

STEPS_PER_SIZE = 4.2  # keeps the loop of an e, and hides a device's noise
FRAME = 4  # steps
NEIGHBOURS = 3  # strokes to either side, whose median size is the unit of a stroke's features
SMALL = 0.6  # of that unit; smaller strokes, such as dots, are not magnified further
THIN = 0.05  # of a stroke's movements along one axis; less along the other is a wobble
SPANS = (5, 24)  # steps to either side in about a letter and about a word
FEATURES = 13  # of a step
OUTLINE = slice(0, KNOTS, 3)  # the knots by which a frame is told its whole stroke's shape
PLACES = len(range(KNOTS)[OUTLINE]) + 1  # those, and its own
PERIODS = 60, 10  # steps back at which a path may repeat itself, and frames for which it has to
LOCAL, WHOLE = FRAME * FEATURES, 2 * PLACES + MEASURES + 3  # a frame's features of either sort
_SHARES = np.linspace(0, 1, KNOTS)


@dataclass(frozen=True)
class Trace:
    """Evenly spaced points along each stroke, which fill a whole number of frames."""

    points: Points  # (steps,) where each step ends; a stroke's first is the jump to it
    frames: Indices  # (strokes,)
    sizes: Floats  # (strokes,) of its typical movement
    units: Floats  # (strokes,) the same among its neighbours
    measures: NDArray[np.float32]  # (frames, MEASURES + 3) that hold whichever way up it lies

    @classmethod
    def of(cls, xy: Floats, start: Flags) -> "Trace":
        """From touching points, of which there is at least one."""
        points, firsts = xy[:, 0] + 1j * xy[:, 1], np.flatnonzero(start)
        lasts = np.append(firsts[1:], len(xy)) - 1
        moves = np.abs(points[1:] - points[:-1])
        jumps = np.concatenate([[np.inf], moves[lasts[:-1]], [np.inf]])
        # A dot has no size of its own, and takes one from how far it lies from other ink.
        nearest = np.minimum(jumps[1:], jumps[:-1]) if len(firsts) > 1 else 0
        sizes = np.maximum(_sizes(xy, start), 0.05 * nearest) + 1e-30
        around = np.arange(len(sizes))[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)
        units = np.sort(sizes.take(around, mode="clip"))[:, NEIGHBOURS]

        moves[lasts[:-1]] = sizes[:-1]  # any length keeps the strokes apart
        along = np.concatenate([[0], moves.cumsum()])
        lengths = along[lasts] - along[firsts]
        wanted = (STEPS_PER_SIZE * lengths / np.maximum(sizes, SMALL * units) + 1) / FRAME
        frames = np.minimum(np.rint(wanted), lasts - firsts).astype(np.int64).clip(min=1)
        steps = FRAME * frames
        rank = np.arange(steps.sum()) - (steps.cumsum() - steps).repeat(steps)
        places = along[firsts].repeat(steps) + rank * (lengths / (steps - 1)).repeat(steps)
        path = np.interp(places, along, points)
        knots = np.interp(along[firsts, None] + lengths[:, None] * _SHARES, along, points)
        measures = np.empty((frames.sum(), MEASURES + 3), np.float32)
        measures[:, :MEASURES] = measures_of(knots, units).repeat(frames, axis=0)
        measures[:, -3] = 2 * (rank[::FRAME] + FRAME / 2) / steps.repeat(frames) - 1
        measures[:, -2] = np.log(frames).repeat(frames) - 1
        measures[:, -1] = _periodic(path, units.repeat(steps))
        return cls(path, frames, sizes, units, measures)

    def features(self) -> NDArray[np.float32]:
        """(frames, LOCAL + WHOLE), near unit scale. Where there is no ink they are 0."""
        return np.concatenate([self._local(), self._outlines(), self.measures], axis=1)

    def _outlines(self) -> NDArray[np.float32]:
        """Of each frame's stroke, with the frame's own place in it."""
        steps = FRAME * self.frames
        rows = (steps.cumsum() - steps)[:, None] + (steps[:, None] - 1) * _SHARES[OUTLINE]
        knots = self.points[np.rint(rows).astype(np.int64)]
        centres = knots.mean(axis=1, keepdims=True)
        scales = 1 / (np.abs(knots - centres).mean(axis=1) + 0.2 * self.units)
        places = np.column_stack([knots.repeat(self.frames, axis=0), self.points[2::FRAME]])
        places = (places - centres.repeat(self.frames, axis=0)) * scales.repeat(self.frames)[
            :, None
        ]
        return places.astype(np.complex64).view(np.float32).clip(-3, 3)

    def _local(self) -> NDArray[np.float32]:
        count, steps = len(self.points), FRAME * self.frames
        reach, points = SPANS[-1], self.points - self.points[0]
        padded = points.take(np.arange(-reach - 1, count + reach), mode="clip")
        sums = padded.cumsum()
        vectors = np.empty((4, count), np.complex128)
        vectors[0] = points - padded[reach : reach + count]
        for row, span in enumerate(SPANS, 1):  # where the pen is among its surroundings
            total = sums[reach + span + 1 :][:count] - sums[reach - span :][:count]
            vectors[row] = points - total / (2 * span + 1)
        vectors[3] = (padded[2 * reach + 1 :] - padded[1 : count + 1]) / 4  # where it is going
        vectors *= (1 / self.units).repeat(steps)
        lengths = np.abs(vectors) + 1e-9
        heading = vectors[0] / (lengths[0] + 0.01)
        vectors[1:] *= 2 * np.log1p(np.minimum(lengths[1:], 30)) / lengths[1:]

        table = np.zeros((count, FEATURES), np.float32)
        pairs = table[:, :10].view(np.complex64)
        pairs[:, 0], pairs[:, 1:4] = 1.4 * heading, vectors[1:].T
        pairs[1:, 4] = 1.4 * heading[1:] * heading[:-1].conj()  # the bend
        table[:, 10] = np.log(np.minimum(lengths[0], 30) + 0.02) + 1.4
        table[steps.cumsum() - steps, 11] = 2  # the pen is in the air
        table[:, 12] = 0.5
        return table.reshape(-1, LOCAL)


def _periodic(path: Points, units: Floats) -> Floats:
    """For each frame, how well the headings up to it repeat earlier ones, as a border's do."""
    longest, run = PERIODS
    moves = (path[1:] - path[:-1]) / units[1:]
    headings = np.zeros(longest + len(path), np.complex64)
    headings[longest + 1 :] = moves / (np.abs(moves) + 0.01)
    recent = sliding_window_view(headings, longest + 1)[1::2]  # every other step is enough
    matches = (recent[:, :-FRAME] * recent[:, -1:].conj()).real
    sums = (matches[::2] + matches[1::2]).cumsum(axis=0)
    sums[run:] -= sums[:-run].copy()
    return np.asarray(-1 - np.log(1.02 - (sums.max(axis=1) / (2 * run)).clip(max=1)))


def _sizes(xy: Floats, start: Flags) -> Floats:
    """Each stroke's travel along both axes, over the number of its movements along them.

    The axes count apart, or the long advance of a flat word would hide its letters.
    """
    stroke = start.cumsum() - 1
    travel, squares = np.empty((2, 2, stroke[-1] + 1))
    for axis, places in enumerate((xy, xy[:, ::-1])):
        runs, firsts = vertical_runs(places, start)
        travel[axis] = np.bincount(stroke[firsts], runs, stroke[-1] + 1)
        squares[axis] = np.bincount(stroke[firsts], runs**2, stroke[-1] + 1)
    typical = squares / (travel + 1e-100)  # runs count by their length, so jitter has no say
    movements = travel / (typical + THIN * typical.max(axis=0) + 1e-100)
    return np.asarray(travel.sum(axis=0) / (movements.sum(axis=0) + 1e-100))
