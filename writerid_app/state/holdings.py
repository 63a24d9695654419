"""What a writer has enrolled, in words. It loads no numpy, so that `writerid writers` is quick."""

from collections import Counter

from core.gallery.entries import WriterEntry
from core.wording import counted


def holdings(writer: WriterEntry) -> str:
    """Such as "4 pen samples, 1 scan". Ink from a file is of no known kind of input."""
    kinds = Counter(
        "scan" if entry.medium == "scan" else f"{entry.provenance.input_kind or 'ink'} sample"
        for entry in writer.samples
    )
    scans_last = sorted(kinds, key=lambda noun: noun == "scan")
    return ", ".join(counted(kinds[noun], noun) for noun in scans_last)
