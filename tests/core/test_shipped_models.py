"""The shipped models on real handwriting, against what the README says of them."""

import re
from pathlib import Path

import numpy as np
import pytest

from core.engine import Engine
from core.evaluation.split import splits_of
from core.identity.embedding import merged
from core.training.corpus import by_writer, read_corpus

README = Path(__file__).resolve().parents[2] / "README.md"
QUERIES = 6  # of each writer, against the README's 24, so each figure may be off by chance
CHANCE = {"wrong": 2.5, "named": 6, "turned_away": 3, "strangers_named": 2, "strangers_told": 6}


@pytest.mark.parametrize(
    ("row", "corpus"),
    [
        ("English ink, 40", "ink/dev/iam_ondb.h5"),
        ("Persian ink", "ink/dev/poh.h5"),
        ("English scans", "scans/dev/iam"),
    ],
)
def test_the_readme_s_figures_hold(real_data, tmp_path, row, corpus):
    (line,) = (text for text in README.read_text("utf-8").splitlines() if f"| {row}" in text)
    stated = dict(zip(CHANCE, map(float, re.findall(r"(?<=\| )[\d.]+(?= \|)", line)), strict=True))
    items, engine = read_corpus(real_data / corpus), Engine(tmp_path)
    splits = splits_of({item: str(n) for n, item in enumerate(items)}, enrol=4, queries=QUERIES)
    enrolled = {s.writer: merged([engine.read(i.load()) for i in s.enrolled]) for s in splits}
    asked = [(s.writer, engine.reading_of(i.load())) for s in splits for i in s.queries]
    everyone = engine.identifier_of(items[0].medium, enrolled)
    found = {"wrong": [everyone.verdict(r).candidates[0].writer != name for name, r in asked]}
    for half in (0, 1):
        gallery = dict(list(enrolled.items())[half::2])
        identifier = engine.identifier_of(items[0].medium, gallery)
        for name, reading in asked:
            outcomes = identifier.verdict(reading).outcomes(name, enrolled=name in gallery)
            for outcome, so in outcomes.items():
                found.setdefault(outcome, []).append(so)
    for figure, chance in CHANCE.items():
        assert 100 * np.mean(found[figure]) == pytest.approx(stated[figure], abs=chance), figure


def test_writers_who_enrolled_in_english_are_not_turned_away_in_greek(real_data, tmp_path):
    people = list(by_writer(read_corpus(real_data / "scans/dev/icdar2013")).items())[:40]
    engine = Engine(tmp_path)
    identifier = engine.identifier_of("scan", {n: engine.read(i[0].load()) for n, i in people})
    verdicts = [(name, identifier.verdict(engine.read(items[2].load()))) for name, items in people]
    assert sum(verdict.decision == "unknown" for _, verdict in verdicts) <= 3
    assert sum(verdict.writer == name for name, verdict in verdicts) >= 28
    assert all(verdict.writer in (name, None) for name, verdict in verdicts)
