"""Lines of print in whatever fonts there are, and book hands made by unsettling them."""

import re
from pathlib import Path
from pydoc_data.topics import topics

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.errors import ModelError
from core.ink.synthetic import SENTENCES
from core.scan.strokes import above, square
from core.strips import FINE, UNIT, Picture, shrunk
from core.training.pages.pieces import LONGEST, ROWS, Piece, Random, with_broad_nib

FOLDERS = ("/usr/share/fonts", "/System/Library/Fonts", "C:/Windows/Fonts")
SUFFIXES = (".ttf", ".otf", ".ttc")
LINES = 6  # in each font and script
_WORDS = re.findall(r"\b[A-Za-z]{1,12}\b[,.:]?", " ".join(topics.values()))[:30_000]
_WORDS += " ".join(SENTENCES).split() * 30
# Letters from which words are made up, and the share of an em that counts as a letter's height.
SCRIPTS = {
    "latin": ("aeg", 0.55),
    "greek": ("αβγδεηικλμνοπρστυφω", 0.55),
    "cyrillic": ("абвгдежиклмнопрстуыя", 0.55),
    "arabic": ("ابتجحدرسشصعفقكلمنهوياللم", 0.5),
    "chinese": ("".join(chr(0x4E00 + 7 * n) for n in range(2900)), 0.42),
    "armenian": ("աբգդեզթիլկհմնոպստր", 0.55),
    "hebrew": ("אבגדהוחטיכלמנסעפקרשת", 0.55),
    "devanagari": ("कखगचजटडतदनपबमयरलवसहािीे", 0.5),
    "tamil": ("கஙசடணதநபமயரலவழளாி", 0.5),
    "thai": ("กขคงจชดตทนบปมยรลวสหอาเ", 0.55),
    "ethiopic": ("ሀለመረሰቀበተነአከወዘየደገጠፈ", 0.55),
}


def fonts_in(folder: str) -> list[Path]:
    """Without a folder, the system's."""
    folders = [Path(folder)] if folder else map(Path, FOLDERS)
    found = sorted(p for each in folders for p in each.rglob("*") if p.suffix.lower() in SUFFIXES)
    if not found:
        raise ModelError("This recipe needs fonts. Name a folder of them with --set fonts=FOLDER.")
    return found


def typeset(fonts: list[Path], count: int) -> tuple[list[list[Piece]], list[Piece], list[Piece]]:
    """Lines in up to `count` fonts, by font and script; book hands; and other scripts penned.

    The last are there so that it is evenness which marks print, and not an unfamiliar script.
    """
    random = np.random.default_rng(0)
    printed, formal, foreign = [], [], []
    for index in random.permutation(len(fonts))[:count]:
        for script, (letters, share) in SCRIPTS.items():
            try:
                font = ImageFont.truetype(fonts[index], round(UNIT / share))
            except OSError:
                break
            if not _has(font, letters[0]) or (script in ("greek", "cyrillic") and index % 8):
                continue
            for _ in range(4 if script in ("arabic", "chinese") else 1):  # few fonts have these
                fines = [_line(font, _text(script, random)) for _ in range(LINES)]
                printed.append([p for fine in fines if (p := Piece.of(shrunk(fine)))])
            for _ in range(3 if script == "latin" else 0):
                fine = _line(font, " ".join(random.choice(_WORDS[::40], 16)).lower())
                fine = cv2.erode(_unsettled(fine, random), np.ones((random.integers(1, 4),) * 2))
                formal.append(Piece.of(shrunk(with_broad_nib(fine, random))))
            for _ in range(0 if script in ("latin", "greek") else 5 * LINES):
                fine = _penned(_line(font, _text(script, random)), random)
                foreign.append(Piece.of(shrunk(_unsettled(fine, random, 1.3))))
    return [*filter(None, printed)], [*filter(None, formal)], [*filter(None, foreign)]


def _has(font: ImageFont.FreeTypeFont, letter: str) -> bool:
    shape, missing = (bytes(font.getmask(each)) for each in (letter, "\U0010fffd"))
    return any(shape) and shape != missing


def _text(script: str, random: Random) -> str:
    if script != "latin":
        letters = SCRIPTS[script][0]
        words = (random.integers(len(letters), size=size) for size in random.integers(2, 8, 12))
        return " ".join("".join(letters[n] for n in word) for word in words)
    first, figures = random.integers(len(_WORDS) - 12), random.choice([0.02, 0.02, 0.35])
    text = " ".join(
        f"{random.integers(10 ** random.integers(1, 6))}" if random.random() < figures else word
        for word in _WORDS[first : first + 12]
    )
    return [text, text, text, text.title(), text.upper()][random.integers(5)]


def _line(font: ImageFont.FreeTypeFont, text: str) -> Picture:
    picture = Image.new("L", (FINE * LONGEST, FINE * ROWS))
    ImageDraw.Draw(picture).text((2, (FINE * ROWS + UNIT) // 2), text, 255, font, "ls")
    return np.asarray(picture)


def _penned(fine: Picture, random: Random) -> Picture:
    """Traced down the middle of each stroke with a round pen."""
    depth = cv2.GaussianBlur(cv2.distanceTransform(above(fine, 100), cv2.DIST_L2, 3), (3, 3), 0)
    spine = (depth > 0.5) & (depth >= cv2.dilate(depth, square(3)) - 0.45)
    return cv2.dilate(np.uint8(255) * spine, np.ones((random.integers(1, 4),) * 2, np.uint8))


def _unsettled(fine: Picture, random: Random, freedom: float = 1.0) -> Picture:
    """As a scribe would copy it: no two letters alike, and in uneven ink."""
    height, width = fine.shape

    def field(grain: int, size: float) -> Picture:
        noise = random.normal(0, size, (height // grain + 2, width // grain)).astype(np.float32)
        return cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)

    unrest = freedom * random.uniform(1.3, 2.5)  # pixels
    y, x = np.arange(height, dtype=np.float32)[:, None], np.arange(width, dtype=np.float32)
    x = x + field(round(16 * freedom**2), unrest)
    y = y + field(round(20 * freedom**2), unrest) + field(70, 2 * freedom**2)
    moved = cv2.remap(fine, x, y, cv2.INTER_LINEAR)
    return np.asarray(moved * np.clip(0.9 + field(30, 0.13), 0.4, 1), np.uint8)
