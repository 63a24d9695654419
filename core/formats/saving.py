"""Writing a file that the user asked for."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from core.errors import WriterIdError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that only its owner can read, and that takes the place of `path` once it is whole."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def save_private(path: Path, content: bytes) -> None:
    try:
        with replacing(path) as file:
            file.write(content)
    except OSError as error:
        raise WriterIdError(f"{path} cannot be written: {error.strerror}.") from None
