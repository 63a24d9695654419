"""Pages of synthetic writing, and what scanners, cameras and pens do to a page."""

from functools import cache, partial

import cv2
import numpy as np

from core.ink.synthetic import SENTENCES, synthetic_writer
from core.letter_height import letter_height

LETTER, PITCH, BORDER = 20, 80, 100  # pixels, as at 200 dpi


def write_on(page, strokes, *, width=2):
    paths = [np.rint(16 * np.asarray(stroke)).astype(np.int32) for stroke in strokes]
    return cv2.polylines(page, paths, False, 40, width, cv2.LINE_AA, 4)


@cache
def _strokes(writer, text):
    ink = synthetic_writer(writer).write(text, seed=0)
    xy, start = ink.xy[ink.down], ink.start[ink.down]
    corner, height = (xy[:, 0].min(), np.median(xy[:, 1])), letter_height(xy, start)
    return [(stroke - corner) * LETTER / height for stroke in ink.strokes()]


def page_of(texts=SENTENCES[:4], *, writer=0):
    """Line n runs from x = BORDER along y = BORDER + n × PITCH."""
    lines = [_strokes(writer, text) for text in texts]
    width = int(max(stroke[:, 0].max() for line in lines for stroke in line))
    page = np.full(((len(lines) - 1) * PITCH + 2 * BORDER, width + 2 * BORDER), 250, np.uint8)
    for number, line in enumerate(lines):
        write_on(page, [stroke + np.array([BORDER, BORDER + number * PITCH]) for stroke in line])
    return page


def scaled(page, factor):
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(page, None, fx=factor, fy=factor, interpolation=method)


def as_jpeg(page):
    return cv2.imdecode(cv2.imencode(".jpg", page, (cv2.IMWRITE_JPEG_QUALITY, 40))[1], 0)


def tinted(page):
    return cv2.merge([cv2.convertScaleAbs(page, alpha=share) for share in (0.95, 0.85, 0.6)])


def ruled(page, *, shade=150, pitch=57, squared=False):
    rules = np.full_like(page, 255)
    for offset in (0, 1):
        rules[30 + offset :: pitch] = shade
        rules[:, 70 + offset :: pitch if squared else page.shape[1]] = shade
    return np.minimum(page, rules)


def shadowed(page):
    """A hand's shadow, with a fairly sharp edge, takes half the light from half the page."""
    y, x = np.ogrid[: page.shape[0], : page.shape[1]]
    shade = np.clip((x + 0.4 * y - 0.55 * page.shape[1]) / 40, 0, 1)
    return (page * (1 - 0.5 * shade)).astype(np.uint8)


def turned(page, degrees=5):
    page = np.pad(page, page.shape[1] * abs(degrees) // 100, constant_values=np.median(page))
    size = page.shape[::-1]
    matrix = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), degrees, 1)
    return cv2.warpAffine(page, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def grainy(page):
    noise = np.random.default_rng(0).normal(0, 8, page.shape)
    return np.clip(0.8 * page + noise, 0, 255).astype(np.uint8)


def on_desk(page, *, margin=150):
    height, width = np.array(page.shape) + 2 * margin
    grain = np.random.default_rng(0).integers(40, 150, (height // 3, width // 40), np.uint8)
    desk = tinted(cv2.resize(grain, (width, height)))
    desk[margin:-margin, margin:-margin] = page[..., None]
    return desk


def wider_pen(page):
    return cv2.erode(page, np.ones((2, 2), np.uint8))


def narrower_pen(page):
    return scaled(cv2.dilate(scaled(page, 2), np.ones((2, 2), np.uint8)), 0.5)


PAPERS = {
    "150 dpi": partial(scaled, factor=0.75),
    "300 dpi": partial(scaled, factor=1.5),
    "600 dpi": partial(scaled, factor=3),
    "JPEG": as_jpeg,
    "tinted": tinted,
    "ruled": ruled,
    "squared": partial(ruled, shade=170, pitch=39, squared=True),
    "shadow": shadowed,
    "turned 5°": turned,
    "turned -5°": partial(turned, degrees=-5),
    "light on dark": np.invert,
    "on a desk": on_desk,
}
PENS = {
    "a pixel wider": wider_pen,
    "half a pixel narrower": narrower_pen,
    "40% of the contrast": partial(cv2.convertScaleAbs, alpha=0.4, beta=153),
    "black and white": lambda page: cv2.threshold(page, 0, 255, cv2.THRESH_OTSU)[1],
}
