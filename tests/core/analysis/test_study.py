import csv
import os
from dataclasses import replace

import numpy as np
import pytest

from core.analysis.export import ExportPlan, export
from core.analysis.inputs import sha256_of
from core.analysis.study import Sitting, read_prompts, sessions_of
from core.errors import CancelledError, WriterIdError
from core.formats import find_writers, read_sample
from core.gallery.entries import Provenance
from core.scan.scan import Box, Scan
from tests.pages import lines
from tests.writerid_app.engine_jobs import scanned

PEOPLE = ("=Zoë/Quill", "=Zoë\\Quill")  # one file name, and a formula


@pytest.fixture
def plan(tmp_path):
    for writer, name in enumerate(PEOPLE):
        for session, sample in (("day 1", lines(writer, 0, 4)), ("day 8", lines(writer))):
            source = Provenance(file=f"{name}.inkml", prompt="Write")
            Sitting.begin(tmp_path / "study", name, session).save([(sample, source)])
    return ExportPlan(tmp_path / "study", tmp_path / "out")


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_prompts_are_read_as_editors_save_them(tmp_path, encoding):
    (path := tmp_path / "p.txt").write_bytes(" Café \r\n\r\n你好\r\n".encode(encoding))
    assert read_prompts(path) == ("Café", "你好")


@pytest.mark.parametrize("content", [b"\n\n", "Café".encode("cp1252"), b"{\\rtf1 a}", b"a" * 400])
def test_unusable_prompts_are_refused(tmp_path, content):
    (path := tmp_path / "p.txt").write_bytes(content)
    with pytest.raises(WriterIdError):
        read_prompts(path)


def test_a_code_typed_in_another_case_is_the_same_sitting(plan):
    sitting = Sitting.begin(plan.source, " =zoë/quill", "Day 8 ")
    assert (sitting.participant, sitting.session) == (PEOPLE[0], "day 8")
    assert sitting.prompts_done() == ["Write"]
    assert sessions_of(sitting.study) == ["day 1", "day 8"]


def test_an_export_holds_the_samples_and_their_numbers_in_one_order(stocked_engine, plan):
    assert export(stocked_engine, replace(plan, enrol_session="day 1")) == (4, [])
    out = plan.target
    manifest = table(out / "manifest.csv")
    files = [row["file"] for row in manifest]
    assert manifest[0]["writer"] == "'" + PEOPLE[0]
    assert [row["sha256"] for row in manifest] == [sha256_of(out / file) for file in files]
    assert np.array_equal(read_sample(out / files[3]).xy, lines(1).xy)
    assert len(find_writers(out / "samples" / "day 1")) == 2
    with np.load(out / "embeddings.npz") as arrays:
        assert arrays["files"].tolist() == files
        mine = arrays["bilstm_windows"][arrays["bilstm_rows"] == 2]
        assert mine.mean(axis=0) == pytest.approx(arrays["bilstm_means"][2], abs=1e-6)
    first = table(out / "scores-ink.csv")[0]
    assert float(first[files[1]]) > float(first[files[3]])
    others = [float(score) for score in list(first.values())[2:]]
    assert len(set(others)) == len(others)  # none is clipped to a bound
    trials = table(out / "trials-ink.csv")
    assert [row["file"] for row in trials] == files[1::2]
    assert all(row["best_candidate"] == row["true_writer"] for row in trials)
    if os.name == "posix":
        assert not any(path.stat().st_mode & 0o077 for path in [out, *out.rglob("*")])


def test_replaced_names_appear_only_in_the_key(stocked_engine, plan, tmp_path):
    key = tmp_path / "key.csv"
    export(stocked_engine, replace(plan, replace_names=True, key=key, enrol_session="day 1"))
    for path in plan.target.rglob("*"):
        assert "Quill" not in path.name
        assert path.is_dir() or b"Quill" not in path.read_bytes()
    code = next(row["code"] for row in table(key) if row["name"].endswith(PEOPLE[1]))
    theirs = read_sample(plan.target / "samples" / "day 8" / code / "001.inkml")
    assert np.array_equal(theirs.xy, lines(1).xy)


def test_replaced_names_take_the_hour_out_of_the_ink_too(stocked_engine, tmp_path):
    elapsed = 8.0 * np.arange(len(lines(0)))
    ink = replace(lines(0), time_ms=1.7e12 + elapsed)
    Sitting.begin(tmp_path / "study", "P1", "one").save([(ink, Provenance())])
    export(stocked_engine, ExportPlan(tmp_path / "study", tmp_path / "out", replace_names=True))
    (path,) = (tmp_path / "out").rglob("*.inkml")
    assert np.array_equal(read_sample(path).time_ms, elapsed)


def test_every_page_of_a_scan_is_exported(stocked_engine, tmp_path):
    pages = scanned(lines(0)).pages + scanned(lines(0, 6)).pages
    Sitting.begin(tmp_path / "study", "P1", "one").save([(Scan(pages), Provenance())])
    export(stocked_engine, ExportPlan(tmp_path / "study", tmp_path / "out"))
    np.testing.assert_equal(read_sample(tmp_path / "out/samples/one/P1/001.tiff").pages, pages)


def test_what_was_masked_does_not_leave(stocked_engine, tmp_path):
    scan = replace(scanned(lines(0)), masks=(Box(0, 0, 0, 400, 999),), turns=(2,))
    Sitting.begin(tmp_path / "study", "P1", "one").save([(scan, Provenance())])
    export(stocked_engine, ExportPlan(tmp_path / "study", tmp_path / "out"))
    (page,) = read_sample(tmp_path / "out/samples/one/P1/001.png").pages
    page = np.rot90(page, -2)  # it is exported as the user turned it
    assert np.ptp(page[:, :400]) == 0 < np.ptp(scan.pages[0][:, :400])
    assert np.array_equal(page[:, 400:], scan.pages[0][:, 400:])


def test_a_refused_or_cancelled_export_leaves_nothing(stocked_engine, plan, tmp_path):
    def cancel(progress):
        if progress.done == 2:
            raise CancelledError("Cancelled.")

    with pytest.raises(CancelledError):
        export(stocked_engine, plan, cancel)
    for change, cause in (
        ({"target": tmp_path}, "in use"),
        ({"target": plan.source / "out"}, "outside"),
        ({"target": tmp_path / "no" / "out"}, "cannot be written"),
        ({"key": plan.target / "key.csv"}, "give the names away"),
        ({"enrol_session": "day 2"}, "day 1, day 8"),
        ({"source": tmp_path / "none"}, "no samples"),
    ):
        with pytest.raises(WriterIdError, match=cause):
            export(stocked_engine, replace(plan, **change))
    assert list(tmp_path.iterdir()) == [plan.source]
