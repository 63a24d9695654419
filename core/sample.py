"""A sample is one piece of handwriting by one person, in either medium."""

from typing import Literal

from core.ink.ink import Ink
from core.scan.scan import Scan

Sample = Ink | Scan
Medium = Literal["ink", "scan"]


def medium_of(sample: Sample) -> Medium:
    return "ink" if isinstance(sample, Ink) else "scan"
