"""Writers' names are text, and never part of a path."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from core.errors import GalleryError

LONGEST_NAME = 200  # characters
# These come along unseen with pasted text. The joiners that emoji and Persian need are kept.
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def normal_form(text: str) -> str:
    """One spelling for names that differ only in Unicode form, spacing or invisible marks."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def clean_name(text: str) -> str:
    name = normal_form(text)
    categories = set(map(unicodedata.category, name))
    if categories <= {"Cf", "Zs"}:
        raise GalleryError("A writer needs a name.")
    if categories & {"Cc", "Cs"}:
        raise GalleryError("A name cannot hold control characters, or bytes that are not text.")
    if len(name) > LONGEST_NAME:
        raise GalleryError(f"A name can be at most {LONGEST_NAME} characters long.")
    return name


def unused_name(name: str, *, taken: Container[str]) -> str:
    """`name`, or else the first of "name (2)", "name (3)"... that is free."""
    numbered = (f"{name[: LONGEST_NAME - 10]} ({number})" for number in count(2))
    return next(free for free in numbered if free not in taken) if name in taken else name
