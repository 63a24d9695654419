import os
import subprocess
import sys

from core.gallery.gallery import Gallery
from tests.galleries import scrawls


def test_piped_output_is_utf8_whatever_the_code_page(tmp_path):
    folder = tmp_path / "笔迹"
    Gallery(folder).add("王芳", scrawls(1))

    def piped(*arguments):
        script = "from writerid_app.cli.main import main; main()"
        command = [sys.executable, "-c", script, *arguments, "--gallery", folder]
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    assert "王芳" in piped("writers").stdout
    assert "Nobody called Łukasz" in piped("rename", "Łukasz", "B").stderr
