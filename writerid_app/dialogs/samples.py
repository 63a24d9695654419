"""One writer's enrolled samples, to look through, open, move and delete."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QListWidget

from core.engine import Engine
from core.gallery.entries import SampleEntry, WriterEntry
from core.sample import Sample
from core.wording import counted
from writerid_app import jobs
from writerid_app.dialogs.pick import NameDialog
from writerid_app.widgets.boxes import confirm
from writerid_app.widgets.parts import Card, button, column, row, yielding
from writerid_app.widgets.pictures import paint_sample
from writerid_app.widgets.text import isolated, plain_label

if TYPE_CHECKING:
    from writerid_app.window import MainWindow


class Preview(Card):
    sample: Sample | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.sample is not None:
            with QPainter(self) as painter:
                paint_sample(painter, self.sample, QRectF(self.rect()).adjusted(12, 12, -12, -12))


class SamplesDialog(QDialog):
    def __init__(self, window: "MainWindow", writer: WriterEntry) -> None:
        super().__init__(window)
        self._window, self._writer = window, writer
        self.setWindowTitle("Samples")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 440)
        self.heading = yielding(plain_label(role="title"))
        self.list = QListWidget()
        self.list.setFixedWidth(230)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._fetch)
        self.preview = Preview()
        self.about = yielding(plain_label(role="hint", wrap=True))
        self.open_button = button("Open in the window", self._open)
        self.move_button = button("Move to…", self._move, tip="Give this sample to another writer")
        self.delete_button = button("Delete…", self._delete)
        self.add_button = button("Add writing…", lambda: window.enrol(name=self._writer.name))
        acts = self.move_button, self.delete_button, self.open_button
        close = button("Close", self.reject)
        column(
            self.heading,
            (row(self.list, (column((self.preview, 1), self.about), 1)), 1),
            row(self.add_button, None, *acts, close),
            on=self,
            margin=16,
        ).setSpacing(10)
        window.session.gallery.changed.connect(self._follow)
        self._follow()

    def hideEvent(self, event: QEvent) -> None:
        self._window.link.cancel_all("sample")

    def _follow(self) -> None:
        found = [w for w in self._window.session.gallery.writers if w.id == self._writer.id]
        if not found:
            self.reject()
            return
        self._writer, current = found[0], max(self.list.currentRow(), 0)
        samples = self._writer.samples
        self.heading.setText(f"{isolated(self._writer.name)}, {counted(len(samples), 'sample')}")
        self.move_button.setEnabled(len(self._window.session.gallery.writers) > 1)
        self.list.clear()
        self.list.addItems([_title(number, each) for number, each in enumerate(samples, 1)])
        self.list.setCurrentRow(min(current, len(samples) - 1))

    def _fetch(self, position: int) -> None:
        link = self._window.link
        link.cancel_all("sample")
        self._show(None)
        if position >= 0:
            entry = self._writer.samples[position]
            known = {k: v for k, v in vars(entry.provenance).items() if v}
            told = (f"{k.title()}: {known[k]}" for k in ("prompt", "device", "file") if k in known)
            self.about.setText("\n".join(told))
            failed = self.about.setText
            link.request(
                Engine.sample, entry.id, key="sample", on_result=self._show, on_error=failed
            )

    def _show(self, sample: Sample | None) -> None:
        self.preview.sample = sample
        self.preview.update()
        self.open_button.setEnabled(sample is not None)

    def _open(self) -> None:
        if self.preview.sample is not None:
            self._window.desk.open(self.preview.sample)
            self.accept()

    def _move(self) -> None:
        entry = self._writer.samples[self.list.currentRow()]
        others = [name for name in self._window.session.gallery.names if name != self._writer.name]
        question = f"Who wrote this sample, if not {isolated(self._writer.name)}?{self._if_last()}"
        if name := NameDialog(self._window, question, action="Move", names=others).ask():
            done = f"Moved the sample to {isolated(name)}."
            self._window.writers.change(jobs.move_sample, entry.id, name, done=done)

    def _delete(self) -> None:
        entry, name = self._writer.samples[self.list.currentRow()], isolated(self._writer.name)
        question = f"Delete this sample of {name}?{self._if_last()} This cannot be undone."
        if confirm(self._window, question, action="Delete"):
            self._window.writers.change(Engine.remove_sample, entry.id, done="Deleted the sample.")

    def _if_last(self) -> str:
        return " It is their only one, so they are removed too." * (len(self._writer.samples) == 1)


def _title(number: int, entry: SampleEntry) -> str:
    source = entry.provenance.file or entry.provenance.prompt
    date = entry.provenance.date[:16].replace("T", " ")
    return f"{number}.  {entry.medium.title()}, {date}\n{source}".strip()
