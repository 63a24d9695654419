"""What the tools share: a heading, work in the engine, and dropped files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QWidget

from core.analysis.inputs import Input
from core.ink.ink import Ink
from core.progress import Progress
from writerid_app.backend.task import Task
from writerid_app.tools import ToolContext, jobs
from writerid_app.widgets.boxes import attempt, tell
from writerid_app.widgets.choose import dropped_paths
from writerid_app.widgets.parts import Part, ThinBar, button, column, row, yielding
from writerid_app.widgets.text import plain_label


class ToolDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        context: ToolContext,
        title: str,
        *,
        size: tuple[int, int] = (1180, 680),
    ) -> None:
        super().__init__(parent)
        self.context = context
        self.setWindowTitle(title)
        self.resize(QSize(*size).boundedTo(self.screen().availableSize() * 0.94))
        self.task = Task(context.link, self)
        self.task.progressed.connect(self._show_progress)
        self.task.changed.connect(self._show_busy)
        self.task.failed.connect(self.fail)
        self.heading = plain_label(title, role="title")
        self.status = yielding(plain_label(role="hint", wrap=True))
        self.bar = ThinBar(width=200)
        self.cancel_button = button("Cancel", self.cancel)
        self.close_button = button("Close", self.reject)

    def lay_out(
        self, *body: Part | tuple[Part, int], tools: Sequence[Part] = (), acts: Sequence[Part] = ()
    ) -> None:
        """`tools` stand beside the heading, and `acts` beside Close."""
        footer = row((self.status, 1), self.bar, self.cancel_button, *acts, self.close_button)
        column(row(self.heading, None, *tools), *body, footer, on=self, margin=14).setSpacing(10)
        self.task.cancel()

    def cancel(self) -> None:
        self.task.cancel()
        self.status.setText("Cancelled.")

    def fail(self, problem: str) -> None:
        tell(self, problem)

    def save(self, path: Path | None, write: Callable[[Path], object]) -> None:
        """`path` is None if the user chose none."""
        if path and attempt(self, lambda: write(path)):
            self.status.setText(f"Saved {path.name}.")

    def has_writing(self) -> bool:
        """Whether the main window shows any."""
        sample = self.context.writing()[0]
        return not isinstance(sample, Ink) or sample.stroke_count > 0

    def take_writing(self, on_result: Callable[[Input], object]) -> None:
        if self.has_writing():
            self.task.run(jobs.window_input, *self.context.writing(), on_result=on_result)
        else:
            self.status.setText("The main window has no writing. Write there, or open a file.")

    def enable(self) -> None:
        """Enable the buttons that apply now."""

    def take(self, paths: Sequence[Path]) -> None:
        """Files or folders that were dropped, if the dialog accepts drops."""

    def done(self, result: int) -> None:
        self.task.cancel()
        super().done(result)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.take(dropped_paths(event))

    def _show_progress(self, progress: Progress | None) -> None:
        self.status.setText(f"{progress.stage}…" if progress else "")
        if progress:
            self.bar.follow(progress)

    def _show_busy(self) -> None:
        self.bar.setVisible(self.task.busy)
        self.cancel_button.setVisible(self.task.busy)
        self.enable()
