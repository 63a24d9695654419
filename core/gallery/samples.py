"""A sample as the content of a stored file, with nothing lost."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from core.errors import SampleError
from core.gallery.container import Arrays, pack, unpacked
from core.gallery.disk import DamagedError, patiently
from core.gallery.entries import SampleEntry
from core.gallery.index import describe_sample, sample_entry
from core.ink.ink import Ink
from core.sample import Sample
from core.scan.scan import Choices, Scan


@dataclass(frozen=True)
class Stored:
    sample: Sample
    entry: SampleEntry
    writer_id: str  # at enrolment; consulted only when the index and the record are both lost


def encode(stored: Stored) -> bytes:
    sample = stored.sample
    if not _is_sound(sample):
        raise SampleError("The sample is empty or malformed, and cannot be stored.")
    about = {**describe_sample(stored.entry), "writer": stored.writer_id}
    arrays: dict[str, Any]
    if isinstance(sample, Ink):
        about["channels"] = list(sample.channels)
        arrays = {"xy": sample.xy, "down": sample.down, "start": sample.start}
        arrays |= {f"channel_{n}": values for n, values in enumerate(sample.channels.values())}
        if sample.time_ms is not None:
            arrays["time_ms"] = sample.time_ms
    else:
        about |= sample.choices.to_json()
        arrays = {f"page_{n}": page for n, page in enumerate(sample.pages)}
    return pack(about, arrays)


def decode(content: bytes, *, source: object) -> Stored:
    with unpacked(content, source=source) as (about, arrays):
        entry = sample_entry(about)
        sample = {"ink": _ink, "scan": _scan}[entry.medium](about, arrays)
        if not _is_sound(sample):
            raise ValueError("malformed sample")
        return Stored(sample, entry, about["writer"])


def read_stored(path: Path) -> Stored:
    stored = decode(patiently(path.read_bytes), source=path)
    if stored.entry.id != path.stem:
        raise DamagedError(f"{path} is damaged: it holds another sample.")
    return stored


def _ink(about: dict[str, Any], arrays: Arrays) -> Sample:
    channels = {str(name): arrays[f"channel_{n}"] for n, name in enumerate(about["channels"])}
    return Ink(arrays["xy"], arrays["down"], arrays["start"], arrays.get("time_ms"), channels)


def _scan(about: dict[str, Any], arrays: Arrays) -> Sample:
    return Scan(tuple(arrays[f"page_{n}"] for n in range(len(arrays))), *Choices.from_json(about))


def _is_sound(sample: Sample) -> bool:
    if isinstance(sample, Scan):
        return (
            len(sample.pages) > 0
            and all(page.dtype == np.uint8 and page.size and page.ndim > 1 for page in sample.pages)
            and all(page.shape[2:] in ((), (3,)) for page in sample.pages)
            and sample.choices.fit(len(sample.pages))
        )
    measured = [*sample.channels.values(), *([] if sample.time_ms is None else [sample.time_ms])]
    return bool(
        sample.xy.shape == (len(sample), 2)
        and np.isfinite(sample.xy).all()
        and all(row.shape == (len(sample),) for row in (sample.down, sample.start, *measured))
        and all(row.dtype.kind in "fiu" for row in measured)
        and sample.down.dtype == sample.start.dtype == bool
        and sample.start.any()
    )
