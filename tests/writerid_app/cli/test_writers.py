import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from core.gallery.gallery import Gallery
from tests.galleries import flip_a_bit, holdings, scrawls
from writerid_app.cli.main import main


@pytest.fixture
def gallery(tmp_path):
    gallery = Gallery(tmp_path / "gallery")
    gallery.add("Writer A", scrawls(1, 2))
    gallery.add("<b>نور/=1+1", scrawls(3))
    return gallery


def run(command, gallery, *arguments, typed=None):
    arguments = [command, "--gallery", gallery.folder, *arguments]
    return CliRunner().invoke(main, list(map(str, arguments)), typed, catch_exceptions=False)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_writers_keeps_the_contract(gallery):
    assert rows(run("writers", gallery, "--json")) == [
        {"writer": "Writer A", "samples": 2},
        {"writer": "<b>نور/=1+1", "samples": 1},
    ]


def test_writers_loads_nothing_heavy(gallery):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        f"from {main.callback.__module__} import main; main()",
    ]
    done = subprocess.run(
        [*command, "writers", "--json", "--gallery", gallery.folder],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"h5py", "numpy", "torch", "PySide6", "filelock"}


def test_remove_asks_first(gallery):
    for typed in ("", "n\n"):
        assert run("remove", gallery, "Writer A", typed=typed).exit_code == 1
        assert gallery.find("Writer A")
    assert run("remove", gallery, "--yes", "Writer A").exit_code == 0
    again = run("remove", gallery, "--yes", "Writer A")
    assert (again.exit_code, again.stderr) == (1, "Error: Nobody called Writer A is enrolled.\n")


def test_one_sample_is_removed_by_the_id_that_writers_lists(gallery):
    sample_id = rows(run("writers", gallery, "--json", "--samples"))[0]["entries"][0]["id"]
    assert run("remove", gallery, "--sample", sample_id, "Writer A", typed="y\n").exit_code == 0
    assert holdings(gallery.folder)["Writer A"] == [2]


def test_several_samples_are_removed_at_once_or_none(gallery):
    entries = rows(run("writers", gallery, "--json", "--samples"))[0]["entries"]
    both = [f"--sample={entry['id']}" for entry in entries]
    assert run("remove", gallery, "--yes", *both, "--sample=none", "Writer A").exit_code == 1
    assert holdings(gallery.folder)["Writer A"] == [1, 2]
    assert "removed too" in run("remove", gallery, *both, both[0], "Writer A", typed="y\n").stderr
    assert "Writer A" not in holdings(gallery.folder)


def test_rename_merge_export_and_import(gallery, tmp_path):
    other, file = Gallery(tmp_path / "other"), tmp_path / "all.writerid"
    run("rename", gallery, "<b>نور/=1+1", "Writer B")
    run("merge", gallery, "--yes", "Writer A", "Writer B")
    assert run("export-gallery", gallery, file).exit_code == 0
    assert "exists" in run("export-gallery", gallery, file).stderr
    assert rows(run("import-gallery", other, "--json", file))[0]["new"] == 3
    assert holdings(other.folder) == {"Writer B": [1, 2, 3]}


def test_doctor_passes_a_sound_gallery_and_names_a_damaged_file(gallery):
    sound = run("doctor", gallery, "--json")
    assert sound.exit_code == 0, sound.output
    models = {"bilstm model", "cnn model", "ink reader", "page reader"}
    assert {"device", *models} <= {row["check"] for row in rows(sound)}
    path = gallery.layout.sample(gallery.writer("Writer A").samples[0].id)
    flip_a_bit(path)
    damaged = run("doctor", gallery)
    assert damaged.exit_code == 1
    assert path.name in damaged.stdout
