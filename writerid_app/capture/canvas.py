"""The widget that people write on."""

from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.gallery.entries import Provenance
from core.ink.ink import Ink
from core.ink.layout import AS_IT_IS
from core.ink.reader import layout_of
from core.letter_height import letter_height
from writerid_app.capture.autosave import load_draft, save_draft
from writerid_app.capture.ink_cache import InkCache, RenderState
from writerid_app.capture.page import Origin
from writerid_app.capture.surface import Surface
from writerid_app.theme import colours
from writerid_app.widgets.painting import BADGE, Floats, Highlight, View, pace_ms, paint_highlights

FRAME_MS = 16  # keeps up with a screen of 60 Hz
DRAFT_MS = 250
LINE_SPACING = 84  # pixels
MARGIN = 24  # pixels
TALLEST_LETTER = 36  # pixels; opened ink is enlarged no further
POINTING_REACH = 14  # pixels
INK_REACH, MARK_REACH = 4, 3 * BADGE  # pixels from a point to the edge of its line, and of its mark


class Replay:
    def __init__(self, ink: Ink, *, speed: float) -> None:
        self._due = monotonic() + pace_ms(ink) / 1000 / speed
        self._ink = ink
        self.shown = 0  # points

    @property
    def done(self) -> bool:
        return self.shown == len(self._ink)

    def advance(self) -> bool:
        """Show the points that are due, and say whether a stroke ended among them."""
        before, self.shown = self.shown, int(np.searchsorted(self._due, monotonic(), "right"))
        rows = slice(before, self.shown + 1)
        down, start = self._ink.down[rows], self._ink.start[rows]
        return self.done or bool((down[:-1] & (start[1:] | ~down[1:])).any())


