"""Writing a file that the user asked for."""

import os
import tempfile
from pathlib import Path

from core.errors import WriterIdError


def save_private(path: Path, content: bytes) -> None:
    """Replace `path` in one step with a file that only its owner can read."""
    try:
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise WriterIdError(f"{path} cannot be written: {error.strerror}.") from None
