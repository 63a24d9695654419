"""What a writer has enrolled, in words. It loads no numpy, so that `writerid writers` is quick."""

from core.gallery.entries import WriterEntry
from core.wording import counted


def holdings(writer: WriterEntry) -> str:
    """Such as "4 ink samples, 1 scan"."""
    scans = sum(sample.medium == "scan" for sample in writer.samples)
    counts = {"ink sample": len(writer.samples) - scans, "scan": scans}
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)
