"""Samples as a program holds them: paths, and numpy arrays of points or pixels.

Arrays go through the readers of tables and images, so each gives what its file would.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.formats import limits
from core.formats.folders import find_samples
from core.formats.hints import AmbiguityError, Hints
from core.formats.points import check_finite
from core.formats.reading import read_sample
from core.formats.selection import selected
from core.ink.ink import Ink
from core.sample import Sample
from core.scan.scan import Scan

Writing = Sample | str | PathLike[str] | NDArray[Any] | Sequence[NDArray[Any]]
MOST_COLUMNS = 12  # of points; no picture of handwriting is this narrow


def as_sample(writing: Writing, hints: Hints = Hints()) -> Sample:  # noqa: B008, it is frozen
    """Ink or a scan from a path, an array of points or of pixels, or a list of strokes."""
    if isinstance(writing, str | PathLike):
        try:
            return read_sample(Path(writing), hints)
        except SampleError as error:
            error.args = (f"{writing}: {error}",)
            raise
    return selected(_in_memory(writing, hints), hints.selections)


def _in_memory(writing: Writing, hints: Hints) -> Sample:
    if isinstance(writing, Ink | Scan):
        return writing
    if isinstance(writing, np.ndarray):
        array = _numbers(writing)
        if array.ndim == 2 and array.shape[1] <= MOST_COLUMNS:
            return _from_points(array, hints)
        return _from_pixels(array)
    if isinstance(writing, Sequence):
        return _from_strokes([_numbers(stroke) for stroke in writing], hints)
    raise SampleError(f"Give a path, a numpy array or a sample, not {type(writing).__name__}.")


def each_of(given: Any) -> list[Any]:
    """Several pieces of writing from one or from many. A folder stands for the samples in it."""
    single = isinstance(given, str | PathLike | np.ndarray) or not isinstance(given, Iterable)
    return [
        piece
        for each in ([given] if single else given)
        for piece in (find_samples([Path(each)]) if isinstance(each, str | PathLike) else [each])
    ]


def _numbers(given: object) -> NDArray[Any]:
    try:
        array = np.asarray(given)
    except ValueError:
        raise SampleError("The rows of an array must be of one length.") from None
    if array.dtype.kind not in "biuf":
        raise SampleError("An array of points or pixels must hold numbers.")
    return array


def _from_strokes(strokes: Sequence[NDArray[Any]], hints: Hints) -> Sample:
    if {stroke.ndim for stroke in strokes} != {2} or len({s.shape[1] for s in strokes}) > 1:
        raise SampleError(
            "Each stroke must be an array of (points, columns), with the same columns."
        )
    numbers = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    points = np.concatenate(strokes)
    columns = (*_columns(points, hints), "stroke")
    return _from_points(np.column_stack([points, numbers]), replace(hints, columns=columns))


def _from_points(points: NDArray[Any], hints: Hints) -> Sample:
    from core.formats.readers import table

    limits.check(len(points), limits.POINTS, "points")
    points = points.astype(np.float64)
    lifted = np.isnan(points[:, :2]).all(axis=1)  # as plotting libraries break a line
    if lifted.all():
        raise SampleError("The array holds no points.")
    if lifted.any():
        strokes = np.split(points[~lifted], (~lifted).cumsum()[lifted])
        return _from_strokes(strokes, hints)
    columns = _columns(points, hints)
    check_finite({n: v for n, v in zip(columns, points.T, strict=True) if n in ("x", "y")})
    text = "\n".join(",".join(map(repr, row)) for row in points.tolist())
    return table.read(text, replace(hints, columns=columns))


def _columns(points: NDArray[Any], hints: Hints) -> tuple[str, ...]:
    width = points.shape[1]
    if hints.columns and len(hints.columns) == width:
        return tuple(hints.columns)
    if not hints.columns and (width == 2 or (width == 3 and np.isin(points[:, 2], (0, 1)).all())):
        return ("x", "y", "pen")[:width]
    raise AmbiguityError(
        f"Name each of the array's columns ({width}), as in "
        'writerid.read(points, columns=["x", "y", "time", "pen"]).',
        "columns",
    )


def _from_pixels(pixels: NDArray[Any]) -> Scan:
    from PIL import Image

    from core.formats.readers.image import scan_of

    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    if not pixels.size or not (pixels.ndim == 2 or pixels.shape[2:] in ((3,), (4,))):
        raise SampleError(
            f"An array of shape {pixels.shape} is neither points, as (points, columns), nor "
            "pixels, as (height, width) or (height, width, 3 or 4)."
        )
    if pixels.dtype == np.uint8:
        return scan_of(Image.fromarray(pixels))
    if pixels.min() < 0:
        raise SampleError("Pixels run from 0 for black, and some of these are negative.")
    # As one grey picture, the reader scales all bands alike from whatever depth they have.
    (levels,) = scan_of(Image.fromarray(pixels.reshape(len(pixels), -1).astype(np.float32))).pages
    return scan_of(Image.fromarray(levels.reshape(pixels.shape)))
