"""Turns the head's scores into likelihood ratios, and says how high one must be to be acted on.

No fixed threshold on a score holds across tablets and scripts. A small network therefore reads the
best score beside measures of quality, among them what the gallery's other writers reach.
"""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import ModelError
from core.identity.head import UNLIKE, Head
from core.identity.projection import (
    WINDOW_WORDS,
    Floats,
    Projection,
    Summaries,
    setting_distance,
    unit,
)
from core.models.files import Arrays, Model
from core.sample import Medium

SLOPE = 30.0  # log ratio for each unit of cosine, before the network's correction
RIVALS = 5  # runners-up, who stand for the strangers that this gallery will meet
COHORT = 20  # the highest other scores, against which the best is normalised
MANY_PEERS = 12  # styles in one setting; calibration has too few devices with more to learn from
SOME_PEERS = 24  # beyond which only the stand-in's trials show what more of them do
# In a gallery larger than any trial's, the runners-up are already the best of many. The prior would
# count that again, so this share of it is given back. Crowded trials hold no whole paragraphs, so
# with more words that starts from a smaller gallery.
LARGEST_TRIAL, LARGE_GALLERY = 100, 0.75
COVERED_WORDS, COVERED = (10, 40), (LARGEST_TRIAL, 10)
# Where everyone's cosine is over ALIKE, the pen model does not know the script, and what is written
# sways it. More of the same words does not average that out, so turning away takes higher odds.
ALIKE, ALIKE_WORDS, ALIKE_ODDS = 0.3, (5, 12), (0, 4)
# An odd hand and an ordinary one in an unknown script lie equally far from the training writers.
# Without peers to tell which it is, a name takes these log odds for each unit of that remoteness.
UNCHECKED = 1.5
# Real faults vary more than calibration's. One on both sides hides what tells two like hands
# apart, and one on either can hide a writer. These log odds are for a name and for turning away.
# Coarse ink hides less, and a gallery that is all from one mouse must still tell strangers so.
FAULTY = (0.35, 0.75)
FAULTY_ODDS: dict[Medium, tuple[float, float]] = {"ink": (1.2, 0.4), "scan": (1.2, 2.0)}
# With much writing strangers lie far off, and turning somebody away can take these log odds.
LONG_WORDS, LONG_ODDS = (25, 45), (0, 2.5)
RATES = np.array([0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2])  # of strangers named
AMOUNTS = np.array([2, 5, 10, 24])  # words
RATIO_EDGES = np.linspace(-8, 6, 57)  # log10 likelihood ratios
# The features that describe the circumstances and not the match. Thresholds depend on these alone.
CONTEXT = (
    *("query_brevity", "enrolment_brevity", "few_peers", "outsiders", "lone_writer"),
    *("query_familiarity", "enrolment_familiarity", "query_spread", "enrolment_spread"),
    *("query_size", "enrolment_size", "query_fault", "enrolment_fault", "fault_difference"),
    *("setting_difference", "rivals_setting_difference", "best_kinship", "mean_kinship"),
    *("peers_impostor_score", "crowd", "unchecked_query", "unchecked_enrolment"),
)

Features = dict[str, Floats]  # each (queries,)


