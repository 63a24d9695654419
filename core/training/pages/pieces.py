"""The lines of handwriting from which pages are composed, each cut out or drawn once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from core.errors import SampleError
from core.ink.ink import Ink
from core.ink.render import Pen, draw, lay_out
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.models.page_reader import find_lines
from core.sample import Sample
from core.strips import FINE, LETTER_PIXELS, Picture, shrunk
from core.training.corpus import Item, spread
from core.training.workers import in_order

Random = np.random.Generator

ROWS = 80  # five letter heights, so that tails and capitals are whole
LONGEST = 640  # pixels kept of a line
CHARACTER = 38  # pixels, the usual width of one
MOST_SAMPLES = 1500  # of each corpus
SYNTHETIC_WRITERS = range(1000, 1150)  # the demonstration's are numbered from 0


@dataclass(frozen=True, eq=False)
class Piece:
    """Darkness, level, with letters of LETTER_PIXELS along the row `middle`."""

    darkness: Picture
    middle: float
    words: NDArray[np.int64]  # (words, 2) first column, and the one after the last

    @classmethod
    def of(cls, darkness: Picture) -> "Piece | None":
        """From a picture whose middle row is the line's. None if it is blank."""
        inked = darkness > 40
        rows = np.flatnonzero(inked.any(axis=1))
        if len(rows) < 2:
            return None
        words = np.flatnonzero(np.diff(np.r_[False, inked.any(axis=0), False])).reshape(-1, 2)
        top = max(rows[0] - 1, 0)
        return cls(darkness[top : rows[-1] + 2].copy(), (len(darkness) - 1) / 2 - top, words)


def handwriting_of(items: Sequence[Item], workers: int = 0) -> dict[str, list[Piece]]:
    """Lines by corpus, with each writer's together."""
    corpora: dict[str, list[Item]] = {}
    for item in items:
        corpora.setdefault(f"{item.medium}/{item.corpus}", []).append(item)
    chosen = [(name, i) for name, all_ in corpora.items() for i in spread(all_, MOST_SAMPLES)]

    def cut(number: int) -> list[Piece]:
        return _pieces_of(chosen[number][1].load(), np.random.default_rng(number))

    found: dict[str, list[Piece]] = {}
    for (name, _), pieces in zip(chosen, in_order(cut, range(len(chosen)), workers), strict=True):
        found.setdefault(name, []).extend(pieces)
    return {name: pieces for name, pieces in found.items() if pieces}


def synthetic_handwriting(count: int) -> list[Piece]:
    """Hands that are neater than most real ones, and must not pass for print."""
    random = np.random.default_rng(0)
    return [
        piece
        for writer in SYNTHETIC_WRITERS[:count]
        for text in random.choice(SENTENCES, 3)
        for piece in _pieces_of(synthetic_writer(writer).write(str(text)), random)
    ]


def characters_in(pieces: Sequence[Piece]) -> list[Piece]:
    """Parts that are large and about square, as Chinese characters and capitals are."""
    found = []
    for piece in pieces:
        for first, last in piece.words[np.abs(np.diff(piece.words)[:, 0] - CHARACTER) < 12]:
            rows = np.flatnonzero(piece.darkness[:, first:last].max(axis=1) > 40)
            if 0.75 < len(rows) / (last - first) < 1.5:
                found.append(Piece.of(piece.darkness[rows[0] : rows[-1] + 1, first:last]))
    return [piece for piece in found if piece]


def any_pen(random: Random) -> Pen:
    return Pen(int(random.choice([1, 2, 2, 3, 3, 4, 5])), max(random.uniform(-0.5, 0.6), 0))


def with_broad_nib(fine: Picture, random: Random) -> Picture:
    nib = np.eye(int(random.integers(3, 8)), dtype=np.uint8)[::-1]
    return cv2.dilate(fine, np.ascontiguousarray(nib))


def _pieces_of(sample: Sample, random: Random) -> list[Piece]:
    fines = []
    if not isinstance(sample, Ink):
        with suppress(SampleError):
            fines = [line.fine for line in find_lines(sample, rows=ROWS)]
    elif (trail := lay_out(sample)) and trail.length > 1.5:
        size = FINE * ROWS, FINE * min(int(trail.length * LETTER_PIXELS), LONGEST)
        fine = draw(trail.xy, trail.start, size, any_pen(random))
        fines = [with_broad_nib(fine, random) if random.random() < 0.12 else fine]
    pieces = (Piece.of(shrunk(fine[:, : FINE * LONGEST])) for fine in fines)
    return [piece for piece in pieces if piece]
