import json
import os
import shutil
import zipfile
from dataclasses import replace

import pytest

from core.analysis.case import SUSPECT_GONE, Case, weigh, with_choices
from core.analysis.case_file import manifest_of, read_case, save_case
from core.analysis.compare import TWO_MEDIA, compare
from core.analysis.inputs import Input
from core.errors import WriterIdError
from core.gallery.digest import digest_of
from core.gallery.entries import Provenance
from core.ink.ink import Ink
from core.scan.scan import Box, Choices
from tests.galleries import flip_a_bit
from tests.pages import HOSTILE, NAMES, given, lines
from tests.writerid_app.engine_jobs import scanned

MASK = Box(0, 10, 20, 30, 40)


@pytest.fixture
def engine(stocked_engine, tmp_path):
    shutil.copytree(stocked_engine.gallery.folder, tmp_path / "gallery")
    return stocked_engine.on(tmp_path / "gallery")


@pytest.fixture
def case(engine):
    """Q1 is ink by the enrolled suspect, and Q2 a scan by the one from files."""
    case = Case("14/2027", "Élodie", "Two lines\nof notes")
    page = replace(scanned(lines(1)), masks=(MASK,), turns=(0,))
    case.add_questioned([given(lines(0), "bad\udcffname"), Input("q.png", page, "ab" * 32)])
    scan = case.add_enrolled(engine.gallery, NAMES[0]).known[1]
    scan.input = with_choices(scan.input, Choices(masks=(MASK,), turns=(0,)))
    case.add_known(case.add_suspect(HOSTILE), [given(scanned(lines(1, 0, 4)))])
    case.questioned[0].note, case.suspects[1].note = "Found in a drawer", "Left-handed"
    return case


@pytest.fixture
def file(case, tmp_path):
    save_case(case, path := tmp_path / "a.widcase")
    return path


def reopened(file, engine):
    (case := read_case(file)).link(engine.gallery)
    return case


def test_each_item_is_weighed_against_each_suspects_writing_of_its_medium(engine, case):
    (ink, mixed), (other, same) = weigh(engine, case)
    assert (ink.known, other.known, mixed.problem) == ((0,), (1,), TWO_MEDIA)
    assert other.comparison.log10_ratio < 0 < same.comparison.log10_ratio
    alone = compare(engine, given(lines(0)), [given(lines(0, 0, 4))])
    assert ink.comparison.log10_ratio == pytest.approx(alone.log10_ratio, abs=1e-3)


def test_an_unusable_sample_is_named_and_the_rest_go_on(engine):
    blank = given(Ink.from_strokes([]))
    case = Case.between(blank, [blank, given(lines(0, 0, 4))])
    case.add_questioned([given(lines(0))])
    case.add_suspect()
    (first, _), (second, empty) = weigh(engine, case)
    assert first.problem.startswith("Q1: ") and "no known writing" in empty.problem
    assert second.known == (1,) and second.comparison.cautions[-1].startswith("Left out: K1: ")


def test_ids_and_names_are_not_given_twice(case):
    del case.questioned[0]
    case.add_questioned([given(lines(0))])
    assert [item.label for item in case.items] == ["Q2", "Q3", "K1", "K2", "K3"]
    names = [case.add_suspect(name).name for name in (NAMES[0], "bad\udcffname")]
    assert names == [f"{NAMES[0]} (2)", "Suspect 4"]


def test_a_saved_case_opens_whole_and_is_private(engine, case, file):
    again = reopened(file, engine)
    assert manifest_of(again) == manifest_of(case)
    assert [each.name for each in again.suspects] == [NAMES[0], HOSTILE]
    digests = [[digest_of(item.input.sample) for item in each.items] for each in (case, again)]
    assert digests[0] == digests[1]
    assert (again.items[0].input.sample.time_ms == lines(0).time_ms).all()
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0


def test_a_save_that_fails_leaves_the_old_file(case, file, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before, case.notes = file.read_bytes(), "More"
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(WriterIdError, match="No space left"):
        save_case(case, file)
    assert file.read_bytes() == before and not list(file.parent.glob("*.part"))


def test_a_case_keeps_neither_the_name_nor_the_writing_of_a_removed_writer(engine, case, file):
    assert NAMES[0].encode() not in file.read_bytes()
    assert len(zipfile.ZipFile(file).namelist()) == 1 + 3
    engine.remove(NAMES[0])
    again = reopened(file, engine)
    assert again.suspects[0].name == "" and all(item.missing for item in again.suspects[0].known)
    table = weigh(engine, again)
    assert table[1][0].problem == SUSPECT_GONE and table[1][1].comparison
    assert manifest_of(again) == manifest_of(case)  # in the right gallery it would be whole again


def test_a_case_follows_renames_and_merges_but_not_new_writing(engine, file):
    engine.gallery.add(NAMES[0], [(lines(0, 7), Provenance())])
    engine.rename(NAMES[0], "New")
    suspect = reopened(file, engine).suspects[0]
    assert (suspect.name, len(suspect.known)) == ("New", 2)
    engine.merge("New", NAMES[1])
    suspect = reopened(file, engine).suspects[0]
    assert suspect.name == NAMES[1] and not any(item.missing for item in suspect.known)


def test_a_removed_sample_is_left_out_with_a_caution(engine, file):
    engine.remove_sample(engine.gallery.writer(NAMES[0]).samples[1].id)
    (ink, _), (scan, _) = weigh(engine, reopened(file, engine))
    assert "no longer has them: K2" in ink.comparison.cautions[-1] and scan.comparison is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda about: about.update(writerid_case=2), "newer WriterID"),
        (lambda about: about.update(notes=7), "damaged"),
        (lambda about: about.pop("suspects"), "damaged"),
        (lambda about: about["questioned"][1].update(masks=[[3, 0, 0, 9, 9]]), "damaged"),
        (lambda about: about["questioned"][1].update(masks=[[0, 9, 9, 0, 0]]), "damaged"),
        (lambda about: about["questioned"][0].update(id=""), "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(file, change, message):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(about := json.loads(members["case.json"]))
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in (members | {"case.json": json.dumps(about)}).items():
            archive.writestr(name, content)
    with pytest.raises(WriterIdError, match=message):
        read_case(file)


def test_a_damaged_or_missing_file_is_refused(file):
    flip_a_bit(file)
    with pytest.raises(WriterIdError, match="damaged"):
        read_case(file)
    with pytest.raises(WriterIdError, match="cannot be read"):
        read_case(file.with_name("none.widcase"))
