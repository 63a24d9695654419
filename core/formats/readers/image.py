"""Scans and photos, decoded to upright 8-bit pages with square pixels and no transparency."""

import struct
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from core.errors import SampleError
from core.formats import limits
from core.scan.scan import Scan

Pixels = NDArray[np.uint8]

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "JPEG2000")
_SUBFILE_TYPE, _PHOTOMETRIC = 254, 262  # TIFF tags
_THUMBNAIL_OR_MASK = 0b101
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, LookupError, struct.error)


def read(path: Path) -> Scan:
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of odd metadata, and Pillow's size limit
            path.open("rb") as file,
            Image.open(file, formats=_formats(file)) as image,
        ):
            return scan_of(image)
    except Image.DecompressionBombError:
        raise limits.exceeded(limits.PAGE_MEGAPIXELS, "megapixels a page") from None
    except Image.UnidentifiedImageError:
        raise SampleError("The image is damaged, or of a kind that cannot be decoded.") from None
    except (*_DAMAGE, OverflowError, RuntimeError) as error:
        raise SampleError(f"The image is damaged: {error}.") from None


def scan_of(image: Image.Image) -> Scan:
    check_pages([_square_size(frame) for frame in _frames(image)])
    return Scan(tuple(_page(frame) for frame in _frames(image)))


def _formats(file: BinaryIO) -> tuple[str, ...]:
    """The decoders to try. That for HEIC is loaded only for a file that may need it."""
    if file.read(8)[4:] != b"ftyp":
        return _FORMATS
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    Image.init()
    return tuple(name for name in ("AVIF", "HEIF") if name in Image.OPEN)  # AVIF since Pillow 11.3


def check_pages(sizes: Sequence[tuple[float, float]]) -> None:
    megapixels = [width * height / 1e6 for width, height in sizes]
    if not megapixels:
        raise SampleError("The file has no pages.")
    limits.check(max(megapixels), limits.PAGE_MEGAPIXELS, "megapixels a page")
    limits.check(sum(megapixels), limits.FILE_MEGAPIXELS, "megapixels in all")


def grey_if_colourless(pixels: Pixels) -> Pixels:
    if pixels.ndim == 2:
        return pixels
    for part in (pixels[::16, ::16], pixels):  # a glance settles most colour pages
        if not all(np.array_equal(part[..., 0], part[..., band]) for band in (1, 2)):
            return pixels
    return pixels[..., 0].copy()


def _frames(image: Image.Image) -> Iterator[Image.Image]:
    """A TIFF's pages. Further frames of other formats are previews, depth maps or animation."""
    if image.format != "TIFF":
        yield image
        return
    pages = 0
    for index in range(3 * limits.PAGES + 1):
        try:
            image.seek(index)
        except EOFError:
            return
        if not _tiff_tag(image, _SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK:
            pages += 1
            limits.check(pages, limits.PAGES, "pages")
            yield image
    raise limits.exceeded(limits.PAGES, "pages")


def _tiff_tag(image: Image.Image, tag: int, default: int) -> int:
    return int(getattr(image, "tag_v2", {}).get(tag, default))


def _square_size(frame: Image.Image) -> tuple[int, int]:
    """Faxes and some scanners have a different resolution along each axis."""
    across, along = map(float, frame.info.get("dpi", (0, 0)))
    if not (min(across, along) >= 50 and 1.02 < max(across, along) / min(across, along) <= 4.2):
        return frame.size
    finest = max(across, along)
    if _tiff_tag(frame, 274, 1) > 4:  # Pillow has already turned a TIFF's size by its orientation
        across, along = along, across
    return round(frame.width * finest / across), round(frame.height * finest / along)


def _page(frame: Image.Image) -> Pixels:
    size, stored = _square_size(frame), frame.size
    inverted = _tiff_tag(frame, _PHOTOMETRIC, 1) == 0 and frame.mode.startswith("I")
    frame.load()
    ImageOps.exif_transpose(frame, in_place=True)
    if frame.size != stored:
        size = size[::-1]
    if frame.mode.startswith(("I", "F")):
        page = _eight_bits(frame)
        page = ImageOps.invert(page) if inverted else page
    elif frame.has_transparency_data:
        page = _on_paper(frame.convert("RGBA"))
    else:
        mode = "L" if frame.mode in ("1", "L") else "RGB"
        page = frame if frame.mode == mode else frame.convert(mode)
    if page.size != size:
        page = page.resize(size, Image.Resampling.BILINEAR)
    return grey_if_colourless(np.asarray(page))


def _eight_bits(frame: Image.Image) -> Image.Image:
    """Scanners put 10, 12 or 14 bits in 16, so white is the top of the bits in use."""
    values = np.array(frame, np.float32)
    peak = float(values.max())
    if not np.isfinite(peak) or not np.isfinite(values.min()):
        raise SampleError("The image has pixels that are NaN or infinite.")
    values *= 255 / (2 ** np.ceil(np.log2(peak + 1)) - 1 if peak > 1 else 1)
    return Image.fromarray(np.rint(values, out=values).clip(0, 255, out=values).astype(np.uint8))


def _on_paper(image: Image.Image) -> Image.Image:
    """Transparency becomes white paper, or black where the little that is opaque is light ink."""
    alpha = image.getchannel("A")
    counts = np.array(image.convert("L").histogram(alpha.point(lambda value: 255 * (value > 63))))
    light_ink = counts.sum() < 0.3 * image.width * image.height and (
        counts[200:].sum() > 0.98 * counts.sum()
    )
    paper = Image.new("RGB", image.size, "black" if light_ink else "white")
    paper.paste(image, mask=alpha)
    return paper
