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
from core.analysis.traits import Range, Trait
from core.ink.ink import Ink
from core.ink.layout import AS_IT_IS, InkLayout
from core.ink.reader import layout_of
from core.orientation import Orientation
from core.sample import Sample
from core.scan.extent import extent_of
from core.scan.overlay import OPACITY, READ, Overlay
from core.scan.scan import Scan
from core.windows import Windows

SERIES = ("#0b63b8", "#009e73", "#c45c9c", "#e69f00", "#56b4e9", "#d55e00", "#7a68c4")
INK, GREY, FRAME, MASK = "#1b2430", "#616c7c", "#c3cad4", "#d8402a"
SHARPNESS = 2  # pixels to one of the page, for print and dense screens
MARGIN = 6
LARGE = (1000, 1000)  # room for a page that is saved by itself
LEGEND = 36  # its height, below that
Mark = tuple[Windows, str]  # stretches, and their colour
Size = tuple[int, int]


@dataclass(frozen=True)
class Picture:
    content: bytes
    kind: str  # "PNG" or "JPEG"
    width: int  # on the page
    height: int
    legend: Sequence[tuple[str, str]] = ()  # of a page: see `Overlay.legend`

    @property
    def uri(self) -> str:
        return f"data:image/{self.kind.lower()};base64,{base64.b64encode(self.content).decode()}"


def colour_of(rank: int) -> str:
    return SERIES[rank % len(SERIES)]


def whole(
    sample: Sample, marks: Sequence[Mark], room: Size, overlays: Sequence[Overlay] = ()
) -> list[Picture]:
    """The ink, or each page of the `overlays`, upright and cut to its writing."""
    if isinstance(sample, Ink):
        layout = layout_of(sample)
        legend = [("", note.removesuffix(".")) for note in layout.notes]
        return [replace(_ink(layout.upright(sample), marks, room, INK, layout), legend=legend)]
    pictures = []
    for overlay in overlays:
        page = overlay.page
        boxes = [astuple(box)[1:] for box in sample.regions + sample.masks if box.page == page]
        points: list[ArrayLike] = [extent_of(sample.pages[page]), *boxes, *overlay.lines]
        points += [windows.corners[windows.pages == page] for windows, _ in marks]
        part = _Part(sample, page, overlay.orientation, points, room)
        part.overlay(overlay)
        part.mark(marks)
        legend = [("", f"Page {page + 1}")] * (len(sample.pages) > 1) + overlay.legend
        pictures.append(replace(_encoded(part.image, "JPEG"), legend=legend))
    return pictures


def thumbnail(scan: Scan, overlay: Overlay, room: Size, *, widest: float | None = None) -> Picture:
    """A page's handwriting, upright and unmarked.

    With `widest`, only enough of its start to fill the room, at most so many times its height.
    """
    page, orientation = scan.pages[overlay.page], overlay.orientation
    corners = np.vstack(overlay.lines) if overlay.lines else np.reshape(extent_of(page), (2, 2))
    upright = orientation.points(corners, page.shape)
    low, size = upright.min(axis=0), np.ptp(upright, axis=0)
    if widest:
        width = min(size[0], widest * size[1])
        size = np.array([width, min(size[1], width * room[1] / room[0])])
    shown = orientation.back([low - MARGIN, low + size + MARGIN], page.shape)
    return _encoded(_Part(scan, overlay.page, orientation, [shown], room).image, "JPEG")


def inspected(scan: Scan, overlay: Overlay) -> Picture:
    """All of a page, upright, with what was read and left out, and the legend beneath it."""
    height, width = scan.pages[overlay.page].shape[:2]
    part = _Part(scan, overlay.page, overlay.orientation, [(0, 0, width, height)], LARGE)
    part.overlay(overlay)
    part.mark(())
    font, pitch = ImageFont.load_default(13 * SHARPNESS), LEGEND * SHARPNESS
    lengths = [
        font.getlength(text) + pitch * (1 if colour else 0.6) for colour, text in overlay.legend
    ]
    lefts = np.cumsum([pitch / 3, *lengths]).tolist()
    size = max(part.image.width, round(lefts[-1])), part.image.height + pitch
    image = Image.new("RGB", size, "white")
    image.paste(part.image)
    draw, y = ImageDraw.Draw(image, "RGBA"), image.height - pitch / 2
    draw.line((0, part.image.height, image.width, part.image.height), FRAME, SHARPNESS)
    for left, (colour, text) in zip(lefts, overlay.legend, strict=False):
        if colour:
            fill = None if colour == READ else f"{colour}{round(255 * OPACITY):02x}"
            swatch = left, y - pitch / 7, left + 2 * pitch / 7, y + pitch / 7
            draw.rectangle(swatch, fill, colour, SHARPNESS)
        draw.text((left + 0.4 * pitch * bool(colour), y), text, INK, font, "lm")
    return _encoded(image, "PNG")


def shape(excerpt: Excerpt, colour: str, room: Size) -> Picture:
    """A letter or two, marked among its neighbours."""
    sample, window, around = excerpt.sample, excerpt.window, excerpt.around
    if isinstance(sample, Ink):
        first, last = around.spans[0]
        marked = replace(window, spans=window.spans - first)
        return _ink(sample[first : last + 1], [(marked, colour)], room, INK)
    corners = around.corners[0]
    part = _Part(sample, int(around.pages[0]), Orientation.of(corners), [corners], room)
    part.mark([(window, colour)])
    return _encoded(ImageOps.expand(part.image, SHARPNESS, FRAME), "JPEG")


