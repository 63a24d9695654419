"""PDF pages, drawn at the resolution of the scan that they hold."""

import math
import threading
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from core.errors import SampleError
from core.formats import limits
from core.formats.readers.image import Pixels, check_pages, grey_if_colourless
from core.scan.scan import Scan

DRAWING_DPI = 300  # for pages that are not scans, such as notes written on a tablet
LEAST_MEGAPIXELS = 2  # a coarse picture may lie under finer ink
MOST_MEGAPIXELS = 36  # A4 at 600 dpi

_PDFIUM = threading.Lock()  # the library is not thread-safe


def read(path: Path) -> Scan:
    try:
        with _PDFIUM, pdfium.PdfDocument(path) as document:
            limits.check(len(document), limits.PAGES, "pages")
            pages = [(page, _scale(page)) for page in document]
            check_pages([(page.get_width() * k, page.get_height() * k) for page, k in pages])
            return Scan(tuple(_draw(page, scale) for page, scale in pages))
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise SampleError("The PDF needs a password. Save a copy without one.") from None
        raise SampleError("The PDF is damaged.") from None


def _scale(page: pdfium.PdfPage) -> float:
    """Pixels for each point of the page."""
    area = page.get_width() * page.get_height()
    if not 0 < area < math.inf:
        raise SampleError("The PDF has a page with no size.")
    densities = []
    for picture in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        pixels = math.prod(picture.get_px_size())
        limits.check(pixels / 1e6, limits.PAGE_MEGAPIXELS, "megapixels a page")
        left, bottom, right, top = picture.get_bounds()
        if (covered := (right - left) * (top - bottom)) > area / 4:
            densities.append(pixels / covered)
    density = max(densities, default=(DRAWING_DPI / 72) ** 2)
    if next(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_PATH]), None) is not None:
        density = max(density, LEAST_MEGAPIXELS * 1e6 / area)
    # The library rounds sizes up, and one pixel too many would resample the whole scan.
    scale = math.sqrt(min(density, MOST_MEGAPIXELS * 1e6 / area)) * (1 - 1e-6)
    if scale * min(page.get_size()) < 1:
        raise SampleError("The PDF is damaged: a page or its picture has no size.")
    return scale


def _draw(page: pdfium.PdfPage, scale: float) -> Pixels:
    pixels = np.array(page.render(scale=scale, rev_byteorder=True).to_numpy()[..., :3])
    page.close()
    return grey_if_colourless(pixels)
