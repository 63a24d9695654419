import numpy as np
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from core.analysis.case_file import read_case
from core.gallery.attachments import ATTACHMENTS
from core.gallery.gallery import Gallery
from core.scan.scan import Scan
from tests.galleries import contents
from tests.pages import lines, saved
from tests.writerid_app import driving
from tests.writerid_app.engine_jobs import NAMES, scanned
from tests.writerid_app.tools.test_dialogs import drop, idle, tool
from writerid_app.tools.report import ReportDialog


def add_enrolled(window, dialog, name):
    driving.answering(dialog.bench.enrolled_action.trigger, driving.with_name(name))
    idle(window)


def escape(dialog):
    dialog.activateWindow()  # or the key would be the main window's shortcut
    driving.wait_until(dialog.isActiveWindow)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert not dialog.isVisible()


def kept(window):
    return contents(window.link.gallery / ATTACHMENTS)


def test_comparing_follows_the_samples_and_their_regions(window, tmp_path):
    window.editor.open(scanned(lines(0)))
    dialog = tool(window, "Compare")
    bench = dialog.bench
    assert not dialog.report_button.isEnabled()
    drop(window, bench.known, saved(scanned(lines(0, 7)), tmp_path / "known"))
    assert "same writer" in bench.summary.headline.text() and bench.likeness.chart.writing
    assert len(bench.known.view.scan_view.page.outlines) == len(bench.likeness.letters.found) > 0
    words, view = bench.finding.comparison.words[0], bench.questioned.view.scan_view
    view.region_button.click()
    view.page.boxed.emit(QRect(0, 0, 900, 200))
    assert bench.finding is None and view.region_button.isChecked()
    idle(window)
    assert bench.finding.comparison.words[0] < 0.7 * words
    drop(window, bench.questioned, saved(lines(1), tmp_path / "ink"))
    assert "cannot be compared" in bench.summary.problem.text()
    bench.remove_button.click()
    idle(window)
    dialog.report_button.click()
    idle(window)
    assert "x 0 to 900, y 0 to 200" in window.findChild(ReportDialog).page


def test_a_case_gives_a_table_and_is_saved_and_opened(window, tmp_path):
    dialog = tool(window, "Compare")
    bench = dialog.bench
    items = [saved(lines(writer), tmp_path / f"q{writer}") for writer in (0, 1)]
    drop(window, bench.questioned, *items, wait=False)
    drop(window, dialog, saved(lines(0, 0, 4), tmp_path / "Ann/letter").parent)
    add_enrolled(window, dialog, NAMES[1])
    ratios = np.array([[each.comparison.log10_ratio for each in row] for row in bench.findings])
    assert ratios.argmax(axis=1).tolist() == [0, 1] and "same" in bench.table.item(0, 0).text()
    bench.table.setCurrentCell(0, 0)
    assert bench.summary.headline.text().startswith("Q1 against Ann")
    driving.answering(bench.rename_button.click, driving.with_name("Anna"))
    bench.note.setPlainText("Left-handed")
    QTest.keyClicks(dialog.reference, "14/2027")
    driving.answering(dialog.save_button.click, driving.with_path(tmp_path / "c"))
    assert not dialog.isWindowModified() and not kept(window)
    escape(dialog)

    dialog = tool(window, "Compare")
    assert not dialog.case.items
    drop(window, dialog, tmp_path / "c.widcase")
    suspects = [(suspect.name, suspect.note) for suspect in dialog.case.suspects]
    assert suspects == [("Anna", "Left-handed"), (NAMES[1], "")]
    assert dialog.reference.text() == "14/2027" and dialog.report_button.isEnabled()
    dialog.bench.case_notes.setPlainText("Later")
    escape(dialog)
    dialog = tool(window, "Compare")
    driving.answering(dialog.new_button.click, driving.with_button("Save"))
    assert read_case(tmp_path / "c.widcase").notes == "Later" and not dialog.case.items


