import ctypes
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtGui import QGuiApplication

from writerid_app.capture import system


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has press and hold")
def test_a_window_with_a_canvas_opts_out_of_press_and_hold(canvas):
    window = ctypes.c_void_p(canvas.window().winId())
    assert ctypes.windll.user32.GetPropW(window, "MicrosoftTabletPenServiceProperty") & 1


def test_macos_is_told_not_to_coalesce(canvas, monkeypatch):
    """The Objective-C runtime is simulated, by C functions with addresses over 32 bits."""
    addresses, sent = {b"NSEvent": 1 << 40, b"setMouseCoalescingEnabled:": 1 << 41}, []
    look_up = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(addresses.get)
    send = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_bool)(
        lambda *message: sent.append(message)
    )
    functions = {"objc_getClass": look_up, "sel_registerName": look_up, "objc_msgSend": send}
    untyped = {
        name: ctypes.cast(f, ctypes.CFUNCTYPE(ctypes.c_int)) for name, f in functions.items()
    }
    canvas.hide()
    monkeypatch.setattr(system.ctypes, "CDLL", lambda path: SimpleNamespace(**untyped))
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: "cocoa")
    canvas.show()
    assert set(sent) == {(*addresses.values(), False)}
