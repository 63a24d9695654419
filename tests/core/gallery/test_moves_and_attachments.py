import pytest

from core.errors import GalleryError
from core.gallery import change
from core.gallery.attachments import ATTACHMENTS, Attachment, attachments_in
from core.gallery.gallery import Gallery
from tests.galleries import scrawls


def ids(gallery):
    return {w.name: [entry.id for entry in w.samples] for w in gallery.snapshot().writers}


def attach(gallery, name):
    attachment = Attachment(gallery.folder / ATTACHMENTS / "notes" / name[-1])
    attachment.give_to(name)
    (attachment.folder / "note").write_text("kept")


def owners(gallery):
    return [each.owner() for each in attachments_in(gallery.folder)]


def fail(*_):
    raise OSError("The disk failed")


def test_a_move_to_the_samples_own_writer_changes_nothing(gallery):
    before = gallery.snapshot()
    gallery.move_sample(ids(gallery)["Writer B"][0], "Writer B")
    assert gallery.snapshot() == before and not gallery.check()


def test_a_moved_sample_keeps_its_entry_and_survives_a_rebuild(gallery):
    stays, moves = gallery.writer("Writer A").samples
    gallery.move_sample(moves.id, "Writer B")
    gallery.rebuild()
    assert gallery.writer("Writer A").samples == (stays,)
    assert gallery.writer("Writer B").samples[1:] == (moves,)
    assert not gallery.check()


def test_a_moved_sample_that_the_taker_has_already_counts_once(gallery):
    copy = gallery.add("Writer A", scrawls(3)).writer.samples[-1]
    before = ids(gallery)
    gallery.move_sample(copy.id, "Writer B")
    assert ids(gallery) == before | {"Writer A": before["Writer A"][:2]}
    assert not list(gallery.folder.rglob(f"{copy.id}*"))


def test_a_move_that_is_refused_or_fails_changes_nothing(gallery, monkeypatch):
    before = ids(gallery)
    with pytest.raises(GalleryError, match="Nobody called"):
        gallery.move_sample(before["Writer A"][0], "Nobody")
    with pytest.raises(GalleryError, match="no sample"):
        gallery.move_sample("0" * 24, "Writer B")
    monkeypatch.setattr(change.Change, "write_index", fail)
    with pytest.raises(GalleryError):
        gallery.move_sample(before["Writer A"][0], "Writer B")
    assert ids(gallery) == before and not gallery.check()


@pytest.mark.parametrize(
    ("act", "successor"),
    [
        (lambda g, last: g.remove("Writer B"), None),
        (lambda g, last: g.remove_sample(last), None),
        (lambda g, last: g.move_sample(last, "Writer A"), None),
        (lambda g, last: g.rename("Writer B", "Zoë"), "Zoë"),
        (lambda g, last: g.merge("Writer B", "Writer C"), "Writer C"),
        (lambda g, last: g.add("Writer B", scrawls(9)), "Writer B"),
    ],
)
def test_attachments_follow_their_writer(gallery, act, successor):
    for name in ("Writer A", "Writer B", "Not yet enrolled"):
        attach(gallery, name)
    act(gallery, ids(gallery)["Writer B"][0])
    assert owners(gallery) == [*filter(None, ["Writer A", successor, "Not yet enrolled"])]
    assert len(list(gallery.folder.rglob("note"))) == len(owners(gallery))


@pytest.mark.parametrize(
    ("place", "step", "left"),
    [(change.Change, "write_index", ["Writer B"]), (change, "hand_on", [])],
)
def test_attachments_go_only_if_a_removal_that_was_cut_short_was_made(
    gallery, monkeypatch, place, step, left
):
    attach(gallery, "Writer B")
    with monkeypatch.context() as patch, pytest.raises(GalleryError):
        patch.setattr(place, step, fail)
        gallery.remove("Writer B")
    assert bool(Gallery(gallery.folder).find("Writer B")) == bool(left)
    assert owners(gallery) == left
