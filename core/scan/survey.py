"""Show a page to the network at the size at which it reads best."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from core.scan.glance import CELL, LETTER, Lie, Map, glance_at
from core.strips import Picture, quantile

Cells = NDArray[np.float32]
Network = Callable[[Cells], Cells]  # from a glance to its Maps

LINE_ROWS = 28  # pixels to which a picture of one line is reduced at first
USUAL_FACTOR, PAGE_SIDE = 3, 800  # and a page: as suits 200 dpi, or to this side of a square
MOST_PIXELS = 2.5e6  # shown to the network
STEP = 3.0  # between the sizes that are tried; it measures letters a good deal further off
NEAR_ENOUGH = 0.42  # log of the ratio to LETTER within which it reads as well as at LETTER
A_TRACE, A_WORD = 0.5, 6.0  # square letter heights of writing
# Factors on the odds against print: it is worse to drop a neat hand than to read poor print.
BENEFIT, BENEFIT_BESIDE_PRINT = 20.0, 4.0
CLEAR_PRINT, MUCH_PRINT = 0.97, 8  # the second holds from this chance over a word, or so many words
ROOM = 32  # cells shown around what an earlier look saw
NEVER = -20.0  # a logit


@dataclass(frozen=True, eq=False)
class Survey:
    """The network's answer for one picture, by cell."""

    grey: Picture  # at full size, with the ink dark
    glance: Cells
    maps: Cells

    @cached_property
    def chances(self) -> Cells:
        """Of Map's HAND, PRINT, RULE and MIDDLE. Handwriting has the benefit of the doubt."""
        chances = np.asarray(0.5 + 0.5 * np.tanh(self.maps[: Map.DROP] / 2), np.float32)  # logistic
        hand, printed = chances[Map.HAND], chances[Map.PRINT]
        word = A_WORD * (LETTER / CELL) ** 2  # cells
        clear = np.count_nonzero(printed > CLEAR_PRINT) > word
        clear |= printed.sum() > max(MUCH_PRINT * word, hand.sum())
        benefit = BENEFIT_BESIDE_PRINT if clear else BENEFIT
        moved = printed * (benefit - 1) * hand / (benefit * hand + printed + 1e-6)
        hand += moved
        printed -= moved
        return chances

    @cached_property
    def darkness(self) -> Cells:
        """Of the darkest that the network saw in each cell, from 0 to 1."""
        return np.square(cv2.dilate(self.glance[1], np.ones((CELL, CELL)))[1::CELL, 1::CELL])

    @cached_property
    def cell(self) -> NDArray[np.float64]:
        """A cell's width and height in pixels."""
        return np.array(self.grey.shape[::-1]) / self.maps.shape[:0:-1]

    def amount(self, kind: Map) -> float:
        """Square letter heights that are taken for handwriting or print, less for doubt."""
        return float(np.maximum(2 * self.chances[kind] - 1, 0).sum()) * (CELL / LETTER) ** 2

    @cached_property
    def size(self) -> float:
        """Map.SIZE of the handwriting or, where there is next to none, of the print."""
        hand = self.amount(Map.HAND) > min(A_WORD, self.amount(Map.PRINT) / 4)
        chances = self.chances[Map.HAND if hand else Map.PRINT]
        if not (likely := chances > 0.4).any():
            return 0.0
        sizes, weights = self.maps[Map.SIZE][likely], chances[likely] ** 8
        return quantile(sizes[:: len(sizes) // 2000 + 1], 0.5, weights[:: len(sizes) // 2000 + 1])

    @property
    def letter(self) -> float:
        """The usual letter height, in pixels."""
        return float(self.cell.mean()) * LETTER / CELL * math.exp(self.size)

    def lie_of(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Cells:
        """The chance of each Lie in some cells. What shows through from the back has little say."""
        rows, columns = rows[:: len(rows) // 3000 + 1], columns[:: len(rows) // 3000 + 1]
        weights = self.darkness[rows, columns] ** 2
        chances = softmax(self.maps[Map.LIE :, rows, columns], axis=0)
        return np.asarray(chances @ weights / (weights.sum() + 1e-9))

    @cached_property
    def lie(self) -> Cells:
        return self.lie_of(*np.nonzero(self.chances[Map.HAND] > 0.5))

    @property
    def top_up(self) -> float:
        """The chance that the handwriting is upright, mirrored or not."""
        return float(self.lie[Lie.UPRIGHT] + self.lie[Lie.MIRRORED])

    def with_print(self, where: NDArray[np.bool_]) -> "Survey":
        """With some cells known to be print."""
        maps = self.maps.copy()
        maps[Map.HAND, where], maps[Map.PRINT, where] = NEVER, -NEVER
        return Survey(self.grey, self.glance, maps)


def look_at(grey: Picture, factor: float, network: Network, before: Survey | None = None) -> Survey:
    """With the picture reduced by `factor`, or by as much more as bounds the work.

    Of a large picture, the network is shown only the part where a look `before` saw something.
    """
    factor = max(factor, math.sqrt(grey.size / MOST_PIXELS))
    size = [CELL * max(round(side / factor / CELL), 1) for side in grey.shape[::-1]]
    method = cv2.INTER_AREA if factor > 1 else cv2.INTER_LINEAR
    glance = glance_at(cv2.resize(grey, size, interpolation=method))
    if before is None or glance[0].size < PAGE_SIDE**2:
        return Survey(grey, glance, network(glance))
    maps = np.zeros((len(before.maps), size[1] // CELL, size[0] // CELL), np.float32)
    maps[: Map.DROP] = NEVER
    seen = before.chances[Map.HAND] + before.chances[Map.PRINT] > 0.3
    x, y, width, height = cv2.boundingRect(seen.view(np.uint8))
    corners = np.array([[x, y], [x + width, y + height]]) * before.cell / factor / CELL
    (left, top), (right, end) = (corners + np.array([[-ROOM], [ROOM]])).clip(0).astype(int)
    part = glance[:, CELL * top : CELL * end, CELL * left : CELL * right]
    maps[:, top:end, left:right] = network(part)
    return Survey(grey, glance, maps)


def survey_of(grey: Picture, network: Network) -> Survey:
    """The first look that finds a word or more at the right size, or else the best."""
    best = None
    for picture, factor in _guesses(grey):
        survey = look_at(picture, factor, network)
        for _ in range(2):
            factor = max(survey.letter / LETTER, 0.4, math.sqrt(grey.size / MOST_PIXELS))
            settled = abs(math.log(factor * CELL / survey.cell.mean())) < NEAR_ENOUGH
            if settled or _writing(survey) < A_TRACE:
                break
            survey = look_at(picture, factor, network, survey)
        if _writing(survey) > A_WORD:
            return survey
        if best is None or _writing(survey) > 1.5 * _writing(best) + A_TRACE + A_WORD * (
            picture is not best.grey
        ):
            best = survey
    assert best is not None
    return best


def _writing(survey: Survey) -> float:
    """Print counts for less, since at the wrong size much looks like it."""
    return survey.amount(Map.HAND) + survey.amount(Map.PRINT) / 4


def _guesses(grey: Picture) -> Iterator[tuple[Picture, float]]:
    """The picture or its negative, and a factor to reduce it by, from the likeliest."""
    shorter = min(grey.shape)
    first = min(shorter / LINE_ROWS, max(USUAL_FACTOR, math.sqrt(grey.size) / PAGE_SIDE))
    if _ink_is_light(grey, first):
        grey = ~grey
    yield grey, first
    factor = first
    while (factor := STEP * factor) < shorter / LINE_ROWS * 2:
        yield grey, min(factor, shorter / LINE_ROWS * 1.2)
    if first > 2:
        yield grey, first / 2
    yield ~grey, first


def _ink_is_light(grey: Picture, factor: float) -> bool:
    """Whether thin things are lighter than their surroundings, as chalk is."""
    step = max(round(factor), 1)
    some = np.ascontiguousarray(grey[::step, ::step])
    detail = cv2.subtract(some, cv2.blur(some, (21, 21)), dtype=cv2.CV_32F).ravel()
    return float(detail * detail @ detail) > 0.5 * float(detail @ detail) ** 1.5 / detail.size**0.5


def softmax(logits: Cells, axis: int) -> Cells:
    """Importing scipy's would add a tenth to the start of every command."""
    odds = np.exp(logits - logits.max(axis, keepdims=True))
    return np.asarray(odds / odds.sum(axis, keepdims=True))
