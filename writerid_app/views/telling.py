"""The RHS paper's figure 5c: the windows that speak most strongly for one writer."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from core.engine import Engine
from core.identity.findings import Match
from core.sample import medium_of
from writerid_app.session import Session
from writerid_app.state.inquiry import TELLING_COUNT, Exhibit
from writerid_app.widgets.parts import column, row, yielding
from writerid_app.widgets.text import isolated, plain_label
from writerid_app.widgets.tiles import Tile, Tiles

MATCHES = 3


class TellingPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._compared: tuple[Exhibit, int] | None = None
        self.caption = yielding(plain_label(role="hint"))
        self.threshold = QSlider(Qt.Orientation.Horizontal)
        self.threshold.setFixedWidth(100)
        self.threshold.setAccessibleName("Least confidence")
        self.threshold.valueChanged.connect(lambda value: session.look(threshold=value / 100))
        self._least = plain_label()
        self._least.setFixedWidth(self.fontMetrics().horizontalAdvance("At least 99% "))
        self.grid, self.comparison = Tiles(), Tiles()
        self.grid.pointed.connect(session.point)
        self.grid.clicked.connect(session.select)
        self.comparison_caption = yielding(plain_label(role="hint"))
        left = column(row((self.caption, 1), self._least, self.threshold), (self.grid, 1))
        right = column(self.comparison_caption, (self.comparison, 1))
        row((left, 2), (right, 1), on=self).setSpacing(16)

    def arrange(self) -> None:
        inquiry = self._session.inquiry
        if (exhibit := inquiry.exhibit) is None or inquiry.whole is None:
            return
        windows = exhibit.evidence.windows
        tiles = [
            Tile(exhibit.sample, windows[rank : rank + 1], confidence, rank=rank)
            for rank, confidence in enumerate(exhibit.confidence.tolist())
        ]
        slots = next(each for each in (12, 20, TELLING_COUNT) if each >= len(tiles))
        self.grid.show_tiles(tiles, slots=slots, imaginary=False)
        name = isolated(exhibit.writer)
        least = inquiry.threshold_for(inquiry.whole)
        self._least.setText(f"At least {least:.0%}")
        with QSignalBlocker(self.threshold):
            self.threshold.setValue(round(100 * least))
        self.caption.setText(
            f"{exhibit.plural[0].upper()}{exhibit.plural[1:]} that speak most strongly for {name}"
            if tiles
            else f"No {exhibit.noun} is that confident of {name}"
        )
        self.comparison_caption.setText("Most alike in their enrolled writing")
        self.mark()

    def mark(self) -> None:
        inquiry, link = self._session.inquiry, self._session.link
        exhibit, current = inquiry.exhibit, inquiry.current
        self.grid.mark({*inquiry.singled_out, *([] if current is None else [current])})
        if not exhibit or current is None:
            link.cancel_all("similar")
            self._compared = None
            self.comparison.show_tiles([], slots=1 + MATCHES, imaginary=False)
        elif self._compared != (exhibit, current):
            self._compared = exhibit, current
            window = exhibit.evidence.windows[current : current + 1]
            query = Tile(exhibit.sample, window, caption=f"This {exhibit.noun}", rank=current)
            link.request(
                Engine.similar,
                exhibit.writer,
                exhibit.runner,
                medium_of(exhibit.sample),
                window.embeddings[0],
                count=MATCHES,
                key="similar",
                on_result=partial(self._compare, query),
            )

    def _compare(self, query: Tile, matches: list[Match]) -> None:
        tiles = [
            Tile(m.sample, m.window, caption=f"Similarity {m.similarity:.2f}") for m in matches
        ]
        imaginary = self._session.inquiry.imaginary
        self.comparison.show_tiles([query, *tiles], slots=1 + MATCHES, imaginary=imaginary)
        self.comparison.mark({0})
