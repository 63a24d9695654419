"""Removal reaches what the window keeps outside the writer's samples."""

import shutil

import pytest
from click.testing import CliRunner

from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from tests.writerid_app.driving import choose, pick_writers, settle, wait_until, with_button
from tests.writerid_app.engine_jobs import NAMES, query
from writerid_app.cli.main import main
from writerid_app.enrolment.draft import Draft
from writerid_app.places import data_folder, stray_drafts


def command(gallery, *words):
    assert CliRunner().invoke(main, [*words, "--gallery", str(gallery)]).exit_code == 0


def traces(name, *folders):
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return [path for path in files if path.suffix == ".npz" or name.encode() in path.read_bytes()]


def leave_draft(gallery, name, *, stray=False):
    draft = Draft.fresh(gallery)
    draft.give_to(name)
    draft.add(query(0), Provenance())
    draft.release()
    if stray:  # where 0.1.0 kept it
        stray_drafts(gallery).mkdir(parents=True)
        shutil.move(draft.folder, stray_drafts(gallery))


@pytest.mark.parametrize("stray", [False, True])
def test_commands_reach_a_draft_that_is_older_than_the_enrolment(tmp_path, data_home, stray):
    leave_draft(tmp_path, "First name", stray=stray)
    Gallery(tmp_path).add("First name", [(query(1), Provenance())])
    command(tmp_path, "rename", "First name", "Second name")
    draft = Draft.interrupted(tmp_path, "")
    assert (draft.name, len(draft.pieces)) == ("Second name", 1)
    draft.release()
    command(tmp_path, "remove", "--yes", "Second name")
    assert not traces(" name", tmp_path, data_home)
    assert Draft.interrupted(tmp_path, "") is None


def test_a_gallery_that_cannot_take_a_draft_costs_no_writing(tmp_path):
    (gallery := tmp_path / "gallery").write_text("in the way")
    leave_draft(gallery, "A")
    draft = Draft.interrupted(gallery, "A")
    assert len(draft.pieces) == 1
    draft.release()


def test_the_window_reaches_a_draft_of_0_1_0(stocked_gallery, link, open_window, data_home):
    shutil.copytree(stocked_gallery, link.gallery)
    leave_draft(link.gallery, NAMES[0], stray=True)
    pick_writers(window := open_window(), NAMES[0])
    choose(window, "Gallery", "Remove", answer=with_button("Remove"))
    settle(window)
    assert not traces(NAMES[0], link.gallery, data_home)


def test_an_open_enrolment_follows_a_rename_and_a_removal(window, link, data_home):
    dialog = window.writers.enrol(name=NAMES[0], samples=[(query(0), Provenance())])
    command(link.gallery, "rename", NAMES[0], "Renamed")
    wait_until(lambda: "Renamed" in dialog.title.text(), patience_s=20)
    assert len(dialog.draft.pieces) == 1
    command(link.gallery, "remove", "--yes", "Renamed")
    wait_until(lambda: not dialog.draft.pieces, patience_s=20)
    assert "removed" in dialog.notices.label.text()
    assert not traces("Renamed", link.gallery, data_home)


def test_the_canvas_keeps_no_copy_of_ink_once_it_is_enrolled(window, link):
    window.keep_draft()
    window.editor.open(query(0))
    wait_until((kept := data_folder() / "canvas.draft").exists, patience_s=20)
    Gallery(link.gallery).add("New", [(query(0), Provenance())])
    wait_until(lambda: not kept.exists(), patience_s=20)
    command(link.gallery, "remove", "--yes", "New")
    wait_until(lambda: "New" not in window.controller.gallery.names, patience_s=20)
    window.close()
    assert not kept.exists()
