"""The menus, and which of their actions apply at the moment."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from core.options import DEFAULT_FALSE_NAMING_RATE, FALSE_NAMING_RATES
from writerid_app import theme
from writerid_app.actions.files import FileActions
from writerid_app.actions.galleries import GalleryActions
from writerid_app.actions.visits import VisitActions
from writerid_app.actions.writers import WriterActions
from writerid_app.controller import Controller
from writerid_app.dialogs.about import show_about
from writerid_app.places import default_gallery
from writerid_app.settings import recent_galleries, settings
from writerid_app.tools import TOOLS, ToolContext
from writerid_app.views.analysis import PANES, AnalysisView
from writerid_app.views.editor import SampleEditor
from writerid_app.views.writers import WritersView
from writerid_app.widgets import choose
from writerid_app.widgets.plots import Plot
from writerid_app.widgets.text import as_caption

Act = Callable[[], object]


class Menus(QObject):
    def __init__(
        self,
        bar: QMenuBar,
        controller: Controller,
        editor: SampleEditor,
        writers_view: WritersView,
        analysis_view: AnalysisView,
        files: FileActions,
        writers: WriterActions,
        galleries: GalleryActions,
        visits: VisitActions,
        tools: ToolContext,
    ) -> None:
        super().__init__(bar)
        self._bar, self._controller, self._editor = bar, controller, editor
        self._writers_view, self._analysis_view = writers_view, analysis_view
        self._conditions: list[tuple[QAction, Act]] = []
        self._file(self._menu("&File"), files)
        self._edit(self._menu("&Edit"))
        self._gallery(self._menu("&Gallery"), writers, galleries)
        self._view(self._menu("&View"))
        self._decide(self._menu("&Decide"), visits)
        menu = self._menu("&Tools")
        for text, shortcut, place in TOOLS:
            self._add(menu, text, partial(tools.open, place), shortcut)
        self._add(self._menu("&Help"), "&Reading the window", partial(show_about, bar), "F1")
        for signal in (
            self._controller.arranged,
            self._controller.judged,
            self._controller.gallery.changed,
            editor.swapped,
            editor.canvas.stroke_finished,
            writers_view.list.itemSelectionChanged,
        ):
            signal.connect(self._enable)
        self._enable()

    def show_pane(self, tab: int) -> None:
        self.projector.setChecked(False)
        self._analysis_view.tabs.setCurrentIndex(tab)

    def _find_writer(self) -> None:
        self.projector.setChecked(False)
        self._writers_view.search.setFocus()

    def _set_theme(self, choice: str) -> None:
        settings().setValue("theme", choice)
        theme.apply(choice)
        self._editor.mark()

    def _toggle_full_screen(self) -> None:
        window = self._bar.window()
        window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _file(self, menu: QMenu, files: FileActions) -> None:
        window, editor, state = self._bar.window(), self._editor, self._controller.state

        def inked() -> bool:
            return len(editor.canvas.page) > 0

        self.open = self._add(menu, "&Open ink or a scan…", files.choose_and_open, "Ctrl+O")
        self.open.setIconText("Open…")
        self._add(menu, "&Save the ink…", files.save_ink, "Ctrl+S", when=inked)
        self.replay = self._add(menu, "&Replay", editor.replay, "Ctrl+P", when=inked)
        menu.addSeparator()
        shown = "Export the &writing as a picture…"
        self._add(
            menu, shown, editor.export, "Ctrl+Shift+E", when=lambda: inked() or editor.scanning
        )
        self._filled_on_use(menu, "Export a &plot", self._plots)
        self._add(
            menu,
            "Export the evidence as &CSV…",
            files.export_posteriors,
            when=lambda: state.whole,
        )
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self, menu: QMenu) -> None:
        editor = self._editor
        self.undo = self._add(menu, "&Undo", editor.undo, "Ctrl+Z", when=lambda: editor.can_undo)
        self._add(menu, "&Next person", editor.next_person, "Esc")
        self._add(menu, "&Resample", self._controller.resample, "Ctrl+R")

    def _gallery(self, menu: QMenu, writers: WriterActions, galleries: GalleryActions) -> None:
        view, gallery = self._writers_view, self._controller.gallery

        def one() -> bool:
            return len(view.chosen()) == 1

        self._add(menu, "&Enrol a writer…", writers.enrol, "Ctrl+E")
        self._add(
            menu,
            "Start a new writer from t&his writing…",
            partial(writers.enrol_sample, new=True),
            when=lambda: self._controller.enrollable,
        )
        self._add(
            menu,
            "A&dd this writing to a writer…",
            partial(writers.enrol_sample, new=False),
            when=lambda: self._controller.enrollable and gallery.writers,
        )
        self._add(menu, "&Find a writer", self._find_writer, "Ctrl+F")
        menu.addSeparator()
        export_chosen = partial(writers.export, everyone=False)
        on_chosen = [
            self._add(menu, "Browse &samples…", writers.browse, "Ctrl+B", when=one),
            self._add(menu, "&Add writing…", lambda: writers.enrol(view.chosen()[0]), when=one),
            self._add(menu, "Re&name…", writers.rename, "F2", when=one),
            self._add(
                menu, "&Merge into…", writers.merge, when=lambda: one() and gallery.writers[1:]
            ),
            self._add(menu, "Export the &chosen writers…", export_chosen, when=view.chosen),
            self._add(menu, "&Remove…", writers.remove, "Del", when=view.chosen),
        ]
        view.offer(on_chosen)
        menu.addSeparator()
        self._add(menu, "Ne&w gallery…", galleries.create, "Ctrl+Shift+N")
        self._add(menu, "&Open a gallery…", galleries.choose_and_open, "Ctrl+Shift+O")
        self._filled_on_use(menu, "Recen&t galleries", partial(self._recent, galleries))
        self._add(menu, "&Import writers…", writers.import_)
        export_all = partial(writers.export, everyone=True)
        self._add(menu, "E&xport the gallery…", export_all, when=lambda: gallery.writers)

    def _view(self, menu: QMenu) -> None:
        for tab, (_, title, _) in enumerate(PANES.values()):
            self._add(menu, title, partial(self.show_pane, tab), f"Ctrl+{tab + 1}")
        menu.addSeparator()
        self.imaginary = _switch(menu, "&Imaginary strokes", "imaginary", "Ctrl+I", at_first=True)
        self.imaginary.setIconText("Pen in the air")
        self.imaginary.setToolTip(
            "Show the pen's way through the air (imaginary strokes) in red (Ctrl+I)"
        )
        self.imaginary.toggled.connect(lambda on: self._controller.look(imaginary=on))
        self._controller.look(imaginary=self.imaginary.isChecked())
        self.projector = _switch(menu, "&Projector mode", "projector", "F9", at_first=False)
        self.projector.setIconText("Projector")
        self.projector.setToolTip("Only a sentence to copy, the canvas and a large verdict (F9)")
        self._add(menu, "&Full screen", self._toggle_full_screen, "F11")
        menu.addSeparator()
        for choice in theme.CHOICES:
            action = self._add(menu, f"{choice.title()} theme", partial(self._set_theme, choice))
            _tick(action, choice == settings().value("theme", "system"), among=menu)

    def _decide(self, menu: QMenu, visits: VisitActions) -> None:
        controller = self._controller
        self._add(
            menu,
            "&Verify as…",
            visits.verify_as,
            "Ctrl+Shift+V",
            when=lambda: controller.gallery.writers,
        )
        self._add(
            menu, "S&top verifying", partial(controller.claim, ""), when=lambda: controller.claimed
        )
        self._add(menu, "Score&board", visits.show_scoreboard, "Ctrl+Shift+S")
        menu.addSeparator()
        self._filled_on_use(menu, "&Strictness", self._strictness)
        self._filled_on_use(menu, "&Models", self._models)

    def _plots(self, menu: QMenu) -> None:
        for plot in self._bar.window().findChildren(Plot):
            if plot.isVisible():
                self._add(menu, as_caption(plot.heading) + "…", plot.export)
        if menu.isEmpty():
            menu.addAction("No plot is showing").setEnabled(False)

    def _recent(self, galleries: GalleryActions, menu: QMenu) -> None:
        current = self._controller.link.gallery.absolute()
        for folder in dict.fromkeys([*recent_galleries(), default_gallery()]):
            text = "Default gallery" if folder == default_gallery() else as_caption(str(folder))
            action = self._add(menu, text, partial(galleries.open, folder))
            _tick(action, folder == current, among=menu)

    def _strictness(self, menu: QMenu) -> None:
        current = self._controller.link.options.false_naming_rate
        for rate in sorted({*FALSE_NAMING_RATES, current}):
            text = f"Aim to name at most 1 stranger in {1 / rate:,.0f} ({100 * rate:g}%)"
            text += ", the default" * (rate == DEFAULT_FALSE_NAMING_RATE)
            action = self._add(
                menu, text, partial(self._controller.configure, false_naming_rate=rate)
            )
            _tick(action, rate == current, among=menu)

    def _models(self, menu: QMenu) -> None:
        models = self._controller.link.options.models

        def use(chosen: tuple[Path, ...]) -> None:
            self._controller.configure(models=chosen)

        def add() -> None:
            if path := choose.file_to_open(self._bar, "Use a model", "Models (*.safetensors)"):
                use((*(each for each in models if each != path), path))

        _tick(self._add(menu, "The &shipped models", partial(use, ())), not models)
        for model in models:
            others = tuple(each for each in models if each != model)
            _tick(self._add(menu, as_caption(model.name), partial(use, others)), True)
        menu.addSeparator()
        self._add(menu, "&Use a trained model…", add)

    def _menu(self, title: str) -> QMenu:
        self._bar.addMenu(menu := QMenu(title, self._bar))
        return menu

    def _add(
        self, menu: QMenu, text: str, act: Act, shortcut: str = "", *, when: Act | None = None
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(shortcut))
        action.triggered.connect(lambda: act())
        if shortcut:
            action.setToolTip(f"{action.iconText()} ({shortcut})")
        if when:
            self._conditions.append((action, when))
        return action

    def _filled_on_use(self, parent: QMenu, title: str, fill: Callable[[QMenu], None]) -> None:
        def refill() -> None:
            menu.clear()
            fill(menu)

        menu = QMenu(title, parent)
        menu.aboutToShow.connect(refill)
        parent.addMenu(menu)

    def _enable(self) -> None:
        for action, applies in self._conditions:
            action.setEnabled(bool(applies()))


def _tick(action: QAction, ticked: bool, *, among: QMenu | None = None) -> None:
    """`among` makes it one of that menu's alternatives."""
    action.setCheckable(True)
    action.setChecked(ticked)
    if among:
        (among.findChild(QActionGroup) or QActionGroup(among)).addAction(action)


def _switch(menu: QMenu, text: str, key: str, shortcut: str, *, at_first: bool) -> QAction:
    """An action that is on or off, and is remembered under `key`."""
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(shortcut))
    _tick(action, bool(settings().value(key, at_first, type=bool)))
    action.toggled.connect(lambda on: settings().setValue(key, on))
    return action
