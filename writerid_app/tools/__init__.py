"""The Tools menu. Each class is a QDialog that takes the main window, imported on first use."""

BATCH = "writerid_app.tools.batch:BatchDialog"
PEN_CHECK = "writerid_app.dialogs.pen_check:PenCheckDialog"

# (menu text, shortcut or "", "module:Class")
TOOLS = (
    ("&Compare…", "Ctrl+Shift+C", "writerid_app.tools.compare:CompareDialog"),
    ("&Who wrote which part…", "Ctrl+Shift+W", "writerid_app.tools.parts:PartsDialog"),
    ("&Report…", "Ctrl+Shift+R", "writerid_app.tools.report:ReportDialog"),
    ("&Identify a folder…", "Ctrl+Shift+B", BATCH),
    ("&Group by hand…", "Ctrl+Shift+G", "writerid_app.tools.group:GroupDialog"),
    ("Collect for a &study…", "", "writerid_app.tools.collect:CollectDialog"),
    ("&Export for analysis…", "", "writerid_app.tools.export:ExportDialog"),
    ("&Pen check…", "Ctrl+K", PEN_CHECK),
    ("E&valuate…", "", "writerid_app.tools.evaluate:EvaluateDialog"),
)