def quality_features(head: Head, queries: Summaries) -> tuple[Floats, Features]:
    """(queries, styles) scores, and all on which trust in the best of them depends."""
    whitened = head.whitened(queries.means)
    scores = whitened @ head.rows.T
    count = min(RIVALS, len(head) - 1)
    leaders = np.argpartition(-scores, np.arange(count + 1), axis=1)[:, : count + 1]
    top, rivals = np.take_along_axis(scores, leaders, axis=1), leaders[:, 1:]
    # A page's many windows have few leaders between them, so each leader is worked on once.
    rows, places = np.unique(leaders, return_inverse=True)
    directions = unit(head.styles.means[rows])
    cosines = np.take_along_axis(unit(queries.means) @ directions.T, places, axis=1)
    winners, winner = np.unique(leaders[:, 0], return_inverse=True)
    styles = head.styles[winners]
    kinship = (unit(styles.means) @ directions.T)[winner[:, None], places[:, 1:]]
    writer, enrolled = styles[winner], head.whitened(styles.means)
    distance = _size(queries.means - writer.means)
    chance = (writer.spread + 0.05) * (1 / (queries.words + 1) + 1 / (writer.words + 1))
    # Beating somebody who uses another script proves nothing.
    distances = setting_distance(styles.setting[:, None], head.styles.setting)
    apart = np.log1p(distances[winner[:, None], rivals])
    alike = 1 / (1 + (distances / UNLIKE) ** 4)  # in setting; the winner is one of them
    peers = alike.sum(axis=1)[winner]
    impostor, squared = ((alike @ head.impostor_scores[:, 0] ** n)[winner] / peers for n in (1, 2))
    impostors_spread = np.sqrt((squared - impostor**2).clip(0))
    few = 1 / np.sqrt(np.minimum(peers, MANY_PEERS))
    known, unchecked = 1 - few**2, (few - MANY_PEERS**-0.5) / (1 - MANY_PEERS**-0.5)
    own = head.impostor_scores[leaders[:, 0]].mean(axis=1)

    def mean(of_rivals: Floats) -> Floats:
        return np.asarray(of_rivals.sum(axis=1) / max(count, 1))

    def best(of_rivals: Floats) -> Floats:
        return np.asarray(of_rivals.max(axis=1) if count else np.zeros(len(queries)))

    features = {
        "score": top[:, 0],
        "cosine": cosines[:, 0],
        "whitened_cosine": np.vecdot(whitened, enrolled[winner]),
        **_normalised_scores(scores, impostor, impostors_spread, known),
        "impostors_spread": impostors_spread,
        "confusability": known * (own - impostor),  # some hands are like many others
        "distance": np.log(distance + 0.01),
        "distance_over_chance": np.log(distance / chance + 0.1),
        "best_rival_score": best(top[:, 1:]),
        "mean_rival_score": mean(top[:, 1:]),
        "best_rival_cosine": best(cosines[:, 1:]),
        "mean_rival_cosine": mean(cosines[:, 1:]),
        "query_brevity": 1 / np.sqrt(queries.words + 0.5),
        "enrolment_brevity": 1 / np.sqrt(writer.words + 0.5),
        "few_peers": few,
        "crowd": np.log(np.maximum(peers / SOME_PEERS, 1)),
        "outsiders": np.log(len(head) / peers),
        "lone_writer": np.full(len(queries), count == 0),
        "query_familiarity": queries.familiarity,
        "enrolment_familiarity": writer.familiarity,
        "query_spread": np.log(queries.spread + 0.05),
        "enrolment_spread": np.log(writer.spread + 0.05),
        "query_size": np.log(_size(queries.means) + 0.01),
        "enrolment_size": np.log(_size(styles.means) + 0.01)[winner],
        "unchecked_query": unchecked * _remoteness(queries),
        "unchecked_enrolment": unchecked * _remoteness(styles)[winner],
        "query_fault": queries.faults.clip(0, 1).max(axis=1),
        "enrolment_fault": writer.faults.clip(0, 1).max(axis=1),
        "fault_difference": np.abs(queries.faults - writer.faults).max(axis=1),
        "setting_difference": np.log1p(setting_distance(queries.setting, writer.setting)),
        "rivals_setting_difference": mean(apart),
        "best_kinship": best(kinship),
        "mean_kinship": mean(kinship),
        "peers_impostor_score": impostor,
    }
    return scores, {name: values.astype(np.float32) for name, values in features.items()}


