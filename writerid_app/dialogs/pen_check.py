"""What the pen really sends, and the cure for a stretched mapping."""

import sys
import time

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from core.ink.ink import Ink
from core.ink.jumps import position_jumps
from writerid_app.capture.canvas import Canvas
from writerid_app.capture.coin import coin_stretch
from writerid_app.capture.delivery import lost_share, sampling_rate
from writerid_app.capture.mapping import note_pen_checked, screen_layout, set_stretch, stretch_of
from writerid_app.widgets.controls import Card, column, pen_button, row
from writerid_app.widgets.text import plain_label

SLOW_HZ = 60
MOST_LOST = 0.02  # 98% of lines from a whiteboard or a touch screen stay below this
# Systems merge points only while a window is busy, so this one stalls as if drawing a verdict.
STALL_MS, STALL_EVERY_MS = 60, 250
FACTS = ("Device", "Rate", "Points lost", "Pressure", "Hover", "Tilt", "Screens", "Correction")
COIN = "Hold a coin on the tablet and trace around its edge in one stroke, inside the box."
MOUSE_CURE = {
    "win32": "switch on “Use Windows Ink” in the tablet's settings, under Mapping",
    "darwin": "install the tablet's driver and allow it under Privacy & Security, in "
    "Accessibility and Input Monitoring",
}.get(sys.platform, "install the Wacom or libinput driver and plug the tablet in again")
JUMPING = (
    "The pen's position jumps back and forth, so this writing cannot be used. Map the tablet to "
    "one screen in its settings, or move WriterID to the main screen."
)
LOSING = (
    "Points are lost on their way here, so fewer writers will be named. Close other programs, "
    "update the tablet's driver, and try a cable instead of a wireless link or a remote desktop."
)


class PenCheckDialog(QDialog):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Pen check")
        self._measured: float | None = None
        self.canvas = Canvas(placeholder="Write a few words, then trace a coin")
        self.canvas.guide_lines = False
        self.facts = {name: plain_label(wrap=True) for name in FACTS}
        self.advice = plain_label(role="warning", wrap=True)
        self.finding = plain_label(role="heading", wrap=True)
        self.correct_button = pen_button("Correct the stretch", self._correct, primary=True)
        self.reset_button = pen_button("Remove the correction", self._reset)

        card = Card()
        card.setFixedWidth(340)
        form = QFormLayout(card, verticalSpacing=10, horizontalSpacing=14)
        form.setContentsMargins(14, 14, 14, 14)
        for name, label in self.facts.items():
            form.addRow(plain_label(name, role="hint"), label)
        form.addRow(self.advice)
        why = (
            "A tablet is spread over all your screens, so a second monitor or a projector can "
            f"stretch writing until it looks like someone else's. {COIN}"
        )
        clear, close = pen_button("Clear", self.canvas.clear), pen_button("Close", self.accept)
        column(
            plain_label("Check the pen", role="title"),
            plain_label(why, wrap=True),
            (row((self.canvas, 1), card), 1),
            self.finding,
            row(clear, self.reset_button, None, self.correct_button, close),
            on=self,
            margin=18,
        ).setSpacing(10)
        self.resize(960, 560)
        self.canvas.changed.connect(self._describe)
        self.canvas.stroke_finished.connect(self._measure)
        self._stalling = QTimer(self, singleShot=True, interval=STALL_EVERY_MS)
        self._stalling.timeout.connect(self._stall)
        self._describe()

    def _stall(self) -> None:
        if self.canvas.writing:
            time.sleep(STALL_MS / 1000)

    def _describe(self) -> None:
        page = self.canvas.page
        ink, source = page.ink(), page.origin.source if len(page) else "pen"
        stretch = stretch_of(source)
        facts = dict.fromkeys(FACTS, "–") | {"Screens": screen_layout()}
        facts["Correction"] = "None" if stretch == 1 else f"Width divided by {stretch:.2f}"
        advice = ""
        if len(ink):
            if not self._stalling.isActive():
                self._stalling.start()
            rate, lost = sampling_rate(ink), lost_share(ink)
            facts |= self._channels(ink) | {"Device": page.origin.device}
            facts["Rate"] = f"{rate:.0f} points a second" if rate else "Keep writing"
            if rate:
                facts["Points lost"] = f"At least {lost:.0%}" if lost > MOST_LOST else "None seen"
            if position_jumps(ink):
                advice, facts["Points lost"] = JUMPING, "–"
            elif source == "mouse":
                advice = (
                    "This is arriving as a mouse. If you are holding a pen, "
                    f"{MOUSE_CURE}, then restart WriterID."
                )
            elif rate and lost > MOST_LOST:
                advice = LOSING
            elif rate and rate < SLOW_HZ:
                advice = (
                    "This is slow for a pen. A remote desktop or a virtual machine drops points."
                )
        else:
            self._offer(None, "No coin has been traced yet.")
        for name, text in facts.items():
            self.facts[name].setText(text)
        self.advice.setText(advice)
        self.reset_button.setVisible(stretch != 1)

    def _channels(self, ink: Ink) -> dict[str, str]:
        if not ink.channels:
            return dict.fromkeys(("Pressure", "Hover", "Tilt"), "None")
        pressure = ink.channels["pressure"][ink.down]
        low, high = pressure.min(), pressure.max()
        tilted = ink.channels["tilt_x"].any() or ink.channels["tilt_y"].any()
        return {
            "Pressure": f"{low:.0%} to {high:.0%}" if high > low else "Does not vary",
            "Hover": "Yes" if self.canvas.machine.hover_seen else "None so far",
            "Tilt": "Yes" if tilted else "None",
        }

    def _measure(self) -> None:
        if not (strokes := self.canvas.page.ink().strokes()):
            return
        note_pen_checked()
        self._describe()
        stretch = coin_stretch(strokes[-1])
        if stretch is None:
            self._offer(None, "To check for stretch, trace all the way round a coin.")
            return
        present = stretch_of(self.canvas.page.origin.source)
        if abs(np.log(stretch / present)) < 0.04:
            how = "as it arrives" if present == 1 else "once corrected"
            self._offer(None, f"The coin is round {how}. Writing keeps its shape.")
        elif stretch == 1:
            self._offer(stretch, "The coin is round, so the present correction is now wrong.")
        else:
            shape = "wide" if stretch > 1 else "tall"
            times = max(stretch, 1 / stretch)
            self._offer(
                stretch, f"The coin arrives {times:.2f} times too {shape}, as writing does."
            )

    def _offer(self, stretch: float | None, finding: str) -> None:
        self._measured = stretch
        self.correct_button.setEnabled(stretch is not None)
        self.finding.setText(finding)

    def _correct(self) -> None:
        assert self._measured is not None
        set_stretch(self.canvas.page.origin.source, self._measured)
        self._describe()
        self._offer(
            None, "Corrected. This holds from the next page on, whenever these screens are in use."
        )

    def _reset(self) -> None:
        page = self.canvas.page
        set_stretch(page.origin.source if len(page) else "pen", 1.0)
        self._describe()
        self._offer(None, "The correction is removed.")
