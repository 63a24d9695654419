"""Points in rows, from spreadsheets and tablet recordings."""

from core.formats.readers.table.reader import read

__all__ = ["read"]