def _normalised_scores(
    scores: Floats, impostor: Floats, deviation: Floats, known: Floats
) -> Features:
    """The best score against the query's other scores (T-norm), and the gallery's impostors.

    Each fades to 0 where there are too few writers to tell; `known` says that of the second.
    """
    ranked = np.sort(scores, axis=1)[:, -1 - COHORT :]
    top, rest = ranked[:, -1], ranked[:, :-1] if ranked.shape[1] > 1 else ranked
    weight, spread = max(1 - 3 / ranked.shape[1], 0), rest.std(axis=1) + 0.01

    def over(other: Floats) -> Floats:
        return np.asarray(np.log((top.clip(0) + 0.03) / (other.clip(0) + 0.03)))

    return {
        "t_norm": weight * ((top - rest.mean(axis=1)) / spread).clip(0, 12),
        "rivals_spread": weight * np.log(spread / 0.05),
        "over_rivals": weight * over(rest[:, -3:].mean(axis=1)),
        "over_impostors": known * over(impostor),
        "over_best_impostors": known * over(impostor + 2 * deviation),
    }


def _remoteness(stretches: Summaries) -> Floats:
    """How far they lie from the training writers, beyond chance: about 0 for a known script.

    What a whole unknown script shares looks like one hand's trait, until peers show otherwise.
    """
    chance = WINDOW_WORDS * stretches.spread / (stretches.words + 0.5)
    return np.asarray(np.log((_size(stretches.means) - chance).clip(0.03)) + 1)


def _size(vectors: Floats) -> Floats:
    """The mean square."""
    return np.asarray(np.vecdot(vectors, vectors) / vectors.shape[1])


def table_of(features: Features, names: tuple[str, ...] = ()) -> Floats:
    """(queries, features), of those named or else of all."""
    return np.column_stack([features[name] for name in names or features])


def standardised(table: Floats, limits: Floats) -> Floats:
    """Features held to the range that was fitted on, from -2 to 2, and a last column of ones."""
    shares = (table.clip(*limits) - limits[0]) / (limits[1] - limits[0] + 1e-6)
    return np.column_stack([4 * shares - 2, np.ones(len(table), np.float32)])


@dataclass(frozen=True, eq=False)
class CalibrationNet:
    """One hidden layer beside a linear path."""

    limits: Floats  # (2, features)
    hidden: Floats  # (features + 1, units), the last row being the bias
    output: Floats  # (units + features + 1, 2)

    def __call__(self, scores: Floats, features: Features) -> Floats:
        """(queries, styles) natural log ratios. The network gives their sum and their slope."""
        inputs = standardised(table_of(features), self.limits)
        total, slope = (np.column_stack([np.tanh(inputs @ self.hidden), inputs]) @ self.output).T
        among = SLOPE * np.exp(slope)[:, None] * (scores - scores.max(axis=1, keepdims=True))
        return np.asarray(among + (total - np.log(np.exp(among).sum(axis=1)))[:, None])


@dataclass(frozen=True, eq=False)
class Thresholds:
    """The log odds that only a set share of wrong answers reach, by quantile regression.

    Hard circumstances spread the odds differently from easy ones, so one figure would name too many
    strangers in some and too few enrolled writers in others.
    """

    context_limits: Floats  # (2, CONTEXT)
    quantiles: Floats  # (CONTEXT + 1, 2) for naming a stranger, and for turning a writer away
    rate_shifts: Floats  # (RATES,) added to the first

    def __call__(self, features: Features, false_naming_rate: float, medium: Medium) -> Floats:
        """(queries, 2) the log odds needed for a name, and for "not enrolled". Never under even."""
        needed = standardised(table_of(features, CONTEXT), self.context_limits) @ self.quantiles
        needed[:, 0] = np.maximum(needed[:, 0], 0) + UNCHECKED * features["unchecked_query"].clip(0)
        faults = np.sort(table_of(features, ("query_fault", "enrolment_fault")), axis=1)
        needed += np.interp(faults, FAULTY, (0, 1)) * FAULTY_ODDS[medium]
        needed[:, 0] += np.interp(np.log(false_naming_rate), np.log(RATES), self.rate_shifts)
        words = features["query_brevity"] ** -2 - 0.5
        alike = np.maximum(features["mean_rival_cosine"] - ALIKE, 0) * (medium == "ink")
        needed[:, 1] += alike * np.interp(words, ALIKE_WORDS, ALIKE_ODDS)
        needed[:, 1] = np.maximum(needed[:, 1], np.interp(words, LONG_WORDS, LONG_ODDS))
        return np.asarray(np.maximum(needed, 0))

    def raised(self, by: NDArray[Any]) -> "Thresholds":
        """With (2,) log odds added."""
        quantiles = np.vstack([self.quantiles[:-1], self.quantiles[-1] + by]).astype(np.float32)
        return Thresholds(self.context_limits, quantiles, self.rate_shifts)


