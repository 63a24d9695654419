"""Bring ink from any device to one size and one rate, keeping its speed profile."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.ink.timing import evenly_timed
from core.letter_height import Flags, Floats, letter_height

STEPS_PER_HEIGHT = 6.0  # steps for each letter height of path, on average
STEPS_PER_WORD = 110  # in English, on average
LONGEST_JUMP = 8.0  # letter heights; longer jumps are layout, not handwriting
WORD_GAP = 2.0  # letter heights; stands in for the jump to a new line
NEW_LINE = (5.0, 1.5)  # letter heights back and down, at least, in that jump
LONGEST_REST = 5  # steps
MOST_STEPS_PER_POINT = 12  # bounds the work for ink that is almost flat
FLAT = 1e-30  # of the ink's width; a height that is less would overflow the arithmetic
RECENT_INKS = 32  # a page of passages, each read at several rates


@dataclass(frozen=True)
class Steps:
    """Pen movement as in the RHS paper's equation 2."""

    moves: NDArray[np.float32]  # (steps, 3) Δx, Δy, and 1 for a real stroke or 0 for an imaginary
    points: NDArray[np.int64]  # (steps + 1,) the ink's point nearest to each end of each step

    def __len__(self) -> int:
        return len(self.moves)


def direction_of(moves: Floats) -> int:
    """1 for writing that runs from left to right, else -1, from its moves in letter heights."""
    within_lines = (np.abs(moves[:, 0]) < NEW_LINE[0]) | (moves[:, 1] < NEW_LINE[1])
    return -1 if moves[within_lines, 0].sum() < 0 else 1


def normalise(ink: Ink, *, density: float = STEPS_PER_HEIGHT) -> Steps:
    """Steps in letter heights, evenly spaced in time. Hover gives way to straight jumps.

    Asking again for the same ink gives the same arrays, so leave them unchanged.
    """
    return _path_of(ink).steps(density)


class _Path:
    """One ink's touching points, with the work that all densities have in common."""

    def __init__(self, ink: Ink) -> None:
        rows = np.flatnonzero(ink.down)
        times = None if ink.time_ms is None else ink.time_ms[rows]
        xy, recorded = evenly_timed(ink.xy[rows], ink.start[rows], times)
        start = ink.start[rows[recorded]] & (np.diff(recorded, prepend=-1) > 0)
        self._xy, self._start, self._rows = xy, start, rows[recorded]
        self._height = letter_height(xy, start)
        if self._height and self._height < FLAT * np.ptp(xy[:, 0]):
            self._height = 0.0
        self._smoothings: dict[int, Floats] = {}
        self._steps: dict[float, Steps] = {}
        if self._height:
            self._firsts = np.flatnonzero(start)
            self._lasts = np.append(self._firsts[1:], len(xy)) - 1

    def steps(self, density: float) -> Steps:
        if self._height == 0:
            return Steps(np.empty((0, 3), np.float32), np.zeros(1, np.int64))
        if density not in self._steps:
            self._steps[density] = self._resampled(density)
        return self._steps[density]

    def _smoothed(self, radius: int) -> Floats:
        """In letter heights."""
        if radius not in self._smoothings:
            stroke = np.cumsum(self._start) - 1
            xy = _smooth(self._xy, self._firsts[stroke], self._lasts[stroke], radius)
            height = letter_height(xy, self._start) if radius else self._height
            self._smoothings[radius] = xy / (height or self._height)
        return self._smoothings[radius]

    def _resampled(self, density: float) -> Steps:
        start, firsts, lasts = self._start, self._firsts, self._lasts
        # Jitter lengthens the path and shortens the runs, so both are measured again once smoothed.
        ticks, period = _pace(self._smoothed(0), start, density)
        xy = self._smoothed(radius := round(period / 2.5))
        if radius:
            ticks, period = _pace(xy, start, density)

        clock = np.append(0, np.cumsum(ticks + start[1:] + 1e-9))
        durations = clock[lasts] - clock[firsts]
        counts = np.maximum(np.rint(durations / period), 1).astype(np.int64)
        owner = np.repeat(np.arange(len(firsts)), counts + 1)
        rank = np.arange(len(owner)) - np.append(0, np.cumsum(counts + 1))[owner]
        times = clock[firsts][owner] + durations[owner] * rank / counts[owner]
        places = np.interp(times, clock, np.arange(len(xy)))
        path = _interpolate(xy, places, firsts[owner], lasts[owner])
        points = self._rows[np.rint(places).astype(np.int64)]
        return _with_jumps(np.diff(path, axis=0), rank[1:] > 0, points)


_path_of = lru_cache(RECENT_INKS)(_Path)


def _pace(xy: Floats, start: Flags, density: float) -> tuple[Floats, float]:
    """Device periods from each point to the next, with long rests cut short; and for one step."""
    ticks = (~start[1:]).astype(np.float64)
    lengths = np.hypot(*np.diff(xy, axis=0).T) * ~start[1:]
    count = min(density * lengths.sum(), MOST_STEPS_PER_POINT * len(xy))
    if count == 0:
        return ticks, max(float(ticks.sum()), 1.0)
    resting = (lengths < 0.03 * np.average(lengths, weights=lengths)) & ~start[1:]
    elapsed = np.cumsum(ticks * resting)
    rested = elapsed - np.maximum.accumulate(np.where(resting, 0, elapsed))
    ticks = np.where(rested > LONGEST_REST * ticks[~resting].sum() / count, 0, ticks)
    return ticks, float(ticks.sum() / count)


def _smooth(xy: Floats, first: NDArray[np.int64], last: NDArray[np.int64], radius: int) -> Floats:
    """A moving average that narrows toward each stroke's ends, which stay where they are."""
    if radius == 0:
        return xy
    index = np.arange(len(xy))
    reach = np.minimum(np.minimum(index - first, last - index), radius)
    sums = np.cumsum(np.vstack([np.zeros(2), xy - xy[0]]), axis=0)
    return np.asarray((sums[index + reach + 1] - sums[index - reach]) / (2 * reach + 1)[:, None])


def _interpolate(
    xy: Floats, places: Floats, first: NDArray[np.int64], last: NDArray[np.int64]
) -> Floats:
    """Catmull-Rom positions at fractional indices, so that slow devices still give curves."""
    base = np.clip(places.astype(np.int64), first, last)
    u = (places - base)[:, None]
    before, left, right, after = xy[np.clip(base + np.arange(-1, 3)[:, None], first, last)]
    cubic = 3 * (left - right) + after - before
    square = 2 * before - 5 * left + 4 * right - after
    return np.asarray(left + 0.5 * u * (right - before + u * (square + u * cubic)))


def _with_jumps(moves: Floats, real: Flags, points: NDArray[np.int64]) -> Steps:
    """Give each pen-up jump two steps, and take the page's layout out of it."""
    forward = direction_of(moves)
    returns = (forward * moves[:, 0] < -NEW_LINE[0]) & (moves[:, 1] > NEW_LINE[1])
    moves[~real & returns] = forward * WORD_GAP, 0
    moves /= np.maximum(np.hypot(*moves.T) / LONGEST_JUMP, 1)[:, None]
    repeats = 2 - real
    table = np.column_stack([moves / repeats[:, None], real]).astype(np.float32)
    return Steps(
        np.repeat(table, repeats, axis=0), np.r_[points[0], np.repeat(points[1:], repeats)]
    )
