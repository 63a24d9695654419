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
LEAST_MEGAPIXELS = 2  # a coarse picture may lie under finer ink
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


if __name__ == "__main__":
    main(Path(sys.argv[1]), *json.loads(sys.argv[2]))
