"""W3C InkML."""

from core.formats.readers.inkml.reader import read

__all__ = ["read"]
