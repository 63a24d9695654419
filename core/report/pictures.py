"""Pictures for a report. They hold no text of the user's."""

import base64
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from io import BytesIO

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont, ImageOps

from core.analysis.compare import Comparison
from core.analysis.histogram import AXIS, KINDS, histogram_of
from core.analysis.shapes import Excerpt
from core.analysis.traits import Range
from core.ink.ink import Ink
from core.sample import Sample
from core.scan.extent import extent_of
from core.scan.scan import Scan
from core.windows import Windows

SERIES = ("#0b63b8", "#009e73", "#c45c9c", "#e69f00", "#56b4e9", "#d55e00", "#7a68c4")
INK, GREY, FRAME, MASK = "#1b2430", "#616c7c", "#c3cad4", "#d8402a"
SHARPNESS = 2  # pixels to one of the page, for print and dense screens
MARGIN = 6
Mark = tuple[Windows, str]  # stretches, and their colour
Size = tuple[int, int]


@dataclass(frozen=True)
class Picture:
    content: bytes
    kind: str  # "PNG" or "JPEG"
    width: int  # on the page
    height: int

    @property
    def uri(self) -> str:
        return f"data:image/{self.kind.lower()};base64,{base64.b64encode(self.content).decode()}"


def colour_of(rank: int) -> str:
    return SERIES[rank % len(SERIES)]


def whole(sample: Sample, marks: Sequence[Mark], room: Size) -> list[Picture]:
    """The ink, or each page that was read, cut to its writing, with its regions and masks."""
    if isinstance(sample, Ink):
        return [_ink(sample, marks, room, INK)]
    pictures = []
    for page in sample.chosen_pages:
        boxes = [astuple(box)[1:] for box in sample.regions + sample.masks if box.page == page]
        points = [extent_of(sample.pages[page]), *boxes]
        points += [windows.corners[windows.pages == page] for windows, _ in marks]
        shown = np.vstack([np.reshape(each, (-1, 2)) for each in points])
        pictures.append(_encoded(_part_of_page(sample, page, shown, marks, room), "JPEG"))
    return pictures


def shape(excerpt: Excerpt, colour: str, room: Size) -> Picture:
    """A letter or two, marked among its neighbours."""
    sample, window, around = excerpt.sample, excerpt.window, excerpt.around
    if isinstance(sample, Ink):
        first, last = around.spans[0]
        marked = replace(window, spans=window.spans - first)
        return _ink(sample[first : last + 1], [(marked, colour)], room, INK)
    page, marks = int(around.pages[0]), [(window, colour)]
    part = _part_of_page(sample, page, around.corners[0], marks, room)
    return _encoded(ImageOps.expand(part, SHARPNESS, FRAME), "JPEG")


def bars(ranges: Sequence[tuple[Range | None, str]], size: Size) -> Picture:
    """One trait's ranges on a common scale, each in its colour and with a dot at its middle."""
    width, height = (2 * SHARPNESS * side for side in size)  # reduced afterwards, to smooth it
    image = Image.new("RGB", (width, height), "white")
    draw, pitch = ImageDraw.Draw(image, "RGBA"), height / len(ranges)
    ends = [end for each, _ in ranges if each for end in (each.low, each.high)]
    scale = [min(ends) - 1e-9, max(ends) + 1e-9], [pitch, width - pitch]
    for row, (each, colour) in enumerate(ranges):
        if each:
            low, middle, high = np.interp([each.low, each.middle, each.high], *scale).tolist()
            y = (row + 0.5) * pitch
            draw.rectangle((low, y - 0.28 * pitch, high, y + 0.28 * pitch), colour + "60")
            draw.circle((middle, y), 0.42 * pitch, colour)
    return _encoded(image.reduce(2), "PNG")


