"""Simulated devices and everyday variation, which the pen encoder learns to see through."""

import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.ink.normalise import STEPS_PER_HEIGHT, letter_height


def on_another_device(ink: Ink, random: np.random.Generator) -> Ink:
    """`ink` as a device with another rate, filter, noise and resolution might have recorded it."""
    ink = ink[ink.down]
    height = letter_height(ink.xy, ink.start)
    if height == 0:
        return ink
    path = np.hypot(*np.diff(ink.xy, axis=0)[~ink.start[1:]].T).sum() / height
    points_per_step = len(ink) / (STEPS_PER_HEIGHT * path)
    if random.random() < 0.45:
        every = max(2, round(points_per_step * random.uniform(0.8, 2.2)))
        keep = np.arange(len(ink)) % every == random.integers(every)
        if random.random() < 0.6:
            keep |= ink.start
        if random.random() < 0.4:
            keep |= np.roll(ink.start, -1)
        if points_per_step / every > 0.3:
            ink = ink[keep]
    xy = ink.xy.copy()
    if random.random() < 0.25:
        inner = np.flatnonzero(~ink.start[1:-1] & ~ink.start[2:]) + 1
        xy[inner] += random.uniform(0.1, 0.3) * (xy[inner - 1] + xy[inner + 1] - 2 * xy[inner])
    if random.random() < 0.3:
        xy += random.normal(0, height * random.uniform(0.002, 0.015), xy.shape)
    if random.random() < 0.35:
        pixel = height / random.uniform(14, 50)
        xy = np.rint(xy / pixel) * pixel
    return Ink(xy, ink.down, ink.start, ink.time_ms)


def on_another_day(rhs: NDArray[np.float32], random: np.random.Generator) -> NDArray[np.float32]:
    """(RHSs, steps, 3) with each RHS's size, proportions, slant, tilt and spacing varied."""
    count = len(rhs)
    size, aspect, shear, angle = random.normal(0, [[0.09], [0.05], [0.04], [0.04]], (4, count))
    wide, tall = np.exp(size + aspect), np.exp(size)
    linear = np.stack([wide, wide * angle, tall * (shear - angle), tall], axis=-1)
    varied = rhs.copy()
    varied[..., :2] = rhs[..., :2] @ linear.reshape(count, 2, 2).astype(np.float32)
    spacing = np.exp(random.normal(0, 0.08, (count, 1)))
    varied[..., 0] *= np.where(rhs[..., 2] == 0, spacing, 1)
    return varied


def as_other_writers(rhs: NDArray[np.float32], guises: NDArray[np.int64]) -> NDArray[np.float32]:
    """Each RHS in its guise: 0 as it is, 1 with axes swapped, 2 traced backward, 3 upside down.

    A writer in a guise counts as another writer. That multiplies the writers, and shows the
    encoder movements that Latin script lacks.
    """
    changed = rhs.copy()
    changed[guises == 1] = rhs[guises == 1][..., [1, 0, 2]]
    changed[guises == 2] = rhs[guises == 2][:, ::-1] * (1, -1, 1)
    changed[guises == 3] *= np.array([1, -1, 1], np.float32)
    return changed


GUISES = 4
