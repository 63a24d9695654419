"""One writer's enrolled samples, to look through, open, move and delete."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from core.engine import Engine
from core.gallery.entries import SampleEntry, WriterEntry
from core.ink.ink import Ink
from core.ink.layout import AS_IT_IS
from core.ink.reader import layout_of
from core.sample import Sample
from core.scan.scan import Scan
from core.wording import counted
from writerid_app.dialogs.pick import NameDialog
from writerid_app.gallery_watcher import GalleryWatcher
from writerid_app.link.engine_link import EngineLink
from writerid_app.link.task import Task
from writerid_app.views.scan_view import ScanView
from writerid_app.widgets.controls import Card, button, column, row, shrinkable
from writerid_app.widgets.messages import confirm
from writerid_app.widgets.pictures import paint_sample
from writerid_app.widgets.text import ElidedLabel, isolated, plain_label


class Preview(Card):
    """Ink is painted on the card itself, and a scan is shown as it is read."""

    def __init__(self, link: EngineLink) -> None:
        super().__init__()
        self.sample: Sample | None = None
        self._layout = AS_IT_IS
        self.scan_view = ScanView(link, editable=False)
        column(self.scan_view, on=self, margin=8)
        self.scan_view.hide()

    def show_sample(self, sample: Sample | None) -> None:
        self.sample = sample
        self._layout = layout_of(sample) if isinstance(sample, Ink) else AS_IT_IS
        self.scan_view.setVisible(isinstance(sample, Scan))
        self.scan_view.set_scan(sample if isinstance(sample, Scan) else Scan(()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if isinstance(self.sample, Ink):
            room = QRectF(self.rect()).adjusted(12, 12, -12, -12)
            with QPainter(self) as painter:
                paint_sample(painter, self.sample, room, layout=self._layout)


class SamplesDialog(QDialog):
    open_requested = Signal(object)  # a Sample
    writing_requested = Signal(str)  # more of it, for this name
    change_requested = Signal(object, object, str)  # a job, its arguments, and what to say after

    def __init__(
        self, parent: QWidget, link: EngineLink, gallery: GalleryWatcher, writer: WriterEntry
    ) -> None:
        super().__init__(parent)
        self._gallery, self._writer, self._task = gallery, writer, Task(link, self)
        self.setWindowTitle("Samples")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 440)
        self.heading = ElidedLabel(role="title")
        self.list = QListWidget()
        self.list.setFixedWidth(230)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._fetch)
        self.preview = Preview(link)
        self.about = shrinkable(plain_label(role="hint", wrap=True))
        self.open_button = button("Open in the window", self._open)
        self.move_button = button("Move to…", self._move, tip="Give this sample to another writer")
        self.delete_button = button("Delete…", self._delete)
        self.add_button = button(
            "Add writing…", lambda: self.writing_requested.emit(self._writer.name)
        )
        acts = self.move_button, self.delete_button, self.open_button
        close = button("Close", self.reject)
        column(
            self.heading,
            (row(self.list, (column((self.preview, 1), self.about), 1)), 1),
            row(self.add_button, None, *acts, close),
            on=self,
            margin=16,
        ).setSpacing(10)
        self._task.failed.connect(self.about.setText)
        gallery.changed.connect(self._follow)
        self._follow()

    def hideEvent(self, event: QEvent) -> None:
        self._task.cancel()

    def _follow(self) -> None:
        found = [w for w in self._gallery.writers if w.id == self._writer.id]
        if not found:
            self.reject()
            return
        self._writer, current = found[0], max(self.list.currentRow(), 0)
        samples = self._writer.samples
        self.heading.setText(f"{isolated(self._writer.name)}, {counted(len(samples), 'sample')}")
        self.move_button.setEnabled(len(self._gallery.writers) > 1)
        self.list.clear()
        self.list.addItems([_title(number, each) for number, each in enumerate(samples, 1)])
        self.list.setCurrentRow(min(current, len(samples) - 1))

    def _fetch(self, position: int) -> None:
        self._task.cancel()
        self._show(None)
        if position >= 0:
            entry = self._writer.samples[position]
            known = {k: v for k, v in vars(entry.provenance).items() if v}
            told = (f"{k.title()}: {known[k]}" for k in ("prompt", "device", "file") if k in known)
            self.about.setText("\n".join(told))
            self._task.query("sample", Engine.sample, entry.id, on_result=self._show)

    def _show(self, sample: Sample | None) -> None:
        self.preview.show_sample(sample)
        self.open_button.setEnabled(sample is not None)

    def _open(self) -> None:
        if self.preview.sample is not None:
            self.open_requested.emit(self.preview.sample)
            self.accept()

    def _move(self) -> None:
        entry = self._writer.samples[self.list.currentRow()]
        others = [name for name in self._gallery.names if name != self._writer.name]
        question = f"Who wrote this sample, if not {isolated(self._writer.name)}?{self._if_last()}"
        if name := NameDialog(self, question, action="Move", names=others).ask():
            done = f"Moved the sample to {isolated(name)}."
            self.change_requested.emit(Engine.move_sample, (entry.id, name), done)

    def _delete(self) -> None:
        entry, name = self._writer.samples[self.list.currentRow()], isolated(self._writer.name)
        question = f"Delete this sample of {name}?{self._if_last()} This cannot be undone."
        if confirm(self, question, action="Delete"):
            self.change_requested.emit(Engine.remove_sample, (entry.id,), "Deleted the sample.")

    def _if_last(self) -> str:
        return " It is their only one, so they are removed too." * (len(self._writer.samples) == 1)


def _title(number: int, entry: SampleEntry) -> str:
    source = entry.provenance.file or entry.provenance.prompt
    date = entry.provenance.date[:16].replace("T", " ")
    return f"{number}.  {entry.medium.title()}, {date}\n{source}".strip()
