"""Turns the head's scores into likelihood ratios: each writer against "nobody enrolled".

No fixed threshold on a score holds across tablets and scripts. A small network therefore reads the
best score beside measures of quality, and says how far to trust it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import ModelError
from core.identity.head import Head
from core.identity.projection import Floats, Projection, Summaries, unit
from core.models.files import Model
from core.sample import Medium
from core.windows import RunnerName

SLOPE = 30.0  # log ratio for each unit of cosine, before the network's correction
RATES = np.array([0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2])  # of strangers named
SIZES = np.array([1, 3, 14])  # writers in a gallery
AMOUNTS = np.array([2, 5, 10, 24])  # words
RATIO_EDGES = np.linspace(-8, 6, 57)  # log10 likelihood ratios
RIVALS = 5
KINDRED = 0.25  # cosine between two writers' means, which different scripts seldom reach


def quality_features(
    projection: Projection, head: Head, queries: Summaries
) -> tuple[Floats, Floats]:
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

    def over_rivals(name: str, values: Floats) -> dict[str, Floats]:
        values = values * kindred
        best, mean = values.max(axis=1, initial=0), values.sum(axis=1) / np.maximum(count, 1)
        return {f"best_rival_{name}": best, f"mean_rival_{name}": mean}

    writer, enrolled = styles[winner], head.whitened(styles.means)
    own_score = np.vecdot(enrolled, head.rows[winners])[winner]
    distance = _size(queries.means - writer.means)
    chance = (writer.spread + 0.05) * (1 / (queries.words + 1) + 1 / (writer.words + 1))
    query_traits = projection.particular(queries.means)
    writer_traits = projection.particular(styles.means)
    features = {
        "score": top[:, 0],
        "cosine": cosines[:, 0],
        "distance": np.log(distance + 0.01),
        "distance_over_chance": np.log(distance / chance + 0.1),
        "query_brevity": 1 / np.sqrt(queries.words + 0.5),
        "enrolment_brevity": 1 / np.sqrt(writer.words + 0.5),
        "enrolment_spread": np.log(writer.spread + 0.05),
        "query_familiarity": queries.familiarity,
        "enrolment_familiarity": writer.familiarity,
        "few_rivals": 1 / np.sqrt(count + 1),
        "no_rivals": count == 0,
        **over_rivals("score", top[:, 1:]),
        **over_rivals("cosine", cosines[:, 1:]),
        **over_rivals("kinship", kinship),
        "own_score": own_score,
        "share_of_own_score": top[:, 0] / np.maximum(own_score, 0.05),
        "whitened_cosine": np.vecdot(whitened, enrolled[winner]),
        "query_size": np.log(_size(queries.means) + 0.01),
        "enrolment_size": np.log(_size(styles.means) + 0.01)[winner],
        "query_spread": np.log(queries.spread + 0.05),
        "particular_cosine": np.vecdot(unit(query_traits), unit(writer_traits)[winner]),
        "particular_distance": np.log(_size(query_traits - writer_traits[winner]) + 0.01),
    }
    return scores, np.column_stack(list(features.values())).astype(np.float32)


def _size(vectors: Floats) -> Floats:
    """The mean square."""
    return np.asarray(np.vecdot(vectors, vectors) / vectors.shape[1])


@dataclass(frozen=True, eq=False)
class CalibrationNet:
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

    projection: Projection
    network: CalibrationNet
    stranger_odds: Floats  # the log odds that strangers reach: see Fusion
    comparisons: Floats  # (2, bins) same-writer and different-writer trials in RATIO_EDGES

    def weigh(self, head: Head, queries: Summaries) -> Floats:
        """(queries, writers) log likelihood ratios."""
        scores, features = quality_features(self.projection, head, queries)
        ratios = log_ratios(scores, *self.network(features))
        if len(head) == len(head.keys):
            return ratios
        # Calibration's strangers share the query's script, so a second style costs nothing.
        return np.asarray(np.maximum.reduceat(ratios, head.firsts, axis=1))

    def to_arrays(self, medium: Medium) -> dict[str, NDArray[Any]]:
        parts = self.projection, self.network
        arrays = {field.name: getattr(part, field.name) for part in parts for field in fields(part)}
        arrays |= {"stranger_odds": self.stranger_odds, "comparisons": self.comparisons}
        return {f"{medium}/{name}": array for name, array in arrays.items()}

    @classmethod
    def of(cls, model: Model, medium: Medium) -> "Calibration":
        def part(kind: Any) -> Any:
            return kind(*(model.calibration[f"{medium}/{field.name}"] for field in fields(kind)))

        try:
            rest = (model.calibration[f"{medium}/{n}"] for n in ("stranger_odds", "comparisons"))
            return cls(part(Projection), part(CalibrationNet), *rest)
        except KeyError as error:
            raise ModelError(f"This model was not calibrated for {medium} samples.") from error


def probabilities(log_ratios: Floats) -> NDArray[np.float64]:
    """(..., writers + 1), the last for nobody enrolled, who is as likely as not beforehand."""
    odds = np.exp(np.minimum(log_ratios, 60), dtype=np.float64) / log_ratios.shape[-1]
    odds = np.concatenate([odds, np.ones((*odds.shape[:-1], 1))], axis=-1)
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def log_odds(probability: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.log(probability + 1e-15) - np.log(1 - probability + 1e-15))


def nearness(values: NDArray[Any], knots: NDArray[Any]) -> NDArray[np.float64]:
    """(values, knots) weights that interpolate between the knots on a log scale."""
    return np.column_stack(
        [np.interp(np.log(values), np.log(knots), one) for one in np.eye(len(knots))]
    )


@dataclass(frozen=True, eq=False)
class Fusion:
    """How the runners' log ratios add up. They read the same writing, so each counts in part."""

    weights: Mapping[RunnerName, float]
    bias: float
    stranger_odds: Floats  # (SIZES, AMOUNTS, RATES)
    comparisons: Floats  # (2, bins) same-writer and different-writer trials in RATIO_EDGES

    def comparisons_for(self, words: float) -> Floats:
        """(2, bins) of the trials whose shorter side had about this much writing."""
        return self.comparisons

    def __call__(self, ratios: Mapping[RunnerName, Floats]) -> Floats:
        if len(ratios) == 1:
            return next(iter(ratios.values()))
        return np.asarray(sum(self.weights[name] * ratios[name] for name in ratios) + self.bias)


def fusion_keys(partner: Model) -> list[str]:
    """Where a CNN's file keeps its fusion with one pen model. Terms are two weights and a bias."""
    parts = ("terms", "stranger_odds", "comparisons")
    return [f"ink/with {partner.fingerprint}/{part}" for part in parts]
