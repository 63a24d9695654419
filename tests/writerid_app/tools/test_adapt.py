from dataclasses import replace

import numpy as np

from core.gallery.entries import Provenance
from core.gallery.gallery import Gallery
from core.identity.scoring import adaptation_group
from core.models.files import read_model, shipped_model, write_model
from tests.corpora import ink_of
from tests.writerid_app import driving
from writerid_app.tools.adapt import AdaptDialog
from writerid_app.widgets import choose


def tried(window):
    dialog = AdaptDialog(window.tools)
    dialog.show()
    dialog.start_button.click()
    driving.wait_until(lambda: not dialog.task.busy)
    return dialog


def test_too_few_writers_are_explained(window):
    dialog = tried(window)
    assert "needs 6 writers" in dialog.conclusion.text()
    assert not dialog.use_button.isEnabled()
    dialog.reject()


def test_a_better_model_is_saved_and_takes_the_old_one_s_place(open_window, tmp_path, monkeypatch):
    window, timid, out = open_window(), tmp_path / "timid.safetensors", tmp_path / "out.safetensors"
    for writer in range(6):
        lines = [(ink_of(writer, line), Provenance()) for line in range(3)]
        Gallery(window.link.gallery).add(f"Writer {writer}", lines)
    group, terms = adaptation_group("ink", ("bilstm", "cnn")), np.array([0.01, 0, 1, 1], "f4")
    write_model(read_model(shipped_model("bilstm")).with_part(group, {"terms": terms}), timid)
    window.link.options = replace(window.link.options, models=(timid,))
    dialog = tried(window)
    assert dialog.table.topLevelItem(0).text(1) == "0.0%" != dialog.table.topLevelItem(0).text(2)
    monkeypatch.setattr(choose, "file_to_save", lambda *_: out)
    dialog.use_button.click()
    assert window.link.options.models == (out,)
    assert read_model(out).part(group)["terms"][0] > 0.3
    dialog.reject()
