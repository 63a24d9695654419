"""Which way up a picture lies. It is turned only if the network clearly prefers it so."""

import numpy as np

from core.orientation import Orientation
from core.scan.glance import Lie, Map
from core.scan.survey import A_WORD, Network, Survey, survey_of
from core.strips import Picture

FEWEST_WORDS = 1.5  # of less it can be sure and wrong
CLEAR_LEAD = 0.35  # in the chance that the top is up, which another way must have
TALL = 3  # times its width: such a picture may be one line on its side, whatever is seen in it
CERTAIN = 0.8  # that chance, from which the opposite way is not tried
# A hand that leans back looks mirrored: such real lines kept a chance of 0.19 of being upright.
MIRRORED_BELOW, UNMIRRORED_ABOVE = 0.12, 0.85


def upright_survey(grey: Picture, network: Network) -> tuple[Orientation | None, Survey]:
    """What brings a picture upright, and its survey then; in doubt, None and that as it lies."""

    def shown(orientation: Orientation) -> tuple[Orientation, Survey]:
        return orientation, survey_of(upright_copy(grey, orientation), network)

    orientation, survey = shown(Orientation())
    chance = top_up(survey) if _words(survey) > FEWEST_WORDS else 0.0
    tall = len(grey) > TALL * grey.shape[1]
    if chance < (CERTAIN if tall else 0.5) and (tall or _words(survey) > FEWEST_WORDS):
        sideways = tall or survey.lie[Lie.SIDEWAYS] > 0.5
        best = shown(Orientation(1 if sideways else 2))
        if sideways and top_up(best[1]) < CERTAIN:
            best = max(best, shown(Orientation(3)), key=lambda each: top_up(each[1]))
        if _leads(best[1], chance):
            orientation, survey = best
    if not _leads(survey, 0):
        return None, survey
    if survey.lie[Lie.UPRIGHT] < MIRRORED_BELOW:
        flipped = shown(Orientation(orientation.turns, mirrored=True))
        if flipped[1].lie[Lie.UPRIGHT] > UNMIRRORED_ABOVE:
            return flipped
    return orientation, survey


def _words(survey: Survey) -> float:
    return survey.amount(Map.HAND) / A_WORD


def _leads(survey: Survey, chance: float) -> bool:
    """Whether its top is clearly likelier to be up than `chance`, given how much it holds."""
    words = _words(survey)
    return words > FEWEST_WORDS and top_up(survey) - chance > CLEAR_LEAD + 1 / (1 + words)


def upright_copy(grey: Picture, orientation: Orientation) -> Picture:
    return np.ascontiguousarray(orientation.upright(grey))


def top_up(survey: Survey) -> float:
    """The chance that the writing is upright, mirrored or not."""
    return float(survey.lie[Lie.UPRIGHT] + survey.lie[Lie.MIRRORED])
