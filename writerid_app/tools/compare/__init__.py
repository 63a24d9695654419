"""Compare: the tool for a case, from one pair of samples to many items and suspects."""

from writerid_app.tools.compare.dialog import CompareDialog

__all__ = ["CompareDialog"]
