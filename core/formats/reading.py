"""The one way from a file to a sample."""

from importlib import import_module
from pathlib import Path

import numpy as np

from core.errors import SampleError
from core.formats import limits
from core.formats.hints import Hints
from core.formats.registry import HEAD_BYTES, PICTURES, Unread, as_text, reader_for
from core.formats.selection import selected
from core.sample import Sample

_BINARY = ("xournal", "pot", "wptt", "wacom", "remarkable")  # the other readers take text


def read_sample(path: Path | str, hints: Hints = Hints()) -> Sample:  # noqa: B008, it is frozen
    """The ink or scan in a file. A SampleError gives the cause, without the path."""
    path = Path(path)
    try:
        with np.errstate(all="ignore"):  # values that overflow are named once they are assembled
            return _read(path, hints)
    except OSError as error:
        raise SampleError(f"The file cannot be read: {error.strerror or error}.") from None
    except MemoryError:
        raise SampleError("There is not enough memory to read the file.") from None


def format_of(path: Path) -> str | Unread | None:
    with path.open("rb") as file:
        return reader_for(file.read(HEAD_BYTES), path.suffix)


def _read(path: Path, hints: Hints) -> Sample:
    size = path.stat().st_size
    if not path.is_file():
        raise SampleError("This is not a file.")
    if size == 0:
        raise SampleError("The file is empty.")
    name = format_of(path)
    if name is None:
        raise SampleError("The file is not ink, an image or a PDF in a format that can be read.")
    if isinstance(name, Unread):
        raise SampleError(name.message)
    reader = import_module(f"core.formats.readers.{name}")
    sample: Sample
    if name in PICTURES:
        limits.check(size / 1e6, limits.PICTURE_MEGABYTES, "MB")
        sample = reader.read(path)
    else:
        limits.check(size / 1e6, limits.INK_MEGABYTES, "MB of ink")
        content = path.read_bytes() if name in _BINARY else as_text(path.read_bytes())
        sample = reader.read(content, hints)
    return selected(sample, [each for each in hints.selections if each.covers(path)])
