import os
from dataclasses import replace

import pytest

from core.errors import GalleryError
from core.gallery.attempts import Attempt, delete_attempt, read_attempts, store_attempt
from core.gallery.gallery import Gallery
from tests.galleries import contents, scrawls

FORGERY = Attempt(
    "2026-01-01", "Forger", "Likely", "Victim", "identified", None, 1.5, 5, "pen", 0.02
)


@pytest.fixture
def gallery(tmp_path):
    gallery = Gallery(tmp_path / "gallery")
    for seed, name in enumerate(("Forger", "Likely", "Victim", "Other")):
        gallery.add(name, scrawls(seed))
    store_attempt(gallery, "a1", FORGERY)
    return gallery


@pytest.mark.parametrize(
    ("writer", "claimed", "decision", "outcome"),
    [
        ("A", "", "identified", "named"),
        ("A", "", "undecided", "missed"),
        ("A", "", "unknown", "missed"),
        ("B", "", "identified", "misnamed"),
        ("", "", "identified", "stranger named"),
        ("", "", "undecided", "stranger not named"),
        ("A", "A", "identified", "true claim accepted"),
        ("B", "B", "identified", "true claim refused"),
        ("B", "A", "identified", "forgery accepted"),
        ("", "A", "undecided", "forgery refused"),
        ("A", "B", "identified", "forgery refused"),
    ],
)
def test_the_outcome_when_the_best_candidate_is_a(writer, claimed, decision, outcome):
    attempt = replace(FORGERY, writer=writer, candidate="A", claimed=claimed, decision=decision)
    assert attempt.outcome == outcome


@pytest.mark.parametrize("name", ["Forger", "Likely", "Victim"])
def test_a_removal_reaches_every_attempt_that_names_the_writer(gallery, name):
    other = replace(FORGERY, writer="", candidate="Other", claimed="")
    store_attempt(gallery, "b2", other)
    gallery.remove(name)
    assert read_attempts(gallery) == [other]
    assert not any(name.encode() in content for content in contents(gallery.folder).values())
    with pytest.raises(GalleryError, match=name):
        store_attempt(gallery, "a1", FORGERY)


def test_attempts_follow_a_rename_and_a_merge(gallery):
    gallery.rename("Victim", "Zoë")
    gallery.merge("Likely", "Zoë")
    (found,) = read_attempts(gallery)
    assert found == replace(FORGERY, candidate="Zoë", claimed="Zoë")


def test_the_same_writing_counts_once_for_each_claim(gallery):
    store_attempt(gallery, "a1", again := replace(FORGERY, writer=""))
    store_attempt(gallery, "a1", unclaimed := replace(FORGERY, claimed="", date="2026-01-02"))
    assert read_attempts(gallery) == [again, unclaimed]
    delete_attempt(gallery, "a1", "Victim")
    assert read_attempts(gallery) == [unclaimed]


def test_attempts_are_private_and_a_damaged_one_is_left_out(gallery):
    (path,) = gallery.folder.rglob("attempt.json")
    assert os.name == "nt" or not any(p.stat().st_mode & 0o077 for p in path.parent.iterdir())
    path.write_text("{")
    assert read_attempts(gallery) == []
