import json
import zipfile
from io import BytesIO

import h5py
import pytest

from core.errors import GalleryError
from core.gallery.container import SEAL_BYTES, sealed
from core.gallery.gallery import Gallery
from core.gallery.transfer import export_gallery, import_gallery
from tests.galleries import flip_a_bit, holdings, scrawls

MANIFEST = "writerid-export.json"


@pytest.fixture
def export(gallery, tmp_path):
    export_gallery(gallery, tmp_path / "all.writerid")
    return tmp_path / "all.writerid"


@pytest.fixture
def other(tmp_path):
    return Gallery(tmp_path / "other")


def rewrite(path, edit):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop(MANIFEST))
    edit(manifest, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {**members, MANIFEST: json.dumps(manifest)}.items():
            archive.writestr(name, content)


def test_a_gallery_moves_whole_and_importing_twice_adds_nothing(gallery, export, other):
    assert [added.new for added in import_gallery(other, export)] == [2, 1, 1]
    assert holdings(other.folder) == holdings(gallery.folder)
    other.rename("Writer A", "Writer Z")
    other.merge("Writer B", "Writer C")
    assert [added.new for added in import_gallery(other, export)] == [0, 0, 0]


def test_chosen_writers_travel_alone(gallery, other, tmp_path):
    export_gallery(gallery, tmp_path / "one", ["Writer B"])
    assert b"Writer A" not in (tmp_path / "one").read_bytes()
    import_gallery(other, tmp_path / "one")
    assert holdings(other.folder) == {"Writer B": [3]}


def test_namesakes_stay_apart_unless_they_share_a_sample(export, other):
    other.add("Writer A", scrawls(1))
    other.add("Writer B", scrawls(9))
    import_gallery(other, export)
    expected = {"Writer A": [1, 2], "Writer B": [9], "Writer B (2)": [3], "Writer C": [4]}
    assert holdings(other.folder) == expected


def test_a_damaged_sample_is_left_out_and_named(gallery, other, tmp_path):
    path = gallery.layout.sample(gallery.writer("Writer A").samples[0].id)
    flip_a_bit(path)
    (note,) = export_gallery(gallery, tmp_path / "rest")
    assert path.name in note
    import_gallery(other, tmp_path / "rest")
    assert holdings(other.folder)["Writer A"] == [2]


def with_a_link(_, members):
    name = list(members)[-1]
    buffer = BytesIO(members[name])
    with h5py.File(buffer, "r+") as file:
        file["time_ms"] = h5py.SoftLink("/xy")
    members[name] = sealed(buffer.getvalue()[SEAL_BYTES:])


EDITS = {
    "newer": lambda manifest, _: manifest.update(format=2),
    "missing sample": lambda _, members: members.popitem(),
    "other sample": lambda manifest, _: manifest["writers"][-1]["samples"][0].update(digest="0"),
    "path as id": lambda manifest, _: manifest["writers"][-1].update(id="../x"),
    "number as name": lambda manifest, _: manifest["writers"][-1].update(name=7),
    "no samples": lambda manifest, _: manifest["writers"][-1].update(samples=[]),
    "link": with_a_link,
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_unsound_export_adds_nobody(export, other, edit):
    rewrite(export, edit)
    with pytest.raises(GalleryError):
        import_gallery(other, export)
    assert (holdings(other.folder), other.check()) == ({}, [])


def test_a_cut_download_is_refused(export, other):
    export.write_bytes(export.read_bytes()[:5000])
    with pytest.raises(GalleryError, match="damaged"):
        import_gallery(other, export)
