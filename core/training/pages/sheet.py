"""A sheet on which pieces are laid, and which remembers what lies where."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from core.scan.glance import CELL, LETTER, Map
from core.strips import LETTER_PIXELS, Picture
from core.training.pages.pieces import Piece

OVER = 2  # a sheet is drawn this many times larger than the network sees it
SIDE = 160 * OVER  # pixels
STEP = CELL * OVER  # pixels in a cell
CELLS = SIDE // STEP
OTHER = 3  # the layer after Map's HAND, PRINT and RULE
COVERED = 10  # mean darkness, of 255, from which a cell holds ink
MIDDLE_BAND = 0.6  # letter heights


@dataclass(frozen=True)
class Manner:
    """How pieces are laid."""

    layer: int
    height: float  # of letters, in pixels
    strength: float
    aspect: float = 1.0
    slant: float = 0.0


class Sheet:
    """Places are taken from the sheet's centre, along and across its lines."""

    def __init__(self, angle: float) -> None:
        self.angle = angle
        self.reach = SIDE / 2 * (math.cos(angle) + abs(math.sin(angle)))
        self.darkness = np.zeros((SIDE, SIDE), np.uint8)
        self.cover = np.zeros((OTHER + 1, CELLS, CELLS), np.uint8)  # by layer, at full strength
        self.middles = np.zeros((SIDE, SIDE), np.uint8)
        self.drop, self.size = np.zeros((2, CELLS, CELLS), np.float32)

    def at(self, x: float, y: float) -> tuple[float, float]:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return SIDE / 2 + cos * x - sin * y, SIDE / 2 + sin * x + cos * y

    def lay(
        self, piece: Piece, columns: slice, x: float, y: float, manner: Manner, tilt: float = 0.0
    ) -> None:
        """Lay some columns of a piece with the start of their middle at x, y."""
        source, scale = piece.darkness[:, columns], manner.height / LETTER_PIXELS
        middle = piece.middle
        if scale * manner.aspect < 0.7 and min(source.shape) > 3:  # or thin strokes would alias
            source = cv2.resize(source, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            scale, middle = 2 * scale, middle / 2 - 0.25
        cos, sin = math.cos(self.angle + tilt), math.sin(self.angle + tilt)
        linear = (
            scale * np.array([[cos, -sin], [sin, cos]]) @ [[manner.aspect, manner.slant], [0, 1]]
        )
        start = self.at(x, y)
        shift = start - linear[:, 1] * middle
        corners = linear @ (np.array([[0, 1, 0, 1], [0, 0, 1, 1]]).T * source.shape[::-1]).T
        left, top = np.clip((corners.min(axis=1) + shift) // STEP, 0, CELLS).astype(int).tolist()
        right, end = (
            np.clip((corners.max(axis=1) + shift) // STEP + 1, 0, CELLS).astype(int).tolist()
        )
        if left == right or top == end:
            return
        matrix = np.column_stack([linear, shift - (STEP * left, STEP * top)])
        laid = cv2.warpAffine(source, matrix, (STEP * (right - left), STEP * (end - top)))
        under = self.darkness[STEP * top : STEP * end, STEP * left : STEP * right]
        np.maximum(under, cv2.convertScaleAbs(laid, alpha=manner.strength), out=under)
        cover, cells = in_cells(laid), np.s_[top:end, left:right]
        own = cover > self.cover[manner.layer][cells]
        np.copyto(self.cover[manner.layer][cells], cover, where=own)
        if manner.layer != OTHER:
            np.copyto(self.size[cells], math.log(manner.height / OVER / LETTER), where=own)
        if manner.layer == Map.HAND:
            across = STEP * (np.arange(left, right) + 0.5) - 0.5 - start[0]
            down = STEP * (np.arange(top, end)[:, None] + 0.5) - 0.5 - start[1]
            np.copyto(self.drop[cells], (across * sin / cos - down) / manner.height, where=own)

    def mark_middle(self, points: list[tuple[float, float]], height: float) -> None:
        path = np.rint(16 * np.array([self.at(*point) for point in points])).astype(np.int32)
        width = max(round(MIDDLE_BAND * height), STEP)
        cv2.polylines(self.middles, [path], False, 255, width, cv2.LINE_8, 4)

    def rule(
        self, ends: list[tuple[float, ...]], width: int, strength: float, dashes: NDArray[np.uint8]
    ) -> None:
        """Rules from x, y to x, y. `dashes` is 255 in each column where they show."""
        paths = [np.rint(16 * np.array([self.at(*e[:2]), self.at(*e[2:])])) for e in ends]
        drawn: Picture = np.zeros_like(self.darkness)
        cv2.polylines(drawn, [p.astype(np.int32) for p in paths], False, 255, width, cv2.LINE_AA, 4)
        np.maximum(self.cover[Map.RULE], in_cells(drawn), out=self.cover[Map.RULE])
        self.darkness = np.maximum(
            self.darkness, cv2.convertScaleAbs(drawn & dashes, alpha=strength)
        )

    def clear(self, mask: Picture) -> None:
        """Take away whatever lies where `mask` is 255."""
        self.darkness &= ~mask
        self.middles &= ~mask
        self.cover &= ~mask[STEP // 2 :: STEP, STEP // 2 :: STEP]


def in_cells(picture: Picture) -> Picture:
    size = picture.shape[1] // STEP, picture.shape[0] // STEP
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
