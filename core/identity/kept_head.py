"""A head as a gallery keeps it, so that a removal deletes only the rows that it touches."""

import numpy as np

from core.gallery import lineage
from core.gallery.lineage import Arrays
from core.identity import head as fitting
from core.identity.head import Head


def kept(head: Head) -> Arrays:
    rows = head.to_arrays()
    common = {"whitening": rows.pop("whitening")}
    founders, sources = rows.pop("keys")[: fitting.FOUNDERS], rows.pop("sources")
    rows["counts"] = np.zeros(len(head), np.int64)
    rows["counts"][head.firsts] = head.counts
    return lineage.traced(common, founders, rows, sources)


def restored(stored: Arrays) -> Head:
    """After a removal it lacks the writers who were fitted against the removed one."""
    arrays, sources = lineage.untraced(stored)
    firsts = np.flatnonzero(arrays["counts"])
    writers = {"counts": arrays["counts"][firsts], "keys": sources[firsts, 0]}
    return Head.from_arrays({**arrays, **writers, "sources": sources})
