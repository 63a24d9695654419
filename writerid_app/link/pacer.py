"""Repeats a question about something that keeps changing, as often as its cost allows."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

DUTY = 0.11  # the share of the engine's time that the questions take
# Between an answer and the next question. A screen shows nothing faster than the first, and a
# slow computer must still follow the pen.
SHORTEST_GAP_MS, LONGEST_GAP_MS = 30, 80


class Pacer(QObject):
    """Keeps one question at a time with the engine, and a gap after each in step with its cost."""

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
        self._gap.start(round(min(max(gap_ms, SHORTEST_GAP_MS), LONGEST_GAP_MS)))

    def reset(self) -> None:
        """No answer is coming, and none is wanted."""
        self._wanted = self._asked = False

    def _ask_if_due(self) -> None:
        if self._wanted and not self._asked and not self._gap.isActive():
            self._wanted, self._asked = False, True
            self.due.emit()
