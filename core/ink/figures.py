"""What a stroke is as a whole, and beside those before it: closed, symmetric, attached, repeated.

Drawings are all of these more often than writing is, and a few frames do not show it. No measure
here changes with the ink's size, turn or mirroring, nor with the strokes that follow.
"""

import numpy as np
from numpy.typing import NDArray

from core.letter_height import Floats

KNOTS = 16  # evenly spaced along a stroke
NEAR = 4  # earlier strokes that a stroke may start on, lie within or mirror
LAGS = 14  # earlier strokes that it may repeat: as many as a small figure has
RUN = 5  # strokes that are compared together, since single ones are often alike
PAST = LAGS + RUN - 1  # strokes that a stroke's measures depend on
MEASURES = 17
_FOURIER = np.fft.fft(np.eye(KNOTS)) / KNOTS


def measures_of(knots: NDArray[np.complex128], units: Floats) -> NDArray[np.float32]:
    """(strokes, MEASURES) near unit scale, from (strokes, KNOTS) points and each stroke's unit."""
    centres = knots.mean(axis=1)
    shapes = knots - centres[:, None]
    squares = np.vecdot(shapes, shapes).real / KNOTS + (0.03 * units) ** 2
    radii, count = np.sqrt(squares), len(knots)
    moves = shapes[:, 1:] - shapes[:, :-1]
    lengths = np.abs(moves).sum(axis=1) / radii
    mirrors = np.abs((shapes @ _FOURIER) ** 2 @ _FOURIER) * KNOTS / squares[:, None]

    earlier = np.arange(count)[:, None] - np.arange(1, LAGS + 1)
    known = earlier >= 0
    earlier *= known
    others, near = shapes[earlier], earlier[:, :NEAR]
    scales = 2 * known / (KNOTS * (squares[:, None] + squares[earlier]))
    matches = np.vecdot(others, shapes[:, None]) * scales
    unlike = 1 - matches.real
    flipped = others[:, :NEAR] @ np.stack([shapes, shapes[:, ::-1]], axis=2)

    # A run starts out as unlike, so that it takes some length of like strokes to repeat.
    weights = known * np.minimum(lengths * radii / units, 10)[:, None]
    sums = np.zeros((2, RUN + count, LAGS))
    np.cumsum([weights * np.minimum(unlike, 0.3), weights], axis=1, out=sums[:, RUN:])
    runs = [sums[:, RUN:] - sums[:, RUN - size : -size] for size in (2, RUN)]

    absent = 1e3 * ~known[:, :NEAR]
    ends = knots[near].reshape(count, 1, -1) - knots[:, [0, -1], None]
    gaps = np.abs(ends).min(axis=2).T / units + absent[:, 0]
    apart = np.abs(centres[near] - centres[:, None]) / (radii[near] + radii[:, None]) + absent
    table = np.array(
        [
            radii / units,
            lengths / 8,
            np.abs(knots[:, 0] - knots[:, -1]) / radii,  # how open it is
            np.abs(np.vecdot(shapes[:, :-1], moves).imag) / squares / 4,  # its area
            1 - mirrors[:, 1],  # how unlike its mirror image it is, end for end
            1 - mirrors.max(axis=1),  # and from any start
            *gaps,
            apart.min(axis=1),
            apart[:, 0],
            radii[near].max(axis=1) / radii / 2,
            1 - (np.abs(flipped).max(axis=2) * scales[:, :NEAR]).max(axis=1),
            1 - np.abs(matches).max(axis=1),  # how unlike any earlier stroke, however turned
            unlike.min(axis=1),
            *(((total + 0.1) / (weight + 0.3)).min(axis=1) for total, weight in runs),
            (np.exp(-20 * unlike).sum(axis=1) + 0.1) / (known.sum(axis=1) + 1),
        ]
    )
    return np.asarray((np.log(table.T.clip(0, 8) + 0.01) + 1.2) / 1.5, np.float32)
