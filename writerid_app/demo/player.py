"""Replays the cast on the window's canvas. Verdicts come from the engine, as for anyone."""

from PySide6.QtCore import QObject, QTimer

from core.ink.ink import Ink
from writerid_app.demo.cast import enrol_cast, turns
from writerid_app.window import MainWindow

SPEED = 2.0  # times life
PAUSE_MS = 4000  # for reading the verdict
TAKE_OVER = "Write on the canvas to take over."
TAKEN_OVER = (
    "Demonstration: the enrolled writers are synthetic. This gallery, and anyone you enrol in "
    "it, is thrown away when the window closes."
)


class DemoPlayer(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._gallery = window, window.link.gallery
        self._turns = turns()
        self._ink: Ink | None = None
        self.running = True
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self.next_turn)
        window.canvas.replay_finished.connect(self._pause.start)
        window.canvas.changed.connect(self._notice_user)
        window.set_banner("Demonstration: enrolling synthetic writers in a throw-away gallery…")
        window.link.request(
            enrol_cast, on_result=lambda _: self.next_turn(), on_progress=lambda _: None
        )

    def next_turn(self) -> None:
        self._notice_user()
        if not self.running:
            return
        turn = next(self._turns)
        who = turn.writer or "A synthetic stranger, who is not enrolled,"
        self._window.set_banner(
            f"Demonstration with synthetic writers. {who} is writing. {TAKE_OVER}"
        )
        self._window.editor.next_person()
        self._ink = turn.ink
        self._window.canvas.replay(turn.ink, speed=SPEED)

    def _notice_user(self) -> None:
        """Whatever else is written or opened stays, and the show is over."""
        window, page = self._window, self._window.canvas.page
        if window.link.gallery != self._gallery:
            self.running = False
            window.set_banner("")
        elif (len(page) and page.opened is not self._ink) or not isinstance(
            window.editor.sample(), Ink
        ):
            self.running = False
            window.set_banner(TAKEN_OVER)
