"""One process reads a gallery while another changes it, which Windows makes hard."""

import errno
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from core.errors import GalleryError
from core.gallery import disk
from core.gallery.gallery import Gallery
from tests.galleries import holdings, scrawls

ROOT = Path(__file__).parents[3]


def deny(monkeypatch, method, *, times):
    """As Windows does while another process has the file: the first `times` calls on each."""
    really, calls = getattr(Path, method), Counter()

    def call(path, *args, **kwargs):
        calls[path] += 1
        if calls[path] <= times:
            raise PermissionError(errno.EACCES, "Permission denied")
        return really(path, *args, **kwargs)

    monkeypatch.setattr(Path, method, call)


def test_a_reader_waits_for_files_that_are_being_replaced(gallery, monkeypatch):
    writers = gallery.snapshot().writers
    monkeypatch.setattr(disk, "BUSY_PATIENCE_S", 60)
    deny(monkeypatch, "open", times=2)
    gallery = Gallery(gallery.folder)
    assert gallery.snapshot().writers == writers
    assert gallery.check() == []


def test_a_removal_waits_for_files_that_are_being_read(gallery, monkeypatch):
    sample = gallery.layout.sample(gallery.writer("Writer B").samples[0].id)
    monkeypatch.setattr(disk, "BUSY_PATIENCE_S", 60)
    deny(monkeypatch, "unlink", times=2)
    gallery.remove("Writer B")
    assert not sample.exists()


def test_a_lasting_denial_is_reported(gallery, monkeypatch):
    monkeypatch.setattr(disk, "BUSY_PATIENCE_S", 0.02)
    deny(monkeypatch, "open", times=10**9)
    with pytest.raises(GalleryError, match="Permission denied"):
        gallery.snapshot()


def test_listing_never_fails_during_another_processs_renames(gallery):
    script = """
import sys
from core.gallery.gallery import Gallery
for number in range(60):
    Gallery(sys.argv[1]).rename(f"Name {number}", f"Name {number + 1}")"""
    gallery.add("Name 0", scrawls(5))
    with subprocess.Popen([sys.executable, "-c", script, gallery.folder], cwd=ROOT) as renamer:
        while renamer.poll() is None:
            assert len(Gallery(gallery.folder).snapshot().writers) == 4
    assert renamer.returncode == 0
    assert holdings(gallery.folder)["Name 60"] == [5]
