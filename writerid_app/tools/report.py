"""A report as it will look, to be saved as HTML or PDF."""

from pathlib import Path

from PySide6.QtWidgets import QTextBrowser

from core.analysis.case import Case
from core.analysis.inputs import Input
from core.formats.saving import save_private
from core.report.reports import case_report, identification_report
from writerid_app.tools import ToolContext
from writerid_app.tools.base import ToolDialog
from writerid_app.widgets import choose
from writerid_app.widgets.controls import button
from writerid_app.widgets.pdf import pdf_of


class ReportDialog(ToolDialog):
    """Previews a case or an identification, by default of the main window's writing."""

    def __init__(self, context: ToolContext, subject: Case | Input | None = None) -> None:
        super().__init__(context, "Report", size=(760, 900))
        self.page = ""
        self._stem = "comparison" if isinstance(subject, Case) else "identification"
        self.preview = QTextBrowser(openLinks=False)
        self.preview.setStyleSheet("QTextBrowser { background: white; border: none }")
        self.preview.document().setDocumentMargin(20)
        self.html_button = button("Save as HTML…", self._save_html)
        self.pdf_button = button("Save as PDF…", self._save_pdf, role="primary")
        self.lay_out((self.preview, 1), acts=[self.html_button, self.pdf_button])
        if subject:
            self._make(subject)
        else:
            self.take_writing(self._make)

    def enable(self) -> None:
        for each in (self.html_button, self.pdf_button):
            each.setEnabled(bool(self.page))

    def _make(self, subject: Case | Input) -> None:
        job = case_report if isinstance(subject, Case) else identification_report
        self.task.run(job, subject, on_result=self._show, on_error=self.status.setText)

    def _show(self, page: str) -> None:
        self.page = page
        self.preview.setHtml(page)
        self.status.setText("It holds handwriting: keep it private.")

    def _save_html(self) -> None:
        self.save(self._path("Web page (*.html)"), lambda p: save_private(p, self.page.encode()))

    def _save_pdf(self) -> None:
        self.save(self._path("PDF (*.pdf)"), lambda path: save_private(path, pdf_of(self.page)))

    def _path(self, kind: str) -> Path | None:
        return choose.file_to_save(self, "Save the report", self._stem, kind)
