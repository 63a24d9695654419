import errno
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from core.errors import GalleryError
from core.gallery.gallery import Gallery
from tests.galleries import contents, holdings, scrawls

ROOT = Path(__file__).parents[3]
CHANGES = {
    "enrol": lambda gallery: gallery.add("Writer D", scrawls(5, 6)),
    "add": lambda gallery: gallery.add("Writer A", scrawls(5)),
    "rename": lambda gallery: gallery.rename("Writer A", "Writer Z"),
    "merge": lambda gallery: gallery.merge("Writer A", "Writer B"),
    "remove": lambda gallery: gallery.remove("Writer A"),
}
each_change = pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)


def before_each_write(monkeypatch, hook):
    def wrapped(call):
        return lambda *args, **kwargs: (hook(), call(*args, **kwargs))[1]

    for name in ("mkdir", "fsync", "replace", "unlink", "rmdir"):
        monkeypatch.setattr(os, name, wrapped(getattr(os, name)))


@each_change
@pytest.mark.parametrize("index_lost_too", [False, True])
def test_every_moment_of_a_change_is_before_or_after_it(
    gallery, change, index_lost_too, tmp_path, monkeypatch
):
    before, moments = holdings(gallery.folder), []
    with monkeypatch.context() as patch:
        before_each_write(patch, lambda: moments.append(contents(gallery.folder)))
        change(gallery)
    after, seen = holdings(gallery.folder), []
    for number, files in enumerate({tuple(sorted(moment.items())) for moment in moments}):
        copy = Gallery(tmp_path / str(number))
        for path, content in files:
            target = copy.folder / path.relative_to(gallery.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        if index_lost_too:
            copy.layout.index.unlink()
        seen.append(holdings(copy.folder))
        assert seen[-1] in (before, after)
        assert copy.check() == []
        assert not copy.layout.pending.exists()
    assert before in seen
    assert after in seen


@each_change
def test_a_disk_that_fills_at_any_step_leaves_it_whole(gallery, change, tmp_path, monkeypatch):
    before, outcomes = holdings(gallery.folder), []
    for room in count():
        copy = Gallery(shutil.copytree(gallery.folder, tmp_path / str(room)))
        steps = count()

        def fill(steps=steps, room=room):
            if next(steps) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            before_each_write(patch, fill)
            try:
                change(copy)
                break
            except GalleryError as error:
                message = str(error)
        assert "No space left" in message
        outcomes.append(("was changed" in message, holdings(copy.folder)))
        assert copy.check() == []
    after = holdings(copy.folder)
    assert before != after
    assert all(found == (after if told else before) for told, found in outcomes)


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
def test_a_write_that_the_system_cuts_short_changes_nothing(gallery):
    script = f"""
import resource
from tests.galleries import Gallery, scrawls
import core.gallery.samples, core.gallery.digest, filelock
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
Gallery({str(gallery.folder)!r}).add("Writer D", scrawls(5))"""
    before = contents(gallery.folder)
    done = subprocess.run([sys.executable, "-Bc", script], cwd=ROOT, capture_output=True, text=True)
    assert "GalleryError: Cannot change the gallery" in done.stderr
    assert contents(gallery.folder) == before


@pytest.mark.parametrize("index_lost_too", [False, True])
def test_a_read_only_gallery_can_be_read(gallery, index_lost_too, monkeypatch):
    """The refusal is simulated, because root may write anywhere."""
    writers, really_open = gallery.snapshot().writers, os.open
    if index_lost_too:
        gallery.layout.index.unlink()
    before = contents(gallery.folder)

    def read_only(path, flags, *args, **kwargs):
        if flags & (os.O_WRONLY | os.O_RDWR):
            raise OSError(errno.EROFS, "Read-only file system")
        return really_open(path, flags, *args, **kwargs)

    monkeypatch.setattr(os, "open", read_only)
    gallery = Gallery(gallery.folder)
    assert gallery.snapshot().writers == writers
    assert gallery.snapshot() is gallery.snapshot()
    gallery.write_cache("head", {"a": np.ones(3)}, revision=gallery.revision())
    for change in CHANGES.values():
        with pytest.raises(GalleryError, match="Read-only"):
            change(gallery)
    assert contents(gallery.folder) == before


def test_random_kills_lose_nothing():
    command = [sys.executable, "-m", "tests.kill_trial", "15"]
    assert "15 kills" in subprocess.check_output(command, cwd=ROOT, text=True)


def test_eight_simultaneous_enrolments_are_all_kept(tmp_path):
    script = """
import sys
from tests.galleries import Gallery, scrawls
import core.gallery.samples, filelock

print("ready", flush=True)
sys.stdin.read()
folder, number = sys.argv[1], int(sys.argv[2])
Gallery(folder).add(f"Writer {number}", scrawls(number))
Gallery(folder).add("Everyone", scrawls(10 + number))"""
    folder = tmp_path / "new"
    start = partial(subprocess.Popen, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with ExitStack() as running:
        commands = ([sys.executable, "-c", script, folder, str(n)] for n in range(8))
        enrolments = [running.enter_context(start(command)) for command in commands]
        assert all(each.stdout.readline() for each in enrolments)
        for each in enrolments:
            each.stdin.close()
    assert [each.returncode for each in enrolments] == [0] * 8
    expected = {f"Writer {n}": [n] for n in range(8)} | {"Everyone": list(range(10, 18))}
    assert (holdings(folder), Gallery(folder).check()) == (expected, [])
