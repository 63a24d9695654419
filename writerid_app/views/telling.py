"""The RHS paper's figure 5c: the windows that speak most strongly for one writer."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from core.engine import Engine
from core.identity.evidence import Match
from core.sample import medium_of
from writerid_app.controller import Controller
from writerid_app.state.view_state import TELLING_COUNT, WindowSet
from writerid_app.widgets.controls import column, row, shrinkable
from writerid_app.widgets.text import isolated, plain_label
from writerid_app.widgets.tiles import Tile, Tiles

MATCHES = 3


class TellingPane(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._compared: tuple[WindowSet, int] | None = None
        self.caption = shrinkable(plain_label(role="hint"))
        self.threshold = QSlider(Qt.Orientation.Horizontal)
        self.threshold.setFixedWidth(100)
        self.threshold.setAccessibleName("Least confidence")
        self.threshold.valueChanged.connect(lambda value: controller.look(threshold=value / 100))
        self._least = plain_label()
        self._least.setFixedWidth(self.fontMetrics().horizontalAdvance("At least 99% "))
        self.grid, self.comparison = Tiles(), Tiles()
        self.grid.pointed.connect(controller.point)
        self.grid.clicked.connect(controller.select)
        self.comparison_caption = shrinkable(plain_label(role="hint"))
        left = column(row((self.caption, 1), self._least, self.threshold), (self.grid, 1))
        right = column(self.comparison_caption, (self.comparison, 1))
        row((left, 2), (right, 1), on=self).setSpacing(16)

    def arrange(self) -> None:
        state = self._controller.state
        if (on_show := state.on_show) is None or state.whole is None:
            return
        windows = on_show.evidence.windows
        tiles = [
            Tile(on_show.sample, windows[rank : rank + 1], confidence, rank=rank)
            for rank, confidence in enumerate(on_show.confidence.tolist())
        ]
        slots = next(each for each in (12, 20, TELLING_COUNT) if each >= len(tiles))
        self.grid.show_tiles(tiles, slots=slots, imaginary=False)
        name = isolated(on_show.writer)
        least = state.threshold_for(state.whole)
        self._least.setText(f"At least {least:.0%}")
        with QSignalBlocker(self.threshold):
            self.threshold.setValue(round(100 * least))
        self.caption.setText(
            f"{on_show.plural[0].upper()}{on_show.plural[1:]} that speak most strongly for {name}"
            if tiles
            else f"No {on_show.noun} is that confident of {name}"
        )
        self.comparison_caption.setText("Most alike in their enrolled writing")
        self.mark()

    def mark(self) -> None:
        state, link = self._controller.state, self._controller.link
        on_show, current = state.on_show, state.current
        self.grid.mark({*state.singled_out, *([] if current is None else [current])})
        if not on_show or current is None:
            link.cancel_all("similar")
            self._compared = None
            self.comparison.show_tiles([], slots=1 + MATCHES, imaginary=False)
        elif self._compared != (on_show, current):
            self._compared = on_show, current
            window = on_show.evidence.windows[current : current + 1]
            query = Tile(on_show.sample, window, caption=f"This {on_show.noun}", rank=current)
            link.request(
                Engine.similar,
                on_show.writer,
                on_show.runner,
                medium_of(on_show.sample),
                window.embeddings[0],
                count=MATCHES,
                key="similar",
                on_result=partial(self._compare, query),
            )

    def _compare(self, query: Tile, matches: list[Match]) -> None:
        tiles = [
            Tile(m.sample, m.window, caption=f"Similarity {m.similarity:.2f}") for m in matches
        ]
        imaginary = self._controller.state.imaginary
        self.comparison.show_tiles([query, *tiles], slots=1 + MATCHES, imaginary=imaginary)
        self.comparison.mark({0})
