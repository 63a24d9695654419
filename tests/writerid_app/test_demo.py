from itertools import islice

import pytest
from click.testing import CliRunner

from core.engine import Engine
from core.gallery.entries import Provenance
from tests.writerid_app import driving
from tests.writerid_app.pen import Pen
from writerid_app import app
from writerid_app.cli.main import main
from writerid_app.demo import player
from writerid_app.demo.cast import ENROLLED, turns
from writerid_app.enrolment.draft import Draft


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(player, "SPEED", 60)
    monkeypatch.setattr(player, "PAUSE_MS", 10**6)


def test_the_cast_is_told_apart_until_the_user_takes_over(quick, open_window, ask):
    window = open_window()
    running = player.DemoPlayer(window)
    driving.wait_until(lambda: len(window.canvas.page) and not window.canvas.replaying)
    driving.settle(window)
    assert driving.listed_writers(window) == list(ENROLLED)
    assert window.verdict_view.headline.text() == next(turns()).writer
    assert "synthetic" in window.banner.text()

    later = list(islice(turns(), 1, 1 + len(ENROLLED)))
    assert None in [turn.writer for turn in later]
    assert [ask(Engine.identify, turn.ink).writer for turn in later] == [t.writer for t in later]

    running.next_turn()
    assert window.canvas.replaying
    Pen(window.canvas).stroke((20, 20), (40, 40))
    running.next_turn()
    assert len(window.canvas.ink()) == 2
    assert "thrown away" in window.banner.text()


def test_the_gallery_is_thrown_away_with_any_unfinished_enrolment(monkeypatch, data_home):
    used = []

    def run(gallery, options, *, prepare):
        gallery.mkdir()
        Draft.fresh(gallery).add(next(turns()).ink, Provenance())
        used.append((gallery, prepare))
        return 0

    monkeypatch.setattr(app, "run", run)
    assert CliRunner().invoke(main, ["demo"]).exit_code == 0
    ((gallery, prepare),) = used
    assert prepare is player.DemoPlayer
    assert not gallery.exists()
    assert not list(data_home.rglob("*.npz"))
