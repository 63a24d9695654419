"""One person after another writes at 200 events a second, with 1,000 writers enrolled.

Run as a module, it replays in another checkout and then in this one, and compares the two.
"""

import os
import re
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import click
import numpy as np
from PySide6.QtCore import QEvent

from tests.benchmarks.material import KNOWN
from tests.benchmarks.timing import figure, spent, spread, within
from tests.benchmarks.window import cpu_seconds, opened, processes
from tests.writerid_app import driving, live, pen
from writerid_app.window import MainWindow

MOST_MB = 1000
IDLE_S = 5
# From the rows that `replay` prints, in this version and in earlier ones.
FIGURES = re.compile(
    r"Points kept +([\d,]+ of [\d,]+).*pen moves +(\d+)%.*"
    r"a verdict that includes it, wall clock +median ([\d.]+) ms, 95% ([\d.]+) ms",
    re.DOTALL,
)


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

    def note(points):
        judged.setdefault(points, time.monotonic())

    window.controller.ranked.connect(note)
    due, sent = live.play(window.canvas, ink)
    driving.settle(window)
    window.controller.ranked.disconnect(note)
    covering = np.searchsorted(list(judged), np.arange(len(ink)), side="right")
    return np.subtract(sent, due), np.array(list(judged.values()))[covering] - due


@click.command(help=__doc__)
@click.argument("other", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--data", type=Path, required=True, help="The public corpora.")
@click.option("--scratch", type=Path, required=True, help="Where the galleries are kept.")
@click.option("--minutes", default=0.5, show_default=True, help="Of writing, on each side.")
def compare(other, data, scratch, minutes):
    options = "--data", data.resolve(), "--minutes", minutes, "--scratch"
    their_points, theirs = _replayed(other, *options, scratch.resolve() / "other")
    our_points, ours = _replayed(Path(__file__).parents[2], *options, scratch.resolve())
    if our_points != their_points:
        raise click.ClickException("The two did not keep the same points.")
    print(f"\nThis checkout against {other}")
    for what, *seconds, floor, goal in zip(
        ("CPU in a second of writing", "From a point to a verdict, median", "The same, 95%"),
        ours,
        theirs,
        (0.6, 0.5, 0.5),
        (0.3, 0.2, 0.2),
        strict=True,
    ):
        within(what, *seconds, floor=floor, goal=goal)


def _replayed(checkout, *options):
    """The points kept by a checkout's own replay, and its CPU time and delays in seconds."""
    command = [sys.executable, "-m", "tests.benchmarks", "replay", *map(str, options)]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    printed = subprocess.check_output(command, cwd=checkout, env=environment, text=True)
    print(f"\n{checkout}\n{printed}", end="", flush=True)
    points, *figures = FIGURES.search(printed).groups()
    return points, np.array(figures, float) / (100, 1000, 1000)


if __name__ == "__main__":
    compare()
