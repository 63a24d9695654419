"""The list of enrolled writers."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStackedLayout,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from core.wording import counted
from writerid_app import theme
from writerid_app.gallery_watcher import GalleryWatcher
from writerid_app.state.holdings import holdings
from writerid_app.widgets.controls import Card, button, column, empty_state, shrinkable
from writerid_app.widgets.text import as_markup, plain_label, searchable

SECOND_DAY = (
    "Hands vary from day to day, so two lines on another day help more than many on the first.\n"
    "When they next write, tap who it was and then Keep it."
)
SUMMARY = Qt.ItemDataRole.UserRole
ModelIndex = QModelIndex | QPersistentModelIndex


class WritersView(Card):
    enrol_requested = Signal()

    def __init__(self, gallery: GalleryWatcher) -> None:
        super().__init__()
        self._gallery = gallery
        self.setMinimumWidth(170)
        self.heading = plain_label(role="heading")
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.textChanged.connect(self._fill)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setItemDelegate(_TwoLines(self.list))
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.setAccessibleName("Enrolled writers")
        self.empty = empty_state()
        self._pages = QStackedLayout()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.list)
        self.manage_button = button("Manage", lambda: None, tip="Samples, rename, merge, remove")
        self.enrol_button = button("Enrol a writer…", self.enrol_requested.emit, role="primary")
        self.list.itemSelectionChanged.connect(self._show_foot)
        self.invitation = shrinkable(plain_label(role="hint", wrap=True))
        self.invitation.setToolTip(SECOND_DAY)
        parts = self.heading, self.search, (self._pages, 1), self.invitation
        column(*parts, self.manage_button, self.enrol_button, on=self, margin=10)
        gallery.changed.connect(self._fill)
        self._fill()

    def chosen(self) -> list[str]:
        return [item.text() for item in self.list.selectedItems()]

    def offer(self, actions: list[QAction]) -> None:
        """What can be done to the chosen writers, by right click or by the button."""
        self.list.addActions(actions)
        menu = QMenu(self)
        menu.addActions(actions)
        self.manage_button.setMenu(menu)

    def _fill(self) -> None:
        chosen, scrolled = set(self.chosen()), self.list.verticalScrollBar().value()
        writers, wanted = self._gallery.writers, searchable(self.search.text().strip())
        self.list.clear()
        for writer in writers:
            if wanted in searchable(writer.name):
                item = QListWidgetItem(writer.name, self.list)
                summary = f"{counted(len(writer.days), 'day')}, {holdings(writer)}"
                item.setData(SUMMARY, summary)
                item.setToolTip(as_markup(f"{writer.name}\n{summary}"))
                item.setSelected(writer.name in chosen)
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)
        self.heading.setText(counted(len(writers), "writer") if writers else "Writers")
        self.empty.setText(
            "No name matches." if writers else "Enrolling takes about a minute of writing."
        )
        self._pages.setCurrentIndex(self.list.count() > 0)
        self._show_foot()

    def _show_foot(self) -> None:
        """The way to manage the chosen writers, or with none chosen the invitation."""
        once = sum(len(writer.days) == 1 for writer in self._gallery.writers)
        self.invitation.setText(f"A second day's writing would help {counted(once, 'writer')}.")
        self.invitation.setVisible(once > 0 and not self.chosen())
        self.manage_button.setVisible(bool(self.chosen()))


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        colours, box = theme.colours(), option.rect.adjusted(8, 5, -6, -5)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.tint))
            painter.drawRoundedRect(option.rect.adjusted(0, 1, 0, -1), 6, 6)
        for text, colour, side in (
            (index.data(), colours.text, Qt.AlignmentFlag.AlignTop),
            (index.data(SUMMARY), colours.muted, Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setPen(QColor(colour))
            short = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, side | Qt.AlignmentFlag.AlignAbsolute, short)
        painter.restore()
