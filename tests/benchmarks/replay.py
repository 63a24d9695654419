"""One person after another writes at 200 events a second, with 1,000 writers enrolled."""

import time
from itertools import count

import numpy as np
from PySide6.QtCore import QEvent

from tests.benchmarks.material import KNOWN
from tests.benchmarks.timing import figure, spent, spread
from tests.benchmarks.window import cpu_seconds, opened, processes
from tests.writerid_app import driving, live, pen
from writerid_app.window import MainWindow

MOST_MB = 1000
IDLE_S = 5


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


def replay(material, minutes):
    with opened(material.gallery(1000), TimedWindow) as window:
        waits, delays, sizes, sent, kept, begun = [], [], [], 0, 0, cpu_seconds()
        window.frames.clear()
        for person in count():
            window.editor.next_person()
            window.menus.show_pane(person % 3)
            own = material.ink[person % KNOWN]
            ink = pen.placed(window.canvas, own[-1 - person // KNOWN % len(own)]())
            waited, delayed = _played(window, ink)
            waits.append(waited)
            delays.append(delayed)
            sizes.append([each.memory_info().rss / 1e6 for each in processes()])
            sent, kept = sent + len(ink), kept + len(window.canvas.ink())
            if sent / live.RATE_HZ >= 60 * minutes:
                break
        figure("Points kept", f"{kept:,} of {sent:,}")
        share = (cpu_seconds() - begun) * live.RATE_HZ / sent
        figure("Window and engine while the pen moves", f"{share:.0%} of one core")
        spread("A frame of the whole window", window.frames)
        spread("An event's wait for the window, wall clock", np.concatenate(waits))
        spread("From a point to a verdict that includes it, wall clock", np.concatenate(delays))
        for row in np.unique(np.linspace(0, person, 5).astype(int)):
            figure(
                f"Memory after person {row + 1}",
                "window {:.0f} MB, engine {:.0f} MB".format(*sizes[row]),
            )
        most = max(map(sum, sizes))
        mark = "met" if most < MOST_MB else "MISSED"
        figure("Most memory, together", f"{most:.0f} MB; floor {MOST_MB} {mark}")
        driving.pause(1.5)
        idle = spent(driving.pause, IDLE_S, clock=cpu_seconds)
        figure(f"Idle for {IDLE_S} s", f"{1000 * idle:.0f} ms")


def _played(window, ink):
    """For each point, seconds until the window took it, and until a verdict included it."""
    judged = {}

    def note():
        if (sample := window.controller.state.sample) is not None:
            judged.setdefault(len(sample), time.monotonic())

    window.controller.judged.connect(note)
    due, sent = live.play(window.canvas, ink)
    driving.settle(window)
    window.controller.judged.disconnect(note)
    covering = np.searchsorted(list(judged), np.arange(len(ink)), side="right")
    return np.subtract(sent, due), np.array(list(judged.values()))[covering] - due
