"""The plot that every chart is built on: themed, still under the mouse, and exportable."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

# isort: split
import pyqtgraph as pg  # after PySide6, or it would choose another Qt

from writerid_app import theme
from writerid_app.widgets.choose import ask_to_export
from writerid_app.widgets.text import as_markup

pg.setConfigOptions(antialias=True)

PERCENT_TICKS = [[(0.0, "0"), (0.5, "50%"), (1.0, "100%")]]


class Plot(pg.PlotWidget):
    """The base of every chart. Subclasses colour their items in `redraw`, to follow the theme."""

    pointed_at = Signal(object)  # a QPointF in the data's units, or None on leaving
    clicked_at = Signal(QPointF)

    def __init__(self, title: str = "", *, bottom: str = "", left: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setMinimumSize(150, 110)
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(x=False, y=False)
        self.plotItem.layout.setContentsMargins(2, 0, 12, 2)
        for side in ("bottom", "left"):
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
            self.plotItem.getAxis(side).setStyle(
                tickLength=0, tickTextOffset=4, maxTextLevel=0, hideOverlappingLabels=False
            )
        self.heading, self._bottom, self._left = title, bottom, left
        self._key: Sequence[tuple[str, str]] = ()
        self._dressed_as: theme.Colours | None = None
        self._dress()

    def thickness(self, pixels: float) -> float:
        """A line's width. pyqtgraph's pens count device pixels, which HiDPI makes smaller."""
        return pixels * self.devicePixelRatioF()

    def set_title(self, title: str, key: Sequence[tuple[str, str]] = ()) -> None:
        """`key` follows the title: each series' name and colour."""
        if (title, key) != (self.heading, self._key):
            self.heading, self._key = title, key
            self._write_title()

    def redraw(self) -> None:
        """Draw the data in the theme's colours."""

    def paint_picture(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), QColor(theme.colours().paper))
        self.scene().render(painter, self.rect(), self.mapToScene(self.rect()).boundingRect())

    def export(self) -> None:
        ask_to_export(self, "plot", self.size(), self.paint_picture)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Export as PNG or SVG…", self.export)
        menu.popup(event.globalPos())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointed_at.emit(self._place(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked_at.emit(self._place(event))

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed_at.emit(None)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        dressed_as = vars(self).get("_dressed_as")  # events arrive during construction too
        if event.type() == QEvent.Type.PaletteChange and dressed_as not in (None, theme.colours()):
            self._dress()
            self.redraw()

    def _place(self, event: QMouseEvent) -> QPointF:
        return QPointF(self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint())))

    def _dress(self) -> None:
        colours = self._dressed_as = theme.colours()
        self.setBackground(colours.paper)
        for side, label in (("bottom", self._bottom), ("left", self._left)):
            axis = self.plotItem.getAxis(side)
            axis.setPen(colours.line)
            axis.setTextPen(colours.muted)
            if label:
                axis.setLabel(as_markup(label), color=colours.muted)
        self._write_title()

    def _write_title(self) -> None:
        if not self.heading:
            return
        colours = theme.colours()
        key = "".join(
            f' &nbsp;<span style="color: {colour}">■</span>'
            f'<span style="color: {colours.muted}">&nbsp;{as_markup(name)}</span>'
            for name, colour in self._key
        )
        size = f"{self.font().pointSizeF()}pt"
        self.plotItem.setTitle(as_markup(self.heading) + key, color=colours.text, size=size)
        self.plotItem.titleLabel.setMinimumWidth(1)  # a long title must not push the axes out