@dataclass(frozen=True, eq=False)
class Record:
    """What one way of scoring gave in calibration's trials."""

    thresholds: Thresholds
    comparisons: Floats  # (AMOUNTS, 2, bins) same-writer and different-writer trials in RATIO_EDGES

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return vars(self.thresholds) | {"comparisons": self.comparisons}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Record":
        return cls(_built(Thresholds, arrays), arrays["comparisons"])


@dataclass(frozen=True, eq=False)
class Calibration:
    """All that was fitted for one model in one medium."""

    projection: Projection
    network: CalibrationNet
    record: Record
    caution: float = 0.0  # log odds asked in addition, because few writers were at hand

    def weigh(self, head: Head, queries: Summaries) -> tuple[Floats, Features]:
        """(queries, writers) log likelihood ratios, and the features behind them."""
        scores, features = quality_features(head, queries)
        # Calibration's strangers share the query's script, so a second style costs nothing.
        ratios = np.maximum.reduceat(self.network(scores, features), head.firsts, axis=1)
        covered = np.interp(queries.words, COVERED_WORDS, COVERED)
        beyond = np.maximum(np.log(len(head) / covered) - features["outsiders"], 0)
        return ratios + LARGE_GALLERY * beyond[:, None].astype(np.float32), features

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        parts = self.projection, self.network
        arrays = {field.name: getattr(part, field.name) for part in parts for field in fields(part)}
        return arrays | self.record.to_arrays() | {"caution": np.array([self.caution], np.float32)}

    @classmethod
    def of(cls, model: Model, medium: Medium) -> "Calibration":
        arrays = model.part(medium)
        if not is_calibrated(model, medium):
            cause = "was calibrated by an earlier WriterID" if arrays else "was not calibrated"
            raise ModelError(f"This model {cause} for {medium} samples. See `writerid calibrate`.")
        parts = _built(Projection, arrays), _built(CalibrationNet, arrays)
        return cls(*parts, Record.from_arrays(arrays), float(arrays["caution"][0]))


def is_calibrated(model: Model, medium: Medium) -> bool:
    return "quantiles" in model.part(medium)


def _built(kind: Any, arrays: Arrays) -> Any:
    return kind(*(arrays[field.name] for field in fields(kind)))


def probabilities(log_ratios: Floats) -> NDArray[np.float64]:
    """(..., writers + 1), the last for nobody enrolled, who is as likely as not beforehand."""
    odds = np.exp(np.minimum(log_ratios, 60), dtype=np.float64) / log_ratios.shape[-1]
    odds = np.concatenate([odds, np.ones((*odds.shape[:-1], 1))], axis=-1)
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def log_odds(probability: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.log(probability + 1e-15) - np.log(1 - probability + 1e-15))


def answer_odds(log_ratios: Floats) -> NDArray[np.float64]:
    """(queries, 2) log odds of the best candidate, and of "not enrolled"."""
    chances = probabilities(log_ratios)
    return log_odds(np.column_stack([chances[:, :-1].max(axis=1), chances[:, -1]]))


def nearest_amount(words: NDArray[Any] | float) -> NDArray[np.int64]:
    """The place in AMOUNTS that is nearest on a log scale."""
    return np.asarray(np.searchsorted(np.sqrt(AMOUNTS[1:] * AMOUNTS[:-1]), words))
