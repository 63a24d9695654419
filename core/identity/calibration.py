"""Turns the head's scores into likelihood ratios: each writer against "nobody enrolled".

No fixed threshold on a score holds across tablets and scripts. A small network therefore reads the
best score beside its circumstances, and says how far to trust it.
"""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import ModelError
from core.identity.head import Head
from core.identity.space import Floats, Space, Summaries, unit
from core.models.files import Model
from core.sample import Medium

SLOPE = 30.0  # log ratio for each unit of cosine, before the network's correction
RIVALS = 5
KINDRED = 0.25  # cosine between two writers' means, which different scripts seldom reach


def circumstances(space: Space, head: Head, queries: Summaries) -> tuple[Floats, Floats]:
    """(queries, styles) scores, and the (queries, features) on which trust in the best depends."""
    whitened = head.whitened(queries.means)
    scores = whitened @ head.rows.T
    rival_count = min(RIVALS, len(head) - 1)
    # The runners-up show how alike different people look here, with this script on this device.
    leaders = np.argpartition(-scores, np.arange(rival_count + 1), axis=1)[:, : rival_count + 1]
    top = np.take_along_axis(scores, leaders, axis=1)
    # A page's many windows have few leaders between them, so each leader is worked on once.
    rows, places = np.unique(leaders, return_inverse=True)
    directions = unit(head.styles.means[rows])
    cosines = np.take_along_axis(unit(queries.means) @ directions.T, places, axis=1)
    winners, winner = np.unique(leaders[:, 0], return_inverse=True)
    styles = head.styles[winners]
    kinship = (unit(styles.means) @ directions.T)[winner[:, None], places[:, 1:]]
    # Beating somebody who uses another script proves nothing, so only kindred rivals count.
    kindred = kinship > KINDRED
    count = kindred.sum(axis=1)

    def over_rivals(values: Floats) -> list[Floats]:
        values = values * kindred
        return [values.max(axis=1, initial=0), values.sum(axis=1) / np.maximum(count, 1)]

    writer, enrolled = styles[winner], head.whitened(styles.means)
    own_score = np.vecdot(enrolled, head.rows[winners])[winner]
    distance = _size(queries.means - writer.means)
    chance = (writer.spread + 0.05) * (1 / (queries.words + 1) + 1 / (writer.words + 1))
    query_traits = space.particular(queries.means)
    writer_traits = space.particular(styles.means)
    features = [
        top[:, 0],
        cosines[:, 0],
        np.log(distance + 0.01),
        np.log(distance / chance + 0.1),
        1 / np.sqrt(queries.words + 0.5),
        1 / np.sqrt(writer.words + 0.5),
        np.log(writer.spread + 0.05),
        queries.familiarity,
        writer.familiarity,
        1 / np.sqrt(count + 1),
        count == 0,
        *over_rivals(top[:, 1:]),
        *over_rivals(cosines[:, 1:]),
        *over_rivals(kinship),
        own_score,
        top[:, 0] / np.maximum(own_score, 0.05),
        np.vecdot(whitened, enrolled[winner]),
        np.log(_size(queries.means) + 0.01),
        np.log(_size(styles.means) + 0.01)[winner],
        np.log(queries.spread + 0.05),
        np.vecdot(unit(query_traits), unit(writer_traits)[winner]),
        np.log(_size(query_traits - writer_traits[winner]) + 0.01),
    ]
    return scores, np.column_stack(features).astype(np.float32)


def _size(vectors: Floats) -> Floats:
    """The mean square."""
    return np.asarray(np.vecdot(vectors, vectors) / vectors.shape[1])


@dataclass(frozen=True, eq=False)
class Trust:
    """One hidden layer beside a linear path. Inputs are held to the range that it was fitted on."""

    limits: Floats  # (2, features)
    hidden: Floats  # (features + 1, units), the last row being the bias
    output: Floats  # (units + features + 1, 2)

    def __call__(self, features: Floats) -> tuple[Floats, Floats]:
        """The log ratio summed over all writers, and the slope by which scores share it out."""
        inputs = standardised(features, self.limits)
        both = np.column_stack([np.tanh(inputs @ self.hidden), inputs]) @ self.output
        return both[:, 0], np.asarray(SLOPE * np.exp(both[:, 1]))


def standardised(features: Floats, limits: Floats) -> Floats:
    """Features from -2 to 2, and a last column of ones."""
    shares = np.clip((features - limits[0]) / (limits[1] - limits[0] + 1e-6), 0, 1)
    return np.column_stack([4 * shares - 2, np.ones(len(features), np.float32)])


def log_ratios(scores: Floats, total: Floats, slope: Floats) -> Floats:
    """(queries, writers) natural logs, whose exponentials add up to that of `total`."""
    among = slope[:, None] * (scores - scores.max(axis=1, keepdims=True))
    return np.asarray(among + (total - np.log(np.exp(among).sum(axis=1)))[:, None])


@dataclass(frozen=True, eq=False)
class Calibration:
    """All that was fitted for one model in one medium."""

    space: Space
    trust: Trust
    stranger_odds: Floats  # the log odds that strangers reach: see judge.Fusion
    comparisons: Floats  # (2, bins) same-writer and different-writer trials in judge.RATIO_EDGES

    def weigh(self, head: Head, queries: Summaries) -> Floats:
        """(queries, writers) log likelihood ratios."""
        scores, features = circumstances(self.space, head, queries)
        ratios = log_ratios(scores, *self.trust(features))
        if len(head) == len(head.keys):
            return ratios
        # Calibration's strangers share the query's script, so a second style costs nothing.
        return np.asarray(np.maximum.reduceat(ratios, head.firsts, axis=1))

    def to_arrays(self, medium: Medium) -> dict[str, NDArray[Any]]:
        arrays = vars(self.space) | vars(self.trust)
        arrays |= {"stranger_odds": self.stranger_odds, "comparisons": self.comparisons}
        return {f"{medium}/{name}": array for name, array in arrays.items()}

    @classmethod
    def of(cls, model: Model, medium: Medium) -> "Calibration":
        def part(kind: Any) -> Any:
            return kind(*(model.calibration[f"{medium}/{field.name}"] for field in fields(kind)))

        try:
            rest = (model.calibration[f"{medium}/{n}"] for n in ("stranger_odds", "comparisons"))
            return cls(part(Space), part(Trust), *rest)
        except KeyError as error:
            raise ModelError(f"This model was not calibrated for {medium} samples.") from error
