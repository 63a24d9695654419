"""A head as a gallery keeps it: with whose writing each row was fitted on."""

from dataclasses import dataclass

import numpy as np

from core.gallery import lineage
from core.gallery.lineage import Arrays, Keys
from core.identity import head as fitting
from core.identity.head import Head
from core.identity.space import unit


@dataclass(frozen=True, eq=False)
class KeptHead:
    """After a removal it lacks the writers who were fitted against the removed one."""

    head: Head
    sources: Keys  # (styles, 1 + NEIGHBOURS) each row's writer, then those of its neighbours

    @classmethod
    def of(cls, head: Head, previous: "KeptHead | None") -> "KeptHead":
        """`previous` only saves work."""
        owners, directions = np.repeat(head.keys, head.counts), unit(head.styles.means)
        sources = np.repeat(owners[:, None], 1 + fitting.NEIGHBOURS, axis=1)
        known = {}
        if previous is not None:
            known = dict(zip(previous.head.row_keys.tolist(), previous.sources, strict=True))
        for row in range(head.counts[: fitting.FOUNDERS].sum(), len(head)):
            if (key := int(head.row_keys[row])) in known:
                sources[row] = known[key]
            else:  # as `fit_head` chooses them
                nearest = np.argsort(-(directions[:row] @ directions[row]))[: fitting.NEIGHBOURS]
                sources[row, 1 : 1 + len(nearest)] = owners[nearest]
        return cls(head, sources)

    def to_arrays(self) -> Arrays:
        head, rows = self.head, self.head.to_arrays()
        common = {"whitening": rows.pop("whitening")}
        del rows["keys"]
        rows["counts"] = np.zeros(len(head), np.int64)
        rows["counts"][head.firsts] = head.counts
        return lineage.traced(common, head.keys[: fitting.FOUNDERS], rows, self.sources)

    @classmethod
    def from_arrays(cls, stored: Arrays) -> "KeptHead":
        arrays, sources = lineage.untraced(stored)
        firsts = np.flatnonzero(arrays["counts"])
        writers = {"counts": arrays["counts"][firsts], "keys": sources[firsts, 0]}
        return cls(Head.from_arrays({**arrays, **writers}), sources)
