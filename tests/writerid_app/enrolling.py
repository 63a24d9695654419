"""Working the enrolment dialog with nothing but a pen."""

from PySide6.QtTest import QTest

from tests.writerid_app import driving
from tests.writerid_app.pen import write


def tap(button):
    """The platform turns a pen's tap on a button into a click."""
    assert button.isVisible() and button.isEnabled()
    driving.click(button)


def give_name(dialog, name):
    assert QTest.qWaitForWindowExposed(dialog)
    for character in name.lower():
        tap(dialog.naming.keyboard.keys[character])
    tap(dialog.naming.start_button)


def write_lines(dialog, inks):
    for ink in inks:
        write(dialog.canvas, ink)
        tap(dialog.writing.copybook.next_button)


def check(dialog):
    tap(dialog.writing.finish_button)
    driving.wait_until(dialog.checking.bar.isHidden)


def enrol(dialog, name, inks):
    """Leaves the dialog waiting for the next person."""
    give_name(dialog, name)
    write_lines(dialog, inks)
    check(dialog)
    tap(dialog.checking.next_button)
    driving.wait_until(dialog.naming.isVisible)
