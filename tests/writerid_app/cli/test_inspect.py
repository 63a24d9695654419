import json
import subprocess
import sys

import numpy as np
from click.testing import CliRunner
from PIL import Image, ImageDraw

from core.ink.synthetic import SENTENCES, synthetic_writer
from tests.core.formats.examples import FILES
from tests.pages import lines
from tests.writerid_app.engine_jobs import scanned
from writerid_app.cli.main import main


def inspect(*arguments):
    result = CliRunner().invoke(main, ["inspect", "--json", *map(str, arguments)])
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def test_a_bad_file_is_reported_and_the_rest_go_on(tmp_path):
    (tmp_path / "a.inkml").write_text("<ink><trace>1")
    (tmp_path / "b.inkml").write_bytes(FILES["a.inkml"])
    status, (bad, good, missing) = inspect(tmp_path, tmp_path / "c.inkml")
    assert status == 1
    assert set(bad) == set(missing) == {"file", "error"}
    assert (good["kind"], good["strokes"], good["points"]) == ("ink", 2, 5)


def test_options_reach_the_reader_and_an_unknown_direction_is_a_warning(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("0,1,1\n1,1,1\n")
    assert "--columns" in inspect(path)[1][0]["error"]
    status, (row,) = inspect("--columns", "x,y,pen", path)
    assert (status, row["points"]) == (0, 2)
    assert "--y-axis" in row["warning"]
    assert "warning" not in inspect("--columns", "x,y,pen", "--y-axis", "up", path)[1][0]


def test_a_scan_gives_its_lines(tmp_path):
    ink = synthetic_writer(0).write("\n".join(SENTENCES[:3]))
    low, high = ink.xy.min(axis=0), ink.xy.max(axis=0)
    page = Image.new("L", (1400, 700), 255)
    for stroke in ink.strokes():
        points = (stroke - low) * 1200 / (high - low)[0] + 100
        ImageDraw.Draw(page).line(points.ravel().tolist(), fill=0, width=3)
    page.save(tmp_path / "page.png")
    status, (row,) = inspect(tmp_path / "page.png")
    assert (status, row["kind"], row["lines"]) == (0, "scan", 3)


def test_ink_needs_no_heavy_library(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    script = (
        "import sys; from writerid_app.cli.main import main; main(standalone_mode=False); "
        "print({'torch', 'cv2', 'scipy', 'h5py', 'PIL', 'PySide6'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, "inspect", str(tmp_path)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert (len(lines), lines[-1]) == (len(FILES) + 1, "set()")


def test_what_a_folder_skips_is_counted_and_can_be_listed(tmp_path):
    (tmp_path / "a.inkml").write_bytes(FILES["a.inkml"])
    for number in range(5):
        (tmp_path / f"note{number}.txt").write_text("Written in May.")
    counted = CliRunner().invoke(main, ["inspect", "--json", str(tmp_path)])
    assert (counted.exit_code, len(counted.stdout.splitlines())) == (0, 1)
    assert "Skipped 5 files: note0.txt, note1.txt, note2.txt and 2 more." in counted.stderr
    listed = CliRunner().invoke(main, ["inspect", "--list-skipped", str(tmp_path)])
    assert listed.stderr.count("no pen points") == 5


def test_a_scan_says_how_it_was_turned_and_its_picture_replaces_no_file(tmp_path):
    (upright,) = scanned(lines(0, 0, 3)).pages
    for name, page in (("a", np.rot90(upright)), ("b", np.full((300, 400), 255, np.uint8))):
        Image.fromarray(page).save(tmp_path / f"{name}.png")
    (tmp_path / "out-2.png").write_text("mine")
    files = tmp_path / "a.png", tmp_path / "b.png"
    status, (row, blank) = inspect(*files, "--turn=90", "--picture", tmp_path / "out.png")
    (page,) = row["read"]
    assert (status, row["lines"], page["lines"], page["turn"]) == (1, 3, 3, 90)
    assert "--region" in blank["error"] and (tmp_path / "out-3.png").exists()
    with Image.open(page["picture"]) as picture:
        assert picture.width > picture.height
    assert (tmp_path / "out-2.png").read_text() == "mine"
    assert inspect(files[0], "--picture", files[1])[0] == 2
