"""The Tools menu. Each class is a QDialog that takes the main window, imported on first use."""

# (menu text, shortcut or "", "module:Class")
TOOLS = (
    ("&Pen check…", "Ctrl+K", "writerid_app.dialogs.pen_check:PenCheckDialog"),
    ("E&valuate…", "", "writerid_app.dialogs.evaluate:EvaluateDialog"),
)  # fmt: skip
