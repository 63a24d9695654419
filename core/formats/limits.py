"""How much one file may hold. Sizes are checked before the memory is spent."""

from core.errors import SampleError

POINTS = 1_000_000  # over an hour of writing at 200 Hz
STROKES = 100_000
CHANNELS = 64  # values for each point, or columns of a table
VALUES = 16_000_000  # points times channels
NESTING = 100
ELEMENTS = 1_200_000  # IAM-OnDB spends an XML element on each point
JSON_VALUES = 6_000_000  # each takes about 60 bytes once parsed
TAG_LENGTH = 1_000_000
LINES = 1_200_000  # of a text file, empty ones included
LINE_LENGTH = 10_000
INK_MEGABYTES = 100  # on disk, and again once unpacked
WACOM_MEGABYTES = 16  # Wacom's library needs far more memory for each byte
ARCHIVE_MEMBERS = 10_000
PICTURE_MEGABYTES = 1000
PAGES = 100
PAGE_MEGAPIXELS = 150  # A4 at 1200 dpi
FILE_MEGAPIXELS = 400
PDF_SECONDS = 10.0  # to open the pages, and again to draw them
PDF_SECONDS_A_MEGAPIXEL = 0.5  # more, to draw them
PDF_MEMORY_MEGABYTES = 2000
LARGEST_VALUE = 1e20  # above nanoseconds since 1970, and safe to square


def exceeded(limit: int, what: str) -> SampleError:
    return SampleError(f"The file is over the limit of {limit:,} {what}.")


def check(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise exceeded(limit, what)


def check_lines(text: str) -> None:
    check(max(text.count("\n"), text.count("\r")), LINES, "lines")
