"""How the evidence is marked on the writing: a tint for and against, and the windows on show."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtGui import QColor

from core.ink.ink import Ink
from writerid_app import theme
from writerid_app.state.view_state import ViewState, WindowSet
from writerid_app.widgets.painting import Badge, Highlight, Tint

SHADES = 6  # to each side of neutral; a run of one shade is drawn in one go
Mark = tuple[int, QColor, str]  # a position in the set on show, its colour, and its number if any


def marks(state: ViewState, colours: theme.Colours) -> list[Mark]:
    """The windows to mark, bottom first."""
    on_show = state.on_show
    if state.pane != "telling" or not on_show:
        return [
            (position, QColor(colours.lit), "") for position in (*state.lit, *state.singled_out)
        ]
    positions = list(range(len(on_show)))[::-1]
    if state.pointed is not None:
        positions = state.singled_out
    elif state.selected is not None:
        positions.append(state.selected)
    return [mark_of(on_show, position, colours) for position in positions]


def mark_of(telling: WindowSet, position: int, colours: theme.Colours) -> Mark:
    """A weighed window has its side's colour, and one of the paper's has its own."""
    if telling.log_odds is None:
        return position, theme.rank_colour(position), ""
    side = 1 if telling.log_odds[position] > 0 else -1
    return position, theme.weight_colour(side, colours), str(position + 1)


def highlights(state: ViewState) -> list[Highlight]:
    """All that is drawn over the ink, bottom first. What is left out is faded."""
    colours = theme.colours()
    drawings = state.examination.verdict.layout.left_out if state.examination else ()
    faded = [Tint(each.points[0], each.points[1] - 1, QColor(colours.line)) for each in drawings]
    if not (on_show := state.on_show):
        return [*faded]
    spans = on_show.evidence.windows.spans.tolist()
    marked = [
        (spans[at][0], spans[at][1], colour, text) for at, colour, text in marks(state, colours)
    ]
    if on_show.log_odds is None or state.weighed is None:
        return [*faded, *((first, last, colour) for first, last, colour, _ in marked)]
    return [*_tints(state.weighed, colours), *faded, *(Badge(*each) for each in marked)]


@lru_cache(1)
def _tints(weighed: WindowSet, colours: theme.Colours) -> list[Tint]:
    """Each point takes the mean of the windows that hold it, and most from those centred on it."""
    assert isinstance(weighed.sample, Ink)
    total, count = np.zeros((2, len(weighed.sample)))
    for (first, last), strength in zip(
        weighed.evidence.windows.spans, weighed.strength, strict=True
    ):
        nearness = np.bartlett(last - first + 3)[1:-1]
        total[first : last + 1] += strength * nearness
        count[first : last + 1] += nearness
    shades = np.rint(SHADES * total / np.maximum(count, 1e-9))
    cuts = [0, *(np.flatnonzero(np.diff(shades)) + 1).tolist(), len(shades) - 1]
    return [
        Tint(first, last, theme.weight_colour(shades[first] / SHADES, colours))
        for first, last in pairwise(cuts)
    ]
