"""How a hand moves a pen through planned points: slower in curves, with inertia."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink

Floats = NDArray[np.float64]

PERIOD_MS = 7.5
_FINE = np.linspace(0, 1, 8, endpoint=False)[:, None, None]


@dataclass(frozen=True)
class Rhythm:
    speed: float  # x-heights a second along a gentle curve
    braking: float  # speed falls as curvature to this power; people are near one third
    downstroke: float  # how much quicker the pen is pulled down than pushed up, as a logarithm
    pause_ms: float  # at a corner
    landing_ms: float  # at the start of a stroke
    leaving_ms: float  # at its end
    inertia_ms: float  # rounds the corners
    roundness: float  # 0 goes straight from point to point, 1 swings through them
    pressure: float


def perform(
    strokes: Sequence[Floats], rhythm: Rhythm, random: np.random.Generator
) -> tuple[Ink, NDArray[np.int64]]:
    """Timed ink with hover, and for each point its nearest knot's label, or -1 in the air.

    Each stroke is (knots, 4): x, y down, 1 where the pen stops, and a label.
    """
    rows = [np.empty((0, 4))]  # x, y, pressure, label
    for knots in strokes:
        xy, nearest = _trace(knots[:, :3], rhythm, random)
        if len(rows) > 1:
            rows.append(_hover(rows[-1][-1, :2], xy[0], rhythm))
        rows.append(np.column_stack([xy, _pressure(xy, rhythm, random), knots[nearest, 3]]))
    table = np.concatenate(rows)
    down = table[:, 2] > 0
    start = np.diff(down.astype(int), prepend=0) == 1
    time_ms = PERIOD_MS * np.arange(len(table), dtype=np.float64)
    ink = Ink(table[:, :2].copy(), down, start, time_ms, {"pressure": table[:, 2].copy()})
    return ink, table[:, 3].astype(np.int64)


def _trace(
    knots: Floats, rhythm: Rhythm, random: np.random.Generator
) -> tuple[Floats, NDArray[np.int64]]:
    """The pen's place at each tick, and the knot that it is passing."""
    path = _spline(knots, rhythm.roundness)
    moves = np.diff(path, axis=0)
    lengths = np.hypot(*moves.T) + 1e-9
    turns = np.abs(np.gradient(np.unwrap(np.arctan2(moves[:, 1], moves[:, 0]))))
    slowness = (0.4 + np.minimum(turns / lengths, 30)) ** rhythm.braking
    slowness *= np.exp(-rhythm.downstroke * moves[:, 1] / lengths)
    slowness *= np.repeat(random.lognormal(0, 0.1, len(knots) - 1), len(_FINE))
    durations = 1000 * lengths * slowness / rhythm.speed
    durations[:: len(_FINE)] += rhythm.pause_ms * knots[:-1, 2]
    durations[[0, -1]] += np.array([rhythm.landing_ms, rhythm.leaving_ms]) * random.lognormal(
        0, 0.2
    )
    clock = np.r_[0, np.cumsum(durations)]

    spread = rhythm.inertia_ms / PERIOD_MS
    reach = int(3 * spread) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / spread) ** 2)
    times = PERIOD_MS * np.arange(-reach, clock[-1] / PERIOD_MS + reach + 1)
    xy = np.column_stack(
        [np.convolve(np.interp(times, clock, v), kernel / kernel.sum(), "valid") for v in path.T]
    )
    passing = np.interp(times[reach:-reach], clock[:: len(_FINE)], np.arange(len(knots)))
    return xy, np.rint(passing).astype(np.int64)


def _spline(knots: Floats, roundness: float) -> Floats:
    """Closely spaced points on a Hermite curve through the knots, with a corner at each stop."""
    xy = knots[:, :2]
    chords = np.diff(xy, axis=0)
    lengths = np.hypot(*chords.T)[:, None] + 1e-9
    units = chords / lengths
    headings = np.vstack([units[0], units[:-1] + units[1:], units[-1]])
    headings /= np.hypot(*headings.T)[:, None] + 1e-9
    stops = knots[:, 2:] > 0
    leave = np.where(stops[:-1], units, headings[:-1]) * lengths * roundness
    arrive = np.where(stops[1:], units, headings[1:]) * lengths * roundness
    u = _FINE
    curve = xy[:-1] + u * u * (3 - 2 * u) * chords + u * (1 - u) * ((1 - u) * leave - u * arrive)
    return np.vstack([curve.transpose(1, 0, 2).reshape(-1, 2), xy[-1]])


def _pressure(xy: Floats, rhythm: Rhythm, random: np.random.Generator) -> Floats:
    """Builds up on landing, is greater on downstrokes, and fades on leaving."""
    index = np.arange(len(xy))
    contact = np.tanh((index + 1) / 4) * np.tanh((len(xy) - index) / 3)
    pull = np.tanh(np.gradient(xy[:, 1]) * 1000 / (PERIOD_MS * rhythm.speed))
    level = rhythm.pressure * random.lognormal(0, 0.08)
    return np.asarray(np.clip(level * contact * (1 + 0.3 * pull), 0.02, 1))


def _hover(origin: Floats, target: Floats, rhythm: Rhythm) -> Floats:
    """A bowed, minimum-jerk flight between two strokes."""
    jump = target - origin
    duration_ms = 50 + 900 * np.sqrt(np.hypot(*jump)) / rhythm.speed
    u = np.linspace(0, 1, int(duration_ms / PERIOD_MS) + 2)[1:-1, None]
    along = u**3 * (10 - 15 * u + 6 * u * u)
    bow = 0.4 * along * (1 - along) * np.array([jump[1], -jump[0]]) / max(1, abs(jump[0]) / 3)
    return np.column_stack([origin + along * jump + bow, np.zeros(len(u)), -np.ones(len(u))])
