"""Where the pen lifts in a table that has no column known to say so."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from core.errors import SampleError
from core.formats.hints import AmbiguityError, Hints
from core.formats.points import Flags, Floats, quoted
from core.formats.readers.table.body import TableCells
from core.formats.readers.table.names import FLAGS
from core.formats.readers.table.strokes import step_lengths

SHORTEST_PAUSE_MS = 40.0
# A column separates the strokes if the pen moves far or waits at most of its marks, and it marks
# nearly every leap. A few strokes start where the last one ended, and tablets drop a few points.
MARKS_AT_LIFTS, LEAPS_MARKED = 0.7, 0.9

_PEN_MARKER = re.compile(r"(?i)\W*(?:pen\W?_?)?(up|down)\b")


def unstated_lifts(
    columns: Mapping[str, Floats], cells: TableCells, unread: Mapping[str, str], hints: Hints
) -> tuple[Flags, Flags]:
    """For each row, whether the pen touches, and whether a new stroke starts there.

    The evidence is taken in this order: rows that say "pen up", a column of any name that follows
    the pen's jumps, the user's hint, and empty rows or markers.
    """
    everywhere = np.ones(len(cells), bool)
    if stated := _from_markers(cells):
        return stated
    steps, pauses = step_lengths(columns), _pauses(columns)
    gaps = np.isin(cells.places, list(cells.gaps))
    gaps[0] = False
    usual = np.percentile(steps[~gaps], 90)
    leaps = (steps > 4 * usual) | (pauses & (steps > usual))
    found, suspect = _from_a_column(unread, leaps, (steps > usual) | pauses)
    if found is not None:
        return everywhere, found
    if hints.lifts == "pauses" and "time" not in columns:
        raise SampleError("The table has no time column, so it shows no pauses.")
    if hints.lifts:
        return everywhere, {"empty-rows": gaps, "pauses": pauses}.get(hints.lifts, ~everywhere)
    if suspect:
        raise AmbiguityError(
            f"The column {quoted(suspect)} may say where the pen lifts. Name the columns in order "
            "with --columns, and call that one stroke or pen, or skip it with a dash.",
            "columns",
        )
    if not gaps.any() or np.median(steps[gaps]) <= usual:
        gaps = ~everywhere  # the pen does not jump there
    flagged = any(role in columns for role in FLAGS)  # as touching, so a pause is only a rest
    if not (((pauses & (not flagged)) | (steps > 4 * usual)) & ~gaps).any():
        return everywhere, gaps
    raise AmbiguityError(
        "The pen jumps, but no column says where it lifts. Add a pen, stroke or pressure column, "
        "or give --lifts empty-rows, pauses or none.",
        "lifts",
    )


def _pauses(columns: Mapping[str, Floats]) -> Flags:
    pauses = np.zeros(len(columns["x"]), bool)
    if "time" in columns and len(pauses) > 1:
        waits = np.diff(columns["time"])
        pauses[1:] = waits > max(SHORTEST_PAUSE_MS, 3 * np.median(waits))
    return pauses


def _from_markers(cells: TableCells) -> tuple[Flags, Flags] | None:
    """Points under "pen up" are hover where the file also says "pen down"."""
    said = {place: _PEN_MARKER.match(text) for place, text in cells.gaps.items()}
    down = {place: word[1].lower() == "down" for place, word in said.items() if word}
    if not down:
        return None
    breaks = np.isin(cells.places, list(down))
    states = np.array([True, *down.values()]) | (not any(down.values()))
    return states[np.cumsum(breaks)], breaks


def _from_a_column(
    unread: Mapping[str, str], leaps: Flags, likely: Flags
) -> tuple[Flags | None, str | None]:
    """The strokes' first points, or else the heading of a column that is too close to call."""
    fitting, suspect = [], None
    for heading, text in unread.items():
        values = np.array(text.split("\n"), object)
        changes = np.r_[False, values[1:] != values[:-1]]
        if len(set(values)) == 2 and 4 <= changes.sum() < len(values) / 3:
            suspect = suspect or heading  # a pen flag: with hover points, nothing leaps
        for marks in _readings(values, changes):
            if not 0 < marks.sum() < len(marks) / 2 or not leaps.any():
                continue
            marked = marks[leaps].mean()
            if marked >= LEAPS_MARKED and likely[marks].mean() >= MARKS_AT_LIFTS:
                fitting.append(marks)
            elif marked >= 0.5:
                suspect = suspect or heading
    best = max(fitting, key=lambda marks: 2 * likely[marks].sum() - marks.sum(), default=None)
    return best, suspect


def _readings(values: np.ndarray, changes: Flags) -> Iterator[Flags]:
    """A column as a stroke's label, as a mark on its first or last point, and as a counter."""
    yield changes
    if len(labels := set(values)) == 2:
        for label in sorted(labels):
            yield np.r_[False, values[1:] == label]
            yield np.r_[False, values[:-1] == label]
    with suppress(ValueError):
        yield np.r_[False, np.diff(values.astype(float)) < 0]
