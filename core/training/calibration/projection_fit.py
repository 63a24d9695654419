"""Fits a model's projection, and its measures of fault and setting, to embedded writers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from core.identity.projection import Floats, Projection, unit, whitening_of
from core.training.calibration.conditions import AS_WRITTEN
from core.training.calibration.pools import Pool

MOST_DIMENSIONS = 512
# What is discounted, against the scatter of single windows. Those average out over a line, and
# these do not. Discounting sources raised the share named on another day from 57% to 80%.
LINE, WRITER, SOURCE, CONDITION = 10.0, 10.0, 60.0, 20.0
RIDGE = 0.5  # of the mean variance
SETTING_AXES = 8
FEWEST_IN_SOURCE = 5  # writers; the mean of fewer is mostly their own hands


def fit_projection(cohort: Sequence[Pool], aside: Sequence[Pool]) -> Projection:
    """`cohort` holds many writers as they wrote, and `aside` some in every condition."""
    sources = [[person[AS_WRITTEN] for person in pool.people] for pool in cohort]
    writers = [writing for source in sources for writing in source]
    means = [np.array([writing.mean for writing in source]) for source in sources]
    everyone = np.concatenate(means)
    centre = everyone.mean(axis=0)
    windows, lines = (_within([getattr(w, n) for w in writers]) for n in ("points", "lines"))
    large = [each for each in means if len(each) >= FEWEST_IN_SOURCE]
    by_source = _scatter([each.mean(axis=0) - centre for each in large for _ in each], centre)
    by_fault, by_script = (_scatter(_shifts(aside, kind), centre) for kind in ("fault", "script"))

    axes = np.linalg.eigh(windows + _within([everyone]))[1][:, -MOST_DIMENSIONS:]
    noise = windows + LINE * lines + WRITER * _within([everyone])
    noise += SOURCE * by_source + CONDITION * by_fault
    matrix = axes @ whitening_of(_ridged(axes.T @ noise @ axes))
    matrix /= np.sqrt(np.trace(matrix.T @ windows @ matrix) / matrix.shape[1] + 1e-12)
    matrix = matrix.astype(np.float32)

    by_page = _within([np.array([page.mean(axis=0) for page in w.page_lines]) for w in writers])
    setting = _setting_axes(by_source + by_script / 4 + 4 * by_page, _within(means) + lines)
    known = unit((everyone - centre) @ matrix)
    return Projection(
        centre, matrix, known, _fault_probes(aside, [w.lines for w in writers], centre), setting
    )


def _within(groups: Sequence[Floats]) -> Floats:
    """The covariance of points about their own group's mean."""
    deviations = np.concatenate([points - points.mean(axis=0) for points in groups])
    return np.asarray(deviations.T @ deviations / len(deviations))


def _scatter(offsets: Sequence[Floats], like: Floats) -> Floats:
    rows = np.array([*offsets] or [np.zeros_like(like)])
    return np.asarray(rows.T @ rows / len(rows))


def _ridged(covariance: Floats) -> Floats:
    ridge = RIDGE * np.trace(covariance) / len(covariance) + 1e-12
    return np.asarray(covariance + ridge * np.eye(len(covariance)), np.float32)


def _shifts(pools: Sequence[Pool], kind: str) -> list[Floats]:
    """How far each condition of one kind moves the writers of each source, on average."""
    shifts = (
        [person[name].mean - person[AS_WRITTEN].mean for person in pool.people if name in person]
        for pool in pools
        for name, condition in pool.conditions.items()
        if condition.kind == kind
    )
    return [np.mean(each, axis=0) for each in shifts if len(each) >= FEWEST_IN_SOURCE]


def _setting_axes(settings: NDArray[np.floating], writers: Floats) -> Floats:
    """Linear discriminant analysis: where settings differ most, against writers within one."""
    whitening = whitening_of(_ridged(writers))
    axes = whitening @ np.linalg.eigh(whitening.T @ settings @ whitening)[1][:, -SETTING_AXES:]
    return np.asarray(axes / np.sqrt(np.vecdot(axes.T, (writers @ axes).T) + 1e-12), np.float32)


def _fault_probes(pools: Sequence[Pool], clean: list[Floats], centre: Floats) -> Floats:
    """Ridge regression from a line's embedding to whether it has each fault."""
    known = pools[0].conditions
    faults = [name for name, each in known.items() if each.kind == "fault" and each.evident]
    groups = [
        (n, w.lines)
        for pool in pools
        for person in pool.people
        for n, w in person.items()
        if known[n].evident
    ]
    groups += [(AS_WRITTEN, lines) for lines in clean]
    lines = np.concatenate([found for _, found in groups])
    wanted = np.array(
        [[name == fault for fault in faults] for name, found in groups for _ in found]
    )
    offsets = lines - lines.mean(axis=0)
    weights = np.linalg.solve(_ridged(_within([lines])), offsets.T @ wanted / len(lines))
    found = offsets @ weights
    # Regression draws both kinds toward the middle, so they are put back at 0 and 1.
    low, high = ((found * k).sum(axis=0) / k.sum(axis=0).clip(1) for k in (~wanted, wanted))
    span = np.maximum(high - low, 1e-3)
    bias = (centre - lines.mean(axis=0)) @ weights - low
    return np.asarray(np.vstack([weights, bias]) / span, np.float32)
