import os

import pytest

from core.errors import SampleError
from core.formats import Hints, find_samples, find_writers, read_sample
from tests.core.formats.examples import FILES

STRAYS = {
    ".DS_Store": b"\0\0\0\1Bud1",
    "._a.inkml": b"\0\5\x16\7",
    "Thumbs.db": b"\xd0\xcf\x11\xe0",
    "desktop.ini": b"[.ShellClassInfo]",
    "notes.txt": b"The x and y axes were swapped.\nSessions 1 2 3 were short.\n",
    "empty.txt": b"",
    "README": b"Collected in May.",
    "people.csv": b"id,age,hand\n" + b"1,30,left\n" * 40,
    "scores.csv": b"id,age\n" + b"1,30\n" * 40,
    "settings.xml": b"<settings><ink-colour/></settings>",
    "package.json": b'{"window": {"x": 1, "y": 2}, "sizes": [[1, 2], [3, 4]]}',
    "page.xml": b"<form>" + b'<word x="1" y="2" width="3" height="4"/>' * 9 + b"</form>",
    "plot.py": b"import sys\nx, y, z = 1, 2, 3\nprint(x, y)\n",
    "plot.svg": b"<svg/>",
    "a.inkml~": FILES["a.inkml"],
    "__MACOSX/a.inkml": b"\0",
}
DAMAGED = {
    "cut.xml": FILES["iam.xml"][:60],
    "cut.json": FILES["records.json"][:-3],
    "book.goodnotes": b"PK\3\4\0",
    "unnamed.HWR": b"1 2 3\n" * 9,
    "empty.inkml": b"",
    "garbage.png": b"not a picture",
    "nan.csv": b"x,y\n1,2\nNaN,3\n",
    "unnamed.txt": b"1 2 3\n" * 9,
}


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def test_strays_are_skipped_and_damaged_ink_is_not(tmp_path):
    fill(tmp_path, STRAYS | DAMAGED | FILES)
    skipped = []
    found = find_samples([tmp_path], skipped.append)
    assert sorted(path.name for path in found) == sorted(DAMAGED | FILES)
    assert sorted(item.path.name for item in skipped) == sorted(n.split("/")[0] for n in STRAYS)
    for name in DAMAGED:
        with pytest.raises(SampleError):
            read_sample(tmp_path / name)


@pytest.mark.parametrize("name", sorted(set(FILES) - {"a.pot", "zip.xopp"}))  # no signature
def test_content_decides_whatever_the_suffix(tmp_path, name):
    fill(tmp_path, {"a.txyp": FILES[name]})
    (path,) = find_samples([tmp_path])
    assert read_sample(path, Hints(y_axis="down")).stroke_count == 2


def test_a_file_that_is_named_is_never_skipped(tmp_path):
    fill(tmp_path, STRAYS)
    given = [tmp_path / "notes.txt", tmp_path / "missing.inkml"]
    assert list(find_samples(given)) == given
    for path in given:
        with pytest.raises(SampleError) as raised:
            read_sample(path)
        assert path.name not in str(raised.value)


def test_one_subfolder_per_writer(tmp_path):
    ink = FILES["a.inkml"]
    fill(tmp_path, STRAYS | {"写字 A/day 1/é.INKML": ink, "B/a.xml": ink, "notes/a.txt": b"none"})
    skipped = []
    found = find_writers(tmp_path, skipped.append)
    assert [item.path.name for item in skipped if item.writer] == ["notes"]
    assert len(skipped) == len(STRAYS) + 2
    assert found == {"B": [tmp_path / "B/a.xml"], "写字 A": [tmp_path / "写字 A/day 1/é.INKML"]}


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_back_and_pipes_do_not_hang(tmp_path):
    (tmp_path / "again").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.inkml")
    (path,) = find_samples([tmp_path])
    with pytest.raises(SampleError, match="not a file"):
        read_sample(path)
