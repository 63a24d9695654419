"""Where the pen touches and lifts in a table: from a flag, a stroke number or pressure."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.formats.hints import AmbiguityError, Hints
from core.formats.points import Flags, Floats, quoted
from core.formats.readers.table.names import FLAGS
from core.formats.readers.table.numbers import Where

SHORTEST_HOVER = 3  # points without pressure inside a numbered stroke; fewer are its faint ends

_WORDS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "on", "wahr", "vrai"), 1.0),
    **dict.fromkeys(("0", "", "false", "f", "no", "n", "off", "falsch", "faux"), 0.0),
    **dict.fromkeys(("down", "d", "touch", "touching", "contact", "press", "start", "began"), 1.0),
    **dict.fromkeys(("up", "u", "hover", "air", "inair", "release", "end", "ended"), 0.0),
    **dict.fromkeys(("move", "moved", "drag"), np.nan),  # as the row before
}


def flag_values(column: str, where: Where) -> Floats:
    """0 and 1 from a column of words, such as TRUE or pen_down, or of pointer events."""
    cells = column.split("\n")
    meanings = {}
    for cell in dict.fromkeys(cells):
        word = "".join(filter(str.isalnum, cell.casefold()))
        for prefix in ("pen", "pointer", "mouse", "touch", "action"):
            word = word if word in _WORDS else word.removeprefix(prefix)
        if word not in _WORDS:
            raise SampleError(
                f"{where(cells.index(cell))}, the pen's state is {quoted(cell)}. "
                "Use 1 and 0, or down and up, or skip the column with --columns."
            )
        meanings[cell] = _WORDS[word]
    values = np.array([0.0, *map(meanings.__getitem__, cells)])
    return values[np.maximum.accumulate(np.arange(len(values)) * ~np.isnan(values))][1:]


def pen_state(columns: Mapping[str, Floats], hints: Hints) -> tuple[Flags, Flags] | None:
    """For each row, whether the pen touches, and whether a new stroke is marked there.

    None if no column says.
    """
    everywhere = np.ones(len(columns["x"]), bool)
    pressure, stroke = columns.get("pressure"), columns.get("stroke")
    pressed = pressure > 0 if pressure is not None and pressure.max() > 0 else None
    breaks = ~everywhere if stroke is None else _changes(stroke)
    flags = [role for role in FLAGS if role in columns]
    if flags:
        down = everywhere
        for role in flags:
            touching, marked = _from_flag(columns[role], role, pressed, hints)
            if role == "last" and not hints.pen_flag:
                marked = _at_the_jumps(marked, columns[role] != 0, columns)
            down, breaks = down & touching, breaks | marked
        marks_strokes = stroke is not None or "first" in flags or "last" in flags
        if marks_strokes or breaks[1:].any() or not down.all():
            return down, breaks
        # The flag never changes, as when the rows of hover were filtered out.
    if stroke is not None:
        down = stroke >= 0
        if (zero := stroke[breaks] == 0).sum() > 1 and (zero[1:] != zero[:-1]).all():
            down = stroke > 0  # 0 stands between all the others, so it is no stroke's number
        if pressed is not None:
            down &= pressed | (_run_lengths(pressed, breaks) < SHORTEST_HOVER)
        return down, breaks
    if pressed is not None and not pressed.all():
        return pressed, breaks
    return None


def opens_strokes(flag: Floats, pressed: Flags | None) -> bool:
    """Whether 0 marks each stroke's first touching point, as in SVC2004, rather than hover."""
    zero = flag == 0
    if pressed is not None:
        return bool(zero[0] and pressed[zero].mean() > 0.5 and zero.mean() < 0.4)
    return bool(zero[0] and not zero[-1] and (zero[1:] & zero[:-1]).sum() <= 0.2 * zero.sum())


def _from_flag(flag: Floats, role: str, pressed: Flags | None, hints: Hints) -> tuple[Flags, Flags]:
    one = flag != 0
    everywhere = np.ones(len(one), bool)
    meaning = hints.pen_flag or role
    if not hints.pen_flag and not np.isin(flag, (0, 1)).all():
        if pressed is not None and not pressed.all():
            return pressed, ~everywhere
        raise _unclear(f"holds {flag[~np.isin(flag, (0, 1))][0]:g}, not only 0 and 1")
    lone = one.any() and one.mean() < 0.4 and (one[1:] & one[:-1]).sum() <= 0.2 * one.sum()
    if meaning == "pen":
        if opens_strokes(flag, pressed):
            return everywhere, ~one
        if pressed is not None and not pressed.all():
            meaning = "touching" if (one == pressed).mean() >= 0.5 else "lifted"
        elif lone and one[0] != one[-1]:
            meaning = "first" if one[0] else "last"
        elif one.mean() < 0.3:
            raise _unclear("is seldom 1, so 1 may not mean touching")
    elif meaning == "lifted" and not hints.pen_flag and lone and one[-1] and pressed is None:
        meaning = "last"  # as in sketch data sets: the pen lifts after this point
    if meaning in ("first", "last"):
        return everywhere, one if meaning == "first" else np.r_[False, one[:-1]]
    return ~one if meaning == "lifted" else one, ~everywhere


def _at_the_jumps(after: Flags, marked: Flags, columns: Mapping[str, Floats]) -> Flags:
    """Recorders disagree on which end of a stroke is its end point, and the pen's jumps show it."""
    steps = step_lengths(columns)
    return marked if steps[marked].sum() > 3 * steps[after].sum() and marked.sum() > 2 else after


def step_lengths(columns: Mapping[str, Floats]) -> Floats:
    """How far the pen moved to reach each point."""
    return np.r_[0, np.hypot(np.diff(columns["x"]), np.diff(columns["y"]))]


def _unclear(fault: str) -> AmbiguityError:
    return AmbiguityError(
        f"The pen column {fault}. Say what values other than 0 mean with "
        "--pen-flag touching, lifted, first or last.",
        "pen_flag",
    )


def _changes(values: Floats | Flags) -> Flags:
    return np.r_[True, values[1:] != values[:-1]]


def _run_lengths(values: Flags, breaks: Flags) -> NDArray[np.int64]:
    run = np.cumsum(_changes(values) | breaks)
    return np.bincount(run)[run]
