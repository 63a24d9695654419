import subprocess
import sys
from dataclasses import replace

import numpy as np
import psutil
import pytest
from click.testing import CliRunner
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog

from core.models.files import read_model, shipped_model, write_model
from core.options import Options
from tests.writerid_app import engine_jobs, pen
from tests.writerid_app.driving import choose, pause, settle, wait_until, with_path
from tests.writerid_app.engine_jobs import NAMES, query
from writerid_app import app, theme
from writerid_app.cli.main import main
from writerid_app.link.engine_link import DIED
from writerid_app.tools import TOOLS

LAUNCH = """
import sys, psutil
from PySide6.QtCore import QTimer
from writerid_app.app import run
from core.options import Options

def prepare(window):
    def finish():
        if children := psutil.Process().children():
            print("torch" in sys.modules, *(child.pid for child in children))
            window.close()
        else:
            QTimer.singleShot(20, finish)
    finish()

sys.exit(run(None, Options(), prepare=prepare))
"""


def test_the_application_never_loads_torch_and_leaves_no_process(qapp):
    done = subprocess.run(
        [sys.executable, "-c", LAUNCH], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
    has_torch, *children = done.stdout.split()
    assert has_torch == "False"

    def running(pid):
        return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE

    wait_until(lambda: not any(running(int(pid)) for pid in children), patience_s=10)


def test_the_bare_command_opens_the_window_with_its_options(monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr(app, "run", lambda *given: opened.append(given) or 0)
    assert CliRunner().invoke(main, []).exit_code == 0
    CliRunner().invoke(main, ["--gallery", str(tmp_path), "--runner", "cnn"])
    assert opened == [(None, Options()), (tmp_path, Options(runners="cnn"))]
    assert CliRunner().invoke(main, ["--gallery", str(tmp_path), "writers"]).exit_code == 2


def test_it_fits_a_small_screen_with_every_pane_built(examined):
    for title in ("Most telling", "Map", "Sampling"):
        choose(examined, "View", title)
    examined.notices.say("A notice")
    examined.set_banner("A banner")
    settle(examined)
    assert examined.minimumSizeHint().width() <= 1100
    assert examined.minimumSizeHint().height() <= 690


def test_the_layout_and_the_ink_are_there_again_at_the_next_start(window, open_window):
    window.keep_draft()
    pen.write(window.canvas, query(1))
    choose(window, "View", "Projector")
    choose(window, "View", "Imaginary")
    ink = window.editor.sample()
    window.close()
    again = open_window()
    again.keep_draft()
    settle(again)
    assert not again.analysis_view.isVisible()
    assert not again.writers_view.isVisible()
    assert not again.canvas._imaginary
    np.testing.assert_array_equal(again.editor.sample().xy, ink.xy)
    assert again.verdict_view.headline.text() == NAMES[1]


def test_the_plots_follow_the_theme(examined):
    plot = examined.verdict_view.growth
    try:
        choose(examined, "View", "Dark")
        pause(0.02)
        assert plot.grab().toImage().pixelColor(1, 1).name() == theme.DARK.paper
        assert plot.curves[0].opts["pen"].color().name() == theme.DARK.accent
    finally:
        choose(examined, "View", "Light")


def test_another_model_re_embeds_the_gallery_and_a_bad_one_is_taken_back(examined, ask, tmp_path):
    model = replace(read_model(shipped_model("bilstm")), fingerprint="0123456789abcdef")
    write_model(model, other := tmp_path / "other.safetensors")
    (bad := tmp_path / "bad.safetensors").write_text("not a model")
    bar, steps = examined.status.bar, []
    bar.valueChanged.connect(steps.append)
    choose(examined, "Decide", "Models", "Use a trained", answer=with_path(other))
    settle(examined)
    assert len(set(steps)) > 1
    assert bar.isHidden()
    assert other.name in examined.status.engine.text()
    choose(examined, "Decide", "Models", "Use a trained", answer=with_path(bad))
    settle(examined)
    assert bad.name in examined.notices.label.text()
    assert ask(getattr, "options").models == (other,)
    assert examined.verdict_view.headline.text() == NAMES[0]


def test_the_user_hears_of_a_gpu_fault_and_of_a_crash_and_loses_no_ink(examined):
    examined.link.request(engine_jobs.leave_notice, "The GPU failed.")
    examined.link.request(engine_jobs.die)
    examined.controller.resample()
    settle(examined)
    assert examined.notices.isVisible()
    assert examined.notices.label.text() == f"The GPU failed.\n{DIED}"
    assert examined.verdict_view.headline.text() == NAMES[0]


def test_changed_screens_bring_an_offer_of_the_pen_check(window):
    window.screen_watch.changed.emit()
    window.notices.offer.click()
    assert window.findChild(QDialog).windowTitle() == "Pen check"


@pytest.mark.parametrize("entry", [*(("Tools", row[0]) for row in TOOLS), ("Help", "Reading")])
def test_each_tool_opens_and_goes_with_the_window(window, entry):
    choose(window, entry[0], entry[1].replace("&", ""))
    dialog = window.findChild(QDialog)
    assert dialog.isVisible()
    window.close()
    assert not dialog.isVisible()


def test_an_idle_window_runs_no_timer_and_asks_nothing(examined):
    wait_until(lambda: not any(t.isActive() for t in examined.findChildren(QTimer)), patience_s=5)
    assert examined.link.idle
