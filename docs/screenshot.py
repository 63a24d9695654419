"""Makes docs/window.png from synthetic ink: python docs/screenshot.py"""

import os
import tempfile
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.options import Options
from writerid_app import theme
from writerid_app.link.engine_link import EngineLink
from writerid_app.window import MainWindow

WRITERS = 8


def photograph(folder: Path) -> Image.Image:
    for number in range(WRITERS):
        lines = [(synthetic_writer(number).write(text), Provenance()) for text in SENTENCES[:5]]
        Gallery(folder).add(f"Synthetic {number + 1}", lines)
    application = QApplication([])
    theme.apply("light")
    window = MainWindow(link := EngineLink(folder, Options()))
    window.resize(1366, 768)
    window.show()
    window.editor.open(synthetic_writer(2).write("\n".join(SENTENCES[8:10])))
    window.menus.show_pane(1)
    controller = window.controller
    while not (link.idle and controller.settled and controller.device) or controller.state.lit:
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    application.processEvents()
    picture = ImageQt.fromqpixmap(window.grab()).convert("RGB")
    link.close()
    return picture


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_DATA_HOME"] = home  # so that a remembered layout plays no part
        photograph(Path(home) / "gallery").save(
            Path(__file__).with_name("window.png"), optimize=True
        )
