"""A stored file: HDF5 holding a JSON description and arrays, sealed by a checksum.

The seal lies in HDF5's user block, so any HDF5 tool opens the file, while a damaged one is
recognised before the HDF5 library, which can crash on such files, sees it.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from core.errors import GalleryError
from core.gallery.disk import FORMAT_VERSION, DamagedError, refuse_newer

SEAL_BYTES = 512
MOST_BYTES = 2**32  # of one file, packed or unpacked
_SEAL = re.compile(rb"WriterID format (\d{1,9}) sha256 ([0-9a-f]{64})\n")
Arrays = Mapping[str, NDArray[Any]]


def pack(about: Mapping[str, Any], arrays: Arrays) -> bytes:
    if sum(array.nbytes for array in arrays.values()) > MOST_BYTES:
        raise GalleryError(f"A sample can hold at most {MOST_BYTES >> 30} GiB.")
    buffer = BytesIO()
    with h5py.File(buffer, "w", userblock_size=SEAL_BYTES, libver=("v110", "v110")) as file:
        file["about"] = np.bytes_(json.dumps(about))
        for name, array in arrays.items():
            packing = {"compression": "gzip", "compression_opts": 1} if array.nbytes > 2**18 else {}
            file.create_dataset(name, data=array, **packing)
    return sealed(buffer.getvalue()[SEAL_BYTES:])


def sealed(body: bytes) -> bytes:
    seal = f"WriterID format {FORMAT_VERSION} sha256 {hashlib.sha256(body).hexdigest()}\n"
    return seal.encode().ljust(SEAL_BYTES, b"\0") + body


@contextmanager
def unpacked(content: bytes, *, source: object) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """What `pack` was given. Whatever the caller finds amiss in it is damage to `source` too."""
    try:
        seal = _SEAL.match(content)
        if seal is None:
            raise ValueError("no seal")
        refuse_newer(int(seal[1]), source)
        if hashlib.sha256(memoryview(content)[SEAL_BYTES:]).hexdigest() != seal[2].decode():
            raise ValueError("wrong checksum")
        with h5py.File(BytesIO(content), "r") as file:
            datasets = {name: _plain_dataset(file, name) for name in file}
            if sum(dataset.nbytes for dataset in datasets.values()) > MOST_BYTES:
                raise ValueError("too large")
            arrays = {name: dataset[()] for name, dataset in datasets.items()}
        yield json.loads(bytes(arrays.pop("about"))), arrays
    except (OSError, RuntimeError, ValueError, KeyError, TypeError) as error:
        raise DamagedError(f"{source} is damaged.") from error


def _plain_dataset(file: h5py.File, name: str) -> h5py.Dataset:
    """An imported file comes from elsewhere, and HDF5 can point into other files."""
    if not isinstance(file.get(name, getlink=True), h5py.HardLink):
        raise ValueError("a link")
    dataset = file[name]
    if not isinstance(dataset, h5py.Dataset) or dataset.is_virtual or dataset.external:
        raise ValueError("not held in this file")
    if dataset.dtype.kind not in "bfiuS":
        raise ValueError("not plain data")
    return dataset
