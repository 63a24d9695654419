"""Failures whose message is written for the user."""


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
