"""Failures whose message is written for the user."""

# Ends a scan's refusal that the user may be able to mend. The commands name their options instead.
SCAN_ADVICE = "If there is handwriting, select it, mask the rest or rotate the page."


class WriterIdError(Exception):
    """Something the user can put right. The message is shown as it is, with no traceback."""


class SampleError(WriterIdError):
    """A file or sample cannot be used."""


class GalleryError(WriterIdError):
    """A gallery cannot be read or changed as asked."""


class ModelError(WriterIdError):
    """A model cannot be loaded, trained or used as asked."""


class CancelledError(WriterIdError):
    """The user stopped the work before it changed anything."""
