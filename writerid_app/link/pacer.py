"""Repeats a question about something that keeps changing, as often as its cost allows."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

PERIOD_MS = 64  # from one question to the next; the CPU time and the delay both follow from it
DUTY = 1 / 3  # the most of the engine's time that they take, on a slow computer or a full page
LONGEST_GAP_MS = 200  # after an answer, so that one which had to load the models holds nothing up


class Pacer(QObject):
    """Keeps one question at a time with the engine, at an even pace unless they cost too much."""

    due = Signal()  # ask now, and call `answered` afterwards

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted = self._asked = False
        self._gap = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._gap.timeout.connect(self._ask_if_due)

    @property
    def waiting(self) -> bool:
        """Whether some change has not been answered for yet."""
        return self._wanted or self._asked

    def changed(self) -> None:
        self._wanted = True
        self._ask_if_due()

    def answered(self, *, cost_s: float) -> None:
        self._asked = False
        gap_ms = 1000 * cost_s * (1 / DUTY - 1)
        if gap_ms > self._gap.remainingTime():
            self._gap.start(round(min(gap_ms, LONGEST_GAP_MS)))

    def reset(self) -> None:
        """No answer is coming, and none is wanted."""
        self._wanted = self._asked = False
        self._gap.stop()

    def _ask_if_due(self) -> None:
        if self._wanted and not self._asked and not self._gap.isActive():
            self._wanted, self._asked = False, True
            self._gap.start(PERIOD_MS)
            self.due.emit()
