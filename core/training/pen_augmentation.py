"""Simulated devices and everyday variation, which the pen encoder learns to see through."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.ink.normalise import STEPS_PER_HEIGHT
from core.letter_height import letter_height

VIRTUAL_WRITERS = 16  # made of each real one, who is the first
# Spread of size, aspect, slant, tilt and spacing. People drift this far between pages and days.
SPREAD = np.array([0.17, 0.15, 0.12, 0.12, 0.24], np.float32)
WANDER = 1 / 3  # of that spread, from letter to letter
JOINED = BROKEN = 0.2  # share of RHSs
EVENLY_SPACED, LOSSY = 0.12, 0.15  # share of simulated devices


def evenly_spaced(ink: Ink, random: np.random.Generator) -> Ink:
    """As programs store ink that keep the shape and drop the timing."""
    height = letter_height(ink.xy[ink.down], ink.start[ink.down]) or 1.0
    spacing, strokes = random.uniform(0.08, 0.3) * height, []
    for stroke in ink.strokes():
        path = np.cumsum(np.r_[0, np.hypot(*np.diff(stroke, axis=0).T)])
        marks = np.linspace(0, path[-1], min(2 + int(path[-1] / spacing), 4 * len(stroke)))
        strokes.append(np.column_stack([np.interp(marks, path, axis) for axis in stroke.T]))
    return Ink.from_strokes(strokes)


def with_points_lost(ink: Ink, random: np.random.Generator) -> Ink:
    """As a busy system records it. Half the time, no timestamps show what is missing."""
    kept = ink[(random.random(len(ink)) > random.uniform(0.1, 0.4)) | ink.start]
    return kept if random.random() < 0.5 else replace(kept, time_ms=None)


def on_another_device(ink: Ink, random: np.random.Generator) -> Ink:
    """`ink` as a device with another rate, filter, noise and resolution might have recorded it."""
    ink = ink[ink.down]
    height = letter_height(ink.xy, ink.start)
    if height == 0:
        return ink
    if random.random() < EVENLY_SPACED:
        ink = evenly_spaced(ink, random)
    elif random.random() < LOSSY:
        ink = with_points_lost(ink, random)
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
        pixel = height / random.uniform(10, 50)
        xy = np.rint(xy / pixel) * pixel
    return Ink(xy, ink.down, ink.start, ink.time_ms)


def on_another_day(rhs: NDArray[np.float32], random: np.random.Generator) -> NDArray[np.float32]:
    """(RHSs, steps, 3) with each RHS more or less joined up, and its shape and spacing varied."""
    count, steps = rhs.shape[:2]
    across, down, real = np.moveaxis(rhs, -1, 0)
    joined, broken, reach = random.random((3, count, 1))
    real = (real > 0) | (joined < JOINED) & (np.hypot(across, down) < 0.9 * reach)
    upstroke = (across > 0) & (down < 0)
    real &= ~((broken < BROKEN) & upstroke & (_wandering((count,), steps, 6, random) > 0.7))
    amounts = WANDER * _wandering((len(SPREAD), count), steps, 12, random)
    amounts += random.standard_normal((len(SPREAD), count, 1), np.float32)
    size, aspect, slant, tilt, spacing = SPREAD[:, None, None] * amounts
    across, down = across * np.exp(size + aspect), down * np.exp(size)
    across, down = across + down * (slant - tilt), down + across * tilt
    return np.stack([across * np.exp(spacing * ~real), down, real], axis=-1)


def _wandering(
    shape: tuple[int, ...], steps: int, every: int, random: np.random.Generator
) -> NDArray[np.float32]:
    """(*shape, steps) standard normal values about `every` steps apart, and lines between them."""
    knots = steps // every + 2
    nearness = 1 - np.abs(np.linspace(0, knots - 1, steps) - np.arange(knots)[:, None])
    return random.standard_normal((*shape, knots), np.float32) @ nearness.clip(0).astype(np.float32)


def as_virtual_writers(
    rhs: NDArray[np.float32], variants: NDArray[np.int64]
) -> NDArray[np.float32]:
    """Multiplies the writers, as speed perturbation multiplies speakers.

    The bits of each RHS's variant mirror either axis, swap the axes and reverse the order. That
    also shows the encoder movements that the training scripts lack.
    """
    bits = (variants[:, None] >> np.arange(4)) % 2 == 1
    changed = rhs.copy()
    changed[bits[:, 0], :, 0] *= -1
    changed[bits[:, 1], :, 1] *= -1
    changed[bits[:, 2]] = changed[bits[:, 2]][..., [1, 0, 2]]
    changed[bits[:, 3]] = changed[bits[:, 3], ::-1]
    return changed
