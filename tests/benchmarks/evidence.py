"""Checks the evidence that the window shows, in about a minute of CPU.

python -m tests.benchmarks.evidence [DATA]

Without the data, only the letters are checked.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from core.analysis.shapes import same_shapes
from core.engine import Engine
from core.identity.embedding import merged
from core.identity.evidence import TELLING_OVERLAP, thinned, weights_for
from core.ink.synthetic import SENTENCES, synthetic_writer
from core.options import Options
from core.sample import medium_of
from core.training.corpus import by_writer, read_corpus
from tests.letters import Spelt

ENROLLED = 4  # lines of each writer
DRAWS = 20  # of windows at random, whose mean loss is the one to beat


def identifier_of(engine, writers):
    readings = {str(n): merged(list(map(engine.read, own))) for n, own in enumerate(writers)}
    return engine.identifier_of(medium_of(writers[0][0]), readings)


def deletion(engine, corpus, *, writers, queries, erasing):
    """Shares of lines on which the telling windows matter more than as many at random.

    First they are dropped from the score. Then, as a check that shares no arithmetic with their
    choice, their ink is erased and what is left is read afresh.
    """
    people = list(by_writer(read_corpus(corpus)).values())[:writers]
    scorer = identifier_of(engine, [[i.load() for i in own[:ENROLLED]] for own in people]).scorer
    random, dropped, erased = np.random.default_rng(0), [], []
    for writer, own in enumerate(people):
        for number, item in enumerate(own[ENROLLED:][-queries:]):
            reading = engine.reading_of(sample := item.load())
            name, weights = next(iter(weights_for(scorer, reading, str(writer)).items()))
            windows, shown = weights.windows, weights.telling()
            shown = shown[weights.log_odds[shown] > 0]
            if not 0 < len(shown) < len(windows):  # nothing is shown to speak for them
                continue
            draws = [
                thinned(windows, random.permutation(len(windows)), len(shown), TELLING_OVERLAP)
                for _ in range(DRAWS)
            ]
            members = {n: np.ones((1 + DRAWS, len(w)), bool) for n, w in reading.windows.items()}
            for kept, rows in zip(members[name], [shown, *draws], strict=True):
                kept[rows] = False
            scores = scorer.ratios(reading.windows, members)[:, writer]
            dropped.append(scores[0] < scores[1:].mean())
            if number < erasing:
                rests = (without(sample, windows[rows]) for rows in [shown, *draws[:3]])
                scores = [scorer.ratios(engine.read(rest).windows)[0, writer] for rest in rests]
                erased.append(scores[0] < np.mean(scores[1:]))
    return dropped, erased


def without(ink, windows):
    """The ink without the windows' points. A stroke that is cut goes on as a new one."""
    kept = np.ones(len(ink), bool)
    for first, last in windows.spans:
        kept[first : last + 1] = False
    start = ink.start | (ink.down & np.r_[False, ~kept[:-1]])
    return type(ink)(ink.xy, ink.down, start, ink.time_ms)[kept]


def letters(engine, medium, *, writers, queries):
    """For the candidate and the runner-up: whether each pair shares a letter, None if not shown.

    Last, the same for pairs that are shuffled.
    """
    hands = [synthetic_writer(number) for number in range(writers)]
    enrolled = [[Spelt.of(hand, text, medium) for text in SENTENCES[:ENROLLED]] for hand in hands]
    identifier = identifier_of(engine, [[line.sample for line in own] for own in enrolled])
    pairs = [], []
    for number, hand in enumerate(hands):
        for line in range(queries):
            text = SENTENCES[ENROLLED + (queries * number + line) % (len(SENTENCES) - ENROLLED)]
            query = Spelt.of(hand, text, medium)
            reading = engine.read(query.sample)
            names = [each.writer for each in identifier.verdict(reading).candidates[:2]]
            weights = next(iter(weights_for(identifier.scorer, reading, names[0]).values()))
            known = [enrolled[int(name)] for name in names]
            samples = [[each.sample for each in own] for own in known]
            for found in same_shapes(query.sample, weights.windows[weights.telling()], samples):
                ours = query.letters(found.questioned.window)
                for own, match, into in zip(known, found.known, pairs, strict=True):
                    into.append(match and (ours, own[match.source].letters(match.window)))
    shown = [pair for each in pairs for pair in each if pair]
    others = np.random.default_rng(0).permutation(len(shown))
    shuffled = [(ours, shown[other][1]) for (ours, _), other in zip(shown, others, strict=True)]
    return [[pair and bool(pair[0] & pair[1]) for pair in each] for each in (*pairs, shuffled)]


def share(outcomes):
    counted = [each for each in outcomes if each is not None]
    return f"{np.mean(counted):.0%} of {len(counted)}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(Path(folder), Options(device="cpu"))
        for medium, writers in (("ink", 12), ("scan", 8)):
            first, second, shuffled = letters(engine, medium, writers=writers, queries=3)
            print(
                f"{medium}: {share(first + second)} pairs share a letter: the candidate's "
                f"{share(first)}, the runner-up's {share(second)}, shuffled {share(shuffled)}; "
                f"no match is shown in {(first + second).count(None)} places"
            )
        for data in map(Path, sys.argv[1:]):
            for corpus, writers, erasing in (
                ("ink/dev/iam_ondb.h5", 20, 2),
                ("scans/dev/iam", 12, 0),
            ):
                dropped, erased = deletion(
                    engine, data / corpus, writers=writers, queries=5, erasing=erasing
                )
                print(
                    f"{corpus}: the most telling beat chance on {share(dropped)} lines"
                    + (f", and with their ink erased on {share(erased)}" if erased else "")
                )
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
