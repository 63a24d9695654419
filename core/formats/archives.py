"""Unpacking within the limits, in memory only."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable

from core.errors import SampleError
from core.formats import limits

_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)


def gunzip(data: bytes, *, megabytes: int) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(megabytes * 10**6 + 1)
    except _DAMAGE as error:
        raise SampleError(f"The compressed file is damaged: {error}.") from None
    limits.check(len(content) / 1e6, megabytes, "MB unpacked")
    return content


def unzip(data: bytes, wanted: Callable[[str], bool], *, megabytes: int) -> dict[str, bytes]:
    limits.check(data.count(b"PK\1\2"), limits.ARCHIVE_MEMBERS, "files in an archive")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if wanted(member.filename)]
            limits.check(sum(m.file_size for m in members) / 1e6, megabytes, "MB unpacked")
            # Only these methods unpack a piece at a time, and so stop at the declared size.
            if any(
                m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members
            ):
                raise SampleError("The archive uses a compression other than deflate.")
            return {m.filename: archive.open(m).read(m.file_size) for m in members}
    except _DAMAGE as error:
        raise SampleError(f"The archive is damaged: {error}.") from None
