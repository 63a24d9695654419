import os
from dataclasses import replace

import h5py
import numpy as np
import pytest

from core.errors import GalleryError, SampleError
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.scan.scan import Box, Scan
from tests.galleries import contents, flip_a_bit, holdings, scrawl, scrawls

ARRAYS = {"embeddings": np.arange(60, dtype=np.float32).reshape(5, 12)}


def test_a_missing_folder_is_empty_and_is_not_created_by_looking(tmp_path):
    gallery = Gallery(tmp_path / "none")
    assert gallery.snapshot().writers == ()
    assert gallery.check() == []
    gallery.write_cache("head", ARRAYS, revision=gallery.revision())
    with pytest.raises(GalleryError, match="Nobody called"):
        gallery.remove("Writer A")
    assert not gallery.folder.exists()


def test_ink_comes_back_with_every_channel_and_its_provenance(gallery):
    values = np.linspace(0, 1, 40)
    ink = replace(scrawl(9), time_ms=values * 99, channels={"pressure": values, "a/b": -values})
    provenance = Provenance("2026-01-02", "morning", "写字", "pen", "one screen", "a.inkml")
    gallery.add("Writer D", [(ink, provenance)])
    (entry,) = Gallery(gallery.folder).writer("Writer D").samples
    assert entry.provenance == provenance
    np.testing.assert_equal(vars(gallery.read(entry.id)), vars(ink))
    with h5py.File(gallery.layout.sample(entry.id)) as file:
        np.testing.assert_equal(file["xy"][()], ink.xy)


def test_a_scan_comes_back_with_its_pages_boxes_and_turns(gallery):
    random = np.random.default_rng(0)
    pages = tuple(random.integers(256, size=s, dtype=np.uint8) for s in [(9, 7), (400, 300, 3)])
    scan = Scan(pages, (Box(1, 2, 3, 40, 50),), (Box(0, 0, 0, 2, 2),), (None, 3))
    (entry,) = gallery.add("Writer D", [(scan, Provenance())]).writer.samples
    assert entry.medium == "scan"
    assert entry.provenance.date
    np.testing.assert_equal(vars(gallery.read(entry.id)), vars(scan))


def test_the_same_sample_counts_once(gallery):
    added = gallery.add("Writer A", scrawls(2, 5, 5))
    assert (added.new, added.repeated) == (1, 2)
    revision = gallery.revision()
    assert gallery.add("Writer A", scrawls(1)).new == 0
    assert gallery.revision() == revision


def test_an_unusable_sample_stores_none_of_its_batch(gallery):
    before = contents(gallery.folder)
    broken = replace(scrawl(0), xy=np.full((40, 2), np.nan))
    with pytest.raises(SampleError):
        gallery.add("Writer D", [*scrawls(7), (broken, Provenance())])
    assert contents(gallery.folder) == before


@pytest.mark.parametrize(
    "name", ["../a/b", "C:\\x", "👩‍🔬", "نور", "<b>", "=1+1", "NUL", '", "format": 9', "a},"]
)
def test_names_are_text(gallery, name):
    gallery.add(name, scrawls(8))
    assert holdings(gallery.folder)[name] == [8]
    gallery.layout.index.unlink()
    assert holdings(gallery.folder)[name] == [8]


def test_spellings_of_one_name_are_one_writer(tmp_path):
    for seed, spelling in enumerate(["Zo\u00eb K", "Zoe\u0308 K", "\u202a Zo\u00eb\u00a0K\u202c"]):
        Gallery(tmp_path).add(spelling, scrawls(seed))
    assert holdings(tmp_path) == {"Zo\u00eb K": [0, 1, 2]}


@pytest.mark.parametrize("name", ["", " \u200b", "a\x1b[2J", "a\udcff", "a" * 201])
def test_unusable_names_are_refused(gallery, name):
    with pytest.raises(GalleryError, match="name"):
        gallery.add(name, scrawls(8))


def test_renaming_keeps_the_id_and_never_merges(gallery):
    writer = gallery.writer("Writer A")
    gallery.rename("Writer A", "Writer Z")
    assert gallery.snapshot().writers[0] == replace(writer, name="Writer Z")
    with pytest.raises(GalleryError, match="already enrolled"):
        gallery.rename("Writer Z", "Writer B")


