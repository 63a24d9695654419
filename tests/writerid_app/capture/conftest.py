import pytest
from PySide6.QtWidgets import QVBoxLayout, QWidget

from writerid_app.capture.canvas import Canvas


@pytest.fixture
def canvas(qtbot):
    window = QWidget()
    canvas = Canvas()
    QVBoxLayout(window).addWidget(canvas)
    window.layout().setContentsMargins(50, 50, 50, 50)
    window.resize(900, 400)
    qtbot.addWidget(window)
    with qtbot.waitExposed(window):
        window.show()
    yield canvas
    window.close()
