"""Working the window as a user would."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMessageBox

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition, *, patience_s=120):
    give_up = time.monotonic() + patience_s
    while not condition():
        assert time.monotonic() < give_up
        pause(0.01)


def settle(window):
    """Wait until the window shows the engine's last word, and nothing moves."""
    pause(0.03)
    controller = window.controller
    wait_until(lambda: window.link.idle and controller.settled and not controller.state.lit)


def menu_action(window, *titles):
    """The action reached through the menus whose entries start with `titles`."""
    menu = window.menuBar()
    for title in titles:
        action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(title))
        if menu := action.menu():
            menu.aboutToShow.emit()
    return action


def choose(window, *titles, answer=None):
    """Choose a menu entry, and let `answer` deal with the dialog that it waits for."""
    action = menu_action(window, *titles)
    assert action.isEnabled()
    answering(action.trigger, answer) if answer else action.trigger()


def answering(act, answer):
    answered = []

    def respond():
        dialog = QApplication.activeModalWidget()
        try:
            answered.append(answer(dialog))
        finally:
            if dialog.isVisible():
                dialog.reject()

    QTimer.singleShot(0, respond)
    act()
    assert answered


def with_path(path):
    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return answer


def with_button(text):
    return lambda dialog: next(
        each
        for each in dialog.findChildren(QAbstractButton)
        if each.text().replace("&", "") == text
    ).click()


def with_name(name):
    def answer(dialog):
        dialog.box.setText(name)
        dialog.accept_button.click()

    return answer


def message(window):
    """The text of the next message box, which is then closed."""
    wait_until(lambda: any(box.isVisible() for box in window.findChildren(QMessageBox)))
    box = next(box for box in window.findChildren(QMessageBox) if box.isVisible())
    assert box.textFormat() == Qt.TextFormat.PlainText
    text = box.text()
    box.accept()
    return text


def hover(widget, place, buttons=NONE):
    place, plain = QPointF(place), Qt.KeyboardModifier.NoModifier
    event = QMouseEvent(
        QEvent.Type.MouseMove, place, widget.mapToGlobal(place), NONE, buttons, plain
    )
    QApplication.sendEvent(widget, event)


def click(widget, place=None):
    QTest.mouseClick(widget, LEFT, pos=QPointF(place or widget.rect().center()).toPoint())


def drag(widget, start, end):
    QTest.mousePress(widget, LEFT, pos=start.toPoint())
    hover(widget, end, LEFT)
    QTest.mouseRelease(widget, LEFT, pos=end.toPoint())


def on_plot(plot, x, y):
    """Where a place in a plot's units is in its viewport."""
    return plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))


def pick_writers(window, *names):
    listed = window.writers_view.list
    for item in map(listed.item, range(listed.count())):
        item.setSelected(item.text() in names)


def listed_writers(window):
    listed = window.writers_view.list
    return [listed.item(row).text() for row in range(listed.count())]


def offers(window):
    """The buttons beneath the verdict."""
    return [each.text() for each in window.verdict_view.feedback.buttons if each.isVisible()]
