import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from core.engine import Engine
from core.errors import CancelledError, ModelError, SampleError
from core.evaluation.splicing import spliced
from core.gallery.entries import Provenance
from core.identity import identifier
from core.identity.embedding import merged
from core.identity.scoring import Backend, Scorer
from core.ink.ink import Ink
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.models.files import read_model, shipped_model, write_model
from core.models.pen_runner import PenRunner
from core.options import Options
from core.scan.scan import Scan
from core.training.corpus import by_writer, read_corpus
from tests.junk import junk
from tests.scanned import page_of

NAMES = ["Writer A", "Writer B", "Writer C"]


def lines(writer, texts=SENTENCES[:4]):
    return [synthetic_writer(writer).write(text) for text in texts]


def query(writer, count=2):
    return synthetic_writer(writer).write("\n".join(SENTENCES[6 : 6 + count]))


def enrol(engine, name, samples):
    return engine.enrol(name, [(sample, Provenance()) for sample in samples])


@pytest.fixture(scope="module")
def enrolled(tmp_path_factory):
    engine = Engine(tmp_path_factory.mktemp("gallery"))
    for number, name in enumerate(NAMES):
        enrol(engine, name, lines(number))
    return engine


@pytest.fixture
def engine(enrolled, tmp_path):
    """A copy that may be changed."""
    return Engine(shutil.copytree(enrolled.gallery.folder, tmp_path / "gallery"))


def test_importing_the_engine_loads_no_torch():
    code = "import sys, core.engine; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("runners", ["bilstm", "cnn", "both"])
def test_each_runner_names_the_writers(engine, runners):
    engine.configure(Options(runners=runners))
    verdicts = [engine.identify(query(number)) for number in range(3)]
    assert [verdict.writer for verdict in verdicts] == NAMES
    assert next(iter(verdicts[0].opinions)) == ("bilstm" if runners == "both" else runners)


def test_the_cnn_reads_ink_only_where_the_pen_model_is_unsure(enrolled, monkeypatch):
    cnn, read = enrolled.runner("cnn"), []
    monkeypatch.setattr(cnn, "embed", lambda ink, embed=cnn.embed: read.append(ink) or embed(ink))
    ink = synthetic_writer(1).write("\n".join(SENTENCES[4:7]))
    assert (enrolled.identify(ink).writer, read) == (NAMES[1], [])
    scrap = ink[: len(ink) // 50]
    assert (list(enrolled.identify(scrap).opinions), read) == (["bilstm"], [])  # under a word
    for sure in (identifier.SURE, np.inf):
        monkeypatch.setattr(identifier, "SURE", sure)
        for sample in (ink, scrap):
            whole = enrolled.identifier("ink").verdict(enrolled.reading_of(sample))
            assert enrolled.identify(sample) == whole
    assert set(enrolled.identify(ink).opinions) == {"bilstm", "cnn"}


def test_probabilities_add_up_and_are_ranked(enrolled):
    verdict = enrolled.identify(query(1))
    chances = [candidate.probability for candidate in verdict.candidates]
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) + verdict.unknown_probability == pytest.approx(1)


def test_strangers_are_not_named(enrolled):
    verdicts = [enrolled.identify(query(number)) for number in range(3, 8)]
    assert [verdict.writer for verdict in verdicts] == [None] * 5
    assert "unknown" in [verdict.decision for verdict in verdicts]


def test_a_stricter_rate_needs_higher_odds(enrolled):
    scorer = enrolled.identifier("ink").scorer
    found = scorer.assess(enrolled.read(query(0)).windows)
    needed = [scorer.backend.needed(found, rate)[0, 0] for rate in (0.001, 0.02, 0.2)]
    assert needed[0] > needed[1] >= needed[2] >= 0


@pytest.mark.parametrize(
    ("count", "features", "chances", "cause"),
    [
        (1, {}, (0.6, 0.01), "More writing will help"),
        (4, {}, (0.6, 0.01), "will not settle"),
        (4, {}, (0.5, 0.45), "too much alike"),
        (1, {"query_fault": 1, "fault_difference": 1}, (0.6, 0.01), "This writing is coarse"),
        (4, {"enrolment_fault": 1}, (0.6, 0.01), "enrolled writing is coarse"),
        (1, {"setting_difference": 4}, (0.6, 0.01), "another script"),
    ],
)
def test_an_open_verdict_says_what_is_in_the_way(
    enrolled, monkeypatch, count, features, chances, cause
):
    reading, identifier = enrolled.read(query(0, count)), enrolled.identifier("ink")
    found = identifier.scorer.assess(reading.windows)
    ratios = np.log(3 * np.array([[*chances, 1e-6]]) / (1 - sum(chances)))
    given = dict.fromkeys(found.features, np.zeros(1)) | {
        k: np.array([v]) for k, v in features.items()
    }
    monkeypatch.setattr(Scorer, "assess", lambda *_: replace(found, ratios=ratios, features=given))
    monkeypatch.setattr(Backend, "needed", lambda *_: np.array([[3, 3]]))
    verdict = identifier.verdict(reading, one_hand=True)
    assert verdict.decision == "undecided"
    assert cause in verdict.reason
    assert verdict.more_will_help == (cause == "More writing will help")


