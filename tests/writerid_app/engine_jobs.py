"""Writing for the window's tests, and jobs that they run in the engine's process."""

import os
import time
from functools import cache

import numpy as np

from core.errors import SampleError
from core.gallery.entries import Provenance
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.progress import Progress
from core.scan.scan import Scan

NAMES = ("Synthetic 1", "Synthetic 2", "<b>=1+1</b> & Zoë")


@cache
def query(writer, *, lines=2):
    """Writing that is not enrolled."""
    return synthetic_writer(writer).write("\n".join(SENTENCES[4 : 4 + lines]))


def scanned(ink):
    """`ink` drawn on a page."""
    from PIL import Image, ImageDraw

    low, size = ink.xy.min(axis=0) - 40, np.ptp(ink.xy, axis=0) + 80
    page = Image.new("L", tuple((2 * size).astype(int)), 250)
    for stroke in ink.strokes():
        ImageDraw.Draw(page).line((2 * (stroke - low)).ravel().tolist(), 30, 3, "curve")
    return Scan((np.array(page),))


def stock(engine):
    for number, name in enumerate(NAMES):
        hand = synthetic_writer(number)
        samples = [hand.write(sentence) for sentence in SENTENCES[:4]]
        if number < 2:
            samples.append(scanned(hand.write("\n".join(SENTENCES[8:11]))))
        engine.enrol(name, [(sample, Provenance()) for sample in samples])


def echo(engine, value, *, after_s=0.0):
    time.sleep(after_s)
    return value


def process_id(engine):
    return os.getpid()


def fail(engine, *, foreseen):
    raise SampleError("No good.") if foreseen else ZeroDivisionError("a fault")


def die(engine, unless=None):
    """With a path, only the first time."""
    if unless is None or not unless.exists():
        if unless:
            unless.touch()
        os._exit(1)
    return "alive"


def toil(engine, *, listener):
    for step in range(6000):
        listener(Progress("Toiling", step, 6000))
        time.sleep(0.01)


def leave_notice(engine, notice):
    engine.runner("bilstm").compute.notices.append(notice)


def touch(engine, path):
    time.sleep(0.2)
    path.touch()
