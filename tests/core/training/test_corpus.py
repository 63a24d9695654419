from dataclasses import replace

import h5py
import pytest

from core.errors import SampleError
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.training.corpus import classes_of, digests_of, from_sources, read_corpus
from core.training.holdout import grouped, hold_out, set_aside
from tests.corpora import ink_of, items_of, save_folder, save_packed


def test_a_folder_gives_writers_sessions_pages_and_media(tmp_path):
    items = [replace(items_of([0], 1)[0], session="monday"), *items_of([1], 1, medium="scan")]
    found = read_corpus(save_folder(items, tmp_path))
    assert [(i.writer, i.session, i.page, i.medium) for i in found] == [
        ("Writer 0", "monday", "monday/page0", "ink"),
        ("Writer 1", "", "page0", "scan"),
    ]


def test_a_folder_of_packed_corpora_is_read_as_one(tmp_path):
    save_packed(items_of([0], 2, corpus="tablet"), tmp_path / "a.h5")
    save_packed(items_of([1], 1, corpus="board"), tmp_path / "b.h5")
    found = read_corpus(tmp_path)
    assert [item.corpus for item in found] == ["a", "a", "b"]
    assert found[2].load().xy.tolist() == ink_of(1, 0).xy.round().tolist()
    assert from_sources(found, ["board"]) == found[2:]
    with pytest.raises(SampleError, match="There are board, tablet"):
        from_sources(found, ["bored"])


def test_a_gallery_is_split_by_its_sessions(tmp_path):
    sessions = ("spring", "spring", "autumn")
    samples = [(ink_of(0, n), Provenance(session=s)) for n, s in enumerate(sessions)]
    Gallery(tmp_path).add("Writer A", samples)
    split, groups = grouped(read_corpus(tmp_path))
    assert (split, list(map(len, groups))) == ("session", [2, 1])
    assert grouped(groups[0])[0] == "sample"


def test_what_is_no_corpus_is_refused_with_the_cause(tmp_path):
    with pytest.raises(SampleError, match="one subfolder for each writer"):
        read_corpus(tmp_path)
    with h5py.File(path := save_packed(items_of([0], 1), tmp_path / "a.h5"), "a") as file:
        del file["doc"]
    with pytest.raises(SampleError, match="no dataset 'doc'"):
        read_corpus(path)


def test_a_damaged_file_is_named_and_the_rest_are_kept(tmp_path):
    (save_folder(items_of([0], 2), tmp_path) / "Writer 0" / "torn.inkml").write_text("<ink")
    digests, (fault,) = digests_of(read_corpus(tmp_path))
    assert len(digests) == 2
    assert "torn.inkml" in fault


def test_whole_pages_are_held_out_and_everyone_keeps_one():
    items = [*items_of([0], 3), *items_of([0], 3), *items_of([1], 1)]
    trained, held = hold_out(items, share=1 / 3)
    assert [(item.writer, item.page) for item in held] == [("Writer 0", "page2")] * 2
    assert len(trained) == 5
    assert hold_out(items, share=0) == (items, [])


def test_who_is_set_aside_depends_on_names_alone():
    items = items_of(range(20), 1) + items_of([20], 1, corpus="other device")
    aside, again = (
        {item.writer for item in set_aside(order, share=0.15, sources=["other device"])[1]}
        for order in (items, items[::-1])
    )
    assert aside == again
    assert len(aside) == 4
    assert "Writer 20" in aside


def test_one_person_s_writing_on_two_devices_is_two_classes_and_in_two_corpora_one():
    pen, mouse, other = items_of([0], 3)
    assert classes_of([pen, replace(mouse, source="mouse"), other]).tolist() == [0, 1, 0]
    assert classes_of([pen, replace(other, corpus="more", source="more")]).tolist() == [0, 0]


def test_half_of_those_who_came_back_are_set_aside_first():
    items = items_of(range(20), 2)
    items[:8] = [replace(item, session=item.page) for item in items[:8]]
    aside = set_aside(items, share=0.1, sources=())[1]
    assert len(aside) == 4 and all(item.session for item in aside)
