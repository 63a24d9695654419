"""Which way up a picture lies. It is turned or mirrored only if both readers together are clear."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.orientation import Orientation
from core.scan.closer import A_LINE, MANY, Closer, exceeds, odds_of
from core.scan.glance import Lie, Map
from core.scan.survey import A_WORD, Network, Survey, survey_of
from core.scan.writing import Writing, writing_of
from core.strips import Picture

FEWEST_WORDS = 1.5  # of less it can be sure and wrong
PARAGRAPH = 25  # words
TALL = 3  # times its width: such a picture may be one line on its side, whatever is seen in it
CERTAIN = 0.8  # the chance that the top is up, from which the opposite way is not tried
# Log odds:
UPRIGHT = 3.0  # the readers' sum that a turn needs; for lines of mathematics it was wrong up to 2.8
# The page reader's for a mirror from which the strip reader is asked, in a line and in a paragraph.
# Asking takes a tenth of a line's time, and a line has too little to overcome a lower start.
SUSPECT = 0.0, -1.0
SLANT = 0.25  # the weight of those: it goes largely by slant, and some hands lean back
CLEARED = -0.3  # the strip reader's over a line's worth, below which it is shown no more
MIRRORED = 0.45, 5.5  # see `exceeds`; an upright line reached 1.9, and a writer's average 0.3


@dataclass(frozen=True, eq=False)
class View:
    """A picture as the page reader sees it, once it is turned."""

    orientation: Orientation
    survey: Survey

    @classmethod
    def of(cls, grey: Picture, orientation: Orientation, network: Network) -> "View":
        return cls(orientation, survey_of(upright_copy(grey, orientation), network))

    @cached_property
    def writing(self) -> Writing | None:
        return writing_of(self.survey, self.survey.chances)


def upright_view(grey: Picture, network: Network, closer: Closer) -> tuple[View, bool]:
    """The picture upright, or in doubt as it lies; and whether it holds enough to tell."""

    def shown(turns: int, *, mirrored: bool = False) -> View:
        return View.of(grey, Orientation(turns, mirrored), network)

    view, tall = shown(0), len(grey) > TALL * grey.shape[1]
    if _top_up(view) < (CERTAIN if tall else 0.5) and (tall or _words(view) > FEWEST_WORDS):
        sideways = tall or view.survey.lie[Lie.SIDEWAYS] > 0.5
        best = shown(1 if sideways else 2)
        if sideways and _top_up(best) < CERTAIN:
            best = max(best, shown(3), key=_top_up)
        if _top_up(best) > max(_top_up(view), 0.5) and _is_upright(best, closer):
            view = best
    if (told := _top_up(view) > 0.5) and _is_mirrored(view, closer):
        view = shown(view.orientation.turns, mirrored=True)
    return view, told


def _words(view: View) -> float:
    return view.survey.amount(Map.HAND) / A_WORD


def _top_up(view: View) -> float:
    return view.survey.top_up if _words(view) > FEWEST_WORDS else 0.0


def _is_upright(view: View, closer: Closer) -> bool:
    """In a script that they have not met, the readers seldom make the same mistake strongly."""
    odds = _log_odds(view.survey.top_up, 1 - view.survey.top_up)
    if view.writing:
        odds -= odds_of(Lie.UPSIDE_DOWN, view.writing.strips(), closer).mean()
    return bool(odds > UPRIGHT)


def _is_mirrored(view: View, closer: Closer) -> bool:
    odds = _log_odds(*view.survey.lie[[Lie.MIRRORED, Lie.UPRIGHT]])
    if odds < SUSPECT[_words(view) > PARAGRAPH] or view.writing is None:
        return False
    by_window = odds_of(Lie.MIRRORED, view.writing.strips(), closer)
    if len(by_window) == A_LINE and by_window.mean() > CLEARED:
        by_window = odds_of(Lie.MIRRORED, view.writing.strips(), closer, MANY)
    return exceeds(SLANT * odds + by_window, MIRRORED)


def _log_odds(pro: float, contra: float) -> float:
    """Of the page reader's chances, which mean little below 1%."""
    return math.log((pro + 0.01) / (contra + 0.01))


def upright_copy(grey: Picture, orientation: Orientation) -> Picture:
    return np.ascontiguousarray(orientation.upright(grey))