def test_escape_loses_nothing_and_what_was_not_asked_for_is_not_kept(window, tmp_path):
    window.editor.open(scanned(lines(0)))
    escape(tool(window, "Compare"))
    assert not kept(window)
    dialog = tool(window, "Compare")
    drop(window, dialog.bench.known, saved(scanned(lines(0, 7)), tmp_path / "known"))
    view = dialog.bench.known.view.scan_view
    view.mask_button.click()
    view.page.boxed.emit(QRect(5, 5, 50, 50))
    dialog.bench.case_notes.setPlainText("Typed just now")
    escape(dialog)
    dialog = tool(window, "Compare")
    assert dialog.case.notes == "Typed just now" and dialog.bench.finding.comparison
    assert [len(item.choices.masks) for item in dialog.case.items] == [0, 1]
    second = tool(window, "Compare")
    assert not second.case.suspects  # the first has the draft
    escape(second)
    driving.answering(dialog.new_button.click, driving.with_button("Cancel"))
    assert dialog.case.items
    driving.answering(dialog.new_button.click, driving.with_button("Discard"))
    escape(dialog)
    assert not kept(window)


def test_removing_a_writer_reaches_the_draft_and_the_open_case(window, tmp_path):
    gallery, dialog = Gallery(window.link.gallery), tool(window, "Compare")
    drop(window, dialog.bench.questioned, saved(lines(0), tmp_path / "q"))
    drop(window, dialog, saved(lines(0, 7), tmp_path / NAMES[0] / "letter").parent)
    dialog.bench.note.setPlainText("a private remark")
    for name in NAMES[1:3]:
        add_enrolled(window, dialog, name)
    escape(dialog)
    assert any(b"a private remark" in content for content in kept(window).values())
    gallery.remove(NAMES[0])
    gallery.rename(NAMES[1], "Renamed")
    left = b"".join(kept(window).values())
    assert NAMES[0].encode() not in left and b"a private remark" not in left

    dialog = tool(window, "Compare")
    assert [suspect.name for suspect in dialog.case.suspects] == ["Renamed", NAMES[2]]
    assert "removed from the gallery" in dialog.notices.label.text()
    gallery.remove("Renamed")
    driving.wait_until(lambda: dialog.bench.table.columnCount() == 1)
    escape(dialog)
    assert b"Renamed" not in b"".join(kept(window).values())


def test_closing_asks_when_the_draft_cannot_be_kept(window):
    (window.link.gallery / ATTACHMENTS).write_text("in the way")
    dialog = tool(window, "Compare")
    dialog.bench.case_notes.setPlainText("Typed just now")
    driving.answering(dialog.reject, driving.with_button("Cancel"))
    assert dialog.isVisible() and "save the case" in dialog.notices.label.text()


def test_a_damaged_draft_is_told_of_and_can_be_discarded(window):
    dialog = tool(window, "Compare")
    dialog.bench.case_notes.setPlainText("Typed just now")
    escape(dialog)
    next(path for path in kept(window) if path.suffix == ".widcase").write_text("damaged")
    dialog = tool(window, "Compare")
    assert "cannot be opened" in dialog.notices.label.text()
    dialog.notices.offer.click()
    assert not kept(window)


def test_a_page_opens_zoomed_to_its_writing(window):
    writing = scanned(lines(0, 0, 4)).pages[0]
    window.editor.open(Scan((np.pad(writing, ((0, 2000), (0, 600)), constant_values=250),)))
    view = tool(window, "Compare").bench.questioned.view.scan_view
    corner = view.page.to_screen.map(QPointF(writing.shape[1] - 80, writing.shape[0] - 80))
    assert view.page.rect().contains(corner.toPoint())
    zoomed = view.page.to_screen.m11()
    view.fit_button.click()
    assert zoomed > 2 * view.page.to_screen.m11()


def test_a_rotated_crop_draws_the_caution_and_the_case_keeps_its_turn(window, tmp_path):
    window.editor.open(whole := scanned(lines(0, 0, 4)))
    bench = tool(window, "Compare").bench
    drop(window, bench.known, saved(Scan((np.rot90(whole.pages[0][:400], 2),)), tmp_path / "crop"))
    view = bench.known.view.scan_view
    while view.scan().turns != (2,):
        view.rotate_button.click()
    idle(window)
    assert bench.sample.choices.turns == (2,)
    assert any(
        "the very same writing" in each.text() for each in bench.summary.findChildren(QLabel)
    )
