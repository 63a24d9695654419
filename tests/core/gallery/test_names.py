import pytest

from core.errors import GalleryError
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.gallery.names import clean_name, enrolled_as, stored_name
from core.gallery.transfer import export_gallery, import_gallery
from core.ink.synthetic import synthetic_writer


@pytest.mark.parametrize("mark", ["\n", "\r\n", "\x85", "\u2028", "\v"])
def test_a_name_is_one_line(mark):
    with pytest.raises(GalleryError, match="line break"):
        clean_name(f"Anna{mark}Lee")
    assert clean_name(f"Anna Lee{mark}") == "Anna Lee"  # as a cell is pasted


@pytest.mark.parametrize("filler", "\u3164\u115f\uffa0\u2800\u2060\xad\u200d\ufe0f\U000e0041")
@pytest.mark.parametrize("name", ["{}", "{}Anna", "An{}na", "Anna {}"])
def test_invisible_fillers_are_refused(filler, name):
    with pytest.raises(GalleryError, match=r"invisible|needs a name"):
        clean_name(name.format(filler))


@pytest.mark.parametrize(
    "name", ["👩\u200d🔬", "علی\u200cرضا", "❤\ufe0f", "葛\U000e0100城", "김민준"]
)
def test_joiners_and_selectors_that_draw_something_are_kept(name):
    assert clean_name(name) == name


def test_a_name_that_was_stored_with_fillers_can_be_found():
    names = [stored_name(name) for name in ("Anna\u3164", "\u3164", "Bo", "Bo\u2800")]
    assert [enrolled_as(name, names) for name in names] == names
    assert enrolled_as("Anna", names) == names[0]
    assert enrolled_as("Anna", [*names, "An\xadna"]) is None


def test_a_writer_stored_with_a_filler_can_be_exported_renamed_and_removed(tmp_path, monkeypatch):
    gallery, copy = Gallery(tmp_path / "a"), Gallery(tmp_path / "b")
    with monkeypatch.context() as lenient:
        lenient.setattr("core.gallery.gallery.clean_name", stored_name)
        for seed, name in enumerate(["Anna\u3164", "\u3164"]):
            gallery.add(name, [(synthetic_writer(seed).write("ink"), Provenance())])
    export_gallery(gallery, tmp_path / "export")
    assert len(import_gallery(copy, tmp_path / "export")) == 2
    copy.rename("Anna", "Anna")
    copy.remove("\u3164")
    assert [writer.name for writer in copy.snapshot().writers] == ["Anna"]
