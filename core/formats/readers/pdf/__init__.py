"""PDF pages as a scan."""

from core.formats.readers.pdf.reader import read

__all__ = ["read"]
