"""The main window: it lays out the views and joins them to the controller."""

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QSplitter, QToolButton, QWidget

from core.gallery.digest import digest_of
from writerid_app.actions.files import FileActions
from writerid_app.actions.galleries import GalleryActions
from writerid_app.actions.visits import VisitActions
from writerid_app.actions.writers import WriterActions
from writerid_app.capture.mapping import ScreenWatch
from writerid_app.controller import Controller
from writerid_app.link.engine_link import EngineLink
from writerid_app.menus import Menus
from writerid_app.places import data_folder
from writerid_app.settings import settings
from writerid_app.tools import BATCH, PEN_CHECK, ToolContext
from writerid_app.views.analysis import AnalysisView
from writerid_app.views.editor import SampleEditor
from writerid_app.views.sentence import SentenceView
from writerid_app.views.status import StatusBar
from writerid_app.views.verdict import VerdictView
from writerid_app.views.writers import WritersView
from writerid_app.widgets.choose import dropped_paths
from writerid_app.widgets.controls import button, column, row
from writerid_app.widgets.messages import NoticeBar
from writerid_app.widgets.text import ElidedLabel, plain_label

SCREENS_CHANGED = "The screens have changed, which can stretch what the tablet writes."


class MainWindow(QMainWindow):
    def __init__(self, link: EngineLink) -> None:
        super().__init__()
        self.link = link
        self.controller = controller = Controller(link, lambda: self.editor.sample(), self)
        self.editor = editor = SampleEditor(controller)
        self.canvas = self.editor.canvas
        self.writers_view = WritersView(controller.gallery)
        self.verdict_view = VerdictView(controller)
        self.analysis_view = AnalysisView(controller)
        self.notices, self.status = NoticeBar(), StatusBar(controller)
        self.banner = plain_label(role="banner", wrap=True)
        self.sentence = SentenceView(controller.gallery)
        self.file_label = ElidedLabel(role="hint")
        self.next_button = button("Next person", editor.next_person, role="primary", tip="Esc")
        self.files = files = FileActions(self, controller, editor, self.status)
        self.writers = WriterActions(self, controller, editor, self.writers_view, self.status)
        feedback = self.verdict_view.feedback
        self.visits = VisitActions(self, controller, editor, feedback, self.writers, self.status)
        enrol = self.writers.enrol
        self.tools = ToolContext(
            self, link, controller.gallery, files.writing, files.open, enrol, controller.configure
        )
        self.menus = Menus(
            self.menuBar(),
            controller,
            editor,
            self.writers_view,
            self.analysis_view,
            files,
            self.writers,
            GalleryActions(self, controller),
            self.visits,
            self.tools,
        )
        self._lay_out()
        self._connect()
        self._project(self.menus.projector.isChecked())
        self.set_banner("")
        self.setAcceptDrops(True)
        QTimer.singleShot(0, self, controller.gallery.refresh)  # starts the engine, once we are up

    def keep_draft(self) -> None:
        """Bring back the ink that was on the canvas, and keep it safe from now on.

        Enrolled ink is left to the gallery, so that no copy outlives its writer's removal.
        """
        gallery, path = self.controller.gallery, data_folder() / "canvas.draft"
        self.canvas.keep_draft(path, unless=lambda ink: gallery.holds(digest_of(ink)))
        gallery.changed.connect(self.canvas.drop_needless_draft)

    def set_banner(self, text: str) -> None:
        self.banner.setText(text)
        self.banner.setVisible(bool(text))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_paths(event)
        if paths[1:] or paths[0].is_dir():
            self.tools.open(BATCH).take(paths)
        else:
            self.files.open(paths[0])
        event.acceptProposedAction()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.controller.gallery.refresh()  # a network folder tells nobody of its changes
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        remembered = settings()
        remembered.setValue("geometry", self.saveGeometry())
        for name, splitter in self._splitters.items():
            remembered.setValue(name, splitter.saveState())
        for dialog in self.findChildren(QDialog):
            dialog.done(0)  # not `close`, at which an enrolment would offer to discard its draft
        self.controller.close()

    def _lay_out(self) -> None:
        def tool(action: QAction) -> QToolButton:
            made = QToolButton()
            made.setDefaultAction(action)
            return made

        menus = self.menus
        tools = row(
            self.next_button,
            *map(tool, (menus.undo, menus.open, menus.replay)),
            (self.file_label, 1),
            *map(tool, (menus.imaginary, menus.projector)),
        )
        writing = QWidget()
        column(tools, self.sentence, (self.editor, 1), on=writing)
        middle = _splitter(Qt.Orientation.Vertical, (writing, 350, 1), (self.analysis_view, 330, 1))
        panes = (self.writers_view, 190, 0), (middle, 830, 4), (self.verdict_view, 310, 1)
        across = _splitter(Qt.Orientation.Horizontal, *panes)
        self._splitters = {"rows": middle, "columns": across}
        self.setCentralWidget(QWidget())
        # Notices go beneath, because the canvas must never move under a pen that is writing.
        layout = column(self.banner, (across, 1), self.notices, on=self.centralWidget())
        layout.setContentsMargins(8, 8, 8, 0)
        self.setStatusBar(self.status)
        self.resize((self.screen().availableSize() * 0.94).boundedTo(QSize(1600, 940)))
        remembered = settings()
        self.restoreGeometry(remembered.value("geometry", b""))  # type: ignore[arg-type]
        for name, splitter in self._splitters.items():
            splitter.restoreState(remembered.value(name, b""))  # type: ignore[arg-type]
        self.canvas.setFocus()

    def _connect(self) -> None:
        self.controller.notice.connect(self.notices.say)
        self.controller.gallery.changed.connect(self._show_names)
        self.editor.swapped.connect(self._show_names)
        self.writers_view.enrol_requested.connect(self.writers.enrol)
        self.writers_view.list.itemActivated.connect(self.writers.browse)
        self.menus.projector.toggled.connect(self._project)
        self.editor.swapped.connect(self._offer_sentence)
        self.controller.gallery.changed.connect(self._offer_sentence)
        self.screen_watch = ScreenWatch(self)
        self.screen_watch.changed.connect(self._offer_pen_check)

    def _project(self, projected: bool) -> None:
        for view in (self.writers_view, self.analysis_view):
            view.setVisible(not projected)
        self.sentence.setVisible(projected)
        self._offer_sentence()
        self.verdict_view.project(projected)
        self.controller.look(projected=projected)

    def _offer_sentence(self) -> None:
        """A new one for each person, and never while somebody is copying it."""
        if not self.sentence.isHidden() and not (len(self.canvas.page) and self.sentence.text()):
            self.sentence.next()

    def _show_names(self) -> None:
        self.setWindowTitle(f"{self.link.gallery.name} – WriterID")
        self.file_label.setText(self.editor.file)

    def _offer_pen_check(self) -> None:
        offer = "Check the pen…", lambda: self.tools.open(PEN_CHECK)
        self.notices.say(SCREENS_CHANGED, offer=offer)


def _splitter(orientation: Qt.Orientation, *panes: tuple[QWidget, int, int]) -> QSplitter:
    """Each pane comes with its size at first, and its share of any further room."""
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=8)
    for position, (pane, _, stretch) in enumerate(panes):
        splitter.addWidget(pane)
        splitter.setStretchFactor(position, stretch)
    splitter.setSizes([size for _, size, _ in panes])
    return splitter