def test_nobody_is_turned_away_on_writing_that_is_poorer_than_the_enrolment(enrolled):
    stranger = query(5, 4)
    coarse = replace(stranger, xy=np.rint(stranger.xy / 4), time_ms=None)
    lossy = coarse[(np.random.default_rng(0).random(len(coarse)) > 0.5) | coarse.start]
    assert enrolled.identify(stranger).decision == "unknown"
    assert "coarse" in enrolled.identify(lossy).reason


def test_nobody_is_turned_away_on_a_dithered_page(tmp_path):
    engine = Engine(tmp_path)
    for number, name in enumerate(NAMES):
        enrol(engine, name, [Scan((page_of(writer=number),))])
    page = page_of(SENTENCES[6:8], writer=5)
    dithered = Image.fromarray(np.where(page > 240, 255, 128 + page // 2)).convert("1")
    assert engine.identify(Scan((page,))).decision == "unknown"
    assert "broken" in engine.identify(Scan((np.asarray(dithered.convert("L")),))).reason


def test_the_evidence_of_growing_ink_is_that_of_the_finished_ink(engine):
    page = query(0, 4)
    for end in (len(page) // 2, len(page) - 20, len(page), len(page)):
        live = engine.examine(page[:end])
    fresh = Engine(engine.gallery.folder).examine(page)
    for name, evidence in fresh.evidence.items():
        np.testing.assert_allclose(live.evidence[name].posteriors, evidence.posteriors, atol=1e-4)


def test_junk_and_single_letters_are_never_identified(enrolled):
    for name, ink in junk(0).items():
        assert enrolled.identify(ink).writer is None, name
    for letter in "abgkmwBMW":
        assert enrolled.identify(synthetic_writer(0).write(letter)).decision == "undecided"


@pytest.mark.parametrize("strokes", [[], [np.ones((1, 2))]])
def test_nothing_and_a_dot_get_a_plain_reason(enrolled, strokes):
    verdict = enrolled.examine(Ink.from_strokes(strokes)).verdict
    assert (verdict.decision, verdict.candidates) == ("undecided", ())
    assert "Too little" in verdict.reason
    with pytest.raises(SampleError, match="too little"):
        enrol(enrolled, "Dot", [Ink.from_strokes(strokes)])


def test_an_empty_gallery_says_so_and_is_not_created(tmp_path):
    verdict = Engine(tmp_path / "none").identify(query(0))
    assert (verdict.decision, verdict.reason) == ("unknown", "Nobody is enrolled yet.")
    assert not (tmp_path / "none").exists()


def test_a_medium_that_nobody_enrolled_is_named_as_the_cause(enrolled):
    import cv2

    ink = query(0, 1)
    page = np.full((260, 2400), 255, np.uint8)
    cv2.polylines(page, [(2 * s + [50, 150]).astype(np.int32) for s in ink.strokes()], False, 0, 3)
    verdict = enrolled.identify(Scan((page,)))
    assert verdict.decision == "undecided"
    assert "enrolled with pen ink" in verdict.reason


def test_the_answer_is_the_same_with_and_without_caches(enrolled, engine):
    expected = enrolled.identify(query(0))
    assert engine.identify(query(0)) == expected
    shutil.rmtree(engine.gallery.layout.cache)
    assert Engine(engine.gallery.folder).identify(query(0)) == expected


def test_removing_a_writer_leaves_no_influence(enrolled, engine):
    enrol(engine, "Visitor", lines(5))
    assert engine.identify(query(5)).writer == "Visitor"
    engine.remove("Visitor")
    assert engine.identify(query(5)) == enrolled.identify(query(5))


def test_another_process_s_changes_are_seen(engine):
    assert engine.identify(query(0)).writer == "Writer A"
    Engine(engine.gallery.folder).rename("Writer A", "Renamed")
    assert engine.identify(query(0)).writer == "Renamed"


def test_a_damaged_sample_is_named_and_costs_only_itself(engine):
    path = engine.gallery.layout.sample(engine.snapshot().writers[0].samples[0].id)
    path.chmod(0o600)
    path.write_bytes(b"damaged")
    shutil.rmtree(engine.gallery.layout.cache)
    assert [engine.identify(query(number)).writer for number in range(3)] == NAMES
    (notice,) = engine.take_notices()
    assert path.name in notice


def test_resampling_changes_the_windows_and_not_the_verdict(enrolled):
    first, second = (enrolled.examine(query(0), count=12, seed=seed) for seed in (0, 1))
    assert first.verdict == second.verdict == enrolled.identify(query(0))
    shown = [found.sampled["bilstm"].windows.spans for found in (first, second)]
    assert len(shown[0]) == 12
    assert not np.array_equal(*shown)
    assert first.sampled["bilstm"].average().argmax() == 0


def test_the_evidence_curve_ends_at_the_verdict(enrolled):
    found = enrolled.examine(query(1))
    assert found.growth.words[-1] == pytest.approx(found.verdict.words)
    best = found.verdict.candidates[0].probability
    assert found.growth.probabilities[-1, 0] == pytest.approx(best, abs=1e-4)


def test_a_live_update_embeds_only_the_last_passage(enrolled, monkeypatch):
    page = query(2, 8)
    enrolled.identify(page[:-10])
    sizes, embed = [], PenRunner.embed
    monkeypatch.setattr(PenRunner, "embed", lambda r, ink: sizes.append(len(ink)) or embed(r, ink))
    enrolled.identify(page)
    assert 0 < sum(sizes) < len(page) / 3


def test_the_map_puts_a_query_by_its_writer(enrolled):
    found = enrolled.map(query(2))
    assert found.writers[np.linalg.norm(found.places - found.query, axis=1).argmin()] == "Writer C"


def test_the_enrolment_check_stores_nothing_and_recognises_left_out_lines(enrolled):
    before = enrolled.snapshot()
    check = enrolled.check_enrolment("New", lines(4))
    assert [verdict.candidates[0].writer for verdict in check.held_out] == ["New"] * 4
    assert check.losses[-1] < check.losses[0]
    assert check.warnings == ()
    assert enrolled.snapshot() == before


def test_the_check_warns_of_a_second_name(enrolled):
    check = enrolled.check_enrolment("Twin", lines(0, SENTENCES[8:12]))
    assert check.resembles.writer == "Writer A"


def test_a_scribble_is_never_enrolled_and_has_no_candidates(engine):
    before, spiral = engine.snapshot(), junk(0)["spiral"]
    with pytest.raises(SampleError, match="not handwriting"):
        enrol(engine, "Doodler", [*lines(4), spiral])
    assert engine.snapshot() == before
    verdict = engine.identify(spiral)
    assert (verdict.decision, verdict.candidates) == ("undecided", ())
    assert verdict == engine.examine(spiral).verdict


def test_a_recalibrated_model_does_not_meet_the_old_one_s_head(engine, tmp_path):
    model = read_model(shipped_model("bilstm"))
    turned = {key: model.calibration[key][:, ::-1] for key in ("ink/projection", "ink/cohort")}
    write_model(replace(model, calibration={**model.calibration, **turned}), tmp_path / "model")
    engine.configure(Options(models=(tmp_path / "model",)))
    assert engine.identify(query(0)).writer == "Writer A"


def test_a_cancelled_enrolment_changes_nothing(engine):
    def cancel(progress):
        raise CancelledError

    before = engine.snapshot()
    with pytest.raises(CancelledError):
        engine.enrol("New", [(line, Provenance()) for line in lines(4)], cancel)
    assert engine.snapshot() == before


def test_a_file_that_is_no_model_is_refused(engine, tmp_path):
    (tmp_path / "model").write_text("not a model")
    engine.configure(Options(models=(tmp_path / "model",)))
    with pytest.raises(ModelError, match="not a WriterID model"):
        engine.identify(query(0))


def test_a_writer_enrolled_in_two_scripts_is_named_in_both(real_data, tmp_path):
    scripts = [
        [[item.load() for item in items[:7]] for items in list(by_writer(corpus).values())[:3]]
        for corpus in (read_corpus(real_data / f"ink/dev/{n}.h5") for n in ("iam_ondb", "casia"))
    ]
    engine = Engine(tmp_path)
    for name, english, chinese in zip(NAMES, *scripts, strict=True):
        enrol(engine, name, english[:4] + chinese[:4])
    for writers in scripts:
        pages = [spliced(lines[4:]).sample for lines in writers]
        assert [engine.identify(page).writer for page in pages] == NAMES


def test_a_lone_chinese_writer_among_english_ones_does_not_draw_chinese_strangers(
    real_data, tmp_path
):
    engine = Engine(tmp_path)
    english, chinese = (
        list(by_writer(read_corpus(real_data / f"ink/dev/{name}.h5")).values())
        for name in ("iam_ondb", "casia")
    )

    def enrolment(items):
        return merged([engine.read(item.load()) for item in items[:4]])

    others = {items[0].writer: enrolment(items) for items in english[:12]}
    strangers = [engine.read(items[5].load()) for items in chinese[10:]]
    identifiers = [
        engine.identifier_of("ink", others | {"Lone": enrolment(items)}) for items in chinese[:10]
    ]
    named = [
        identifier.verdict(reading).writer is not None
        for identifier in identifiers
        for reading in strangers
    ]
    assert np.mean(named) <= 0.05
