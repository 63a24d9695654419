"""A map of the gallery: who is close to whom, and where the current writing falls."""

from itertools import islice

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtWidgets import QWidget

from core.engine import Engine
from core.identity.evidence import GalleryMap
from writerid_app import theme
from writerid_app.controller import Controller
from writerid_app.widgets.controls import column
from writerid_app.widgets.plots import Plot, pg
from writerid_app.widgets.text import as_markup

MOST_LABELS = 24
# Right, left, below and above a dot: the share of the label before it, then a gap in pixels.
SIDES = (0, 0.5, 8, 0), (1, 0.5, -8, 0), (0.5, 0, 0, 8), (0.5, 1, 0, -8)
REACH = 14  # pixels


class MapPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Nearer is more alike")
        self.found = GalleryMap((), np.empty((0, 2)), None)
        self._leader: str | None = None
        self.writers = pg.ScatterPlotItem(pen=None)
        self.query = pg.ScatterPlotItem(symbol="star", size=22)
        self.labels = [pg.TextItem(anchor=(0.5, 0.5)) for _ in range(MOST_LABELS)]
        for label in self.labels:
            label.textItem.document().setDocumentMargin(1)
        for item in (self.writers, *self.labels, self.query):
            self.addItem(item, ignoreBounds=True)
        for side in ("left", "bottom"):
            self.plotItem.hideAxis(side)
        self.setAspectLocked()
        self.plotItem.setMouseEnabled(x=True, y=True)
        self.plotItem.vb.sigTransformChanged.connect(self._label)
        self.pointed_at.connect(self._point)

    def show_map(self, found: GalleryMap, leader: str | None) -> None:
        moved = not np.array_equal(found.places, self.found.places)
        self.found, self._leader = found, leader
        outside = found.query is not None and not self.viewRect().contains(*found.query)
        if found.writers and (moved or outside):
            places = found.places if found.query is None else np.vstack([found.places, found.query])
            low, high = places.min(axis=0), places.max(axis=0)
            margin = 0.12 * ((high - low).max() or 1)
            self.setRange(QRectF(QPointF(*low - margin), QPointF(*high + margin)), padding=0)
        if moved:
            self.redraw()
        else:
            self._show_query()

    def writer_at(self, place: QPointF | None) -> str | None:
        if place is None or not self.found.writers:
            return None
        distances = np.linalg.norm(self.found.places - place.toTuple(), axis=1)
        near = distances.min() <= REACH * self.plotItem.vb.viewPixelSize()[0]
        return self.found.writers[distances.argmin()] if near else None

    def redraw(self) -> None:
        colours, found = theme.colours(), self.found
        size, opacity = (11, "ff") if len(found.writers) < 100 else (5, "60")
        self.writers.setData(
            pos=found.places, size=size, brush=pg.mkBrush(colours.accent + opacity)
        )
        self._show_query()

    def _show_query(self) -> None:
        colours, found = theme.colours(), self.found
        query = np.empty((0, 2)) if found.query is None else found.query[None]
        self.query.setData(pos=query, brush=pg.mkBrush(colours.lit), pen=pg.mkPen(colours.text))
        key = [("enrolled writers", colours.accent), ("this writing", colours.lit)]
        self.set_title(self.heading, key[: 1 + len(query)])
        self._label()

    def _label(self) -> None:
        """Name those who fit without overlap: the leading writer first, then those nearby."""
        found, metrics, view = self.found, self.fontMetrics(), self.viewRect()
        centre = view.center().toTuple() if found.query is None else found.query
        distances = np.linalg.norm(found.places - centre, axis=1)
        if self._leader in found.writers:
            distances[found.writers.index(self._leader)] = -1
        in_view = (i for i in np.argsort(distances) if view.contains(*found.places[i]))
        nearest = list(islice(in_view, 2 * MOST_LABELS))
        places = {index: QPointF(*found.places[index]) for index in nearest}
        dots = {index: self.plotItem.vb.mapViewToScene(place) for index, place in places.items()}
        taken = [QRectF(dot.x() - 6, dot.y() - 6, 12, 12) for dot in dots.values()]
        spare = self.labels[::-1]
        for index, dot in dots.items():
            name = metrics.elidedText(found.writers[index], Qt.TextElideMode.ElideRight, 150)
            size = QSizeF(metrics.horizontalAdvance(name) + 8, metrics.height())
            sides = (
                QRectF(dot + QPointF(gap_x - x * size.width(), gap_y - y * size.height()), size)
                for x, y, gap_x, gap_y in SIDES
            )
            free = [box for box in sides if not any(map(box.intersects, taken))]
            if spare and (free or index == nearest[0]):
                taken.append((free or [QRectF(dot, size)])[0])
                label = spare.pop()
                label.setText(name, color=theme.colours().text)
                label.setPos(self.plotItem.vb.mapSceneToView(taken[-1].center()))
                label.fill = pg.mkBrush(theme.colours().paper + "c8")
                label.show()
        for label in spare:
            label.hide()

    def _point(self, place: QPointF | None) -> None:
        writer = self.writer_at(place)
        self.setToolTip(as_markup(writer) if writer else "")


class MapPane(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.plot = MapPlot()
        self.plot.clicked_at.connect(self._choose)
        column(self.plot, on=self)

    def arrange(self) -> None:
        sample = self._controller.state.sample
        self._controller.link.request(Engine.map, sample, key="map", on_result=self._show)

    def mark(self) -> None:
        """No windows are on show here."""

    def _show(self, found: GalleryMap) -> None:
        whole = self._controller.state.whole
        self.plot.show_map(found, whole.writer if whole else None)

    def _choose(self, place: QPointF) -> None:
        if writer := self.plot.writer_at(place):
            self._controller.look(focus=writer)
