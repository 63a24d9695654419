"""One invented person's habits, and the strokes that they plan for a text."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from core.ink.ink import Ink
from core.ink.synthetic.letters import CHARACTERS, Form, Stroke, forms_of
from core.ink.synthetic.motion import Floats, Rhythm, perform

X_HEIGHT = 18.0  # in the ink's units, which suit a screen's pixels
LINE_SPACING = 4.6  # x-heights

# Multiples of irrational numbers spread evenly, so writers with near numbers are far apart.
_STRIDES = np.sqrt([2, 3, 7, 11, 13, 19, 23, 29, 31, 41, 43, 53, 59, 71, 73, 5, 6, 21]) % 1


@dataclass(frozen=True, eq=False)
class SyntheticWriter:
    """Lengths are in x-heights."""

    number: int
    forms: Mapping[str, Form]
    joins: float  # the share of letter pairs written without a lift
    slant: float  # rightward lean for each unit of height
    width: float
    ascender: float
    descender: float
    letter_gap: float
    word_gap: float
    climb: float  # the tilt of each letter's horizontal strokes
    marks_last: bool  # dots and bars wait for the end of the word
    unsteadiness: float
    rhythm: Rhythm

    def write(self, text: str, *, seed: int = 0) -> Ink:
        """`text` in English letters and . , ' -; each `seed` is another go at writing it."""
        return self.spell(text, seed=seed)[0]

    def spell(self, text: str, *, seed: int = 0) -> tuple[Ink, NDArray[np.int64]]:
        """What `write` gives, and each point's character as an index of `text`; -1 in the air."""
        random = np.random.default_rng([self.number, seed, crc32(text.encode())])
        strokes, firsts = [], (word.start() for word in re.finditer(r"\S+", text))
        for row, line in enumerate(text.split("\n")):
            left = 0.0
            for word in line.split():
                planned = list(self._plan(word, next(firsts), random))
                lean = self.slant + random.normal(0, 0.03)
                baseline = row * LINE_SPACING + random.normal(0, 0.06)
                for x, y, *rest in (stroke.T for stroke in planned):
                    strokes.append(np.column_stack([left + x + lean * y, baseline - y, *rest]))
                left += max(stroke[:, 0].max() for stroke in planned)
                left += self.word_gap * random.lognormal(0, 0.12)
        ink, characters = perform(strokes, self.rhythm, random)
        return ink.transformed(X_HEIGHT * np.eye(2)), characters

    def _plan(self, word: str, first: int, random: np.random.Generator) -> Iterator[Floats]:
        """The word's strokes in order, each (knots, 4): x, y up, 1 for a stop, and the index.

        That is the character's in the text, in which the word begins at `first`.
        """
        links = [False, *map(self._joins, word, word[1:]), False]
        left, unfinished = 0.0, np.empty((0, 4))
        marks: list[Floats] = []
        for index, (joined_in, joined_out) in enumerate(pairwise(links)):
            form = self.forms[word[index]]
            tail = joined_out or self.joins > 0.6
            passed = {"", "<" * joined_in, ">" * tail}
            size = random.lognormal(0, 1.5 * self.unsteadiness, 2)
            placed = [
                np.insert(self._place(stroke, passed, left, size, random), 3, first + index, axis=1)
                for stroke in (*form.body, *form.marks)
            ]
            body = placed[: len(form.body)]
            marks += placed[len(form.body) :]
            left = max(stroke[:, 0].max() for stroke in body) + self.letter_gap * size[0]
            body[0] = np.vstack([unfinished, body[0]])
            unfinished = body.pop() if joined_out else np.empty((0, 4))
            yield from body
            if not joined_out and not self.marks_last:
                yield from marks
                marks = []
        yield from marks

    def _joins(self, first: str, second: str) -> bool:
        habit = crc32(f"{first}{second}{self.number}".encode()) / 2**32
        ends_in_descender = self.forms[first].body[-1][-1].y < -0.3
        return first.islower() and second.islower() and not ends_in_descender and habit < self.joins

    def _place(
        self,
        stroke: Stroke,
        passed: set[str],
        left: float,
        size: Floats,
        random: np.random.Generator,
    ) -> Floats:
        x, y, stop = np.array([knot[:3] for knot in stroke if knot.only in passed]).T
        y = np.interp(y, [-2, 0, 1, 3], [-2 * self.descender, 0, 1, 1 + 2 * self.ascender])
        shake = random.normal(0, 0.7 * self.unsteadiness, (2, len(x)))
        y = size[1] * (y + self.climb * (x - 0.4)) + shake[1]
        return np.column_stack([left + size[0] * self.width * x + shake[0], y, stop])


def synthetic_writer(number: int) -> SyntheticWriter:
    """The same person for the same number, from 0 up."""
    random = np.random.default_rng(number)
    shares = iter((0.5 + number * _STRIDES) % 1)

    def between(low: float, high: float) -> float:
        return float(low + (high - low) * next(shares))

    forms = {c: forms_of(c)[random.integers(len(forms_of(c)))] for c in CHARACTERS}
    return SyntheticWriter(
        number=number,
        forms={character: _personal(form, random) for character, form in forms.items()},
        joins=between(-0.3, 1.3),
        slant=between(-0.3, 0.65),
        width=between(0.75, 1.45),
        ascender=between(0.65, 1.45),
        descender=between(0.7, 1.4),
        letter_gap=between(0.12, 0.42),
        word_gap=between(1.0, 2.0),
        climb=between(-0.08, 0.25),
        marks_last=bool(random.integers(2)),
        unsteadiness=between(0.025, 0.05),
        rhythm=Rhythm(
            speed=between(11, 19),
            braking=between(0.2, 0.45),
            downstroke=between(-0.25, 0.35),
            pause_ms=between(8, 50),
            landing_ms=between(5, 55),
            leaving_ms=between(0, 45),
            inertia_ms=between(8, 15),
            roundness=between(0.7, 1.25),
            pressure=between(0.35, 0.75),
        ),
    )


def _personal(form: Form, random: np.random.Generator) -> Form:
    """`form` with the small, lasting distortions that make it one person's own."""
    wide, tall = random.lognormal(0, [0.1, 0.05])

    def bend(stroke: Stroke) -> Stroke:
        shifts = random.normal(0, 0.035, (len(stroke), 2))
        return tuple(
            knot._replace(x=wide * knot.x + dx, y=tall * knot.y + dy)
            for knot, (dx, dy) in zip(stroke, shifts, strict=True)
        )

    return Form(tuple(map(bend, form.body)), tuple(map(bend, form.marks)))
