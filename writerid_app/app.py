"""Opens the window and runs until it is closed."""

import signal
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from core.options import Options
from writerid_app import theme
from writerid_app.link.engine_link import EngineLink
from writerid_app.places import default_gallery
from writerid_app.settings import recent_galleries, settings
from writerid_app.window import MainWindow


def run(
    gallery: Path | None,
    options: Options,
    *,
    prepare: Callable[[MainWindow], object] | None = None,
) -> int:
    """Runs the window on `gallery`, or else on the one that was last chosen in it.

    `prepare` takes charge of the canvas, so the user's draft is then neither shown nor replaced.
    """
    application = QApplication.instance() or QApplication(["writerid"])
    QApplication.setApplicationName("WriterID")
    QApplication.setWindowIcon(QIcon(str(theme.ICONS / "writerid.svg")))
    theme.apply(str(settings().value("theme", "system")))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would never notice Ctrl-C
    link = EngineLink(gallery or [*recent_galleries(), default_gallery()][0], options)
    try:
        window = MainWindow(link)
        window.show()
        (prepare or MainWindow.keep_draft)(window)
        return application.exec()
    finally:
        link.close()
