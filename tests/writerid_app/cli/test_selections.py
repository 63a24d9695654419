import click
import numpy as np
import pytest
from PIL import Image

from core.errors import SCAN_ADVICE, SampleError
from core.gallery.gallery import Gallery
from core.scan.scan import Box, Choices, Scan
from tests.corpora import rows_of, writerid
from tests.pages import lines, mixed, saved
from tests.writerid_app.engine_jobs import scanned
from writerid_app.api import read
from writerid_app.cli import output
from writerid_app.cli.main import COMMANDS, main


def test_every_command_that_reads_scans_takes_them():
    for name in COMMANDS.keys() - {"convert"}:
        options = {
            o for each in main.get_command(click.Context(main), name).params for o in each.opts
        }
        assert ("--y-axis" in options) == ({"--region", "--mask", "--turn"} <= options), name


def test_each_file_is_enrolled_with_its_own(tmp_path):
    first = saved(scanned(lines(0)), tmp_path / "a")
    pages = [Image.fromarray(scanned(lines(0, n)).pages[0]) for n in (0, 2)]
    (tmp_path / "in").mkdir()
    pages[0].save(tmp_path / "in/b.tiff", save_all=True, append_images=pages[1:])
    options = "--mask=0,0,9,9", "--turn=0", "--turn=90,2,2", "--region=0,0,900,99999,1,2"
    writerid("enroll", "--gallery", tmp_path / "g", "--name=A", first, tmp_path / "in", *options)
    gallery = Gallery(tmp_path / "g")
    mask, region = Box(0, 0, 0, 9, 9), Box(0, 0, 0, 900, pages[0].height)
    assert {gallery.read(entry.id).choices for entry in gallery.writer("A").samples} == {
        Choices((), (mask,), (0,)),
        Choices((region,), (mask,), (0, 3)),
    }


def test_a_region_reaches_the_search_query_and_the_vectors_past_the_cache(tmp_path):
    page = saved(scan := scanned(mixed(0, 1).sample), tmp_path / "in/both")
    for writer in (0, 1):
        saved(scanned(lines(writer, 0, 3)), tmp_path / f"in/{writer}")
    middle = len(scan.pages[0]) // 2
    halves = f"--region=0,0,9999,{middle}", f"--region=0,{middle},9999,9999"
    vectors = []
    for writer, half in enumerate(halves):
        (row,) = rows_of(writerid("search", "--json", "--in", tmp_path / "in", page, half))
        assert row["matches"][0]["file"].endswith(f"{writer}.png")
        writerid("embed", page, half, "--to", tmp_path / f"{writer}.csv")
        vectors.append((tmp_path / f"{writer}.csv").read_text("utf-8"))
    assert vectors[0] != vectors[1]


def test_what_cannot_apply_is_refused_and_never_passed_over(tmp_path, stocked_engine):
    page, ink = saved(scanned(lines(0)), tmp_path / "a"), saved(lines(0), tmp_path / "a")
    assert "pen ink" in writerid("inspect", ink, "--turn=90", status=1).stderr
    assert "no page 2" in writerid("inspect", page, "--turn=90,2", status=1).stderr
    for bad in ("45", "left", "90,0", "90,1,0", "90,1,2", "90,1,1,1"):
        writerid("inspect", page, f"--turn={bad}", status=2)
    gallery = stocked_engine.gallery.folder
    writerid("evaluate", "--gallery", gallery, "--turn=90", status=2)
    assert "folder of scans" in writerid("evaluate", gallery, "--turn=90", status=1).stderr


def test_a_refusal_names_the_options(capsys):
    for as_json in (False, True):
        output.failure("a.png", SampleError(f"Nothing there. {SCAN_ADVICE}"), as_json=as_json)
    assert all("--region" in told and SCAN_ADVICE not in told for told in capsys.readouterr())


def test_python_takes_them_as_keywords():
    pages = Scan((np.zeros((20, 30), np.uint8),) * 2)
    scan = read(pages, regions=[(0, 0, 99, 9.8, 2)], masks=[(1, 2, 3, 4)], turn={2: -90})
    assert scan.choices == ((Box(1, 0, 0, 30, 10),), (Box(0, 1, 2, 3, 4),), (None, 1))
    assert read(pages.pages[0], turn=90).turns == (3,)
    for mistake in ({"turn": 45}, {"regions": (0, 0, 9, 9)}, {"masks": [(5, 5, 1, 1)]}):
        with pytest.raises(SampleError):
            read(pages, **mistake)


def test_compare_cautions_that_a_turned_crop_is_the_same_writing(tmp_path):
    (page,) = scanned(lines(0, 0, 4)).pages
    files = (
        saved(Scan((page,)), tmp_path / "a"),
        saved(Scan((np.rot90(page[:400]),)), tmp_path / "b"),
    )
    assert "the very same writing" in writerid("compare", *files, "--turn=90,1,2").stderr
