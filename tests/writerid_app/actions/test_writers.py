import numpy as np

from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from tests.writerid_app.driving import (
    answering,
    choose,
    listed_writers,
    message,
    pick_writers,
    settle,
    wait_until,
    with_button,
    with_name,
    with_path,
)
from tests.writerid_app.engine_jobs import NAMES, query
from writerid_app.dialogs.samples import SamplesDialog
from writerid_app.enrolment.dialog import EnrolDialog


def stored(window):
    return {w.name: len(w.samples) for w in Gallery(window.link.gallery).snapshot().writers}


def test_search_ignores_case_and_accents_and_names_stay_text(window):
    assert listed_writers(window) == sorted(NAMES)
    window.writers_view.search.setText("ZOE")
    assert listed_writers(window) == [NAMES[2]]
    assert "&lt;b&gt;" in window.writers_view.list.item(0).toolTip()


def test_renaming_reaches_the_list_and_the_verdict(examined):
    pick_writers(examined, NAMES[0])
    choose(examined, "Gallery", "Rename", answer=with_name(NAMES[1]))
    assert "already enrolled" in message(examined)
    choose(examined, "Gallery", "Rename", answer=with_name("a/b 😀 שלום"))
    settle(examined)
    assert "a/b 😀 שלום" in listed_writers(examined)
    assert examined.verdict_view.headline.text() == "a/b 😀 שלום"


def test_merging(window):
    before = stored(window)
    pick_writers(window, NAMES[2])
    choose(window, "Gallery", "Merge", answer=with_name(NAMES[1]))
    settle(window)
    assert stored(window) == {
        NAMES[0]: before[NAMES[0]],
        NAMES[1]: before[NAMES[1]] + before[NAMES[2]],
    }


def test_removing_asks_first_and_takes_the_name_off_the_screen(examined):
    pick_writers(examined, NAMES[0])
    choose(examined, "Gallery", "Remove", answer=with_button("Cancel"))
    settle(examined)
    assert NAMES[0] in stored(examined)
    choose(examined, "Gallery", "Remove", answer=with_button("Remove"))
    settle(examined)
    assert set(stored(examined)) == set(listed_writers(examined)) == set(NAMES[1:])
    assert NAMES[0] not in [bar.writer for bar in examined.verdict_view.candidates.bars]


def test_samples_can_be_browsed_deleted_and_opened(window):
    gallery = Gallery(window.link.gallery)
    samples = gallery.find(NAMES[0]).samples
    pick_writers(window, NAMES[0])
    choose(window, "Gallery", "Browse")
    dialog = window.findChild(SamplesDialog)
    dialog.list.setCurrentRow(1)
    settle(window)
    np.testing.assert_array_equal(dialog.preview.sample.xy, gallery.read(samples[1].id).xy)
    answering(dialog.delete_button.click, with_button("Delete"))
    settle(window)
    assert gallery.find(NAMES[0]).samples == (samples[0], *samples[2:])
    assert dialog.list.count() == len(samples) - 1
    dialog.open_button.click()
    np.testing.assert_array_equal(window.editor.sample().xy, gallery.read(samples[2].id).xy)


def test_a_sample_under_the_wrong_name_can_be_moved_with_its_provenance(window):
    gallery, before = Gallery(window.link.gallery), stored(window)
    wrong = gallery.add(NAMES[0], [(query(1), Provenance("2020-01-02", prompt="P"))]).writer
    window.controller.gallery.refresh()
    pick_writers(window, NAMES[0])
    choose(window, "Gallery", "Browse")
    dialog = window.findChild(SamplesDialog)
    dialog.list.setCurrentRow(len(wrong.samples) - 1)
    answering(dialog.move_button.click, with_name(NAMES[1]))
    settle(window)
    assert stored(window) == before | {NAMES[1]: before[NAMES[1]] + 1}
    was, now = wrong.samples[-1], gallery.find(NAMES[1]).samples[-1]
    assert (now.digest, now.provenance) == (was.digest, was.provenance)
    assert dialog.list.count() == before[NAMES[0]]


def test_the_writing_goes_to_the_enrolment_dialog_only_on_request(examined):
    before = stored(examined)
    choose(examined, "Gallery", "Add this writing", answer=with_button("Add"))
    dialog = examined.findChild(EnrolDialog)
    assert dialog.naming.name == NAMES[0]
    assert [len(piece.sample) for piece in dialog.draft.pieces] == [len(query(0))]
    assert stored(examined) == before


def test_chosen_writers_move_to_a_new_gallery_and_the_old_one_is_recent(window, tmp_path):
    first, before = window.link.gallery, stored(window)
    choose(window, "Gallery", "Open a gallery", answer=with_path(first))
    pick_writers(window, NAMES[0], NAMES[2])
    choose(window, "Gallery", "Export the chosen", answer=with_path(tmp_path / "two"))
    settle(window)
    choose(window, "Gallery", "New gallery", answer=with_path(tmp_path / "second"))
    assert (listed_writers(window), window.windowTitle()) == ([], "second – WriterID")
    choose(window, "Gallery", "Import", answer=with_path(tmp_path / "two.writerid"))
    settle(window)
    assert stored(window) == {name: before[name] for name in (NAMES[0], NAMES[2])}
    assert set(listed_writers(window)) == {NAMES[0], NAMES[2]}
    choose(window, "Gallery", "Recent", str(first))
    assert listed_writers(window) == sorted(NAMES)


def test_a_change_from_outside_is_noticed_even_in_a_gallery_that_did_not_exist(open_window):
    window = open_window()
    Gallery(window.link.gallery).add("Writer A", [(query(0), Provenance())])
    wait_until(lambda: listed_writers(window) == ["Writer A"], patience_s=10)
    Gallery(window.link.gallery).rename("Writer A", "Writer B")
    wait_until(lambda: listed_writers(window) == ["Writer B"], patience_s=10)


def test_an_enrolled_scan_is_shown_as_it_is_read_and_cannot_be_edited(window):
    pick_writers(window, NAMES[0])
    choose(window, "Gallery", "Browse")
    dialog = window.findChild(SamplesDialog)
    dialog.list.setCurrentRow(dialog.list.count() - 1)
    settle(window)
    view = dialog.preview.scan_view
    assert view.isVisible() and len(view.page.lines) == 3 and not view.rotate_button.isVisible()
