"""Which way y grows, from the writing itself.

Hands pull strokes downward, curl them anticlockwise and start them at the top. Each measure below
changes sign in a mirror, so the rule has no bias toward either answer. The weights are a logistic
fit on the training corpora; tests/benchmarks/y_direction.py refits them and measures the error.
"""

import numpy as np

from core.formats.hints import AmbiguityError, YAxis
from core.formats.points import Floats
from core.ink.ink import Ink
from core.ink.reader import layout_of
from core.letter_height import letter_height
from core.orientation import Orientation

STEP = 0.2  # letter heights
MOST_STEPS = 200_000
# Multiples of one step's heading and of the next step's, whose sine is summed along the path.
HARMONICS = np.array([(1, 0), (2, 0), (3, 0), (1, -1), (2, -1), (-1, 2)])
WEIGHTS = np.array([0.92, -0.74, -0.47, 0.75, 0.43, 0.44, 0.2])
SURE = 2.5
AGAINST_CUSTOM = (1.0, 5.0)  # evidence against a format's custom: enough to ask, and to overrule
GLANCE = 5000  # points: a few lines
UNSTATED = (
    "The file does not say which way y grows, and its writing does not show it. "
    "Give --y-axis down (as on a screen) or --y-axis up (as on a graph)."
)


def upright(ink: Ink, stated: YAxis | None, *, custom: YAxis | None = None) -> Ink:
    """`ink` with y growing downward. `custom` is what the format's writers nearly always do."""
    direction = stated or _worked_out(float(measures(ink) @ WEIGHTS), custom)
    # Strokes also run upward on a tablet that is turned round, and a flip would mirror its ink.
    if direction == "up" and "up" not in (stated, custom) and _upside_down(ink):
        raise AmbiguityError(UNSTATED, "y_axis")
    return ink if direction == "down" else ink.transformed(np.diag([1.0, -1.0]))


def _worked_out(score: float, custom: YAxis | None) -> YAxis:
    likelier: YAxis = "down" if score > 0 else "up"
    if custom and (likelier == custom or abs(score) < AGAINST_CUSTOM[0]):
        return custom
    if abs(score) > (AGAINST_CUSTOM[1] if custom else SURE):
        return likelier
    raise AmbiguityError(UNSTATED, "y_axis")


def _upside_down(ink: Ink) -> bool:
    return layout_of(ink[:GLANCE]).orientation == Orientation(2)


def measures(ink: Ink) -> Floats:
    """(7,) evidence that y grows downward, which rises with the amount of writing."""
    xy, start = ink.xy[ink.down], ink.start[ink.down]
    # The width keeps a dash or a t-bar from counting as a long line of tiny letters.
    size = max(letter_height(xy, start), letter_height(xy[:, ::-1], start) / 2)
    if size < 1e-12:
        return np.zeros(len(WEIGHTS))
    points = (xy[:, 0] + 1j * xy[:, 1]) / size
    along = np.r_[0, np.cumsum(np.where(start[1:], 1e-6, np.abs(np.diff(points))))]
    firsts = np.flatnonzero(start)
    lasts = np.r_[firsts[1:], len(xy)] - 1
    places = np.arange(0, min(along[-1], STEP * MOST_STEPS), STEP)
    stroke = np.searchsorted(along[firsts], places, side="right")
    heading = np.angle(np.diff(np.interp(places, along, points)))
    pairs = np.column_stack([heading[:-1], heading[1:]])[stroke[:-2] == stroke[2:]]
    descent = np.tanh((points[lasts] - points[firsts]).imag).sum()
    sums = np.r_[np.sin(pairs @ HARMONICS.T).sum(axis=0), descent]
    return np.asarray(sums / (STEP * len(places) + len(firsts) + 5) ** 0.6)
