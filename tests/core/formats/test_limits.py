import contextlib
import gzip
import struct
import sys
import time
import zipfile
import zlib

import numpy as np
import pytest

from core.errors import SampleError
from core.formats import limits
from tests.core.formats import pdfs
from tests.core.formats.examples import FILES, XOURNAL, zipped

DAMAGE = [b"nan", b"-", b"1e999", b'"', b",", b"\n", b"\0", b"\xff\xff", b"<", b" ", b".", b"'"]


@pytest.mark.parametrize("name", FILES)
def test_every_reader_counts_points(read, monkeypatch, name):
    monkeypatch.setattr(limits, "POINTS", 4)
    with pytest.raises(SampleError, match="limit of 4 points"):
        read(name, FILES[name], y_axis="down")


def test_unpacked_size(read, monkeypatch):
    monkeypatch.setattr(limits, "INK_MEGABYTES", 1)
    padded = XOURNAL.encode() + b" " * 10**6
    for content in (gzip.compress(padded), zipped({"content.xml": padded})):
        with pytest.raises(SampleError, match="1 MB unpacked"):
            read("a.xopp", content)
    with pytest.raises(SampleError, match="other than deflate"):
        read("a.xopp", zipped({"content.xml": XOURNAL}, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("side", [13_000, 100_000])
def test_pixels_are_counted_before_they_are_decoded(read, side):
    chunks = [b"IHDR" + struct.pack(">2I5B", side, side, 8, 0, 0, 0, 0), b"IDAT", b"IEND"]
    content = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )
    with pytest.raises(SampleError, match="150 megapixels"):
        read("a.png", content)


@pytest.mark.parametrize("name", FILES)
def test_damage_gives_sound_ink_or_a_sample_error(read, name):
    random = np.random.default_rng(0)
    for _ in range(100):
        content = bytearray(FILES[name])
        for at in random.integers(len(content), size=random.integers(1, 4)):
            content[at : at + random.integers(4)] = DAMAGE[random.integers(len(DAMAGE))]
        with contextlib.suppress(SampleError):
            ink = read(name, bytes(content), y_axis="down")
            assert np.isfinite(ink.xy).all()
            assert ink.stroke_count == len(ink.strokes()) > 0


@pytest.mark.parametrize("content", [pdfs.fills(10**5), pdfs.nested(9)], ids=["drawing", "opening"])
def test_a_small_pdf_cannot_hold_the_reader(read, monkeypatch, content):
    monkeypatch.setattr(limits, "PDF_SECONDS", 0.5)
    monkeypatch.setattr(limits, "PDF_SECONDS_A_MEGAPIXEL", 0.01)
    start = time.monotonic()
    with pytest.raises(SampleError, match=r"limit of 0\.5 s"):
        read("a.pdf", content)
    assert time.monotonic() - start < 6


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the memory")
def test_a_small_pdf_cannot_eat_the_memory(read, monkeypatch):
    monkeypatch.setattr(limits, "PDF_SECONDS", 600)
    monkeypatch.setattr(limits, "PDF_MEMORY_MEGABYTES", 400)
    assert read("a.pdf", pdfs.strokes(1000)).pages[0].min() < 128
    with pytest.raises(SampleError, match="400 MB of memory"):
        read("a.pdf", pdfs.strokes(2 * 10**6))
