"""Real ink at 200 events a second: python -m tests.benchmarks.live_replay [../shared/data]

Needs a display (or xvfb-run). The window is whole and the engine examines the ink as it comes.
"""

import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from core.engine import Engine
from core.gallery.entries import Provenance
from core.options import Options
from tests.writerid_app import driving, live, pen
from writerid_app import theme
from writerid_app.capture.canvas import Canvas
from writerid_app.link import EngineLink
from writerid_app.window import MainWindow

WRITERS = 10
LINES = 3
PAGE_LINES = 30


def report(what, seconds):
    median, high, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    print(f"{what}: median {median:.1f} ms, 95% {high:.1f} ms, worst {worst:.1f} ms")


class TimedWindow(MainWindow):
    """Notes the CPU time of each repaint of the whole window."""

    def __init__(self, link):
        self.frames = []
        super().__init__(link)

    def event(self, event):
        begun, handled = time.thread_time(), super().event(event)
        if event.type() == QEvent.Type.UpdateRequest:
            self.frames.append(time.thread_time() - begun)
        return handled


def in_the_window(window, lines):
    frames, waits, delays, sent_points, kept_points = [], [], [], 0, 0
    engine = psutil.Process(multiprocessing.active_children()[0].pid)
    engine_s, window_s, verdicts = sum(engine.cpu_times()[:2]), time.process_time(), 0
    for line in lines:
        window.next_person()
        driving.settle(window)
        ink, judged = pen.placed(window.canvas, line), {}

        def note(judged=judged):
            if (sample := window.session.inquiry.sample) is not None:
                judged.setdefault(len(sample), time.monotonic())

        window.session.judged.connect(note)
        window.frames.clear()
        due, sent = live.play(window.canvas, ink)
        frames += window.frames
        driving.settle(window)
        window.session.judged.disconnect(note)
        covering = np.searchsorted(list(judged), np.arange(len(ink)), side="right")
        delays += list(np.array(list(judged.values()))[covering] - due)
        verdicts += len(judged)
        waits += list(np.subtract(sent, due))
        sent_points, kept_points = sent_points + len(ink), kept_points + len(window.canvas.ink())
    engine_s, window_s = sum(engine.cpu_times()[:2]) - engine_s, time.process_time() - window_s
    print(f"Points kept: {kept_points} of {sent_points}")
    print(f"The engine's CPU time for each verdict: {1000 * engine_s / verdicts:.0f} ms")
    print(f"The window's share of one core: {window_s * live.RATE_HZ / sent_points:.0%}")
    report("Repainting the window (CPU)", frames)
    report("An event's wait for the window (wall clock)", waits)
    report("From a point to a verdict that includes it (wall clock)", delays)


def on_a_page(lines):
    """A frame of the canvas alone, with little and with much written before it."""
    canvas = Canvas()
    canvas.resize(1000, 600)
    canvas.show()
    driving.pause(0.2)
    for earlier in (0, PAGE_LINES):
        canvas.clear()
        for line in lines[1 : 1 + earlier]:
            pen.write(canvas, line)
        canvas.repaint()
        count, frames = len(canvas.page), []
        for index in pen.Pen(canvas).points(pen.placed(canvas, lines[0])):
            if index % 3 == 0:
                begun = time.thread_time()
                canvas.repaint()
                frames.append(time.thread_time() - begun)
        report(f"Repainting the canvas after {count:,} points (CPU)", frames)
    canvas.close()


def main(data, folder):
    os.environ["XDG_DATA_HOME"] = str(folder)
    QApplication([])
    theme.apply("light")
    writers = live.real_writers(data, WRITERS)
    link = EngineLink(folder / "gallery", Options())
    link.notice.connect(print)
    try:
        for number, (lines, _) in enumerate(writers, 1):
            link.request(Engine.enrol, f"Writer {number}", [(ink, Provenance()) for ink in lines])
        driving.wait_until(lambda: link.idle)
        window = TimedWindow(link)
        window.resize(1366, 740)
        window.show()
        driving.wait_until(lambda: window.session.device)
        in_the_window(window, [later[0] for _, later in writers[:LINES]])
        window.close()
        on_a_page([line for _, later in writers for line in later])
    finally:
        link.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else "../shared/data"), Path(scratch))
