"""Stops Qt and the operating system from merging pen points or reading gestures into them."""

import ctypes
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

TABLET_PROPERTY = "MicrosoftTabletPenServiceProperty"
# Windows' TABLET_DISABLE_ flags: PRESSANDHOLD, PENTAPFEEDBACK, PENBARRELFEEDBACK and FLICKS.
NO_GESTURES = 0x1 | 0x8 | 0x10 | 0x10000


def ask_for_raw_input(window: QWidget) -> None:
    """For a top-level window that is written in. Asking again does no harm."""
    # X11 and Windows switch this on while the application is built.
    QGuiApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, on=False)
    platform = QGuiApplication.platformName()
    if platform == "cocoa":
        _stop_coalescing()
    elif platform == "windows":
        _stop_gestures(window)


def _stop_coalescing() -> None:
    """`[NSEvent setMouseCoalescingEnabled:NO]`, which covers pens and which Qt never sends."""
    runtime = ctypes.CDLL("/usr/lib/libobjc.A.dylib")
    runtime.objc_getClass.restype = runtime.sel_registerName.restype = ctypes.c_void_p
    runtime.objc_msgSend.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_bool]
    runtime.objc_msgSend.restype = None
    selector = runtime.sel_registerName(b"setMouseCoalescingEnabled:")
    runtime.objc_msgSend(runtime.objc_getClass(b"NSEvent"), selector, False)


def _stop_gestures(window: QWidget) -> None:
    """Press and hold would keep back a stroke's start, and make a resting pen a right click."""
    if sys.platform == "win32":
        handle, flags = ctypes.c_void_p(window.winId()), ctypes.c_void_p(NO_GESTURES)
        ctypes.windll.user32.SetPropW(handle, TABLET_PROPERTY, flags)
