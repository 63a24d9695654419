import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from core.errors import GalleryError
from core.gallery.digest import digest_of
from core.gallery.gallery import Gallery
from tests.galleries import contents, flip_a_bit, holdings, scrawls

HARMS = {
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-90]),
    "one bit": flip_a_bit,
}
each_harm = pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)


@each_harm
def test_a_damaged_sample_is_named_kept_and_costs_only_itself(gallery, harm):
    damaged, other = gallery.writer("Writer A").samples
    path = gallery.layout.sample(damaged.id)
    harm(path)
    left = contents(gallery.folder).get(path)
    with pytest.raises(GalleryError, match=path.name):
        gallery.read(damaged.id)
    assert len(gallery.read(other.id)) == 40
    gallery.add("Writer A", scrawls(7))
    gallery.remove("Writer B")
    (problem,) = gallery.check()
    assert path.name in problem
    assert "Writer A" in problem
    assert contents(gallery.folder).get(path) == left


def test_enrolling_a_damaged_sample_again_mends_it(gallery):
    flip_a_bit(gallery.layout.sample(gallery.writer("Writer B").samples[0].id))
    assert gallery.add("Writer B", scrawls(3)).new == 1
    assert (holdings(gallery.folder)["Writer B"], gallery.check()) == ([3], [])


@each_harm
def test_the_index_is_rebuilt_with_renames_merges_and_removals(gallery, harm):
    gallery.add("Writer D", scrawls(5))
    gallery.rename("Writer A", "Writer Z")
    gallery.merge("Writer B", "Writer D")
    gallery.remove("Writer C")
    writers = gallery.snapshot().writers
    harm(gallery.layout.index)
    reopened = Gallery(gallery.folder)
    assert reopened.snapshot().writers == writers
    assert "rebuilt" in reopened.take_notices()[0]
    assert reopened.check() == []


def test_samples_outlive_both_the_index_and_their_writer_s_record(gallery):
    row = gallery.store.index().rows[gallery.writer("Writer A").id]
    record = gallery.layout.record(row.record)
    flip_a_bit(record)
    damaged = record.read_bytes()
    gallery.layout.index.unlink()
    assert holdings(gallery.folder) == {
        "Writer B": [3],
        "Writer C": [4],
        "Recovered writer": [1, 2],
    }
    assert damaged in contents(gallery.layout.damaged).values()


def test_rebuilding_on_request_keeps_the_names_of_lost_records(gallery):
    before = holdings(gallery.folder)
    shutil.rmtree(gallery.layout.writers)
    assert len(gallery.check()) == 3
    Gallery(gallery.folder).rebuild()
    assert (holdings(gallery.folder), gallery.check()) == (before, [])


def test_an_index_restored_from_a_backup_deletes_nothing_newer(gallery):
    backup = gallery.layout.index.read_bytes()
    gallery.add("Writer D", scrawls(5))
    gallery.layout.index.write_bytes(backup)
    gallery.remove("Writer A")
    assert "not in the index" in gallery.check()[0]
    gallery.rebuild()
    assert holdings(gallery.folder) == {"Writer B": [3], "Writer C": [4], "Writer D": [5]}


@pytest.mark.parametrize("index_survives", [True, False])
def test_a_newer_format_is_refused_untouched(gallery, index_survives):
    index = gallery.layout.index
    if index_survives:
        index.write_text(json.dumps(json.loads(index.read_text()) | {"format": 2}, indent=2))
    else:
        index.unlink()
        for path in gallery.layout.writers.iterdir():
            path.write_bytes(path.read_bytes().replace(b"format 1", b"format 2", 1))
    gallery.layout.lock.unlink(missing_ok=True)
    before = contents(gallery.folder)
    for use in (gallery.snapshot, gallery.rebuild, lambda: gallery.add("Writer D", scrawls(5))):
        with pytest.raises(GalleryError, match="newer WriterID"):
            use()
    assert contents(gallery.folder) == before


@pytest.mark.parametrize("with_index", [True, False])
def test_format_1_still_opens(tmp_path, with_index):
    """The files in format_1 are never regenerated."""
    gallery = Gallery(shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "gallery"))
    if not with_index:
        gallery.layout.index.unlink()
    first, second = gallery.snapshot().writers
    assert (first.name, second.name) == ("Synthetic 1", "Synthetic 二")
    assert bool(gallery.take_notices()) != with_index
    entries = first.samples + second.samples
    assert [entry.medium for entry in entries] == ["ink", "ink", "scan"]
    assert entries[0].provenance.prompt == "Old clocks"
    samples = [gallery.read(entry.id) for entry in entries]
    assert list(map(digest_of, samples)) == [entry.digest for entry in entries]
    assert np.ptp(samples[0].channels["pressure"]) > 0
    assert len(samples[2].regions) == 1
    gallery.add("Synthetic 1", scrawls(1))
    assert gallery.check() == []
