"""Synthetic pages by one writer or several, for the analyses."""

from functools import cache

from PIL import Image

from core.analysis.inputs import Input
from core.engine import Engine
from core.evaluation.splicing import spliced
from core.formats import write_ink
from core.gallery.entries import Provenance
from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from tests.writerid_app.engine_jobs import scanned

HOSTILE = '<img src=x onerror="alert(1)">=1+1'
NAMES = ("Synthetic 1", "Synthetic 2", HOSTILE)


@cache
def lines(writer, first=4, count=2):
    return synthetic_writer(writer).write("\n".join(SENTENCES[first : first + count]))


def mixed(*writers, count=2):
    return spliced([lines(writer, 4 + count * n, count) for n, writer in enumerate(writers)])


def given(sample, name="sample"):
    return Input(name, sample)


def saved(sample, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(sample, Ink):
        write_ink(sample, path := path.with_suffix(".inkml"))
    else:
        Image.fromarray(sample.pages[0]).save(path := path.with_suffix(".png"))
    return path


def folder_of(folder, writers=(0, 1)):
    """Two samples by each writer, and a broken file."""
    for writer in writers:
        for first in (4, 7):
            saved(lines(writer, first, 3), folder / f"{writer}-{first}")
    (folder / "broken.inkml").write_text("<ink")
    return folder


def stock(gallery):
    engine = Engine(gallery)
    for writer, name in enumerate(NAMES):
        samples = lines(writer, 0, 4), scanned(lines(writer, 0, 4))
        engine.enrol(name, [(sample, Provenance()) for sample in samples], fit=False)
    return engine
