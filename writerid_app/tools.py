"""The Tools menu. Each class is a QDialog that takes the main window, imported on first use."""

BATCH = "writerid_app.dialogs.analyses.batch:BatchDialog"
PEN_CHECK = "writerid_app.dialogs.pen_check:PenCheckDialog"

# (menu text, shortcut or "", "module:Class")
TOOLS = (
    ("&Compare…", "Ctrl+Shift+C", "writerid_app.dialogs.analyses.compare:CompareDialog"),
    ("&Who wrote which part…", "Ctrl+Shift+W", "writerid_app.dialogs.analyses.parts:PartsDialog"),
    ("&Report…", "Ctrl+Shift+R", "writerid_app.dialogs.analyses.report:ReportDialog"),
    ("&Identify a folder…", "Ctrl+Shift+B", BATCH),
    ("&Group by hand…", "Ctrl+Shift+G", "writerid_app.dialogs.analyses.group:GroupDialog"),
    ("Collect for a &study…", "", "writerid_app.dialogs.analyses.collect:CollectDialog"),
    ("&Export for analysis…", "", "writerid_app.dialogs.analyses.export:ExportDialog"),
    ("&Pen check…", "Ctrl+K", PEN_CHECK),
    ("E&valuate…", "", "writerid_app.dialogs.evaluate:EvaluateDialog"),
)
