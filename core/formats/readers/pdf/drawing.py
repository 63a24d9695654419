"""The process that draws a PDF's pages, at the resolution of the scan that they hold."""

import faulthandler
import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from core.errors import SampleError
from core.formats import limits
from core.formats.readers.image import Pixels, check_pages, grey_if_colourless

DRAWING_DPI = 300  # for pages that are not scans, such as notes written on a tablet
COARSE_MEGAPIXELS = 2  # such a picture is more likely the paper than the scan
DRAWING_MEGAPIXELS = 9  # A4 or Letter at 300 dpi: enough for ink over a picture
MOST_MEGAPIXELS = 36  # A4 at 600 dpi


def main(path: Path, seconds: float, seconds_a_megapixel: float, megabytes: int) -> None:
    """Writes each page's shape as a line of JSON, then its pixels; or else a refusal's text."""
    output = sys.stdout.buffer
    _limit_memory(megabytes)
    try:
        for pixels in _pages(path, seconds, seconds_a_megapixel):
            output.write(json.dumps(pixels.shape).encode() + b"\n")
            output.write(pixels.data)
    except SampleError as error:
        output.write(json.dumps(str(error)).encode() + b"\n")


def _limit_memory(megabytes: int) -> None:
    if sys.platform == "linux":  # macOS does not enforce it, and Windows has no such call
        import resource

        inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
        if not 0 <= inherited <= megabytes * 10**6:
            resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # PDFium aborts when memory runs out


def _end_in(seconds: float) -> None:
    """This timer works inside PDFium's calls, on every system. Each replaces the one before."""
    faulthandler.dump_traceback_later(seconds, exit=True)


def _pages(path: Path, seconds: float, seconds_a_megapixel: float) -> Iterator[Pixels]:
    _end_in(seconds)
    try:
        with pdfium.PdfDocument(path) as document:
            limits.check(len(document), limits.PAGES, "pages")
            pages = [(page, _scale(page)) for page in document]
            sizes = [(page.get_width() * k, page.get_height() * k) for page, k in pages]
            check_pages(sizes)
            _end_in(seconds + seconds_a_megapixel * sum(map(math.prod, sizes)) / 1e6)
            yield from (_draw(page, scale) for page, scale in pages)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise SampleError("The PDF needs a password. Save a copy without one.") from None
        raise SampleError("The PDF is damaged.") from None


def _scale(page: pdfium.PdfPage) -> float:
    """Pixels for each point of the page."""
    area = page.get_width() * page.get_height()
    if not 0 < area < math.inf:
        raise SampleError("The PDF has a page with no size.")
    backdrops, insets = [], False
    for picture in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        pixels = math.prod(picture.get_px_size())
        limits.check(pixels / 1e6, limits.PAGE_MEGAPIXELS, "megapixels a page")
        if (covered := _area_on_page(picture)) > area / 4:
            backdrops.append(pixels / covered)
        else:
            insets = True
    drawing = (DRAWING_DPI / 72) ** 2
    density = max(backdrops, default=drawing)
    coarse = density * area < COARSE_MEGAPIXELS * 1e6
    if _has_ink_annotation(page) or (coarse and (insets or _has_paths(page))):
        density = max(density, min(drawing, DRAWING_MEGAPIXELS * 1e6 / area))
    scale = math.sqrt(min(density, MOST_MEGAPIXELS * 1e6 / area))
    if density in backdrops:
        # The library rounds sizes up, and one pixel too many would resample the whole scan.
        scale = min(round(scale * side) / side for side in page.get_size())
    scale *= 1 - 1e-6
    if scale * min(page.get_size()) < 1:
        raise SampleError("The PDF is damaged: a page or its picture has no size.")
    return scale


def _area_on_page(picture: pdfium.PdfObject) -> float:
    """Square points. A picture is a unit square, scaled by its own matrix and by each form's."""
    area, placed = 1.0, picture
    while placed is not None:
        a, b, c, d, _, _ = placed.get_matrix().get()
        area, placed = area * abs(a * d - b * c), placed.container
    return area


def _has_paths(page: pdfium.PdfPage) -> bool:
    return next(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_PATH]), None) is not None


def _has_ink_annotation(page: pdfium.PdfPage) -> bool:
    """Most readers save a pen's strokes as Ink annotations, and Apple's as stamps."""
    raw = pdfium.raw
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind in (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP):
            return True
    return False


def _draw(page: pdfium.PdfPage, scale: float) -> Pixels:
    pixels = np.array(page.render(scale=scale, rev_byteorder=True).to_numpy()[..., :3])
    page.close()
    return grey_if_colourless(pixels)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *json.loads(sys.argv[2]))
