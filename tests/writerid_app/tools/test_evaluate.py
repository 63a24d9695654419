import json

from core.evaluation.report import FIGURES
from tests.corpora import items_of, save_folder
from tests.writerid_app import driving
from writerid_app.tools.evaluate import EvaluateDialog
from writerid_app.widgets import choose


def test_the_gallery_is_evaluated_unchanged_and_the_report_saved(window, tmp_path, monkeypatch):
    writers = window.controller.gallery.writers
    dialog = EvaluateDialog(window.tools)
    dialog.show()
    driving.wait_until(lambda: dialog.bar.isHidden())
    assert dialog.report.findings.writers == len(writers)
    # Nobody here has three lines to spare for a long query.
    expected = [name for name in FIGURES if not name.startswith(("long_", "map"))]
    assert dialog.table.topLevelItemCount() == len(expected)
    assert all(plot.isVisible() and plot.renderer().isValid() for plot in dialog.plots)
    assert window.controller.gallery.writers == writers

    monkeypatch.setattr(choose, "folder", lambda *_, **__: tmp_path / "report")
    dialog.save_button.click()
    assert json.loads((tmp_path / "report" / "report.json").read_text())["writers"] == len(writers)

    dialog.protocol.setCurrentText("Searching")
    dialog.start(save_folder(items_of([0, 1], 2), tmp_path / "corpus"))
    driving.wait_until(lambda: dialog.bar.isHidden())
    assert dialog.table.topLevelItem(2).text(0) == FIGURES["map"]
    assert sum(plot.isVisible() for plot in dialog.plots) == 1
    dialog.reject()


def test_an_empty_gallery_is_explained_and_a_run_can_be_stopped(open_window, tmp_path):
    dialog = EvaluateDialog((window := open_window()).tools)
    driving.wait_until(lambda: "nobody is enrolled" in dialog.summary.text())
    assert not dialog.save_button.isEnabled()
    dialog.start(save_folder(items_of([0, 1], 2), tmp_path / "corpus"))
    dialog.cancel_button.click()
    driving.wait_until(lambda: window.link.idle)
    assert (dialog.status.text(), dialog.report) == ("Cancelled.", None)
    dialog.medium.setCurrentText("Scans")
    driving.wait_until(lambda: "has no scan samples" in dialog.summary.text())
