"""Decide the page reader's doubtful cases: poor print, drawings and unfamiliar hands."""

import numpy as np

from core.scan.closer import Closer, plainly_written, printed_among
from core.scan.glance import Map
from core.scan.survey import A_WORD, Survey
from core.scan.upright import View
from core.scan.writing import Writing, writing_of

MAYBE_PRINT = 0.07  # the lines' chances of print, added up, from which the strip reader is asked
THINNEST = 25  # stroke widths in the letter height of a lone word; half if its top is unclear
LENIENCE = 1.4  # a factor on the chances of handwriting that lets the doubtful lines through


def vetted(view: View, closer: Closer) -> tuple[Survey, Writing | None]:
    """The handwriting that is to be read, and the survey with what was learnt on the way."""
    survey, writing = view.survey, view.writing or _overlooked(view.survey, closer)
    if writing and sum(writing.printed) > MAYBE_PRINT:
        lines, most = writing.strips(), max(writing.printed)
        doubtful = [lines[n] for n, chance in enumerate(writing.printed) if chance > most / 2]
        if printed := printed_among(lines, doubtful, closer):
            survey = survey.with_print(np.isin(writing.owners - 1, printed))
            writing = writing_of(survey, survey.chances) if len(printed) < len(lines) else None
    return survey, None if writing and _drawn(survey, writing) else writing


def _overlooked(survey: Survey, closer: Closer) -> Writing | None:
    """Lines that the page reader was not sure enough of, if the strip reader is."""
    if survey.amount(Map.HAND) < A_WORD:
        return None
    chances = survey.chances.copy()
    chances[Map.HAND] = np.minimum(LENIENCE * chances[Map.HAND], 1)
    writing = writing_of(survey, chances)
    return writing if writing and plainly_written(writing.strips(), closer) else None


def _drawn(survey: Survey, writing: Writing) -> bool:
    """From afar any drawing looks like a word, but in too fine a pen, and often with no top."""
    topless = survey.top_up < 2 / 3
    if not topless and survey.amount(Map.HAND) > 2 * A_WORD:
        return False
    return survey.letter > THINNEST / (1 + topless) * writing.pen
