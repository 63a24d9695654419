"""What is put on a sheet: letters, forms, printed pages, loose lines and doodles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.scan.glance import LETTER, Map
from core.strips import LETTER_PIXELS, Picture
from core.training.pages.pieces import Piece, Random
from core.training.pages.sheet import OTHER, OVER, SIDE, Manner, Sheet

# The chances that a block of rows is handwriting, print, a form's fields, doodles or blank.
SCENES = {
    "letter": (0.38, (0.90, 0.00, 0.00, 0.02, 0.08)),
    "loose lines": (0.15, (0.92, 0.04, 0.00, 0.04, 0.00)),
    "form": (0.20, (0.30, 0.30, 0.35, 0.00, 0.05)),
    "print": (0.07, (0.00, 0.90, 0.00, 0.00, 0.10)),
    "doodles": (0.13, (0.06, 0.00, 0.00, 0.44, 0.50)),
    "blank": (0.07, (0.00, 0.00, 0.00, 0.00, 1.00)),
}
HAND, PRINT, FIELDS, DOODLES, BLANK = range(5)
BANDS = 5  # into which a sheet is cut, each with its own line


@dataclass(frozen=True)
class Stock:
    """All that sheets are made from."""

    hands: list[list[Piece]]  # by corpus
    shares: list[float]  # of each corpus
    characters: list[Piece]
    fonts: list[list[Piece]]
    row_doodles: list[Piece]
    doodles: list[Piece]
    flourishes: list[Piece]
    textures: list[Picture]


class Scene:
    """One sheet, filled at random."""

    def __init__(self, stock: Stock, random: Random, name: str = "", *, banded: bool = False):
        self._stock, self._random, self._banded = stock, random, banded
        self.name = name or list(SCENES)[self._pick([chance for chance, _ in SCENES.values()])]
        usual = banded or random.random() < 0.8  # else at a size that is only to be measured
        size = random.normal(0, 0.24) if usual else random.uniform(-1.2, 1.4)
        self.height = OVER * LETTER * math.exp(size)
        self.strength = min(math.exp(random.uniform(-1.5, 0.4)), 1)
        askew = 0.015 if banded else (0.015, 0.08, 0.35)[self._pick((0.66, 0.22, 0.12))]
        self.sheet = Sheet(float(np.clip(random.normal(0, askew), -0.62, 0.62)))
        self._baselines: list[tuple[float, ...]] = []
        reach = self.sheet.reach
        left = -reach + self._maybe(0.4, 0, 0.5 * SIDE, otherwise=-2 * self.height)
        right = reach - self._maybe(0.3, 0, 0.4 * SIDE, otherwise=-3 * self.height)
        if random.random() < 0.12:
            gutter = random.uniform(-0.25, 0.25) * SIDE
            self._column(-reach, gutter)
            self._column(gutter + random.uniform(2, 6) * self.height, reach + self.height)
        else:
            self._column(left, right)
        for _ in range(random.integers(1, 7) if self.name == "doodles" else random.random() < 0.13):
            self._doodle()
        for _ in range(random.integers(1, 5) if self._baselines and random.random() < 0.15 else 0):
            self._flourish()
        if random.random() < 0.3:
            self._rule()

    def _pick(self, chances: Sequence[float]) -> int:
        return int(np.searchsorted(np.cumsum(chances), self._random.random() * sum(chances)))

    def _maybe(self, chance: float, low: float, high: float, otherwise: float = 0.0) -> float:
        return self._random.uniform(low, high) if self._random.random() < chance else otherwise

    def _column(self, left: float, right: float) -> None:
        random, reach = self._random, self.sheet.reach
        y = -reach + random.uniform(-2, 1) * self.height
        loose = self._banded or self.name == "loose lines"
        y = -SIDE / 2 if self._banded else y
        while y < reach:
            kind = self._pick(SCENES[self.name][1])
            if kind == BLANK:
                y += SIDE / BANDS if self._banded else random.uniform(2, 9) * self.height
                continue
            (hand, pen), (font, face) = self._hand(), self._font()
            if kind == HAND and loose and self._stock.characters and random.random() < 0.14:
                self._characters(pen, left, right, y + SIDE / BANDS / 2)
                y += SIDE / BANDS
                continue
            if kind == DOODLES:
                hand, pen = self._stock.row_doodles, replace(pen, layer=OTHER)
            height = face.height if kind == PRINT else pen.height
            pitch = height * (random.uniform(4.5, 7) if loose else 1.75 + random.gamma(2, 0.55))
            pitch = SIDE / BANDS if self._banded else pitch
            rows = (
                random.integers(2, 12)
                if self.name in ("letter", "print")
                else random.integers(1, 4)
            )
            for _ in range(1 if loose else rows):
                if (y := y + pitch / 2) > reach + height:
                    break
                start = left + self._maybe(0.6 if loose else 0.15, 0, 0.5 * abs(right - left))
                end = right - random.uniform(0, 2) * height
                end = min(end, start + self._maybe(0.3 if loose else 0.12, 2, 12, 999) * height)
                if kind in (PRINT, FIELDS):
                    label = min(end, start + random.uniform(3, 14) * face.height)
                    done = self._row(font, face, start, end if kind == PRINT else label, y)
                    start = done + random.uniform(0.4, 3) * height
                if kind != PRINT:
                    shift = height * random.normal(-0.2 * (kind == FIELDS), 0.1)
                    shift += self._banded * random.normal(0, 0.3) * height
                    last = min(
                        end, start + self._maybe(0.4 * (kind == FIELDS), 4, 12, 999) * height
                    )
                    done = self._row(hand, pen, start, last, y + shift)
                    self._baselines.append(
                        (start - height, y + shift, max(last, done) + height, height)
                    )
                    if last < end:
                        self._row(font, face, done + 1.5 * height, end, y)
                y += pitch / 2

    def _hand(self) -> tuple[list[Piece], Manner]:
        """A few neighbouring lines, which are mostly by one writer."""
        random = self._random
        corpus = self._stock.hands[self._pick(self._stock.shares)]
        first = int(random.integers(len(corpus)))
        return corpus[max(first - 4, 0) : first + 4], Manner(
            Map.HAND,
            self.height * math.exp(random.normal(0, 0.12)),
            self.strength * self._maybe(0.2, 0.25, 0.8, otherwise=1),
            math.exp(random.normal(0, 0.13)) * self._maybe(0.08, 0.55, 0.8, otherwise=1),
            random.normal(0.02, 0.14),
        )

    def _font(self) -> tuple[list[Piece], Manner]:
        random = self._random
        size = random.uniform(-0.9, 0.3) if self.name == "form" else random.normal(-0.1, 0.2)
        return self._stock.fonts[random.integers(len(self._stock.fonts))], Manner(
            Map.PRINT,
            max(self.height * math.exp(size), 2.5 * OVER),
            self._maybe(0.5, 0.4, 1, otherwise=self.strength),
            math.exp(random.normal(0, 0.08)),
        )

    def _row(self, pieces: list[Piece], manner: Manner, x: float, end: float, y: float) -> float:
        """Fill a row with whole words, as far as they fit. Returns where they end."""
        random, points = self._random, []
        usual, level = manner.height, y
        uneven = manner.layer == Map.HAND and random.random() < 0.14  # word by word
        while x < end - 1.5 * manner.height:
            piece, length = pieces[random.integers(len(pieces))], end - x
            if uneven:
                manner = replace(manner, height=usual * math.exp(random.uniform(-0.45, 0.4)))
                y, length = level + random.normal(0, 0.35) * usual, random.uniform(4, 9) * usual
            scale = manner.height / LETTER_PIXELS * manner.aspect
            room, (firsts, lasts) = min(length, end - x) / scale, piece.words.T
            first = firsts[random.integers(max(np.searchsorted(firsts, lasts[-1] - room), 1))]
            fitting = lasts[(lasts > first + room / 2) & (lasts <= first + room)]
            last = fitting[-1] if len(fitting) else min(int(first + room), lasts[-1])
            if last <= first:
                break
            tilt = 0 if manner.layer == Map.PRINT else random.normal(0, 0.012)
            self.sheet.lay(piece, slice(first, last), x, y, manner, tilt)
            length = (last - first) * scale
            points += [(x, y), (x + length, y + tilt * length)]
            x, y = points[-1][0] + random.uniform(0.6, 2.2) * manner.height, points[-1][1]
            if last < lasts[-1] and not uneven:
                break
        if points and manner.layer != OTHER:
            self.sheet.mark_middle(points, usual)
        return points[-1][0] if points else x

    def _characters(self, manner: Manner, x: float, end: float, y: float) -> None:
        """Each alone, with too much room around it for the others to be of help."""
        random, height = self._random, manner.height
        while (x := max(x, -SIDE / 2) + random.uniform(0, 3) * height) < end - 2 * height:
            piece = self._stock.characters[random.integers(len(self._stock.characters))]
            self.sheet.lay(piece, slice(None), x, y, manner)
            length = piece.darkness.shape[1] * height / LETTER_PIXELS * manner.aspect
            self.sheet.mark_middle([(x, y), (x + length, y)], height)
            x += length + 5 * height

    def _doodle(self) -> None:
        random = self._random
        piece = self._stock.doodles[random.integers(len(self._stock.doodles))]
        height = self.height * math.exp(random.normal(-0.1, 0.45))
        x, y = random.uniform(-0.55, 0.35, 2) * SIDE
        if random.random() < 0.7:  # drawings mostly have a place of their own
            rows, columns = np.array(piece.darkness.shape) * height / LETTER_PIXELS
            left, middle = self.sheet.at(x, y)
            box = np.array([middle - rows / 2, middle + rows / 2, left, left + columns]).clip(0)
            mask = np.zeros_like(self.sheet.darkness)
            mask[int(box[0]) : int(box[1]), int(box[2]) : int(box[3])] = 255
            self.sheet.clear(mask)
        manner = Manner(OTHER, height, self._maybe(0.4, 0.3, 1, otherwise=self.strength))
        self.sheet.lay(piece, slice(None), x, y, manner)

    def _flourish(self) -> None:
        random = self._random
        left, y, right, height = self._baselines[random.integers(len(self._baselines))]
        piece = self._stock.flourishes[random.integers(len(self._stock.flourishes))]
        y += random.choice([-1, 1]) * random.uniform(1.1, 2) * height
        x = left + random.random() * (right - left)
        self.sheet.lay(piece, slice(None), x, y, Manner(OTHER, height, self.strength))

    def _rule(self) -> None:
        random, reach = self._random, self.sheet.reach
        width = int(random.choice([1, 1, 1, 1, 1, 2, 2, 3]))
        strength = min(self.strength * math.exp(random.uniform(-2, 0.4)), 1)
        solid = np.full(SIDE, 255, np.uint8)
        pitch = random.uniform(1.5, 4.5) * self.height
        evenly = np.arange(-reach + random.uniform(0, pitch), reach, pitch).tolist()
        if self._baselines and random.random() < 0.7:
            drop, whole = random.uniform(0.3, 0.95), 999 * (random.random() < 0.7)
            ends: list[tuple[float, ...]] = [
                (left - whole, y + drop * height, right + whole, y + drop * height + slip)
                for left, y, right, height in self._baselines
                for slip in [random.normal(0, 1.5)]
            ]
        else:
            ends = [(-reach, y, reach, y + random.normal(0, 1)) for y in evenly]
        period = random.uniform(0.2, 0.9) * self.height
        dashes = solid * (np.arange(SIDE) / period % 1 < self._maybe(0.3, 0.25, 0.75, otherwise=1))
        self.sheet.rule(ends, width, strength, dashes)
        if random.random() < 0.4:
            places = evenly if random.random() < 0.4 else random.uniform(-reach, reach, 2).tolist()
            upright: list[tuple[float, ...]] = [(x, -reach, x, reach) for x in places]
            self.sheet.rule(upright, width, strength * random.uniform(0.7, 1), solid)
