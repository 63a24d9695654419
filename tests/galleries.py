"""Small samples for tests of storage, and ways to look at a gallery's folder."""

import numpy as np

from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.ink.ink import Ink


def scrawl(seed, points=40):
    xy = np.random.default_rng(seed).random((points, 2))
    return Ink.from_strokes([xy[: points // 2], xy[points // 2 :]])


def scrawls(*seeds):
    return [(scrawl(seed), Provenance(file=f"scrawl-{seed}")) for seed in seeds]


def holdings(folder):
    """{name: seeds of their scrawls}, as a process that has not seen the gallery finds it."""
    return {
        writer.name: sorted(int(s.provenance.file.removeprefix("scrawl-")) for s in writer.samples)
        for writer in Gallery(folder).snapshot().writers
    }


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def flip_a_bit(path, *, at=0.6):
    content = bytearray(path.read_bytes())
    content[int(at * len(content))] ^= 1
    path.write_bytes(content)
