"""Caches as bytes: safetensors, and a checksum because a flipped bit would change a verdict."""

import hashlib
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from core.gallery.disk import make_folder, write_whole

Arrays = Mapping[str, NDArray[Any]]

_CHECKSUM = "__crc32__"


def file_name(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:24] + ".safetensors"


def encode(arrays: Arrays) -> bytes:
    packed = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    return save({**packed, _CHECKSUM: np.array(_checksum(packed), np.int64)})


def read(path: Path) -> dict[str, NDArray[Any]] | None:
    try:
        arrays = load(path.read_bytes())
        return arrays if int(arrays.pop(_CHECKSUM)) == _checksum(arrays) else None
    except (OSError, SafetensorError, KeyError, TypeError, ValueError):
        return None


def write(path: Path, content: bytes) -> None:
    """Needs the lock."""
    for folder in (path.parent.parent, path.parent):
        make_folder(folder)
    write_whole(path, content, draft=path.with_name("draft"), durable=False)


def _checksum(arrays: Arrays) -> int:
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name}{array.dtype.str}{array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.data, checksum)
    return checksum
