"""Readers and writers of ink and image files."""

from core.formats.folders import Skipped, find_samples, find_writers
from core.formats.hints import Hints
from core.formats.reading import read_sample
from core.formats.registry import SUFFIXES
from core.formats.writing import write_ink

__all__ = [
    "SUFFIXES",
    "Hints",
    "Skipped",
    "find_samples",
    "find_writers",
    "read_sample",
    "write_ink",
]
