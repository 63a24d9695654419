"""Real handwriting, and a pen that keeps to the clock whatever the window is doing."""

import time
from collections import defaultdict

from PySide6.QtCore import Qt, QTimer

from core.training.corpus import read_packed
from tests.writerid_app import driving
from tests.writerid_app.pen import Pen

RATE_HZ = 200


def real_writers(real_data, count):
    """The first `count` writers, each as four lines to enrol and the lines of their other pages."""
    items = defaultdict(list)
    for item in read_packed(real_data / "ink" / "dev" / "iam_ondb.h5"):
        items[item.writer].append(item)
    writers = []
    for own in list(items.values())[:count]:
        seen = {item.page for item in own[:4]}
        later = [item.load() for item in own if item.page not in seen]
        writers.append(([item.load() for item in own[:4]], later))
    return writers


def play(canvas, ink):
    """Send `ink` where it lies. Returns when each point was due and when it was sent.

    Points that fall due while the window is busy are sent late, as from the system's queue.
    """
    points, begun, sent = Pen(canvas).points(ink), time.monotonic(), []
    due = [begun + index / RATE_HZ for index in range(len(ink))]

    def catch_up():
        while len(sent) < len(ink) and due[len(sent)] <= time.monotonic():
            next(points)
            sent.append(time.monotonic())

    timer = QTimer(interval=1000 // RATE_HZ, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(catch_up)
    timer.start()
    driving.wait_until(lambda: len(sent) == len(ink))
    timer.stop()
    return due, sent