def test_merging_keeps_a_shared_sample_once(gallery):
    gallery.add("Writer B", scrawls(1))
    gallery.merge("Writer A", "Writer B")
    assert holdings(gallery.folder) == {"Writer B": [1, 2, 3], "Writer C": [4]}
    assert gallery.check() == []
    with pytest.raises(GalleryError, match="themselves"):
        gallery.merge("Writer B", "Writer B")


def test_a_writer_goes_with_their_last_sample(gallery):
    for name in ("Writer A", "Writer B"):
        gallery.remove_sample(gallery.writer(name).samples[0].id)
    assert holdings(gallery.folder) == {"Writer A": [2], "Writer C": [4]}


def test_another_process_s_change_is_noticed_and_the_rest_is_reused(gallery):
    before = gallery.snapshot()
    assert gallery.snapshot() is before
    Gallery(gallery.folder).add("Writer B", scrawls(9))
    assert gallery.revision() != before.revision
    same = [a is b for a, b in zip(before.writers, gallery.snapshot().writers, strict=True)]
    assert same == [True, False, True]


def test_removal_leaves_no_trace_in_any_file(gallery):
    gallery.rename("Writer A", "Second name")
    gallery.merge("Second name", "Writer B")
    flip_a_bit(gallery.layout.index)  # the rebuild sets it aside, names and all
    gallery = Gallery(gallery.folder)
    writer = gallery.writer("Writer B")
    for sample_id in (None, writer.samples[0].id):
        gallery.write_cache("model", ARRAYS, revision=gallery.revision(), owner=sample_id)
    traces = [ARRAYS["embeddings"].tobytes(), *(scrawl(n).xy.tobytes() for n in (1, 2, 3))]
    traces += [text.encode() for text in ("Writer B", writer.id, writer.samples[0].digest)]

    def found():
        everything = b"".join(contents(gallery.folder).values())
        return [trace in everything for trace in [*traces, b"Writer A", b"Second name"]]

    assert all(found()[: len(traces)])
    gallery.remove("Writer B")
    assert not any(found())
    assert holdings(gallery.folder) == {"Writer C": [4]}


def test_caches_survive_additions_but_cannot_come_back_after_a_removal(gallery):
    revision, kept = gallery.revision(), gallery.writer("Writer A").samples[0].id
    gallery.add("Writer D", scrawls(9))
    gallery.write_cache("head", ARRAYS, revision=revision)
    gallery.write_cache("model", ARRAYS, revision=revision, owner=kept)
    gallery.add("Writer E", scrawls(10))
    np.testing.assert_equal(gallery.read_cache("head"), ARRAYS)
    gallery.remove("Writer B")
    gallery.write_cache("head", ARRAYS, revision=revision)
    assert gallery.read_cache("head") is None
    np.testing.assert_equal(gallery.read_cache("model", kept), ARRAYS)


@pytest.mark.parametrize("at", [0, 0.1, 0.9])
def test_a_damaged_cache_reads_as_missing(gallery, at):
    gallery.write_cache("head", ARRAYS, revision=gallery.revision())
    (path,) = contents(gallery.layout.cache)
    flip_a_bit(path, at=at)
    assert gallery.read_cache("head") is None


@pytest.mark.skipif(os.name != "posix", reason="Windows has no permission bits")
def test_only_the_owner_can_read_it(gallery):
    gallery.write_cache("head", ARRAYS, revision=gallery.revision())
    paths = [gallery.folder, *gallery.folder.rglob("*")]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_other_things_in_the_folder_are_left_alone(tmp_path):
    for name in ("index.json", "a.h5", "cache/x", "samples/b.h5", "writerid-samples/.DS_Store"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    before, mode = contents(tmp_path), tmp_path.stat().st_mode
    gallery = Gallery(tmp_path)
    gallery.add("Writer A", scrawls(1))
    gallery.rebuild()
    gallery.remove("Writer A")
    assert before.items() <= contents(tmp_path).items()
    assert (tmp_path.stat().st_mode, gallery.check()) == (mode, [])
