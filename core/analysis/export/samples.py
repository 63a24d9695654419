"""Exported samples, laid out as samples/<session>/<writer>/, which `enroll --folder` reads."""

from collections import Counter
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.formats import write_ink
from core.formats.names import safe_file_name
from core.formats.saving import save_private
from core.ink.ink import Ink
from core.orientation import Orientation
from core.sample import Sample
from core.scan.scan import Scan


class SampleFolder:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._sessions: dict[str, str] = {}
        self._writers: dict[str, str] = {}
        self._counts: Counter[Path] = Counter()

    def write(self, sample: Sample, session: str, writer: str) -> str:
        """Returns the file's path from the root."""
        folder = self._root
        names = _own(session or "no session", self._sessions), _own(writer, self._writers)
        for name in ("samples", *names):
            (folder := folder / name).mkdir(mode=0o700, exist_ok=True)
        self._counts[folder] += 1
        path = folder / f"{self._counts[folder]:03}.inkml"
        if isinstance(sample, Ink):
            write_ink(sample, path)
        else:
            first, *others = map(Image.fromarray, _as_read(sample))
            path, content = path.with_suffix(".tiff" if others else ".png"), BytesIO()
            if others:
                first.save(
                    content, "TIFF", save_all=True, append_images=others, compression="tiff_lzw"
                )
            else:
                first.save(content, "PNG")
            save_private(path, content.getvalue())
        return path.relative_to(self._root).as_posix()


def _own(text: str, given: dict[str, str]) -> str:
    """A folder name that no other text has, even where the file system ignores case."""
    if text not in given:
        name, taken = safe_file_name(text), {each.casefold() for each in given.values()}
        while name.casefold() in taken:
            name += "_"
        given[text] = name
    return given[text]


def _as_read(scan: Scan) -> list[NDArray[np.uint8]]:
    """The pages as the user turned them, with what they left out painted over: it may be a name."""
    pages = []
    for number, page in enumerate(scan.pages):
        kept = scan.wanted(number) > 0
        if kept.any():
            painted = page.copy()
            painted[~kept] = np.median(page[::8, ::8], axis=(0, 1))
            pages.append(Orientation(scan.turn_of(number) or 0).upright(painted))
    return pages or [np.full((1, 1), 255, np.uint8)]