class Canvas(Surface):
    changed = Signal()  # at most once a frame while points arrive
    stroke_finished = Signal()
    pointed = Signal(int)  # the point under a hovering pen or mouse, or -1
    replay_finished = Signal()  # it ran to its end

    def __init__(self, parent: QWidget | None = None, *, placeholder: str = "Write here") -> None:
        super().__init__(parent)
        self.placeholder = placeholder
        self.guide_lines = True
        self._cache = InkCache(self._shown, self._paint_paper)
        self._layout = AS_IT_IS  # of opened ink, which is shown upright and kept as it lies
        self._imaginary = False
        self._highlights: Sequence[Highlight] = ()
        self._replay: Replay | None = None
        self._draft: Path | None = None
        self._announced = (self.page.edition, 0)
        self._settled = 0  # the point from which the picture may differ from that last asked for
        self._stale = False  # whether the next frame has something to paint
        self._finished = 0
        self._pointer: QPointF | None = None
        self._pointed = -1
        self._frame = QTimer(self, singleShot=True, interval=FRAME_MS)
        self._frame.setTimerType(Qt.TimerType.PreciseTimer)
        self._frame.timeout.connect(self._next_frame)
        self._saving = QTimer(self, singleShot=True, interval=DRAFT_MS)
        self._saving.timeout.connect(self._save_draft)
        self.setMinimumSize(240, LINE_SPACING + MARGIN)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Writing canvas")

    @property
    def writing(self) -> bool:
        return self.machine.drawing is not None

    @property
    def replaying(self) -> bool:
        return self._replay is not None

    def ink(self) -> Ink:
        """What is shown, corrected for a stretched mapping if it was written here."""
        ink = self._so_far(0)
        if self.page.opened is not None or self.page.origin.stretch == 1:
            return ink
        return ink.transformed(np.diag([1 / self.page.origin.stretch, 1]))

    def provenance(self) -> Provenance:
        if self.page.opened is not None or not len(self.page):
            return Provenance()
        return Provenance(device=self.page.origin.device, screen=self.page.origin.screen)

    def set_ink(self, ink: Ink) -> None:
        """Show `ink`, fitted to the view. Writing over it starts a fresh page."""
        self.machine.interrupt()
        self.page.open(ink)
        self._announce()

    def replay(self, ink: Ink, *, speed: float = 1.0) -> None:
        """As `set_ink`, but `ink()` grows at the pace of the writing."""
        self.machine.interrupt()
        self.page.open(ink)
        self._announce(Replay(ink, speed=speed) if len(ink) else None)
        self._frame.start()

    def stop_replay(self) -> None:
        """Show the rest at once."""
        self._replay = None
        self._announce()

    def clear(self) -> None:
        self.set_ink(Ink.from_strokes([]))

    def start_from(self, first: int) -> None:
        """Take away the writing before this point, within the reach of Undo."""
        self.machine.interrupt()
        self.page.start_from(first)
        self._announce()

    def undo(self) -> None:
        """Take back the last stroke, erasure or clearing."""
        self.machine.interrupt()
        self.page.undo()
        self._announce()

    def set_show_imaginary(self, show: bool) -> None:
        if show != self._imaginary:
            self._imaginary = show
            self.update()

    def set_highlights(self, highlights: Sequence[Highlight]) -> None:
        """They last until the points that they index are removed or replaced."""
        before, self._highlights = self._highlights, tuple(highlights)
        if before != self._highlights:
            spans = np.array([each[:2] for each in (*before, *self._highlights)])
            self._repaint_around(self._places(0)[spans.min() : spans.max() + 1], MARK_REACH)

    def keep_draft(self, path: Path, *, unless: Callable[[Ink], bool] = lambda _: False) -> None:
        """Keep the writing in `path` from now on, and carry on from what is there."""
        self._draft, self._needs_no_draft = path, unless
        ink, notes = load_draft(path) or (None, {})
        if isinstance(ink, Ink):
            if notes:
                self.page.resume(ink, Origin(**notes))
            else:
                self.page.open(ink)
            self._announce()

    def drop_needless_draft(self) -> bool:
        """Deletes the draft if there is nothing that it need keep, and says whether that is so."""
        assert self._draft
        if needless := not len(self.page) or self._needs_no_draft(self.ink()):
            self._draft.unlink(missing_ok=True)
        return needless

    def paint_ink(self, painter: QPainter) -> None:
        """The ink and highlights as on screen, in the widget's coordinates, with no paper."""
        self._look().paint(painter, self._shown(0))
        paint_highlights(painter, self._shown(0), self.view, self._highlights)

    def sizeHint(self) -> QSize:
        return QSize(800, 3 * LINE_SPACING + MARGIN)

    def after_input(self, position: QPointF | None) -> None:
        self._pointer = position
        if self._finished != self.machine.finished or self._announced[0] != self.page.edition:
            self._announce()
        if not self._frame.isActive():
            self._frame.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            growing = self.writing or self.replaying
            self._cache.paint(painter, self._look(), self._highlights, growing=growing)
            if not len(self.page):
                self._paint_placeholder(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._saving.isActive():
            self._save_draft()

    def _shown(self, first: int) -> Ink:
        ink = self._so_far(first)
        return ink if self.page.opened is None else self._layout.upright(ink)

    def _places(self, first: int) -> Floats:
        """Those of `_shown`, without its copying."""
        return self.page.places(first) if self.page.opened is None else self._shown(first).xy

    def _so_far(self, first: int) -> Ink:
        if self._replay and self.page.opened is not None:
            return self.page.opened[first : self._replay.shown]
        return self.page.ink(first)

    def _look(self) -> RenderState:
        ratio = self.devicePixelRatioF()
        return RenderState(
            self.page.edition, self.size(), ratio, self.view, colours(), self._imaginary
        )

    def _next_frame(self) -> None:
        if replay := self._replay:
            stroke_ended = replay.advance()
            self._replay = None if replay.done else replay
            self._frame.start()
            self._announce()
            if stroke_ended:
                self.stroke_finished.emit()
            if replay.done:
                self.replay_finished.emit()
        else:
            if self._stale or self._announced[1] != len(self.page):
                self._frame.start()  # waiting for the next point would make the beat uneven
            self._announce()
        if self._stale:
            self._repaint_around(self._places(self._settled), INK_REACH)
            self._settled, self._stale = self._cache.settled(self._look()), False
        if (pointed := self._point_under_pointer()) != self._pointed:
            self._pointed = pointed
            self.pointed.emit(pointed)

    def _announce(self, replay: Replay | None = None) -> None:
        """Tell the listeners whatever has happened since they were last told."""
        afresh = self.page.edition != self._announced[0] or not self._announced[1]
        if self.page.edition != self._announced[0]:
            self._replay, self._highlights = replay, ()
            self._layout = AS_IT_IS if self.page.opened is None else layout_of(self.page.opened)
            self._fit()
        state = (self.page.edition, self._replay.shown if self._replay else len(self.page))
        finished = self._finished != self.machine.finished
        changed = state != self._announced
        self._announced, self._finished = state, self.machine.finished
        if changed and afresh:
            self._settled = 0
            self.update()
        elif changed or finished:
            self._stale = True
        if changed:
            if self._draft and not self._replay and not self._saving.isActive():
                self._saving.start(DRAFT_MS if len(self.page) else 0)
            self.changed.emit()
        if finished:
            self.stroke_finished.emit()

    def _repaint_around(self, xy: Floats, reach: int) -> None:
        if len(xy):
            x, y = self.view.place(xy).clip(0, max(self.width(), self.height())).T.tolist()
            left, top = int(min(x)) - reach, int(min(y)) - reach
            self.update(left, top, int(max(x)) + reach - left, int(max(y)) + reach - top)

    def _fit(self) -> None:
        """Opened ink fills the view. Written ink stays put, and shrinks only if it must."""
        ink = self._layout.upright(self.page.ink())
        xy = ink.xy[ink.down]
        if self.page.opened is not None:
            room = QRectF(self.rect()).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
            height = letter_height(xy, ink.start[ink.down])
            self.view = View.fitting(xy, room, most=TALLEST_LETTER / height if height else 1.0)
        elif not self.writing or len(ink) == 1:
            overflow = (xy / (self.width(), self.height())).max(initial=0.0)
            self.view = View(0.98 / overflow if overflow > 1 else 1.0)

    def _point_under_pointer(self) -> int:
        if self._pointer is None or self.writing or not len(ink := self._shown(0)):
            return -1
        distances = np.hypot(*(self.view.place(ink.xy) - self._pointer.toTuple()).T)
        distances[~ink.down] = np.inf
        return int(distances.argmin()) if distances.min() <= POINTING_REACH else -1

    def _paint_paper(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours().line))
        painter.setBrush(QColor(colours().paper))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        if self.guide_lines and self.page.opened is None:
            spacing = max(round(LINE_SPACING * self.view.scale), 12)
            for y in range(spacing, self.height() - MARGIN // 2, spacing):
                painter.drawLine(QLineF(MARGIN, y + 0.5, self.width() - MARGIN, y + 0.5))

    def _paint_placeholder(self, painter: QPainter) -> None:
        painter.setPen(QColor(colours().muted))
        first_line = QRectF(MARGIN, 0, self.width() - 2 * MARGIN, LINE_SPACING - 8)
        flags = Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
        painter.drawText(first_line, flags, self.placeholder)

    def _save_draft(self) -> None:
        self._saving.stop()
        assert self._draft
        if self.writing and self.isVisible():  # the disk must not hold up a moving pen
            self._saving.start(2 * FRAME_MS)
        elif not self.drop_needless_draft():
            notes = self.page.origin._asdict() if self.page.opened is None else {}
            save_draft(self._draft, self.page.ink(), notes)
