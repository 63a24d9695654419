"""The foot of the window: work in progress, and how the engine is set."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from core.progress import Progress
from writerid_app.controller import Controller
from writerid_app.widgets.controls import ThinBar
from writerid_app.widgets.text import plain_label

PATIENCE_MS = 400  # work that is over sooner shows no bar
AIM = (
    "An aim, measured on other people's writing. Your script, tablet and class may differ.\n"
    "Decide ▸ Scoreboard shows how it goes for you."
)


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._controller = controller
        self.stage, self.engine = plain_label(), plain_label(role="hint")
        self.engine.setToolTip(AIM)
        self.bar = ThinBar(width=200)
        for widget in (self.stage, self.bar, self.engine):
            self.addPermanentWidget(widget)
        self.setContentsMargins(8, 0, 8, 2)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self.stage.show)
        self._patience.timeout.connect(self.bar.show)
        controller.progressed.connect(self._show_progress)
        controller.configured.connect(self._show_engine)
        self._show_progress(None)
        self._show_engine()

    def report(self, done: str) -> None:
        self.showMessage(done, 8000)

    def _show_progress(self, progress: Progress | None) -> None:
        if progress is None:
            self._patience.stop()
            self.stage.hide()
            self.bar.hide()
            return
        self.stage.setText(progress.stage)
        self.bar.follow(progress)
        if self.bar.isHidden() and not self._patience.isActive():
            self._patience.start()

    def _show_engine(self) -> None:
        options = self._controller.link.options
        parts = [
            f"Aims to name at most {100 * options.false_naming_rate:g}% of strangers",
            *(model.name for model in options.models),
            self._controller.device or "Starting the engine…",
        ]
        self.engine.setText("   ·   ".join(parts))
