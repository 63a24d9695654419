"""Notices that somebody else has taken the pen, before there is enough to find two hands."""

from collections.abc import Sequence

import numpy as np

from core.identity.embedding import Reading
from core.identity.hands import HandSplitter
from core.identity.scoring import Scorer
from core.ink.ink import Ink

LONG_PAUSE_MS = 3000.0  # handing a pen over takes longer, and a glance at a prompt less
MOST_PAUSES = 3  # the latest; each can cost a fit while the pen moves
FEWEST_WORDS = 0.8  # on either side of the pause
# The natural log ratio, one hand against two. It is under even odds since most pauses are the
# same writer's, who is reading the verdict.
UNLIKE = -1.0


def long_pauses(ink: Ink) -> list[int]:
    """The first point of each stroke that follows one."""
    if ink.time_ms is None:
        return []
    touching = np.flatnonzero(ink.down)
    waited = np.diff(ink.time_ms[touching]) >= LONG_PAUSE_MS
    return list(map(int, touching[1:][waited & ink.start[touching[1:]]]))


def newcomer_start(scorer: Scorer, reading: Reading, pauses: Sequence[int]) -> int | None:
    """The pause after which the writing is most unlike that before, if it is unlike at all."""
    if not pauses or reading.fault or not reading.windows:
        return None
    splitter = HandSplitter(scorer, reading)
    segments = splitter.segments
    end = next(iter(reading.windows.values())).spans.max()
    middles = (segments.starts + np.r_[segments.starts[1:], end]) / 2
    found, least = None, UNLIKE
    for pause in pauses[-MOST_PAUSES:]:
        after = middles >= pause
        if min(segments.words[after].sum(), segments.words[~after].sum()) < FEWEST_WORDS:
            continue
        if (ratio := splitter.one_hand(~after, after, enough=least)) < least:
            found, least = pause, ratio
    return found
