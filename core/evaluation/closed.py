"""The papers' protocol: the trained softmax, averaged over new writing by the trained writers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from core.errors import ModelError, SampleError
from core.evaluation.report import WINDOW_NAMES, Findings, Settings
from core.evaluation.split import spread
from core.evaluation.statistics import (
    Bootstrap,
    accuracy_by_count,
    confusions_of,
    random_subsets,
)
from core.ink.ink import Ink
from core.ink.rhs import page_moves, rhs_starts
from core.models.pen_runner import BATCH, FEWEST_STEPS
from core.models.rhs_runner import RhsRunner
from core.models.runner import Runner
from core.progress import Listener, Progress
from core.training.about import Seen, hashed
from core.training.corpus import Item, by_page, by_writer


def closed_findings(
    runner: Runner, digests: Mapping[Item, str], settings: Settings, listener: Listener
) -> Findings:
    """As in the papers, a query is a page of ink or one image. All trained writers compete."""
    seen, about = Seen.by([runner.model]), runner.model.about
    classes = {name: number for number, name in enumerate(about["writers"])}
    names = {classes[h]: item.writer for item in digests if (h := hashed(item.writer)) in classes}
    trained = {item for item, digest in digests.items() if seen.sample(digest) or seen.page(item)}
    people = by_writer(i for i in digests if hashed(i.writer) in classes and i not in trained)
    if len(people) < 2:
        raise ModelError(
            "The closed protocol needs writing that the model was not trained on, by two or more "
            "writers whom it was trained on, under the same names."
        )
    queries = [
        (owner, query)
        for owner, items in enumerate(people.values())
        for query in spread(
            by_page(items) if settings.medium == "ink" else [[item] for item in items],
            settings.queries,
        )
    ]
    owners = np.array([owner for owner, _ in queries])
    truth = np.array([classes[hashed(query[0].writer)] for _, query in queries])
    random, means, right, sizes = np.random.default_rng(0), [], [], []
    for done, ((_, query), writer) in enumerate(zip(queries, truth, strict=True)):
        listener(Progress("Reading the writing", done, len(queries)))
        posteriors = posteriors_of(runner, query, settings.windows, random)
        means.append(posteriors.sum(axis=0) / max(len(posteriors), 1))
        subsets = random_subsets(len(posteriors), random)
        right.append(accuracy_by_count(subsets @ posteriors, writer) * bool(len(posteriors)))
        sizes.append(len(posteriors))

    scores, own = np.array(means), np.arange(len(classes)) == truth[:, None]
    # Ties count against the writer, so that a sample with nothing to read is never right.
    ranks = np.where(sizes, (scores >= scores[own][:, None]).sum(axis=1) - 1, len(classes) + 5)
    bootstrap = Bootstrap(len(people))
    equal_error, det = bootstrap.det(
        scores[own], owners, scores[~own], np.repeat(owners, len(classes) - 1)
    )
    calibration_error, curve = bootstrap.calibration(scores.max(axis=1), ranks == 0, owners)
    errors = {"equal_error": equal_error, "calibration_error": calibration_error}
    pairs = [
        (names[writer], names.get(said, f"(trained writer {said + 1})"))
        for writer, said, size in zip(truth, scores.argmax(axis=1), sizes, strict=True)
        if size
    ]
    known = by_writer(trained)
    return Findings(
        len(people),
        len(queries),
        dict(Counter(_apart_by(items, known.get(name, [])) for name, items in people.items())),
        bootstrap.ranking(ranks, owners) | errors,
        [bootstrap.amounts(WINDOW_NAMES[runner.name], np.array(right), sizes, owners)],
        det,
        curve,
        confusions_of(pairs),
    )


def posteriors_of(
    runner: Runner, items: Sequence[Item], count: int, random: np.random.Generator
) -> NDArray[np.float32]:
    """(windows, trained writers) of `count` RHSs of a page, or of an image's scanned patches."""
    embeddings = []
    if isinstance(runner, RhsRunner):
        moves = page_moves([cast(Ink, item.load()) for item in items], runner.network.strokes)
        length, sampling = min(runner.length, len(moves)), runner.model.about["recipe"]["sampling"]
        starts = rhs_starts(
            len(moves), length=length, count=count, sampling=sampling, random=random
        )
        for batch in np.split(starts, range(BATCH, count, BATCH)) if length >= FEWEST_STEPS else ():
            rhs = moves[batch[:, None] + np.arange(length)]
            embeddings.append(runner.compute.run(runner.network, rhs))
    else:
        with suppress(SampleError):
            embeddings = [runner.embed(item.load()).embeddings for item in items]
    if not embeddings:
        return np.empty((0, runner.model.settings["classes"]), np.float32)
    classifier = runner.network.get_submodule("classifier")
    return np.asarray(softmax(runner.compute.run(classifier, np.concatenate(embeddings)), axis=1))


def _apart_by(tested: Sequence[Item], trained: Sequence[Item]) -> str:
    for split in ("corpus", "session", "page"):
        if not {getattr(i, split) for i in tested} & {getattr(i, split) for i in trained}:
            return split
    return "sample"
