"""What the analysis dialogs share: a heading, work in the engine, and dropped files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QProgressBar

from core.progress import Progress
from writerid_app.link import Ticket
from writerid_app.widgets.boxes import attempt, tell
from writerid_app.widgets.choose import dropped_paths
from writerid_app.widgets.parts import Part, button, column, row, yielding
from writerid_app.widgets.text import plain_label

if TYPE_CHECKING:
    from writerid_app.window import MainWindow


class AnalysisDialog(QDialog):
    """Does one thing at a time: asking for more cancels what was being done."""

    def __init__(
        self, window: "MainWindow", title: str, *, size: tuple[int, int] = (1180, 680)
    ) -> None:
        super().__init__(window)
        self.main = window
        self.setWindowTitle(title)
        self.resize(QSize(*size).boundedTo(self.screen().availableSize() * 0.94))
        self._ticket: Ticket | None = None
        self.heading = plain_label(title, role="title")
        self.status = yielding(plain_label(role="hint", wrap=True))
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(200, 8)
        self.cancel_button = button("Cancel", self.cancel)
        self.close_button = button("Close", self.reject)

    @property
    def busy(self) -> bool:
        return self._ticket is not None

    def lay_out(
        self, *body: Part | tuple[Part, int], tools: Sequence[Part] = (), acts: Sequence[Part] = ()
    ) -> None:
        """`tools` stand beside the heading, and `acts` beside Close."""
        footer = row((self.status, 1), self.bar, self.cancel_button, *acts, self.close_button)
        column(row(self.heading, None, *tools), *body, footer, on=self, margin=14).setSpacing(10)
        self.stop()

    def ask(
        self,
        job: Callable[..., Any],
        *args: Any,
        then: Callable[[Any], object],
        otherwise: Callable[[str], object] | None = None,
        stage: Progress | None = None,
    ) -> None:
        """Run a job that takes a listener. `stage` is shown in place of its own progress."""

        def ending(act: Callable[[Any], object]) -> Callable[[Any], None]:
            def end(answer: Any) -> None:
                self._ticket = None
                self.status.clear()
                act(answer)
                self._show_busy()

            return end

        if self._ticket:
            self._ticket.cancel()
        self._ticket = self.main.link.request(
            job,
            *args,
            on_result=ending(then),
            on_error=ending(otherwise or self.fail),
            on_progress=lambda progress: self._show_progress(stage or progress),
        )
        self._show_progress(stage or Progress("Reading the writing", 0, 0))
        self._show_busy()

    def stop(self) -> None:
        if self._ticket:
            self._ticket.cancel()
        self._ticket = None
        self.status.clear()
        self._show_busy()

    def cancel(self) -> None:
        self.stop()
        self.status.setText("Cancelled.")

    def fail(self, problem: str) -> None:
        tell(self, problem)

    def save(self, path: Path | None, write: Callable[[Path], object]) -> None:
        """`path` is None if the user chose none."""
        if path and attempt(self, lambda: write(path)):
            self.status.setText(f"Saved {path.name}.")

    def enable(self) -> None:
        """Enable the buttons that apply now."""

    def take(self, paths: Sequence[Path]) -> None:
        """Files or folders that were dropped, if the dialog accepts drops."""

    def done(self, result: int) -> None:
        self.stop()
        super().done(result)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.take(dropped_paths(event))

    def _show_progress(self, progress: Progress) -> None:
        self.status.setText(f"{progress.stage}…")
        self.bar.setRange(0, progress.total)
        self.bar.setValue(progress.done)

    def _show_busy(self) -> None:
        self.bar.setVisible(self.busy)
        self.cancel_button.setVisible(self.busy)
        self.enable()
