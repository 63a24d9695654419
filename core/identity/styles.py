"""One person may enrol in several scripts, whose mean would resemble none of them."""

import numpy as np

from core.identity.space import Space, unit
from core.windows import Windows

BLOCK_WORDS = 2.0  # writing is sorted into styles this much at a time
FEWEST_WORDS = 4.0  # in a style
UNLIKE = 0.3  # cosine between two styles' means; two lines in one style seldom fall under 0.4
MOST_STYLES = 4


def styles_in(space: Space, windows: Windows) -> list[Windows]:
    """A writer's windows in groups that are unlike each other. Usually there is one."""
    found: list[Windows] = []
    waiting = [windows]
    while waiting:
        style = waiting.pop(0)
        halves = _halves(space, style) if len(found) + len(waiting) + 2 <= MOST_STYLES else []
        waiting += halves
        if not halves:
            found.append(style)
    return found


def _halves(space: Space, windows: Windows) -> list[Windows]:
    if windows.words.sum() < 2 * FEWEST_WORDS:
        return []
    points = space.project(windows.embeddings)
    firsts = np.flatnonzero(np.diff(windows.words.cumsum() // BLOCK_WORDS, prepend=-1))
    blocks = unit(np.add.reduceat(points, firsts))
    oddest = (blocks @ blocks.sum(axis=0)).argmin()
    centres = blocks[[oddest, (blocks @ blocks[oddest]).argmin()]]
    for _ in range(5):
        second = (blocks @ centres.T).argmax(axis=1) == 1
        centres = unit(np.array([blocks[~second].sum(axis=0), blocks[second].sum(axis=0)]))
    if centres[0] @ centres[1] >= UNLIKE:
        return []
    second = (points @ centres.T).argmax(axis=1) == 1
    halves = [windows[second == second[0]], windows[second != second[0]]]
    return halves if min(half.words.sum() for half in halves) >= FEWEST_WORDS else []
