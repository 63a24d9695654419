"""Times the window: python -m tests.benchmarks.window [launch] [live] [pen] [endurance]

Needs a display (or xvfb-run). Ratios are of CPU time, measured side by side.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from core.formats import read_sample
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.options import Options
from tests.writerid_app import driving, pen
from writerid_app import theme
from writerid_app.link import EngineLink
from writerid_app.settings import data_folder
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
import writerid_app.cli.main
from core.options import Options
from writerid_app.app import run
run(None, Options(), prepare=lambda window: (window.keep_draft(), shown(window)))
"""


def launch():
    compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(data_folder() / "code")}

    def seconds(script):
        command = [sys.executable, "-c", LAUNCH_ENDING + script]
        quiet = subprocess.DEVNULL  # the engine complains of being left as it starts
        return float(subprocess.check_output(command, env=os.environ | compiled, stderr=quiet))

    seconds(OURS)  # an installed program has its bytecode already
    bare, ours = np.median([(seconds(BARE), seconds(OURS)) for _ in range(5)], axis=0)
    print(f"Launch: {ours:.2f} s, bare window {bare:.2f} s, ratio {ours / bare:.2f}")


def live(window):
    """One more word after a line, and after a page."""
    costs = {}
    for lines in (1, 12):
        window.next_person()
        ink = pen.placed(window.canvas, synthetic_writer(0).write("\n".join(SENTENCES[4:][:lines])))
        points, spent = pen.Pen(window.canvas).points(ink), []
        step = len(ink) // lines // 40
        for point in points:
            if point >= len(ink) - 13 * step and point % step == 0:
                before = cpu_seconds()
                answered(window)
                spent.append(cpu_seconds() - before)
        costs[lines] = 1000 * np.mean(spent[3:], axis=0)
        print(f"Live update, {lines} lines, CPU ms of window and engine:", np.rint(costs[lines]))
    print(f"Live update ratio: {costs[12].sum() / costs[1].sum():.2f}")


def pen_at_200_hz(window):
    window.next_person()
    ink = pen.placed(window.canvas, benchmark_ink())
    sent, delays, frames = [], [], []

    def judged():
        if (sample := window.session.inquiry.sample) is not None:
            delays.append(time.perf_counter() - sent[min(sample.point_count, len(sent)) - 1])

    window.session.judged.connect(judged)
    start = time.perf_counter()
    for point in pen.Pen(window.canvas).points(ink):
        if ink.down[point]:
            sent.append(time.perf_counter())
        before = time.thread_time()
        QApplication.processEvents()
        frames.append(time.thread_time() - before)
        time.sleep(max(start + point / 200 - time.perf_counter(), 0))
    driving.settle(window)
    window.session.judged.disconnect(judged)
    print(
        f"200 events a second: {window.canvas.ink().point_count} of {ink.point_count} points kept"
    )
    print("  window's work between events, ms (median, 95%, 99%, most):", spread(frames))
    print("  pen to verdict on the clock, ms:", spread(delays))


def endurance(window, people=24):
    """Each person's two lines are examined five times, in each pane by turns."""
    for person in range(people + 1):
        window.next_person()
        window.canvas.page.forget_history()
        window.show_pane(person % 3)
        ink = synthetic_writer(person % 12).write("\n".join(SENTENCES[6:8]), seed=person)
        for point in pen.Pen(window.canvas).points(pen.placed(window.canvas, ink)):
            if point % (len(ink) // 5) == 100:
                answered(window)
        if person % (people // 4) == 0:
            sizes = [each.memory_info().rss >> 20 for each in processes()]
            print(f"After {person} people: window {sizes[0]} MB, engine {sizes[1]} MB")
    driving.settle(window)
    driving.pause(1.5)
    before = cpu_seconds()
    driving.pause(5)
    print("Idle for 5 s, CPU ms of window and engine:", np.rint(1000 * (cpu_seconds() - before)))


def benchmark_ink():
    """Real ink from the file named by WRITERID_BENCHMARK_INK, or else synthetic."""
    if path := os.environ.get("WRITERID_BENCHMARK_INK"):
        return read_sample(Path(path))
    return synthetic_writer(1).write("\n".join(SENTENCES[4:7]))


def answered(window):
    driving.pause(0.03)
    while window.session.waiting:  # sleeping until there is news, since polling would be counted
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def processes():
    return psutil.Process(), psutil.Process(multiprocessing.active_children()[0].pid)


def cpu_seconds():
    return np.array([sum(each.cpu_times()[:2]) for each in processes()])


def spread(seconds):
    return np.percentile(1000 * np.array(seconds), [50, 95, 99, 100]).round(1).tolist()


def main(chosen):
    if "launch" in chosen:
        launch()
    timings = {"live": live, "pen": pen_at_200_hz, "endurance": endurance}
    if not chosen & timings.keys():
        return
    folder = data_folder() / "gallery"
    for number in range(10):
        lines = [(synthetic_writer(number).write(text), Provenance()) for text in SENTENCES[:4]]
        Gallery(folder).add(f"Synthetic {number + 1}", lines)
    QApplication([])
    theme.apply("light")
    window = MainWindow(link := EngineLink(folder, Options()))
    window.show()
    window.desk.open(synthetic_writer(0).write(SENTENCES[5]))
    driving.settle(window)
    for name, timing in timings.items():
        if name in chosen:
            timing(window)
    link.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_DATA_HOME"] = home
        main(set(sys.argv[1:]) or {"launch", "live", "pen", "endurance"})
