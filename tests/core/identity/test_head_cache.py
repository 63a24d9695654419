import shutil

import numpy as np
import pytest

from core.engine import Engine
from core.gallery import cache
from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.identity import head_cache
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.options import Options
from core.scan.scan import Scan
from tests.galleries import contents

WRITERS = 10


def line(writer, number=0):
    return synthetic_writer(writer).write(SENTENCES[number]), Provenance()


def opened(folder):
    return Engine(folder, Options(runners="bilstm"))


def fitted(folder):
    return opened(folder).identifier("ink").scorer.heads["bilstm"]


def stored(gallery):
    return [cache.read(path) for path in contents(gallery.layout.caches(None))]


def from_nothing(gallery, tmp_path):
    copy = Gallery(shutil.copytree(gallery.folder, tmp_path / "copy"))
    shutil.rmtree(copy.layout.caches(None), ignore_errors=True)
    fitted(copy.folder)
    return copy


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    engine = opened(tmp_path_factory.mktemp("gallery"))
    for writer in range(WRITERS):
        engine.enrol(str(writer), [line(writer), *[line(writer, 1)] * (writer == 4)])
    return engine.gallery.folder


@pytest.fixture
def gallery(stocked, tmp_path):
    return Gallery(shutil.copytree(stocked, tmp_path / "gallery"))


def remove_after_a_merge(gallery):
    gallery.merge("5", "9")
    gallery.remove("9")


REMOVALS = {
    **{f"writer {n}": lambda g, n=n: g.remove(str(n)) for n in (0, WRITERS - 1)},
    "sample": lambda gallery: gallery.remove_sample(gallery.writer("4").samples[0].id),
    "two writers": lambda gallery: [gallery.remove(name) for name in "64"],
    "merged writer": remove_after_a_merge,
}


@pytest.mark.parametrize("removal", REMOVALS)
def test_a_removal_leaves_the_head_that_the_others_give_by_themselves(gallery, removal, tmp_path):
    engine = opened(gallery.folder)
    engine.warm_up()
    REMOVALS[removal](gallery)
    assert stored(gallery) == []
    fresh = from_nothing(gallery, tmp_path)
    found = engine.identifier("ink").scorer.heads["bilstm"]
    np.testing.assert_equal(found.to_arrays(), fitted(fresh.folder).to_arrays())
    np.testing.assert_equal(stored(gallery), stored(fresh))


def test_one_more_writer_reads_nobody_else_again(gallery, monkeypatch):
    engine = opened(gallery.folder)
    engine.enrol("first", [line(20)])
    reads, styles_in = [], head_cache.styles_in
    monkeypatch.setattr(
        head_cache, "styles_in", lambda *given: reads.append(1) or styles_in(*given)
    )
    engine.enrol("second", [line(21)])
    assert len(reads) == 1


def test_after_a_removal_a_new_process_sorts_nobody_elses_writing_again(gallery, monkeypatch):
    fitted(gallery.folder)
    gallery.remove("0")
    monkeypatch.setattr(head_cache, "styles_in", lambda *_: pytest.fail("It was sorted again."))
    assert len(fitted(gallery.folder).counts) == WRITERS - 1


@pytest.mark.parametrize(
    "change",
    [
        lambda gallery: gallery.remove("4"),
        lambda gallery: gallery.merge("4", "5"),
        lambda gallery: gallery.remove_sample(gallery.writer("4").samples[0].id),
        lambda gallery: gallery.move_sample(gallery.writer("4").samples[0].id, "5"),
    ],
)
def test_a_writers_styles_go_when_any_of_their_writing_does(gallery, change):
    fitted(gallery.folder)
    theirs, others = (gallery.layout.caches(gallery.writer(name).id) for name in "46")
    assert theirs.exists()
    change(gallery)
    assert others.exists() and not theirs.exists()


def test_a_damaged_sample_counts_again_once_it_is_enrolled_again(gallery):
    expected = fitted(gallery.folder).to_arrays()
    gallery.layout.sample(gallery.writer("4").samples[0].id).write_bytes(b"damaged")
    shutil.rmtree(gallery.layout.cache)
    engine = opened(gallery.folder)
    engine.warm_up()
    engine.enrol("4", [line(4)])
    np.testing.assert_equal(engine.identifier("ink").scorer.heads["bilstm"].to_arrays(), expected)
    assert stored(gallery)


def test_an_enrolled_page_that_is_now_refused_is_named_with_its_writer(gallery):
    gallery.add("4", [(Scan((np.full((300, 400), 255, np.uint8),)), Provenance(file="back.png"))])
    engine = opened(gallery.folder)
    engine.warm_up()
    (notice,) = engine.take_notices()
    assert notice.startswith("4's sample back.png is left out. No handwriting was found")
    assert notice.endswith(head_cache.ENROL_AGAIN)


def test_a_refused_page_is_neither_read_nor_fitted_again_and_is_still_named(gallery, monkeypatch):
    gallery.add("4", [(Scan((np.full((300, 400), 255, np.uint8),)), Provenance(file="back.png"))])
    first, second = opened(gallery.folder), opened(gallery.folder)
    first.warm_up()
    monkeypatch.setattr(Gallery, "read", lambda *_: pytest.fail("It was read again."))
    monkeypatch.setattr(head_cache, "fit_head", lambda *_: pytest.fail("It was fitted again."))
    second.warm_up()
    assert second.take_notices() == first.take_notices() != []


def test_a_damaged_file_costs_one_fit_and_counts_again_once_it_is_restored(gallery, monkeypatch):
    expected = fitted(gallery.folder).to_arrays()
    file = gallery.layout.sample(gallery.writer("4").samples[0].id)
    content = file.read_bytes()
    file.write_bytes(b"damaged")
    shutil.rmtree(gallery.layout.cache)
    without = fitted(gallery.folder).to_arrays()
    assert not np.array_equal(without["rows"], expected["rows"])
    with monkeypatch.context() as patch:
        patch.setattr(head_cache, "fit_head", lambda *_: pytest.fail("It was fitted again."))
        np.testing.assert_equal(fitted(gallery.folder).to_arrays(), without)
    file.write_bytes(content)
    np.testing.assert_equal(fitted(gallery.folder).to_arrays(), expected)


def test_another_reader_has_the_enrolled_writing_read_again(gallery, monkeypatch):
    reads, read = [], Gallery.read
    monkeypatch.setattr(Gallery, "read", lambda *given: reads.append(1) or read(*given))
    fitted(gallery.folder)
    assert not reads
    monkeypatch.setattr(head_cache, "_readers", lambda: "retrained")
    fitted(gallery.folder)
    assert len(reads) == WRITERS + 1
