"""What the tools are built on: dialogs with a heading, a Task and dropped files, and forms."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QStackedWidget, QWidget

from core.analysis.inputs import Input
from core.ink.ink import Ink
from core.progress import Progress
from writerid_app.link import jobs
from writerid_app.link.task import Task
from writerid_app.tools import ToolContext
from writerid_app.widgets import choose
from writerid_app.widgets.choose import dropped_paths
from writerid_app.widgets.controls import (
    Card,
    LayoutItem,
    ThinBar,
    button,
    column,
    empty_state,
    row,
    shrinkable,
)
from writerid_app.widgets.messages import NoticeBar, attempt, warn
from writerid_app.widgets.text import plain_label


class ToolDialog(QDialog):
    def __init__(
        self, context: ToolContext, title: str, *, size: tuple[int, int] = (1180, 680)
    ) -> None:
        super().__init__(context.parent)
        self.context = context
        self.setWindowTitle(title)
        self.resize(QSize(*size).boundedTo(self.screen().availableSize() * 0.94))
        self.task = Task(context.link, self)
        self.task.progressed.connect(self._show_progress)
        self.task.changed.connect(self._show_busy)
        self.task.failed.connect(self.fail)
        self.notices = NoticeBar()
        self.task.noticed.connect(self.notices.say)
        self.heading = plain_label(title, role="title")
        self.status = shrinkable(plain_label(role="hint", wrap=True))
        self.bar = ThinBar(width=200)
        self.cancel_button = button("Cancel", self.cancel)
        self.close_button = button("Close", self.reject)

    def lay_out(
        self,
        *body: LayoutItem | tuple[LayoutItem, int],
        tools: Sequence[LayoutItem] = (),
        acts: Sequence[LayoutItem] = (),
    ) -> None:
        """Lays the dialog out, with `tools` beside the heading and `acts` beside Close."""
        footer = row((self.status, 1), self.bar, self.cancel_button, *acts, self.close_button)
        header = row(self.heading, None, *tools)
        column(header, *body, self.notices, footer, on=self, margin=14).setSpacing(10)
        self.task.cancel()

    def cancel(self) -> None:
        self.task.cancel()
        self.status.setText("Cancelled.")

    def fail(self, problem: str) -> None:
        warn(self, problem)

    def save(self, path: Path | None, write: Callable[[Path], object]) -> None:
        """Writes to `path` and says so, unless the user chose none."""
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


class FolderDialog(ToolDialog):
    """Works through a folder. Subclasses define `take` and `write_csv`; see `lay_out_results`."""

    def __init__(self, context: ToolContext, title: str, invitation: str) -> None:
        super().__init__(context, title)
        self.setAcceptDrops(True)
        self.root = Path()  # files are named from here
        self.folder_button = button("Choose a folder…", self._choose_folder)
        self.files_button = button("Choose files…", self._choose_files)
        self.csv_button = button("Export CSV…", self._export)
        self.pages = QStackedWidget()
        column(empty_state(invitation), on=(card := Card()))
        self.pages.addWidget(card)

    def lay_out_results(self, results: QWidget, *acts: LayoutItem) -> None:
        self.pages.addWidget(results)
        tools = self.folder_button, self.files_button
        self.lay_out((self.pages, 1), tools=tools, acts=[*acts, self.csv_button])

    def begin(self, places: Sequence[Path]) -> None:
        self.root = places[0] if len(places) == 1 and places[0].is_dir() else places[0].parent
        self.pages.setCurrentIndex(1)
        self.notices.dismiss()

    def name_of(self, path: Path) -> str:
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)

    def write_csv(self, path: Path) -> None:
        raise NotImplementedError

    def _choose_folder(self) -> None:
        if folder := choose.folder(self, self.windowTitle()):
            self.take([folder])

    def _choose_files(self) -> None:
        self.take(choose.samples_to_open(self, self.windowTitle()))

    def _export(self) -> None:
        self.save(choose.file_to_save(self, "Export", "results", "CSV (*.csv)"), self.write_csv)


class PathField(QWidget):
    """A path that can be typed, or chosen with `browse`."""

    def __init__(self, placeholder: str, browse: Callable[[], Path | None]) -> None:
        super().__init__()
        self.text = QLineEdit(placeholderText=placeholder)
        row(self.text, button("Choose…", lambda: self.set_path(browse() or self.path())), on=self)

    def path(self) -> Path | None:
        """What is typed without a folder lies in the user's home, not wherever we were started."""
        text = self.text.text().strip().strip('"')
        return Path.home() / text.removeprefix("~/") if text else None

    def set_path(self, path: Path | None) -> None:
        self.text.setText(str(path.absolute()) if path else "")


def on_paper(thumbnail: bytes, size: tuple[int, int]) -> QIcon:
    """On framed white paper of one size, so that samples line up and stand apart."""
    picture, paper = QPixmap(), QPixmap(QSize(*size) * 2)
    picture.loadFromData(thumbnail)
    paper.fill(Qt.GlobalColor.white)
    with QPainter(paper) as painter:
        painter.drawPixmap(paper.rect().center() - picture.rect().center(), picture)
        painter.setPen(QPen(Qt.GlobalColor.lightGray, 4))
        painter.drawRect(paper.rect())
    return QIcon(paper)


def form(fields: Mapping[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(10)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for label, field in fields.items():
        layout.addRow(label, field)
    return layout
