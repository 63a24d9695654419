"""Which strokes of some ink are handwriting, and which way up it lies."""

from dataclasses import dataclass
from itertools import pairwise

from core.ink.ink import Ink
from core.ink.passages import passages
from core.orientation import UPRIGHT, Orientation
from core.wording import numbered

MAYBE_MIRRORED = "Unless its script runs from right to left, this writing is mirrored."


@dataclass(frozen=True)
class Drawing:
    """A run of strokes that is not handwriting."""

    points: tuple[int, int]  # its first, and the one after its last
    strokes: tuple[int, int]  # its first and last, counted from 1


@dataclass(frozen=True)
class InkLayout:
    """By default all is writing, and upright. Turning keeps each point's index."""

    orientation: Orientation = UPRIGHT
    left_out: tuple[Drawing, ...] = ()
    fault: str = ""  # why none of it is handwriting, in which case nothing is left out
    maybe_mirrored: bool = False  # it would look more familiar in a mirror, but is not flipped

    @property
    def notes(self) -> list[str]:
        """Sentences that tell the user how the ink was read; none if just as it is."""
        notes = []
        if (way := self.orientation) != UPRIGHT:
            lay = "upside down" if way.turns == 2 else "on its side"
            notes.append(f"The ink is {'mirrored' if way.mirrored else lay}, and is read upright.")
        if self.left_out:
            strokes = numbered("stroke", [drawing.strokes for drawing in self.left_out])
            notes.append(f"Left out as drawing: {strokes}.")
        return notes

    def upright(self, ink: Ink) -> Ink:
        return ink if self.orientation == UPRIGHT else ink.transformed(self.orientation.axes)

    def writing(self, ink: Ink) -> list[slice]:
        """The stretches between the drawings."""
        cuts = [0, *(point for drawing in self.left_out for point in drawing.points), len(ink)]
        return [slice(first, end) for first, end in list(pairwise(cuts))[::2] if first < end]

    def passages(self, upright: Ink) -> list[slice]:
        """The writing, about a line at a time."""
        if not self.left_out:
            return passages(upright)
        return [
            slice(stretch.start + rows.start, stretch.start + rows.stop)
            for stretch in self.writing(upright)
            for rows in passages(upright[stretch])
        ]


AS_IT_IS = InkLayout()
