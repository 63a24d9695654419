"""Evaluation of a corpus or a gallery. Both functions can be jobs for the engine's process."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from core.engine import Engine
from core.errors import ModelError, SampleError
from core.evaluation.enrolled import Experiment
from core.evaluation.report import FIGURES, Report, Settings
from core.evaluation.retrieval import retrieval_findings
from core.evaluation.split import splits_of
from core.formats.folders import Skipped, summary_of
from core.models.architectures import runner_type
from core.models.files import read_model, write_model
from core.progress import Listener, ignore
from core.training.about import Seen
from core.training.corpus import (
    Item,
    by_writer,
    commoner_medium,
    digests_of,
    read_corpus,
    read_gallery,
)
from core.windows import RunnerName
from core.wording import counted


def evaluate_place(
    engine: Engine, corpus: Path | None, settings: Settings, listener: Listener = ignore
) -> Report:
    """With no `corpus`, the engine's gallery, which is only read."""
    skipped: list[Skipped] = []
    items = read_corpus(corpus, skip=skipped.append) if corpus else read_gallery(engine.gallery)
    report = evaluate(engine, items, settings, listener=listener)
    notes = [str(item) for item in skipped if item.writer]
    if files := [item for item in skipped if not item.writer]:
        notes.append(summary_of(files))
    return replace(report, notes=[*notes, *report.notes])


def evaluate(
    engine: Engine,
    items: Sequence[Item],
    settings: Settings,
    *,
    later: Sequence[Item] = (),
    listener: Listener = ignore,
) -> Report:
    """`later` is a second corpus by the same writers, from which all queries then come."""
    if not items:
        raise SampleError("There is nothing to evaluate: nobody is enrolled in this gallery.")
    everything, notes = [*items, *later], []
    medium = settings.medium or commoner_medium(items)
    closed = _closed_runner(engine) if settings.protocol == "closed" else None
    if closed:
        medium = engine.runner(closed).media[0]
    settings = replace(settings, medium=medium)
    models = {closed: engine.runner(closed).model} if closed else engine.models(medium)
    chosen = [read_model(path) for path in engine.options.models]
    if {model.fingerprint for model in chosen} - {model.fingerprint for model in models.values()}:
        raise ModelError(f"A chosen model would not read these {medium} samples.")
    if others := sum(item.medium != medium for item in everything):
        notes.append(f"Left out, as only {medium} samples are measured: {others:,}.")
    digests, faults = digests_of([item for item in everything if item.medium == medium], listener)
    if not digests:
        raise SampleError(faults[0] if faults else f"The corpus has no {medium} samples.")

    analyses = {}
    if closed:
        from core.evaluation.closed import closed_findings

        findings = closed_findings(engine.runner(closed), digests, settings, listener)
    else:
        engine.backend(medium)  # refuses an uncalibrated model before the long part
        # Strangers' corpora share names such as "001" with the shipped models' by chance.
        by_name = Seen.by([] if settings.other_writers else chosen)
        digests = _new_writers(digests, Seen.by(models.values()), by_name, notes)
    if settings.protocol == "retrieval":
        try:
            findings = retrieval_findings(engine, digests, listener)
        except SampleError as error:
            raise SampleError(" ".join([str(error), *notes])) from None
    elif not closed:
        asked = [item for item in later if item in digests]
        splits = splits_of(digests, enrol=settings.enrol, queries=settings.queries, later=asked)
        if len(splits) < 2 or (later and not asked):
            need = "under the same names in both corpora" if later else "with two samples each"
            raise SampleError(" ".join([f"Evaluation needs two writers {need}.", *notes]))
        if lone := len(by_writer(digests)) - len(splits):
            notes.append(f"Left out, with nothing to query: {counted(lone, 'writer')}.")
        findings = Experiment(engine, splits, medium, listener).findings()
        if settings.analyses:
            from core.evaluation.analyses import measure_analyses

            analyses = measure_analyses(engine, [i for i in items if i in digests], listener)
    if (sources := len({item.source for item in items if item in digests})) > 1:
        notes.append(f"The writers come from {sources} sources, whose devices may give them away.")
    if findings.split.keys() & {"page", "sample"}:
        notes.append("Writing from one sitting is easier to match than writing from another day.")
    corpus = " + ".join(dict.fromkeys(item.corpus for item in everything))
    fingerprints: dict[str, str] = {name: model.fingerprint for name, model in models.items()}
    rate = 100 * engine.options.false_naming_rate
    return Report(corpus, settings, fingerprints, rate, findings, notes, faults, analyses)


def record(report: Report, title: str, models: Sequence[Path]) -> None:
    """Stores the main error rates in the models' files, from which reports print them."""
    found = report.findings
    rates = {
        f"{title}, {found.writers} unseen writers. {FIGURES[name]}": f"{figure.value:.1f}%"
        for name, figure in found.figures.items()
        if name in ("line_error", "open_strangers_named", "open_turned_away")
    }
    for path in models:
        model = read_model(path)
        about = {**model.about, "figures": model.about.get("figures", {}) | rates}
        write_model(replace(model, about=about), path)


def _closed_runner(engine: Engine) -> RunnerName:
    models = [read_model(path) for path in engine.options.models]
    if len(models) != 1 or "classes" not in models[0].settings:
        raise ModelError(
            "The closed protocol needs one --model, made by one of the papers' recipes."
        )
    return runner_type(models[0].architecture).name


def _new_writers(
    digests: Mapping[Item, str], seen: Seen, by_name: Seen, notes: list[str]
) -> dict[Item, str]:
    """The items of writers none of whose writing went into the models."""
    known = {i.writer for i, digest in digests.items() if seen.sample(digest) or by_name.writer(i)}
    namesakes = {item.writer for item in digests if by_name.name(item)} - known
    if known:
        notes.append(
            f"Left out, as a model was made with their writing: {counted(len(known), 'writer')}."
            + " For held-out pages, use --protocol closed." * bool(by_name.hashes)
        )
    if namesakes:
        notes.append(
            f"Left out, as a model knows their names: {counted(len(namesakes), 'writer')}. "
            "If they are other people, add --other-writers."
        )
    known |= namesakes
    return {item: digest for item, digest in digests.items() if item.writer not in known}