def bars(trait: Trait, ranges: Sequence[tuple[Range | None, str]], size: Size) -> Picture:
    """One trait's ranges on a common scale, each in its colour and with a dot at its middle."""
    width, height = (2 * SHARPNESS * side for side in size)  # reduced afterwards, to smooth it
    image = Image.new("RGB", (width, height), "white")
    draw, pitch = ImageDraw.Draw(image, "RGBA"), height / len(ranges)
    scale = trait.scale(each for each, _ in ranges), [pitch, width - pitch]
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


def _ink(
    ink: Ink, marks: Sequence[Mark], room: Size, colour: str, layout: InkLayout = AS_IT_IS
) -> Picture:
    fine = 2 * SHARPNESS  # drawn large and reduced, since Pillow's lines are not smoothed
    touching = ink.xy[ink.down] if ink.down.any() else ink.xy
    low, extent = touching.min(axis=0), np.maximum(np.ptp(touching, axis=0), 1e-9)
    scale = fine * ((np.array(room) - 2 * MARGIN) / extent).min()
    width, height = (extent * scale + 2 * MARGIN * fine).astype(int).tolist()
    image = Image.new("RGB", (width, height), "white")
    draw = ImageDraw.Draw(image)
    layers = [(ink[slice(*drawing.points)], FRAME, 0.8) for drawing in layout.left_out]
    layers += [(ink[rows], GREY if marks else colour, 1.1) for rows in layout.writing(ink)]
    layers += [(ink[a : b + 1], tint, 1.8) for windows, tint in marks for a, b in windows.spans]
    for part, tint, weight in layers:
        for stroke in part.strokes():
            points = (np.vstack([stroke, stroke[-1]]) - low) * scale + MARGIN * fine
            points[-1] += 2  # so that a dot shows
            draw.line(points.ravel().tolist(), tint, round(weight * fine), "curve")
    return _encoded(image.reduce(2), "PNG")


class _Part:
    """The upright part of a page that holds some points, to draw on in the page's own pixels."""

    def __init__(
        self,
        scan: Scan,
        page: int,
        orientation: Orientation,
        points: Sequence[ArrayLike],
        room: Size,
    ) -> None:
        self._scan, self._page, self._orientation = scan, page, orientation
        pixels = orientation.upright(scan.pages[page])
        self._size = size = np.array(pixels.shape[1::-1])
        held = np.vstack([self._upright(each) for each in points])
        self._origin = origin = held.min(axis=0).clip(0, size - 1).astype(int)
        self._end = end = (held.max(axis=0) + 1).clip(origin + 1, size).astype(int)
        part = pixels[origin[1] : end[1], origin[0] : end[0]]
        self.image = _fitted(Image.fromarray(part), room).convert("RGB")

    def overlay(self, overlay: Overlay) -> None:
        """Draws what was read and what was left out."""
        if overlay.left_out:
            tint = Image.fromarray(self._orientation.upright(overlay.tint()))
            box = (np.array([self._origin, self._end]) / self._size * tint.size).ravel().tolist()
            tint = tint.resize(self.image.size, Image.Resampling.BILINEAR, tuple(box))
            self.image.paste(tint, mask=tint)
        # Drawn large and reduced, since Pillow's lines are not smoothed.
        outlines = Image.new("L", (2 * self.image.width, 2 * self.image.height))
        for line in overlay.lines:
            points = 2 * self._placed([*line, line[0]])
            ImageDraw.Draw(outlines).line(points.ravel().tolist(), 255, 2 * SHARPNESS + 1)
        self.image.paste(READ, mask=outlines.reduce(2))

    def mark(self, marks: Sequence[Mark]) -> None:
        """Draws the marks, regions and masks that fall in it."""
        draw, scan = ImageDraw.Draw(self.image, "RGBA"), self._scan
        for windows, colour in marks:
            for corners in windows.corners[windows.pages == self._page]:
                draw.polygon(
                    self._placed(corners).ravel().tolist(), colour + "28", colour, SHARPNESS
                )
        for boxes, outline, fill in ((scan.regions, INK, None), (scan.masks, MASK, MASK + "60")):
            for box in (box for box in boxes if box.page == self._page):
                ends = np.sort(self._placed(astuple(box)[1:]), axis=0)
                draw.rectangle(ends.ravel().tolist(), fill, outline, 2 * SHARPNESS)

    def _upright(self, points: ArrayLike) -> NDArray[np.float64]:
        shape = self._scan.pages[self._page].shape
        return self._orientation.points(np.reshape(points, (-1, 2)), shape)

    def _placed(self, points: ArrayLike) -> NDArray[np.float64]:
        scale = self.image.size / (self._end - self._origin)
        return np.asarray((self._upright(points) - self._origin) * scale)


def _fitted(image: Image.Image, room: Size) -> Image.Image:
    sides = np.maximum(image.size, 1)
    width, height = np.maximum(sides * SHARPNESS * (room / sides).min(), SHARPNESS).astype(int)
    return image.resize((int(width), int(height)), Image.Resampling.LANCZOS, reducing_gap=3)


def _encoded(image: Image.Image, kind: str) -> Picture:
    content = BytesIO()
    image.save(content, kind, quality=85)
    return Picture(content.getvalue(), kind, image.width // SHARPNESS, image.height // SHARPNESS)
