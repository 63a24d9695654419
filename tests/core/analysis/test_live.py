import shutil
from dataclasses import replace

import numpy as np
import pytest

from core.analysis.live import go_on_from, live_verdict
from core.engine import Engine
from core.ink.synthetic import SENTENCES, synthetic_writer
from tests.pages import NAMES

INK = synthetic_writer(0).write(" ".join(SENTENCES[12:14]))
LITTLE = 10  # points


@pytest.fixture
def engine(stocked_engine, tmp_path):
    return stocked_engine.on(shutil.copytree(stocked_engine.gallery.folder, tmp_path / "gallery"))


@pytest.fixture
def in_full(monkeypatch):
    """The size of each ink that is read in full."""
    sizes, identify = [], Engine.identify

    def noted(engine, ink, *arguments, **how):
        sizes.append(len(ink))
        return identify(engine, ink, *arguments, **how)

    monkeypatch.setattr(Engine, "identify", noted)
    return sizes


def test_most_updates_are_estimates_and_only_a_full_reading_changes_the_answer(engine, in_full):
    verdicts = {size: live_verdict(engine, INK[:size]) for size in range(LITTLE, 700, LITTLE)}
    assert len(in_full) < len(verdicts) / 2
    for size, verdict in verdicts.items():
        read = verdicts[max((each for each in in_full if each <= size), default=LITTLE)]
        assert (verdict.headline, verdict.reason) == (read.headline, read.reason)
    assert len({verdict.headline for verdict in verdicts.values()}) > 1


def test_the_first_letters_are_not_embedded_until_the_pen_has_rested_on_them(engine, in_full):
    first, exact = live_verdict(engine, INK[:50]), engine.identify(INK[:50])
    assert in_full == [50] and not first.candidates
    assert (first.reason, first.words) == (exact.reason, pytest.approx(exact.words))
    go_on_from(engine, INK[:50], exact)
    assert live_verdict(engine, INK[:55]).candidates


def test_an_estimate_counts_the_new_ink_and_stays_near_the_full_reading(engine, in_full):
    before = live_verdict(engine, INK[: -3 * LITTLE])
    estimate = live_verdict(engine, INK)
    assert in_full == [len(INK) - 3 * LITTLE]
    exact = live_verdict(engine, INK, in_full=True)
    assert exact == engine.identify(INK)
    assert before.words < estimate.words == pytest.approx(exact.words, rel=0.05)
    assert estimate.writer == exact.writer == NAMES[0]
    assert not np.array_equal(estimate.ratios, before.ratios)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (INK[:500], INK[:500]),
        (INK[:500], INK[:490]),
        (INK[:500], INK[:900]),
        (INK[:500], replace(INK, xy=INK.xy + 1)[:510]),
        (replace(INK, xy=-INK.xy)[:-LITTLE], replace(INK, xy=-INK.xy)),
    ],
    ids=["the same", "undone", "much more", "other ink", "upside down"],
)
def test_all_else_is_read_in_full(engine, in_full, first, second):
    live_verdict(engine, first)
    live_verdict(engine, second)
    assert in_full == [len(first), len(second)]


def test_a_change_to_the_gallery_or_the_runners_shows_at_once(engine):
    assert live_verdict(engine, INK[: -2 * LITTLE]).writer == NAMES[0]
    engine.remove(NAMES[0])
    assert live_verdict(engine, INK[:-LITTLE]) == engine.identify(INK[:-LITTLE])
    engine.configure(replace(engine.options, runners="cnn"))
    assert live_verdict(engine, INK) == engine.identify(INK)
