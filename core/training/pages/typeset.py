"""Lines of print in whatever fonts there are, and book hands made by unsettling them."""

import re
from pathlib import Path
from pydoc_data.topics import topics

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from core.errors import ModelError
from core.ink.synthetic import SENTENCES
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
}


def fonts_in(folder: str) -> list[Path]:
    """Without a folder, the system's."""
    folders = [Path(folder)] if folder else map(Path, FOLDERS)
    found = sorted(p for each in folders for p in each.rglob("*") if p.suffix.lower() in SUFFIXES)
    if not found:
        raise ModelError("This recipe needs fonts. Name a folder of them with --set fonts=FOLDER.")
    return found


def typeset(fonts: list[Path], count: int) -> tuple[list[list[Piece]], list[Piece]]:
    """Lines in up to `count` of the fonts, by font and script; and book hands."""
    random = np.random.default_rng(0)
    printed, penned = [], []
    for index in random.permutation(len(fonts))[:count]:
        for script, (letters, share) in SCRIPTS.items():
            try:
                font = ImageFont.truetype(fonts[index], round(UNIT / share))
            except OSError:
                break
            if not _has(font, letters[0]) or (script in ("greek", "cyrillic") and index % 8):
                continue
            faces = 6 if script in ("arabic", "chinese") else 1  # few fonts have these
            for _ in range(faces):
                fines = [_line(font, _text(script, random)) for _ in range(LINES)]
                printed.append([p for fine in fines if (p := Piece.of(shrunk(fine)))])
            if script == "latin":
                fine = _line(font, " ".join(random.choice(_WORDS[::40], 16)).lower())
                penned.append(Piece.of(shrunk(_unsettled(fine, random))))
    return [lines for lines in printed if lines], [piece for piece in penned if piece]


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


def _unsettled(fine: Picture, random: Random) -> Picture:
    """As a scribe would copy it: no two letters alike, with a broad nib and uneven ink."""
    height, width = fine.shape

    def field(grain: int, size: float) -> Picture:
        noise = random.normal(0, size, (height // grain + 2, width // grain)).astype(np.float32)
        return cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)

    y, x = np.indices(fine.shape, np.float32)
    moved = cv2.remap(fine, x + field(16, 2.2), y + field(20, 2.4) + field(70, 2), cv2.INTER_LINEAR)
    inked = with_broad_nib(cv2.erode(moved, np.ones((2, 2), np.uint8)), random)
    return np.asarray(inked * np.clip(0.9 + field(30, 0.13), 0.4, 1), np.uint8)
