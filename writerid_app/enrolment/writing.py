"""The second page of an enrolment: lines are written, or files added, until there is enough."""

from functools import partial
from math import ceil

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from core.engine import Engine
from core.gallery.digest import digest_of
from core.gallery.entries import Provenance
from core.identity.enrolment import ENOUGH_WORDS
from core.sample import Medium, Sample, medium_of
from core.scan.overlay import Overlay
from core.scan.scan import Scan
from core.wording import counted
from writerid_app.capture.copybook import Copybook
from writerid_app.dialogs.file_queue import FileIntake
from writerid_app.enrolment.draft import Draft, Piece
from writerid_app.enrolment.pieces import PieceCard, PieceList
from writerid_app.link.engine_link import EngineLink
from writerid_app.link.jobs import appraise, enrolled_words
from writerid_app.link.task import Task
from writerid_app.views.scan_view import ScanView
from writerid_app.widgets.controls import ThinBar, button, column, pen_button, row, set_primary
from writerid_app.widgets.text import plain_label

SCRIPTS = "Enrol in each script that this person will use."
REGIONS = "Drag a box around each part that this person wrote. Mask leaves things out."
METER_STEPS = 1000


class WritingPage(QWidget):
    finished = Signal()
    files_wanted = Signal()
    renaming = Signal()
    left = Signal()
    failed = Signal(str)

    def __init__(self, link: EngineLink) -> None:
        super().__init__()
        self._link, self._task = link, Task(link, self)
        self._task.failed.connect(self.failed)
        self._draft: Draft
        self._enrolled_words: dict[Medium, float] = {}
        self._canvas_words = 0.0
        self.files = FileIntake(link, self)
        self.copybook = Copybook()
        self.canvas = self.copybook.canvas
        self.pieces = PieceList("Finished lines appear here, and any of them can be redone.")
        self.meter = ThinBar()
        self.meter.setMaximum(METER_STEPS)
        self.needed = plain_label(role="heading")
        self.files_button = pen_button("Add files…", self.files_wanted.emit)
        self.name_button = pen_button("Change the name", self.renaming.emit)
        self.cancel_button = pen_button("Cancel", self.left.emit)
        self.finish_button = pen_button("Finish and check", self._finish)

        side = QWidget()
        side.setFixedWidth(330)
        advice = plain_label(SCRIPTS, role="hint", wrap=True)
        column(self.needed, self.meter, advice, (self.pieces, 1), self.files_button, on=side)
        body = row((self.copybook, 1), side)
        body.setSpacing(18)
        footer = row(self.cancel_button, self.name_button, None, self.finish_button)
        column((body, 1), footer, on=self).setSpacing(14)
        self.files.read.connect(self.add)
        self.files.failed.connect(self.failed)
        self.files.changed.connect(self._show_meter)
        self.copybook.written.connect(self.add)
        self.copybook.prompted.connect(lambda: self._draft.remember("prompt", self.copybook.prompt))
        self.canvas.changed.connect(self._canvas_changed)
        self.canvas.stroke_finished.connect(self._measure_canvas)

    @property
    def words(self) -> float:
        """In the medium that was used last, since ink is never compared with scans."""
        pieces, medium = self._draft.pieces, self._medium()
        added = sum(piece.words for piece in pieces if medium_of(piece.sample) == medium)
        return self._enrolled_words.get(medium, 0.0) + added + self._canvas_words

    def take(self, draft: Draft) -> None:
        """Work on `draft` from now on."""
        self._draft, self._enrolled_words = draft, {}
        prompt = draft.recall("prompt")
        self.copybook.wipe()
        self.canvas.keep_draft(draft.canvas_path)
        self.copybook.start_at(len(draft.pieces))
        if prompt and prompt != self.copybook.prompt:
            self.copybook.ask_again(prompt)
        for piece in draft.pieces:
            self._measure(piece)
        self._show_pieces()

    def write_as(self, name: str, *, samples: int) -> None:
        """Someone with `samples` enrolled gets credit for them, and prompts that are new."""
        self._enrolled_words = {}
        self._task.cancel_query("enrol writer")
        if samples:
            self._task.query("enrol writer", enrolled_words, name, on_result=self._credit)
            prompted = any(piece.provenance.prompt for piece in self._draft.pieces)
            if not prompted and not len(self.canvas.page):
                self.copybook.start_at(samples)
        self._show_meter()

    def add(self, sample: Sample, provenance: Provenance) -> None:
        digest = digest_of(sample)
        if any(piece.digest == digest for piece in self._draft.pieces):
            self.failed.emit(f"{provenance.file or 'That line'} has been added already.")
            return
        piece = self._draft.add(sample, provenance)
        if provenance.prompt:
            piece.words = self._canvas_words  # so that the meter does not dip meanwhile
        self._measure(piece)
        self._show_pieces()

    def remove(self, *pieces: Piece) -> None:
        for piece in pieces:
            self._draft.remove(piece)
        self._show_pieces()

    def stop(self) -> None:
        """Forget every question that is still with the engine."""
        self.files.stop()
        self._task.cancel()

    def _medium(self) -> Medium:
        pieces = self._draft.pieces
        return medium_of(pieces[-1].sample) if pieces and not len(self.canvas.page) else "ink"

    def _finish(self) -> None:
        self.copybook.submit()
        self.finished.emit()

    def _credit(self, words: dict[Medium, float]) -> None:
        self._enrolled_words = words
        self._show_meter()

    def _measure(self, piece: Piece) -> None:
        def measured(appraisal: tuple[float, str]) -> None:
            piece.words, piece.problem = appraisal
            if piece.problem:
                self._show_pieces()
            self._show_meter()

        def laid_out(overlays: list[Overlay]) -> None:
            piece.overlay = next((each for each in overlays if each.lines), overlays[0])
            self._show_pieces()

        key = f"enrol {piece.path.name}"
        self._task.query(key, appraise, piece.sample, on_result=measured)
        if isinstance(piece.sample, Scan):
            self._task.query(f"{key} overlays", Engine.overlays, piece.sample, on_result=laid_out)

    def _canvas_changed(self) -> None:
        if not len(self.canvas.page):
            self._task.cancel_query("enrol canvas")
            self._canvas_measured(0.0)
        elif not self.canvas.writing:
            self._measure_canvas()

    def _measure_canvas(self) -> None:
        inks = [self.canvas.ink()]
        self._task.query("enrol canvas", Engine.measure, inks, on_result=self._canvas_measured)
        self._show_meter()

    def _canvas_measured(self, words: float) -> None:
        self._canvas_words = words
        self._show_meter()

    def _show_meter(self) -> None:
        missing = ceil(ENOUGH_WORDS - self.words)
        self.meter.setValue(round(METER_STEPS * min(self.words / ENOUGH_WORDS, 1)))
        enough = missing <= 0
        more = f"About {counted(missing, 'more word')} needed"
        more = "That is enough, though more helps" if enough else more
        self.needed.setText("Reading the files…" if self.files.busy else more)
        usable = any(not piece.problem for piece in self._draft.pieces)
        self.finish_button.setEnabled((usable or len(self.canvas.page) > 0) and not self.files.busy)
        set_primary(self.finish_button, enough)
        set_primary(self.copybook.next_button, not enough)

    def _show_pieces(self) -> None:
        self.pieces.show_cards([self._card(piece) for piece in reversed(self._draft.pieces)])
        self._show_meter()

    def _card(self, piece: Piece) -> PieceCard:
        buttons = [button("✕", partial(self.remove, piece), tip="Leave this out")]
        buttons[0].setAccessibleName("Remove")
        if piece.provenance.prompt:
            buttons.insert(0, button("Redo", partial(self._redo, piece)))
        elif isinstance(piece.sample, Scan):
            tip = "See what is read, choose the part that this person wrote, or rotate a page"
            buttons.insert(0, button("Region…", partial(self._choose_region, piece), tip=tip))
        caption = "\n".join(filter(None, (piece.title, piece.problem or _reading_of(piece))))
        return PieceCard(piece, caption, *buttons, warning=bool(piece.problem))

    def _redo(self, piece: Piece) -> None:
        self.copybook.submit()  # a line in progress is kept, under its own prompt
        self.remove(piece)
        self.copybook.ask_again(piece.provenance.prompt)

    def _choose_region(self, piece: Piece) -> None:
        def keep() -> None:
            self._draft.revise(piece, view.scan())
            self._measure(piece)
            self._show_pieces()

        assert isinstance(piece.sample, Scan)
        dialog, view = QDialog(self), ScanView(self._link)
        dialog.setWindowTitle("Choose what this person wrote")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        view.set_scan(piece.sample)
        view.region_button.click()
        use = pen_button("Use this", dialog.accept, primary=True)
        footer = row(pen_button("Cancel", dialog.reject), None, use)
        column(plain_label(REGIONS, wrap=True), (view, 1), footer, on=dialog, margin=12)
        dialog.accepted.connect(keep)
        dialog.resize(self.size())
        dialog.open()


def _reading_of(piece: Piece) -> str:
    """What was read on the page that a scan's card shows."""
    if not (piece.overlay and isinstance(piece.sample, Scan)):
        return ""
    page = f"Page {piece.overlay.page + 1}: " * (len(piece.sample.pages) > 1)
    return page + ". ".join(text for _, text in piece.overlay.legend)
