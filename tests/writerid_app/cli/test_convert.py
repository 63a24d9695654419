from click.testing import CliRunner

from core.formats import read_sample
from writerid_app.cli.main import main


def test_an_answer_is_given_once_and_nothing_is_overwritten_unasked(tmp_path):
    source, target = tmp_path / "a.csv", tmp_path / "a.inkml"
    source.write_text("x,y\n0,1\n1,1\n")

    def convert(*options):
        return CliRunner().invoke(main, ["convert", *options, str(source), str(target)])

    asked = convert()
    assert (asked.exit_code, "--y-axis" in asked.stderr, target.exists()) == (1, True, False)
    assert convert("--y-axis", "up").exit_code == 0
    assert convert("--y-axis", "down").exit_code == 1
    assert read_sample(target).xy.tolist() == [[0, -1], [1, -1]]
    assert convert("--y-axis", "down", "--force").exit_code == 0
    assert read_sample(target).xy.tolist() == [[0, 1], [1, 1]]
