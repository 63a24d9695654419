"""Synthetic writing in which it is known where each letter lies."""

from dataclasses import dataclass

import numpy as np

from core.ink.ink import Ink
from tests.writerid_app.engine_jobs import scanned


@dataclass(frozen=True)
class Spelt:
    text: str
    ink: Ink
    characters: np.ndarray  # each point's index in the text
    sample: object  # the ink, or a scan of it

    @classmethod
    def of(cls, hand, text, medium="ink"):
        ink, characters = hand.spell(text)
        return cls(text, ink, characters, ink if medium == "ink" else scanned(ink))

    def letters(self, window):
        """Those of which most lies in the one-row window."""
        if self.sample is self.ink:
            first, last = window.spans[0]
            inside = (np.arange(len(self.ink)) >= first) & (np.arange(len(self.ink)) <= last)
        else:
            on_page = 2 * (self.ink.xy - self.ink.xy.min(axis=0) + 40)  # as `scanned` draws it
            low, high = window.corners[0].min(axis=0), window.corners[0].max(axis=0)
            inside = ((on_page >= low) & (on_page <= high)).all(axis=1)
        indices = np.unique(self.characters[self.characters >= 0])
        return {self.text[i] for i in indices if inside[self.characters == i].mean() > 0.5}