def histogram(comparison: Comparison, size: Size) -> Picture:
    chart, (width, height) = histogram_of(comparison), (SHARPNESS * side for side in size)
    image = Image.new("RGB", (width, height), "white")
    draw, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(11 * SHARPNESS)
    top, floor = 42 * SHARPNESS, height - 36 * SHARPNESS

    def across(ratio: float) -> float:
        return float(np.interp(ratio, chart.edges[[0, -1]], [0.04 * width, 0.96 * width]))

    for bound, end in zip(comparison.bounds, chart.edges[[0, -1]], strict=True):
        left, right = sorted((across(bound), across(end)))
        draw.rectangle((left, top, right, floor), "#eef0f3")
    for kind, (name, colour) in enumerate(zip(KINDS, (SERIES[0], SERIES[3]), strict=True)):
        tops = floor - (floor - top) * chart.shares[kind] / max(chart.shares.max(), 1e-9)
        for low, high, bar in zip(chart.edges, chart.edges[1:], tops, strict=False):
            if bar < floor:
                draw.rectangle((across(low) + 1, bar, across(high) - 1, floor), colour + "b0")
        left = width * (0.54, 0.26)[kind]
        draw.rectangle((left, 6, left + 18, 24), colour + "b0")
        draw.text((left + 28, 15), name, INK, font, "lm")
    draw.line((across(-99), floor, across(99), floor), GREY, SHARPNESS)
    for decade, label in chart.ticks:
        draw.text((across(decade), floor + 8), label, GREY, font, "mt")
    draw.text((width / 2, height - 2), AXIS, GREY, font, "md")
    here = across(comparison.log10_ratio)
    draw.line((here, top - 8, here, floor), INK, 2 * SHARPNESS)
    draw.text((np.clip(here, 90, width - 90), top - 12), "This comparison", INK, font, "md")
    return _encoded(image, "PNG")


def _ink(ink: Ink, marks: Sequence[Mark], room: Size, colour: str) -> Picture:
    fine = 2 * SHARPNESS  # drawn large and reduced, since Pillow's lines are not smoothed
    touching = ink.xy[ink.down] if ink.down.any() else ink.xy
    low, extent = touching.min(axis=0), np.maximum(np.ptp(touching, axis=0), 1e-9)
    scale = fine * ((np.array(room) - 2 * MARGIN) / extent).min()
    width, height = (extent * scale + 2 * MARGIN * fine).astype(int).tolist()
    image = Image.new("RGB", (width, height), "white")
    draw = ImageDraw.Draw(image)
    layers = [(ink, GREY if marks else colour, 1.1)]
    layers += [(ink[a : b + 1], tint, 1.8) for windows, tint in marks for a, b in windows.spans]
    for part, tint, weight in layers:
        for stroke in part.strokes():
            points = (np.vstack([stroke, stroke[-1]]) - low) * scale + MARGIN * fine
            points[-1] += 2  # so that a dot shows
            draw.line(points.ravel().tolist(), tint, round(weight * fine), "curve")
    return _encoded(image.reduce(2), "PNG")


def _part_of_page(
    scan: Scan, page: int, points: NDArray[np.floating], marks: Sequence[Mark], room: Size
) -> Image.Image:
    """The part that holds the (points, 2), with the marks and boxes that fall in it."""
    size = np.array(scan.pages[page].shape[1::-1])
    origin = points.min(axis=0).clip(0, size - 1).astype(int)
    right, bottom = (points.max(axis=0) + 1).clip(origin + 1, size).astype(int)
    part = scan.pages[page][origin[1] : bottom, origin[0] : right]
    image = _fitted(Image.fromarray(part), room).convert("RGB")
    draw, scale = ImageDraw.Draw(image, "RGBA"), image.width / part.shape[1]

    def placed(on_page: ArrayLike) -> list[float]:
        return list(((np.reshape(on_page, (-1, 2)) - origin) * scale).ravel().tolist())

    for windows, colour in marks:
        for corners in windows.corners[windows.pages == page]:
            draw.polygon(placed(corners), colour + "28", colour, SHARPNESS)
    for boxes, outline, fill in ((scan.regions, INK, None), (scan.masks, MASK, MASK + "60")):
        for box in (box for box in boxes if box.page == page):
            draw.rectangle(placed(astuple(box)[1:]), fill, outline, 2 * SHARPNESS)
    return image


def _fitted(image: Image.Image, room: Size) -> Image.Image:
    sides = np.maximum(image.size, 1)
    width, height = np.maximum(sides * SHARPNESS * (room / sides).min(), SHARPNESS).astype(int)
    return image.resize((int(width), int(height)), Image.Resampling.LANCZOS, reducing_gap=3)


def _encoded(image: Image.Image, kind: str) -> Picture:
    content = BytesIO()
    image.save(content, kind, quality=85)
    return Picture(content.getvalue(), kind, image.width // SHARPNESS, image.height // SHARPNESS)
