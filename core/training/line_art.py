"""Drawings by people, such as outline icons, from a folder of SVG files."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np

from core.errors import ModelError
from core.ink.frames import Points

POINTS = 16  # along a line as long as half the drawing
Family = Sequence[list[Points]]  # each drawing is its strokes


def families_in(folder: str) -> list[Family]:
    """Files whose names begin with the same word, such as `home` and `home-2`, are one family."""
    families: dict[str, list[list[Points]]] = {}
    for path in sorted(Path(folder).rglob("*.svg")) if folder else ():
        families.setdefault(path.stem.split("-")[0], []).append(_strokes_in(path))
    if folder and not families:
        raise ModelError(f"There are no SVG files in {folder}.")
    return list(families.values())


def _strokes_in(path: Path) -> list[Points]:
    """The lines that it strokes, between -1 and 1. What it only fills is passed over."""
    try:
        import svgelements
    except ImportError:
        raise ModelError("Reading drawings needs svgelements. Install it with pip.") from None
    try:
        shapes = [e for e in svgelements.SVG.parse(path).elements() if hasattr(e, "segments")]
    except (OSError, ParseError, ValueError) as error:
        raise ModelError(f"{path} cannot be read as SVG: {error}.") from error
    lines: list[list[Points]] = []
    for shape in (each for each in shapes if each.stroke and each.stroke.value is not None):
        for segment in shape.segments():
            if isinstance(segment, svgelements.Move):
                lines.append([])
            else:
                lines[-1].append(np.array(segment.npoint(np.linspace(0, 1, 12))) @ [1, 1j])
    if not (strokes := [np.concatenate(line) for line in lines if line]):
        raise ModelError(f"{path} has no stroked lines.")
    points = np.concatenate(strokes)
    middle = points.mean()
    reach = np.abs(points - middle).max() or 1
    return [_evenly((stroke - middle) / reach) for stroke in strokes]


def _evenly(stroke: Points) -> Points:
    along = np.append(0, np.abs(np.diff(stroke)).cumsum())
    return np.interp(np.linspace(0, along[-1], 4 + int(POINTS * along[-1])), along, stroke)
