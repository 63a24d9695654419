"""The window: its launch, a live update, and the main features. The engine's time is included."""

import multiprocessing
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication, QDialog

from core.options import Options
from tests.benchmarks.features import PAGE_LINES, growing
from tests.benchmarks.timing import figure, forget, side_by_side, spent, spread, tenfold, within
from tests.pages import saved
from tests.writerid_app import driving, pen
from writerid_app import theme
from writerid_app.link.engine_link import EngineLink
from writerid_app.tools import BATCH
from writerid_app.window import MainWindow

LAUNCH_ENDING = """
from PySide6.QtCore import QTimer
import os, time
def report():
    print(time.process_time(), flush=True)
    os._exit(0)
def shown(widget):
    QTimer.singleShot(0, lambda: (widget.repaint(), report()))
"""
BARE = """
from PySide6.QtWidgets import QApplication
import pyqtgraph
application = QApplication([])
plot = pyqtgraph.PlotWidget()
plot.plot([1, 2])
plot.show()
shown(plot)
application.exec()
"""
OURS = """
import sys
from PySide6.QtWidgets import QApplication
from writerid_app.cli.main import main
def loop(application, run=QApplication.exec):
    shown(next(widget for widget in application.topLevelWidgets() if widget.isVisible()))
    run()
QApplication.exec = loop
main(["--gallery", sys.argv[1]])
"""


def launch(material):
    def seconds(script, _):
        command = [sys.executable, "-c", LAUNCH_ENDING + script, material.gallery(10)]
        quiet = subprocess.DEVNULL  # the engine complains of being left as it starts
        return float(subprocess.check_output(command, stderr=quiet))

    sides = partial(seconds, OURS), partial(seconds, BARE)
    times = side_by_side(range(5), *sides, average=np.median)
    within("Launch to the first frame / a bare window with a plot", *times, floor=2, goal=1.3)


@contextmanager
def opened(gallery, kind=MainWindow):
    QApplication([])
    theme.apply("light")
    link = EngineLink(gallery, Options(device="cpu"))
    link.notice.connect(print)
    try:
        window = kind(link)
        window.resize(1366, 740)
        window.show()
        driving.wait_until(lambda: window.controller.device)
        yield window
    finally:
        link.close()


def processes():
    """The window's and the engine's."""
    return psutil.Process(), psutil.Process(multiprocessing.active_children()[0].pid)


def cpu_seconds():
    """Of both processes. The engine's comes in steps of 10 ms."""
    return time.process_time() + sum(processes()[1].cpu_times()[:2])


def answered(window):
    """Sleeps until there is news, since polling would be counted."""
    driving.pause(0.03)
    while window.controller.waiting or not window.link.idle:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def features(material):
    with opened(material.gallery(10)) as window, tempfile.TemporaryDirectory() as folder:
        sides = (partial(_update, material, window, lines) for lines in (PAGE_LINES, 1))
        times = side_by_side(range(3), *sides)
        within("A live update, 20 lines / 1", *times, floor=2, goal=1.2)
        _frames(material, window)
        _tools(material, window, Path(folder))


def _update(material, window, lines, writer):
    """The time of an update, but for that of the pen's own events."""
    window.editor.next_person()
    window.link.request(forget)
    ink = pen.placed(window.canvas, material.page(lines, writer))
    moments = {len(part) - 1 for part in growing(ink, lines)}
    points = pen.Pen(window.canvas).points(ink)
    return np.mean([spent(answered, window, clock=cpu_seconds) for p in points if p in moments][1:])


def _frames(material, window):
    canvas = window.canvas
    for lines in (1, PAGE_LINES):
        window.editor.next_person()
        ink, frames = pen.placed(canvas, material.page(lines)), []
        for point in pen.Pen(canvas).points(ink):
            if point > len(ink) - 300 and point % 3 == 0:
                frames.append(spent(canvas.repaint, clock=time.thread_time))
        spread(f"A frame of the canvas, {len(ink):,} points", frames[1:])


def _tools(material, window, folder):
    def timed(act, *arguments):
        window.link.request(forget)
        driving.settle(window)
        seconds = spent(lambda: (act(*arguments), answered(window)), clock=cpu_seconds)
        for dialog in window.findChildren(QDialog):
            dialog.done(0)
        return seconds

    scan = saved(*material.lines(1, "scan"), folder / "scan")
    timed(window.files.open, scan)
    figure(
        "Opening a scanned line, to its verdict", f"{1000 * timed(window.files.open, scan):7.1f} ms"
    )
    pages = [material.page(lines) for lines in (2, 2, PAGE_LINES)]
    files = [saved(page, folder / str(number)) for number, page in enumerate(pages)]
    choose = partial(driving.choose, window, "Tools")
    costs = [
        (timed(window.files.open, file), timed(choose, "Who wrote"), timed(choose, "Report"))
        for file in files
    ]
    for what, *times in zip(("Opening", "Parts", "Report"), *costs[1:], strict=True):
        tenfold(f"{what}, 20 lines of ink / 2", *times, times=len(pages[2]) / len(pages[1]))
    files = material.files(50, folder / "files")
    times = [timed(lambda n: window.tools.open(BATCH).take(files[:n]), n) for n in (2, 5, 50)]
    tenfold("Batch, 50 files / 5", *times[1:])
