"""Training batches for the page reader: composed sheets, as a scanner or a camera gives them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from core.errors import ModelError
from core.scan.glance import Lie, Map, glance_at
from core.scan.strokes import above, enlarged, reduced, square
from core.strips import Picture
from core.training.corpus import Item
from core.training.pages import clutter
from core.training.pages.pieces import Random, characters_in, handwriting_of, synthetic_handwriting
from core.training.pages.scenes import BANDS, Scene, Stock
from core.training.pages.sheet import COVERED, OVER, SIDE, Sheet, in_cells
from core.training.pages.typeset import fonts_in, typeset
from core.training.recipes import Recipe

LIES = (0.44, 0.21, 0.11, 0.18, 0.06)  # the share of sheets for each Lie
SHARES = {"scan": 0.48, "ink": 0.27, "synthetic": 0.08, "book hands": 0.08, "scripts": 0.09}
IN_BANDS = 0.2  # the share of batches that are cut into pictures of one line
PLENTY = 2000  # sheets in a run, from which the whole stock is worth making


def stock_of(items: Sequence[Item], recipe: Recipe, workers: int = 0) -> Stock:
    def some(most: int) -> int:
        return max(int(most * min(recipe.steps * recipe.batch / PLENTY, 1)), 2)

    fonts, book_hands, scripts = typeset(fonts_in(recipe.fonts), some(250))
    if not (corpora := handwriting_of(items, workers)):
        raise ModelError("No line of handwriting was found in the corpus.")
    corpora |= {"synthetic/": synthetic_handwriting(some(150)), "book hands/": book_hands}
    corpora["scripts/"] = scripts
    corpora = {name: pieces for name, pieces in corpora.items() if pieces}
    kinds, random = [name.partition("/")[0] for name in corpora], np.random.default_rng(0)
    return Stock(
        list(corpora.values()),
        [SHARES[kind] / kinds.count(kind) for kind in kinds],
        characters_in([piece for pieces in corpora.values() for piece in pieces]),
        fonts,
        clutter.doodles(clutter.IN_ROWS, some(1500)),
        clutter.doodles(clutter.APART, some(3000)),
        clutter.doodles(clutter.FLOURISHES, some(300)),
        [clutter.texture(random) for _ in range(some(900))],
    )


class PageBatches:
    def __init__(self, items: Sequence[Item], recipe: Recipe, workers: int = 0) -> None:
        self._stock, self._batch = stock_of(items, recipe, workers), recipe.batch
        self._grain = np.random.default_rng(0).standard_normal((2 * SIDE, 2 * SIDE), np.float32)

    def draw(self, random: Random) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Glances, and their right Maps. LIE holds the number of the Lie, or -1 off the writing."""
        banded = random.random() < IN_BANDS
        pages = zip(*(self._page(random, banded=banded) for _ in range(self._batch)), strict=True)
        glances, truths = (
            np.concatenate(np.split(np.stack(part), BANDS if banded else 1, axis=2))
            for part in pages
        )
        return glances, truths

    def _page(
        self, random: Random, *, banded: bool
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        scene = Scene(self._stock, random, banded=banded)
        grey, truth = self._photographed(scene, random), _truth_of(scene.sheet)
        lie = int(random.choice(len(Lie), p=LIES))
        lie = Lie.UPRIGHT if banded and lie == Lie.SIDEWAYS else lie
        flips = random.integers(4) if lie == Lie.SIDEWAYS else lie
        if flips & Lie.MIRRORED:
            grey, truth = grey[:, ::-1], truth[..., ::-1]
        if flips & Lie.FLIPPED:
            grey, truth = grey[::-1], truth[:, ::-1]
            truth[Map.DROP] *= -1
        if lie == Lie.SIDEWAYS:
            grey, truth = grey.T, truth.swapaxes(1, 2)
            truth[Map.MIDDLE] = truth[Map.DROP] = 0
        truth[Map.LIE][truth[Map.LIE] == 0] = lie
        if random.random() < 0.015:  # taken for chalk by mistake, and then nothing is to be seen
            grey, truth[: Map.SIZE], truth[Map.SIZE], truth[Map.LIE] = ~grey, 0, np.nan, -1
        return glance_at(np.ascontiguousarray(grey)), truth

    def _texture(self, random: Random) -> Picture:
        texture = self._stock.textures[random.integers(len(self._stock.textures))]
        left = random.integers(texture.shape[1] - SIDE)
        return np.ascontiguousarray(
            np.rot90(texture[:, left : left + SIDE], int(random.integers(4)))
        )

    def _noise(self, random: Random) -> Picture:
        top, left = random.integers(SIDE, size=2)
        return self._grain[top : top + SIDE, left : left + SIDE]

    def _photographed(self, scene: Scene, random: Random) -> Picture:
        sheet, plain = scene.sheet, random.random() < 0.3 and scene.name != "blank"
        desk = None
        if not plain and random.random() < (0.8 if scene.name == "blank" else 0.22):
            desk = _patch(random, whole=scene.name == "blank" and random.random() < 0.6)
            if random.random() < 0.4:  # a torn edge
                frayed = clutter.noise(random, (random.uniform(3, 14),) * 2, desk.shape)
                desk = above(cv2.convertScaleAbs(cv2.blur(desk, (25, 25)) + 30 * frayed), 128)
            sheet.clear(desk)
        light: Picture = 1 - self._worn(scene, random) * np.float32(1 / 255)
        if not plain:
            light *= self._paper(scene, random)
        if desk is not None:
            pattern = 1 - self._texture(random) * np.float32(random.uniform(0.15, 1) / 255)
            np.copyto(light, pattern * np.float32(random.uniform(0.15, 1.1)), where=desk > 0)
            if random.random() < 0.5:  # its shadow, or the leaves below it
                edge = cv2.morphologyEx(desk, cv2.MORPH_GRADIENT, square(random.uniform(2, 9)))
                light *= 1 - (edge & ~self._texture(random)) * np.float32(random.random() / 255)
        if random.random() < 0.35:
            light = cv2.GaussianBlur(light, (0, 0), random.uniform(0.03, 0.12) * scene.height)
        if not plain:
            light += self._noise(random) * np.float32(random.uniform(0, 0.25) ** 2 * scene.strength)
        grey = cv2.convertScaleAbs(cv2.max(light, 0), alpha=random.uniform(150, 255))
        grey = reduced(grey, OVER)
        if random.random() < 0.1:
            quality = cv2.IMWRITE_JPEG_QUALITY, int(random.integers(50, 95))
            grey = np.asarray(cv2.imdecode(cv2.imencode(".jpg", grey, quality)[1], 0))
        return grey

    def _worn(self, scene: Scene, random: Random) -> Picture:
        """The marks by a broader pen, faded in places, or broken up by a copier."""
        darkness: Picture = scene.sheet.darkness
        wear = random.random()
        if random.random() < 0.17:
            width = max(round(random.uniform(0.1, 0.22) * scene.height), 2)
            darkness = cv2.dilate(darkness, np.ones((width, width), np.uint8))
        if wear < 0.3:
            grain = np.exp(random.uniform(1, 4))
            fading = clutter.noise(random, (grain, grain), darkness.shape)
            darkness = cv2.convertScaleAbs(darkness * np.clip(0.8 + 0.22 * fading, 0.2, 1))
        if wear < 0.09:
            level = 255 * scene.strength * random.uniform(0.1, 0.38)
            kept = above(darkness, level)
            scene.sheet.cover &= above(cv2.dilate(in_cells(kept), square(3)), 0)
            words = above(
                cv2.dilate(scene.sheet.cover[: Map.RULE].max(axis=0), np.ones((3, 11))), COVERED
            )
            scene.sheet.middles &= enlarged(words, kept.shape)
            return cv2.convertScaleAbs(kept, alpha=random.uniform(0.5, 1))
        if wear > 0.94:
            return cv2.convertScaleAbs(darkness * np.clip(1 + 0.7 * self._noise(random), 0, 2))
        return darkness

    def _paper(self, scene: Scene, random: Random) -> Picture:
        """The share of the light that the bare sheet gives back."""
        paper = 1 - 0.05 * np.abs(clutter.noise(random, (150, 150), (SIDE, SIDE)))
        if random.random() < 0.3:
            depth = min(random.uniform(0.05, 0.5) * scene.strength, 0.35)
            paper *= 1 - self._texture(random) * np.float32(depth / 255)
        if random.random() < 0.12:  # specks, foxing and stains
            spots = clutter.noise(random, (np.exp(random.uniform(0.8, 2.6)),) * 2, paper.shape)
            spots += 0.6 * clutter.noise(random, (90, 90), paper.shape) - random.uniform(1.5, 3)
            paper *= 1 - np.clip(4 * spots, 0, 1) * np.float32(random.random() * scene.strength)
        if random.random() < 0.15:
            shadow = cv2.blur(_patch(random), (int(random.integers(1, 40)),) * 2)
            paper *= 1 - shadow * np.float32(random.uniform(0.1, 0.6) / 255)
        if random.random() < 0.14 and scene.name in ("letter", "loose lines", "form"):
            back = Scene(self._stock, random, "letter" if random.random() < 0.8 else "print")
            seen = cv2.GaussianBlur(
                back.sheet.darkness, (0, 0), random.uniform(0.05, 0.13) * back.height
            )
            depth = random.uniform(0.15, 0.6) * scene.strength / back.strength
            paper *= 1 - np.minimum(seen[:, ::-1] * np.float32(depth / 255), 0.5 * scene.strength)
        return np.asarray(paper, np.float32)


def _patch(random: Random, *, whole: bool = False) -> Picture:
    """A mask of a rectangle that lies on the sheet or reaches in from a side."""
    mask = np.full((SIDE, SIDE), 255 * whole, np.uint8)
    size = random.uniform(0.2, 0.6, 2) * SIDE
    centre = random.uniform(0, SIDE, 2)
    if random.random() < 0.3:  # a ribbon, as high as a line of writing
        size[:] = 3 * SIDE, random.uniform(0.05, 0.25) * SIDE
    elif random.random() < 0.7:
        size[:] = 3 * SIDE
        centre[random.integers(2)] = SIDE * (
            0.5 + random.choice([-1, 1]) * random.uniform(1.55, 1.95)
        )
    corners = cv2.boxPoints((centre.tolist(), size.tolist(), random.normal(0, 4)))
    return cv2.fillConvexPoly(mask, corners.astype(np.int32), 255)


def _truth_of(sheet: Sheet) -> NDArray[np.float32]:
    """Handwriting and print take in the bare cells beside them, to keep the strokes' edges."""
    inked = sheet.cover > COVERED
    truth = np.empty((Map.LIE + 1, *inked.shape[1:]), np.float32)
    bare = ~inked.any(axis=0)
    for layer in (Map.HAND, Map.PRINT):
        truth[layer] = inked[layer] | bare & (cv2.dilate(sheet.cover[layer], square(3)) > COVERED)
    truth[Map.RULE] = np.minimum(sheet.cover[Map.RULE] / np.float32(40), 1)
    truth[Map.MIDDLE] = in_cells(sheet.middles) / np.float32(255)
    truth[Map.DROP] = sheet.drop
    truth[Map.SIZE] = np.where(inked[Map.HAND] | inked[Map.PRINT], sheet.size, np.nan)
    truth[Map.LIE] = inked[Map.HAND] - np.float32(1)
    return truth
