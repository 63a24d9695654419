import io

import numpy as np
import pillow_heif
import pypdfium2 as pdfium
import pytest
from PIL import Image

from core.errors import SampleError
from tests.core.formats import pdfs

PAGE = np.full((48, 80), 255, np.uint8)
PAGE[8:16, 8:48] = 0


def saved(image, kind, **options):
    buffer = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(
        buffer, kind, **options
    )
    return buffer.getvalue()


def assert_page(scan, expected=PAGE):
    (page,) = scan.pages
    assert page.dtype == np.uint8
    assert page.shape[:2] == expected.shape
    assert np.abs(np.atleast_3d(page).mean(axis=2) - expected).mean() < 2


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *(("PNG", mode) for mode in ("1", "L", "P", "LA", "RGBA")),
        *(("JPEG", mode) for mode in ("L", "RGB", "CMYK")),
        *(("TIFF", mode) for mode in ("1", "CMYK", "F")),
        *(("JPEG2000", mode) for mode in ("L", "RGB")),
        ("WEBP", "RGB"),
        ("BMP", "RGB"),
        ("GIF", "P"),
        ("PDF", "L"),
        ("PDF", "1"),
    ],
)
def test_every_kind_gives_the_page_whatever_its_name(read, kind, mode):
    assert_page(read("page.png", saved(Image.fromarray(PAGE).convert(mode), kind)))


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "JPEG2000"])
@pytest.mark.parametrize("white", [4095, 65535])
def test_sixteen_bits_are_scaled_not_clipped(read, kind, white):
    grey = np.maximum(PAGE, 100)
    assert_page(read("a", saved((grey / 255 * white).astype(np.uint16), kind)), grey)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_exif_rotation(read, kind, orientation, turns):
    exif = Image.Exif()
    exif[274] = orientation
    assert_page(read("a", saved(np.rot90(PAGE, turns).copy(), kind, exif=exif)))


@pytest.mark.parametrize("ink", [0, 255])
def test_transparency_becomes_paper_that_shows_the_ink(read, ink):
    pixels = np.dstack([np.full((*PAGE.shape, 3), ink, np.uint8), 255 - PAGE])
    assert_page(read("a.png", saved(pixels, "PNG")), 255 - PAGE if ink else PAGE)


def test_colour_is_kept(read):
    pixels = np.dstack([PAGE, PAGE, np.full_like(PAGE, 255)])
    np.testing.assert_array_equal(read("a.png", saved(pixels, "PNG")).pages[0], pixels)


def test_a_fax_gets_square_pixels(read):
    scan = read("a.tif", saved(PAGE[::2], "TIFF", dpi=(200, 100)))
    assert scan.pages[0].shape == PAGE.shape


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_all_pages_are_read_up_to_the_limit(read, kind):
    more = [Image.fromarray(PAGE.T)]
    scan = read("a", saved(PAGE, kind, save_all=True, append_images=more))
    assert [page.shape for page in scan.pages] == [(48, 80), (80, 48)]
    with pytest.raises(SampleError, match="100 pages"):
        read(
            "a",
            saved(PAGE, kind, save_all=True, append_images=[more[0].copy() for _ in range(100)]),
        )


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "JPEG2000", "PDF"])
def test_a_picture_cut_short_is_refused(read, kind):
    content = saved(np.random.default_rng(0).integers(0, 255, (64, 64), np.uint8), kind)
    with pytest.raises(SampleError, match="damaged"):
        read("a", content[: len(content) // 2])


@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (6, 1)])
def test_an_iphone_photo_is_turned_once(read, orientation, turns):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[274] = orientation
    photo = Image.fromarray(np.rot90(PAGE, turns).copy()).convert("RGB")
    content = saved(photo, "HEIF", exif=exif.tobytes(), quality=95)
    assert_page(read("a.jpg", content))
    with pytest.raises(SampleError, match="damaged"):
        read("a.heic", content[:-40])


def test_a_bare_jpeg_2000_codestream(read):
    assert_page(read("a", saved(PAGE, "JPEG2000", no_jp2=True)))


def test_a_scan_inside_a_scaled_form_keeps_its_resolution(read):
    form = b"2480 0 0 3508 0 0 cm " + pdfs.picture(1240, 1754)
    content = pdfs.pdf(b"0.24 0 0 0.24 0 0 cm /Next Do", forms=[form])
    assert read("a.pdf", content).pages[0].shape == (1754, 1240)


@pytest.mark.parametrize(
    ("drawn", "annotation", "width"),
    [(b"", b"", 298), (b"9 9 m 50 50 l S", b"", 2480), (b"", pdfs.INK_ANNOTATION, 2480)],
    ids=["alone", "path", "annotation"],
)
def test_ink_over_a_coarse_picture_is_drawn_finely(read, drawn, annotation, width):
    paper = b"q 595 0 0 842 0 0 cm " + pdfs.picture(298, 421) + b" Q "
    page = read("a.pdf", pdfs.pdf(paper + drawn, annotation=annotation)).pages[0]
    assert page.shape[1] == pytest.approx(width, abs=1)
    assert (page.min() < 128) == bool(drawn or annotation)


def test_a_pdf_whose_picture_has_no_width(read):
    with pytest.raises(SampleError, match="no size"):
        read("a.pdf", saved(PAGE, "PDF").replace(b"/Width 80", b"/Width 00"))


def test_a_pdf_of_drawn_ink_is_rendered_finely(read):
    document, buffer = pdfium.PdfDocument.new(), io.BytesIO()
    page = document.new_page(595, 842)
    page.set_rotation(90)
    document.save(buffer)
    assert read("a.pdf", buffer.getvalue()).pages[0].shape == (2480, 3509)
