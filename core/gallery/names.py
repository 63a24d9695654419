"""Writers' names are text, and never part of a path."""

import re
import unicodedata
from collections.abc import Collection, Container
from itertools import count

from core.errors import GalleryError

LONGEST_NAME = 200  # characters
# These come along unseen with pasted text. The joiners that emoji and Persian need are kept.
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
# These draw nothing, so two names that differ in them look the same. Joiners, variation selectors
# and tags do draw something after an emoji or a letter of many scripts, but not after a Latin one.
_FILLER = re.compile(
    r"[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u2060-\u2065\u206a-\u206f\u2800\u3164\uffa0"
    r"\ufff0-\ufffc\U0001bca0-\U0001bca3\U0001d159\U0001d173-\U0001d17a]"
    r"|(?<![\d#*©®\u0590-\U0010ffff])"
    r"[\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff]+"
)


def normal_form(text: str) -> str:
    """One spelling for names that differ only in Unicode form, spacing or invisible marks."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def clean_name(text: str) -> str:
    """A name that someone gives now, which must be one line and look like what it is."""
    name = stored_name(text)
    if len(text.strip().splitlines()) > 1:
        raise GalleryError("A name cannot hold a line break.")
    if filler := _FILLER.search(name):
        raise GalleryError(
            f"A name cannot hold an invisible character, and this has U+{ord(filler[0][0]):04X}. "
            "Type it anew."
        )
    return name


def enrolled_as(text: str, names: Collection[str]) -> str | None:
    """Which of `names` is meant. Nobody can type the fillers in one that was stored with them."""
    name = normal_form(text)
    if name in names:
        return name
    alike = [other for other in names if normal_form(_FILLER.sub("", other)) == name]
    return alike[0] if len(alike) == 1 else None


def stored_name(text: str) -> str:
    """A name from an exported gallery, where fillers are let through so that all of it opens."""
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
