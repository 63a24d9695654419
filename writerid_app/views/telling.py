"""The stretches that weigh most for or against a writer, over the same letters as enrolled.

The RHS paper's figure 5c, of up to thirty windows in as many colours, is the other choice.
"""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QSlider, QStackedWidget, QWidget

from core.ink.ink import Ink
from writerid_app import theme
from writerid_app.controller import Controller
from writerid_app.link import why
from writerid_app.state.view_state import TELLING_COUNT, WindowSet
from writerid_app.views.idle_question import IdleQuestion
from writerid_app.views.marks import mark_of
from writerid_app.widgets.caption import Caption
from writerid_app.widgets.controls import button, column, row, with_tip
from writerid_app.widgets.letters import CloseUp, Head, LetterTable
from writerid_app.widgets.text import plain_label
from writerid_app.widgets.tiles import Tile, Tiles

if TYPE_CHECKING:
    from core.analysis.shapes import SameShapes


class TellingPane(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._question = IdleQuestion(controller, why.match)
        self._found: tuple[object, list[SameShapes]] = None, []  # with what it was asked about
        self.caption = Caption()
        self.choice = with_tip(QComboBox(), "The few that weigh most, or the RHS paper's figure")
        self.choice.addItems(["Best few", f"{TELLING_COUNT} in colour"])
        self.choice.activated.connect(lambda index: controller.look(paper=bool(index)))
        self.replay = button("", self.mark, tip="Look closely at the chosen letters")
        self.replay.setCheckable(True)
        self.threshold = QSlider(Qt.Orientation.Horizontal)
        self.threshold.setAccessibleName("Least confidence")
        self.threshold.valueChanged.connect(lambda value: controller.look(threshold=value / 100))
        self._least = plain_label()
        self._least.setFixedWidth(self.fontMetrics().horizontalAdvance("At least 99% "))
        self.grid, self.table, self.close_up = Tiles(), LetterTable(), CloseUp()
        self.grid.pointed.connect(controller.point)
        self.grid.clicked.connect(controller.select)
        self.table.pointed.connect(lambda at: None if self._paper else controller.point(at))
        self.table.clicked.connect(lambda at: None if self._paper else controller.select(at))
        self.table.opened.connect(self._open)
        self._thirty, overview, self._pages = QWidget(), QWidget(), QStackedWidget()
        column((self.grid, 1), row(self._least, (self.threshold, 1)), on=self._thirty)
        row((self._thirty, 2), (self.table, 1), on=overview).setSpacing(16)
        self._pages.addWidget(overview)
        self._pages.addWidget(self.close_up)
        column(row((self.caption, 1), self.replay, self.choice), (self._pages, 1), on=self)

    @property
    def _paper(self) -> bool:
        return self._controller.state.paper

    def arrange(self) -> None:
        state = self._controller.state
        if (whole := state.whole) is None:
            return
        self.choice.setCurrentIndex(int(self._paper))
        self._thirty.setVisible(self._paper)
        self.replay.setText("Replay these" if isinstance(whole.sample, Ink) else "Enlarge")
        if self._paper and state.on_show is not None:
            self._show_thirty(state.on_show, state.threshold_for(whole))
        else:
            self._say_which_way(whole, state.weighed)
        self.mark()

    def mark(self) -> None:
        state = self._controller.state
        on_show, current, colours = state.on_show, state.current, theme.colours()
        self.replay.setEnabled(bool(on_show))
        self._pages.setCurrentIndex(int(self.replay.isChecked() and bool(on_show)))
        if not on_show or current is None:
            self._question.withdraw()
            self._found = None, []
            self.table.show_letters([], [], [])
            self.close_up.show_letters(None, [], theme.rank_colour(0))
            return
        positions = [current] if self._paper else list(range(len(on_show)))
        found, names = self._letters(on_show, positions), ["This writing", *on_show.compared]
        heads = [
            Head(str(at + 1), mark_of(on_show, at, colours)[1], _side(on_show, at))
            for at in positions
        ]
        self.grid.mark({*state.singled_out, current})
        self.table.show_letters(found, names, heads)
        self.table.mark(() if self._paper else state.singled_out)
        at = positions.index(current)
        self.close_up.show_letters(found[at] if found else None, names, heads[at].colour)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._controller.look()  # the marks on the ink hold the old theme's colours too

    def _letters(self, on_show: WindowSet, positions: list[int]) -> list["SameShapes"]:
        """The matches for these windows, or none until the engine has found them."""
        windows = on_show.evidence.windows[positions[0] : positions[-1] + 1]
        places = windows.spans.tobytes(), windows.lines.tobytes()
        subject = on_show.sample, on_show.compared, places, self._controller.gallery.writers

        def keep(found: list["SameShapes"]) -> None:
            self._found = subject, found
            self.mark()

        if self._found[0] == subject:
            self._question.withdraw()
            return self._found[1]
        self._question.ask(subject, on_show.sample, windows, on_show.compared, on_result=keep)
        return []

    def _open(self, column: int) -> None:
        if not self._paper and self._controller.state.selected != column:
            self._controller.select(column)
        self.replay.setChecked(True)
        self.mark()

    def _say_which_way(self, whole: WindowSet, weighed: WindowSet | None) -> None:
        name, verdict = self.caption.name(whole.writer), self._controller.verdict
        if weighed is None:
            waiting = "Weighing…" if self._controller.resting else "It follows when the pen rests."
            self.caption.say(f"What speaks for or against {name}", waiting)
            return
        if not self._controller.one_hand:
            heading = f"Which parts look like {name}"
        elif verdict and verdict.writer == whole.writer:
            heading = f"What gives {name} away"
        elif (
            verdict and verdict.decision == "unknown" and whole.writer == whole.evidence.writers[0]
        ):
            heading = f"Why not even {name}, the nearest"
        else:
            heading = f"What speaks {'for' if weighed.favours else 'against'} {name}"
        key = [
            (word, theme.weight_colour(side).name()) for word, side in (("for", 1), ("against", -1))
        ]
        self.caption.say(heading, f"Telling {whole.terms}, over like shapes.", key)

    def _show_thirty(self, on_show: WindowSet, least: float) -> None:
        windows, name = on_show.evidence.windows, self.caption.name(on_show.writer)
        tiles = [
            Tile(on_show.sample, windows[rank : rank + 1], confidence, rank=rank)
            for rank, confidence in enumerate(on_show.confidence.tolist())
        ]
        slots = next(each for each in (12, 20, TELLING_COUNT) if each >= len(tiles))
        self.grid.show_tiles(tiles, slots=slots, imaginary=False)
        self._least.setText(f"At least {least:.0%}")
        with QSignalBlocker(self.threshold):
            self.threshold.setValue(round(100 * least))
        verdict = self._controller.verdict
        named = verdict and verdict.writer == on_show.writer
        self.caption.say(
            f"What looks like {name}" if tiles else f"Nothing is that like {name}",
            f"Single {on_show.terms}, by posterior."
            + ("" if named else " The whole writing does not name them."),
        )


def _side(telling: WindowSet, position: int) -> str:
    if telling.log_odds is None:
        return ""
    return "for" if telling.log_odds[position] > 0 else "against"
